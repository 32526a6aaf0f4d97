#include "io/export/moment.hpp"

#include "core/base/packing.hpp"

namespace shoal::core {
namespace {

void describe(auto& archive, auto& frame, auto& shot, auto& pieces) {
  archive(frame.number, frame.time, frame.id, frame.species, frame.position, frame.velocity,
          frame.orientation, frame.phase, frame.scale, shot);
  archive.count(pieces);
  for (auto& [name, image, transform, shape] : pieces) {
    archive(name, image, transform, shape.kind, shape.size, shape.radius, shape.core);
  }
}

}  // namespace

std::string pack_moment(const Scene& scene, const Frame& frame, const Shot& shot,
                        std::span<const Skin> skins) {
  std::vector<Moment::Piece> pieces;
  pieces.reserve(frame.obstacles.size());
  for (const Standing& standing : frame.obstacles) {
    const std::string& name = scene.obstacles()[standing.table].name();
    const bool is_image = !pieces.empty() && pieces.back().name == name;
    pieces.push_back(
        {name, is_image ? pieces.back().image + 1 : 0, standing.transform, standing.shape});
  }
  Packer out;
  describe(out, frame, shot, pieces);
  out.count(skins);
  for (const Skin& skin : skins) {
    out.count(skin.vertices);  // one by one, as they have padding
    for (const auto& [p, n, v, color] : skin.vertices) out(p, n, v, color);
    out(skin.faces);
  }
  return std::move(out.bytes);
}

void unpack_moment(std::string_view bytes, Moment& moment) {
  Unpacker in(bytes);
  describe(in, moment.frame, moment.shot, moment.pieces);
  in.count(moment.skins);
  for (Skin& skin : moment.skins) {
    in.count(skin.vertices);
    for (auto& [p, n, v, color] : skin.vertices) in(p, n, v, color);
    in(skin.faces);
  }
}

}  // namespace shoal::core
