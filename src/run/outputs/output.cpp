#include "run/outputs/output.hpp"

#include "core/base/error.hpp"

namespace shoal::run {

void ResumeContext::require_match(const Model& now, const std::filesystem::path& output) const {
  if (saved_model.timing.time_of_frame(1) != now.timing.time_of_frame(1)) {
    refuse_resume(output, "time.fps or time.speed has changed since this was written");
  }
  if (!has_same_selection) {
    refuse_resume(output,
                  "this was written with other --units, --up, --first-frame, --frames, --every, "
                  "--species or --hide");
  }
}

void refuse_resume(const std::filesystem::path& output, std::string_view reason) {
  refuse(output.string(), "{}, so this run cannot continue it; choose another name", reason);
}

void warn_missing_frames(const std::filesystem::path& output, std::int64_t next,
                         const OutputContext& context, Warnings& warnings) {
  if (next >= context.first_frame) return;
  const io::ExportSpace& export_space = context.selection.space();
  warnings.push_back(fmt::format("{} lacks frames {} to {}, from before the checkpoint",
                                 output.string(), export_space.frame_number(next),
                                 export_space.frame_number(context.first_frame - 1)));
}

bool file_exists(const std::filesystem::path& file) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(file, ignored);
}

}  // namespace shoal::run
