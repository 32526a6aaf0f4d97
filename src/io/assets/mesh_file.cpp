#include "io/assets/mesh_file.hpp"

#include <algorithm>

#include "core/model/asset_cache.hpp"
#include "io/assets/model_formats.hpp"
#include "visual/baking/deformer.hpp"

namespace shoal::io {
namespace {

/// Where the materials go, if they are read.
struct MaterialSink {
  TextureSet* textures = nullptr;
  std::vector<visual::AnimatedMesh::VertexAttributes>* attributes = nullptr;
};

void add_triangles(const MeshPrimitive& primitive, const visual::Deformer& deformer,
                   const std::string& name, MaterialSink materials, TriangleSoup& soup) {
  const auto first = static_cast<std::uint32_t>(soup.vertices.size());
  for (std::size_t i = 0; i < primitive.positions.size(); ++i) {
    const visual::Rig::Vertex vertex = primitive.vertex(i);
    const Vec3d position = deformer.position_of(vertex);
    if (materials.attributes != nullptr) materials.attributes->push_back(vertex.attributes);
    require_valid_vertex(position, name);
    soup.vertices.push_back(to_vec3(position));
  }
  const std::vector<std::uint32_t>& corners = primitive.part.triangles;
  for (std::size_t k = 0; k < corners.size(); k += 3) {
    auto& face = soup.faces.emplace_back(
        std::array{first + corners[k], first + corners[k + 1], first + corners[k + 2]});
    if (deformer.mirrors(primitive.vertex(corners[k]))) std::swap(face[1], face[2]);
  }
}

/// The triangles of these nodes and their descendants, given every node's transform.
TriangleSoup triangles_of(ModelFile& file, std::span<const int> tops,
                          const std::vector<Affine>& transforms, MaterialSink materials) {
  const std::vector<int> nodes = file.subtrees(tops);
  const std::size_t triangles = file.check_triangles(nodes);
  TriangleSoup soup;
  for (const int node : nodes) {
    for (MeshPrimitive& primitive : file.read_primitives(node, std::nullopt, materials.textures)) {
      const std::vector<Affine> instances = file.read_instances(node);
      // Vertices that no triangle uses take memory too.
      const std::size_t vertices =
          soup.vertices.size() + instances.size() * primitive.positions.size();
      if (vertices > 3 * triangles) require_memory_for_mesh(vertices / 3, file.name());
      for (const Affine& instance : instances) {
        primitive.part.instance = instance;
        add_triangles(primitive, visual::Deformer(primitive.part, transforms, 0), file.name(),
                      materials, soup);
      }
    }
  }
  return soup;
}

/// The triangles of a node and its descendants, in that node's own space.
TriangleSoup local_triangles_of(ModelFile& file, int top,
                                const std::vector<visual::Rig::Node>& hierarchy,
                                MaterialSink materials) {
  std::vector<Affine> transforms = visual::node_transforms(hierarchy, 0);
  const Affine to_local = transforms[top].inverse();
  for (Affine& transform : transforms) transform = to_local * transform;
  // Only joints outside the subtree need that inverse, which a scale of 0 leaves undefined.
  for (const int node : file.subtrees({&top, 1})) {
    const auto& [parent, link] = hierarchy[node];
    transforms[node] = node == top ? Affine() : transforms[parent] * link.at(0);
  }
  return triangles_of(file, {&top, 1}, transforms, materials);
}

TriangleSoup read_triangles(ModelFile& file, const MeshSource& source, MaterialSink materials) {
  const std::vector<visual::Rig::Node> hierarchy = file.read_hierarchy(std::nullopt);
  if (!source.moved_node.empty() &&
      std::ranges::count(file.nodes(), source.moved_node, &ModelFile::Node::name) > 0) {
    TriangleSoup soup =
        local_triangles_of(file, file.node_named(source.moved_node), hierarchy, materials);
    if (!soup.faces.empty()) return soup;
  }
  if (materials.attributes != nullptr) materials.attributes->clear();
  std::vector<int> tops = source.nodes.empty() ? file.roots() : std::vector<int>();
  for (const std::string& name : source.nodes) tops.push_back(file.node_named(name));
  return triangles_of(file, tops, visual::node_transforms(hierarchy, 0), materials);
}

}  // namespace

MeshFile read_mesh(ModelFile& file, const MeshSource& source) {
  MeshFile mesh{read_triangles(file, source, {}), file.space()};
  mesh.warnings.assign(file.warnings().begin(), file.warnings().end());
  return mesh;
}

visual::TexturedMesh read_textured_mesh_file(const MeshSource& source) {
  const std::unique_ptr<ModelFile> file = open_model_file(source.file, Materials::kRead);
  FileWarnings warnings;
  TextureSet textures(file->name(), warnings);
  visual::TexturedMesh mesh;
  mesh.soup = read_triangles(*file, source, {&textures, &mesh.attributes});
  mesh.textures = std::move(textures).finish();
  if (std::ranges::all_of(mesh.attributes, &visual::AnimatedMesh::VertexAttributes::is_white))
    mesh = {};
  const Vec3d offset = centering_offset(mesh.soup);
  for (Vec3& vertex : mesh.soup.vertices) vertex = to_vec3(to_vec3d(vertex) - offset);
  warnings.merge(file->warnings());
  mesh.warnings.assign(warnings.begin(), warnings.end());
  return mesh;
}

MeshFile read_mesh_file(const MeshSource& source) {
  return read_mesh(*open_model_file(source.file, Materials::kSkip), source);
}

}  // namespace shoal::io
