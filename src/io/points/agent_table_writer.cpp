// Writes a frame's agents as CSV rows.
#include <charconv>
#include <string>
#include <vector>

#include "io/stream/csv.hpp"
#include "io/export/frame_format.hpp"
#include "io/stream/in_blocks.hpp"

namespace shoal::core {
namespace {

/// `std::to_chars` gives the shortest text that reads back to the same float.
void put_cells(fmt::memory_buffer& row, std::initializer_list<float> numbers) {
  constexpr std::size_t kWidestCell = 16;
  const std::size_t size = row.size();
  row.resize(size + numbers.size() * kWidestCell);
  char* out = row.data() + size;
  for (const float number : numbers) {
    *out = ',';
    out = std::to_chars(out + 1, out + kWidestCell, number).ptr;
  }
  row.resize(out - row.data());
}

void write_rows(ByteSink& file, const Frame& frame, const WriteContext& context) {
  const Convention& convention = context.convention;
  std::vector<std::string> names;
  for (const Species& species : context.model.species)
    names.push_back(',' + csv_cell(species.name));
  const std::string start = start_of_row(convention.number(frame.number), frame.time);

  write_each(file, frame.size(), context.workers, [&](fmt::memory_buffer& row, std::size_t i) {
    const fmt::format_int id(frame.id[i]);
    row.append(start);
    row.append(id.data(), id.data() + id.size());
    row.append(names[frame.species[i]]);
    const Vec3 p = convention.point(frame.position[i]);
    const Vec3 v = convention.point(frame.velocity[i]);
    put_cells(row, {p.x, p.y, p.z, v.x, v.y, v.z});
    if (!frame.phase.empty()) {
      const Quat q = convention.orientation(frame.orientation[i]);
      put_cells(row, {q.x, q.y, q.z, q.w, frame.phase[i]});
    }
    if (!frame.scale.empty()) put_cells(row, {frame.scale[i]});
    row.push_back('\n');
  });
}

std::string header(const Model& model) {
  return fmt::format("frame,time,id,species,x,y,z,vx,vy,vz{}{}\n",
                     model.needs_pose() ? ",qx,qy,qz,qw,phase" : "",
                     needs_scale(model) ? ",scale" : "");
}

}  // namespace

const FrameFormat kAgentTableFormat{".csv", header, true, write_rows, {.agent = 88, .pose = 55}};

}  // namespace shoal::core
