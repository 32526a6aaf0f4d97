// What the kernels of pair laws share. Compiled once per instruction set and behavior.
//
// A law has up to 16 instantiations for each instruction set. So all that runs once for a vector of
// actors, and not once for each pair, is kept out of line, and is compiled once for all variants.

/// Scatters the results of a vector of actors. It must not write the agents on either side, which
/// belong to other threads.
struct ResultWriter {
  const Job& job;
  IndexRange group;
  const std::uint32_t* state_indices;  ///< null if `group` indexes the state directly
  mask acting;

  /// Starts to fetch the accumulators, so that the sums hide the latency.
  HWY_INLINE void prefetch(int dimensions) const {
    if (state_indices != nullptr) return;
    for (int axis = 0; axis < dimensions; ++axis)
      __builtin_prefetch(&job.total[axis][group.end], 1);
  }

  HWY_INLINE void add(real value, Column<float>& total) const {
    value = real(job.active.fade) * value;
    if (state_indices != nullptr || group.size() != kLanes || job.weights != nullptr)
      return scatter(value, total);
    const real before = load(&total[group.begin]);
    store(select(acting, before + value, before), &total[group.begin]);
  }

  HWY_NOINLINE void scatter(real value, Column<float>& total) const {
    std::array<float, kLanes> values;
    store(value, values.data());
    for_lanes(acting, [&](int lane, std::size_t index) {
      const float weight = job.weights != nullptr ? job.weights[index] : 1;
      if (weight > 0) total[index] += weight * values[lane];
    });
  }

  HWY_NOINLINE void set_flag(mask selected, std::uint8_t flag) const {
    for_lanes(acting && selected,
              [&](int, std::size_t index) { job.accumulators.flags[index] |= flag; });
  }

  /// Kills those of the `selected` that have no obstacle between them and their killers.
  HWY_NOINLINE void kill_in_sight(mask selected, const Vector<3>& position,
                                  const Vector<3>& offset) const {
    const auto in_lane = [](const Vector<3>& v, int lane) {
      const auto* parts = reinterpret_cast<const float*>(&v);
      return Vec3d(parts[lane], parts[kLanes + lane], parts[2 * kLanes + lane]);
    };
    for_lanes(acting && selected, [&](int lane, std::size_t index) {
      if (CollisionWorld::is_in_sight(job.collision_world, in_lane(position, lane),
                                      in_lane(offset, lane)))
        job.accumulators.flags[index] |= Accumulators::kKilled;
    });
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

template <class Law>
HWY_NOINLINE HWY_FLATTEN void copy_params(const Job& job, bits species, bits id, void* to) {
  const auto params = load_params<Law>(job.constants, species, id);
  std::memcpy(to, &params, sizeof params);
}

/// A vector of actors. It stays in memory, which leaves the registers to the sums.
template <class Law>
struct ActorGroup {
  HWY_INLINE explicit ActorGroup(const Job& job)
      : constants(load_constants<Law>(*job.active.law)) {}

  HWY_INLINE void load(const Job& job, const State& state, std::size_t i, bits species) {
    load_columns<Law>(job.constants, state, i, self);
    if (has_params && !job.constants.params_vary) return;
    copy_params<typename Law::FirstVariant>(job, species, self.id, &self.params);
    has_params = true;
  }

  /// Turns the law's sums into its outputs, and accumulates them.
  HWY_NOINLINE HWY_FLATTEN void finish(const typename Law::Sums& sums,
                                       const ResultWriter& writer) const {
    Law law = make_law<Law>(*writer.job.active.law);
    auto acceleration = law.acceleration(sums, self, constants);
    for (int axis = 0; axis < Law::DIMENSIONS; ++axis)
      writer.add(acceleration[axis], writer.job.total[axis]);
    if constexpr (requires { &Law::next_bank; })
      writer.add(law.next_bank(sums, self, constants), writer.job.accumulators.bank);
    if constexpr (requires { &Law::guidance; }) {
      if (writer.job.active.law->guides != 0) {
        auto guidance = law.guidance(sums, self, constants);
        add_guidance(writer.job, reinterpret_cast<const real*>(&guidance), writer.acting,
                     writer.group.begin, writer.state_indices);
      }
    }
    if constexpr (requires { &Law::is_killed; }) {
      if (const mask killed = law.is_killed(sums, self, constants); any(killed))
        writer.kill_in_sight(killed, to_3d(self.position), to_3d(law.killer_offset(sums)));
    }
  }

  typename Law::Agent self{};
  typename Law::Constants constants;
  bool has_params = false;
};

/// The nearest point of a law's obstacles, for each agent of a vector.
struct SurfaceLanes {
  Vector<3> offset;
  Vector<3> velocity;
  real is_found;
};

HWY_NOINLINE inline void find_surfaces(const Job& job, std::size_t i, mask acting,
                                       SurfaceLanes& found) {
  auto* parts = reinterpret_cast<float*>(&found);
  std::fill_n(parts, sizeof found / sizeof(float), 0.0F);
  for (std::uint32_t lanes = lane_bits(acting); lanes != 0; lanes &= lanes - 1) {
    const int lane = std::countr_zero(lanes);
    const std::optional<NearestSurface> surface =
        nearest_surface(job.collision_world, job.state.position.get(i + lane),
                        job.active.law->range, job.active.law->obstacles);
    if (!surface) continue;
    for (int axis = 0; axis < job.state.dimensions; ++axis) {
      parts[axis * kLanes + lane] = static_cast<float>(-surface->distance * surface->normal[axis]);
      parts[(3 + axis) * kLanes + lane] =
          static_cast<float>(surface->move[axis] / job.constants.motion.dt);
    }
    parts[6 * kLanes + lane] = 1;
  }
}

template <class Law>
HWY_NOINLINE HWY_FLATTEN void sum_surfaces(const Job& job, std::size_t i, mask acting,
                                           const ActorGroup<Law>& group, typename Law::Sums& sums) {
  SurfaceLanes found;
  find_surfaces(job, i, acting, found);
  typename Law::Neighbor surface{};
  surface.offset = typename Law::vec3(found.offset);
  surface.distance_squared = dot(surface.offset, surface.offset);
  surface.velocity = typename Law::vec3(found.velocity);
  surface.is_other = found.is_found > 0.0;
  sums = Law().add_surface(Law().no_neighbors(), group.self, surface, group.constants);
}

/// Runs a pair law that has no neighbors to search, or finishes a long-range law.
template <class Law>
std::uint64_t run_without_search(const Job& job, IndexRange range, ActorGroup<Law>& group) {
  auto sums = Law().no_neighbors();
  for (std::size_t i = range.begin; i < range.end; i += kLanes) {
    const std::size_t count = std::min(kLanes, range.end - i);
    const bits species = load_species(job.state, i, count);
    const mask acting = acting_lanes(job.pass, species, count);
    if (!any(acting)) continue;
    group.load(job, job.state, i, species);
    if constexpr (requires { sums.field; }) {
      if (job.field != nullptr) sums.field = load<Law::DIMENSIONS>(*job.field, i);
    }
    if constexpr (requires { &Law::add_surface; }) {
      if (job.active.law->searches_surfaces()) sum_surfaces(job, i, acting, group, sums);
    }
    group.finish(sums, {job, {i, i + count}, nullptr, acting});
  }
  return 0;
}
