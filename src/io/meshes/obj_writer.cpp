// Writes a frame's isosurfaces as Wavefront OBJ.
#include <fmt/compile.h>
#include <fmt/format.h>

#include <cmath>

#include "io/export/frame_format.hpp"
#include "io/export/header_text.hpp"
#include "io/stream/in_blocks.hpp"
#include "core/base/text.hpp"

namespace shoal::core {
namespace {

/// OBJ has no velocities, so they go in its three texture coordinates.
void write_obj(ByteSink& file, const Frame& frame, const WriteContext& context) {
  file.write(preamble("#", frame, context));
  file.write("# vt is the velocity, for a second of output\n");
  const Convention& convention = context.convention;
  std::size_t first = 1;
  for (const Skin& skin : context.skins) {
    if (skin.faces.empty()) continue;
    file.write(fmt::format("o {}\n", percent_encode(skin.plan->name)));
    write_each(file, skin.vertices.size(), context.workers, [&](auto& block, std::size_t k) {
      const Skin::Vertex& vertex = skin.vertices[k];
      const Vec3 p = convention.point(vertex.position);
      const Vec3 n = convention.direction(vertex.normal);
      const Vec3 v = convention.velocity(vertex.velocity, context.model.timing.speed);
      const auto share = [&](int channel) {
        return std::round(vertex.color[channel] / 0.255F) / 1000;
      };
      fmt::format_to(fmt::appender(block),
                     FMT_COMPILE("v {} {} {} {} {} {}\nvn {} {} {}\nvt {} {} {}\n"), p.x, p.y, p.z,
                     share(0), share(1), share(2), n.x, n.y, n.z, v.x, v.y, v.z);
    });
    write_each(file, skin.faces.size(), context.workers, [&](auto& block, std::size_t k) {
      const auto [a, b, c] = skin.faces[k];
      fmt::format_to(fmt::appender(block), FMT_COMPILE("f {0}/{0}/{0} {1}/{1}/{1} {2}/{2}/{2}\n"),
                     first + a, first + b, first + c);
    });
    first += skin.vertices.size();
  }
}

}  // namespace

const FrameFormat kObjFormat{.extension = ".obj", .write = write_obj, .bulk = {.skin_vertex = 240}};

}  // namespace shoal::core
