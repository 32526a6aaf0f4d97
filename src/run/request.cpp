#include "run/request.hpp"

#include "core/base/error.hpp"
#include "platform/draft.hpp"
#include "platform/output_file.hpp"
#include "run/outputs/formats.hpp"
#include "run/outputs/scene_output.hpp"

namespace shoal::core {
namespace {

/// Accepts any extension except that of another Shoal format, which is surely a mistake.
void check_extension(const std::filesystem::path& path, std::string_view own) {
  for (const std::string& other : known_extensions()) {
    if (other == own || path.extension() != other) continue;
    refuse(path.string(), "this output is not a {} file; end its name in {}", other, own);
  }
}

/// Adds the extra files that an output writes next to itself.
void add_companions(const std::filesystem::path& path, const Format& format,
                    std::vector<FilePattern>& outputs) {
  if (format.is_collection) outputs.push_back(collected_by(FilePattern(path)));
  if (format.scene == &kUsdFormat) outputs.push_back(textures_of(FilePattern(path)));
}

void require_alone(const FilePattern& output, const std::vector<FilePattern>& outputs) {
  for (const FilePattern& other : outputs) {
    if (&other == &output || !(output.covers(other.at(0)) || output.covers(other.at(INT32_MAX))))
      continue;
    refuse(output.path().string(), "two outputs would write this file; rename one");
  }
}

}  // namespace

void check_files(const TakeRequest& request, Scene scene, bool has_surfaces) {
  std::vector<std::filesystem::path> inputs = {request.resume, request.scene};
  scene.rename_files(
      [&](const std::filesystem::path& file) { return inputs.emplace_back(file).string(); });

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
    add_companions(path, format_of(path, has_surfaces, false), outputs);
    if (!FilePattern(path).is_sequence()) outputs.emplace_back(Draft::path_for(path));
  }
  if (!request.final.empty()) {
    add_companions(request.final, format_of(request.final, has_surfaces, true), outputs);
  }

  for (const FilePattern& output : outputs) {
    // A resumed run may overwrite its own checkpoint, since only a later one replaces it.
    const bool goes_on = output.path() == request.checkpoint;
    for (const std::filesystem::path& input : std::span(inputs).subspan(goes_on ? 1 : 0)) {
      std::error_code ignored;
      if (!std::filesystem::exists(input, ignored) || !output.covers(input)) continue;
      refuse(output.path().string(), "this would overwrite the input {}; choose another name",
             input.string());
    }
    require_alone(output, outputs);
  }

  check_extension(request.measure, ".csv");
  check_extension(request.report, ".json");
  check_extension(request.checkpoint, ".shoal");
  for (const FilePattern& output : std::span(outputs).first(named)) OutputFile::probe(output.at(0));
}

}  // namespace shoal::core
