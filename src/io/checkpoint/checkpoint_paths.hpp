#pragma once

#include <filesystem>

#include "core/base/serialization.hpp"
#include "core/scene/scene.hpp"
#include "layers.hpp"

/// A checkpoint refers to files by percent-encoded paths, as a folder's name need not be UTF-8.
/// They are relative to the checkpoint's file, or absolute if `file` is empty, as for a pickle.
namespace shoal::io {

/// The scene must be resolved.
void encode_paths(const std::filesystem::path& file, Scene& scene, Chunks& chunks);

/// Makes the paths absolute again. If the checkpoint has moved without one of its files, that one
/// is looked for where it was.
void decode_paths(const std::filesystem::path& file, Scene& scene, Chunks& chunks);

}  // namespace shoal::io
