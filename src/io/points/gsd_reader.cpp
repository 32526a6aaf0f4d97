#include "io/points/gsd_reader.hpp"

#include <cstring>
#include <utility>

#include "core/base/error.hpp"
#include "core/base/number_type.hpp"
#include "core/base/serialization.hpp"
#include "core/base/text.hpp"
#include "io/points/gsd_file.hpp"
#include "io/points/point_cloud_builder.hpp"

namespace shoal::io::gsd {
namespace {

struct Array {
  NumberType type;
  std::uint64_t rows;
  std::uint32_t columns;
  std::string_view bytes;

  [[nodiscard]] double at(std::size_t row, std::size_t column = 0) const {
    return type.read(bytes.substr((row * columns + column) * type.size));
  }
};

/// The arrays of a file's last frame. As the schema says, one that it lacks is that of the first
/// frame if it fits.
class LastFrame {
 public:
  LastFrame(std::string_view bytes, const std::string& source) : bytes_(bytes), source_(source) {
    const auto header = read<Header>(0);
    require(header.magic == kMagic, "it does not begin as GSD does");
    const std::uint32_t major = header.version >> 16U;
    if (major != 1 && major != 2)
      refuse(source, "is GSD version {}; write it as version 1 or 2", major);
    if (header.schema != Header().schema || header.schema_version >> 16U > 2)
      refuse(source, "is not in HOOMD-blue's schema; write it with gsd.hoomd");
    const std::vector<std::string_view> names = read_names(header, major);
    section(header.index_location, header.index_entries, sizeof(IndexEntry));
    std::uint64_t frame = 0;
    for (std::uint64_t k = 0; k < header.index_entries; ++k) {
      const auto entry = read<IndexEntry>(header.index_location + k * sizeof(IndexEntry));
      if (entry.location == 0) break;
      require(entry.name < names.size() && entry.frame >= frame, "its index is not valid");
      if (std::exchange(frame, entry.frame) != entry.frame) last_.clear();
      (frame == 0 ? first_ : last_)[names[entry.name]] = entry;
    }
    if (first_.empty() && last_.empty()) refuse(source, "has no frames; write one");
  }

  /// Empty if the frame has none of this name. With `rows` of 0, it may have any shape.
  [[nodiscard]] std::optional<Array> find(std::string_view name, std::uint64_t rows,
                                          std::uint32_t columns) const {
    const bool is_own = last_.contains(name);
    if (!is_own && !first_.contains(name)) return std::nullopt;
    const IndexEntry& entry = (is_own ? last_ : first_).find(name)->second;
    if (!is_own && !last_.empty() && rows > 0 && entry.rows != rows) return std::nullopt;
    if (rows > 0 && (entry.rows != rows || entry.columns != columns)) {
      refuse(source_, "its {} is {} by {}; write it as {} by {}", quote(name), entry.rows,
             entry.columns, rows, columns);
    }
    using enum NumberType::Kind;
    constexpr std::array<NumberType, 10> kTypes = {{{kUnsigned, 1},
                                                    {kUnsigned, 2},
                                                    {kUnsigned, 4},
                                                    {kUnsigned, 8},
                                                    {kSigned, 1},
                                                    {kSigned, 2},
                                                    {kSigned, 4},
                                                    {kSigned, 8},
                                                    {kFloat, 4},
                                                    {kFloat, 8}}};
    require(entry.type >= Type::kUint8 && entry.type <= Type::kDouble && entry.columns > 0,
            "an array has no known type");
    const NumberType type = kTypes[static_cast<std::size_t>(entry.type) - 1];
    return Array{type, entry.rows, entry.columns,
                 section(entry.location, entry.rows, entry.columns * std::uint64_t{type.size})};
  }

  [[nodiscard]] double number(std::string_view name, double fallback) const {
    const std::optional<Array> array = find(name, 1, 1);
    return array ? array->at(0) : fallback;
  }

  void require(bool ok, std::string_view reason) const {
    if (!ok) refuse(source_, "is cut short or damaged ({}); export or copy it again", reason);
  }

 private:
  std::string_view section(std::uint64_t location, std::uint64_t count, std::uint64_t size) const {
    require(location <= bytes_.size() && count <= (bytes_.size() - location) / size,
            "a part lies past its end");
    return bytes_.substr(location, count * size);
  }

  template <class T>
  [[nodiscard]] T read(std::uint64_t location) const {
    T value;
    BinaryReader(section(location, 1, sizeof value))(value);
    return value;
  }

