// A PRT file is a header, which from version 1.1 ends in chunks; a table of channels; and one zlib
// stream of packed records. All is little-endian.
#include "io/points/prt_reader.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <optional>

#include "core/base/error.hpp"
#include "core/base/number_type.hpp"
#include "core/base/text.hpp"
#include "io/points/point_cloud_builder.hpp"
#include "io/stream/zlib_reader.hpp"

namespace shoal::io {
namespace {

using enum NumberType::Kind;

constexpr std::string_view kMagic = "\xC0PRT\r\n\x1A\n";
constexpr std::size_t kNameSize = 32;
/// Far above any real particle's size. Bounds the allocation that a header can cause.
constexpr std::uint64_t kMaxRecordBytes = 100'000;

constexpr NumberType kSigned32{kSigned, 4};
/// Indexed by PRT type code.
constexpr std::array<NumberType, 11> kTypes = {{{kSigned, 2},
                                                kSigned32,
                                                {kSigned, 8},
                                                {kFloat, 2},
                                                {kFloat, 4},
                                                {kFloat, 8},
                                                {kUnsigned, 2},
                                                {kUnsigned, 4},
                                                {kUnsigned, 8},
                                                {kSigned, 1},
                                                {kUnsigned, 1}}};

/// A bounds-checked sequential reader of header bytes.
class Cursor {
 public:
  Cursor(std::string_view bytes, const std::string& source) : rest_(bytes), source_(source) {}

  [[nodiscard]] std::string_view rest() const { return rest_; }

  void require(bool ok, std::string_view reason) const {
    if (!ok) refuse(source_, "is cut short or damaged ({}); export or copy it again", reason);
  }

  std::string_view read_bytes(std::size_t size) {
    require(size <= rest_.size(), "its header is incomplete");
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }

  template <class Integer = std::uint32_t>
  Integer read_integer() {
    Integer integer{};
    std::memcpy(&integer, read_bytes(sizeof integer).data(), sizeof integer);
    return integer;
  }

  Cursor read_section(std::size_t size) { return {read_bytes(size), source_}; }

  /// Reads a null-terminated string.
  std::string_view read_string() {
    const std::string_view text = read_bytes(rest_.find('\0'));
    read_bytes(1);
    return text;
  }

  NumberType read_type() {
    const std::uint32_t type = read_integer();
    require(type < kTypes.size(), "a type of number is unknown");
    return kTypes[type];
  }

  double read_typed_number() {
    const NumberType type = read_type();
    return type.read(read_bytes(type.size));
  }

 private:
  std::string_view rest_;
  const std::string& source_;
};

Vec3d up_axis(double coordinate_system, const std::string& source) {
  if (coordinate_system == 0 || coordinate_system == 1) return {0, 1, 0};  // 0 is "not stated"
  if (coordinate_system == 2) return {0, 0, 1};
  refuse(source, "its CoordSys is {}; export it right-handed, with y up (1) or z up (2)",
         coordinate_system);
}

void read_metadata(Cursor chunk, PointHeader& header, const std::string& source) {
  const bool is_channel_metadata = !chunk.read_string().empty();
  if (is_channel_metadata) return;
  const std::string_view name = chunk.read_string();
  if (name == "LengthUnitInMeters") header.space.meters_per_unit = chunk.read_typed_number();
  if (name == "CoordSys") header.space.up = up_axis(chunk.read_typed_number(), source);
  if (name == "ShoalSpeed") header.speed = chunk.read_typed_number();
}

PointHeader read_header(Cursor& file, const std::string& source) {
  if (file.rest().starts_with("\xC0PRT2")) refuse(source, "is PRT2; export it as PRT 1.1");
  file.require(file.read_bytes(kMagic.size()) == kMagic, "it does not begin as PRT does");
  const std::size_t size = file.read_integer();
  Cursor part = file.read_section(size - kMagic.size() - sizeof(std::uint32_t));
  part.read_bytes(kNameSize);
  const std::uint32_t version = part.read_integer();
  if (version != 1 && version != 2) {
    refuse(source, "is of an unknown version of PRT; export it as 1.0 or 1.1");
  }
  const auto count = part.read_integer<std::int64_t>();
  part.require(count >= 0, "the program that wrote it did not finish");

  PointHeader header{.count = static_cast<std::uint64_t>(count)};
  if (version == 1) return header;
  for (std::string_view tag = part.read_bytes(4); tag != "Stop"; tag = part.read_bytes(4)) {
    const Cursor chunk = part.read_section(part.read_integer());
    if (tag == "Meta") read_metadata(chunk, header, source);
  }
  return header;
}

struct Channel {
  std::string_view name;
  NumberType type;
  std::size_t arity;
  std::size_t offset;

