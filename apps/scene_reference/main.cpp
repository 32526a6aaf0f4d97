// Prints docs/reference/scene-keys.md from the schemas. A test fails when that page is stale.
#include <fmt/core.h>

#include <algorithm>
#include <string>

#include "core/behaviors/behavior.hpp"
#include "core/model/compile/obstacle_config.hpp"
#include "core/scene/emitter_keys.hpp"
#include "core/scene/look_keys.hpp"
#include "core/scene/measure_keys.hpp"
#include "core/scene/scene_keys.hpp"
#include "core/scene/surface_keys.hpp"

namespace shoal::core {
namespace {

std::string accepted_values(const Parameter& parameter) {
  if (parameter.kinds == kName) return "a name";
  std::string text = parameter.describe_accepted();
  const Bounds bounds = parameter.bounds;
  if (bounds.high < Bounds().high) {
    text += fmt::format("; {:g} to {:g}", bounds.low, bounds.high);
  } else if (bounds.low != Bounds().low) {
    text += bounds.low == 0 ? "; 0 or more" : fmt::format("; {:g} or more", bounds.low);
  }
  return text;
}

std::string default_text(const Parameter& parameter) {
  if (!parameter.default_text.empty()) return std::string(parameter.default_text);
  return fmt::format("`{}`", parameter.default_value.value_or("").to_toml());
}

/// Omits the keys in `shared`, which the page lists once for all behaviors or all obstacles.
void print_table(std::string_view heading, std::string_view text, const Schema& schema,
                 const Schema& shared = {}) {
  fmt::print("\n{}\n\n{}\n\n| Key | Accepts | Default | Unit | Meaning |\n|---|---|---|---|---|\n",
             heading, text);
  const Parameter* pattern = schema.user_pattern();
  const Schema listed = pattern != nullptr ? schema.with_user_key(pattern->name) : schema;
  for (const Key key : listed.keys()) {
    const Parameter& parameter = listed[key];
    if (shared.find(parameter.name)) continue;
    fmt::print("| `{}`{} | {} | {} | {} | {} |\n", parameter.name,
               listed.takes_keyframes(key) ? " ◆" : "", accepted_values(parameter),
               default_text(parameter), parameter.unit, parameter.help);
  }
}

void print_page() {
  fmt::print(
      "# Scene keys\n\n<!-- Generated: build/release/bin/shoal_scene_reference > "
      "docs/reference/scene-keys.md "
      "-->\n\nEvery key of a scene. [Scenes](../getting-started/scenes.md) explains the format, "
      "and "
      "[Equations](equations.md) the equations. Keys marked ◆ can be "
      "[keyframed](../guides/keyframes.md#keyframes).\n");
  print_table("## `[world]`", "The space that the agents live in.", keys_of<WorldKeys>());
  print_table("## `[time]`", "Steps and frames.", keys_of<TimeKeys>());
  print_table("## `[[species]]`", "A `[low, high]` is sampled once for each agent.",
              keys_of<SpeciesKeys>());
  print_table("## `[[attribute]]`",
              "A number that each agent carries, for [custom code](../guides/custom-behaviors.md).",
              keys_of<AttributeKeys>());
  print_table("## `[[behavior]]`", "Every behavior has these keys, and then those of its type.",
              keys_of<BehaviorKeys>());
  for (const BehaviorType& type : behavior_types()) {
    print_table(fmt::format("### `{}`", type.name), type.summary, *type.schema,
                keys_of<BehaviorKeys>());
  }
  print_table("## `[[target]]`", "A point that behaviors can name.", keys_of<TargetKeys>());
  print_table("## `[[obstacle]]`",
              "Every obstacle has the keys of a target, then these, and then those of its shape.",
              keys_of<ObstacleKeys>(), keys_of<TargetKeys>());
  for (const ShapeType& type : shape_types()) {
    print_table(fmt::format("### `{}`", type.name), type.summary, *type.schema,
                keys_of<ObstacleKeys>());
  }
  print_table("## `[[emitter]]`", "[Particles](../guides/particles.md#emitters) has examples.",
              keys_of<EmitterKeys>());
  print_table("## `[[surface]]`", "[Surfaces](../guides/surfaces.md) has examples.",
              keys_of<SurfaceKeys>());
  print_table("## `[camera]`", "[Rendering](../guides/rendering.md#cameras) has examples.",
              keys_of<CameraKeys>());
  print_table("## `[look]`", "The rendered environment. It does not affect the simulation.",
              keys_of<LookKeys>());
  print_table("## `[measure]`", "What `--measure` [measures](equations.md#measurements).",
              keys_of<MeasureKeys>());
}

}  // namespace
}  // namespace shoal::core

int main() { shoal::core::print_page(); }
