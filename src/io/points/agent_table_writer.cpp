// Writes a frame's agents as CSV rows.
#include <charconv>
#include <string>
#include <vector>

#include "io/export/frame_format.hpp"
#include "io/stream/parallel_write.hpp"

namespace shoal::io {
namespace {

/// `std::to_chars` gives the shortest text that reads back to the same number.
template <class Number>
void put_cells(fmt::memory_buffer& row, std::initializer_list<Number> numbers) {
  constexpr std::size_t kMaxCellChars = 4 * sizeof(Number);
  const std::size_t size = row.size();
  row.resize(size + numbers.size() * kMaxCellChars);
  char* out = row.data() + size;
  for (const Number number : numbers) {
    *out = ',';
    out = std::to_chars(out + 1, out + kMaxCellChars, number).ptr;
  }
  row.resize(out - row.data());
}

void write_rows(platform::ByteSink& file, const Frame& frame, const WriteContext& context) {
  const ExportSpace& space = context.space;
  std::vector<std::string> names;
  for (const Species& species : context.model.species)
    names.push_back(',' + csv_cell(species.name));
  const std::string start = row_prefix(space.frame_number(frame.number), frame.time);
  const auto attributes = attributes_of(frame, context.model, Visibility::kTables);

  write_parallel(file, frame.size(), context.workers, [&](fmt::memory_buffer& row, std::size_t i) {
    const fmt::format_int id(frame.id[i]);
    row.append(start);
    row.append(id.data(), id.data() + id.size());
    row.append(names[frame.species[i]]);
    if (space.has_origin()) {
      const Vec3d p = space.exact_position(frame.position[i]);
      put_cells(row, {p.x, p.y, p.z});
    } else {
      const Vec3 p = space.point(frame.position[i]);
      put_cells(row, {p.x, p.y, p.z});
    }
    const Vec3 v = space.point(frame.velocity[i]);
    put_cells(row, {v.x, v.y, v.z});
    if (!frame.orientation.empty()) {
      const Quat q = space.orientation(frame.orientation[i]);
      put_cells(row, {q.x, q.y, q.z, q.w});
    }
    for (const Attribute& attribute : attributes) put_cells(row, {attribute.values[i]});
    row.push_back('\n');
  });
}

std::string header(const Model& model) {
  std::string line = "frame,time,id,species,x,y,z,vx,vy,vz";
  if (model.needs_pose()) line += ",qx,qy,qz,qw";
  for (const Attribute& attribute : attributes_of({}, model, Visibility::kTables)) {
    line += fmt::format(",{}", attribute.name);
  }
  return line + '\n';
}

}  // namespace

const FrameFormat kAgentTableFormat{".csv", header, write_rows, {.agent = 88, .pose = 55}};

}  // namespace shoal::io
