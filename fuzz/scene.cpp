// Fuzzes scene reading and compilation. An accepted scene must survive a write and a re-read.
#include "core/model/compile/compile.hpp"
#include "core/scene/scene_reader.hpp"
#include "core/scene/scene_rewriter.hpp"
#include "core/scene/scene_writer.hpp"
#include "io/scene_file.hpp"
#include "target.hpp"

namespace shoal::core::fuzz {

void parse(std::string_view bytes) {
  const Scene scene = resolved(io::read_scene(memory_file(bytes)));
  try {
    const std::string plain = unresolved_scene_toml(scene);
    for (const std::string& written : {plain, rewrite_scene_text(scene)}) {
      if (unresolved_scene_toml(parse_scene(written, "the scene as written")) != plain)
        std::abort();
    }
  } catch (const InputError& error) {
    throw std::logic_error(error.what());
  }
}

}  // namespace shoal::core::fuzz
