#pragma once

#include <array>
#include <memory>
#include <vector>

#include "support/support.hpp"

namespace shoal::core::test {

using Corners = std::array<Vec3, 3>;

/// Checks collisions with a scene's static obstacles independently, using Embree. It tessellates
/// them itself from the keys, so it shares no geometry with the engine, except for terrain.
class EmbreeOracle {
 public:
  explicit EmbreeOracle(const std::vector<Corners>& triangles);
  explicit EmbreeOracle(const Simulation& simulation);
  EmbreeOracle(const EmbreeOracle&) = delete;
  EmbreeOracle& operator=(const EmbreeOracle&) = delete;
  ~EmbreeOracle();

  /// The fraction of the segment before the first hit. More than 1 if there is none.
  [[nodiscard]] double first_hit(Vec3 from, Vec3 to) const;
  [[nodiscard]] bool crosses(Vec3 from, Vec3 to) const { return first_hit(from, to) <= 1; }
  /// The distance to the nearest surface, capped at `limit`.
  [[nodiscard]] double distance(Vec3 point, double limit) const;

 private:
  struct Embree;
  std::unique_ptr<Embree> embree_;
};

/// Takes some steps, and fails if an agent's segment in any step crosses an obstacle or a wall. A
/// segment that crosses a periodic boundary is tested on both sides.
::testing::AssertionResult stays_clear(Simulation& simulation, std::size_t steps);

/// Reads the `v` and `f` lines of an OBJ file whose faces are triangles.
std::vector<Corners> read_obj(const std::filesystem::path& file);
std::string to_obj(const std::vector<Corners>& triangles);
/// Centered on the origin, facing outward.
std::vector<Corners> box_triangles(Vec3d size);
std::vector<Corners> ball_triangles(double radius, int rings);

}  // namespace shoal::core::test
