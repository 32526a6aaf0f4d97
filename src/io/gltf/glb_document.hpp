#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/base/packing.hpp"
#include "platform/spool.hpp"
#include "core/geometry/layout.hpp"
#include "core/geometry/transform.hpp"

namespace shoal::core::glb {

/// An accessor's element type, as glTF's `type` and `componentType`, and its size.
struct Layout {
  std::string_view type;
  int component;
  std::size_t bytes;
};

inline constexpr Layout kFloat = {"SCALAR", 5126, 4};
inline constexpr Layout kFloat2 = {"VEC2", 5126, 8};
inline constexpr Layout kFloat3 = {"VEC3", 5126, 12};
inline constexpr Layout kFloat4 = {"VEC4", 5126, 16};
inline constexpr Layout kIndex = {"SCALAR", 5125, 4};
inline constexpr Layout kFraction = {"SCALAR", 5121, 1};

/// Builds a GLB file incrementally, with the JSON in memory and the binary buffer in a SpillFile.
class Document {
 public:
  explicit Document(const std::filesystem::path& path) : path_(path), spool_(path) {}

  /// Appends JSON to one of the top-level arrays, and returns its index there.
  std::size_t add(std::string_view array, std::string_view json);

  Spool::Stream& new_stream() { return spool_.add(); }
  /// These take a finished stream and return an index. `extra_json` holds additional members.
  std::size_t add_view(const Spool::Stream& stream);
  std::size_t add_accessor(const Spool::Stream& stream, const Layout& layout,
                           std::string_view more = "");
  template <class T>
  std::size_t add_accessor(const std::vector<T>& values, const Layout& layout,
                           std::string_view more = "") {
    Spool::Stream& stream = new_stream();
    stream.write(bytes_of(values));
    return add_accessor(stream, layout, more);
  }
  /// Includes `min` and `max`, which glTF requires for positions.
  std::size_t add_positions(const std::vector<Vec3>& positions);

  /// All the nodes are roots of the one scene, and all the channels are one animation.
  void write_to(ByteSink& file) const;

 private:
  struct Array {
    std::string items;
    std::size_t count = 0;
  };

  [[nodiscard]] std::string json() const;

  std::filesystem::path path_;
  Spool spool_;
  std::map<std::string, Array, std::less<>> arrays_;
  std::vector<const Spool::Stream*> views_;
  std::uint64_t buffer_size_ = 0;
};

}  // namespace shoal::core::glb
