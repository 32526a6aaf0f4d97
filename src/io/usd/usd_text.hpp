#pragma once

#include <set>
#include <string>

#include "core/geometry/transform.hpp"
#include "io/export/export_space.hpp"
#include "io/stream/parallel_write.hpp"
#include "platform/spill_file.hpp"

/// The syntax of a .usda file.
namespace shoal::io::usd {

void put_value(fmt::memory_buffer& text, float number);
void put_value(fmt::memory_buffer& text, std::int64_t number);
void put_value(fmt::memory_buffer& text, std::array<float, 2> pair);
void put_value(fmt::memory_buffer& text, Vec3 vector);
/// Real part first, rounded to about half-float precision.
void put_value(fmt::memory_buffer& text, Quat rotation);

/// Writes `value_of(k)` for each k below `count`, as an array.
template <class ValueOf>
void write_array(platform::ByteSink& file, std::size_t count, const ThreadPool& workers,
                 const ValueOf& value_of) {
  file.write("[");
  write_parallel(file, count, workers, [&](fmt::memory_buffer& text, std::size_t k) {
    if (k > 0) text.push_back(',');
    if constexpr (std::is_integral_v<decltype(value_of(k))>) {
      put_value(text, static_cast<std::int64_t>(value_of(k)));
    } else {
      put_value(text, value_of(k));
    }
  });
  file.write("]");
}

/// Formats a transform as a `matrix4d` in export space. `keeps_lengths` leaves its axes unscaled.
std::string matrix_of(const Affine& transform, const ExportSpace& space, bool keeps_lengths);

/// Generates unique ASCII prim names.
class PrimNames {
 public:
  std::string add(std::string_view name);

 private:
  std::set<std::string> taken_;
};

/// Formats bounds, already in export space, as an `extent`. Empty ones become a point.
std::string extent_of(const Aabb& bounds);
/// The same, for the points `point_of(k)` for each k below `count`.
template <class PointOf>
std::string extent_of(std::size_t count, const PointOf& point_of) {
  Aabb bounds;
  for (std::size_t k = 0; k < count; ++k) bounds.include(Vec3d(point_of(k)));
  return extent_of(bounds);
}
inline constexpr const char* kExtent = "float3[] extent";

/// The time code for a value that USD holds and cannot interpolate. Changing it at the frame itself
/// would put the change in the middle of the shutter, where Blender loses half of the motion blur.
inline double held_time(std::int64_t frame) { return static_cast<double>(frame) - 0.5; }

/// An attribute that is time-sampled if it `varies`, and otherwise keeps its first value.
class Track {
 public:
  /// `declaration` is its type and name. `interpolation` is for primvars and their like.
  Track(platform::SpillFile& spill, std::string declaration, bool varies,
        std::string_view interpolation = "");

  void add(double time, std::string_view value);
  template <class ValueOf>
  void add(double time, std::size_t count, const ThreadPool& workers, const ValueOf& value_of) {
    if (start_value(time)) write_array(values_, count, workers, value_of);
  }

  void write_to(platform::ByteSink& file) const;

 private:
  bool start_value(double time);

  platform::SpillFile::Stream& values_;
  std::string declaration_;
  bool varies_;
  std::string metadata_;
};

/// Writes a prim's static attributes directly to the file.
struct AttributeWriter {
  template <class ValueOf>
  void add(std::string_view declaration, std::size_t count, const ValueOf& value_of,
           std::string_view interpolation = "") const {
    file.write(fmt::format("    {} = ", declaration));
    write_array(file, count, workers, value_of);
    file.write(metadata_of(interpolation) + '\n');
  }
  /// `points` and their `extent`.
  template <class PointOf>
  void add_points(std::size_t count, const PointOf& point_of) const {
    add("point3f[] points", count, point_of);
    file.write(fmt::format("    {} = {}\n", kExtent, extent_of(count, point_of)));
  }
  /// `corner_of(k)` is the vertex at the k-th corner of the triangles.
  template <class CornerOf>
  void add_triangles(std::size_t count, const CornerOf& corner_of) const {
    file.write(kNoSubdivision);
    add("int[] faceVertexCounts", count, [](std::size_t) { return 3; });
    add("int[] faceVertexIndices", 3 * count, corner_of);
  }

  static std::string metadata_of(std::string_view interpolation);
  static constexpr std::string_view kNoSubdivision =
      "    uniform token subdivisionScheme = \"none\"\n";

  platform::ByteSink& file;
  const ThreadPool& workers;
};

}  // namespace shoal::io::usd
