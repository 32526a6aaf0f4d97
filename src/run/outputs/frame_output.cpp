#include "run/outputs/frame_output.hpp"

#include "io/points/vtk_writer.hpp"
#include "platform/output_file.hpp"
#include "run/outputs/file_sequence.hpp"
#include "run/outputs/frame_journal.hpp"

namespace shoal::run {
namespace {

double bytes_per_frame(const io::BytesPerItem& bytes_per, const ExpectedCounts& counts,
                       const Model& model) {
  constexpr double kHeaderBytes = 150;
  constexpr double kAttributeShare = 0.1;  // an agent is about ten numbers
  return kHeaderBytes +
         counts.agents *
             (bytes_per.agent + (model.needs_pose() ? bytes_per.pose : 0) +
              kAttributeShare * bytes_per.agent * static_cast<double>(model.attributes.size())) +
         counts.surface_vertices * bytes_per.surface_vertex;
}

io::WriteContext make_write_context(const OutputContext& output_context,
                                    std::span<const visual::Isosurface> surfaces) {
  return {output_context.simulation.model(), output_context.simulation.workers(), surfaces,
          output_context.selection.space()};
}

/// A single CSV file to which each frame appends rows.
class TableOutput final : public Output {
 public:
  TableOutput(const std::filesystem::path& path, const io::FrameFormat& format,
              const OutputContext& output_context, bool has_all_frames)
      : path_(path),
        format_(format),
        context_(output_context),
        header_(format.header(output_context.simulation.model())),
        has_all_frames_(has_all_frames) {
    if (platform::is_stream(path)) {
      stream_.emplace(path);
    } else {
      using enum FrameJournal::Content;
      journal_.emplace(path, header_, output_context, has_all_frames ? kRowsOfAllFrames : kRows);
    }
  }

  void resume(const ResumeContext& resumed, Warnings& warnings) override {
    if (journal_) has_frames_ = journal_->resume(resumed, warnings);
    if (journal_ && journal_->added_columns() > 0)
      warnings.push_back(
          path_.string() +
          " keeps the columns that it began with; choose another name for the newer ones");
  }

  [[nodiscard]] std::vector<DiskNeed> disk_needs(const ExpectedCounts& counts) const override {
    if (!journal_) return {};
    const double bytes = static_cast<double>(context_.selection.count_from(context_.first_frame)) *
                         bytes_per_frame(format_.bytes_per, counts, context_.simulation.model());
    return {{path_, bytes, bytes}};
  }

  [[nodiscard]] bool needs_surfaces(std::int64_t /*frame*/) const override { return false; }

  void write(const OutputFrame& output_frame) override {
    const Frame& frame = output_frame.selected;
    if (!has_all_frames_ && !context_.selection.has_frame(frame.number)) return;
    if (journal_ && !journal_->accept_frame(frame.number)) return;
    platform::ByteSink& table =
        journal_ ? static_cast<platform::ByteSink&>(journal_->part_file) : stream_.value();
    if (journal_ ? journal_->part_file.size() == 0 : !has_frames_) table.write(header_);
    has_frames_ = true;
    io::WriteContext write_context = make_write_context(context_, output_frame.surfaces);
    if (journal_) write_context.omitted_columns = journal_->added_columns();
    format_.write(table, frame, write_context);
  }

  void save(Chunks& chunks) override {
    if (journal_) journal_->save(chunks);
  }

  void finish(Warnings& warnings) override {
    if (journal_ && has_frames_ && journal_->may_replace_output(warnings))
      journal_->part_file.commit();
    if (stream_) stream_->commit();
  }

 private:
  std::filesystem::path path_;
  const io::FrameFormat& format_;
  const OutputContext& context_;
  std::string header_;
  bool has_all_frames_;
  bool has_frames_ = false;
  std::optional<FrameJournal> journal_;
  std::optional<platform::OutputFile> stream_;  ///< instead of the journal, for a pipe or device
};

/// One data file per frame, with an optional .pvd index.
class SequenceOutput final : public Output {
 public:
  SequenceOutput(FilePattern name, const io::FrameFormat& format,
                 const OutputContext& output_context, std::filesystem::path collection)
      : files_(std::move(name), output_context),
        format_(format),
        context_(output_context),
        collection_(std::move(collection)) {}

  void resume(const ResumeContext& resumed, Warnings& warnings) override {
    files_.resume(resumed, warnings);
  }

  [[nodiscard]] std::vector<DiskNeed> disk_needs(const ExpectedCounts& counts) const override {
    return {
        files_.disk_need(bytes_per_frame(format_.bytes_per, counts, context_.simulation.model()))};
  }

  [[nodiscard]] bool needs_surfaces(std::int64_t frame) const override {
    return format_.holds_surfaces() && context_.selection.has_frame(frame);
  }

  void write(const OutputFrame& output_frame) override {
    const Frame& frame = output_frame.selected;
    if (!context_.selection.has_frame(frame.number)) return;
    write_frame(files_.next(frame.number), format_, frame,
                make_write_context(context_, output_frame.surfaces));
  }

  void save(Chunks& chunks) override { files_.save(chunks); }

  void finish(Warnings& warnings) override {
    files_.warn_stale_files(warnings);
    if (collection_.empty() || files_.end() <= context_.selection.next_selected(0)) return;
    platform::OutputFile file(collection_);
    file.write(io::kPvdHeader);
    files_.for_each_written([&](std::int64_t frame, const std::filesystem::path& path) {
      file.write(
          io::pvd_entry(path, static_cast<double>(frame) / context_.simulation.model().timing.fps));
    });
    file.write(io::kPvdFooter);
    file.commit();
  }

 private:
  FileSequence files_;
  const io::FrameFormat& format_;
  const OutputContext& context_;
  std::filesystem::path collection_;
};

}  // namespace

std::unique_ptr<Output> make_table_output(const std::filesystem::path& path,
                                          const io::FrameFormat& format,
                                          const OutputContext& output_context,
                                          bool has_all_frames) {
  return std::make_unique<TableOutput>(path, format, output_context, has_all_frames);
}

std::unique_ptr<Output> make_sequence_output(FilePattern name, const io::FrameFormat& format,
                                             const OutputContext& output_context,
                                             const std::filesystem::path& collection) {
  return std::make_unique<SequenceOutput>(std::move(name), format, output_context, collection);
}

void write_frame(const std::filesystem::path& path, const io::FrameFormat& format,
                 const Frame& frame, const io::WriteContext& write_context) {
  platform::OutputFile file(path);
  if (format.header != nullptr) file.write(format.header(write_context.model));
  format.write(file, frame, write_context);
  file.commit();
}

}  // namespace shoal::run
