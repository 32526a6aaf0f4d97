#include "cli/explore/rule_search.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>

#include "api/native_host.hpp"
#include "core/model/compile/compile.hpp"
#include "core/scene/scale_to_agents.hpp"

namespace shoal::cli {
namespace {

/// A larger world is scaled down to these agent counts, at the same density.
constexpr std::int64_t kScoringAgents = 800;
constexpr std::int64_t kValidationAgents = 2000;
/// Clusters keep merging over time, so the validation run allows tighter packing.
constexpr double kMaxPacking = 3 * kTightPacking;
constexpr std::int64_t kThumbnailStep = 2 * kScoringSteps;
/// Candidates bred from one state of the archive. Fixed, so that the thread count has no effect.
constexpr std::int64_t kGenerationSize = 24;

Scene scale_down(Scene scene, std::int64_t agents) {
  const Model model = compile(scene);
  if (model.peak_agents() > agents && model.world.agents.empty())
    scale_to_agents(scene, agents, "explore");
  scene.set("time.warmup", 0, "explore");
  return scene;
}

class RuleSearch {
 public:
  RuleSearch(const Scene& scene, const RuleSpace& space, const RuleSearchConfig& config,
             const ThreadPool& workers, const SearchProgress& progress)
      : space_(space),
        config_(config),
        workers_(workers),
        progress_(progress),
        scoring_scene_(scale_down(scene, kScoringAgents)),
        validation_scene_(scale_down(scene, kValidationAgents)),
        validation_cost_(kValidationSteps / kScoringSteps *
                         (1 + compile(validation_scene_).peak_agents()) /
                         (1 + compile(scoring_scene_).peak_agents())),
        total_(config.run_count + validation_cost_ * config.result_count) {}

  std::vector<RuleSearchResult> run() {
    report_progress(0);
    for (std::int64_t first = 0; first < config_.run_count && is_running_;
         first += kGenerationSize) {
      std::vector<RuleCandidate> generation(std::min(kGenerationSize, config_.run_count - first));
      workers_.for_each(generation.size(), 1, [&](std::size_t k) {
        if (is_running_) generation[k] = evaluate(breed(first + static_cast<std::int64_t>(k)));
      });
      for (RuleCandidate& candidate : generation) archive_.insert_if_better(std::move(candidate));
    }
    return validate_elites();
  }

 private:
  [[nodiscard]] LifeRules breed(std::int64_t number) const {
    Random random(RandomKey(config_.seed, "explore"), static_cast<std::uint32_t>(number));
    if (config_.parent)
      return space_.mutate(*config_.parent, 0.03 + 0.07 * random.uniform(), random);
    if (number < config_.run_count / 4 || archive_.empty()) return space_.random_rules(random);
    LifeRules child = archive_.select_parent(random);
    if (random.uniform() < 0.25)
      child = RuleSpace::crossover(std::move(child), archive_.select_parent(random), random);
    return space_.mutate(std::move(child), 0.04 + 0.12 * random.uniform(), random);
  }

  /// Calls `observe` with a new simulation of the scene. A world that diverges counts as dead.
  template <class Observer>
  static void simulate(const Scene& scene, const Observer& observe) {
    Simulation simulation(scene, {.threads = 1}, api::native_host());
    simulation.start();
    try {
      observe(simulation);
    } catch (const InputError&) {
      throw;
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
    }
  }

  RuleCandidate evaluate(LifeRules rules) {
    RuleCandidate candidate{std::move(rules)};
    simulate(space_.apply(candidate.rules, scoring_scene_), [&](Simulation& simulation) {
      const WorldSample early =
          run_and_sample(kScoringSteps * 6 / 10, simulation, space_.mean_radius());
      if (early.descriptor.packing > kTightPacking) return;
      candidate.fitness = {early, run_and_sample(kScoringSteps, simulation, space_.mean_radius())};
    });
    report_progress(1);
    return candidate;
  }

  /// Checks the world every `kScoringSteps`, so that one that dies costs little.
  std::optional<RuleSearchResult> validate(const RuleCandidate& candidate) {
    std::optional<RuleSearchResult> alive;
    RuleSearchResult result{candidate.rules, candidate.fitness,
                            space_.apply(candidate.rules, validation_scene_)};
    simulate(result.scene, [&](Simulation& simulation) {
      for (std::int64_t step = kScoringSteps; step <= kValidationSteps; step += kScoringSteps) {
        if (!report_progress(validation_cost_ * kScoringSteps / kValidationSteps)) return;
        const WorldSample now = run_and_sample(step, simulation, space_.mean_radius());
        if (now.travel < kMinTravel || now.descriptor.packing > kMaxPacking) return;
        if (step == kThumbnailStep) result.thumbnail_state = simulation.state();
      }
      alive = std::move(result);
    });
    return alive;
  }

  std::vector<RuleSearchResult> validate_elites() {
    std::vector<RuleSearchResult> results;
    std::vector<WorldSample> samples;
    while (std::ssize(results) < config_.result_count && !archive_.empty() && is_running_) {
      const std::vector<RuleCandidate> next =
          archive_.extract_diverse(samples, config_.result_count - results.size());
      total_ = done_ + validation_cost_ * std::ssize(next);
      std::vector<std::optional<RuleSearchResult>> outcomes(next.size());
      workers_.for_each(next.size(), 1, [&](std::size_t k) { outcomes[k] = validate(next[k]); });
      for (std::optional<RuleSearchResult>& outcome : outcomes) {
        if (!outcome) continue;
        samples.push_back(outcome->fitness.sample);
        results.push_back(std::move(*outcome));
      }
    }
    return results;
  }

  bool report_progress(std::int64_t amount) {
    const std::scoped_lock lock(mutex_);
    done_ += amount;
    is_running_ = is_running_ && progress_(done_, total_);
    return is_running_;
  }

  const RuleSpace& space_;
  const RuleSearchConfig& config_;
  const ThreadPool& workers_;
  const SearchProgress& progress_;
  Scene scoring_scene_;
  Scene validation_scene_;
  EliteArchive archive_;
  std::int64_t validation_cost_;  ///< in scoring runs
  std::int64_t total_;
  std::int64_t done_ = 0;
  std::atomic<bool> is_running_ = true;
  std::mutex mutex_;
};

}  // namespace

std::vector<RuleSearchResult> search_rules(const Scene& scene, const RuleSpace& space,
                                           const RuleSearchConfig& config,
                                           const ThreadPool& workers,
                                           const SearchProgress& progress) {
  return RuleSearch(scene, space, config, workers, progress).run();
}

}  // namespace shoal::cli
