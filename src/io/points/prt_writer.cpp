// Thinkbox's particle file, version 1.1, as tyFlow and Krakatoa read it.
#include <algorithm>
#include <array>

#include "core/model/appearance.hpp"
#include "io/export/frame_format.hpp"
#include "io/stream/parallel_write.hpp"
#include "io/stream/zlib_writer.hpp"

namespace shoal::io {
namespace {

enum class Type : std::int32_t { kInt32 = 1, kFloat32 = 4, kFloat64 = 5 };

struct ChannelDesc {
  std::string name;
  Type type;
  std::int32_t arity;
};

/// In the order of a record. By PRT's convention, names start with a capital.
std::vector<ChannelDesc> channels_of(const Model& model) {
  std::vector<ChannelDesc> channels = {
      {"Position", Type::kFloat32, 3}, {"Velocity", Type::kFloat32, 3},
      {"Color", Type::kFloat32, 3},    {"Radius", Type::kFloat32, 1},
      {"ID", Type::kInt32, 1},         {"Species", Type::kInt32, 1}};
  if (model.needs_pose()) channels.push_back({"Orientation", Type::kFloat32, 4});
  for (const Attribute& attribute : attributes_of({}, model, Visibility::kExports)) {
    std::string name(attribute.name);
    if (name[0] >= 'a') name[0] = static_cast<char>(name[0] - 'a' + 'A');
    channels.push_back({name, Type::kFloat32, 1});
  }
  return channels;
}

std::array<char, 32> padded(std::string_view name) {
  std::array<char, 32> field{};
  std::ranges::copy(name, field.begin());
  return field;
}

/// Writes a file-level metadata chunk, which has an empty channel name.
void put_meta(BinaryWriter& out, std::string_view name, Type type, auto value) {
  out.bytes += "Meta";
  out(static_cast<std::int32_t>(name.size() + 2 + sizeof type + sizeof value), '\0');
  out.bytes += name;
  out('\0', type, value);
}

std::string prt_header(const Frame& frame, const WriteContext& context) {
  BinaryWriter chunks;
  put_meta(chunks, "LengthUnitInMeters", Type::kFloat64, context.space.meters_per_unit);
  put_meta(chunks, "CoordSys", Type::kInt32, context.space.is_z_up ? 2 : 1);
  put_meta(chunks, "ShoalSpeed", Type::kFloat64, context.model.timing.speed);
  chunks.bytes += "Stop";
  chunks(0);

  constexpr std::size_t kBeforeChunks = 56;
  constexpr int kVersion = 2;
  BinaryWriter out;
  out.bytes = "\xC0PRT\r\n\x1A\n";
  out(static_cast<std::int32_t>(kBeforeChunks + chunks.bytes.size()),
      padded("Extensible Particle Format"), kVersion, static_cast<std::int64_t>(frame.size()));
  out.bytes += chunks.bytes;

  constexpr int kReserved = 4;
  constexpr int kChannelBytes = 44;
  const std::vector<ChannelDesc> channels = channels_of(context.model);
  out(kReserved, static_cast<std::int32_t>(channels.size()), kChannelBytes);
  for (std::int32_t offset = 0; const ChannelDesc& channel : channels) {
    out(padded(channel.name), channel.type, channel.arity, offset);
    offset += 4 * channel.arity;
  }
  return out.bytes;
}

void write_prt(platform::ByteSink& file, const Frame& frame, const WriteContext& context) {
  const Model& model = context.model;
  const ExportSpace& space = context.space;
  const MotionData motion(model);
  const Appearance appearance(model);

  file.write(prt_header(frame, context));
  const auto attributes = attributes_of(frame, model, Visibility::kExports);
  ZlibWriter records(file);
  write_parallel(records, frame.size(), context.workers,
                 [&](fmt::memory_buffer& block, std::size_t i) {
                   put_bytes(block, space.position(frame.position[i]),
                             space.velocity(frame.velocity[i], model.timing.speed),
                             to_vec3(to_linear(appearance.color(frame.species[i], frame.id[i]))),
                             space.length(radius_of(frame, i, motion)), frame.id[i],
                             std::int32_t{frame.species[i]});
                   if (!frame.orientation.empty())
                     put_bytes(block, space.orientation(frame.orientation[i]));
                   for (const Attribute& attribute : attributes)
                     put_bytes(block, attribute.values[i]);
                 });
  records.finish();
}

}  // namespace

const FrameFormat kPrtFormat{".prt", nullptr, write_prt, {.agent = 48, .pose = 20}};

}  // namespace shoal::io
