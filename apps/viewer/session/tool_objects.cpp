#include "viewer/session/tool_objects.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/text.hpp"
#include "core/scene/scene_reader.hpp"

namespace shoal::viewer {

Table& add_tool_object(Scene& scene, std::string_view section, const std::string& name,
                       std::string_view keys) {
  std::vector<Table>& tables = scene.section(section, name).tables;
  std::erase_if(tables, [&](const Table& table) { return table.name() == name; });
  add_from_text(scene, section, name, std::nullopt, keys, name);
  return tables.back();
}

void add_brush(Scene& scene, const Model& model, const Brush& brush) {
  if (brush.tool == Tool::kLook || model.species.empty()) return;
  const std::string name(kCursorTarget);
  add_tool_object(scene, "target", name, "")
      .set("position", model.world.to_value(brush.position), name);
  // Rates are per second of playback, so that the tools feel the same in every scene.
  const double seconds = model.timing.speed;
  if (brush.tool == Tool::kEmit) {
    const Species& species = model.species[std::min(brush.species, model.species.size() - 1)];
    const double rate = std::max(static_cast<double>(model.peak_agents()) / 10, 100.0) / seconds;
    add_tool_object(
        scene, "emitter", name,
        fmt::format("position = '{}'\nspecies = {}\nrate = {}\nradius = {}", name,
                    quote(species.name), std::min(rate, Bounds().high), brush.radius / 4));
    return;
  }
  double drag = 0;
  for (const Species& species : model.species) drag = std::max(drag, species.drag.high);
  add_tool_object(
      scene, "behavior", name,
      fmt::format(
          "type = '{}'\ntarget = '{}'\nradius = {}\nspeed = {}\nmax_steer = 1e9\nweight = {}",
          brush.tool == Tool::kAttract ? "seek" : "flee", name, brush.radius,
          1.5 * brush.radius / seconds, std::min(drag + 6 / seconds, 1 / model.timing.step)));
}

}  // namespace shoal::viewer
