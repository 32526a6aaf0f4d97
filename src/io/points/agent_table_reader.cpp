#include "io/points/agent_table_reader.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/model/compile/compile.hpp"
#include "core/model/compile/obstacle_config.hpp"
#include "io/import/mohr_save.hpp"
#include "io/import/zip_archive.hpp"
#include "io/points/agent_attributes.hpp"
#include "io/points/gsd_reader.hpp"
#include "io/points/ply_file.hpp"
#include "io/points/ply_reader.hpp"
#include "io/points/prt_reader.hpp"
#include "io/points/text_table_reader.hpp"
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
  if (is_gsd(bytes) || extension == ".gsd") return read_gsd_points(bytes, source, options);
  if (is_prt(bytes) || extension == ".prt") return read_prt_points(bytes, source, options);
  if (is_ply(bytes) || extension == ".ply")
    return read_ply_points(std::move(bytes), source, options);
  const std::optional<std::string> text = platform::decode_text(std::move(bytes));
  if (!text) refuse(source, "is not UTF-8 text, PLY or PRT; save it as CSV in UTF-8");
  return read_text_table(*text, source, options);
}

void convert(AgentRows& table, const Affine& conversion, int dimensions) {
  for (AgentRow& row : table.rows) {
    for (const std::size_t first : {0, 3}) {
      double* numbers = &row.motion[first];
      const Vec3d given(numbers[0], numbers[1], numbers[2]);
      // Even the identity would change -0, and with it the hash of a state that is read back.
      const Vec3d converted = conversion == Affine() ? given : conversion.transform_vector(given);
      for (int axis = 0; axis < 3; ++axis) {
        if (std::abs(converted[axis]) > kMaxCoordinate) {
          refuse(table.origin(row), "in meters, this agent has a number past {:g}; check its units",
                 kMaxCoordinate);
        }
        numbers[axis] = axis < dimensions ? converted[axis] : 0;
      }
    }
  }
}

Vec3d origin_of(const std::vector<AgentRow>& agents, const World& world) {
  if (world.boundary != Boundary::kOpen || agents.empty()) return world.origin;
  Aabb region;
  for (const AgentRow& row : agents)
    region.include(Vec3d(row.motion[kX], row.motion[kY], row.motion[kZ]) - world.origin);
  return world.origin + origin_for(region, world.size);
}

/// The world takes on a file's box, unless the scene gives a size of its own or has no sides.
std::optional<Vec3d> size_from_file(AgentRows& table, const Affine& conversion, const Table& keys,
                                    const World& world) {
  const Vec3d size = abs(conversion.transform_vector(table.box.value_or(Vec3d())));
  double excess = 0;
  double difference = 0;
  for (int axis = 0; axis < world.dimensions; ++axis) {
    if (!(size[axis] >= kPositive.low && size[axis] <= kPositive.high)) return std::nullopt;
    excess = std::max(excess, size[axis] / world.size[axis] - 1);
    difference = std::max(difference, std::abs(size[axis] / world.size[axis] - 1));
  }
  constexpr double kRounding = 1e-6;
  if (world.boundary == Boundary::kOpen || difference < kRounding) return std::nullopt;
  if (!keys.is_set(keys_of<WorldKeys>().size)) return size;
  const std::string remedy =
      fmt::format("to match it, set world.size = {}", Value(size, world.dimensions).to_toml());
  if (world.boundary == Boundary::kWrap && excess > kRounding)
    refuse(table.source,
           "its box is larger than the world, so its agents would wrap onto each other; {}",
           remedy);
  table.images.clear();
  table.warnings.push_back(fmt::format("{}: its box is not the world's; {}", table.source, remedy));
  return std::nullopt;
}

AgentReadOptions read_options(const Table& world, const Model& model) {
  const auto& keys = keys_of<WorldKeys>();
  // With z up, even a 2D world needs the file's z.
  const bool is_z_up = world.is_set(keys.agents_up) && world.text(keys.agents_up) == "z";
  AgentReadOptions options{.dimensions = is_z_up ? 3 : model.world.dimensions,
                           .species = model.species_names(),
                           .attributes = readable_attributes(model),
                           .has_unit = world.is_set(keys.agents_units),
                           .has_deaths = model.has_births_or_deaths()};
  for (const Key key : keys.agents_columns) {
    if (!world.is_set(key)) continue;
    const std::string field = keys[key].name.substr(WorldKeys::kAgentsColumnsPrefix.size());
    options.columns[field] = world.text(key);
    if (world.text(key).empty()) std::erase(options.attributes, field);
  }
  return options;
}

}  // namespace

std::optional<PointFile> read_point_file(const std::filesystem::path& path) {
  const std::string extension = lower_case(path.extension().string());
  if (std::ranges::count(std::array{".gltf", ".glb", ".obj", ".stl", ".fbx"}, extension) > 0)
    return std::nullopt;
  if (extension == ".ply") {
    const PlyFile file(platform::read_bytes(path, kMaxTableBytes), path.string());
    const auto has_faces = [](const PlyFile::Element& element) {
      return element.name == "face" && element.count > 0;
    };
    if (std::ranges::any_of(file.elements(), has_faces)) return std::nullopt;
  }
  const AgentRows table = read_rows(path, {.dimensions = 3,
                                           .species = {"point"},
                                           .columns = {{"species", ""}},
                                           .has_deaths = true,
                                           .reads_positions_only = true});
  if (table.rows.empty()) refuse(table.source, "has no points; check that it is the right file");
  PointFile file{.space = table.space};
  for (const AgentRow& row : table.rows)
    file.points.emplace_back(row.motion[0], row.motion[1], row.motion[2]);
  return file;
}

AgentFile read_agent_table(const std::filesystem::path& path, const Table& world,
                           const Model& scene_model) {
  const auto& keys = keys_of<WorldKeys>();
  Model model = scene_model;
  AgentRows table = read_rows(path, read_options(world, model));
  const Affine conversion = import_transform(world, keys.agents_units, keys.agents_up, table.space);
  convert(table, conversion, model.world.dimensions);
  const std::optional<Vec3d> size = size_from_file(table, conversion, world, model.world);
  const Vec3d center = world.point(keys.center, model.world.dimensions);
  if (size) model.world.set_box(center - model.world.origin, *size);
  for (AgentRow& row : table.rows) {
    for (int axis = 0; axis < 3 && table.box; ++axis) row.motion[axis] += center[axis];
  }
  const std::vector<AgentRow>& agents = table.rows;
  const Vec3d origin = origin_of(agents, model.world);

  State state(model.world.dimensions, agents.size());
  state.step = model.timing.first_step();
  for (std::size_t i = 0; i < agents.size(); ++i) {
    const auto& [x, y, z, vx, vy, vz] = agents[i].motion;
    state.position.set(i, Vec3d(x, y, z) - origin);
    if (model.world.boundary == Boundary::kWalls && !model.world.contains(state.position.get(i))) {
      refuse(table.origin(agents[i]),
             "this agent is outside the walls, at ({:g}, {:g}, {:g}) m; enlarge world.size, set "
             "world.boundary = \"open\", or give the file's world.agents.units",
             x, y, z);
    }
    state.id[i] = agents[i].id;
    state.species[i] = agents[i].species;
    state.velocity.set(i, {vx, vy, vz});
  }
  apply_attributes(table, DecomposedTransform(conversion).rigid, model, state);
  if (agents.empty())
    table.warnings.push_back(table.source +
                             ": this has no agents; check that it is the right file");
  return {std::move(state), origin, std::move(table.warnings), size};
}

}  // namespace shoal::io
