#include "io/assets/gltf/gltf_file.hpp"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "core/base/error.hpp"
#include "core/base/memory.hpp"
#include "core/base/number_type.hpp"
#include "core/base/text.hpp"
#include "io/assets/gltf/gltf_meshopt.hpp"
#include "io/assets/model_input.hpp"

namespace shoal::io {
namespace {

/// The extensions that a file may require. Shoal lights a scene itself, so the last two, which
/// Blender marks as required, have no effect.
constexpr std::array<std::string_view, 9> kGltfExtensions = {"EXT_mesh_gpu_instancing",
                                                             "EXT_meshopt_compression",
                                                             "EXT_texture_webp",
                                                             "KHR_draco_mesh_compression",
                                                             "KHR_materials_pbrSpecularGlossiness",
                                                             "KHR_mesh_quantization",
                                                             "KHR_texture_transform",
                                                             "KHR_lights_punctual",
                                                             "KHR_materials_unlit"};

/// What a scan of JSON text tells before anything is allocated for it.
struct JsonShape {
  std::ptrdiff_t depth = 0;
  std::size_t values = 0;  ///< roughly
};

JsonShape shape_of_json(std::string_view json) {
  JsonShape shape;
  std::ptrdiff_t depth = 0;
  bool is_in_string = false;
  for (std::size_t i = 0; i < json.size(); ++i) {
    const char c = json[i];
    if (c == '\\') ++i;
    if (c == '"') is_in_string = !is_in_string;
    if (is_in_string) continue;
    if (c == '[' || c == '{') shape.depth = std::max(shape.depth, ++depth);
    if (c == ']' || c == '}') --depth;
    if (c == ',' || c == '[' || c == '{') ++shape.values;
  }
  return shape;
}

}  // namespace

std::string decode_data_uri(const GltfJson& uri) {
  constexpr std::string_view kMarker = ";base64,";
  constexpr std::string_view kDigits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  const std::string_view text = uri.text().substr(0, uri.text().find_last_not_of('=') + 1);
  const std::size_t marker = text.find(kMarker);
  uri.require(marker != std::string_view::npos, "a data URI is not in base64");
  std::string bytes;
  std::size_t bits = 0;
  unsigned count = 0;
  for (const char c : text.substr(marker + kMarker.size())) {
    const std::size_t digit = kDigits.find(c);
    uri.require(digit != std::string_view::npos, "a data URI is not in base64");
    bits = bits << 6U | digit;
    count += 6;
    if (count < 8) continue;
    count -= 8;
    bytes.push_back(static_cast<char>(bits >> count));
  }
  return bytes;
}

GltfFile::GltfFile(const std::filesystem::path& file)
    : name_(file.string()), bytes_(read_model_bytes(file)) {
  parse(bytes_.starts_with("glTF") ? split_glb() : bytes_);
  const GltfJson version = (*this)["asset"]["version"];
  version.require(static_cast<bool>(version), "it states no version");
  if (!version.text().starts_with('2')) {
    refuse(name_, "is glTF {}; export it as glTF 2.0", quote(version.text()));
  }
  check_extensions();
}

GltfFile::~GltfFile() = default;

/// Finds the binary chunk, and returns the JSON chunk.
std::string_view GltfFile::split_glb() {
  const auto slice_at = [&](std::size_t offset, std::size_t size) {
    if (offset + size <= bytes_.size()) return std::string_view(bytes_).substr(offset, size);
    refuse(name_, "is cut short (it is shorter than its header says); export or copy it again");
  };
  const auto word_at = [&](std::size_t offset) {
    return static_cast<std::size_t>(NumberType{NumberType::kUnsigned, 4}.read(slice_at(offset, 4)));
  };
  if (word_at(4) != 2) refuse(name_, "is glTF {}; export it as glTF 2.0", word_at(4));
  const std::size_t total = slice_at(0, word_at(8)).size();
  const std::string_view json = slice_at(20, word_at(12));
  const std::size_t next = 20 + json.size();
  if (next < total && slice_at(next + 4, 4).starts_with("BIN")) {
    binary_chunk_ = slice_at(next + 8, word_at(next));
  }
  return json;
}

void GltfFile::parse(std::string_view json) {
  constexpr double kBytesPerValue = 100;
  const JsonShape shape = shape_of_json(json);
  if (shape.depth > kMaxNodeDepth) {
    refuse(name_, "its JSON nests more than {} deep; export it again", kMaxNodeDepth);
  }
  require_memory(kBytesPerValue * shape.values, name_, "its JSON", "simplify the model");
  try {
    json_ = std::make_unique<nlohmann::json>(nlohmann::json::parse(json));
  } catch (const nlohmann::json::parse_error& error) {
    if (error.byte > json.size()) {
      refuse(name_, "is cut short (its JSON does not end); export or copy it again");
    }
    refuse(
        name_,
        "is not valid glTF (byte {} of its JSON is out of place, or is not UTF-8); export it again",
        error.byte);
  } catch (const nlohmann::json::out_of_range&) {
    refuse(name_, "is not valid glTF (its JSON has a number that is too large); export it again");
  }
}

void GltfFile::check_extensions() const {
  for (const GltfJson& required : (*this)["extensionsRequired"].items()) {
    const std::string_view extension = required.text();
    if (std::ranges::count(kGltfExtensions, extension) > 0) continue;
    refuse(name_, "requires the extension {}, which Shoal does not read; export it {}",
           quote(extension),
           extension == "KHR_texture_basisu" ? "with PNG, JPEG or WebP textures in place of KTX2"
                                             : "without that");
  }
}

GltfJson GltfFile::operator[](std::string_view key) const {
  return GltfJson(json_.get(), name_, "glTF")[key];
}

GltfJson GltfFile::element(std::string_view array, const GltfJson& index) const {
  // Some exporters write -1 for "none".
  if (index.number(-1) == -1) return {nullptr, name_, std::string(array)};
  return (*this)[array].at(index.integer());
}

std::string_view GltfFile::buffer_bytes(const GltfJson& index) const {
  const GltfJson buffer = (*this)["buffers"].at(index.integer());
  const GltfJson uri = buffer["uri"];
  if (!uri) {
    buffer.require(index.integer() == 0 && !binary_chunk_.empty(), "a buffer has no data");
    return binary_chunk_;
  }
  if (const auto known = buffers_.find(index.integer()); known != buffers_.end()) {
    return known->second;
  }
  if (uri.text().starts_with("data:")) return buffers_[index.integer()] = decode_data_uri(uri);

  const std::filesystem::path path = find_referenced_file(name_, percent_decode(uri.text()));
  if (!is_file(path)) refuse(name_, "its data file {} is missing; copy it there", path.string());
  std::string bytes = read_model_bytes(path);
  if (bytes.size() < buffer["byteLength"].integer()) {
    refuse(name_, "its data file {} is cut short; export or copy it again", path.string());
  }
  return buffers_[index.integer()] = std::move(bytes);
}

std::string_view GltfFile::slice(const GltfJson& range) const {
  const std::string_view bytes = buffer_bytes(range["buffer"]);
  const std::size_t offset = range["byteOffset"].integer(0);
  const std::size_t length = range["byteLength"].integer();
  range.require(offset + length <= bytes.size(), "a view runs past its buffer");
  return bytes.substr(offset, length);
}

std::string_view GltfFile::view_bytes(const GltfJson& index) const {
  const GltfJson view = (*this)["bufferViews"].at(index.integer());
  const GltfJson compression = view.extension("EXT_meshopt_compression");
  if (!compression) return slice(view);
  std::string& bytes = decompressed_views_[index.integer()];
  if (bytes.empty()) bytes = decompress_meshopt(compression, slice(compression), name_);
  return bytes;
}

}  // namespace shoal::io
