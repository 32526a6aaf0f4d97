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
                                 Vector<D> acceleration) {
  if (job.weights != nullptr) {
    lanes = lanes && load(job.weights + i) > 0.0;
    acceleration = load(job.weights + i) * acceleration;
  }
  Vector<D> before = load<D>(job.total, i);
  store(select(lanes, before + real(job.active.fade) * acceleration, before), job.total, i);
}

/// Accumulates the fields of a law's `Guidance`, for the `lanes` of the agents from `first` on.
/// Those are places in `state_indices` or, if that is null, in the state.
HWY_NOINLINE inline void add_guidance(const Job& job, const real* fields, mask lanes,
                                      std::size_t first, const std::uint32_t* state_indices) {
  const bool is_whole = state_indices == nullptr && job.weights == nullptr && !any(!lanes);
  for (unsigned left = job.active.law->guides; left != 0; left &= left - 1) {
    const std::size_t field = std::countr_zero(left);
    const bool is_alarm = field == kAlarmField;
    float* totals = job.accumulators.guidance[field].data();
    const real values = is_alarm ? fields[field] : real(job.active.fade) * fields[field];
    if (is_whole) {
      const real before = load(totals + first);
      store(is_alarm ? max(before, values) : before + values, totals + first);
      continue;
    }
    for (std::uint32_t rest = lane_bits(lanes); rest != 0; rest &= rest - 1) {
      const int lane = std::countr_zero(rest);
      const std::size_t i = state_indices != nullptr ? state_indices[first + lane] : first + lane;
      const float weight = job.weights != nullptr ? job.weights[i] : 1;
      const float value = reinterpret_cast<const float*>(&values)[lane];
      if (weight > 0)
        totals[i] = is_alarm ? std::max(totals[i], value) : totals[i] + weight * value;
    }
  }
}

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
    if constexpr (requires { &Law::next_progress; }) {
      const int slot = job.active.behavior->progress_slot;
      if (slot >= 0) self.progress = load(&job.state.progress[slot][i]);
      auto sums = law.scan_points(self, constants);
      add_acceleration(job, i, acting, law.acceleration(sums, self, constants));
      if constexpr (requires { &Law::guidance; }) {
        auto guidance = law.guidance(sums, self, constants);
        add_guidance(job, reinterpret_cast<const real*>(&guidance), acting, i, nullptr);
      }
      if (slot < 0) continue;
      float* next = &job.accumulators.progress[slot][i];
      store(select(acting, law.next_progress(sums, constants), load(next)), next);
    } else {
      add_acceleration(job, i, acting, law.acceleration(self, constants));
    }
  }
  return 0;
}
