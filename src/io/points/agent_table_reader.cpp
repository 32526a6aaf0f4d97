#include "io/points/agent_table_reader.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/model/compile/obstacle_config.hpp"
#include "io/import/mohr_save.hpp"
#include "io/import/zip_archive.hpp"
#include "io/points/agent_rows.hpp"
#include "io/points/ply_reader.hpp"
#include "io/points/prt_reader.hpp"
#include "platform/input_file.hpp"

namespace shoal::io {
namespace {

constexpr std::uintmax_t kMaxTableBytes = 16'000'000'000;

/// Detects the format from the content, since a pipe has no extension. The extension is the
/// fallback for files whose signature is damaged.
AgentRows read_rows(const std::filesystem::path& path, const AgentReadOptions& options) {
  const std::string source = path.string();
  const std::string extension = lower_case(path.extension().string());
  if (extension == ".shoal") refuse(source, "this is a checkpoint; use --resume {}", source);

  std::string bytes = platform::read_bytes(path, kMaxTableBytes);
  if (is_zip(bytes)) return read_mohr_particles(bytes, source, options);
  if (is_prt(bytes) || extension == ".prt") return read_prt_points(bytes, source, options);
  if (is_ply(bytes) || extension == ".ply")
    return read_ply_points(std::move(bytes), source, options);
  const std::optional<std::string> text = platform::decode_text(std::move(bytes));
  if (!text) refuse(source, "is not a text file, PLY or PRT; save it as CSV in UTF-8");
  return read_agent_rows(*text, source, options);
}

void convert(AgentRows& table, const Affine& conversion, int dimensions) {
  for (AgentRow& row : table.rows) {
    for (const std::size_t first : {0, 3}) {
      float* numbers = &row.motion[first];
      const Vec3d given(numbers[0], numbers[1], numbers[2]);
      // Even the identity would change -0, and with it the hash of a state that is read back.
      const Vec3d converted = conversion == Affine() ? given : conversion.transform_vector(given);
      for (int axis = 0; axis < 3; ++axis) {
        if (std::abs(converted[axis]) > kMaxCoordinate) {
          refuse(table.origin(row), "in meters, this agent has a number past {:g}; check its units",
                 kMaxCoordinate);
        }
        numbers[axis] = axis < dimensions ? static_cast<float>(converted[axis]) : 0;
      }
    }
  }
}

}  // namespace

State read_agent_table(const std::filesystem::path& path, const Table& world, const Model& model) {
  const auto& keys = keys_of<WorldKeys>();
  // With z up, even a 2D world needs the file's z.
  const bool is_z_up = world.is_set(keys.agents_up) && world.text(keys.agents_up) == "z";
  AgentRows table = read_rows(path, {is_z_up ? 3 : model.world.dimensions, model.species_names()});
  convert(table, import_transform(world, keys.agents_units, keys.agents_up, table.space),
          model.world.dimensions);
  const std::vector<AgentRow>& agents = table.rows;

  State state(model.world.dimensions, agents.size());
  state.step = model.timing.first_step();
  for (std::size_t i = 0; i < agents.size(); ++i) {
    const auto& [x, y, z, vx, vy, vz] = agents[i].motion;
    if (model.world.boundary == Boundary::kWalls && !model.world.contains({x, y, z})) {
      refuse(table.origin(agents[i]),
             "this agent is outside the walls, at ({:g}, {:g}, {:g}) m; enlarge world.size, set "
             "world.boundary = \"open\", or give the file's world.agents.units",
             x, y, z);
    }
    state.id[i] = agents[i].id;
    state.species[i] = agents[i].species;
    state.position.set(i, {x, y, z});
    state.velocity.set(i, {vx, vy, vz});
  }
  return state;
}

}  // namespace shoal::io
