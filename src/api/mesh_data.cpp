#include "api/mesh_data.hpp"

#include "visual/mesh/tri_mesh.hpp"

namespace shoal::api {
namespace {

/// Enough that a wingbeat looks smooth with no blending between poses.
constexpr std::size_t kPosesPerClip = 24;

void add_pose(MeshData& data, std::span<const visual::AnimatedMesh::Vertex> vertices) {
  for (const auto& [position, normal] : vertices) {
    data.positions.push_back(position);
    data.normals.push_back(normal);
  }
  data.vertex_count = vertices.size();
  ++data.pose_count;
}

/// A 2D world would show a plane edge-on, so there it is the area below.
visual::TriMesh obstacle_triangles(const Shape& shape, const World& world) {
  visual::TriMesh mesh = visual::make_tri_mesh(shape, world);
  if (shape.kind != SHAPE_PLANE || world.dimensions == 3) return mesh;
  const float far = std::abs(mesh.vertices[0].position.x);
  for (auto& [position, normal] : mesh.vertices) {
    position = {position.x, -position.z - far, 0};
    normal = {0, 0, 1};
  }
  return mesh;
}

}  // namespace

void MeshDataCache::set_models(const std::vector<visual::AnimatedMesh>& meshes) {
  meshes_ = &meshes;
  models_.assign(meshes.size(), nullptr);
  poses_.clear();
  for (const visual::AnimatedMesh& mesh : meshes)
    poses_.emplace_back(mesh, kPosesPerClip, visual::PoseSet::Blending::kOnePose);
}

std::shared_ptr<const MeshData> MeshDataCache::model(std::size_t index) {
  const visual::AnimatedMesh& mesh = (*meshes_)[index];
  if (models_[index] || mesh.attributes.empty()) return models_[index];
  MeshData data{.indices = mesh.lods, .key = ++last_key_};
  for (std::size_t pose = 0; pose < poses_[index].size(); ++pose)
    add_pose(data, poses_[index].vertices(pose));
  for (const visual::AnimatedMesh::VertexAttributes& vertex : mesh.attributes) {
    const Vec3 color = to_vec3(to_linear(vertex.color));
    data.colors.push_back({color.x, color.y, color.z, static_cast<float>(vertex.tint) / 255});
  }
  return models_[index] = std::make_shared<MeshData>(std::move(data));
}

std::vector<std::shared_ptr<const MeshData>> MeshDataCache::obstacles(
    std::span<const ObstacleInstance> instances, const World& world) {
  decltype(shapes_) used;
  std::vector<std::shared_ptr<const MeshData>> meshes;
  for (const ObstacleInstance& instance : instances) {
    const Shape& shape = instance.shape;
    const Vec3d size = shape.kind == SHAPE_PLANE ? world.size : shape.size;
    const ShapeKey key{
        shape.mesh,
        {static_cast<double>(shape.kind), size.x, size.y, size.z, shape.radius, shape.core}};
    std::shared_ptr<const MeshData>& mesh = shapes_[key];
    if (!mesh) {
      visual::TriMesh triangles = obstacle_triangles(shape, world);
      MeshData data{.indices = {std::move(triangles.indices)}, .key = ++last_key_};
      add_pose(data, triangles.vertices);
      mesh = std::make_shared<MeshData>(std::move(data));
    }
    meshes.push_back(used[key] = mesh);
  }
  shapes_ = std::move(used);
  return meshes;
}

}  // namespace shoal::api
