// Fuzzes custom code, from its text through to a step. A form feed separates `when` from `code`.
#include "core/scene/scene_reader.hpp"
#include "core/sim/simulation.hpp"
#include "target.hpp"

namespace shoal::core::fuzz {

void parse(std::string_view bytes) {
  Scene scene = parse_scene(R"(
    world.size = 3
    species = [{ name = "prey", count = 5 }, { name = "hunter", count = 4, kinds = 2 }]
    attribute = [{ name = "theta", period = 6 }, { name = "energy", initial = [0, 1] }]
    target = [{ name = "lure" }]
    [[behavior]]
    type = "custom"
    radius = 2
    parameters = { K = 2, wind = [1, 0, 0], size.by_species = [1, 2, 3], M = [[1, 2, 3], [4, 5, 6], [7, 8, 9]] })",
                            "scene");
  if (bytes.size() % 2 == 0) scene.set("behavior.custom.neighbors", 3, "input");
  const std::size_t split = bytes.find('\f');
  if (split != std::string_view::npos)
    scene.set("behavior.custom.when", std::string(bytes.substr(split + 1)), "input");
  scene.set("behavior.custom.code", std::string(bytes.substr(0, split)), "input");
  static const AssetLoader no_files;
  Simulation simulation(scene, {.threads = 1}, {no_files});
  simulation.start();
  try {
    simulation.step();
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): code may divide by zero
  }
}

}  // namespace shoal::core::fuzz
