#include "run/outputs/output.hpp"

#include "core/base/error.hpp"

namespace shoal::core {

void Resumption::require_match(const Model& now, const std::filesystem::path& output) const {
  if (before.timing.time_of_frame(1) != now.timing.time_of_frame(1)) {
    refuse_to_go_on(output, "time.fps or time.speed has changed since this was written");
  }
  if (!has_same_selection) {
    refuse_to_go_on(output,
                    "this was written with other --units, --up, --first-frame, --frames, --every, "
                    "--species or --hide");
  }
}

void refuse_to_go_on(const std::filesystem::path& output, std::string_view reason) {
  refuse(output.string(), "{}, so this run cannot continue it; choose another name", reason);
}

void warn_of_gap(const std::filesystem::path& output, std::int64_t next,
                 const Production& production, Warnings& warnings) {
  if (next >= production.first_frame) return;
  const Convention& convention = production.selection.convention();
  warnings.push_back(fmt::format("{} lacks frames {} to {}, from before the checkpoint",
                                 output.string(), convention.number(next),
                                 convention.number(production.first_frame - 1)));
}

bool is_there(const std::filesystem::path& file) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(file, ignored);
}

}  // namespace shoal::core
