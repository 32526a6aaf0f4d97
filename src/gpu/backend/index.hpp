#pragma once

#include "gpu/backend/plan.hpp"
#include "gpu/backend/sorter.hpp"

namespace shoal::core::vulkan {

/// The device's agents in one step, with the host's upper bounds on their numbers.
struct Crowd {
  Columns columns;
  std::size_t most = 0;
  const Census& most_by_species;

  [[nodiscard]] std::size_t most_of(const SpeciesSet& set) const {
    return std::min(most, static_cast<std::size_t>(population(set, most_by_species)));
  }
};

/// A hashed grid or an implicit BVH over some species. The host's bound on the agent count sets its
/// table sizes, but never the order in which a search visits neighbors.
class DeviceIndex {
 public:
  /// An upper bound, since table sizes are rounded up to powers of two or four.
  static std::size_t bytes_per_agent(const IndexPlan& plan);

  /// `tables` is the device address of `Plan::tables`.
  void build(Dispatcher& dispatcher, Sorter& sorter, const World& world, const IndexPlan& plan,
             Address tables, const Crowd& crowd);

  [[nodiscard]] const Index& index() const { return job_.index; }
  [[nodiscard]] const Grid& grid() const { return job_.grid; }
  [[nodiscard]] const Tree& tree() const { return job_.tree; }
  /// An upper bound on the number of members.
  [[nodiscard]] std::size_t most() const { return most_; }
  /// The world's side on each axis where a search must take the minimum image; else 0.
  [[nodiscard]] Vec3 folds() const { return folds_; }

 private:
  struct Builder;

  void build_grid(const Builder& builder, const World& world, double width);
  void build_tree(const Builder& builder, bool has_outsiders);

  IndexJob job_{};
  std::size_t most_ = 0;
  Vec3 folds_;
  gpu::Buffer count_;
  gpu::Buffer positions_;
  gpu::Buffer headings_;
  gpu::Buffer starts_;
  gpu::Buffer bounds_;
  gpu::Buffer boxes_;
  gpu::Buffer lumps_;
};

}  // namespace shoal::core::vulkan
