#pragma once

#include <string>
#include <string_view>

#include "core/model/model.hpp"
#include "core/scene/scene.hpp"

/// Tool objects: temporary tables that the viewer's tools add to the running scene. They are not
/// part of the scene that the user edits and saves.
namespace shoal::core::live {

/// A target of this name follows the mouse.
inline constexpr std::string_view kHand = "hand";
inline constexpr std::string_view kCursor = "cursor";

enum class Tool { kLook, kAttract, kRepel, kEmit };

/// The state of the mouse tool that acts on the agents.
struct Touch {
  Tool tool = Tool::kLook;  ///< `kLook` unless a button is down
  Point place;
  double radius = 0;
  std::size_t species = 0;  ///< to emit
};

/// Adds a table whose body is the TOML text `keys`, replacing any table of that name.
Table& add_prop(Scene& scene, std::string_view section, const std::string& name,
                std::string_view keys);

/// Adds a target at the cursor, and the behavior or the emitter that acts from there.
void add_touch(Scene& scene, const Model& model, const Touch& touch);

}  // namespace shoal::core::live
