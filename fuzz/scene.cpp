// A scene file, through to its model. What is accepted must read back once it is written.
#include "core/scene/scene_reader.hpp"
#include "core/scene/scene_writer.hpp"
#include "target.hpp"
#include "io/scene_file.hpp"

namespace shoal::core::fuzz {

void parse(std::string_view bytes) {
  const std::string written = scene_to_toml(read_scene(file_with(bytes)));
  try {
    parse_scene(written, "the scene as written");
  } catch (const InputError& error) {
    throw std::logic_error(error.what());
  }
}

}  // namespace shoal::core::fuzz
