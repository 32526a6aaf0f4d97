#pragma once

#include "gpu/backend/pass_plan.hpp"
#include "gpu/backend/radix_sorter.hpp"

namespace shoal::gpu::backend {

/// The device's agents in one step, with the host's upper bounds on their numbers.
struct StateView {
  Columns columns;
  std::size_t max_count = 0;
  const SpeciesCounts& max_by_species;

  [[nodiscard]] std::size_t max_count_of(const SpeciesMask& species) const {
    return std::min(max_count, static_cast<std::size_t>(population(species, max_by_species)));
  }
};

/// A hashed grid or an implicit BVH over some species. The host's bound on the agent count sets its
/// table sizes, but never the order in which a search visits neighbors.
class SpatialIndex {
 public:
  /// An upper bound, since table sizes are rounded up to powers of two or four.
  static std::size_t bytes_per_agent(const IndexPlan& plan);

  /// Sizes the buffers for one step, and starts the sorter. `tables` is the device address of
  /// `Plan::tables`.
  void prepare(Dispatcher& dispatcher, RadixSorter& sorter, const World& world,
               const IndexPlan& plan, Address tables, const StateView& view);
  /// Builds up to MAX_JOBS prepared indexes in the same dispatches, each with its sorter.
  static void build(Dispatcher& dispatcher, std::span<SpatialIndex> indexes,
                    std::span<RadixSorter> sorters, int dimensions, std::size_t agents);

  /// All the agents, with the members first and in order. Valid until its sorter starts again.
  [[nodiscard]] Items order() const { return job_.items; }
  [[nodiscard]] const SortedAgents& sorted() const { return job_.sorted; }
  [[nodiscard]] const Grid& grid() const { return job_.grid; }
  [[nodiscard]] const Tree& tree() const { return job_.tree; }
  /// An upper bound on the number of members.
  [[nodiscard]] std::size_t max_count() const { return max_count_; }
  /// The world's side on each axis where a search must take the minimum image; else 0.
  [[nodiscard]] Vec3 wrap_sides() const { return wrap_sides_; }

 private:
  /// These two return the range of key bits to sort by.
  IndexRange prepare_grid(Dispatcher& dispatcher, const World& world, double width);
  IndexRange prepare_tree(Dispatcher& dispatcher, const World& world, bool has_non_members);
  [[nodiscard]] word top_level() const;

  IndexJob job_{};
  std::size_t max_count_ = 0;
  Vec3 wrap_sides_;
  Buffer count_;
  Buffer positions_;
  Buffer headings_;
  Buffer starts_;
  Buffer member_sample_;
  Buffer splitters_;
  Buffer boxes_;
  Buffer multipoles_;
};

}  // namespace shoal::gpu::backend
