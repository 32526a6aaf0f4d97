// The prims of a USD stage other than agents: isosurfaces, obstacles and the camera.
#include "io/usd/usd_prims.hpp"

namespace shoal::io::usd {
namespace {

using Index = std::size_t;

constexpr std::string_view kTransform = "matrix4d xformOp:transform";
constexpr std::string_view kTransformOrder =
    "    uniform token[] xformOpOrder = [\"xformOp:transform\"]\n";

class SurfaceMeshes final : public Prim {
 public:
  explicit SurfaceMeshes(const UsdContext& context) : job_(context.job) {
    for (const SurfaceConfig& plan : surface_configs(job_.scene, job_.model)) {
      meshes_.push_back({plan, context.spill});
    }
  }

  void add(std::int64_t frame, const ExportFrame& snapshot) override {
    const ExportSpace& space = job_.space;
    for (Index m = 0; m < meshes_.size(); ++m) {
      Mesh& tracks = meshes_[m];
      const visual::Isosurface& surface = snapshot.surfaces.at(m);
      const auto add_to = [&](Track& track, const auto& value_of) {
        track.add(frame, surface.vertices.size(), job_.workers,
                  [&](Index k) { return value_of(surface.vertices[k]); });
      };
      using Vertex = const visual::Isosurface::Vertex&;
      add_to(tracks.points, [&](Vertex v) { return space.point(v.position); });
      tracks.extent.add(frame, extent_of(surface.vertices.size(), [&](Index k) {
                          return space.point(surface.vertices[k].position);
                        }));
      add_to(tracks.normals, [&](Vertex v) { return space.direction(v.normal); });
      add_to(tracks.colors, [&](Vertex v) { return to_vec3(to_linear(v.color)); });
      add_to(tracks.velocities,
             [&](Vertex v) { return space.velocity(v.velocity, job_.model.timing.speed); });
      tracks.counts.add(frame, surface.faces.size(), job_.workers, [](Index) { return 3; });
      tracks.corners.add(frame, 3 * surface.faces.size(), job_.workers,
                         [&](Index k) { return surface.faces[k / 3][k % 3]; });
    }
  }

  void write_to(platform::ByteSink& file, UsdMaterials& materials) const override {
    if (meshes_.empty()) return;
    PrimNames names;
    file.write("  def Xform \"Surfaces\" {\n");
    for (const Mesh& tracks : meshes_) {
      file.write(open_prim("Mesh", names.add(tracks.plan.name)) +
                 materials.add_vertex_colored(tracks.plan.name, tracks.plan.gloss));
      file.write(AttributeWriter::kNoSubdivision);
      for (const Track* track : {&tracks.counts, &tracks.corners, &tracks.points, &tracks.extent,
                                 &tracks.normals, &tracks.velocities, &tracks.colors}) {
        track->write_to(file);
      }
      file.write("  }\n");
    }
    file.write("  }\n");
  }

 private:
  struct Mesh {
    SurfaceConfig plan;
    platform::SpillFile& spill;
    Track counts{spill, "int[] faceVertexCounts", true};
    Track corners{spill, "int[] faceVertexIndices", true};
    Track points{spill, "point3f[] points", true};
    Track extent{spill, kExtent, true};
    Track normals{spill, "normal3f[] normals", true, "vertex"};
    Track velocities{spill, "vector3f[] velocities", true};
    Track colors{spill, "color3f[] primvars:displayColor", true, "vertex"};
  };

  const ExportJob& job_;
  std::vector<Mesh> meshes_;
};

class ObstacleMeshes final : public Prim {
 public:
  explicit ObstacleMeshes(const UsdContext& context)
      : job_(context.job), manifest_(context.manifest) {
    for (const Manifest::Instance& instance : manifest_.instances) {
      const ExportObstacle& obstacle = *instance.obstacle;
      instances_.push_back(
          {{context.spill, std::string(kTransform), instance.moves},
           {context.spill, "token visibility", instance.frame_count < manifest_.frame_count}});
      if (!obstacle.deforms) continue;
      instances_.back().deformation.emplace(Deformation{make_tri_mesh(obstacle, job_.model.world),
                                                        {context.spill, "point3f[] points", true},
                                                        {context.spill, kExtent, true}});
    }
  }

  void add(std::int64_t frame, const ExportFrame& snapshot) override {
    for (Index k = 0; const auto& placement : manifest_.placements_in(snapshot)) {
      InstanceTracks& tracks = instances_[k++];
      tracks.visibility.add(held_time(frame), placement ? "\"inherited\"" : "\"invisible\"");
      if (!placement) continue;
      tracks.transform.add(frame, matrix_of(placement->transform, job_.space, false));
      if (tracks.deformation) tracks.deformation->add(frame, placement->weights, job_.workers);
    }
  }

