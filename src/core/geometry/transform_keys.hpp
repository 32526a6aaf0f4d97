#pragma once

#include "core/base/parameters/table.hpp"
#include "core/geometry/transform.hpp"

/// Transform and file-space keys that several schemas share.
namespace shoal::core {

inline Parameter units_key() {
  return {.name = "units",
          .kinds = kNumber | kChoice,
          .choices = {"m", "cm", "mm", "km", "in", "ft", "yd"},
          .default_text = "what the file says, else `\"m\"`",
          .bounds = kPositive,
          .help = "The unit of its files, by name or in meters.",
          .fixed = true};
}

inline Parameter up_key() {
  return {.name = "up",
          .kinds = kChoice,
          .choices = {"x", "y", "z"},
          .default_text = "what the file says, else `\"y\"`",
          .help = "The axis that points up in its files."};
}

inline Parameter rotation_key() {
  return {.name = "rotation",
          .kinds = kNumber | kVector | kQuaternion,
          .default_value = 0,
          .unit = "degrees",
          .help =
              "Euler angles about the fixed x, then y, then z axis. One number rotates about "
              "y, or about z in 2D."};
}

inline Parameter scale_key() {
  return {.name = "scale",
          .kinds = kNumber | kVector,
          .default_value = 1,
          .bounds = {-1e6, 1e6},
          .help = "Along the local axes. A negative number mirrors."};
}

/// A file's unit and up axis.
struct FileSpace {
  double meters_per_unit = 1;
  Vec3d up{0, 1, 0};  ///< a coordinate axis
};

Quaternion rotation_of(const Table& table, Key key, int dimensions);

/// Converts a file's units and up axis to Shoal's. `units` and `up` override the file's own.
Affine import_transform(const Table& table, Key units, Key up, FileSpace space);

}  // namespace shoal::core
