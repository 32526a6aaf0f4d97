// Writes a frame's isosurfaces as Wavefront OBJ.
#include <fmt/compile.h>
#include <fmt/format.h>

#include <cmath>

#include "core/base/text.hpp"
#include "io/export/frame_format.hpp"
#include "io/export/header_comments.hpp"
#include "io/stream/parallel_write.hpp"

namespace shoal::io {
namespace {

/// OBJ has no velocities, so they go in its three texture coordinates.
void write_obj(platform::ByteSink& file, const Frame& frame, const WriteContext& context) {
  file.write(header_comments("#", frame, context));
  file.write("# vt is the velocity, for a second of output\n");
  const ExportSpace& space = context.space;
  std::size_t first = 1;
  for (const visual::Isosurface& surface : context.surfaces) {
    if (surface.faces.empty()) continue;
    file.write(fmt::format("o {}\n", percent_encode(surface.config->name)));
    write_parallel(file, surface.vertices.size(), context.workers, [&](auto& block, std::size_t k) {
      const visual::Isosurface::Vertex& vertex = surface.vertices[k];
      const Vec3 p = space.position(vertex.position);
      const Vec3 n = space.direction(vertex.normal);
      const Vec3 v = space.velocity(vertex.velocity, context.model.timing.speed);
      const auto fraction = [&](int channel) {
        return std::round(vertex.color[channel] / 0.255F) / 1000;
      };
      fmt::format_to(fmt::appender(block),
                     FMT_COMPILE("v {} {} {} {} {} {}\nvn {} {} {}\nvt {} {} {}\n"), p.x, p.y, p.z,
                     fraction(0), fraction(1), fraction(2), n.x, n.y, n.z, v.x, v.y, v.z);
    });
    write_parallel(file, surface.faces.size(), context.workers, [&](auto& block, std::size_t k) {
      const auto [a, b, c] = surface.faces[k];
      fmt::format_to(fmt::appender(block), FMT_COMPILE("f {0}/{0}/{0} {1}/{1}/{1} {2}/{2}/{2}\n"),
                     first + a, first + b, first + c);
    });
    first += surface.vertices.size();
  }
}

}  // namespace

const FrameFormat kObjFormat{
    .extension = ".obj", .write = write_obj, .bytes_per = {.surface_vertex = 240}};

}  // namespace shoal::io
