// Writes a run as binary glTF, with one node per agent, animated by morph targets.
#include <fmt/ranges.h>

#include <cmath>
#include <map>

#include "core/base/text.hpp"
#include "io/export/baked_material.hpp"
#include "io/export/manifest.hpp"
#include "io/gltf/glb_animation.hpp"
#include "io/image/png_writer.hpp"
#include "visual/mesh/pose_set.hpp"

namespace shoal::io::glb {
namespace {

std::size_t add_material(Document& document, std::string_view name, double gloss,
                         std::string_view color, std::string_view extra_json = "") {
  return document.add("materials",
                      fmt::format(R"({{"name":{},"doubleSided":true,"pbrMetallicRoughness":)"
                                  R"({{"metallicFactor":0,"roughnessFactor":{:.3g}{}}}{}}})",
                                  quote(name), roughness_of(gloss), color, extra_json));
}

std::size_t add_texture(Document& document, const Image& image) {
  platform::SpillFile::Stream& png = document.new_stream();
  png.write(encode_png(image, true));
  const std::size_t source = document.add(
      "images",
      fmt::format(R"({{"bufferView":{},"mimeType":"image/png"}})", document.add_view(png)));
  return document.add("textures", fmt::format(R"({{"source":{}}})", source));
}

/// Adds a pose's positions and normals, relative to `base` if given. Returns their JSON members.
std::string add_pose(Document& document, std::span<const visual::AnimatedMesh::Vertex> pose,
                     std::span<const visual::AnimatedMesh::Vertex> base = {}) {
  std::vector<Vec3> positions;
  std::vector<Vec3> normals;
  for (std::size_t k = 0; k < pose.size(); ++k) {
    const visual::AnimatedMesh::Vertex from =
        base.empty() ? visual::AnimatedMesh::Vertex() : base[k];
    positions.push_back(to_vec3(Vec3d(pose[k].position) - Vec3d(from.position)));
    normals.push_back(to_vec3(Vec3d(pose[k].normal) - Vec3d(from.normal)));
  }
  const std::size_t first = document.add_positions(positions);
  return fmt::format(R"("POSITION":{},"NORMAL":{})", first,
                     document.add_accessor(normals, kFloat3));
}

/// A primitive's `targets`, given the JSON members of each. Empty if it has none.
std::string targets_member(const std::vector<std::string>& targets) {
  return targets.empty() ? "" : fmt::format(R"(,"targets":[{{{}}}])", fmt::join(targets, "},{"));
}

/// The accessors shared by all species that use the same mesh.
struct SharedGeometry {
  SharedGeometry(Document& document, const visual::AnimatedMesh& mesh, std::size_t count) {
    const visual::PoseSet poses(mesh, count, visual::PoseSet::Blending::kMorphs);
    const std::vector<visual::AnimatedMesh::Vertex> base = poses.vertices(0);
    attributes = add_pose(document, base);
    for (std::size_t k = 1; k < poses.size(); ++k)
      targets.push_back(add_pose(document, poses.vertices(k), base));
    if (mesh.textures.empty()) return;
    std::vector<std::array<float, 2>> uvs;
    uvs.reserve(mesh.attributes.size());
    for (const visual::AnimatedMesh::VertexAttributes& vertex_data : mesh.attributes)
      uvs.push_back({vertex_data.u, vertex_data.v});
    texcoords = fmt::format(R"("TEXCOORD_0":{})", document.add_accessor(uvs, kFloat2));
  }

