// Writes a frame's agents as a binary PLY point cloud.
#include <fmt/core.h>

#include "core/base/text.hpp"
#include "core/model/appearance.hpp"
#include "io/export/frame_format.hpp"
#include "io/export/header_comments.hpp"
#include "io/stream/parallel_write.hpp"

namespace shoal::io {
namespace {

constexpr std::string_view kOrientationProperties =
    "property float qx\nproperty float qy\nproperty float qz\nproperty float qw\n";

constexpr std::string_view kProperties =
    "property float x\nproperty float y\nproperty float z\n"
    "property float vx\nproperty float vy\nproperty float vz\n"
    "property float radius\nproperty uint id\nproperty ushort species\n"
    "property uchar red\nproperty uchar green\nproperty uchar blue\n";

void write_ply(platform::ByteSink& file, const Frame& frame, const WriteContext& context) {
  const Model& model = context.model;
  file.write("ply\nformat binary_little_endian 1.0\n");
  file.write(header_comments("comment", frame, context));
  for (std::size_t s = 0; s < model.species.size(); ++s) {
    file.write(fmt::format("comment species {} {}\n", s, percent_encode(model.species[s].name)));
  }
  file.write(fmt::format("element vertex {}\n{}{}", frame.size(), kProperties,
                         model.needs_pose() ? kOrientationProperties : ""));
  const auto attributes = attributes_of(frame, model, Visibility::kExports);
  for (const Attribute& attribute : attributes) {
    file.write(fmt::format("property float {}\n", attribute.name));
  }
  file.write("end_header\n");

  const ExportSpace& space = context.space;
  const MotionData motion(model);
  const Appearance appearance(model);
  write_parallel(file, frame.size(), context.workers,
                 [&](fmt::memory_buffer& block, std::size_t i) {
                   put_bytes(block, space.position(frame.position[i]),
                             space.velocity(frame.velocity[i], model.timing.speed),
                             space.length(radius_of(frame, i, motion)), frame.id[i],
                             frame.species[i], appearance.color(frame.species[i], frame.id[i]));
                   if (!frame.orientation.empty())
                     put_bytes(block, space.orientation(frame.orientation[i]));
                   for (const Attribute& attribute : attributes)
                     put_bytes(block, attribute.values[i]);
                 });
}

}  // namespace

const FrameFormat kPlyFormat{".ply", nullptr, write_ply, {.agent = 37, .pose = 20}};

}  // namespace shoal::io
