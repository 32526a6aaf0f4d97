#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "io/export/scene_format.hpp"
#include "run/outputs/file_pattern.hpp"

namespace shoal::run {

/// The format that an output's extension selects. At most one pointer is set, and neither for an
/// image or a video.
struct OutputFormat {
  const io::FrameFormat* frames = nullptr;
  const io::SceneFormat* scene = nullptr;
  bool is_collection = false;  ///< a .pvd, with its frames in files beside it
};

/// Refuses an unknown extension, and a name that has `#` but must not, or lacks it but must. As in
/// images, isosurfaces replace the agents in a format that can hold either.
OutputFormat format_of(const std::filesystem::path& path, bool has_surfaces, bool is_final);

/// The frame files that a .pvd collection lists.
inline FilePattern collection_frames(const FilePattern& name) {
  return name.with_suffix(".####.vtp");
}

/// Every extension that Shoal writes.
std::vector<std::string> known_extensions();

}  // namespace shoal::run
