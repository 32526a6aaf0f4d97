#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/base/serialization.hpp"
#include "core/geometry/collision_types.hpp"
#include "core/geometry/transform.hpp"
#include "platform/spill_file.hpp"

namespace shoal::io::glb {

/// An accessor's element type, as glTF's `type` and `componentType`, and its size.
struct AccessorType {
  std::string_view type;
  int component;
  std::size_t bytes;
};

inline constexpr AccessorType kFloat = {"SCALAR", 5126, 4};
inline constexpr AccessorType kFloat2 = {"VEC2", 5126, 8};
inline constexpr AccessorType kFloat3 = {"VEC3", 5126, 12};
inline constexpr AccessorType kFloat4 = {"VEC4", 5126, 16};
inline constexpr AccessorType kIndex = {"SCALAR", 5125, 4};
inline constexpr AccessorType kUnorm8 = {"SCALAR", 5121, 1};

/// Builds a GLB file incrementally, with the JSON in memory and the binary buffer in a SpillFile.
class Document {
 public:
  explicit Document(const std::filesystem::path& path) : path_(path), spill_(path) {}

  /// Appends JSON to one of the top-level arrays, and returns its index there.
  std::size_t add(std::string_view array, std::string_view json);

  platform::SpillFile::Stream& new_stream() { return spill_.add_stream(); }
  /// These take a finished stream and return an index. `extra_json` holds additional members.
  std::size_t add_view(const platform::SpillFile::Stream& stream);
  std::size_t add_accessor(const platform::SpillFile::Stream& stream,
                           const AccessorType& accessor_type, std::string_view extra_json = "");
  template <class T>
  std::size_t add_accessor(const std::vector<T>& values, const AccessorType& accessor_type,
                           std::string_view extra_json = "") {
    platform::SpillFile::Stream& stream = new_stream();
    stream.write(bytes_of(values));
    return add_accessor(stream, accessor_type, extra_json);
  }
  /// Includes `min` and `max`, which glTF requires for positions.
  std::size_t add_positions(const std::vector<Vec3>& positions);

  /// Adds a last node, at `origin`, as the parent of all the others.
  void add_root(const Vec3d& origin);

  /// The nodes that have no parent are the one scene, and all the channels are one animation.
  void write_to(platform::ByteSink& file) const;

 private:
  struct Array {
    std::string items;
    std::size_t count = 0;
  };

  /// The indices of the nodes that have no parent, with commas.
  [[nodiscard]] std::string list_roots() const;
  [[nodiscard]] std::string json() const;

  std::filesystem::path path_;
  platform::SpillFile spill_;
  std::map<std::string, Array, std::less<>> arrays_;
  std::vector<const platform::SpillFile::Stream*> views_;
  std::uint64_t buffer_size_ = 0;
  std::size_t first_root_ = 0;
};

}  // namespace shoal::io::glb
