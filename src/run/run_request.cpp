#include "run/run_request.hpp"

#include <algorithm>

#include "core/base/error.hpp"
#include "io/checkpoint/checkpoint_file.hpp"
#include "platform/input_file.hpp"
#include "platform/output_file.hpp"
#include "platform/part_file.hpp"
#include "run/outputs/output_format.hpp"
#include "run/outputs/scene_output.hpp"

namespace shoal::run {
namespace {

/// Accepts any extension except that of another Shoal format, which is surely a mistake.
void check_extension(const std::filesystem::path& path, std::string_view expected) {
  for (const std::string& other : known_extensions()) {
    if (other == expected || path.extension() != other) continue;
    refuse(path.string(), "this output is not a {} file; end its name in {}", other, expected);
  }
}

/// Adds the extra files that an output writes next to itself.
void add_sidecar_files(const std::filesystem::path& path, const OutputFormat& format,
                       std::vector<FilePattern>& outputs) {
  if (format.is_collection) outputs.push_back(collection_frames(FilePattern(path)));
  if (format.scene == &io::kUsdFormat) outputs.push_back(texture_files(FilePattern(path)));
}

void require_no_overlap(const FilePattern& output, const std::vector<FilePattern>& outputs) {
  for (const FilePattern& other : outputs) {
    if (&other == &output ||
        !(output.may_overwrite(other.at(0)) || output.may_overwrite(other.at(INT32_MAX))))
      continue;
    refuse(output.path().string(), "two outputs would write this file; rename one");
  }
}

}  // namespace

void check_files(const RunRequest& request, Scene scene, bool has_surfaces) {
  // The scene may also name files that this run does not read, such as a sky.
  std::vector<std::filesystem::path> inputs = {request.resume, request.scene};
  scene.remap_files(
      [&](const std::filesystem::path& file) { return inputs.emplace_back(file).string(); });
  std::ranges::copy(platform::input_files(), std::back_inserter(inputs));

  std::vector<FilePattern> outputs(request.out.begin(), request.out.end());
  for (const auto* path :
       {&request.final, &request.measure, &request.report, &request.checkpoint}) {
    if (path->empty()) continue;
    if (outputs.emplace_back(*path).is_sequence() && path != &request.final) {
      refuse(path->string(), "this is one file for the whole run; leave # out of its name");
    }
  }

  const std::size_t named = outputs.size();
  for (const std::filesystem::path& path : request.out) {
    add_sidecar_files(path, format_of(path, has_surfaces, false), outputs);
    if (!FilePattern(path).is_sequence()) outputs.emplace_back(platform::PartFile::path_for(path));
  }
  if (!request.measure.empty() && !platform::is_stream(request.measure))
    outputs.emplace_back(platform::PartFile::path_for(request.measure));
  if (!request.final.empty()) {
    add_sidecar_files(request.final, format_of(request.final, has_surfaces, true), outputs);
  }

  for (const FilePattern& output : outputs) {
    // A checkpoint may replace another, since one that is further along is kept.
    const bool replaces_checkpoint =
        output.path() == request.checkpoint && io::is_checkpoint_file(request.checkpoint);
    for (const std::filesystem::path& input : inputs) {
      if (!replaces_checkpoint && file_exists(input) && output.may_overwrite(input))
        platform::refuse_overwrite(output.path(), input);
    }
    require_no_overlap(output, outputs);
  }

  check_extension(request.measure, ".csv");
  check_extension(request.report, ".json");
  check_extension(request.checkpoint, ".shoal");
  for (const FilePattern& output : std::span(outputs).first(named))
    platform::OutputFile::check_writable(output.at(0));
}

}  // namespace shoal::run
