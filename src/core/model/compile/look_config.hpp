#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "core/base/color.hpp"
#include "core/model/model.hpp"
#include "core/scene/look_keys.hpp"
#include "core/scene/scene.hpp"

namespace shoal::core {

/// Motion blur and depth of field, from [camera].
struct LensConfig {
  double shutter = 0;   ///< degrees, unless the scene sets it
  double aperture = 0;  ///< likewise
  bool blurs = false;   ///< whether either is ever on
};

/// The [look] table with its defaults resolved. It does not affect the simulation.
struct LookConfig {
  Style style = Style::kSky;
  std::vector<std::filesystem::path> sky;  ///< 0, 1 or 6 files
  std::optional<Vec3d> sun;                ///< unit direction
  double clouds = 0;
  std::optional<Color> background;
  std::optional<double> visibility;
  std::optional<double> floor;  ///< height
  Color floor_color{};
  ColorBy color_by = ColorBy::kSpecies;
  std::size_t color_attribute = 0;
  std::optional<Range> color_range;
  double trails = 0;  ///< seconds
  double glow = 0;
  double exposure = 1;  ///< linear factor
  double bloom = 0;
  double contrast = 0;
  double sky_rotation = 0;  ///< degrees
  /// These four are 0 unless it is under water, in 3D.
  double silver = 0;
  double shade = 0;
  double specks = 0;
  double ripples = 0;
  bool has_edges = false;
  LensConfig lens;
  std::optional<Quality> quality;
  bool is_transparent = false;

  [[nodiscard]] bool colors_by_attribute() const { return color_by >= ColorBy::kAttribute; }
};

LookConfig compile_look(const Scene& scene, const Model& model);

/// What a camera follows or looks at.
struct CameraSubject {
  enum class Kind { kNone, kPoint, kTarget, kSpecies, kAgent };

  Kind kind = Kind::kNone;
  std::size_t index = 0;          ///< a target's index in the scene, or an agent's id
  std::vector<bool> has_species;  ///< indexed by species
};

/// `key` is the camera's `look_at`, `follow` or `focus`.
CameraSubject resolve_subject(const Scene& scene, const Model& model, Key key);

/// Validates [camera] and [look] as far as is possible without opening a file.
void check_look(const Scene& scene, Model& model);

}  // namespace shoal::core
