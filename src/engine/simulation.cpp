#include "engine/simulation.hpp"

#include <algorithm>
#include <cmath>

#include "backends/cpu/cpu.hpp"
#include "backends/reference/reference.hpp"
#include "base/error.hpp"
#include "base/memory.hpp"
#include "base/text.hpp"
#include "engine/divergence.hpp"
#include "model/compile.hpp"
#include "model/spawn.hpp"

namespace shoal::core {
namespace {

std::unique_ptr<Backend> make_backend(const Options& options, const Workers& workers) {
  const cpu::Simd simd = cpu::choose_simd(options.simd);
  if (options.backend == "cpu") return cpu::make_backend(simd, workers);
  if (options.backend == "reference") return reference::make_backend(workers);
  refuse("backend", "this build has no back end {}; use \"cpu\" or \"reference\"",
         quote(options.backend));
}

/// Where the count of the most numerous species was set.
std::string origin_of_count(const Scene& scene) {
  const Key count = keys_of<SpeciesKeys>().count;
  const auto most = std::ranges::max_element(
      scene.species(), {}, [&](const Table& table) { return table.integer(count); });
  return most == scene.species().end() ? scene.source() : most->origin(count);
}

}  // namespace

Simulation::Simulation(Scene scene, const Options& options)
    : scene_(std::move(scene)),
      model_(std::make_shared<Model>(compile(scene_))),
      workers_(options.threads),
      backend_(make_backend(options, workers_)) {}

void Simulation::require_room(std::size_t agents, std::size_t extra_bytes,
                              std::string_view where) const {
  const std::size_t hashing = sizeof(std::uint32_t);
  const std::size_t each = backend_->memory_per_agent(*model_) + hashing + extra_bytes;
  require_memory(static_cast<double>(agents) * static_cast<double>(each),
                 where.empty() ? origin_of_count(scene_) : where, format_count(agents) + " agents",
                 "lower the count");
}

void Simulation::start(std::size_t extra_bytes) {
  require_room(model_->agent_count(), extra_bytes, "");
  backend_->load(model_, spawn(scene_, *model_, workers_));
}

void Simulation::start(State state) {
  conform(state, *model_);
  backend_->load(model_, std::move(state));
}

void Simulation::step() {
  if (const std::optional<std::uint32_t> id = backend_->step()) {
    throw Error(explain_divergence(scene_, *model_, state(), *id));
  }
}

void Simulation::edit(Scene scene) {
  auto model = std::make_shared<Model>(compile(scene));
  const auto same_count = [](const Species& a, const Species& b) { return a.count == b.count; };
  if (!std::ranges::equal(model->species, model_->species, same_count)) {
    refuse(scene.source(), "the counts of a running simulation cannot change; start a new one");
  }
  State next = state();
  carry_over(next, *model_, *model, scene.source());
  scene_ = std::move(scene);
  model_ = std::move(model);
  start(std::move(next));
}

void carry_over(State& state, const Model& from, const Model& to, std::string_view where) {
  if (from.world.dimensions != to.world.dimensions) {
    refuse(where, "these agents live in {0}D and cannot go on in {1}D; set world.dimensions = {0}",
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
    state.step = to.timing.steps_in(from.timing.time_of_step(state.step));
  }
}

}  // namespace shoal::core