  void write_to(platform::ByteSink& file, UsdMaterials& materials) const override {
    if (manifest_.instances.empty()) return;
    PrimNames names;
    file.write("  def Xform \"Set\" {\n");
    for (Index k = 0; k < manifest_.instances.size(); ++k) {
      const ExportObstacle& obstacle = *manifest_.instances[k].obstacle;
      const visual::TriMesh geometry = make_tri_mesh(obstacle, job_.model.world);
      file.write(open_prim("Mesh", names.add(obstacle.name)) +
                 materials.add_solid(obstacle.name, obstacle.color));
      const AttributeWriter attributes{file, job_.workers};
      const auto& [transform, visibility, deformation] = instances_[k];
      if (deformation) {
        deformation->points.write_to(file);
        deformation->extent.write_to(file);
      } else {
        attributes.add_points(geometry.vertices.size(),
                              [&](Index v) { return geometry.vertices[v].position; });
      }
      attributes.add(
          "normal3f[] normals", geometry.vertices.size(),
          [&](Index v) { return geometry.vertices[v].normal; }, "vertex");
      attributes.add_triangles(geometry.indices.size() / 3,
                               [&](Index c) { return geometry.indices[c]; });
      transform.write_to(file);
      visibility.write_to(file);
      file.write(fmt::format("    uniform bool doubleSided = 1\n{}  }}\n", kTransformOrder));
    }
    file.write("  }\n");
  }

 private:
  /// The time-sampled points of an obstacle that deforms.
  struct Deformation {
    visual::TriMesh geometry;
    Track points;
    Track extent;

    void add(std::int64_t frame, ShapeWeights weights, const ThreadPool& workers) {
      const auto point_of = [&](Index v) {
        Vec3d point(geometry.vertices[v].position);
        for (Index k = 0; k < weights.size(); ++k) {
          point = add_scaled(point, double{weights[k]}, Vec3d(geometry.morph_targets[k][v]));
        }
        return to_vec3(point);
      };
      points.add(frame, geometry.vertices.size(), workers, point_of);
      extent.add(frame, extent_of(geometry.vertices.size(), point_of));
    }
  };

  struct InstanceTracks {
    Track transform;
    Track visibility;
    std::optional<Deformation> deformation;
  };

  const ExportJob& job_;
  const Manifest& manifest_;
  std::vector<InstanceTracks> instances_;
};

/// The camera, with a 36 mm film back. USD measures lenses in tenths of a stage unit.
class CameraPrim final : public Prim {
 public:
  explicit CameraPrim(const UsdContext& context)
      : job_(context.job),
        spill_(context.spill),
        is_2d_(job_.model.world.dimensions == 2),
        view_(export_camera(context.manifest.first_camera, job_.model.world)) {}

  void add(std::int64_t frame, const ExportFrame& snapshot) override {
    const ExportSpace& space = job_.space;
    const double focal = snapshot.camera.focal;
    const double height = is_2d_ ? 1 / focal : 0.036 / job_.aspect;
    const auto add_length = [&](Track& track, double meters) {
      track.add(frame, fmt::format("{}", space.length(10 * meters)));
    };
    add_length(width_, height * job_.aspect);
    add_length(height_, height);
    if (!is_2d_) add_length(focal_length_, focal * height);
    transform_.add(
        frame, matrix_of(export_camera(snapshot.camera, job_.model.world).transform, space, true));
  }

  void write_to(platform::ByteSink& file, UsdMaterials& /*looks*/) const override {
    file.write(fmt::format(
        "  def Camera \"Camera\" {{\n    token projection = \"{}\"\n    float2 clippingRange = "
        "({}, {})\n",
        is_2d_ ? "orthographic" : "perspective", job_.space.length(view_.near),
        job_.space.length(view_.far)));
    for (const Track* track : {&width_, &height_, &focal_length_, &transform_})
      track->write_to(file);
    file.write(fmt::format("{}  }}\n", kTransformOrder));
  }

 private:
  const ExportJob& job_;
  platform::SpillFile& spill_;
  bool is_2d_;
  ExportCamera view_;
  Track width_{spill_, "float horizontalAperture", is_2d_};
  Track height_{spill_, "float verticalAperture", is_2d_};
  Track focal_length_{spill_, "float focalLength", true};
  Track transform_{spill_, std::string(kTransform), true};
};

}  // namespace

std::unique_ptr<Prim> make_surfaces(const UsdContext& context) {
  return std::make_unique<SurfaceMeshes>(context);
}

std::unique_ptr<Prim> make_obstacles(const UsdContext& context) {
  return std::make_unique<ObstacleMeshes>(context);
}

std::unique_ptr<Prim> make_camera(const UsdContext& context) {
  return std::make_unique<CameraPrim>(context);
}

}  // namespace shoal::io::usd
