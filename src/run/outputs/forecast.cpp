#include "run/outputs/forecast.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/model/emitter.hpp"

namespace shoal::core {

namespace fs = std::filesystem;

Crowd expected_crowd(const Simulation& simulation, const Selection& selection, double end) {
  const Model& model = simulation.model();
  const State& state = simulation.state();
  std::vector<std::int64_t> now(model.species.size());
  for (std::size_t i = 0; i < state.size(); ++i) {
    const std::int64_t id = state.id[i];
    now[state.species[i]] += 1 - selection.hidden_among(id, id + 1);
  }
  std::vector<double> births(now.size());
  for (const Emitter& emitter : model.emitters) {
    const Table& table = simulation.scene().emitters()[emitter.table];
    const double owed =
        agents_owed(table, emitter, end) - agents_owed(table, emitter, simulation.time());
    for (const SpeciesId species : emitter.species) {
      births[species] += owed / static_cast<double>(emitter.species.size());
    }
  }
  const auto next = static_cast<std::int64_t>(state.next_id);
  const auto born = static_cast<std::int64_t>(
      std::clamp(std::accumulate(births.begin(), births.end(), 0.0), 1.0, 1e18));
  const double hidden = static_cast<double>(selection.hidden_among(next, next + born));
  for (double& count : births) count *= 1 - hidden / static_cast<double>(born);

  Crowd crowd;
  for (std::size_t k = 0; k < now.size(); ++k) {
    if (!selection.has_species(k)) continue;
    const Species& species = model.species[k];
    const auto present = static_cast<double>(now[k]);
    // The mean population, assuming a steady birth rate and lifetimes of a fraction of the run.
    const double span = std::max(end - simulation.time(), model.timing.step);
    const double life =
        species.lifespan ? (species.lifespan->low + species.lifespan->high) / 2 : span;
    const double share = std::min(life / span, 1.0);
    const double alive = share * (present + births[k] * (1 - share / 2));
    crowd.agents += alive;
    crowd.ever += present + births[k];
    if (species.figure == FigureKind::kDot) {
      crowd.dots += alive;
    } else {
      crowd.animals += present + births[k];
    }
  }
  return crowd;
}

std::string require_disk(const std::vector<Claim>& claims, bool are_rough) {
  std::map<dev_t, double> needs;
  std::string sizes;
  for (const Claim& claim : claims) {
    sizes += fmt::format("{}{} (about {})", sizes.empty() ? "writing " : ", ", claim.path.string(),
                         format_bytes(claim.bytes));
    std::error_code error;
    const fs::path folder =
        fs::weakly_canonical(fs::absolute(claim.path, error), error).parent_path();
    const auto free = static_cast<double>(fs::space(folder, error).available);
    struct stat disk {};
    if (error || stat(folder.c_str(), &disk) != 0) continue;
    const double need = needs[disk.st_dev] += claim.peak;
    if (need <= (are_rough ? 2 : 1) * free) continue;
    refuse(claim.path.string(),
           "the outputs would take about {} while they are written, and the disk has {} free; make "
           "room, or write less with --seconds, --frames, --every or --species",
           format_bytes(need), format_bytes(free));
  }
  return sizes;
}

}  // namespace shoal::core
