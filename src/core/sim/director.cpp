#include "core/sim/director.hpp"

#include <algorithm>

#include "core/model/behaviors.hpp"

namespace shoal::core {
namespace {

bool have_same_tables(const LawData& a, const LawData& b) {
  return a.radii == b.radii && a.pair_fields == b.pair_fields && a.points == b.points;
}

}  // namespace

const Cue& Director::cue(const Scene& scene, const Model& model, const Stage& stage, double time) {
  const TargetFinder find_target = [&](std::size_t k) { return stage.target(scene, k, time); };
  laws_.resize(model.behaviors.size());
  std::vector<Act> acts;
  for (std::size_t k = 0; k < model.behaviors.size(); ++k) {
    const Behavior& behavior = model.behaviors[k];
    const double fade = behavior.window.strength(time);
    if (fade == 0) continue;
    if (behavior.varies) {
      LawData law = prepare_law(scene, model, behavior, time, find_target);
      if (!have_same_tables(law, laws_[k])) ++cue_.revision;
      laws_[k] = std::move(law);
    }
    acts.push_back({&behavior, behavior.varies ? &laws_[k] : &behavior.law, fade});
  }
  if (!std::ranges::equal(acts, cue_.acts, {}, &Act::behavior, &Act::behavior)) ++cue_.revision;
  cue_.acts = std::move(acts);
  cue_.set = stage.set().view();
  return cue_;
}

}  // namespace shoal::core
