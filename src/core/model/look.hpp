#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "core/base/color.hpp"
#include "core/scene/look_keys.hpp"
#include "core/model/model.hpp"
#include "core/scene/scene.hpp"

namespace shoal::core {

/// What the keys of [look] come to, with their defaults worked out. No motion depends on it.
struct Look {
  Style style = Style::kSky;
  std::vector<std::filesystem::path> sky;  ///< none, one or six
  std::optional<Point> sun;                ///< of unit length
  double clouds = 0;
  std::optional<Color> background;
  std::optional<double> visibility;
  std::optional<double> floor;  ///< its height
  Color floor_color{};
  ColorBy color_by = ColorBy::kSpecies;
  double trails = 0;  ///< seconds
  double glow = 0;
  double exposure = 1;  ///< a factor
  std::optional<Quality> quality;
  bool is_transparent = false;
};

Look look_of(const Scene& scene, const Model& model);

/// What a camera follows or looks at.
struct Subject {
  enum class Kind { kNone, kPoint, kTarget, kSpecies, kAgent };

  Kind kind = Kind::kNone;
  std::size_t number = 0;    ///< a target's place in the scene, or an agent's id
  std::vector<bool> counts;  ///< whether each species is part of it
};

/// For the camera's key `look_at` or `follow`.
Subject subject_of(const Scene& scene, const Model& model, Key key);

/// Checks all that can be told of [camera] and [look] without opening a file.
void check_look(const Scene& scene, Model& model);

}  // namespace shoal::core
