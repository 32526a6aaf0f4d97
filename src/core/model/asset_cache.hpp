#pragma once

#include <map>
#include <memory>
#include <string>

#include "core/geometry/terrain.hpp"
#include "core/model/asset_loader.hpp"

namespace shoal::core {

/// These throw InputError, citing `where`, for too many triangles or an out-of-range vertex.
void require_memory_for_mesh(std::size_t triangles, std::string_view where);
void require_valid_vertex(const Vec3d& vertex, std::string_view where);
/// Both of those, and that it has faces, whose vertices exist.
void require_valid_mesh(const TriangleSoup& soup, std::string_view where);

/// A mesh with its acceleration structures, and the units and up axis of its file.
struct MeshAsset {
  Mesh mesh;
  FileSpace space;
  /// Where the mesh's local origin lies in its file. A mesh that is far from the file's origin for
  /// its size is centered, so that queries keep their precision.
  Vec3d offset;
  std::vector<std::string> warnings;
};

/// See `MeshAsset::offset`.
Vec3d centering_offset(const TriangleSoup& soup);

/// Loads and builds each asset once, and shares it for as long as anyone holds a reference, so that
/// editing a running scene does not read files again.
class AssetCache {
 public:
  AssetCache(const AssetLoader& loader, const ThreadPool& workers)
      : loader_(loader), workers_(workers) {}

  std::shared_ptr<const MeshAsset> mesh(const MeshSource& source);
  std::shared_ptr<const MeshAsset> terrain(const Terrain& terrain);
  std::shared_ptr<const NodeMotion> motion(const MotionSource& source);
  std::shared_ptr<const VectorGrid> grid(const std::filesystem::path& file);
  /// Null if the file is a mesh.
  std::shared_ptr<const PointFile> points(const std::filesystem::path& file);

  /// What was repaired or left out in the mesh files that are in use.
  [[nodiscard]] std::vector<std::string> warnings() const;

  /// Builds an uncached mesh from triangles in memory. Throws InputError, citing `where`, if they
  /// are invalid.
  [[nodiscard]] std::shared_ptr<const MeshAsset> build(const MeshFile& file,
                                                       std::string_view where) const;

 private:
  const AssetLoader& loader_;
  const ThreadPool& workers_;
  std::map<std::string, std::weak_ptr<const MeshAsset>> meshes_;
  std::map<std::string, std::weak_ptr<const NodeMotion>> motions_;
  std::map<std::string, std::weak_ptr<const VectorGrid>> grids_;
  std::map<std::string, std::weak_ptr<const PointFile>> points_;
};

}  // namespace shoal::core
