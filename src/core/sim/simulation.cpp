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

namespace shoal::core {
namespace {

/// Below this count, querying free memory would cost more than spawning.
constexpr std::size_t kFewAgents = 100'000;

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

SurfaceSamplers load_species_samplers(const Scene& scene, AssetCache& assets) {
  return load_surface_samplers(scene.species(), keys_of<SpeciesKeys>().spawn, scene.folder(),
                               assets);
}

/// The source location of the count or emitter rate that contributes the most agents.
std::string largest_count_origin(const Scene& scene, const Model& model) {
  if (model.peak_agents() > 2 * model.agent_count()) {
    const Emitter& maximum = *std::ranges::max_element(model.emitters, {}, &Emitter::peak_alive);
    return scene.emitters()[maximum.table].origin(keys_of<EmitterKeys>().rate);
  }
  const Key count = keys_of<SpeciesKeys>().count;
  const auto maximum = std::ranges::max_element(
      scene.species(), {}, [&](const Table& table) { return table.integer(count); });
  return maximum == scene.species().end() ? scene.source() : maximum->origin(count);
}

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

constexpr std::string_view kMeshChunkPrefix = "triangles of ";

InMemoryMesh build_mesh(TriangleSoup soup, const Table& obstacle, const AssetCache& assets) {
  const auto source = std::make_shared<MeshFile>(MeshFile{std::move(soup)});
  return {source, assets.build(*source, obstacle.label())};
}

InMemoryMeshes restore_meshes(const Chunks& chunks, const Scene& scene, const AssetCache& assets) {
  InMemoryMeshes meshes;
  for (const Table& obstacle : scene.obstacles()) {
    const auto chunk = chunks.find(std::string(kMeshChunkPrefix) + obstacle.name());
    if (chunk == chunks.end()) continue;
    TriangleSoup soup;
    BinaryReader(chunk->second)(soup.vertices, soup.faces);
    meshes[obstacle.name()] = build_mesh(std::move(soup), obstacle, assets);
  }
  return meshes;
}

}  // namespace

Simulation::Simulation(Scene scene, const Options& options, const Host& host, const Chunks& chunks)
    : scene_(std::move(scene)),
      options_(options),
      model_(std::make_shared<Model>(compile(scene_))),
      workers_(options.threads),
      backend_(make_backend(options, host, workers_)),
      loader_(host.assets),
      in_memory_meshes_(restore_meshes(chunks, scene_, assets_)),
      animator_(scene_, model_->world, assets_, in_memory_meshes_,
                model_->timing.time_of_step(model_->timing.first_step())),
      mesh_samplers_(load_species_samplers(scene_, assets_)),
      emitters_(scene_, assets_) {
  backend_->upload_meshes(animator_.meshes());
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

void Simulation::start(std::size_t extra_bytes) {
  if (const std::string file = model_->world.agents.string(); !file.empty()) {
    State state = loader_.load_agents(scene_.world(), *model_);
    require_capacity(state.size(), extra_bytes, file);
    require_free_positions(state, file);
    start(std::move(state));
    return;
  }
  require_capacity(model_->peak_agents(), extra_bytes, "");
  backend_->load(
      model_, core::spawn(scene_, *model_, animator_.collision_world(), mesh_samplers_, workers_));
}

void Simulation::start(State state) {
  replace_state(std::move(state));
  animator_.teleport_to(scene_, time());
}

void Simulation::replace_state(State state) {
  fit_columns(state, *model_);
  backend_->load(model_, std::move(state));
}

void Simulation::require_free_positions(const State& state, std::string_view where) const {
  const World& world = model_->world;
  const MotionData motion(*model_);
  const FreeSpace space(scene_, animator_.collision_world());
  for (std::size_t i = 0; i < state.size(); ++i) {
    Vec3d position = state.position.get(i);
    if (world.boundary == Boundary::kWalls && !world.contains(position)) {
      refuse(where,
             "the agent at ({:g}, {:g}, {:g}) is outside the walls; move it, or enlarge world.size",
             position.x, position.y, position.z);
    }
    if (world.boundary == Boundary::kWrap) position = MotionData::Law().wrap(position, motion.box);
    if (const Table* obstacle = space.obstacle_containing(position)) {
      refuse(where, "the agent at ({:g}, {:g}, {:g}) is on the solid side of {}; move one of them",
             position.x, position.y, position.z, obstacle->label());
    }
  }
}

void Simulation::step(double edit_fraction) { step_batch(1, edit_fraction); }

void Simulation::run(std::int64_t steps) {
  while (steps > 0) steps -= run_batch(steps);
}

std::int64_t Simulation::step_batch(std::int64_t maximum, double edit_fraction) {
  if (pending_) pending_->flush(*backend_);
  if (model_->has_births_or_deaths()) pending_.reset();
  std::optional<std::uint32_t> diverged;
  std::exception_ptr failure;
  std::int64_t taken = 0;
  try {
    for (; taken < std::min(maximum, backend_->preferred_batch_steps()) && !diverged; ++taken) {
      diverged = queue_step(edit_fraction);
    }
  } catch (const Error&) {
    failure = std::current_exception();  // the steps before it still count
  }
  if (!diverged) diverged = backend_->finish();
  if (diverged) report_divergence(*diverged);
  if (failure) std::rethrow_exception(failure);
  return taken;
}

std::optional<std::uint32_t> Simulation::queue_step(double edit_fraction) {
  animator_.advance(scene_, time(), model_->timing.time_of_step(backend_->state_info().step + 1),
                    edit_fraction);
  const State spawned = emit(edit_fraction);
  const auto diverged = backend_->step(scheduler_.prepare_step(scene_, *model_, animator_, time()));
  if (!diverged && spawned.next_id > backend_->state_info().next_id)
    backend_->apply_changes({}, spawned);
  return diverged;
}

/// Rewinds the animator and the scheduler, which may be ahead at steps that the GPU discarded.
void Simulation::report_divergence(std::uint32_t id) {
  animator_.teleport_to(scene_, time());
  const StepInput& input = scheduler_.prepare_step(scene_, *model_, animator_, time());
  throw Error(explain_divergence(scene_, *model_, state(), input, id));
}

State Simulation::emit(double edit_fraction) {
  if (scene_.emitters().empty()) return {};
  const StateInfo now = backend_->state_info();
  const EmitterSystem::StepContext step{
      scene_,       *model_, animator_, workers_, time(), model_->timing.time_of_step(now.step + 1),
      edit_fraction};
  require_growth(EmitterSystem::agents_due(step), now.size, now.next_id, scene_.source());
  State spawned = emitters_.emit(step, now.next_id);
  spawned.step = now.step + 1;
  fit_columns(spawned, *model_);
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

void Simulation::edit(Scene scene) {
  auto model = std::make_shared<Model>(compile(scene));
  const auto same_count = [](const Species& a, const Species& b) { return a.count == b.count; };
  if (!std::ranges::equal(model->species, model_->species, same_count)) {
    refuse(scene.source(),
           "the counts of a running simulation cannot change; spawn or remove agents");
  }
  apply_edit(std::move(scene), std::move(model), state());
}

void Simulation::edit_with_counts(Scene scene) {
  const std::shared_ptr<const Model> before = model_;
  const auto model = std::make_shared<Model>(compile(scene));
  const auto count_in = [](const Model& compiled,
                           const Species& species) -> std::optional<std::int64_t> {
    const auto found = std::ranges::find(compiled.species, species.name, &Species::name);
    return found != compiled.species.end() ? std::optional(found->count) : std::nullopt;
  };
  if (model->agent_count() > before->agent_count()) {
    require_growth(static_cast<double>(model->agent_count() - before->agent_count()),
                   state_info().size, state_info().next_id, scene.source());
  }

  State next = state();
  std::vector<std::int64_t> surplus;
  for (const Species& species : before->species) {
    const std::optional<std::int64_t> count = count_in(*model, species);
    surplus.push_back(count ? species.count - *count : kMaxAgents);
  }
  if (std::ranges::any_of(surplus, [](std::int64_t count) { return count > 0; })) {
    erase(next, youngest_ids(next, std::move(surplus), workers_));
  }
  std::vector<std::int64_t> spawn_counts;
  for (const Species& species : model->species) {
    spawn_counts.push_back(species.count - count_in(*before, species).value_or(0));
  }
  apply_edit(std::move(scene), model, std::move(next), spawn_counts);
  pending_.reset();
}

void Simulation::teleport() {
  animator_ = ObstacleAnimator(scene_, model_->world, assets_, in_memory_meshes_, time());
  emitters_ = EmitterSystem(scene_, assets_);
}

void Simulation::apply_edit(Scene scene, std::shared_ptr<const Model> model, State next,
                            std::span<const std::int64_t> spawn_counts) {
  migrate_state(next, *model_, *model, scene.source());
  fit_columns(next, *model);
  ObstacleAnimator new_animator(scene, model->world, assets_, in_memory_meshes_,
                                model->timing.time_of_step(next.step));
  new_animator.continue_from(animator_);
  SurfaceSamplers samplers = load_species_samplers(scene, assets_);
  EmitterSystem emitters(scene, assets_);
  emitters.continue_from(emitters_);
  for (std::size_t id = 0; id < spawn_counts.size(); ++id) {
    if (spawn_counts[id] <= 0) continue;
    const SpawnBatch batch{static_cast<SpeciesId>(id), static_cast<std::uint32_t>(next.next_id),
                           static_cast<std::size_t>(spawn_counts[id])};
    State spawned = spawn_batch(scene, *model, new_animator.collision_world(), samplers, batch);
    spawned.step = next.step;
    fit_columns(spawned, *model);
    append(next, spawned);
  }

  scene_ = std::move(scene);
  model_ = std::move(model);
  mesh_samplers_ = std::move(samplers);
  emitters_ = std::move(emitters);
  animator_ = std::move(new_animator);
  scheduler_ = {};
  backend_->upload_meshes(animator_.meshes());
  backend_->load(model_, std::move(next));
}

void Simulation::rebuild_colliders(Scene scene, InMemoryMeshes meshes) {
  check_obstacles_and_targets(scene, model_->world);
  const std::vector<std::string> names = names_of(scene.obstacles());
  std::erase_if(meshes,
                [&](const auto& mesh) { return std::ranges::count(names, mesh.first) == 0; });
  ObstacleAnimator new_animator(scene, model_->world, assets_, meshes, time());
  new_animator.continue_from(animator_);

  scene_ = std::move(scene);
  in_memory_meshes_ = std::move(meshes);
  animator_ = std::move(new_animator);
  backend_->upload_meshes(animator_.meshes());
}

void Simulation::edit_obstacles(Scene scene) {
  rebuild_colliders(std::move(scene), in_memory_meshes_);
}

void Simulation::add_mesh(Scene scene, TriangleSoup soup) {
  InMemoryMeshes meshes = in_memory_meshes_;
  const Table& obstacle = scene.obstacles().back();
  if (!is_a<MeshKeys>(obstacle) || obstacle.is_set(keys_of<MeshKeys>().file)) {
    refuse("add_obstacle", "was given triangles, so its keys may name no file and no other shape");
  }
  meshes[obstacle.name()] = build_mesh(std::move(soup), obstacle, assets_);
  rebuild_colliders(std::move(scene), std::move(meshes));
}

void Simulation::move_target(std::string_view name, const Vec3d& position) {
  scene_.targets()[scene_.find("target", name, "move_target")].set(
      keys_of<TargetKeys>().position, Value(position, 3), "move_target");
}

void Simulation::move_obstacle(std::string_view name, const Vec3d& position,
                               const std::optional<Quaternion>& rotation) {
  const auto& keys = keys_of<ObstacleKeys>();
  const std::string origin = "move_obstacle";
  const std::size_t index = scene_.find("obstacle", name, origin);
  Table& table = scene_.obstacles()[index];
  table.set(keys.position, Value(position, 3), origin);
  if (rotation) {
    const Vec3d& axis = rotation->axis;
    table.set(keys.rotation, Value::List{axis.x, axis.y, axis.z, rotation->w}, origin);
  }
  animator_.mark_moved(index);
}

std::uint32_t Simulation::spawn(SpeciesId species, std::size_t count, std::optional<Vec3d> center) {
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
}

PendingChanges& Simulation::pending_changes() {
  if (!pending_) pending_ = std::make_unique<PendingChanges>(state(), workers_);
  return *pending_;
}

void Simulation::flush_changes() const {
  if (!pending_) return;
  pending_->flush(*backend_);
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

Chunks Simulation::checkpoint_chunks() const {
  Chunks chunks;
  for (const auto& [name, mesh] : in_memory_meshes_) {
    BinaryWriter out;
    out(mesh.source->soup.vertices, mesh.source->soup.faces);
    chunks[std::string(kMeshChunkPrefix) + name] = std::move(out.bytes);
  }
  return chunks;
}

std::vector<std::string> Simulation::warnings() const {
  std::vector<std::string> all = model_->warnings;
  std::ranges::copy(animator_.warnings(scene_), std::back_inserter(all));
  std::ranges::copy(backend_->warnings(), std::back_inserter(all));
  return all;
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
  if (from.timing.step != to.timing.step) {
    const std::int64_t step = to.timing.steps_in(from.timing.time_of_step(state.step));
    for (std::size_t i = 0; i < state.birth.size(); ++i) {
      const std::int64_t age = to.timing.steps_in(from.timing.time_of_step(state.age(i)));
      state.birth[i] = static_cast<std::uint32_t>(step - std::min<std::int64_t>(age, INT32_MAX));
    }
    state.step = step;
  }
}

}  // namespace shoal::core
