#include "io/assets/gltf/gltf_meshopt.hpp"

#include <meshoptimizer.h>

#include "core/base/memory.hpp"

namespace shoal::io {
namespace {

/// The extension's own constraints, which the library only asserts.
bool is_valid_meshopt(std::string_view mode, std::string_view filter, std::size_t count,
                      std::size_t stride) {
  const bool is_plain = filter.empty() || filter == "NONE";
  if (mode == "INDICES" || (mode == "TRIANGLES" && count % 3 == 0)) {
    return is_plain && (stride == 2 || stride == 4);
  }
  if (mode != "ATTRIBUTES" || stride == 0 || stride > 256 || stride % 4 != 0) return false;
  return is_plain || filter == "EXPONENTIAL" || (filter == "OCTAHEDRAL" && stride <= 8) ||
         (filter == "QUATERNION" && stride == 8);
}

}  // namespace

std::string decompress_meshopt(const GltfJson& compression, std::string_view bytes,
                               const std::string& file) {
  const std::string_view mode = compression["mode"].text();
  const std::string_view filter = compression["filter"].text();
  const std::size_t count = compression["count"].integer();
  const std::size_t stride = compression["byteStride"].integer();
  compression.require(is_valid_meshopt(mode, filter, count, stride),
                      "its meshopt mode, filter and stride do not go together");
  // The codecs shrink data by at most this factor, which is that of a run of equal vertices.
  constexpr std::size_t kMaxRatio = 64;
  compression.require(count * stride <= kMaxRatio * bytes.size(), "its meshopt data is too short");
  require_memory(static_cast<double>(count * stride), file, "its data", "simplify the model");

  std::string decoded(count * stride, '\0');
  const auto* source = reinterpret_cast<const unsigned char*>(bytes.data());
  int (*decode)(void*, std::size_t, std::size_t, const unsigned char*, std::size_t) =
      meshopt_decodeVertexBuffer;
  if (mode == "TRIANGLES") decode = meshopt_decodeIndexBuffer;
  if (mode == "INDICES") decode = meshopt_decodeIndexSequence;
  compression.require(decode(decoded.data(), count, stride, source, bytes.size()) == 0,
                      "its meshopt data is damaged");
  if (filter == "OCTAHEDRAL") meshopt_decodeFilterOct(decoded.data(), count, stride);
  if (filter == "QUATERNION") meshopt_decodeFilterQuat(decoded.data(), count, stride);
  if (filter == "EXPONENTIAL") meshopt_decodeFilterExp(decoded.data(), count, stride);
  return decoded;
}

}  // namespace shoal::io
