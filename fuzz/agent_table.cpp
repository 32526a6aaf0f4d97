// Fuzzes the input of --from, from text decoding through to the State.
#include "core/model/compile/compile.hpp"
#include "core/scene/scene_reader.hpp"
#include "io/points/agent_table_reader.hpp"
#include "target.hpp"

namespace shoal::core::fuzz {

void parse(std::string_view bytes) {
  static const Scene scene = parse_scene(R"(
    world = { size = 1000, agents = { units = "cm", up = "z" } }
    species = [{ name = "fish" }, { name = "shark", model = "shark", lifespan = 9, shrink = true }])",
                                         "scene");
  static const Model model = compile(scene);
  io::read_agent_table(memory_file(bytes), scene.world(), model);
}

}  // namespace shoal::core::fuzz
