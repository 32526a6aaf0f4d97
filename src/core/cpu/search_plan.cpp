#include "core/cpu/search_plan.hpp"

#include <algorithm>
#include <map>

#include "core/cpu/search/row_windows.hpp"

namespace shoal::core::cpu {
namespace {

/// A block of species pairs, and the method that sums it.
struct Block : PairBlock {
  const ActiveBehavior* active;
  bool is_search = true;
  bool is_long_range = false;
  std::size_t knn_count = 0;
};

/// How many agents a radius search examines for each actor, if they fill the world evenly.
double expected_candidates(const Block& block, const World& world,
                           const SpeciesCounts& species_counts) {
  double fraction = 1;
  for (int axis = 0; axis < world.dimensions; ++axis) {
    fraction *= std::min(1.0, 3 * block.radius / world.size[axis]);
  }
  return fraction * population(block.neighbors, species_counts);
}

/// The k of a k-nearest search, or 0 for a radius search. A law that needs only its nearest few
/// works with either. It gets a tree if trees are built anyway, or if a radius search would examine
/// very many pairs.
std::size_t knn_count_for(const Block& block, bool has_trees, const World& world,
                          const SpeciesCounts& species_counts) {
  const LawData& law = *block.active->law;
  if (law.enough_neighbors == 0) return law.neighbors;
  constexpr double kFew = 256;
  const bool is_wide = std::min(population(block.actors, species_counts),
                                expected_candidates(block, world, species_counts)) > kFew;
  return has_trees || is_wide ? law.enough_neighbors : 0;
}

void add_blocks(const ActiveBehavior& active, bool has_trees, const World& world,
                const SpeciesCounts& species_counts, std::vector<Block>& blocks) {
  Block unsplit{single_block(active, species_counts), &active};
  if (population(unsplit.actors, species_counts) == 0) return;
  const bool has_neighbors = population(unsplit.neighbors, species_counts) > 0;
  unsplit.is_long_range = has_neighbors && active.law->tolerance;
  unsplit.is_search = has_neighbors && !unsplit.is_long_range;
  unsplit.knn_count =
      unsplit.is_search ? knn_count_for(unsplit, has_trees, world, species_counts) : 0;
  if (!unsplit.is_search || unsplit.knn_count > 0) {
    blocks.push_back(unsplit);
    return;
  }
  for (const PairBlock& part : split_by_radius(active, species_counts))
    blocks.push_back({part, &active});
}

Pass make_pass(const Block& block, std::size_t active, const SpeciesCounts& species_counts) {
  const std::size_t species = species_counts.size();
  const Behavior& behavior = *block.active->behavior;
  const LawData& law = *block.active->law;
  Pass pass{.behavior_index = active, .is_actor = SpeciesTable(1, species)};
  pass.is_actor.fill(0, [&](std::size_t s) { return block.actors[s]; });
  if (behavior.type->kind == LawKind::kRaycast) {
    pass.rays.resize(law.points.size(), 3);
    for (std::size_t k = 0; k < law.points.size(); ++k) pass.rays.set(k, to_vec3d(law.points[k]));
  }
  if (block.is_long_range) {
    pass.actors = block.actors;
    pass.sources = block.neighbors;
  }
  if (!block.is_search) return pass;

  pass.search_radius = static_cast<float>(std::max(block.radius, kPositive.low) * (1 + 1e-4));
  pass.knn_count = block.knn_count;
  pass.radius_squared = static_cast<float>(block.radius * block.radius);
  pass.pair_fields = law.pair_fields.size();
  pass.pairs = SpeciesTable(species * law.pair_fields.size(), species);
  // Non-acting species copy an acting one, to make as many rows as possible uniform.
  const auto is_acting = [&](SpeciesId s) { return block.actors[s] != 0 && species_counts[s] > 0; };
  std::vector<std::size_t> row_of(
      species, std::ranges::find_if(behavior.actors, is_acting) - behavior.actors.begin());
  for (std::size_t row = 0; row < behavior.actors.size(); ++row) {
    if (is_acting(behavior.actors[row])) row_of[behavior.actors[row]] = row;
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

void use_half_shell(Pass& pass) {
  const std::size_t species = pass.pairs.species();
  pass.is_half_shell = true;
  pass.reverse_pairs = SpeciesTable(species * pass.pair_fields, species);
  for (std::size_t other = 0; other < species; ++other) {
    for (std::size_t field = 0; field < pass.pair_fields; ++field) {
      pass.reverse_pairs.fill(other * pass.pair_fields + field, [&](std::size_t s) {
        return pass.pairs.row(s * pass.pair_fields + field)[other];
      });
    }
  }
}

/// Whether a structure over `members` can order the block's actors. They only need to come in
/// compact groups in which most lanes are active.
bool are_mostly_actors(const SpeciesMask& members, const Block& block,
                       const SpeciesCounts& species_counts) {
  return std::ranges::equal(block.actors, members, std::less_equal<>()) &&
         population(members, species_counts) <= 1.25 * population(block.actors, species_counts);
}

void plan_trees(const std::vector<Block>& blocks, const SpeciesCounts& species_counts, Plan& plan) {
  std::vector<SpeciesMask>& trees = plan.trees;
  const auto for_neighbors = [&](const Block& block) {
    return std::ranges::find(trees, block.neighbors);
  };
  const auto for_actors = [&](const Block& block) {
    if (block.actors == block.neighbors) return for_neighbors(block);
    return std::ranges::find_if(trees, [&](const SpeciesMask& members) {
      return are_mostly_actors(members, block, species_counts);
    });
  };
  for (const Block& block : blocks) {
    if (block.knn_count > 0 && for_neighbors(block) == trees.end())
      trees.push_back(block.neighbors);
  }
  for (const Block& block : blocks) {
    if (block.knn_count > 0 && for_actors(block) == trees.end()) trees.push_back(block.actors);
  }
  const auto size_of = [&](const SpeciesMask& members) {
    return population(members, species_counts);
  };
  std::ranges::stable_sort(trees, std::greater<>(), size_of);
  for (std::size_t k = 0; k < blocks.size(); ++k) {
    if (blocks[k].knn_count == 0) continue;
    plan.passes[k].neighbor_index = for_neighbors(blocks[k]) - trees.begin();
    plan.passes[k].actor_index = for_actors(blocks[k]) - trees.begin();
  }
  plan.sorts_for_tree = !trees.empty() && (plan.cell_lists.empty() ||
                                           size_of(trees[0]) > size_of(plan.cell_lists[0].members));
}

/// Assigns cell lists to passes, sharing each among all the passes that it suits.
class CellListChooser {
 public:
  CellListChooser(const World& world, const SpeciesCounts& species_counts,
                  std::vector<CellListPlan>& cell_lists)
      : world_(world), species_counts_(species_counts), cell_lists_(cell_lists) {}

  /// In units of one pair interaction, including a fixed overhead per actor.
  [[nodiscard]] double cost(const Block& block) const {
    return population(block.actors, species_counts_) *
           (50 + expected_candidates(block, world_, species_counts_));
  }

  /// Rows much narrower than the search radius take many lookups, which is affordable only with few
  /// actors.
  std::size_t for_neighbors(const Block& block, double search_radius) {
    return find_or_add({block.neighbors, search_radius}, [&](const CellListPlan& list) {
      const double across = 2 * search_radius / list.row_width + 1;
      const double lookups = population(block.actors, species_counts_) *
                             (world_.dimensions == 3 ? across * across : across);
      return list.members == block.neighbors && list.row_width <= 2 * search_radius &&
             (search_radius <= 2 * list.row_width ||
              lookups <= population(list.members, species_counts_));
    });
  }

  std::size_t for_actors(const Block& block, double search_radius) {
    return find_or_add({block.actors, search_radius}, [&](const CellListPlan& list) {
      return are_mostly_actors(list.members, block, species_counts_) &&
             list.row_width <= 2 * search_radius;
    });
  }

 private:
  template <class Suits>
  std::size_t find_or_add(CellListPlan wanted, const Suits& is_suitable) {
    const auto found = std::ranges::find_if(cell_lists_, is_suitable);
    const auto index = static_cast<std::size_t>(found - cell_lists_.begin());
    if (found == cell_lists_.end()) cell_lists_.push_back(std::move(wanted));
    return index;
  }

  const World& world_;
  const SpeciesCounts& species_counts_;
  std::vector<CellListPlan>& cell_lists_;
};

}  // namespace

Plan make_plan(const World& world, std::span<const ActiveBehavior> active_behaviors,
               const SpeciesCounts& species_counts) {
  std::vector<Block> blocks;
  const bool has_trees = std::ranges::any_of(
      active_behaviors, [](const ActiveBehavior& active) { return active.law->neighbors > 0; });
  for (const ActiveBehavior& active : active_behaviors)
    add_blocks(active, has_trees, world, species_counts, blocks);

  Plan plan;
  CellListChooser chooser(world, species_counts, plan.cell_lists);
  std::multimap<double, std::size_t, std::greater<>> searches_by_cost;
  for (const Block& block : blocks) {
    if (block.is_search && block.knn_count == 0) {
      searches_by_cost.emplace(chooser.cost(block), plan.passes.size());
    }
    plan.passes.push_back(make_pass(block, block.active - active_behaviors.data(), species_counts));
  }
  for (const auto& [cost, index] : searches_by_cost) {
    const Block& block = blocks[index];
    Pass& pass = plan.passes[index];
    // The first cell list sorts the state in place, so give it to the more numerous side.
    const bool actors_first =
        population(block.actors, species_counts) > population(block.neighbors, species_counts);
    if (actors_first) chooser.for_actors(block, pass.search_radius);
    pass.neighbor_index = chooser.for_neighbors(block, pass.search_radius);
    pass.actor_index = chooser.for_actors(block, pass.search_radius);
    if (pass.actor_index != pass.neighbor_index) {
      plan.cell_lists[pass.actor_index].may_widen = false;
    } else if (block.active->behavior->type->is_central_force &&
               minimum_image_sides(world, pass.search_radius) == Float3{}) {
      use_half_shell(pass);
    }
  }
  plan_trees(blocks, species_counts, plan);
  return plan;
}

}  // namespace shoal::core::cpu
