#include "core/cpu/plan.hpp"

#include <algorithm>
#include <map>

namespace shoal::core::cpu {
namespace {

/// A block of species pairs, and the method that sums it.
struct Block : PairBlock {
  const Act* act;
  bool is_search = true;
  bool is_field = false;
  std::size_t nearest = 0;
};

/// The k of a k-nearest search, or 0 for a radius search. A law that uses only its nearest neighbor
/// works with either. It gets a tree if trees are built anyway, or if a radius search would examine
/// very many pairs.
std::size_t nearest_for(const Block& block, bool has_trees, const World& world,
                        const Census& census) {
  const LawData& law = *block.act->law;
  if (!law.heeds_only_nearest) return law.neighbors;
  constexpr double kFew = 256;
  const bool is_vast =
      law.longest_radius() > world.shortest_side() / 2 &&
      std::min(population(block.actors, census), population(block.neighbors, census)) > kFew;
  return has_trees || is_vast ? 1 : 0;
}

void add_blocks(const Act& act, bool has_trees, const World& world, const Census& census,
                std::vector<Block>& blocks) {
  Block whole{whole_block(act, census), &act};
  if (population(whole.actors, census) == 0) return;
  const bool has_neighbors = population(whole.neighbors, census) > 0;
  whole.is_field = has_neighbors && act.law->tolerance;
  whole.is_search = has_neighbors && !whole.is_field;
  whole.nearest = whole.is_search ? nearest_for(whole, has_trees, world, census) : 0;
  if (!whole.is_search || whole.nearest > 0) {
    blocks.push_back(whole);
    return;
  }
  for (const PairBlock& part : split_by_radius(act, census)) blocks.push_back({part, &act});
}

Pass make_pass(const Block& block, std::size_t act, const Census& census) {
  const std::size_t species = census.size();
  const Behavior& behavior = *block.act->behavior;
  const LawData& law = *block.act->law;
  Pass pass{.act = act, .acts = SpeciesTable(1, species)};
  pass.acts.fill(0, [&](std::size_t s) { return block.actors[s]; });
  if (behavior.type->kind == LawKind::kSight) {
    pass.rays.resize(law.points.size(), 3);
    for (std::size_t k = 0; k < law.points.size(); ++k) pass.rays.set(k, to_point(law.points[k]));
  }
  if (block.is_field) {
    pass.actors = block.actors;
    pass.sources = block.neighbors;
  }
  if (!block.is_search) return pass;

  pass.reach = static_cast<float>(std::max(block.radius, kPositive.low) * (1 + 1e-4));
  pass.neighbors = block.nearest;
  pass.radius_squared = static_cast<float>(block.radius * block.radius);
  pass.pair_fields = law.pair_fields.size();
  pass.pairs = SpeciesTable(species * law.pair_fields.size(), species);
  // Non-acting species copy an acting one, to make as many rows as possible uniform.
  const auto acts = [&](SpeciesId s) { return block.actors[s] != 0 && census[s] > 0; };
  std::vector<std::size_t> row_of(
      species, std::ranges::find_if(behavior.actors, acts) - behavior.actors.begin());
  for (std::size_t row = 0; row < behavior.actors.size(); ++row) {
    if (acts(behavior.actors[row])) row_of[behavior.actors[row]] = row;
  }
  for (std::size_t column = 0; column < behavior.neighbors.size(); ++column) {
    for (std::size_t field = 0; field < pass.pair_fields; ++field) {
      pass.pairs.fill(behavior.neighbors[column] * pass.pair_fields + field, [&](std::size_t s) {
        return block.pair_field(law, field, row_of[s], column);
      });
    }
  }
  return pass;
}

/// Whether a structure over `members` can order the block's actors. They only need to come in
/// compact groups in which most lanes are active.
bool mostly_act(const SpeciesSet& members, const Block& block, const Census& census) {
  return std::ranges::equal(block.actors, members, std::less_equal<>()) &&
         population(members, census) <= 1.25 * population(block.actors, census);
}

void plan_trees(const std::vector<Block>& blocks, const Census& census, Plan& plan) {
  std::vector<SpeciesSet>& trees = plan.trees;
  const auto for_neighbors = [&](const Block& block) {
    return std::ranges::find(trees, block.neighbors);
  };
  const auto for_actors = [&](const Block& block) {
    if (block.actors == block.neighbors) return for_neighbors(block);
    return std::ranges::find_if(
        trees, [&](const SpeciesSet& members) { return mostly_act(members, block, census); });
  };
  for (const Block& block : blocks) {
    if (block.nearest > 0 && for_neighbors(block) == trees.end()) trees.push_back(block.neighbors);
  }
  for (const Block& block : blocks) {
    if (block.nearest > 0 && for_actors(block) == trees.end()) trees.push_back(block.actors);
  }
  const auto size_of = [&](const SpeciesSet& members) { return population(members, census); };
  std::ranges::stable_sort(trees, std::greater<>(), size_of);
  for (std::size_t k = 0; k < blocks.size(); ++k) {
    if (blocks[k].nearest == 0) continue;
    plan.passes[k].neighbor_index = for_neighbors(blocks[k]) - trees.begin();
    plan.passes[k].actor_index = for_actors(blocks[k]) - trees.begin();
  }
  plan.sorts_for_tree = !trees.empty() && (plan.indexes.empty() ||
                                           size_of(trees[0]) > size_of(plan.indexes[0].members));
}

/// Assigns cell lists to passes, sharing each among all the passes that it suits.
class IndexChooser {
 public:
  IndexChooser(const World& world, const Census& census, std::vector<IndexPlan>& indexes)
      : world_(world), census_(census), indexes_(indexes) {}

