#include "io/scene_file.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/model/compile/compile.hpp"
#include "core/scene/scene_reader.hpp"
#include "core/scene/scene_rewriter.hpp"
#include "io/relative_path.hpp"
#include "platform/input_file.hpp"
#include "platform/output_file.hpp"

namespace shoal::io {

Scene read_scene(const std::filesystem::path& path) {
  constexpr std::uintmax_t kMaxBytes = 64'000'000;
  return parse_scene(platform::read_text(path, kMaxBytes), path.string(), path.parent_path());
}

void write_scene(const std::filesystem::path& path, const Scene& scene, std::string_view header) {
  Scene saved = resolved(scene);
  saved.remap_files([&](const std::filesystem::path& file) {
    std::string name = path_from_saved_file(path, file).generic_string();
    if (is_utf8(name)) return name;
    refuse(path.string(),
           "the path to {} is not UTF-8, as a scene must be; save it beside that file, or rename "
           "the folder",
           file.string());
  });
  const std::string toml = rewrite_scene_text(saved);
  using Inputs = platform::OutputFile::Inputs;
  const bool is_scene_file =
      lower_case(path.extension().string()) == ".toml" || is_same_file(path, scene.source());
  platform::OutputFile file(path, is_scene_file ? Inputs::kReplace : Inputs::kKeep);
  file.write(header);
  file.write(toml);
  file.commit();
}

}  // namespace shoal::io