  [[nodiscard]] std::vector<std::string_view> read_names(const Header& header,
                                                         std::uint32_t major) const {
    std::vector<std::string_view> names;
    std::string_view rest = section(header.names_location, header.names_size, kNameBytes);
    while (!rest.empty() && rest[0] != '\0' && names.size() <= UINT16_MAX) {
      names.push_back(rest.substr(0, rest.find('\0')));
      rest.remove_prefix(std::min(major == 1 ? kNameBytes : names.back().size() + 1, rest.size()));
    }
    return names;
  }

  std::string_view bytes_;
  const std::string& source_;
  std::map<std::string_view, IndexEntry> first_;
  std::map<std::string_view, IndexEntry> last_;  ///< empty if there is only one frame
};

PointHeader header_of(const LastFrame& frame, const AgentReadOptions& options) {
  const double count = frame.number("particles/N", 0);
  frame.require(count >= 0 && count <= UINT32_MAX, "its number of particles is not valid");
  PointHeader header{.count = static_cast<std::uint64_t>(count)};
  header.space.meters_per_unit = frame.number(kMetersPerUnit, 1);
  if (frame.number(kUpAxis, 1) == 2) header.space.up = {0, 0, 1};
  const std::optional<Array> types = frame.find("particles/types", 0, 0);
  // One type is the scene's one species, whatever they are called.
  if (!types || (types->rows == 1 && options.species.size() == 1)) return header;
  for (std::uint32_t k = 0; k < std::min<std::uint64_t>(types->rows, kMaxSpecies); ++k) {
    const std::string_view name =
        types->bytes.substr(std::size_t{k} * types->columns, types->columns);
    header.species_names[k] = name.substr(0, name.find('\0'));
  }
  return header;
}

std::optional<Vec3d> box_of(const LastFrame& frame, const std::string& source) {
  const std::optional<Array> box = frame.find("configuration/box", 6, 1);
  if (!box) return std::nullopt;
  if (box->at(3) != 0 || box->at(4) != 0 || box->at(5) != 0)
    refuse(source, "its box is tilted, and a world cannot be; use one with right angles");
  return Vec3d(box->at(0), box->at(1),
               frame.number("configuration/dimensions", 3) == 2 ? 0 : box->at(2));
}

/// Where one field of an agent is in the frame.
struct FieldSource {
  std::size_t field;
  Array array;
  std::size_t column;
};

std::vector<FieldSource> sources_of(const LastFrame& frame, std::uint64_t count,
                                    const AgentReadOptions& options) {
  std::vector<FieldSource> sources;
  const auto use = [&](std::size_t field, const std::string& name, std::uint32_t columns = 1,
                       std::size_t column = 0) {
    if (const auto array = frame.find(name, count, columns))
      sources.push_back({field, *array, column});
  };
  for (std::size_t axis = 0; axis < 3; ++axis) {
    use(kX + axis, "particles/position", 3, axis);
    use(kVx + axis, "particles/velocity", 3, axis);
  }
  use(kSpecies, "particles/typeid");
  use(kId, fmt::format("{}id", kParticleLog));
  for (std::size_t field = kAttributes; field < options.field_count(); ++field) {
    const std::string_view name = options.field_name(field);
    const std::size_t part = name.size() == 2 && name[0] == 'q'
                                 ? std::string_view("wxyz").find(name[1])
                                 : std::string_view::npos;
    part != std::string_view::npos ? use(field, "particles/orientation", 4, part)
                                   : use(field, fmt::format("{}{}", kParticleLog, name));
  }
  return sources;
}

}  // namespace
}  // namespace shoal::io::gsd

namespace shoal::io {

bool is_gsd(std::string_view bytes) { return bytes.starts_with(bytes_of(gsd::kMagic)); }

AgentRows read_gsd_points(std::string_view bytes, const std::string& source,
                          const AgentReadOptions& options) {
  const gsd::LastFrame frame(bytes, source);
  const PointHeader header = header_of(frame, options);
  if (header.count > 0 && !frame.find("particles/position", header.count, 3))
    refuse(source, "its last frame has no \"particles/position\"; write it with them");
  const std::vector<gsd::FieldSource> sources = sources_of(frame, header.count, options);
  PointCloudBuilder points(header, source, options);
  PointRecord point(options.field_count());
  point[kSpecies] = 0;
  for (std::uint64_t i = 0; i < header.count; ++i) {
    for (const auto& [field, array, column] : sources) point[field] = array.at(i, column);
    points.add(point);
  }
  AgentRows rows = std::move(points).finish();
  rows.box = box_of(frame, source);
  const std::optional<gsd::Array> images = frame.find("particles/image", header.count, 3);
  for (std::uint64_t i = 0; i < header.count && images; ++i) {
    rows.images.emplace_back(images->at(i, 0), images->at(i, 1), images->at(i, 2));
    frame.require(length(rows.images.back()) < 1e10, "an image count is not valid");
  }
  return rows;
}

}  // namespace shoal::io
