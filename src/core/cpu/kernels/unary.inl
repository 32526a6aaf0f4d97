// Runs a unary law (no neighbor search), one actor per lane. Compiled once per instruction set and
// behavior.

template <class Law>
HWY_INLINE typename Law::Constants load_constants(const LawData& law) {
  return from_fields<typename Law::Constants>([&](std::size_t k)
                                                  HWY_ATTR { return real(law.constants[k]); });
}

HWY_INLINE mask acting_lanes(const Pass& pass, bits species, std::size_t count) {
  return first_lanes(count) && look_up(pass.is_actor, 0, species) > 0.0;
}

/// Accumulates the accelerations of a full vector of agents, starting at index `i`.
template <int D>
HWY_INLINE void add_acceleration(const Job& job, std::size_t i, mask lanes,
                                 const Vector<D>& acceleration) {
  Vector<D> before = load<D>(job.total, i);
  store(select(lanes, before + real(job.active.fade) * acceleration, before), job.total, i);
}

/// Scatters the results of a vector of actors. It must not write the agents on either side, which
/// belong to other threads.
struct ResultWriter {
  const Job& job;
  IndexRange group;
  const std::uint32_t* state_indices;  ///< null if `group` indexes the state directly
  mask acting;

  /// Turns a pair law's sums into its outputs, and accumulates them.
  template <class Law, class... Inputs>
  HWY_INLINE void finish(Law law, Inputs&... inputs) const {
    auto acceleration = law.acceleration(inputs...);
    for (int axis = 0; axis < Law::DIMENSIONS; ++axis) add(acceleration[axis], job.total[axis]);
    if constexpr (requires { &Law::next_bank; })
      add(law.next_bank(inputs...), job.accumulators.bank);
    if constexpr (requires { &Law::is_killed; })
      set_flag(law.is_killed(inputs...), Accumulators::kKilled);
  }

  HWY_INLINE void add(real value, Column<float>& total) const {
    value = real(job.active.fade) * value;
    if (state_indices == nullptr && group.size() == kLanes) {
      const real before = load(&total[group.begin]);
      store(select(acting, before + value, before), &total[group.begin]);
      return;
    }
    std::array<float, kLanes> values;
    store(value, values.data());
    for_lanes(acting, [&](int lane, std::size_t index) { total[index] += values[lane]; });
  }

  HWY_INLINE void set_flag(mask selected, std::uint8_t flag) const {
    for_lanes(acting && selected,
              [&](int, std::size_t index) { job.accumulators.flags[index] |= flag; });
  }

  template <class Action>
  HWY_INLINE void for_lanes(mask selected, const Action& action) const {
    for (std::uint32_t lanes = lane_bits(selected); lanes != 0; lanes &= lanes - 1) {
      const int lane = std::countr_zero(lanes);
      action(lane,
             state_indices != nullptr ? state_indices[group.begin + lane] : group.begin + lane);
    }
  }
};

/// Also runs a pair law that has no neighbors to search, and finishes a long-range law.
template <class Law>
HWY_FLATTEN std::uint64_t run_unary(const Job& job, IndexRange range) {
  Law law = make_law<Law>(*job.active.law);
  auto constants = load_constants<Law>(*job.active.law);
  for (std::size_t i = range.begin; i < range.end; i += kLanes) {
    const std::size_t count = std::min(kLanes, range.end - i);
    const bits species = load_species(job.state, i, count);
    const mask acting = acting_lanes(job.pass, species, count);
    if (!any(acting)) continue;
    auto self = load_agents<Law>(job.constants, job.state, i, species);
    if constexpr (requires { law.no_neighbors(); }) {
      auto sums = law.no_neighbors();
      if constexpr (requires { sums.field; }) {
        if (job.field != nullptr) sums.field = load<Law::DIMENSIONS>(*job.field, i);
      }
      ResultWriter{job, {i, i + count}, nullptr, acting}.finish(law, sums, self, constants);
    } else {
      add_acceleration(job, i, acting, law.acceleration(self, constants));
    }
  }
  return 0;
}
