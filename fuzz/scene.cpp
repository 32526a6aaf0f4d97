// Fuzzes scene reading and compilation. An accepted scene must survive a write and a re-read.
#include "core/scene/scene_reader.hpp"
#include "core/scene/scene_writer.hpp"
#include "io/scene_file.hpp"
#include "target.hpp"

namespace shoal::core::fuzz {

void parse(std::string_view bytes) {
  const std::string written = scene_to_toml(io::read_scene(memory_file(bytes)));
  try {
    parse_scene(written, "the scene as written");
  } catch (const InputError& error) {
    throw std::logic_error(error.what());
  }
}

}  // namespace shoal::core::fuzz
