#pragma once

#include <string>
#include <string_view>

#include "core/model/model.hpp"
#include "core/scene/scene.hpp"

/// Tables that join the running scene for a while, and are no part of what is edited or saved.
namespace shoal::core::live {

/// A target of this name follows the mouse.
inline constexpr std::string_view kHand = "hand";
inline constexpr std::string_view kCursor = "cursor";

enum class Tool { kLook, kAttract, kRepel, kEmit };

/// What the mouse does to the agents.
struct Touch {
  Tool tool = Tool::kLook;  ///< that of a button that is down
  Point place;
  double radius = 0;
  std::size_t species = 0;  ///< to emit
};

/// Adds a table from the lines below its heading, in place of any of that name.
Table& add_prop(Scene& scene, std::string_view section, const std::string& name,
                std::string_view keys);

/// Adds a target at the cursor, and the behavior or the emitter that acts from there.
void add_touch(Scene& scene, const Model& model, const Touch& touch);

}  // namespace shoal::core::live