  [[nodiscard]] double read(std::string_view record, std::size_t k = 0) const {
    return type.read(record.substr(offset + k * type.size));
  }
};

std::vector<Channel> read_channels(Cursor& file) {
  file.read_integer();  // reserved
  const std::uint32_t count = file.read_integer();
  const std::uint32_t entry_size = file.read_integer();
  std::vector<Channel> channels;
  while (channels.size() < count) {
    Cursor entry = file.read_section(entry_size);
    const std::string_view name = entry.read_bytes(kNameSize);
    channels.push_back({.name = name.substr(0, name.find('\0')),
                        .type = entry.read_type(),
                        .arity = entry.read_integer(),
                        .offset = entry.read_integer()});
  }
  return channels;
}

/// Locates the channels that an agent needs within a particle record.
class RecordLayout {
 public:
  RecordLayout(const std::vector<Channel>& channels, const AgentReadOptions& options,
               const std::string& source) {
    // A channel's numbers go to consecutive fields.
    const auto use = [&](std::string_view name, std::size_t arity, std::size_t first_field) {
      const auto found = std::ranges::find(channels, lower_case(name), [](const Channel& channel) {
        return lower_case(channel.name);
      });
      // Another program's channel may only share the name of an attribute, as a vector "Scale"
      // does.
      if (found == channels.end() || (found->arity != arity && first_field >= kAttributes))
        return false;
      if (found->arity != arity) {
        refuse(source, "its channel {} has {}; export it with {}", quote(found->name),
               pluralize(found->arity, "number"), arity);
      }
      Channel& channel = used_.emplace_back(*found, first_field).first;
      // Shoal's ids are uint32, but are written as int32, which other programs expect.
      if (first_field == kId && channel.type == kSigned32) channel.type.kind = kUnsigned;
      return true;
    };
    if (!use("Position", 3, kX)) refuse(source, "has no channel \"Position\"; export it with one");
    use("Velocity", 3, kVx);
    use("ID", 1, kId);
    use("Species", 1, kSpecies);
    for (std::size_t field = kAttributes; field < options.field_count(); ++field) {
      const std::string_view name = options.field_name(field);
      const bool is_orientation = name == "qx" && field + 3 < options.field_count() &&
                                  options.field_name(field + 3) == "qw";
      use(is_orientation ? "Orientation" : name, is_orientation ? 4 : 1, field);
    }

    for (const Channel& channel : channels) {
      size_ = std::max(size_, channel.offset + channel.arity * channel.type.size);
    }
    if (size_ > kMaxRecordBytes) {
      refuse(source, "each particle is larger than the limit of {}; export fewer channels",
             format_bytes(kMaxRecordBytes));
    }
  }

  [[nodiscard]] std::size_t size() const { return size_; }

  void read(std::string_view record, PointRecord& point) const {
    for (const auto& [channel, first_field] : used_) {
      for (std::size_t k = 0; k < channel.arity; ++k)
        point[first_field + k] = channel.read(record, k);
    }
  }

 private:
  std::vector<std::pair<Channel, std::size_t>>
      used_;  ///< with the field of each one's first number
  std::size_t size_ = 0;
};

}  // namespace

bool is_prt(std::string_view bytes) { return bytes.starts_with(kMagic.substr(0, 4)); }

AgentRows read_prt_points(std::string_view bytes, const std::string& source,
                          const AgentReadOptions& options) {
  Cursor file(bytes, source);
  const PointHeader header = read_header(file, source);
  const RecordLayout record(read_channels(file), options, source);
  PointCloudBuilder points(header, source, options);

  ZlibReader stream(file.rest());
  std::string block;
  PointRecord point(options.field_count());
  for (std::uint64_t left = header.count; left > 0;) {
    const std::size_t count = std::min(left, kMaxRecordBytes / record.size());
    block.resize(count * record.size());
    file.require(stream.read(block), "it has fewer particles than its header says");
    for (std::size_t k = 0; k < count; ++k) {
      record.read(std::string_view(block).substr(k * record.size()), point);
      points.add(point);
    }
    left -= count;
  }
  file.require(stream.finish(), "its particles do not end as its header and its checksum say");
  return std::move(points).finish();
}

}  // namespace shoal::io
