#include "core/model/compile/compile_species.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/base/math/portable_math.hpp"
#include "core/base/system.hpp"
#include "core/base/text.hpp"
#include "core/model/compile/obstacle_config.hpp"
#include "core/model/spawning/spawn_shape.hpp"

namespace shoal::core {
namespace {

const SpeciesKeys& species_keys() { return keys_of<SpeciesKeys>(); }

/// Hues are a golden angle apart, so consecutive species differ however many there are.
Color palette(std::size_t index) {
  const double hue = 0.58 + 0.381966 * static_cast<double>(index);
  Color color{};
  for (std::size_t channel = 0; channel < color.size(); ++channel) {
    const double wave = portable::cos_turns(hue - static_cast<double>(channel) / 3);
    color[channel] = static_cast<std::uint8_t>(160 + 95 * wave);
  }
  return color;
}

Vec3d axis_of(const Table& table, Key key) {
  const std::string& word = table.text(key);
  return (word[0] == '-' ? -1.0 : 1.0) * Affine().axes[word.back() - 'x'];
}

void warn_likely_mistakes(const Table& table, const Species& species, const World& world,
                          std::vector<std::string>& warnings) {
  if (world.boundary == Boundary::kWalls && 2 * species.radius.high >= world.shortest_side()) {
    warnings.push_back(
        table.message(species_keys().radius, "leaves no room to move between the walls; lower it"));
  }

  for (const Key key : {species_keys().banking, species_keys().stride, species_keys().walk_stride,
                        species_keys().flapping}) {
    if (species.mesh_kind != MeshKind::kDot || !table.is_set(key)) continue;
    warnings.push_back(
        table.message(key, "has no effect on a dot; set \"model\", such as \"bird\""));
  }

  for (const Key key : model_file_keys()) {
    if (species.mesh_kind == MeshKind::kFile || !table.is_set(key)) continue;
    warnings.push_back(table.message(key, "applies only to a model from a file; remove it"));
  }

  if (species.shrinks && !species.lifespan) {
    warnings.push_back(table.message(species_keys().shrink, "has no effect; set \"lifespan\""));
  }
  warn_unused_keys(table, species_keys().spawn, species.spawn, warnings);
}

void check_mass(const Table& table, const Species& species, int dimensions) {
  if (species.density == 0) return;
  if (table.is_set(species_keys().mass)) {
    table.reject(species_keys().density, "and \"mass\" both give the mass; remove one");
  }
  const double radius = species.radius.low;
  if (species.density * radius * radius * (dimensions == 3 ? radius : 1) < 1e-20) {
    table.reject(species_keys().density,
                 "leaves the smallest agent with no mass; raise \"radius\"");
  }
}

/// With a range of radii, a single `model.length` is that of an agent in the middle of the range.
BodyLength length_of(const Table& table, Range radius) {
  if (!table.is_set(species_keys().model_length)) return {.per_radius = 2};
  const auto [low, high] = table.range(species_keys().model_length);
  if (radius.low == radius.high || low < high)
    return {.fixed = (low + high) / 2, .spread = (high - low) / (high + low)};
  return {.per_radius = 2 * low / (radius.low + radius.high)};
}

/// `key` if that is set, and otherwise a multiple of the body's length.
BodyLength stride_of(const Table& table, Key key, const BodyLength& body, double multiple) {
  if (table.is_set(key)) return {.fixed = table.number(key)};
  return {multiple * body.fixed, multiple * body.per_radius, body.spread};
}

void check_hero(const Table& table) {
  const SpeciesKeys& keys = species_keys();
  if (keys.count_of(table) != 1)
    table.reject(keys.count, "must be 1 with \"motion\", as a hero is one agent; remove it");
  if (table.is_set(keys.kinds))
    table.reject(keys.kinds, "cannot be set with \"motion\", as a hero is one agent; remove it");
  if (table.is_set(keys.motion_target) &&
      (table.is_set(keys.motion.file) || table.is_set(keys.motion.node)))
    table.reject(keys.motion_target, "and a node both give the motion; remove one");
}

void read_colors(const Table& table, Species& species) {
  const std::vector<std::string> colors = table.names(species_keys().color);
  species.color = parse_color(colors.front());
  if (colors.size() > 1) species.second_color = parse_color(colors.back());
}

/// Compiles the properties that all kinds of a table share.
Species compile_table(const Table& table, const World& world) {
  Species species{.min_speed = table.range(species_keys().min_speed),
                  .max_speed = table.is_set(species_keys().max_speed)
                                   ? table.range(species_keys().max_speed)
                                   : Range{kNoSpeedLimit, kNoSpeedLimit},
                  .drag = table.range(species_keys().drag),
                  .radius = table.range(species_keys().radius),
                  .smoothing = table.number(species_keys().smoothing),
                  .bounce = table.number(species_keys().bounce),
                  .mass = table.number(species_keys().mass),
                  .density = table.number_or(species_keys().density, 0),
                  .shrinks = table.flag(species_keys().shrink),
                  .mesh_kind = table.choice<MeshKind>(species_keys().model),
                  .has_length = table.is_set(species_keys().model_length),
                  .banking = table.number(species_keys().banking),
                  .spawn = compile_spawn(table, species_keys().spawn, world, SpawnShape::kBox)};
  species.length = length_of(table, species.radius);
  const Key stride = species_keys().stride;
  const Key walk_stride = species_keys().walk_stride;
  constexpr double kWalkStride = 0.6;
  species.stride = stride_of(table, stride, species.length,
                             species.mesh_kind == MeshKind::kBeetle ? kWalkStride : 3);
  species.walk_stride = stride_of(table, table.is_set(walk_stride) ? walk_stride : stride,
                                  species.length, kWalkStride);
  species.flaps_by_effort = table.text(species_keys().flapping) == "effort";
  species.tint = table.number(species_keys().tint);
  species.is_hero = species_keys().is_hero(table);
  if (species.is_hero) check_hero(table);
  if (table.is_set(species_keys().model_clip) && table.is_set(species_keys().model_clips[kFlyClip]))
    table.reject(species_keys().model_clip, "is short for \"model.clips.fly\"; remove one");
  if (table.is_set(species_keys().spawn_center))
    species.spawn.center = world.position(table, species_keys().spawn_center);
  species.spawn.spiral_size = table.integer(species_keys().count);
  if (table.is_set(species_keys().lifespan))
    species.lifespan = table.range(species_keys().lifespan);
  check_mass(table, species, world.dimensions);
  if (species.min_speed.low > species.max_speed.low ||
      species.min_speed.high > species.max_speed.high) {
    table.reject(species_keys().min_speed,
                 fmt::format("is more than \"max_speed\", which is {}; lower it",
                             table.value(species_keys().max_speed).brief()));
  }
  if (table.is_set(species_keys().model_forward) && table.is_set(species_keys().model_up) &&
      dot(axis_of(table, species_keys().model_forward), axis_of(table, species_keys().model_up)) !=
          0) {
    table.reject(species_keys().model_up, "lies along \"model.forward\"; name another axis");
  }
  return species;
}

/// At `start`, and with its keyframes. It is validated at each of them.
Species compile_keyframed(const Table& table, const World& world, double start) {
  for (const double time : table.key_times()) compile_table(table.at(time), world);
  Species species = compile_table(table.at(start), world);
  for (const auto& [key, member] : {std::pair(species_keys().min_speed, &Species::min_speed),
                                    std::pair(species_keys().max_speed, &Species::max_speed),
                                    std::pair(species_keys().drag, &Species::drag)}) {
    if (table.is_keyframed(key))
      species.keyframed.push_back({member, table.value(key).as<Value::Keyframes>()});
  }
  return species;
}

}  // namespace

std::vector<Key> model_file_keys() {
  const SpeciesKeys& keys = species_keys();
  std::vector<Key> all = {keys.model_clip, keys.model_forward, keys.model_up, keys.model_wiggle};
  all.insert(all.end(), keys.model_clips.begin(), keys.model_clips.end());
  return all;
}

std::optional<Table> hero_target_of(const Table& species) {
  const SpeciesKeys& from = species_keys();
  if (!from.is_hero(species) || species.is_set(from.motion_target)) return std::nullopt;
  const auto& to = keys_of<TargetKeys>();
  Table target(to, "species", species.origin(from.motion.node));
  const auto copy = [&](Key source, Key key) {
    if (species.is_set(source)) target.set(key, species.value(source), species.origin(source));
  };
  copy(from.name, to.name);
  if (species.choice<MeshKind>(from.model) == MeshKind::kFile) copy(from.model, to.motion.file);
  for (std::size_t k = 0; k < from.motion.all().size(); ++k)
    copy(from.motion.all()[k], to.motion.all()[k]);
  copy(from.motion_units, to.units);
  copy(from.motion_up, to.up);
  return target;
}

bool has_own_model(const Table& species, const std::filesystem::path& folder) {
  const std::optional<Table> target = hero_target_of(species);
  return target && species.choice<MeshKind>(species_keys().model) == MeshKind::kFile &&
         is_same_file(motion_source_of(*target, folder)->file,
                      folder / species.text(species_keys().model));
}

AnimatedMeshSource animated_mesh_source_of(const Table& species,
                                           const std::filesystem::path& folder) {
  AnimatedMeshSource source{.file = folder / species.text(species_keys().model)};
  for (std::size_t kind = 0; kind < kClipKinds; ++kind) {
    const Key key = species_keys().model_clips[kind];
    if (species.is_set(key)) source.clips[kind] = species.text(key);
  }
  if (species.is_set(species_keys().model_clip))
    source.clips[kFlyClip] = species.text(species_keys().model_clip);
  if (has_own_model(species, folder)) {
    source.node = species.text(species_keys().motion.node);
    source.node_import =
        import_transform(species, species_keys().motion_units, species_keys().motion_up, {});
  }
  if (species.is_set(species_keys().model_forward))
    source.forward = axis_of(species, species_keys().model_forward);
  if (species.is_set(species_keys().model_up))
    source.up = axis_of(species, species_keys().model_up);
  if (species.is_set(species_keys().model_wiggle))
    source.wiggle = species.number(species_keys().model_wiggle);
  return source;
}

std::vector<Species> compile_species(const std::vector<Table>& tables, const World& world,
                                     double start, std::vector<std::string>& warnings) {
  std::set<std::string> names;
  for (const Table& table : tables) names.insert(table.name());

  std::vector<Species> all;
  std::int64_t agents = 0;
  for (std::size_t index = 0; index < tables.size(); ++index) {
    const Table& table = tables[index];
    Species species = compile_keyframed(table, world, start);
    species.table = index;
    warn_likely_mistakes(table, species, world, warnings);

    const bool has_kinds = table.is_set(species_keys().kinds);
    const std::int64_t kinds = has_kinds ? table.integer(species_keys().kinds) : 1;
    const std::int64_t count = species_keys().count_of(table);
    if (std::ssize(all) + kinds > kMaxSpecies) {
      table.reject(species_keys().kinds,
                   fmt::format("makes more than {} species; use fewer", kMaxSpecies));
    }
    agents += count;
    if (agents > kMaxAgents) {
      table.reject(species_keys().count, fmt::format("makes more than {} agents in all; use fewer",
                                                     format_count(kMaxAgents)));
    }

    for (std::int64_t kind = 0; kind < kinds; ++kind) {
      species.name = table.name() + (has_kinds ? std::to_string(kind + 1) : "");
      if (has_kinds && !names.insert(species.name).second) {
        table.reject(
            species_keys().kinds,
            fmt::format("makes a second species named {}; rename one", quote(species.name)));
      }
      species.count = count / kinds + (kind < count % kinds ? 1 : 0);
      species.color = palette(all.size());
      if (table.is_set(species_keys().color)) read_colors(table, species);
      all.push_back(species);
      species.spawn.spiral_offset += species.count;
    }
  }
  return all;
}

}  // namespace shoal::core
