#pragma once

#include <fmt/core.h>

#include <string>
#include <vector>

#include "support/support.hpp"

namespace shoal::core::test {

/// Writes small glTF files. Accessor 0, and at first mesh 0, is the triangle (0, 0, 0), (1, 0, 0),
/// (0, 2, 3).
class GltfBuilder {
 public:
  GltfBuilder() { add({0, 0, 0, 1, 0, 0, 0, 2, 3}, 3); }

  /// Adds an animation that moves one property of a node.
  void animate(const std::string& clip, int node, const std::string& path,
               const std::string& interpolation, const std::vector<float>& times,
               const std::vector<float>& values) {
    const int input = add(times, 1);
    const int output = add(values, path == "weights" ? 1 : (path == "rotation" ? 4 : 3));
    clips_ += fmt::format(
        R"({}{{"name": "{}", "samplers": [{{"input": {}, "output": {}, "interpolation": "{}"}}],
        "channels": [{{"sampler": 0, "target": {{"node": {}, "path": "{}"}}}}]}})",
        clips_.empty() ? "" : ",", clip, input, output, interpolation, node, path);
  }

  /// `nodes` is their JSON. The first is the root.
  [[nodiscard]] std::string json(const std::string& nodes, const std::string& uri) const {
    return fmt::format(R"({{"asset": {{"version": "2.0"}}, "scene": 0, "scenes": [{{"nodes": [0]}}],
        "nodes": [{}], "meshes": [{}],{}
        "buffers": [{{{}"byteLength": {}}}], "bufferViews": [{{"buffer": 0, "byteLength": {}}}{}],
        "accessors": [{}]{}}})",
                       nodes, meshes, extra_json, uri.empty() ? "" : R"("uri": ")" + uri + "\", ",
                       data_.size(), data_.size(), views_, accessors_,
                       clips_.empty() ? "" : R"(, "animations": [)" + clips_ + "]");
  }

  [[nodiscard]] const std::string& data() const { return data_; }

  [[nodiscard]] std::string glb(const std::string& nodes) const {
    std::string text = json(nodes, "");
    text.resize((text.size() + 3) / 4 * 4, ' ');
    return "glTF" + bytes_of<std::uint32_t>(2) +
           bytes_of<std::uint32_t>(28 + text.size() + data_.size()) +
           bytes_of<std::uint32_t>(text.size()) + "JSON" + text +
           bytes_of<std::uint32_t>(data_.size()) + std::string("BIN\0", 4) + data_;
  }

  template <class T>
  static std::string bytes_of(T value) {
    return {reinterpret_cast<const char*>(&value), sizeof value};
  }

  /// Adds an accessor, and returns its index. `keys` is more of its JSON.
  template <class Number = float>
  int add(const std::vector<Number>& numbers, std::size_t width, const std::string& keys = "") {
    const int type =
        sizeof(Number) == 4 ? 5126 : (sizeof(Number) == 2 ? 5123 : 5121) - std::is_signed_v<Number>;
    const std::string shape = width == 16 ? "MAT4" : fmt::format("VEC{}", width);
    const std::size_t offset = data_.size();
    add_bytes({reinterpret_cast<const char*>(numbers.data()), sizeof(Number) * numbers.size()});
    return add_accessor(fmt::format(
        R"({}"bufferView": 0, "byteOffset": {}, "componentType": {}, "count": {}, "type": "{}")",
        keys, offset, type, numbers.size() / width, width == 1 ? "SCALAR" : shape));
  }

  /// Appends to the buffer, and returns the JSON members that locate these bytes in it.
  std::string add_bytes(std::string_view bytes) {
    const std::size_t offset = data_.size();
    data_.append(bytes).resize((offset + bytes.size() + 3) / 4 * 4);
    return fmt::format(R"("buffer": 0, "byteOffset": {}, "byteLength": {})", offset, bytes.size());
  }
  /// These take JSON members, and return an index.
  int add_view(const std::string& members) {
    views_ += ",{" + members + "}";
    return view_count_++;
  }
  int add_accessor(const std::string& members) {
    accessors_ += (count_ == 0 ? "{" : ",{") + members + "}";
    return count_++;
  }
  static constexpr const char* kThreeVectors =
      R"("componentType": 5126, "count": 3, "type": "VEC3")";

  std::string meshes = R"({"primitives": [{"attributes": {"POSITION": 0}}]})";
  std::string extra_json;  ///< further top-level members, each followed by a comma

 private:
  std::string data_;
  std::string accessors_;
  std::string views_;
  std::string clips_;
  int view_count_ = 1;
  int count_ = 0;
};

}  // namespace shoal::core::test
