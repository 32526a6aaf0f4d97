#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/base/math/scalar.hpp"

namespace shoal::core {

/// A hashed grid of points, for Poisson-disk sampling by dart throwing (Cook 1986).
class SpacedPoints {
 public:
  /// `expected` is about how many it will hold.
  SpacedPoints(double spacing, std::size_t expected);

  /// Whether all its points are at least `spacing` away.
  [[nodiscard]] bool has_room(const Vec3d& point) const;
  void add(const Vec3d& point);

 private:
  struct Entry {
    Vec3d point;
    std::int32_t next;
  };

  /// Of the cell that holds a point.
  [[nodiscard]] std::size_t bucket_of(const Vec3d& point) const;

  double spacing_;
  std::vector<std::int32_t> heads_;
  std::vector<Entry> entries_;
};

/// The indices of `count` candidates that are evenly spread. They must be in random order.
std::vector<std::uint32_t> thin_evenly(std::span<const Vec3d> candidates, std::size_t count);

}  // namespace shoal::core