  std::string attributes;
  std::string texcoords;
  std::vector<std::string> targets;
};

std::size_t add_species(Document& document, const std::string& name,
                        const visual::AnimatedMesh& mesh, const SharedGeometry& geometry,
                        const BakedMaterial& baked) {
  std::vector<std::string> primitives;
  for (const BakedMaterial::Part& part : baked.parts) {
    std::vector<std::uint32_t> corners;
    for (const std::size_t face : part.faces) {
      for (std::size_t k = 0; k < 3; ++k) corners.push_back(mesh.lods[0][3 * face + k]);
    }
    const std::string texture = part.texture ? fmt::format(R"(,"baseColorTexture":{{"index":{}}})",
                                                           add_texture(document, *part.texture))
                                             : "";
    const std::size_t material = add_material(document, name, mesh.gloss, texture,
                                              part.texture ? R"(,"alphaMode":"MASK")" : "");
    const std::string vertex_data =
        part.texture ? geometry.texcoords
                     : fmt::format(R"("COLOR_0":{})", document.add_accessor(baked.colors, kFloat3));
    primitives.push_back(fmt::format(R"({{"attributes":{{{},{}}},"indices":{},"material":{}{}}})",
                                     geometry.attributes, vertex_data,
                                     document.add_accessor(corners, kIndex), material,
                                     targets_member(geometry.targets)));
  }
  return document.add("meshes", fmt::format(R"({{"name":{},"primitives":[{}]}})", quote(name),
                                            fmt::join(primitives, ",")));
}

std::size_t add_obstacle(Document& document, const ExportObstacle& obstacle, const World& world) {
  const visual::TriMesh geometry = make_tri_mesh(obstacle, world);
  const Vec3d linear = to_linear(obstacle.color);
  const std::size_t material = add_material(
      document, obstacle.name, 0,
      fmt::format(R"(,"baseColorFactor":[{:.4g},{:.4g},{:.4g},1])", linear.x, linear.y, linear.z));
  const std::string attributes = add_pose(document, geometry.vertices);
  std::vector<std::string> targets;
  for (const std::vector<Vec3>& offsets : geometry.morph_targets) {
    targets.push_back(fmt::format(R"("POSITION":{})", document.add_positions(offsets)));
  }
  return document.add(
      "meshes",
      fmt::format(
          R"({{"name":{},"primitives":[{{"attributes":{{{}}},"indices":{},"material":{}{}}}]}})",
          quote(obstacle.name), attributes, document.add_accessor(geometry.indices, kIndex),
          material, targets_member(targets)));
}

/// glTF cannot animate a projection, so the first frame's is used.
std::size_t add_camera(Document& document, const ExportJob& job, const visual::CameraPose& camera) {
  const ExportCamera view = export_camera(camera, job.model.world);
  const std::string depths = fmt::format(R"("znear":{:.6g},"zfar":{:.6g})", view.near, view.far);
  const double half = 0.5 / camera.focal;
  return document.add(
      "cameras",
      job.model.world.dimensions == 2
          ? fmt::format(
                R"({{"type":"orthographic","orthographic":{{"xmag":{:.6g},"ymag":{:.6g},{}}}}})",
                half * job.aspect, half, depths)
          : fmt::format(
                R"({{"type":"perspective","perspective":{{"aspectRatio":{:.6g},"yfov":{:.6g},{}}}}})",
                job.aspect, 2 * std::atan(half), depths));
}

/// The columns that each agent's node lists. Its transform and its weights show the others.
std::vector<Attribute> listed_attributes(const Frame& frame, const Model& model) {
  std::vector<Attribute> attributes = attributes_of(frame, model, Visibility::kExports);
  std::erase_if(attributes, [](const Attribute& a) {
    return a.info->attribute < 0 && a.info != &column_info::state;
  });
  return attributes;
}

class GlbWriter {
 public:
  explicit GlbWriter(const ExportJob& job)
      : job_(job),
        world_(job.model.world),
        manifest_(job, std::vector(job.model.species.size(), true),
                  Manifest::Entries::kOnePerSpecies),
        document_(job.path),
        camera_(document_, {}, nullptr) {
    const World* wrapping = world_.boundary == Boundary::kWrap ? &world_ : nullptr;
    for (const Manifest::Agent& agent : manifest_.agents) {
      agents_.emplace_back(document_, Morphs{poses_of(agent.species).size()}, wrapping,
                           listed_attributes({}, job.model).size());
    }
    for (const Manifest::Instance& instance : manifest_.instances) {
      obstacles_.emplace_back(document_, Morphs{.has_shape = instance.obstacle->deforms}, wrapping);
    }
  }

  void write_to(platform::ByteSink& file) {
    job_.for_each_frame([&](const ExportFrame& snapshot) { add(snapshot); });
    camera_.finish(fmt::format(R"("name":"Camera","camera":{})",
                               add_camera(document_, job_, manifest_.first_camera)));
    std::map<const ExportObstacle*, std::size_t> meshes;
    for (std::size_t k = 0; k < obstacles_.size(); ++k) {
      const ExportObstacle* obstacle = manifest_.instances[k].obstacle;
      if (!meshes.contains(obstacle)) meshes[obstacle] = add_obstacle(document_, *obstacle, world_);
      obstacles_[k].finish(
          fmt::format(R"("name":{},"mesh":{})", quote(obstacle->name), meshes[obstacle]));
    }
    for (std::size_t k = 0; k < agents_.size(); ++k) {
      const Manifest::Agent& agent = manifest_.agents[k];
      const std::string& species = job_.model.species[agent.species].name;
      const std::string attributes = agents_[k].add_attributes(listed_attributes({}, job_.model));
      agents_[k].finish(fmt::format(R"("name":{},"mesh":{},"extras":{{"id":{},"species":{}{}}})",
                                    quote(fmt::format("{} {}", species, agent.id)),
                                    mesh_index_of(agent), agent.id, quote(species), attributes));
    }
    if (job_.space.has_origin()) document_.add_root(world_.origin);
    document_.write_to(file);
  }

