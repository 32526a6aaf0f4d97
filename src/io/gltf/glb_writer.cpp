// Writes a run as binary glTF, with one node per agent, animated by morph targets.
#include <fmt/ranges.h>

#include <cmath>
#include <map>

#include "core/base/text.hpp"
#include "io/export/cast.hpp"
#include "io/gltf/glb_motion.hpp"
#include "io/export/outfit.hpp"
#include "io/image/png_writer.hpp"

namespace shoal::core::glb {
namespace {

std::size_t add_material(Document& document, std::string_view name, double gloss,
                         std::string_view color, std::string_view more = "") {
  return document.add("materials",
                      fmt::format(R"({{"name":{},"doubleSided":true,"pbrMetallicRoughness":)"
                                  R"({{"metallicFactor":0,"roughnessFactor":{:.3g}{}}}{}}})",
                                  quote(name), roughness_of(gloss), color, more));
}

std::size_t add_texture(Document& document, const Image& image) {
  Spool::Stream& png = document.new_stream();
  png.write(encode_png(image, true));
  const std::size_t source = document.add(
      "images",
      fmt::format(R"({{"bufferView":{},"mimeType":"image/png"}})", document.add_view(png)));
  return document.add("textures", fmt::format(R"({{"source":{}}})", source));
}

/// Adds a pose's positions and normals, relative to `base` if given. Returns their JSON members.
std::string add_pose(Document& document, std::span<const Figure::Vertex> pose,
                     std::span<const Figure::Vertex> base = {}) {
  std::vector<Vec3> positions;
  std::vector<Vec3> normals;
  for (std::size_t k = 0; k < pose.size(); ++k) {
    const Figure::Vertex from = base.empty() ? Figure::Vertex() : base[k];
    positions.push_back(to_vec3(Point(pose[k].position) - Point(from.position)));
    normals.push_back(to_vec3(Point(pose[k].normal) - Point(from.normal)));
  }
  const std::size_t first = document.add_positions(positions);
  return fmt::format(R"("POSITION":{},"NORMAL":{})", first,
                     document.add_accessor(normals, kFloat3));
}

/// The accessors shared by all species that use the same mesh.
struct Body {
  Body(Document& document, const Figure& figure, std::size_t count) {
    const auto poses = poses_of(figure, count);
    attributes = add_pose(document, poses[0]);
    for (std::size_t k = 1; k < poses.size(); ++k) {
      targets +=
          (k == 1 ? R"(,"targets":[{)" : ",{") + add_pose(document, poses[k], poses[0]) + '}';
    }
    if (!targets.empty()) targets += ']';
    if (figure.textures.empty()) return;
    std::vector<std::array<float, 2>> places;
    places.reserve(figure.paints.size());
    for (const Figure::Paint& paint : figure.paints) places.push_back({paint.u, paint.v});
    texture_places = fmt::format(R"("TEXCOORD_0":{})", document.add_accessor(places, kFloat2));
  }

  std::string attributes;
  std::string texture_places;
  std::string targets;
};

std::size_t add_species(Document& document, const std::string& name, const Figure& figure,
                        const Body& body, const Outfit& outfit) {
  std::vector<std::string> primitives;
  for (const Outfit::Part& part : outfit.parts) {
    std::vector<std::uint32_t> corners;
    for (const std::size_t face : part.faces) {
      for (std::size_t k = 0; k < 3; ++k) corners.push_back(figure.levels[0][3 * face + k]);
    }
    const std::string texture = part.texture ? fmt::format(R"(,"baseColorTexture":{{"index":{}}})",
                                                           add_texture(document, *part.texture))
                                             : "";
    const std::size_t material = add_material(document, name, figure.gloss, texture,
                                              part.texture ? R"(,"alphaMode":"MASK")" : "");
    const std::string paint =
        part.texture
            ? body.texture_places
            : fmt::format(R"("COLOR_0":{})", document.add_accessor(outfit.colors, kFloat3));
    primitives.push_back(fmt::format(R"({{"attributes":{{{},{}}},"indices":{},"material":{}{}}})",
                                     body.attributes, paint, document.add_accessor(corners, kIndex),
                                     material, body.targets));
  }
  return document.add("meshes", fmt::format(R"({{"name":{},"primitives":[{}]}})", quote(name),
                                            fmt::join(primitives, ",")));
}

std::size_t add_prop(Document& document, const Prop& prop, const World& world) {
  const Shell shell = shell_of(prop, world);
  const Point light = to_light(prop.color);
  const std::size_t material = add_material(
      document, prop.name, 0,
      fmt::format(R"(,"baseColorFactor":[{:.4g},{:.4g},{:.4g},1])", light.x, light.y, light.z));
  const std::string attributes = add_pose(document, shell.vertices);
  return document.add(
      "meshes",
      fmt::format(
          R"({{"name":{},"primitives":[{{"attributes":{{{}}},"indices":{},"material":{}}}]}})",
          quote(prop.name), attributes, document.add_accessor(shell.corners, kIndex), material));
}

/// glTF cannot animate a projection, so the first frame's is used.
std::size_t add_camera(Document& document, const Delivery& delivery, const Shot& shot) {
  const Viewpoint view = viewpoint_of(shot, delivery.model.world);
  const std::string depths = fmt::format(R"("znear":{:.6g},"zfar":{:.6g})", view.near, view.far);
  const double half = 0.5 / shot.focal;
  return document.add(
      "cameras",
      delivery.model.world.dimensions == 2
          ? fmt::format(
                R"({{"type":"orthographic","orthographic":{{"xmag":{:.6g},"ymag":{:.6g},{}}}}})",
                half * delivery.aspect, half, depths)
          : fmt::format(
                R"({{"type":"perspective","perspective":{{"aspectRatio":{:.6g},"yfov":{:.6g},{}}}}})",
                delivery.aspect, 2 * std::atan(half), depths));
}

class Writer {
 public:
  explicit Writer(const Delivery& delivery)
      : delivery_(delivery),
        world_(delivery.model.world),
        cast_(delivery, std::vector(delivery.model.species.size(), true)),
        document_(delivery.path),
        camera_(document_, 1, nullptr) {
    const World* wrapping = world_.boundary == Boundary::kWrap ? &world_ : nullptr;
    for (const Cast::Actor& actor : cast_.actors) {
      actors_.emplace_back(document_, pose_count(figure_of(actor.species), delivery.poses),
                           wrapping);
    }
    for (std::size_t k = 0; k < cast_.fixtures.size(); ++k)
      fixtures_.emplace_back(document_, 1, wrapping);
  }

