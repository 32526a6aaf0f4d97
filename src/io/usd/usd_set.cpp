// The prims of a USD stage other than agents: isosurfaces, obstacles and the camera.
#include "io/usd/usd_prims.hpp"

namespace shoal::core::usd {
namespace {

using Index = std::size_t;

constexpr std::string_view kTransform = "matrix4d xformOp:transform";
constexpr std::string_view kTransformOrder =
    "    uniform token[] xformOpOrder = [\"xformOp:transform\"]\n";

class Surfaces final : public Prim {
 public:
  explicit Surfaces(const Backstage& backstage) : delivery_(backstage.delivery) {
    for (const SkinPlan& plan : skin_plans(delivery_.scene, delivery_.model)) {
      meshes_.push_back({plan, backstage.spool});
    }
  }

  void add(std::int64_t frame, const Moment& moment) override {
    const Convention& convention = delivery_.convention;
    for (Index m = 0; m < meshes_.size(); ++m) {
      Mesh& mesh = meshes_[m];
      const Skin& skin = moment.skins.at(m);
      const auto add_to = [&](Track& track, const auto& value_of) {
        track.add(frame, skin.vertices.size(), delivery_.workers,
                  [&](Index k) { return value_of(skin.vertices[k]); });
      };
      using Vertex = const Skin::Vertex&;
      add_to(mesh.points, [&](Vertex v) { return convention.point(v.position); });
      add_to(mesh.normals, [&](Vertex v) { return convention.direction(v.normal); });
      add_to(mesh.colors, [&](Vertex v) { return to_vec3(to_light(v.color)); });
      add_to(mesh.velocities, [&](Vertex v) {
        return convention.velocity(v.velocity, delivery_.model.timing.speed);
      });
      mesh.counts.add(frame, skin.faces.size(), delivery_.workers, [](Index) { return 3; });
      mesh.corners.add(frame, 3 * skin.faces.size(), delivery_.workers,
                       [&](Index k) { return skin.faces[k / 3][k % 3]; });
    }
  }

  void write_to(ByteSink& file, Looks& looks) const override {
    if (meshes_.empty()) return;
    Names names;
    file.write("  def Xform \"Surfaces\" {\n");
    for (const Mesh& mesh : meshes_) {
      file.write(open_prim("Mesh", names.add(mesh.plan.name)) +
                 looks.add_painted(mesh.plan.name, mesh.plan.gloss));
      file.write(Attributes::kFacets);
      for (const Track* track : {&mesh.counts, &mesh.corners, &mesh.points, &mesh.normals,
                                 &mesh.velocities, &mesh.colors}) {
        track->write_to(file);
      }
      file.write("  }\n");
    }
    file.write("  }\n");
  }

 private:
  struct Mesh {
    SkinPlan plan;
    Spool& spool;
    Track counts{spool, "int[] faceVertexCounts", true};
    Track corners{spool, "int[] faceVertexIndices", true};
    Track points{spool, "point3f[] points", true};
    Track normals{spool, "normal3f[] normals", true, "vertex"};
    Track velocities{spool, "vector3f[] velocities", true};
    Track colors{spool, "color3f[] primvars:displayColor", true, "vertex"};
  };

  const Delivery& delivery_;
  std::vector<Mesh> meshes_;
};

class Obstacles final : public Prim {
 public:
  explicit Obstacles(const Backstage& backstage)
      : delivery_(backstage.delivery), cast_(backstage.cast) {
    for (const Cast::Fixture& fixture : cast_.fixtures) {
      transforms_.emplace_back(backstage.spool, std::string(kTransform), fixture.moves);
      visibilities_.emplace_back(backstage.spool, "token visibility",
                                 fixture.moments < cast_.moments);
    }
  }

  void add(std::int64_t frame, const Moment& moment) override {
    for (Index k = 0; const std::optional<Affine>& transform : cast_.transforms_in(moment)) {
      if (transform) transforms_[k].add(frame, matrix_of(*transform, delivery_.convention, false));
      visibilities_[k++].add(frame, transform ? "\"inherited\"" : "\"invisible\"");
    }
  }

