#include "gpu/backend/pass_plan.hpp"

#include <algorithm>
#include <bit>

#include "gpu/backend/code_shader.hpp"

namespace shoal::gpu::backend {

#define SHOAL_BEHAVIOR(name, law) CompiledLaw law##_law();
#include <behaviors.inl>
#undef SHOAL_BEHAVIOR

namespace {

constexpr std::array kLaws = {
#define SHOAL_BEHAVIOR(name, law) law##_law,
#include <behaviors.inl>
#undef SHOAL_BEHAVIOR
};

Method method_of(const ActiveBehavior& active) {
  if (active.behavior->type->kind == LawKind::kRaycast) return Method::kRaycast;
  if (active.behavior->neighbors.empty()) return Method::kUnary;
  if (active.law->tolerance) return Method::kLongRange;
  return active.law->neighbors > 0 || active.law->enough_neighbors > 0 ? Method::kKnn
                                                                       : Method::kGrid;
}

/// The counts to plan for. Any species may gain agents, and one that starts empty is assumed to
/// gain many. Emitter totals cannot be used, because they depend on the length of the run.
SpeciesCounts assumed_counts(const Model& model) {
  constexpr std::int64_t kMany = 10'000;
  SpeciesCounts species_counts;
  for (const Species& species : model.species) {
    species_counts.push_back(species.count > 0 ? species.count
                                               : std::max(model.agent_count(), kMany));
  }
  return species_counts;
}

std::size_t add_table(std::vector<word>& tables, const SpeciesMask& species) {
  tables.insert(tables.end(), species.begin(), species.end());
  return (tables.size() - species.size()) * sizeof(word);
}

void add_tables(Pass& pass, const LawData& law, std::vector<word>& tables) {
  pass.actors_table = add_table(tables, pass.block.actors);
  pass.obstacles_table = tables.size() * sizeof(word);
  if (law.searches_surfaces()) {
    tables.insert(tables.end(), law.obstacles.begin(), law.obstacles.end());
    pass.obstacles = law.obstacles.size();
  }
  pass.guides = law.guides;
  pass.points_table = tables.size() * sizeof(word);
  for (const Vec3 point : law.all_points()) {
    for (const float part : {point.x, point.y, point.z})
      tables.push_back(std::bit_cast<word>(part));
  }

  const std::size_t first = tables.size();
  const std::size_t species = pass.block.actors.size();
  const Behavior& behavior = *pass.behavior;
  pass.pairs_table = first * sizeof(word);
  if (pass.method != Method::kGrid && pass.method != Method::kKnn) return;
  tables.resize(first + species * species * pass.law.pair_size);
  for (std::size_t row = 0; row < behavior.actors.size(); ++row) {
    for (std::size_t column = 0; column < behavior.neighbors.size(); ++column) {
      const std::size_t pair = behavior.actors[row] * species + behavior.neighbors[column];
      for (std::size_t field = 0; field < law.pair_fields.size(); ++field) {
        tables[first + pair * pass.law.pair_size + field] =
            std::bit_cast<word>(static_cast<float>(pass.block.pair_field(law, field, row, column)));
      }
    }
  }
}

/// A grid is reused for any search radius down to half its cell width.
std::size_t find_or_add(std::vector<IndexPlan>& indexes, const IndexPlan& wanted) {
  const auto found = std::ranges::find_if(indexes, [&](const IndexPlan& index) {
    if (index.members != wanted.members) return false;
    if (!index.cell_width || !wanted.cell_width) return index.cell_width == wanted.cell_width;
    return *wanted.cell_width <= *index.cell_width && *index.cell_width < 2 * *wanted.cell_width;
  });
  const auto position = static_cast<std::size_t>(found - indexes.begin());
  if (found == indexes.end()) indexes.push_back(wanted);
  return position;
}

void choose_searches(std::vector<Pass>& passes, std::vector<IndexPlan>& indexes) {
  std::vector<Pass*> by_radius;
  for (Pass& pass : passes) {
    if (pass.method != Method::kUnary && pass.method != Method::kRaycast)
      by_radius.push_back(&pass);
  }
  std::ranges::stable_sort(by_radius, std::greater<>(), &Pass::search_radius);
  for (Pass* pass : by_radius) {
    IndexPlan wanted{pass->block.neighbors};
    if (pass->method == Method::kGrid) wanted.cell_width = pass->search_radius();
    pass->neighbor_index = find_or_add(indexes, wanted);
    if (pass->method == Method::kLongRange)
      pass->actor_index = find_or_add(indexes, {pass->block.actors});
  }
}

/// Orders the actors spatially, so that adjacent invocations read the same neighbors and obstacles.
void choose_actor_index(Pass& pass, const std::vector<IndexPlan>& indexes) {
  if (pass.actor_index || pass.method == Method::kUnary) return;
  for (std::size_t k = 0; k < indexes.size(); ++k) {
    if (!std::ranges::equal(pass.block.actors, indexes[k].members, std::less_equal<>())) continue;
    if (!pass.actor_index || k == pass.neighbor_index) pass.actor_index = k;
  }
}

}  // namespace

Plan::Plan(const Model& model, std::span<const ActiveBehavior> active_behaviors)
    : has_deaths(model.has_lifespans()) {
  const SpeciesCounts species_counts = assumed_counts(model);
  for (const ActiveBehavior& active : active_behaviors) {
    const Behavior& behavior = *active.behavior;
    has_heading_rules |= behavior.is_heading_rule();
    has_deaths |= behavior.may_kill();
    has_parents |= behavior.writes(language::Target::kOffspring);
    has_weights |= behavior.is_weighted;
    changes_species |= behavior.writes(language::Target::kSpecies);
    changes_attributes |= behavior.writes(language::Target::kAttribute);
    std::optional<CompiledLaw> code;
    if (behavior.program) {
      code = compile_program(*behavior.program);
      temporaries = std::max<std::size_t>(temporaries, behavior.program->temporaries);
    }
    const CompiledLaw law =
        behavior.type->kind == LawKind::kCode ? code.value() : kLaws[index_of(*behavior.type)]();
    const Method method = method_of(active);
    for (const PairBlock& block : method == Method::kGrid
                                      ? split_by_radius(active, species_counts)
                                      : std::vector{single_block(active, species_counts)}) {
      Pass pass{.behavior_index = static_cast<std::size_t>(&active - active_behaviors.data()),
                .behavior = &behavior,
                .law = law,
                .code = std::exchange(code, std::nullopt),
                .method = method,
                .block = block,
                .knn_count = static_cast<word>(
                    std::max(active.law->neighbors, active.law->enough_neighbors)),
                .points = static_cast<word>(active.law->all_points().size())};
      add_tables(pass, *active.law, tables);
      passes.push_back(std::move(pass));
    }
  }
  choose_searches(passes, indexes);
  for (Pass& pass : passes) choose_actor_index(pass, indexes);
  for (IndexPlan& index : indexes) index.members_table = add_table(tables, index.members);
  const auto members = [&](const IndexPlan& index) {
    return population(index.members, species_counts);
  };
  largest_index = std::ranges::max_element(indexes, {}, members) - indexes.begin();
}

}  // namespace shoal::gpu::backend
