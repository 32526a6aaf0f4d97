#pragma once

#include <array>
#include <memory>
#include <vector>

#include "support/support.hpp"

namespace shoal::core::test {

using Corners = std::array<Vec3, 3>;

/// Asks Embree about a scene's still obstacles. It makes their triangles itself, from the keys, so
/// that it shares no geometry with the engine. Only a terrain's triangles are the engine's.
class Judge {
 public:
  explicit Judge(const std::vector<Corners>& triangles);
  explicit Judge(const Simulation& simulation);
  Judge(const Judge&) = delete;
  Judge& operator=(const Judge&) = delete;
  ~Judge();

  /// The share of the line that comes before the first surface. More than 1 if it meets none.
  [[nodiscard]] double first_hit(Vec3 from, Vec3 to) const;
  [[nodiscard]] bool crosses(Vec3 from, Vec3 to) const { return first_hit(from, to) <= 1; }
  /// To the nearest surface, but no more than `limit`.
  [[nodiscard]] double distance(Vec3 point, double limit) const;

 private:
  struct Embree;
  std::unique_ptr<Embree> embree_;
};

/// Takes some steps, and fails if an agent's line from one to the next crosses an obstacle or a
/// wall. In a wrapping world, both ends of a line that goes over an edge are judged.
::testing::AssertionResult stays_clear(Simulation& simulation, std::size_t steps);

/// Reads the `v` and `f` lines of an OBJ file whose faces are triangles.
std::vector<Corners> read_obj(const std::filesystem::path& file);
std::string to_obj(const std::vector<Corners>& triangles);
/// About the origin, facing outwards.
std::vector<Corners> box_triangles(Point size);
std::vector<Corners> ball_triangles(double radius, int rings);

}  // namespace shoal::core::test
