// The members of `Simulation` that change its scene as it runs.
#include <algorithm>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/model/compile/compile.hpp"
#include "core/model/spawning/spawn.hpp"
#include "core/sim/simulation.hpp"

namespace shoal::core {
namespace {

/// The highest `counts[s]` ids of each species `s`, in ascending order.
std::vector<std::uint32_t> youngest_ids(const State& state, std::vector<std::int64_t> counts,
                                        const ThreadPool& workers) {
  const Column<std::uint32_t> order = id_order(state, workers);
  std::vector<std::uint32_t> ids;
  for (std::size_t k = order.size(); k-- > 0;) {
    if (counts[state.species[order[k]]]-- > 0) ids.push_back(state.id[order[k]]);
  }
  std::ranges::reverse(ids);
  return ids;
}

/// The name of the behavior that has this component of `progress` at a time, or nothing.
std::string path_in_slot(const Model& model, int slot, double time) {
  std::string names;
  for (const Behavior& behavior : model.behaviors) {
    if (behavior.progress_slot == slot && behavior.time_range.weight(time) > 0)
      names += quote(behavior.name);
  }
  return names;
}

/// For each species of `model`, by how much its count exceeds that of its namesake in `other`.
/// Where there is none, `if_missing(species)` says.
std::vector<std::int64_t> count_excess(const Model& model, const Model& other,
                                       std::int64_t (*if_missing)(const Species&)) {
  std::vector<std::int64_t> excess;
  for (const Species& species : model.species) {
    const auto found = std::ranges::find(other.species, species.name, &Species::name);
    excess.push_back(found == other.species.end() ? if_missing(species)
                                                  : species.count - found->count);
  }
  return excess;
}

}  // namespace

void Simulation::edit(Scene scene, Counts counts) {
  auto model = std::make_shared<const Model>(compile(scene, agents_origin_));
  const auto same_count = [](const Species& a, const Species& b) { return a.count == b.count; };
  if (counts == Counts::kFixed &&
      !std::ranges::equal(model->species, model_->species, same_count)) {
    refuse(scene.source(),
           "the counts of a running simulation cannot change; spawn or remove agents");
  }
  if (model->agent_count() > model_->agent_count()) {
    require_growth(static_cast<double>(model->agent_count() - model_->agent_count()),
                   state_info().size, state_info().next_id, scene.source());
  }

  State next = state();
  const auto surplus =
      count_excess(*model_, *model, [](const Species&) { return std::int64_t{kMaxAgents}; });
  if (counts == Counts::kFollowScene &&
      std::ranges::any_of(surplus, [](std::int64_t n) { return n > 0; })) {
    erase(next, youngest_ids(next, surplus, workers_));
  }
  migrate_state(next, *model_, *model, scene.source());
  fit_columns(next, *model);

  ObstacleAnimator animator(scene, model->world, assets_, in_memory_meshes_,
                            model->timing.time_of_step(next.step));
  animator.continue_from(animator_);
  SurfaceSamplers samplers = load_species_samplers(scene);
  EmitterSystem emitters(scene, assets_);
  emitters.continue_from(emitters_);

  const auto deficit = count_excess(*model, *model_, [](const Species& s) { return s.count; });
  for (std::size_t id = 0; id < deficit.size() && counts == Counts::kFollowScene; ++id) {
    if (deficit[id] <= 0) continue;
    const SpawnBatch batch{static_cast<SpeciesId>(id), static_cast<std::uint32_t>(next.next_id),
                           static_cast<std::size_t>(deficit[id])};
    State spawned = spawn_batch(scene, *model, animator.collision_world(), samplers, batch);
    spawned.step = next.step;
    fit_columns(spawned, *model);
    append(next, spawned);
  }

  BehaviorFiles files(scene, *model, assets_);
  SitePlanner sites = sites_;
  std::set<std::string> site_notes;
  if (next.next_id != state_info().next_id) sites.mark_added();
  sites.revise({scene, *model, animator, samplers, files, workers_}, next, site_notes);

  // Nothing is refused from here on.
  events_.add_missing(kDied, state(), next, *model_, state().step);
  events_.add_missing(kBorn, next, state(), *model, next.step);
  events_.renumber_obstacles(names_of(scene_.obstacles()), names_of(scene.obstacles()));
  if (forces_.steps > 0 && model->timing.step != model_->timing.step) {
    const double steps =
        static_cast<double>(forces_.steps) * model_->timing.step / model->timing.step;
    forces_.steps = std::llround(std::clamp(steps, 1.0, kMaxSteps));
  }
  const bool has_new_origin = length(model->world.origin - model_->world.origin) > 0;
  if (model->timing.step != model_->timing.step || has_new_origin ||
      model->attribute_names() != model_->attribute_names())
    clock_.snap_to_step();
  if (has_new_origin) emitters = EmitterSystem(scene, assets_);
  const Key contains = keys_of<ObstacleKeys>().contains;
  if (std::ranges::all_of(scene.obstacles(), [&](const Table& table) {
        return !is_a<MeshKeys>(table) || table.is_set(contains);
      }))
    room_notes_.clear();
  if (model->species_names() != model_->species_names() || !have_same_columns(*model, *model_)) {
    clock_.fetch_previous();
  }
  scene_ = std::move(scene);
  ++scene_revision_;
  model_ = std::move(model);
  mesh_samplers_ = std::move(samplers);
  emitters_ = std::move(emitters);
  behavior_files_ = std::move(files);
  sites_ = std::move(sites);
  room_notes_.merge(site_notes);
  animator_ = std::move(animator);
  scheduler_ = {};
  pending_.reset();
  scene_warnings_.reset();
  clock_.invalidate();
  backend_->upload_meshes(animator_.meshes());
  backend_->load(model_, std::move(next));
  may_be_wedged_ = true;
}

void Simulation::teleport() {
  animator_.jump_to_edits();
  emitters_ = EmitterSystem(scene_, assets_);
}

void Simulation::add_obstacle(Table obstacle, std::optional<TriangleSoup> soup) {
  check_placed_object(obstacle, scene_, model_->world);
  InMemoryMeshes mesh;
  if (soup) {
    if (!is_a<MeshKeys>(obstacle) || obstacle.is_set(keys_of<MeshKeys>().file)) {
      refuse("add_obstacle",
             "was given triangles, so its keys may name no file and no other shape");
    }
    mesh[obstacle.name()] = build_mesh(std::move(*soup), obstacle);
  }
  const std::vector<std::string> file_warnings = assets_.warnings();
  const Table& added = scene_.append(std::move(obstacle), "add_obstacle");
  try {
    animator_.add_last(scene_, assets_, mesh, time());
  } catch (...) {
    scene_.obstacles().pop_back();
    throw;
  }

  ++scene_revision_;
  if (soup) in_memory_meshes_[added.name()] = mesh.begin()->second;
  if (is_a<MeshKeys>(added) || is_a<TerrainKeys>(added))
    backend_->upload_meshes(animator_.meshes());
  if (assets_.warnings() != file_warnings) scene_warnings_.reset();
  if (scene_warnings_)
    animator_.warn_of_obstacle(scene_, scene_.obstacles().size() - 1, planned_run(),
                               *scene_warnings_);
}

void Simulation::remove_obstacle(std::string_view name) {
  const std::string origin = "remove_obstacle";
  for (const Behavior& behavior : model_->behaviors) {
    if (std::ranges::count(behavior.obstacles, name) == 0) continue;
    refuse(origin, "behavior {} names obstacle {}; edit that first", quote(behavior.name),
           quote(name));
  }
  animator_.remove(scene_.find("obstacle", name, origin));
  in_memory_meshes_.erase(std::string(name));
  const auto names =
      events_.records(kTouched) ? names_of(scene_.obstacles()) : std::vector<std::string>();
  scene_.remove("obstacle", name, origin);
  if (!names.empty()) events_.renumber_obstacles(names, names_of(scene_.obstacles()));
  ++scene_revision_;
  scene_warnings_.reset();
  backend_->upload_meshes(animator_.meshes());
}

void Simulation::move_target(std::string_view name, const Vec3d& position) {
  scene_.targets()[scene_.find("target", name, "move_target")].set(
      keys_of<TargetKeys>().position, model_->world.to_value(position), "move_target");
}

void Simulation::move_obstacle(std::string_view name, const Vec3d& position,
                               const std::optional<Quaternion>& rotation) {
  const auto& keys = keys_of<ObstacleKeys>();
  const std::string origin = "move_obstacle";
  const std::size_t index = scene_.find("obstacle", name, origin);
  Table& table = scene_.obstacles()[index];
  table.set(keys.position, model_->world.to_value(position), origin);
  if (rotation) {
    const Vec3d& axis = rotation->axis;
    table.set(keys.rotation, Value::List{axis.x, axis.y, axis.z, rotation->w}, origin);
  }
  animator_.mark_moved(index);
}

void Simulation::teleport_obstacle(std::string_view name, const Vec3d& position,
                                   const std::optional<Quaternion>& rotation) {
  move_obstacle(name, position, rotation);
  animator_.jump_to_edit(scene_.find("obstacle", name, "teleport_obstacle"));
}

void migrate_state(State& state, const Model& from, const Model& to, std::string_view where) {
  if (from.world.dimensions != to.world.dimensions) {
    refuse(where, "these agents live in {0}D and cannot resume in {1}D; set world.dimensions = {0}",
           from.world.dimensions, to.world.dimensions);
  }
  const std::vector<std::string> names = to.species_names();
  const std::vector<std::size_t> counts = count_by_species(state, from.species.size());
  std::vector<SpeciesId> renumbered;
  for (const Species& species : from.species) {
    const auto found = std::ranges::find(names, species.name);
    if (found == names.end() && counts[renumbered.size()] > 0) {
      refuse(where, "there are agents of species {}, which the scene no longer has; put it back",
             quote(species.name));
    }
    renumbered.push_back(static_cast<SpeciesId>(found - names.begin()));
  }
  for (SpeciesId& species : state.species) species = renumbered[species];
  const Vec3d shift = from.world.origin - to.world.origin;
  for (std::size_t i = 0; i < state.size() && length(shift) > 0; ++i)
    state.position.set(i, state.position.get(i) + shift);

  decltype(state.attributes) attributes;
  for (std::size_t k = 0; k < to.attributes.size(); ++k) {
    const auto found =
        std::ranges::find(from.attributes, to.attributes[k].name, &AttributeConfig::name);
    if (found != from.attributes.end())
      attributes[k] = std::move(state.attributes[found - from.attributes.begin()]);
  }
  state.attributes = std::move(attributes);

  // Progress along one path means nothing on another.
  for (int slot = 0; slot < kProgressSlots; ++slot) {
    const double time = from.timing.time_of_step(state.step);
    if (path_in_slot(from, slot, time) != path_in_slot(to, slot, time))
      std::ranges::fill(state.progress[slot], 0.0F);
  }

  if (from.timing.step != to.timing.step) {
    const std::int64_t step = to.timing.steps_in(from.timing.time_of_step(state.step));
    for (std::size_t i = 0; i < state.birth.size(); ++i) {
      const std::int64_t age = to.timing.steps_in(from.timing.time_of_step(state.age_in_steps(i)));
      state.birth[i] = static_cast<std::uint32_t>(step - std::min<std::int64_t>(age, INT32_MAX));
    }
    state.step = step;
  }

  // A new lifespan counts from now, and new code sees the agents as old as the run.
  if (!from.needs_age() && to.needs_age() && !to.has_lifespans()) {
    const std::int64_t start = std::min(to.timing.first_step(), state.step);
    state.birth.resize(state.size());
    std::ranges::fill(state.birth, static_cast<std::uint32_t>(start));
  }
}

}  // namespace shoal::core
