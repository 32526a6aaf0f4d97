// Thinkbox's particle file, version 1.1, as tyFlow and Krakatoa read it.
#include <algorithm>
#include <array>

#include "io/export/frame_format.hpp"
#include "io/stream/in_blocks.hpp"
#include "io/stream/zlib_stream.hpp"

namespace shoal::core {
namespace {

enum class Type : std::int32_t { kInt32 = 1, kFloat32 = 4, kFloat64 = 5 };

struct Channel {
  std::string_view name;
  Type type;
  std::int32_t arity;
};

/// In the order of a record. The last two are there only if agents have an orientation.
constexpr std::array<Channel, 8> kChannels = {{{"Position", Type::kFloat32, 3},
                                               {"Velocity", Type::kFloat32, 3},
                                               {"Color", Type::kFloat32, 3},
                                               {"Radius", Type::kFloat32, 1},
                                               {"ID", Type::kInt32, 1},
                                               {"Species", Type::kInt32, 1},
                                               {"Orientation", Type::kFloat32, 4},
                                               {"Phase", Type::kFloat32, 1}}};

std::array<char, 32> padded(std::string_view name) {
  std::array<char, 32> field{};
  std::ranges::copy(name, field.begin());
  return field;
}

/// Writes a file-level metadata chunk, which has an empty channel name.
void put_meta(Packer& out, std::string_view name, Type type, auto value) {
  out.bytes += "Meta";
  out(static_cast<std::int32_t>(name.size() + 2 + sizeof type + sizeof value), '\0');
  out.bytes += name;
  out('\0', type, value);
}

std::string header(const Frame& frame, const WriteContext& context) {
  Packer chunks;
  put_meta(chunks, "LengthUnitInMeters", Type::kFloat64, context.convention.meters_per_unit);
  put_meta(chunks, "CoordSys", Type::kInt32, context.convention.is_z_up ? 2 : 1);
  put_meta(chunks, "ShoalSpeed", Type::kFloat64, context.model.timing.speed);
  chunks.bytes += "Stop";
  chunks(0);

  constexpr std::size_t kBeforeChunks = 56;
  constexpr int kVersion = 2;
  Packer out;
  out.bytes = "\xC0PRT\r\n\x1A\n";
  out(static_cast<std::int32_t>(kBeforeChunks + chunks.bytes.size()),
      padded("Extensible Particle Format"), kVersion, static_cast<std::int64_t>(frame.size()));
  out.bytes += chunks.bytes;

  constexpr int kReserved = 4;
  constexpr int kChannelBytes = 44;
  const auto channels = std::span(kChannels).first(context.model.needs_pose() ? 8 : 6);
  out(kReserved, static_cast<std::int32_t>(channels.size()), kChannelBytes);
  for (std::int32_t offset = 0; const Channel& channel : channels) {
    out(padded(channel.name), channel.type, channel.arity, offset);
    offset += 4 * channel.arity;
  }
  return out.bytes;
}

void write_prt(ByteSink& file, const Frame& frame, const WriteContext& context) {
  const Model& model = context.model;
  const Convention& convention = context.convention;
  const MotionData motion(model);
  std::vector<Vec3> colors;
  colors.reserve(model.species.size());
  for (const Species& species : model.species) colors.push_back(to_vec3(to_light(species.color)));

  file.write(header(frame, context));
  ZlibStream records(file);
  write_each(records, frame.size(), context.workers, [&](fmt::memory_buffer& block, std::size_t i) {
    put_bytes(block, convention.point(frame.position[i]),
              convention.velocity(frame.velocity[i], model.timing.speed), colors[frame.species[i]],
              convention.length(radius_of(frame, i, motion)), frame.id[i],
              std::int32_t{frame.species[i]});
    if (frame.phase.empty()) return;
    put_bytes(block, convention.orientation(frame.orientation[i]), frame.phase[i]);
  });
  records.finish();
}

}  // namespace

const FrameFormat kPrtFormat{".prt", nullptr, false, write_prt, {.agent = 48, .pose = 20}};

}  // namespace shoal::core
