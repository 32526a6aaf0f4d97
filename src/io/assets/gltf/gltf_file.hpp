#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>

#include "io/assets/gltf/gltf_json.hpp"

namespace shoal::io {

/// The JSON and the binary data of a glTF or GLB file. Throws InputError for a damaged file, or one
/// that requires an extension that Shoal does not read.
class GltfFile {
 public:
  explicit GltfFile(const std::filesystem::path& file);
  GltfFile(const GltfFile&) = delete;
  GltfFile& operator=(const GltfFile&) = delete;
  ~GltfFile();

  [[nodiscard]] const std::string& name() const { return name_; }
  /// A member of the top-level object.
  GltfJson operator[](std::string_view key) const;
  /// The element of a top-level array that `index` refers to. It is absent if `index` is.
  [[nodiscard]] GltfJson element(std::string_view array, const GltfJson& index) const;

  /// The contents of a buffer view, decompressed. Buffers are read when they are first needed.
  [[nodiscard]] std::string_view view_bytes(const GltfJson& index) const;

 private:
  std::string_view split_glb();
  void parse(std::string_view json);
  void check_extensions() const;
  [[nodiscard]] std::string_view buffer_bytes(const GltfJson& index) const;
  [[nodiscard]] std::string_view slice(const GltfJson& range) const;

  std::string name_;
  std::string bytes_;
  std::string_view binary_chunk_;
  std::unique_ptr<nlohmann::json> json_;
  mutable std::map<std::size_t, std::string> buffers_;
  mutable std::map<std::size_t, std::string> decompressed_views_;
};

/// The payload of a base64 data URI.
std::string decode_data_uri(const GltfJson& uri);

}  // namespace shoal::io
