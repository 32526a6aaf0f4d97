// Fuzzes the PATH=VALUE argument of --set.
#include "core/model/compile/compile.hpp"
#include "core/scene/scene_reader.hpp"
#include "target.hpp"

namespace shoal::core::fuzz {

void parse(std::string_view bytes) {
  static const Scene start = parse_scene(R"(
    species = [{ name = "fish", max_speed = 2, kinds = 2, drag = 1 }]
    behavior = [{ type = "flock" }, { type = "life" }]
    obstacle = [{ shape = "sphere" }]
    target = [{}])",
                                         "scene");
  const std::size_t equals = bytes.find('=');
  if (equals == std::string_view::npos) return;
  Scene scene = start;
  set_from_text(scene, bytes.substr(0, equals), bytes.substr(equals + 1), "--set");
  compile(scene);
}

}  // namespace shoal::core::fuzz
