#pragma once

#include <cstdint>
#include <optional>

#include "core/cpu/search/index.hpp"

namespace shoal::core::cpu {

/// Sorts agents along Hilbert's curve, one span at a time, and only as finely as it is asked to. So
/// a clump of any size and any distance from the rest is sorted as well as an even cloud.
class CurveOrder {
 public:
  /// Lists the agents that belong, as one span. `state` must last as long as this is used.
  void assign(const State& state, const SpeciesSet& members, const Workers& workers);

  [[nodiscard]] std::size_t size() const { return entries_.size(); }
  [[nodiscard]] std::uint32_t place(std::size_t i) const { return entries_[i].place; }

  /// Cuts a span, or a part that an earlier cut gave, in two along a plane. Returns where the
  /// second part starts, or nothing if its agents all coincide. Threads may cut different spans.
  std::optional<std::size_t> cut(Span span, const Workers& workers);
  /// Gives a part that will be cut no further an order that follows from its positions and ids.
  void settle(Span span);
  /// Sorts a span right through.
  void sort_fully(Span span, const Workers& workers);

 private:
  struct Entry {
    std::uint32_t key;
    std::uint32_t place;
  };

  template <int D>
  bool assign_keys(Span span, const Workers& workers);
  void sort(Span span, const Workers& workers);

  const State* state_ = nullptr;
  Column<Entry> entries_;
  Column<Entry> scratch_;
};

}  // namespace shoal::core::cpu