  void write_to(ByteSink& file, Looks& looks) const override {
    if (cast_.fixtures.empty()) return;
    Names names;
    file.write("  def Xform \"Set\" {\n");
    for (Index k = 0; k < cast_.fixtures.size(); ++k) {
      const Prop& prop = *cast_.fixtures[k].prop;
      const Shell shell = shell_of(prop, delivery_.model.world);
      file.write(open_prim("Mesh", names.add(prop.name)) + looks.add_plain(prop.name, prop.color));
      const Attributes attributes{file, delivery_.workers};
      attributes.add("point3f[] points", shell.vertices.size(),
                     [&](Index v) { return shell.vertices[v].position; });
      attributes.add(
          "normal3f[] normals", shell.vertices.size(),
          [&](Index v) { return shell.vertices[v].normal; }, "vertex");
      attributes.add_triangles(shell.corners.size() / 3, [&](Index c) { return shell.corners[c]; });
      transforms_[k].write_to(file);
      visibilities_[k].write_to(file);
      file.write(fmt::format("    uniform bool doubleSided = 1\n{}  }}\n", kTransformOrder));
    }
    file.write("  }\n");
  }

 private:
  const Delivery& delivery_;
  const Cast& cast_;
  std::vector<Track> transforms_;
  std::vector<Track> visibilities_;
};

/// The camera, with a 36 mm film back. USD measures lenses in tenths of a stage unit.
class Lens final : public Prim {
 public:
  explicit Lens(const Backstage& backstage)
      : delivery_(backstage.delivery),
        spool_(backstage.spool),
        is_flat_(delivery_.model.world.dimensions == 2),
        view_(viewpoint_of(backstage.cast.first_shot, delivery_.model.world)) {}

  void add(std::int64_t frame, const Moment& moment) override {
    const Convention& convention = delivery_.convention;
    const double focal = moment.shot.focal;
    const double height = is_flat_ ? 1 / focal : 0.036 / delivery_.aspect;
    const auto add_length = [&](Track& track, double meters) {
      track.add(frame, fmt::format("{}", convention.length(10 * meters)));
    };
    add_length(width_, height * delivery_.aspect);
    add_length(height_, height);
    if (!is_flat_) add_length(focal_length_, focal * height);
    transform_.add(
        frame, matrix_of(viewpoint_of(moment.shot, delivery_.model.world).place, convention, true));
  }

  void write_to(ByteSink& file, Looks& /*looks*/) const override {
    file.write(fmt::format(
        "  def Camera \"Camera\" {{\n    token projection = \"{}\"\n    float2 clippingRange = "
        "({}, {})\n",
        is_flat_ ? "orthographic" : "perspective", delivery_.convention.length(view_.near),
        delivery_.convention.length(view_.far)));
    for (const Track* track : {&width_, &height_, &focal_length_, &transform_})
      track->write_to(file);
    file.write(fmt::format("{}  }}\n", kTransformOrder));
  }

 private:
  const Delivery& delivery_;
  Spool& spool_;
  bool is_flat_;
  Viewpoint view_;
  Track width_{spool_, "float horizontalAperture", is_flat_};
  Track height_{spool_, "float verticalAperture", is_flat_};
  Track focal_length_{spool_, "float focalLength", true};
  Track transform_{spool_, std::string(kTransform), true};
};

}  // namespace

std::unique_ptr<Prim> make_surfaces(const Backstage& backstage) {
  return std::make_unique<Surfaces>(backstage);
}

std::unique_ptr<Prim> make_set(const Backstage& backstage) {
  return std::make_unique<Obstacles>(backstage);
}

std::unique_ptr<Prim> make_camera(const Backstage& backstage) {
  return std::make_unique<Lens>(backstage);
}

}  // namespace shoal::core::usd
