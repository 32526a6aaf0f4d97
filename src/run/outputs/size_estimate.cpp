#include "run/outputs/size_estimate.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/model/compile/compile_emitters.hpp"
#include "core/model/compile/surface_config.hpp"
#include "platform/file_utils.hpp"

namespace shoal::run {

namespace fs = std::filesystem;

ExpectedCounts estimate_counts(const Simulation& simulation, const OutputSelection& selection,
                               double end) {
  const Model& model = simulation.model();
  const State& state = simulation.state();
  std::vector<std::int64_t> now(model.species.size());
  for (std::size_t i = 0; i < state.size(); ++i) {
    const std::int64_t id = state.id[i];
    now[state.species[i]] += 1 - selection.count_hidden(id, id + 1);
  }
  std::vector<double> births(now.size());
  for (const Emitter& emitter : model.emitters) {
    const Table& table = simulation.scene().emitters()[emitter.table];
    const double emitted = cumulative_emission(table, emitter, end) -
                           cumulative_emission(table, emitter, simulation.time());
    for (const SpeciesId species : emitter.species) {
      births[species] += emitted / static_cast<double>(emitter.species.size());
    }
  }
  const auto next = static_cast<std::int64_t>(state.next_id);
  const auto born = static_cast<std::int64_t>(
      std::clamp(std::accumulate(births.begin(), births.end(), 0.0), 1.0, 1e18));
  const double hidden = static_cast<double>(selection.count_hidden(next, next + born));
  for (double& count : births) count *= 1 - hidden / static_cast<double>(born);

  std::vector<bool> is_in_surface(now.size());
  for (const SurfaceConfig& surface : surface_configs(simulation.scene(), model)) {
    for (const SpeciesId species : surface.species) is_in_surface[species] = true;
  }
  ExpectedCounts counts;
  for (std::size_t k = 0; k < now.size(); ++k) {
    if (!selection.has_species(k)) continue;
    const Species& species = model.species[k];
    const auto present = static_cast<double>(now[k]);
    // The mean population, assuming a steady birth rate and lifetimes of a fraction of the run.
    const double span = std::max(end - simulation.time(), model.timing.step);
    const double mean_lifespan =
        species.lifespan ? (species.lifespan->low + species.lifespan->high) / 2 : span;
    const double life_fraction = std::min(mean_lifespan / span, 1.0);
    const double alive = life_fraction * (present + births[k] * (1 - life_fraction / 2));
    counts.agents += alive;
    counts.total += present + births[k];
    if (is_in_surface[k]) {
      counts.in_surfaces += alive;
    } else if (species.mesh_kind == MeshKind::kDot) {
      counts.dots += alive;
    } else {
      // A slot of a USD instancer also stays empty for two frames after its agent's death.
      const double idle = model.timing.time_of_frame(2 * selection.every());
      counts.meshes += present + births[k] * std::min(life_fraction + idle / span, 1.0);
    }
  }
  return counts;
}

std::string require_disk_space(const std::vector<DiskNeed>& disk_estimates, bool is_rough) {
  std::map<std::uint64_t, double> peak_by_device;
  std::string sizes;
  for (const DiskNeed& estimate : disk_estimates) {
    sizes += fmt::format("{}{} (about {})", sizes.empty() ? "writing " : ", ",
                         estimate.path.string(), format_bytes(estimate.bytes));
    std::error_code error;
    const fs::path folder =
        fs::weakly_canonical(fs::absolute(estimate.path, error), error).parent_path();
    const auto free = static_cast<double>(fs::space(folder, error).available);
    const std::optional<std::uint64_t> disk = platform::device_of(folder);
    if (error || !disk) continue;
    const double need = peak_by_device[*disk] += estimate.peak;
    if (need <= (is_rough ? 2 : 1) * free) continue;
    refuse(estimate.path.string(),
           "the outputs would take about {} while they are written, and the disk has {} free; make "
           "room, or write less with --seconds, --frames, --every or --species",
           format_bytes(need), format_bytes(free));
  }
  return sizes;
}

}  // namespace shoal::run
