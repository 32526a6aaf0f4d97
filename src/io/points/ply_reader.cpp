#include "io/points/ply_reader.hpp"

#include <algorithm>
#include <utility>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/base/tokenize.hpp"
#include "io/points/ply_file.hpp"
#include "io/points/point_cloud_builder.hpp"

namespace shoal::io {
namespace {

constexpr std::size_t kUnusedProperty = SIZE_MAX;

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

/// Maps each vertex property to the field that it holds.
std::vector<std::size_t> fields_of(const PlyFile::Element& vertices,
                                   const AgentReadOptions& options, const std::string& source) {
  std::vector<Heading> headings;
  for (const PlyFile::Property& property : vertices.properties) {
    headings.emplace_back(property.length_type ? "" : property.name);
  }
  require_named_columns(headings, options.columns, source);
  std::vector<std::size_t> fields(headings.size(), kUnusedProperty);
  for (std::size_t field = 0; field < options.field_count(); ++field) {
    if (field == kFrame || field == kTime) continue;
    const std::string_view name = options.field_name(field);
    const std::vector<std::size_t> columns = find_columns(headings, name, options.columns);
    if (columns.size() > 1) refuse(source, "two properties are named {}; remove one", quote(name));
    if (!columns.empty()) {
      fields[columns[0]] = field;
    } else if (std::cmp_less(field, options.dimensions)) {
      refuse(source, "its vertices have no property {}; export them with their positions",
             quote(name));
    }
  }
  return fields;
}

void read_point(PlyFile& file, const PlyFile::Element& vertices,
                const std::vector<std::size_t>& fields, PointRecord& point) {
  for (std::size_t k = 0; k < fields.size(); ++k) {
    const PlyFile::Property& property = vertices.properties[k];
    if (fields[k] == kUnusedProperty) {
      file.skip(property);
    } else {
      point[fields[k]] = file.read_number(property.type);
    }
  }
  file.require_end_of_record();
}

bool holds_shoal_surfaces(const PlyFile& file) {
  const auto is_signature = [](std::string_view words) {
    return pop_word(words) == "Shoal" && pop_word(words).empty();
  };
  return std::ranges::any_of(file.comments(), is_signature) &&
         std::ranges::count(file.elements(), "face", &PlyFile::Element::name) > 0;
}

}  // namespace

bool is_ply(std::string_view bytes) {
  return bytes.starts_with("ply\n") || bytes.starts_with("ply\r");
}

AgentRows read_ply_points(std::string bytes, const std::string& source,
                          const AgentReadOptions& options) {
  PlyFile file(std::move(bytes), source);
  if (holds_shoal_surfaces(file)) {
    refuse(source,
           "this holds a scene's surfaces, and not its agents; write those as .csv or .prt");
  }
  const std::vector<PlyFile::Element>& elements = file.elements();
  const auto vertices = std::ranges::find(elements, "vertex", &PlyFile::Element::name);
  if (vertices == elements.end()) {
    refuse(source, "has no element \"vertex\"; export points or a mesh");
  }
  const std::vector<std::size_t> fields = fields_of(*vertices, options, source);

  PointHeader header{.count = vertices->count};
  for (const std::string_view comment : file.comments()) read_comment(comment, header);
  PointCloudBuilder points(std::move(header), source, options);

  const auto skip = [&](const PlyFile::Element& element) { file.skip(element); };
  std::for_each(elements.begin(), vertices, skip);
  PointRecord point(options.field_count());
  for (std::uint64_t k = 0; k < vertices->count; ++k) {
    read_point(file, *vertices, fields, point);
    points.add(point);
  }
  std::for_each(vertices + 1, elements.end(), skip);
  file.require_end_of_file();
  return std::move(points).finish();
}

}  // namespace shoal::io
