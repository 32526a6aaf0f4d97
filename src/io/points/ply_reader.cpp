#include "io/points/ply_reader.hpp"

#include <algorithm>
#include <array>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/base/tokenize.hpp"
#include "io/points/ply_file.hpp"
#include "io/points/point_cloud_builder.hpp"

namespace shoal::io {
namespace {

enum PlyColumn : std::size_t {
  kPlyX,
  kPlyY,
  kPlyZ,
  kPlyVx,
  kPlyVy,
  kPlyVz,
  kPlyId,
  kPlySpecies,
  kPlyUnused
};
constexpr std::array<std::string_view, kPlyUnused> kPlyNames = {"x",  "y",  "z",  "vx",
                                                                "vy", "vz", "id", "species"};

/// Comments are free text, so only those in exactly the form that Shoal writes are interpreted.
void read_comment(std::string_view words, PointHeader& header) {
  const std::string_view key = pop_word(words);
  const std::string_view value = pop_word(words);
  const std::string_view name = key == "species" ? pop_word(words) : "";
  if (!pop_word(words).empty()) return;

  const std::int64_t index = parse_integer(value).value_or(-1);
  if (index >= 0 && index <= UINT32_MAX && !name.empty()) {
    header.species_names[index] = percent_decode(name);
  }
  if (const auto number = parse_double(value)) {
    if (key == "meters_per_unit") header.space.meters_per_unit = *number;
    if (key == "speed") header.speed = *number;
  }
  if (key == "up" && value == "x") header.space.up = {1, 0, 0};
  if (key == "up" && value == "z") header.space.up = {0, 0, 1};
}

/// Maps each vertex property to the column that it holds.
std::vector<PlyColumn> fields_of(const PlyFile::Element& vertices, int dimensions,
                                 const std::string& source) {
  std::vector<PlyColumn> fields;
  for (const PlyFile::Property& property : vertices.properties) {
    const auto* name = std::ranges::find(kPlyNames, lower_case(property.name));
    fields.push_back(property.length_type ? kPlyUnused
                                          : static_cast<PlyColumn>(name - kPlyNames.begin()));
  }
  for (int field = kPlyX; field < static_cast<int>(kPlyUnused); ++field) {
    const auto count = std::ranges::count(fields, static_cast<PlyColumn>(field));
    if (count > 1)
      refuse(source, "two properties are named {}; remove one", quote(kPlyNames[field]));
    if (count == 0 && field < dimensions) {
      refuse(source, "its vertices have no property {}; export them with their positions",
             quote(kPlyNames[field]));
    }
  }
  return fields;
}

PointRecord read_point(PlyFile& file, const PlyFile::Element& vertices,
                       const std::vector<PlyColumn>& fields) {
  PointRecord point;
  for (std::size_t k = 0; k < fields.size(); ++k) {
    const PlyFile::Property& property = vertices.properties[k];
    switch (fields[k]) {
      case kPlyUnused:
        file.skip(property);
        break;
      case kPlyId:
        point.id = file.read_number(property.type);
        break;
      case kPlySpecies:
        point.species = file.read_number(property.type);
        break;
      default:
        point.motion[fields[k]] = file.read_number(property.type);
    }
  }
  file.require_end_of_record();
  return point;
}

}  // namespace

bool is_ply(std::string_view bytes) {
  return bytes.starts_with("ply\n") || bytes.starts_with("ply\r");
}

AgentRows read_ply_points(std::string bytes, const std::string& source,
                          const AgentReadOptions& options) {
  PlyFile file(std::move(bytes), source);
  const std::vector<PlyFile::Element>& elements = file.elements();
  const auto vertices = std::ranges::find(elements, "vertex", &PlyFile::Element::name);
  if (vertices == elements.end()) {
    refuse(source, "has no element \"vertex\"; export points or a mesh");
  }
  const std::vector<PlyColumn> fields = fields_of(*vertices, options.dimensions, source);

  PointHeader header{.count = vertices->count};
  for (const std::string_view comment : file.comments()) read_comment(comment, header);
  PointCloudBuilder points(std::move(header), source, options);

  const auto skip = [&](const PlyFile::Element& element) { file.skip(element); };
  std::for_each(elements.begin(), vertices, skip);
  for (std::uint64_t k = 0; k < vertices->count; ++k) {
    points.add(read_point(file, *vertices, fields));
  }
  std::for_each(vertices + 1, elements.end(), skip);
  file.require_end_of_file();
  return std::move(points).finish();
}

}  // namespace shoal::io
