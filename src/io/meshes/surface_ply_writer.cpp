// Writes a frame's isosurfaces as one binary PLY mesh.
#include <fmt/core.h>

#include "core/base/text.hpp"
#include "io/export/frame_format.hpp"
#include "io/export/header_comments.hpp"
#include "io/stream/parallel_write.hpp"

namespace shoal::io {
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

void write_header(platform::ByteSink& file, const Frame& frame, const WriteContext& context) {
  file.write("ply\nformat binary_little_endian 1.0\n");
  file.write(header_comments("comment", frame, context));
  std::size_t vertices = 0;
  std::size_t faces = 0;
  for (std::size_t k = 0; k < context.surfaces.size(); ++k) {
    const visual::Isosurface& surface = context.surfaces[k];
    file.write(fmt::format("comment mesh {} {}\n", k, percent_encode(surface.config->name)));
    vertices += surface.vertices.size();
    faces += surface.faces.size();
  }
  file.write(fmt::format(kElements, vertices, faces));
}

void write_surfaces(platform::ByteSink& file, const Frame& frame, const WriteContext& context) {
  write_header(file, frame, context);
  const ExportSpace& space = context.space;
  for (std::uint32_t mesh = 0; mesh < context.surfaces.size(); ++mesh) {
    const std::vector<visual::Isosurface::Vertex>& vertices = context.surfaces[mesh].vertices;
    write_parallel(file, vertices.size(), context.workers, [&](auto& block, std::size_t k) {
      const auto& [p, n, v, color] = vertices[k];
      put_bytes(block, space.position(p), space.direction(n),
                space.velocity(v, context.model.timing.speed), color, mesh);
    });
  }
  std::uint32_t first = 0;
  for (const visual::Isosurface& surface : context.surfaces) {
    write_parallel(file, surface.faces.size(), context.workers, [&](auto& block, std::size_t k) {
      const auto [a, b, c] = surface.faces[k];
      put_bytes(block, std::uint8_t{3}, first + a, first + b, first + c);
    });
    first += surface.vertices.size();
  }
}

}  // namespace

const FrameFormat kSurfacePlyFormat{
    .extension = ".ply", .write = write_surfaces, .bytes_per = {.surface_vertex = 69}};

}  // namespace shoal::io
