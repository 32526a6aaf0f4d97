#pragma once

#include <map>

#include "core/base/serialization.hpp"
#include "core/model/step/backend.hpp"
#include "core/sim/sites/formation.hpp"

namespace shoal::core {

/// Gives agents their perches and their points of a formation. That takes all agents at once, so it
/// runs on the host, between steps: when a behavior starts or its shape is edited, and when agents
/// have been added.
class SitePlanner {
 public:
  /// For a run's first agents. It refuses a scene that any behavior, however late, has no room in.
  /// With `places_agents`, it seats those that start perched, and stands walkers on their ground.
  void start(const SiteContext& context, bool places_agents, State& state,
             std::set<std::string>& notes);
  /// For an edited scene. It refuses as `start` does, but only for the behaviors that changed.
  void revise(const SiteContext& context, State& state, std::set<std::string>& notes);

  /// Forgets the behaviors that have ended. Returns whether `update` must run before the next step.
  bool is_due(const Model& model, const StateInfo& now);
  /// Agents that find no room get a note, and stay free.
  void update(const SiteContext& context, State& state, std::set<std::string>& notes);
  /// Makes `update` due at once. Agents that the scene itself adds wait for the next half second.
  void mark_added();

  /// Null if the behavior has none. See `Formation::law_points`.
  [[nodiscard]] std::shared_ptr<const std::vector<Vec3>> points_of(const SiteContext& context,
                                                                   const Behavior& behavior,
                                                                   double time) const;

  void save(Chunks& chunks) const;
  void restore(const Model& model, const Chunks& chunks);

 private:
  static constexpr std::uint64_t kOutOfDate = UINT64_MAX;

  /// What was last done for an active behavior.
  struct Record {
    std::string signature;  ///< of all that its sites depend on
    std::uint64_t next_id = kOutOfDate;
    Formation formation;
  };

  /// Returns a message if some agents found no room.
  static std::optional<std::string> assign(const SiteContext& context, const Behavior& behavior,
                                           Record& record, State& state);

  std::map<std::string, Record, std::less<>> records_;  ///< by the behavior's name
};

}  // namespace shoal::core
