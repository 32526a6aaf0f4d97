#include "take/frame_output.hpp"

#include <charconv>

#include "base/error.hpp"
#include "base/text.hpp"
#include "io/input_file.hpp"

namespace shoal::core {

const FrameFormat& agent_format(const std::filesystem::path& path) {
  std::vector<std::string> known;
  for (const FrameFormat* format : {&kAgentTableFormat, &kPlyFormat}) {
    if (format->extension == lower_case(path.extension().string())) return *format;
    known.emplace_back(format->extension);
  }
  refuse(path.string(), "the extension names no format; use {}", list_choices(known));
}

FrameOutput::FrameOutput(FilePattern name, const FrameFormat& format, std::int64_t first_frame)
    : name_(std::move(name)), format_(&format), first_frame_(first_frame) {
  if (name_.is_sequence()) {
    OutputFile::probe(name_.at(first_frame));
    return;
  }
  if (format.header.empty()) {
    refuse(name_.path().string(),
           "a {0} file holds one frame; put #### in the name, as in {1}.####{0}, or use --final",
           format.extension, name_.path().stem().string());
  }
  table_ = std::make_unique<OutputFile>(name_.path());
  table_->write(format.header);
}

bool FrameOutput::keep_earlier_frames() {
  if (!table_ || first_frame_ == 0 || !std::filesystem::is_regular_file(name_.path())) return true;
  std::ifstream earlier = open_input(name_.path());
  std::string line;
  if (std::getline(earlier, line) && line + '\n' != format_->header) {
    refuse(name_.path().string(),
           "this is not a table that the take could go on with; move it "
           "away, or choose another name");
  }
  std::int64_t last = -1;
  while (std::getline(earlier, line)) {
    std::int64_t frame = first_frame_;
    std::from_chars(line.data(), line.data() + line.size(), frame);
    if (frame >= first_frame_) break;
    last = frame;
    table_->write(line += '\n');
  }
  return last + 1 == first_frame_;
}

void FrameOutput::write(const Frame& frame, const WriteContext& context) {
  if (table_) {
    format_->write(*table_, frame, context);
  } else {
    write_frame(name_.at(frame.number), *format_, frame, context);
  }
}

void FrameOutput::finish() {
  if (table_) table_->commit();
}

void write_frame(const std::filesystem::path& path, const FrameFormat& format, const Frame& frame,
                 const WriteContext& context) {
  OutputFile file(path);
  file.write(format.header);
  format.write(file, frame, context);
  file.commit();
}

}  // namespace shoal::core
