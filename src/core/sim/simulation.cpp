#include "core/sim/simulation.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/cpu/cpu.hpp"
#include "core/reference/reference.hpp"
#include "core/base/error.hpp"
#include "core/base/memory.hpp"
#include "core/base/text.hpp"
#include "core/sim/divergence.hpp"
#include "core/model/compile.hpp"
#include "core/scene/emitter_keys.hpp"
#include "core/model/spawning/free_space.hpp"
#include "core/model/spawning/spawn.hpp"

namespace shoal::core {
namespace {

/// Below this count, querying free memory would cost more than spawning.
constexpr std::size_t kFewAgents = 100'000;

std::unique_ptr<Backend> make_backend(const Options& options, const Host& host,
                                      const Workers& workers) {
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

Scatters scatters_of_species(const Scene& scene, Assets& assets) {
  return load_scatters(scene.species(), keys_of<SpeciesKeys>().spawn, scene.folder(), assets);
}

/// The source location of the count or emitter rate that contributes the most agents.
std::string origin_of_count(const Scene& scene, const Model& model) {
  if (model.most_agents() > 2 * model.agent_count()) {
    const Emitter& most = *std::ranges::max_element(model.emitters, {}, &Emitter::most_alive);
    return scene.emitters()[most.table].origin(keys_of<EmitterKeys>().rate);
  }
  const Key count = keys_of<SpeciesKeys>().count;
  const auto most = std::ranges::max_element(
      scene.species(), {}, [&](const Table& table) { return table.integer(count); });
  return most == scene.species().end() ? scene.source() : most->origin(count);
}

/// The highest `counts[s]` ids of each species `s`, in ascending order.
std::vector<std::uint32_t> youngest(const State& state, std::vector<std::int64_t> counts,
                                    const Workers& workers) {
  const Column<std::uint32_t> order = id_order(state, workers);
  std::vector<std::uint32_t> ids;
  for (std::size_t k = order.size(); k-- > 0;) {
    if (counts[state.species[order[k]]]-- > 0) ids.push_back(state.id[order[k]]);
  }
  std::ranges::reverse(ids);
  return ids;
}

constexpr std::string_view kMeshNote = "triangles of ";

GivenMesh built(TriangleSoup soup, const Table& obstacle, const Assets& assets) {
  const auto source = std::make_shared<MeshFile>(MeshFile{std::move(soup)});
  return {source, assets.build(*source, obstacle.label())};
}

GivenMeshes meshes_in(const Notes& notes, const Scene& scene, const Assets& assets) {
  GivenMeshes given;
  for (const Table& obstacle : scene.obstacles()) {
    const auto note = notes.find(std::string(kMeshNote) + obstacle.name());
    if (note == notes.end()) continue;
    TriangleSoup soup;
    Unpacker(note->second)(soup.vertices, soup.faces);
    given[obstacle.name()] = built(std::move(soup), obstacle, assets);
  }
  return given;
}

}  // namespace

Simulation::Simulation(Scene scene, const Options& options, const Host& host, const Notes& notes)
    : scene_(std::move(scene)),
      options_(options),
      model_(std::make_shared<Model>(compile(scene_))),
      workers_(options.threads),
      backend_(make_backend(options, host, workers_)),
      loader_(host.assets),
      given_meshes_(meshes_in(notes, scene_, assets_)),
      stage_(scene_, model_->world, assets_, given_meshes_,
             model_->timing.time_of_step(model_->timing.first_step())),
      scatters_(scatters_of_species(scene_, assets_)),
      emitters_(scene_, assets_) {
  backend_->furnish(stage_.meshes());
}

void Simulation::require_room(std::size_t agents, std::size_t extra_bytes,
                              std::string_view where) const {
  const std::string blamed = where.empty() ? origin_of_count(scene_, *model_) : std::string(where);
  backend_->require_room(*model_, agents, extra_bytes, blamed);
  const std::size_t hashing = sizeof(std::uint32_t);
  const std::size_t each = backend_->memory_per_agent(*model_) + hashing + extra_bytes;
  require_memory(
      static_cast<double>(agents) * static_cast<double>(each), blamed,
      format_count(agents) + " agents",
      model_->emitters.empty() ? "lower the count" : "lower the count, a rate or a lifespan");
}

void Simulation::start(std::size_t extra_bytes) {
  if (const std::string file = model_->world.agents.string(); !file.empty()) {
    State state = loader_.load_agents(scene_.world(), *model_);
    require_room(state.size(), extra_bytes, file);
    require_free_places(state, file);
    start(std::move(state));
    return;
  }
  require_room(model_->most_agents(), extra_bytes, "");
  backend_->load(model_, core::spawn(scene_, *model_, stage_.set(), scatters_, workers_));
}

void Simulation::start(State state) {
  replace(std::move(state));
  stage_.jump_to(scene_, time());
}

void Simulation::replace(State state) {
  conform(state, *model_);
  backend_->load(model_, std::move(state));
}

void Simulation::require_free_places(const State& state, std::string_view where) const {
  const World& world = model_->world;
  const MotionData motion(*model_);
  const FreeSpace space(scene_, stage_.set());
  for (std::size_t i = 0; i < state.size(); ++i) {
    Point place = state.position.get(i);
    if (world.boundary == Boundary::kWalls && !world.contains(place)) {
      refuse(where,
             "the agent at ({:g}, {:g}, {:g}) is outside the walls; move it, or enlarge world.size",
             place.x, place.y, place.z);
    }
    if (world.boundary == Boundary::kWrap) place = MotionData::Law().wrap(place, motion.box);
    if (const Table* obstacle = space.obstacle_around(place)) {
      refuse(where, "the agent at ({:g}, {:g}, {:g}) is on the solid side of {}; move one of them",
             place.x, place.y, place.z, obstacle->label());
    }
  }
}

void Simulation::step(double share) { take_steps(1, share); }

void Simulation::run(std::int64_t steps) {
  while (steps > 0) steps -= run_some(steps);
}

std::int64_t Simulation::take_steps(std::int64_t most, double share) {
  if (roster_) roster_->settle(*backend_);
  if (model_->has_turnover()) roster_.reset();
  std::optional<std::uint32_t> diverged;
  std::exception_ptr refusal;
  std::int64_t taken = 0;
  try {
    for (; taken < std::min(most, backend_->steps_at_once()) && !diverged; ++taken) {
      diverged = queue_step(share);
    }
  } catch (const Error&) {
    refusal = std::current_exception();  // the steps before it still count
  }
  if (!diverged) diverged = backend_->finish();
  if (diverged) report_divergence(*diverged);
  if (refusal) std::rethrow_exception(refusal);
  return taken;
}

std::optional<std::uint32_t> Simulation::queue_step(double share) {
  stage_.advance(scene_, time(), model_->timing.time_of_step(backend_->tally().step + 1), share);
  const State born = emit(share);
  const auto diverged = backend_->step(director_.cue(scene_, *model_, stage_, time()));
  if (!diverged && born.next_id > backend_->tally().next_id) backend_->exchange({}, born);
  return diverged;
}

/// Rewinds the animator and the scheduler, which may be ahead at steps that the GPU discarded.
void Simulation::report_divergence(std::uint32_t id) {
  stage_.jump_to(scene_, time());
  const Cue& cue = director_.cue(scene_, *model_, stage_, time());
  throw Error(explain_divergence(scene_, *model_, state(), cue, id));
}

State Simulation::emit(double share) {
  if (scene_.emitters().empty()) return {};
  const Tally now = backend_->tally();
  const Emitters::Step step{
      scene_, *model_, stage_, workers_, time(), model_->timing.time_of_step(now.step + 1), share};
  admit(Emitters::owed(step), now.size, now.next_id, scene_.source());
  State born = emitters_.emit(step, now.next_id);
  born.step = now.step + 1;
  conform(born, *model_);
  return born;
}

void Simulation::admit(double count, std::size_t alive, std::uint64_t next_id,
                       std::string_view where) {
  if (static_cast<double>(alive) + count > kMostAgents) {
    refuse(where, "this would make more than {} agents; make fewer", format_count(kMostAgents));
  }
  const auto more = static_cast<std::size_t>(count);
  if (next_id + more > std::uint64_t{UINT32_MAX} + 1) {
    refuse(where, "the ids have run out, as none is used twice; start a new simulation");
  }
  if (alive + more <= std::max(room_, kFewAgents)) return;
  const std::size_t growth = std::max(more, alive / 4);  // columns grow geometrically
  backend_->require_room(*model_, alive + more, 0, where);
  require_room(growth, 0, where);
  room_ = alive + growth;
}

void Simulation::edit(Scene scene) {
  auto model = std::make_shared<Model>(compile(scene));
  const auto same_count = [](const Species& a, const Species& b) { return a.count == b.count; };
  if (!std::ranges::equal(model->species, model_->species, same_count)) {
    refuse(scene.source(),
           "the counts of a running simulation cannot change; spawn or remove agents");
  }
  go_on(std::move(scene), std::move(model), state());
}

void Simulation::recast(Scene scene) {
  const std::shared_ptr<const Model> before = model_;
  const auto model = std::make_shared<Model>(compile(scene));
  const auto count_in = [](const Model& rules,
                           const Species& species) -> std::optional<std::int64_t> {
    const auto found = std::ranges::find(rules.species, species.name, &Species::name);
    return found != rules.species.end() ? std::optional(found->count) : std::nullopt;
  };
  if (model->agent_count() > before->agent_count()) {
    admit(static_cast<double>(model->agent_count() - before->agent_count()), tally().size,
          tally().next_id, scene.source());
  }

  State next = state();
  std::vector<std::int64_t> surplus;
  for (const Species& species : before->species) {
    const std::optional<std::int64_t> count = count_in(*model, species);
    surplus.push_back(count ? species.count - *count : kMostAgents);
  }
  if (std::ranges::any_of(surplus, [](std::int64_t count) { return count > 0; })) {
    erase(next, youngest(next, std::move(surplus), workers_));
  }
  std::vector<std::int64_t> lacks;
  for (const Species& species : model->species) {
    lacks.push_back(species.count - count_in(*before, species).value_or(0));
  }
  go_on(std::move(scene), model, std::move(next), lacks);
  roster_.reset();
}

void Simulation::cut() {
  stage_ = Stage(scene_, model_->world, assets_, given_meshes_, time());
  emitters_ = Emitters(scene_, assets_);
}

void Simulation::go_on(Scene scene, std::shared_ptr<const Model> model, State next,
                       std::span<const std::int64_t> lacks) {
  carry_over(next, *model_, *model, scene.source());
  conform(next, *model);
  Stage stage(scene, model->world, assets_, given_meshes_, model->timing.time_of_step(next.step));
  stage.go_on_from(stage_);
  Scatters scatters = scatters_of_species(scene, assets_);
  Emitters emitters(scene, assets_);
  emitters.go_on_from(emitters_);
  for (std::size_t id = 0; id < lacks.size(); ++id) {
    if (lacks[id] <= 0) continue;
    const Brood brood{static_cast<SpeciesId>(id), static_cast<std::uint32_t>(next.next_id),
                      static_cast<std::size_t>(lacks[id])};
    State born = spawn_more(scene, *model, stage.set(), scatters, brood);
    born.step = next.step;
    conform(born, *model);
    append(next, born);
  }

  scene_ = std::move(scene);
  model_ = std::move(model);
  scatters_ = std::move(scatters);
  emitters_ = std::move(emitters);
  stage_ = std::move(stage);
  director_ = {};
  backend_->furnish(stage_.meshes());
  backend_->load(model_, std::move(next));
}

void Simulation::restage(Scene scene, GivenMeshes given) {
  check_props(scene, model_->world);
  const std::vector<std::string> names = names_of(scene.obstacles());
  std::erase_if(given,
                [&](const auto& mesh) { return std::ranges::count(names, mesh.first) == 0; });
  Stage stage(scene, model_->world, assets_, given, time());
  stage.go_on_from(stage_);

  scene_ = std::move(scene);
  given_meshes_ = std::move(given);
  stage_ = std::move(stage);
  backend_->furnish(stage_.meshes());
}

void Simulation::edit_set(Scene scene) { restage(std::move(scene), given_meshes_); }

void Simulation::add_mesh(Scene scene, TriangleSoup soup) {
  GivenMeshes given = given_meshes_;
  const Table& obstacle = scene.obstacles().back();
  if (!is_a<MeshKeys>(obstacle) || obstacle.is_set(keys_of<MeshKeys>().file)) {
    refuse("add_obstacle", "was given triangles, so its keys may name no file and no other shape");
  }
  given[obstacle.name()] = built(std::move(soup), obstacle, assets_);
  restage(std::move(scene), std::move(given));
}

void Simulation::move_target(std::string_view name, const Point& position) {
  scene_.targets()[scene_.find("target", name, "move_target")].set(
      keys_of<PropKeys>().position, Value(position, 3), "move_target");
}

void Simulation::move_obstacle(std::string_view name, const Point& position,
                               const std::optional<Quaternion>& rotation) {
  const auto& keys = keys_of<ObstacleKeys>();
  const std::string origin = "move_obstacle";
  const std::size_t index = scene_.find("obstacle", name, origin);
  Table& table = scene_.obstacles()[index];
  table.set(keys.position, Value(position, 3), origin);
  if (rotation) {
    const Point& axis = rotation->axis;
    table.set(keys.rotation, Value::List{axis.x, axis.y, axis.z, rotation->w}, origin);
  }
  stage_.note_move(index);
}

std::uint32_t Simulation::spawn(SpeciesId species, std::size_t count, std::optional<Point> center) {
  admit(static_cast<double>(count), roster().size(), roster().next_id(), "spawn");
  if (center && model_->world.dimensions == 2) center->z = 0;
  const auto first = static_cast<std::uint32_t>(roster().next_id());
  enrol(spawn_more(scene_, *model_, stage_.set(), scatters_, {species, first, count, center}));
  return first;
}

std::uint32_t Simulation::spawn(State born) {
  admit(static_cast<double>(born.size()), roster().size(), roster().next_id(), "spawn");
  require_free_places(born, "spawn");
  const auto first = static_cast<std::uint32_t>(roster().next_id());
  std::iota(born.id.begin(), born.id.end(), first);
  enrol(std::move(born));
  return first;
}

void Simulation::enrol(State born) {
  born.step = backend_->tally().step;
  conform(born, *model_);
  roster().add(born);
}

Roster& Simulation::roster() {
  if (!roster_) roster_ = std::make_unique<Roster>(state(), workers_);
  return *roster_;
}

void Simulation::settle() const {
  if (!roster_) return;
  roster_->settle(*backend_);
  static_cast<void>(backend_->finish());  // only a step can diverge
}

const State& Simulation::state() const {
  settle();
  return backend_->state();
}

Tally Simulation::tally() const {
  settle();
  return backend_->tally();
}

std::shared_ptr<const Snapshot> Simulation::snapshot() const {
  settle();
  return backend_->snapshot();
}

Notes Simulation::notes() const {
  Notes notes;
  for (const auto& [name, mesh] : given_meshes_) {
    Packer out;
    out(mesh.source->soup.vertices, mesh.source->soup.faces);
    notes[std::string(kMeshNote) + name] = std::move(out.bytes);
  }
  return notes;
}

std::vector<std::string> Simulation::warnings() const {
  std::vector<std::string> all = model_->warnings;
  std::ranges::copy(stage_.warnings(scene_), std::back_inserter(all));
  std::ranges::copy(backend_->warnings(), std::back_inserter(all));
  return all;
}

void carry_over(State& state, const Model& from, const Model& to, std::string_view where) {
  if (from.world.dimensions != to.world.dimensions) {
    refuse(where, "these agents live in {0}D and cannot resume in {1}D; set world.dimensions = {0}",
           from.world.dimensions, to.world.dimensions);
  }
  const std::vector<std::string> names = to.species_names();
  const std::vector<std::size_t> counts = census(state, from.species.size());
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
