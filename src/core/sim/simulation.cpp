#include "core/sim/simulation.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/error.hpp"
#include "core/base/memory.hpp"
#include "core/base/text.hpp"
#include "core/cpu/cpu_backend.hpp"
#include "core/model/compile/compile.hpp"
#include "core/model/spawning/free_space.hpp"
#include "core/model/spawning/spawn.hpp"
#include "core/reference/reference_backend.hpp"
#include "core/scene/emitter_keys.hpp"
#include "core/sim/divergence.hpp"
#include "core/sim/heroes.hpp"
#include "core/sim/offspring.hpp"

namespace shoal::core {
namespace {

/// Below this count, querying free memory would cost more than spawning.
constexpr std::size_t kFewAgents = 100'000;

/// The source location of the count or emitter rate that contributes the most agents.
std::string largest_count_origin(const Scene& scene, const Model& model) {
  if (model.peak_agents() > 2 * model.agent_count()) {
    const Emitter& largest = *std::ranges::max_element(model.emitters, {}, &Emitter::peak_alive);
    return scene.emitters()[largest.table].origin(keys_of<EmitterKeys>().rate);
  }
  const Key count = keys_of<SpeciesKeys>().count;
  const auto largest = std::ranges::max_element(scene.species(), {}, [&](const Table& table) {
    return keys_of<SpeciesKeys>().count_of(table);
  });
  return largest == scene.species().end() ? scene.source() : largest->origin(count);
}

}  // namespace

std::unique_ptr<Backend> make_backend(const Options& options, const Host& host,
                                      const ThreadPool& workers) {
  const cpu::Simd simd = cpu::choose_simd(options.simd);
  if (options.backend == "cpu") return cpu::make_backend(simd, workers);
  if (options.backend == "reference") return reference::make_backend(workers);
  if (options.backend == "gpu") {
    if (host.make_gpu_backend != nullptr) return host.make_gpu_backend(options.device, workers);
    refuse("Vulkan", "this build uses no GPU; use --backend cpu, or build with -DSHOAL_VULKAN=ON");
  }
  refuse("backend", R"(there is no back end {}; use "cpu", "gpu" or "reference")",
         quote(options.backend));
}

Simulation::Simulation(Scene scene, const Options& options, const Host& host, const Chunks& chunks)
    : scene_(std::move(scene)),
      options_(options),
      model_(std::make_shared<Model>(compile(scene_))),
      workers_(options.threads, options.parallel_for),
      backend_(make_backend(options, host, workers_)),
      host_(host),
      in_memory_meshes_(restore_meshes(scene_, chunks)),
      animator_(scene_, model_->world, assets_, in_memory_meshes_,
                model_->timing.time_of_step(model_->timing.first_step())),
      mesh_samplers_(load_species_samplers(scene_)),
      emitters_(scene_, assets_),
      behavior_files_(scene_, *model_, assets_) {
  backend_->upload_meshes(animator_.meshes());
}

SurfaceSamplers Simulation::load_species_samplers(const Scene& scene) {
  return load_surface_samplers(scene.species(), keys_of<SpeciesKeys>().spawn, scene.folder(),
                               assets_);
}

void Simulation::require_capacity(std::size_t agents, std::size_t extra_bytes,
                                  std::string_view where) const {
  const std::string origin =
      where.empty() ? largest_count_origin(scene_, *model_) : std::string(where);
  backend_->require_capacity(*model_, agents, extra_bytes, origin);
  const std::size_t hash_bytes = sizeof(std::uint32_t);
  const std::size_t bytes_per_agent =
      backend_->memory_per_agent(*model_) + hash_bytes + extra_bytes;
  require_memory(
      static_cast<double>(agents) * static_cast<double>(bytes_per_agent), origin,
      format_count(agents) + " agents",
      model_->emitters.empty() ? "lower the count" : "lower the count, a rate or a lifespan");
}

void Simulation::set_origin(const Vec3d& origin) {
  if (length(origin - model_->world.origin) == 0) return;
  agents_origin_ = origin;
  recompile_world();
}

void Simulation::set_world_size(const Vec3d& size, const std::string& where) {
  scene_.world().set(keys_of<WorldKeys>().size, Value(size, model_->world.dimensions), where);
  recompile_world();
}

void Simulation::recompile_world() {
  model_ = std::make_shared<Model>(compile(scene_, agents_origin_));
  animator_ = ObstacleAnimator(scene_, model_->world, assets_, in_memory_meshes_,
                               model_->timing.time_of_step(model_->timing.first_step()));
}

void Simulation::start(std::size_t extra_bytes) {
  if (const std::string file = model_->world.agents.string(); !file.empty()) {
    auto [state, origin, warnings, size] = host_.assets.load_agents(scene_.world(), *model_);
    if (size) set_world_size(*size, file);
    set_origin(origin);
    agent_file_warnings_ = std::move(warnings);
    scene_warnings_.reset();
    require_capacity(state.size(), extra_bytes, file);
    require_free_positions(state, file);
    fit_columns(state, *model_);
    add_missing_heroes(*model_, state);
    place_heroes(scene_, *model_, animator_, state);
    sites_.start(site_context(), false, state, room_notes_);
    start(std::move(state));
    return;
  }
  require_capacity(model_->peak_agents(), extra_bytes, "");
  State state = core::spawn(scene_, *model_, animator_.collision_world(), mesh_samplers_, workers_,
                            room_notes_);
  place_heroes(scene_, *model_, animator_, state);
  sites_.start(site_context(), true, state, room_notes_);
  backend_->load(model_, std::move(state));
}

void Simulation::start(State state) {
  clock_.forget_ids();
  replace_state(std::move(state));
  animator_.teleport_to(scene_, time());
}

void Simulation::replace_state(State state) {
  fit_columns(state, *model_);
  backend_->load(model_, std::move(state));
  clock_.invalidate();
  may_be_wedged_ = true;
}

void Simulation::require_free_positions(const State& state, std::string_view where) const {
  const World& world = model_->world;
  const MotionData motion(*model_);
  const FreeSpace space(scene_, animator_.collision_world());
  for (std::size_t i = 0; i < state.size(); ++i) {
    if (model_->species[state.species[i]].is_hero) continue;
    Vec3d position = state.position.get(i);
    const Vec3d given = position + world.origin;
    if (world.boundary == Boundary::kWalls && !world.contains(position)) {
      refuse(where,
             "the agent at ({:g}, {:g}, {:g}) is outside the walls; move it, or enlarge world.size",
             given.x, given.y, given.z);
    }
    if (world.boundary == Boundary::kWrap) position = MotionData::Law().wrap(position, motion.box);
    if (const Table* obstacle = space.obstacle_containing(position)) {
      refuse(where, "the agent at ({:g}, {:g}, {:g}) is on the solid side of {}; move one of them",
             given.x, given.y, given.z, obstacle->label());
    }
  }
}

void Simulation::step(EditMotion edits) { step_batch(1, edits); }

void Simulation::run(std::int64_t steps) {
  while (steps > 0) steps -= run_batch(steps);
}

std::int64_t Simulation::step_batch(std::int64_t maximum, EditMotion edits) {
  clock_.snap_to_step();
  if (pending_) pending_->flush(*backend_, *model_, events_);
  if (model_->has_births_or_deaths()) pending_.reset();
  std::optional<StepFailure> diverged;
  std::exception_ptr failure;
  std::int64_t taken = 0;
  try {
    for (; taken < std::min(maximum, backend_->preferred_batch_steps()) && !diverged; ++taken) {
      diverged = queue_step(edits);
    }
  } catch (const Error&) {
    failure = std::current_exception();  // the steps before it still count
  }
  if (!diverged) diverged = backend_->finish();
  if (diverged) report(*diverged);
  if (failure) std::rethrow_exception(failure);
  return taken;
}

std::optional<StepFailure> Simulation::queue_step(EditMotion edits) {
  if (const std::optional<ObstacleChange> change = animator_.teleport_pending(scene_, time())) {
    if (const auto diverged = backend_->finish()) return diverged;
    apply(eject_covered({scene_, *model_, mesh_samplers_, *change, backend_->state(), workers_},
                        room_notes_));
  }
  if (sites_.is_due(*model_, backend_->state_info())) {
    if (const auto diverged = backend_->finish()) return diverged;
    State state = backend_->state();
    sites_.update(site_context(), state, room_notes_);
    backend_->load(model_, std::move(state));
  }
  animator_.advance(scene_, time(), model_->timing.time_of_step(backend_->state_info().step + 1),
                    edits);
  StepInput& input = scheduler_.prepare_step(scene_, *model_, animator_, time(), asset_finder());
  check_hero_paths(scene_, *model_, animator_, time(), room_notes_);
  input.forces = forces_.steps > 0 ? forces_.forces : nullptr;
  if (--forces_.steps <= 0) forces_ = {};
  input.reports_pinches =
      (std::exchange(may_be_wedged_, false) && input.collision_world.node_count > 0) ||
      animator_.has_moved();

  std::vector<Birth> births;
  const State spawned = emit(input, edits, births);
  State parents;
  if (const auto diverged = step_backend(input, parents)) return diverged;
  if (spawned.next_id > backend_->state_info().next_id) add_born(spawned);
  last_births_ = std::move(births);
  if (parents.size() > 0) add_offspring(parents);
  // Another species may have a larger body.
  may_be_wedged_ = may_be_wedged_ || input.writes(language::Target::kSpecies);
  return std::nullopt;
}

/// It waits for the back end only if the host must see the result.
std::optional<StepFailure> Simulation::step_backend(StepInput& input, State& parents) {
  input.reports_touches = events_.records(kTouched) && input.collision_world.node_count > 0;
  const bool is_watched = events_.watches(*model_, input);
  if (is_watched) {
    if (const auto diverged = backend_->finish()) return diverged;
    events_.begin_step(backend_->state(), *model_);
  }
  if (const auto diverged = backend_->step(input)) return diverged;
  const bool may_reproduce = input.writes(language::Target::kOffspring);
  if (!input.reports_pinches && !may_reproduce && !is_watched) return std::nullopt;
  if (const auto diverged = backend_->finish()) return diverged;

  if (may_reproduce) parents = backend_->parents();
  Contacts contacts =
      input.reports_pinches || input.reports_touches ? backend_->contacts() : Contacts();
  if (is_watched)
    events_.end_step(backend_->state(), std::move(contacts.touched), *model_, input, workers_);
  if (input.reports_pinches && !contacts.pinched.empty()) {
    apply(eject_pinched(
        {scene_, *model_, mesh_samplers_, animator_.last_move(), backend_->state(), workers_},
        std::move(contacts.pinched)));
  }
  return std::nullopt;
}

void Simulation::add_born(const State& born) {
  events_.add_missing(kBorn, born, {}, *model_, backend_->state_info().step);
  backend_->apply_changes({}, born);
}

AssetFinder Simulation::asset_finder() const {
  return [this](const Behavior& behavior) {
    return LawAssets{behavior_files_.of(behavior).grid,
                     sites_.points_of(site_context(), behavior, time())};
  };
}

void Simulation::add_offspring(const State& parents) {
  const StateInfo now = backend_->state_info();
  require_growth(static_cast<double>(parents.size()), now.size, now.next_id, scene_.source());
  const CollisionWorld at_rest = animator_.has_moved() ? animator_.at_rest() : CollisionWorld();
  const CollisionWorld& obstacles = animator_.has_moved() ? at_rest : animator_.collision_world();
  add_born(make_offspring(parents, *model_, obstacles.view(), now.next_id, workers_));
  may_be_wedged_ = true;
}

void Simulation::apply(const std::vector<Ejection>& ejections) {
  if (ejections.empty()) return;
  State state = backend_->state();
  for (const auto& [index, position] : ejections) state.position.set(index, position);
  replace_state(std::move(state));
}

/// Rewinds the animator and the scheduler, which may be ahead at steps that the GPU discarded.
void Simulation::report(const StepFailure& failure) {
  animator_.teleport_to(scene_, time());
  if (failure.check)
    throw Error(explain_failed_check(scene_, *model_, state_info().step, *failure.check));
  const StepInput& input =
      scheduler_.prepare_step(scene_, *model_, animator_, time(), asset_finder());
  throw Error(explain_divergence(scene_, *model_, state(), input, failure.agent));
}

State Simulation::emit(const StepInput& input, EditMotion edits, std::vector<Birth>& births) {
  if (scene_.emitters().empty()) return {};
  const StateInfo now = backend_->state_info();
  const EmitterSystem::StepContext step{
      scene_, *model_, animator_, workers_, time(), model_->timing.time_of_step(now.step + 1),
      edits};
  require_growth(EmitterSystem::agents_due(step), now.size, now.next_id, scene_.source());
  State spawned = emitters_.emit(step, now.next_id, births, room_notes_);
  spawned.step = now.step + 1;
  fit_columns(spawned, *model_);
  if (births.empty()) return spawned;

  StepInput rest_of_step = input;
  const CollisionWorld at_rest = animator_.has_moved() ? animator_.at_rest() : CollisionWorld();
  if (animator_.has_moved()) rest_of_step.collision_world = at_rest.view();
  finish_birth_step(spawned, births, *model_, std::move(rest_of_step), workers_);
  std::ranges::sort(births, {}, &Birth::id);
  return spawned;
}

void Simulation::require_growth(double count, std::size_t alive, std::uint64_t next_id,
                                std::string_view where) {
  if (static_cast<double>(alive) + count > kMaxAgents) {
    refuse(where, "this would make more than {} agents; make fewer", format_count(kMaxAgents));
  }
  const auto added = static_cast<std::size_t>(count);
  if (next_id + added > std::uint64_t{UINT32_MAX} + 1) {
    refuse(where, "the ids have run out, as none is used twice; start a new simulation");
  }
  if (alive + added <= std::max(checked_capacity_, kFewAgents)) return;
  const std::size_t growth = std::max(added, alive / 4);  // columns grow geometrically
  backend_->require_capacity(*model_, alive + added, 0, where);
  require_capacity(growth, 0, where);
  checked_capacity_ = alive + growth;
}

std::vector<bool> Simulation::species_named(std::string_view name, std::string_view where) const {
  std::vector<bool> is_named;
  for (const Species& species : model_->species)
    is_named.push_back(name.empty() || species.name == name ||
                       scene_.species()[species.table].name() == name);
  if (name.empty() || std::ranges::count(is_named, true) > 0) return is_named;
  refuse(where, "no species is named {}; {}", quote(name), suggest(name, model_->species_names()));
}

void Simulation::refuse_hero(SpeciesId species) const {
  if (!model_->species[species].is_hero) return;
  refuse("spawn", "species {} is a hero, which is one agent; spawn another species",
         quote(model_->species[species].name));
}

std::uint32_t Simulation::spawn(SpeciesId species, std::size_t count, std::optional<Vec3d> center) {
  refuse_hero(species);
  require_growth(static_cast<double>(count), pending_changes().size(), pending_changes().next_id(),
                 "spawn");
  if (center && model_->world.dimensions == 2) center->z = 0;
  const auto first = static_cast<std::uint32_t>(pending_changes().next_id());
  queue_spawn(spawn_batch(scene_, *model_, animator_.collision_world(), mesh_samplers_,
                          {species, first, count, center}));
  return first;
}

std::uint32_t Simulation::spawn(State spawned) {
  require_growth(static_cast<double>(spawned.size()), pending_changes().size(),
                 pending_changes().next_id(), "spawn");
  for (const SpeciesId species : spawned.species) refuse_hero(species);
  require_free_positions(spawned, "spawn");
  const auto first = static_cast<std::uint32_t>(pending_changes().next_id());
  std::iota(spawned.id.begin(), spawned.id.end(), first);
  queue_spawn(std::move(spawned));
  return first;
}

void Simulation::queue_spawn(State spawned) {
  spawned.step = backend_->state_info().step;
  fit_columns(spawned, *model_);
  pending_changes().add(spawned);
  sites_.mark_added();
  may_be_wedged_ = true;
}

PendingChanges& Simulation::pending_changes() {
  clock_.invalidate();
  if (!pending_) pending_ = std::make_unique<PendingChanges>(state(), workers_);
  return *pending_;
}

void Simulation::flush_changes() const {
  if (!pending_) return;
  pending_->flush(*backend_, *model_, events_);
  static_cast<void>(backend_->finish());  // only a step can diverge
}

const State& Simulation::state() const {
  flush_changes();
  return backend_->state();
}

StateInfo Simulation::state_info() const {
  flush_changes();
  return backend_->state_info();
}

std::shared_ptr<const Snapshot> Simulation::snapshot() const {
  flush_changes();
  return backend_->snapshot();
}

const std::vector<std::string>& Simulation::scene_warnings() const {
  if (!scene_warnings_) {
    scene_warnings_ = model_->warnings;
    std::ranges::copy(agent_file_warnings_, std::back_inserter(*scene_warnings_));

    std::ranges::copy(assets_.warnings(), std::back_inserter(*scene_warnings_));
    std::ranges::copy(animator_.warnings(scene_, planned_run()),
                      std::back_inserter(*scene_warnings_));
    std::ranges::copy(backend_->warnings(), std::back_inserter(*scene_warnings_));
  }
  return *scene_warnings_;
}

std::vector<std::string> Simulation::warnings() const {
  std::vector<std::string> all = scene_warnings();
  all.insert(all.end(), room_notes_.begin(), room_notes_.end());
  for (auto& [emitter, text] : emitters_.warnings(scene_)) all.push_back(std::move(text));
  return all;
}

std::vector<std::string> Simulation::new_warnings(bool updates_counts) {
  std::vector<std::string> fresh;
  for (const std::string& text : scene_warnings()) {
    if (reported_warnings_.insert(text).second) fresh.push_back(text);
  }
  for (const std::string& text : room_notes_) {
    if (reported_warnings_.insert(text).second) fresh.push_back(text);
  }
  for (auto& [emitter, text] : emitters_.warnings(scene_)) {
    const bool is_first = reported_warnings_.insert(emitter).second;
    if ((is_first || updates_counts) && reported_warnings_.insert(text).second)
      fresh.push_back(text);
  }
  return fresh;
}

}  // namespace shoal::core
