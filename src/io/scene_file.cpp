#include "io/scene_file.hpp"

#include "core/scene/scene_reader.hpp"
#include "core/scene/scene_writer.hpp"
#include "platform/input_file.hpp"
#include "platform/output_file.hpp"

namespace shoal::io {

Scene read_scene(const std::filesystem::path& path) {
  constexpr std::uintmax_t kMaxBytes = 64'000'000;
  return parse_scene(platform::read_text(path, kMaxBytes), path.string(), path.parent_path());
}

void write_scene(const std::filesystem::path& path, const Scene& scene, std::string_view header) {
  const std::string toml = scene_to_toml(scene);
  platform::OutputFile file(path);
  file.write(header);
  file.write(toml);
  file.commit();
}

}  // namespace shoal::io
