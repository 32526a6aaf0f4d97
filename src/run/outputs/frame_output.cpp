#include "run/outputs/frame_output.hpp"


#include "platform/input_file.hpp"
#include "platform/output_file.hpp"
#include "io/points/vtk_writer.hpp"
#include "run/outputs/reel.hpp"
#include "run/outputs/sequence.hpp"
#include "core/base/text.hpp"

namespace shoal::core {
namespace {

double bytes_per_frame(const Bulk& bulk, const Crowd& crowd, const Model& model) {
  constexpr double kHeading = 150;
  return kHeading + crowd.agents * (bulk.agent + (model.needs_pose() ? bulk.pose : 0)) +
         crowd.skin_vertices * bulk.skin_vertex;
}

WriteContext context_of(const Production& production, std::span<const Skin> skins) {
  return {production.simulation.model(), production.simulation.workers(), skins,
          production.selection.convention()};
}

/// A single CSV file to which each frame appends rows.
class TableOutput final : public Output {
 public:
  TableOutput(const std::filesystem::path& path, const FrameFormat& format,
              const Production& production, bool has_all_frames)
      : path_(path),
        format_(format),
        production_(production),
        header_(format.header(production.simulation.model())),
        has_all_frames_(has_all_frames) {
    if (is_stream(path)) {
      stream_.emplace(path);
    } else {
      reel_.emplace(path, header_, production);
    }
  }

  void go_on(const Resumption& resumption, Warnings& warnings) override {
    if (!reel_) return;
    has_frames_ = reel_->go_on(resumption, warnings);
    if (has_frames_) return;
    if (!is_there(path_)) {
      reel_->require_no_draft();
      return;
    }
    resumption.require_match(production_.simulation.model(), path_);
    if (production_.first_frame > 0) keep_earlier_rows(reel_->draft, resumption.before, warnings);
  }

  [[nodiscard]] std::vector<Claim> claims(const Crowd& crowd) const override {
    if (!reel_) return {};
    const double bytes =
        static_cast<double>(production_.selection.count_from(production_.first_frame)) *
        bytes_per_frame(format_.bulk, crowd, production_.simulation.model());
    return {{path_, bytes, bytes}};
  }

  [[nodiscard]] bool needs_skins(std::int64_t /*frame*/) const override { return false; }

  void write(const Excerpt& excerpt) override {
    const Frame& frame = excerpt.frame;
    if (!has_all_frames_ && !production_.selection.has_frame(frame.number)) return;
    if (reel_ && !reel_->admits(frame.number)) return;
    ByteSink& table = reel_ ? static_cast<ByteSink&>(reel_->draft) : stream_.value();
    if (reel_ ? reel_->draft.size() == 0 : !has_frames_) table.write(header_);
    has_frames_ = true;
    format_.write(table, frame, context_of(production_, excerpt.skins));
  }

  void save(Notes& notes) override {
    if (reel_) reel_->save(notes);
  }

  void finish(Warnings& /*warnings*/) override {
    if (reel_ && has_frames_) reel_->draft.commit();
    if (stream_) stream_->commit();
  }

 private:
  /// Adopts a table that the checkpoint has no record of, after checking that it matches this run.
  void keep_earlier_rows(Draft& draft, const Model& before, Warnings& warnings) const {
    const Simulation& simulation = production_.simulation;
    const Selection& selection = production_.selection;
    const std::int64_t offset = selection.convention().first_frame;
    const std::int64_t first = production_.first_frame + offset;

    std::ifstream earlier = open_input(path_);
    std::string line;
    if (!std::getline(earlier, line)) return;
    if (line + '\n' != header_) refuse_to_go_on(path_, "this file has other columns");
    std::uint64_t bytes = header_.size();
    std::int64_t last = offset - 1;
    std::size_t rows = 0;  // of that frame
    while (std::getline(earlier, line) && !earlier.eof()) {
      const std::int64_t frame = parse_integer(line.substr(0, line.find(','))).value_or(first);
      if (frame >= first || frame < 0) break;
      if (frame != std::exchange(last, frame)) {
        rows = 0;
        if (!line.starts_with(
                start_of_row(frame, simulation.model().timing.time_of_frame(frame - offset)))) {
          refuse_to_go_on(path_, "this table's frames are at other times");
        }
      }
      ++rows;
      bytes += line.size() + 1;
    }
    const std::size_t agents = simulation.state().size();
    if (format_.has_row_for_each_agent && selection.has_all_agents() && !before.has_turnover() &&
        rows > 0 && rows != agents) {
      refuse_to_go_on(path_, "this table has another number of agents");
    }
    draft.go_on_from_output(bytes);
    const std::int64_t next = last + 1 - offset;
    if (agents == 0) return;
    warn_of_gap(path_, has_all_frames_ ? next : selection.from(next), production_, warnings);
  }

  std::filesystem::path path_;
  const FrameFormat& format_;
  const Production& production_;
  std::string header_;
  bool has_all_frames_;
  bool has_frames_ = false;
  std::optional<Reel> reel_;
  std::optional<OutputFile> stream_;  ///< instead of the journal, for a pipe or device
};

/// One data file per frame, with an optional .pvd index.
class SequenceOutput final : public Output {
 public:
  SequenceOutput(FilePattern name, const FrameFormat& format, const Production& production,
                 std::filesystem::path collection)
      : files_(std::move(name), production),
        format_(format),
        production_(production),
        collection_(std::move(collection)) {}

  void go_on(const Resumption& resumption, Warnings& /*warnings*/) override {
    files_.go_on(resumption);
  }

  [[nodiscard]] std::vector<Claim> claims(const Crowd& crowd) const override {
    return {files_.claim(bytes_per_frame(format_.bulk, crowd, production_.simulation.model()))};
  }

  [[nodiscard]] bool needs_skins(std::int64_t frame) const override {
    return format_.holds_skins() && production_.selection.has_frame(frame);
  }

  void write(const Excerpt& excerpt) override {
    const Frame& frame = excerpt.frame;
    if (!production_.selection.has_frame(frame.number)) return;
    write_frame(files_.next(frame.number), format_, frame, context_of(production_, excerpt.skins));
  }

  void save(Notes& /*chunks*/) override { files_.sync(); }

  void finish(Warnings& warnings) override {
    files_.warn_of_leftovers(warnings);
    if (collection_.empty() || files_.end() <= production_.selection.from(0)) return;
    OutputFile file(collection_);
    file.write(kCollectionStart);
    files_.for_each_so_far([&](std::int64_t frame, const std::filesystem::path& path) {
      file.write(collection_entry(
          path, static_cast<double>(frame) / production_.simulation.model().timing.fps));
    });
    file.write(kCollectionEnd);
    file.commit();
  }

 private:
  Sequence files_;
  const FrameFormat& format_;
  const Production& production_;
  std::filesystem::path collection_;
};

}  // namespace

std::unique_ptr<Output> make_table_output(const std::filesystem::path& path,
                                          const FrameFormat& format, const Production& production,
                                          bool has_all_frames) {
  return std::make_unique<TableOutput>(path, format, production, has_all_frames);
}

std::unique_ptr<Output> make_sequence_output(FilePattern name, const FrameFormat& format,
                                             const Production& production,
                                             const std::filesystem::path& collection) {
  return std::make_unique<SequenceOutput>(std::move(name), format, production, collection);
}

void write_frame(const std::filesystem::path& path, const FrameFormat& format, const Frame& frame,
                 const WriteContext& context) {
  OutputFile file(path);
  if (format.header != nullptr) file.write(format.header(context.model));
  format.write(file, frame, context);
  file.commit();
}

}  // namespace shoal::core
