#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/geometry/mesh.hpp"

namespace shoal::core {

/// What a file's numbers mean.
struct FileSpace {
  double meters_per_unit = 1;
  Point up{0, 1, 0};  ///< along an axis
};

struct MeshSource {
  std::filesystem::path file;
  /// The parts of the file to take, with all that is below them. None means all.
  std::vector<std::string> nodes;
  /// If this node has triangles, they alone are taken, and in its own space.
  std::string moved_node;
};

/// A file's triangles as they stand at rest, in the file's own units.
struct MeshFile {
  TriangleSoup soup;
  FileSpace space;
};

/// Reads glTF, OBJ, PLY, STL or FBX. Refuses a file that is missing, cut short or damaged.
MeshFile read_mesh_file(const MeshSource& source);

/// These refuse what no mesh may have, blaming `where`.
void require_room_for_mesh(std::size_t triangles, std::string_view where);
void require_sound_vertex(const Point& vertex, std::string_view where);

}  // namespace shoal::core
