#pragma once

#include <map>
#include <memory>
#include <string>

#include "core/model/asset_loader.hpp"
#include "core/geometry/terrain.hpp"

namespace shoal::core {

/// These refuse what no mesh may have, blaming `where`.
void require_room_for_mesh(std::size_t triangles, std::string_view where);
void require_sound_vertex(const Point& vertex, std::string_view where);

struct MeshAsset {
  Mesh mesh;
  FileSpace space;
};

/// Loads and builds each thing once, and hands it out again for as long as anyone holds it. So an
/// edit of a running scene reads no file twice.
class Assets {
 public:
  Assets(const AssetLoader& loader, const Workers& workers) : loader_(loader), workers_(workers) {}

  std::shared_ptr<const MeshAsset> mesh(const MeshSource& source);
  std::shared_ptr<const MeshAsset> terrain(const Terrain& terrain);
  std::shared_ptr<const NodeMotion> motion(const MotionSource& source);

  /// Builds a mesh that has no file. Refuses a bad one, blaming `where`.
  [[nodiscard]] std::shared_ptr<const MeshAsset> build(const MeshFile& file,
                                                       std::string_view where) const;

 private:
  const AssetLoader& loader_;
  const Workers& workers_;
  std::map<std::string, std::weak_ptr<const MeshAsset>> meshes_;
  std::map<std::string, std::weak_ptr<const NodeMotion>> motions_;
};

}  // namespace shoal::core