  void write_to(ByteSink& file) {
    delivery_.play([&](const Moment& moment) { add(moment); });
    camera_.finish(fmt::format(R"("name":"Camera","camera":{})",
                               add_camera(document_, delivery_, cast_.first_shot)));
    std::map<const Prop*, std::size_t> meshes;
    for (std::size_t k = 0; k < fixtures_.size(); ++k) {
      const Prop* prop = cast_.fixtures[k].prop;
      if (!meshes.contains(prop)) meshes[prop] = add_prop(document_, *prop, world_);
      fixtures_[k].finish(fmt::format(R"("name":{},"mesh":{})", quote(prop->name), meshes[prop]));
    }
    for (std::size_t k = 0; k < actors_.size(); ++k) {
      const Cast::Actor& actor = cast_.actors[k];
      const std::string& species = delivery_.model.species[actor.species].name;
      actors_[k].finish(fmt::format(R"("name":{},"mesh":{},"extras":{{"id":{},"species":{}}})",
                                    quote(fmt::format("{} {}", species, actor.id)),
                                    mesh_of(actor.species), actor.id, quote(species)));
    }
    document_.write_to(file);
  }

 private:
  [[nodiscard]] const Figure& figure_of(SpeciesId species) const {
    const int figure = delivery_.scenery.costumes[species].figure;
    return figure < 0 ? ball_ : delivery_.scenery.figures[figure];
  }

  std::size_t mesh_of(SpeciesId species) {
    if (const auto known = meshes_.find(species); known != meshes_.end()) return known->second;
    const Figure& figure = figure_of(species);
    const Body& body =
        bodies_.try_emplace(&figure, document_, figure, delivery_.poses).first->second;
    return meshes_[species] =
               add_species(document_, delivery_.model.species[species].name, figure, body,
                           Outfit(figure, delivery_.scenery.costumes[species]));
  }

  void add(const Moment& moment) {
    const Frame& frame = moment.frame;
    const double time =
        static_cast<double>(delivery_.convention.number(frame.number)) / delivery_.model.timing.fps;
    camera_.add(time, stance_of(viewpoint_of(moment.shot, world_).place));
    for (std::size_t k = 0; const std::optional<Affine>& transform : cast_.transforms_in(moment)) {
      fixtures_[k++].add(time, transform ? std::optional(stance_of(*transform)) : std::nullopt);
    }
    for (std::size_t k = 0; const std::size_t i : cast_.places_in(frame)) {
      std::optional<Stance> stance;
      if (i != Cast::kAbsent) {
        const float size = cast_.actors[k].length * frame.scale_of(i);
        const bool is_posed = !frame.phase.empty();
        stance = {frame.position[i],
                  is_posed ? frame.orientation[i] : Quat(),
                  {size, size, size},
                  is_posed ? frame.phase[i] : 0};
      }
      actors_[k++].add(time, stance);
    }
  }

  const Delivery& delivery_;
  const World& world_;
  Cast cast_;
  Figure ball_ = make_ball();
  Document document_;
  Motion camera_;
  std::vector<Motion> fixtures_;
  std::vector<Motion> actors_;
  std::map<const Figure*, Body> bodies_;
  std::map<SpeciesId, std::size_t> meshes_;
};

void write_glb(ByteSink& file, const Delivery& delivery) { Writer(delivery).write_to(file); }

}  // namespace
}  // namespace shoal::core::glb

namespace shoal::core {

const SceneFormat kGlbFormat{".glb", glb::write_glb, {.agent = 16, .pose = 31}, 24, 28, 700};

}  // namespace shoal::core
