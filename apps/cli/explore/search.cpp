#include "cli/explore/search.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>

#include "core/model/compile.hpp"
#include "core/scene/scale.hpp"
#include "api/host.hpp"

namespace shoal::core {
namespace {

/// A larger world is scaled down to these agent counts, at the same density.
constexpr std::int64_t kScoredAgents = 800;
constexpr std::int64_t kProvedAgents = 2000;
/// Clusters keep merging over time, so the validation run allows tighter packing.
constexpr double kMostPacking = 3 * kTightPacking;
constexpr std::int64_t kPortraitStep = 2 * kScoredSteps;
/// Candidates bred from one state of the archive. Fixed, so that the thread count has no effect.
constexpr std::int64_t kGeneration = 24;

Scene cut_down(Scene scene, std::int64_t agents) {
  const Model model = compile(scene);
  if (model.most_agents() > agents && model.world.agents.empty())
    scale_to_agents(scene, agents, "explore");
  scene.set("time.warmup", 0, "explore");
  return scene;
}

class Search {
 public:
  Search(const Scene& scene, const RuleSpace& space, const SearchPlan& plan, const Workers& workers,
         const SearchProgress& progress)
      : space_(space),
        plan_(plan),
        workers_(workers),
        progress_(progress),
        small_(cut_down(scene, kScoredAgents)),
        large_(cut_down(scene, kProvedAgents)),
        proof_cost_(kProvedSteps / kScoredSteps * (1 + compile(large_).most_agents()) /
                    (1 + compile(small_).most_agents())),
        total_(plan.takes + proof_cost_ * plan.finds) {}

  std::vector<Find> run() {
    note_work(0);
    for (std::int64_t first = 0; first < plan_.takes && goes_on_; first += kGeneration) {
      std::vector<Candidate> generation(std::min(kGeneration, plan_.takes - first));
      workers_.for_each(generation.size(), 1, [&](std::size_t k) {
        if (goes_on_) generation[k] = tried(bred(first + static_cast<std::int64_t>(k)));
      });
      for (Candidate& candidate : generation) archive_.offer(std::move(candidate));
    }
    return proved_finds();
  }

 private:
  [[nodiscard]] Rules bred(std::int64_t number) const {
    Random random(RandomKey(plan_.seed, "explore"), static_cast<std::uint32_t>(number));
    if (plan_.favorite)
      return space_.varied(*plan_.favorite, 0.03 + 0.07 * random.fraction(), random);
    if (number < plan_.takes / 4 || archive_.empty()) return space_.any(random);
    Rules child = archive_.parent(random);
    if (random.fraction() < 0.25)
      child = RuleSpace::crossed(std::move(child), archive_.parent(random), random);
    return space_.varied(std::move(child), 0.04 + 0.12 * random.fraction(), random);
  }

  /// Calls `observe` with a new simulation of the scene. A world that diverges counts as dead.
  template <class Watch>
  static void take(const Scene& scene, const Watch& watch) {
    Simulation simulation(scene, {.threads = 1}, native_host());
    simulation.start();
    try {
      watch(simulation);
    } catch (const InputError&) {
      throw;
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
    }
  }

  Candidate tried(Rules rules) {
    Candidate candidate{std::move(rules)};
    take(space_.with(candidate.rules, small_), [&](Simulation& simulation) {
      const Glimpse early = glimpse_at(kScoredSteps * 6 / 10, simulation, space_.reach());
      if (early.texture.packing > kTightPacking) return;
      candidate.appraisal = {early, glimpse_at(kScoredSteps, simulation, space_.reach())};
    });
    note_work(1);
    return candidate;
  }

  /// Checks the world every `kScoringSteps`, so that one that dies costs little.
  std::optional<Find> proved(const Candidate& candidate) {
    std::optional<Find> alive;
    Find find{candidate.rules, candidate.appraisal, space_.with(candidate.rules, large_)};
    take(find.shown, [&](Simulation& simulation) {
      for (std::int64_t step = kScoredSteps; step <= kProvedSteps; step += kScoredSteps) {
        if (!note_work(proof_cost_ * kScoredSteps / kProvedSteps)) return;
        const Glimpse now = glimpse_at(step, simulation, space_.reach());
        if (now.travel < kLeastTravel || now.texture.packing > kMostPacking) return;
        if (step == kPortraitStep) find.portrait = simulation.state();
      }
      alive = std::move(find);
    });
    return alive;
  }

  std::vector<Find> proved_finds() {
    std::vector<Find> finds;
    std::vector<Glimpse> looks;
    while (std::ssize(finds) < plan_.finds && !archive_.empty() && goes_on_) {
      const std::vector<Candidate> next = archive_.take_unlike(looks, plan_.finds - finds.size());
      total_ = done_ + proof_cost_ * std::ssize(next);
      std::vector<std::optional<Find>> outcomes(next.size());
      workers_.for_each(next.size(), 1, [&](std::size_t k) { outcomes[k] = proved(next[k]); });
      for (std::optional<Find>& outcome : outcomes) {
        if (!outcome) continue;
        looks.push_back(outcome->appraisal.look);
        finds.push_back(std::move(*outcome));
      }
    }
    return finds;
  }

  bool note_work(std::int64_t amount) {
    const std::scoped_lock lock(mutex_);
    done_ += amount;
    goes_on_ = goes_on_ && progress_(done_, total_);
    return goes_on_;
  }

  const RuleSpace& space_;
  const SearchPlan& plan_;
  const Workers& workers_;
  const SearchProgress& progress_;
  Scene small_;
  Scene large_;
  Archive archive_;
  std::int64_t proof_cost_;  ///< in scoring runs
  std::int64_t total_;
  std::int64_t done_ = 0;
  std::atomic<bool> goes_on_ = true;
  std::mutex mutex_;
};

}  // namespace

std::vector<Find> search(const Scene& scene, const RuleSpace& space, const SearchPlan& plan,
                         const Workers& workers, const SearchProgress& progress) {
  return Search(scene, space, plan, workers, progress).run();
}

}  // namespace shoal::core