 private:
  [[nodiscard]] const visual::AnimatedMesh& animated_mesh_of(SpeciesId species) const {
    const int mesh = job_.assets.materials[species].mesh;
    return mesh < 0 ? sphere_ : job_.assets.meshes[mesh];
  }

  [[nodiscard]] visual::PoseSet poses_of(SpeciesId species) const {
    return {animated_mesh_of(species), job_.pose_count, visual::PoseSet::Blending::kMorphs};
  }

  std::size_t mesh_index_of(const Manifest::Agent& agent) {
    const SpeciesId species = agent.species;
    const std::size_t shade =
        shade_for(job_.assets.materials[species], manifest_.looks.variation(species, agent.id));
    if (const auto known = meshes_.find({species, shade}); known != meshes_.end())
      return known->second;
    const visual::AnimatedMesh& mesh = animated_mesh_of(species);
    const SharedGeometry& geometry =
        geometries_.try_emplace(&mesh, document_, mesh, job_.pose_count).first->second;
    return meshes_[{species, shade}] =
               add_species(document_, job_.model.species[species].name, mesh, geometry,
                           BakedMaterial(mesh, job_.assets.materials[species], shade));
  }

  void add(const ExportFrame& snapshot) {
    const Frame& frame = snapshot.frame;
    const double time =
        static_cast<double>(job_.space.frame_number(frame.number)) / job_.model.timing.fps;
    camera_.add(time, decompose(export_camera(snapshot.camera, world_).transform));
    for (std::size_t k = 0; const auto& placement : manifest_.placements_in(snapshot)) {
      std::optional<NodePose> pose;
      if (placement) pose = decompose(placement->transform, placement->weights);
      obstacles_[k++].add(time, pose);
    }
    const std::vector<Attribute> attributes = listed_attributes(frame, job_.model);
    for (std::size_t k = 0; k < agents_.size(); ++k) {
      const std::size_t i = manifest_.row_of(manifest_.agents[k], frame);
      agents_[k].add(time, i == Manifest::kAbsent
                               ? std::nullopt
                               : std::optional(pose_of(manifest_.agents[k], frame, i, attributes)));
    }
  }

  [[nodiscard]] NodePose pose_of(const Manifest::Agent& agent, const Frame& frame, std::size_t i,
                                 std::span<const Attribute> attributes) const {
    const float size = agent.length * frame.scale_of(i);
    NodePose pose{.position = manifest_.looks.position(frame, i), .scale = {size, size, size}};
    for (const Attribute& attribute : attributes)
      pose.attributes.push_back(i < attribute.values.size() ? attribute.values[i] : 0);
    if (frame.phase.empty()) return pose;
    const double timing = manifest_.looks.variation(agent.species, agent.id).timing;
    pose.orientation = frame.orientation[i];
    pose.pose_weights = poses_of(agent.species)
                            .weights(job_.assets.materials[agent.species].clips,
                                     visual::AgentLooks::clip_state(frame, i, timing), frame.time);
    return pose;
  }

  const ExportJob& job_;
  const World& world_;
  Manifest manifest_;
  visual::AnimatedMesh sphere_ = make_unit_sphere();
  Document document_;
  NodeAnimation camera_;
  std::vector<NodeAnimation> obstacles_;
  std::vector<NodeAnimation> agents_;
  std::map<const visual::AnimatedMesh*, SharedGeometry> geometries_;
  std::map<std::pair<SpeciesId, std::size_t>, std::size_t> meshes_;  ///< by species and shade
};

void write_glb(platform::ByteSink& file, const ExportJob& job) { GlbWriter(job).write_to(file); }

}  // namespace
}  // namespace shoal::io::glb

namespace shoal::io {

const SceneFormat kGlbFormat{".glb", glb::write_glb, {.agent = 16, .pose = 31}, 24, 28, 700};

}  // namespace shoal::io
