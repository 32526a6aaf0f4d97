#pragma once

#include <string>
#include <string_view>

#include "core/model/model.hpp"
#include "core/scene/scene.hpp"
#include "layers.hpp"

/// Tool objects: temporary tables that the viewer's tools add to the running scene. They are not
/// part of the scene that the user edits and saves.
namespace shoal::viewer {

/// A target of this name follows the mouse.
inline constexpr std::string_view kHandTarget = "hand";
inline constexpr std::string_view kCursorTarget = "cursor";

enum class Tool { kLook, kAttract, kRepel, kEmit, kErase };

/// The state of the mouse tool that acts on the agents.
struct Brush {
  Tool tool = Tool::kLook;  ///< `kLook` unless a button is down
  Vec3d position;
  double radius = 0;
  std::size_t species = 0;  ///< to emit
};

/// Adds a table whose body is the TOML text `keys`, replacing any table of that name.
Table& add_tool_object(Scene& scene, std::string_view section, const std::string& name,
                       std::string_view keys);

/// Adds a target at the cursor, and the behavior or the emitter that acts from there.
void add_brush(Scene& scene, const Model& model, const Brush& brush);

}  // namespace shoal::viewer