  /// In units of one pair interaction, including a fixed overhead per actor.
  [[nodiscard]] double cost(const Block& block) const {
    double share = 1;
    for (int axis = 0; axis < world_.dimensions; ++axis) {
      share *= std::min(1.0, 3 * block.radius / world_.size[axis]);
    }
    return population(block.actors, census_) * (50 + share * population(block.neighbors, census_));
  }

  /// Rows much narrower than the search radius take many lookups, which is affordable only with few
  /// actors.
  std::size_t for_neighbors(const Block& block, double reach) {
    return find_or_add({block.neighbors, reach}, [&](const IndexPlan& index) {
      const double across = 2 * reach / index.row_width + 1;
      const double lookups =
          population(block.actors, census_) * (world_.dimensions == 3 ? across * across : across);
      return index.members == block.neighbors && index.row_width <= 2 * reach &&
             (reach <= 2 * index.row_width || lookups <= population(index.members, census_));
    });
  }

  std::size_t for_actors(const Block& block, double reach) {
    return find_or_add({block.actors, reach}, [&](const IndexPlan& index) {
      return mostly_act(index.members, block, census_) && index.row_width <= 2 * reach;
    });
  }

 private:
  template <class Suits>
  std::size_t find_or_add(IndexPlan wanted, const Suits& suits) {
    const auto found = std::ranges::find_if(indexes_, suits);
    const auto place = static_cast<std::size_t>(found - indexes_.begin());
    if (found == indexes_.end()) indexes_.push_back(std::move(wanted));
    return place;
  }

  const World& world_;
  const Census& census_;
  std::vector<IndexPlan>& indexes_;
};

}  // namespace

Plan make_plan(const World& world, std::span<const Act> acts, const Census& census) {
  std::vector<Block> blocks;
  const bool has_trees =
      std::ranges::any_of(acts, [](const Act& act) { return act.law->neighbors > 0; });
  for (const Act& act : acts) add_blocks(act, has_trees, world, census, blocks);

  Plan plan;
  IndexChooser chooser(world, census, plan.indexes);
  std::multimap<double, std::size_t, std::greater<>> searches_by_cost;
  for (const Block& block : blocks) {
    if (block.is_search && block.nearest == 0) {
      searches_by_cost.emplace(chooser.cost(block), plan.passes.size());
    }
    plan.passes.push_back(make_pass(block, block.act - acts.data(), census));
  }
  for (const auto& [cost, place] : searches_by_cost) {
    const Block& block = blocks[place];
    Pass& pass = plan.passes[place];
    // The first cell list sorts the state in place, so give it to the more numerous side.
    const bool actors_first =
        population(block.actors, census) > population(block.neighbors, census);
    if (actors_first) chooser.for_actors(block, pass.reach);
    pass.neighbor_index = chooser.for_neighbors(block, pass.reach);
    pass.actor_index = chooser.for_actors(block, pass.reach);
  }
  plan_trees(blocks, census, plan);
  return plan;
}

}  // namespace shoal::core::cpu
