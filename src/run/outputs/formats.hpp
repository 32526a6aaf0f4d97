#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "io/export/delivery.hpp"
#include "run/outputs/file_pattern.hpp"

namespace shoal::core {

/// The format that an output's extension selects. At most one pointer is set, and neither for an
/// image or a video.
struct Format {
  const FrameFormat* frames = nullptr;
  const SceneFormat* scene = nullptr;
  bool is_collection = false;  ///< a .pvd, with its frames in files beside it
};

/// Refuses an unknown extension, and a name that has `#` but must not, or lacks it but must. As in
/// images, isosurfaces replace the agents in a format that can hold either.
Format format_of(const std::filesystem::path& path, bool has_surfaces, bool is_final);

/// The frame files that a .pvd collection lists.
inline FilePattern collected_by(const FilePattern& name) { return name.beside(".####.vtp"); }

/// Every extension that Shoal writes.
std::vector<std::string> known_extensions();

}  // namespace shoal::core
