#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "io/export/delivery.hpp"
#include "run/outputs/file_pattern.hpp"

namespace shoal::core {

/// What the extension of an output asks for. At most one of the two is set, and neither for a
/// picture or a film.
struct Format {
  const FrameFormat* frames = nullptr;
  const SceneFormat* scene = nullptr;
  bool is_collection = false;  ///< a .pvd, with its frames in files beside it
};

/// Refuses an unknown extension, and a name with # where there can be none or without where there
/// must be. As in pictures, surfaces take the place of the agents in a format that holds either.
Format format_of(const std::filesystem::path& path, bool has_surfaces, bool is_final);

inline FilePattern collected_by(const FilePattern& name) { return name.beside(".####.vtp"); }

/// Of all that Shoal writes.
std::vector<std::string> known_extensions();

}  // namespace shoal::core
