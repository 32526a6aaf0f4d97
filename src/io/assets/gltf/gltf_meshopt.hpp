#pragma once

#include "io/assets/gltf/gltf_json.hpp"

namespace shoal::io {

/// Decodes a buffer view, given its EXT_meshopt_compression object. Throws InputError, citing
/// `file`, if the data is damaged or would not fit in memory.
std::string decompress_meshopt(const GltfJson& compression, std::string_view bytes,
                               const std::string& file);

}  // namespace shoal::io
