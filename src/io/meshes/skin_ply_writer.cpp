// Writes a frame's isosurfaces as one binary PLY mesh.
#include <fmt/core.h>

#include "io/export/frame_format.hpp"
#include "io/export/header_text.hpp"
#include "io/stream/in_blocks.hpp"
#include "core/base/text.hpp"

namespace shoal::core {
namespace {

constexpr std::string_view kElements =
    "element vertex {}\n"
    "property float x\nproperty float y\nproperty float z\n"
    "property float nx\nproperty float ny\nproperty float nz\n"
    "property float vx\nproperty float vy\nproperty float vz\n"
    "property uchar red\nproperty uchar green\nproperty uchar blue\n"
    "property uint mesh\n"
    "element face {}\n"
    "property list uchar uint vertex_indices\n"
    "end_header\n";

void write_header(ByteSink& file, const Frame& frame, const WriteContext& context) {
  file.write("ply\nformat binary_little_endian 1.0\n");
  file.write(preamble("comment", frame, context));
  std::size_t vertices = 0;
  std::size_t faces = 0;
  for (std::size_t k = 0; k < context.skins.size(); ++k) {
    const Skin& skin = context.skins[k];
    file.write(fmt::format("comment mesh {} {}\n", k, percent_encode(skin.plan->name)));
    vertices += skin.vertices.size();
    faces += skin.faces.size();
  }
  file.write(fmt::format(kElements, vertices, faces));
}

void write_skins(ByteSink& file, const Frame& frame, const WriteContext& context) {
  write_header(file, frame, context);
  const Convention& convention = context.convention;
  for (std::uint32_t mesh = 0; mesh < context.skins.size(); ++mesh) {
    const std::vector<Skin::Vertex>& vertices = context.skins[mesh].vertices;
    write_each(file, vertices.size(), context.workers, [&](auto& block, std::size_t k) {
      const auto& [p, n, v, color] = vertices[k];
      put_bytes(block, convention.point(p), convention.direction(n),
                convention.velocity(v, context.model.timing.speed), color, mesh);
    });
  }
  std::uint32_t first = 0;
  for (const Skin& skin : context.skins) {
    write_each(file, skin.faces.size(), context.workers, [&](auto& block, std::size_t k) {
      const auto [a, b, c] = skin.faces[k];
      put_bytes(block, std::uint8_t{3}, first + a, first + b, first + c);
    });
    first += skin.vertices.size();
  }
}

}  // namespace

const FrameFormat kSkinPlyFormat{
    .extension = ".ply", .write = write_skins, .bulk = {.skin_vertex = 69}};

}  // namespace shoal::core
