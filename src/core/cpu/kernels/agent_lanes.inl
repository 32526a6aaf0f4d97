// Loads and stores between state columns and SIMD lanes. Compiled once per instruction set.

template <int D>
HWY_INLINE Vector<D> load(const VectorColumn& vectors, std::size_t i) {
  return {load(&vectors[0][i]), load(&vectors[1][i]),
          D == 3 && !vectors[2].empty() ? load(&vectors[2][i]) : real()};
}

/// Copies agent `i`'s vector into every lane.
template <int D>
HWY_INLINE Vector<D> broadcast(const VectorColumn& vectors, std::size_t i) {
  return {vectors[0][i], vectors[1][i], D == 3 ? vectors[2][i] : 0.0F};
}

/// A vector column's arrays, which stay in registers in a loop that also stores.
template <int D>
struct VectorPointers {
  HWY_INLINE explicit VectorPointers(const VectorColumn& vectors)
      : x(vectors[0].data()), y(vectors[1].data()), z(vectors[D - 1].data()) {}

  [[nodiscard]] HWY_INLINE Vector<D> broadcast(std::size_t i) const { return {x[i], y[i], z[i]}; }
  [[nodiscard]] HWY_INLINE Vector<D> load(std::size_t i) const {
    return {hn::LoadU(Floats(), x + i), hn::LoadU(Floats(), y + i), hn::LoadU(Floats(), z + i)};
  }

  const float* x;
  const float* y;
  const float* z;
};

/// Sets the z of a 2D vector to 0, for code that works in 3D.
template <int D>
HWY_INLINE Vector<3> to_3d(const Vector<D>& v) {
  return {v.x, v.y, D == 3 ? v.z : real(0.0)};
}

/// Adding zero turns -0 into 0, because instruction sets treat -0 differently.
template <int D>
HWY_INLINE void store(const Vector<D>& v, VectorColumn& vectors, std::size_t i) {
  for (int axis = 0; axis < D; ++axis) store(v[axis] + 0.0, &vectors[axis][i]);
}

/// Applies the minimum-image convention on each axis that has a nonzero side.
template <int D>
struct PeriodicBox {
  HWY_INLINE explicit PeriodicBox(const std::array<float, 3>& sides) {
    for (int axis = 0; axis < D; ++axis) {
      side[axis] = sides[axis];
      inverse_side[axis] = sides[axis] == 0 ? 0 : 1 / sides[axis];
    }
  }
  HWY_INLINE explicit PeriodicBox(const World& world)
      : PeriodicBox({static_cast<float>(world.size.x), static_cast<float>(world.size.y),
                     static_cast<float>(world.size.z)}) {}

  [[nodiscard]] HWY_INLINE Vector<D> minimum_image(const Vector<D>& offset) const {
    return {minimum_image(offset.x, side.x, inverse_side.x),
            minimum_image(offset.y, side.y, inverse_side.y),
            minimum_image(offset.z, side.z, inverse_side.z)};
  }

  static HWY_INLINE real minimum_image(real offset, real side, real inverse_side) {
    const real rounder = 0x1.8p23F;  // adding it leaves no fraction bits, and so rounds
    return fnma(fma(offset, inverse_side, rounder) - rounder, side, offset);
  }

  Vector<D> side;
  Vector<D> inverse_side;
};

/// A law's struct of reals, with field k given by `field(k)`.
template <class Struct, class Function>
HWY_INLINE Struct from_fields(const Function& field) {
  Struct value;
  auto* fields = reinterpret_cast<real*>(&value);
#pragma GCC unroll 32
  for (std::size_t k = 0; k < sizeof(Struct) / sizeof(real); ++k) fields[k] = field(k);
  return value;
}

/// Gathers each lane's entry from a padded array of `count` values.
HWY_INLINE real gather(const float* values, std::size_t count, bits index) {
  if (count <= kLanes) {
    return hn::TableLookupLanes(load(values).v, hn::IndicesFromVec(Floats(), index.v));
  }
  return hn::GatherIndex(Floats(), values, hn::BitCast(Ints(), index.v));
}

/// Gathers each lane's entry from one row of a table.
HWY_INLINE real look_up(const SpeciesTable& table, std::size_t row, bits species) {
  if (table.is_uniform(row)) return table.row(row)[0];
  return gather(table.row(row), table.species(), species);
}

/// Loads the species of the first `count` lanes. The rest get 0, which is valid in any table.
HWY_INLINE bits load_species(const State& state, std::size_t i, std::size_t count) {
  return pattern_of(zero_unless(first_lanes(count), from_pattern(load(&state.species[i]))));
}

/// Fills in all but `agents.params`. Fields whose columns are absent are left alone.
template <class Law>
HWY_INLINE void load_columns(const KernelConstants& constants, const State& state, std::size_t i,
                             typename Law::Agent& agents) {
  agents.position = load<Law::DIMENSIONS>(state.position, i);
  agents.velocity = load<Law::DIMENSIONS>(state.velocity, i);
  if (!state.heading.empty()) agents.heading = load<Law::DIMENSIONS>(state.heading, i);
  agents.id = load(&state.id[i]);
  if (!state.birth.empty()) {
    const bits now = static_cast<std::uint32_t>(state.step);
    agents.age = to_real(now - load(&state.birth[i])) * constants.motion.dt;
  }
  if (!state.bank.empty()) agents.bank = load(&state.bank[i]);
  if (!state.alarm.empty()) agents.alarm = load(&state.alarm[i]);
}

template <class Law>
HWY_INLINE typename Law::AgentParams load_params(const KernelConstants& constants, bits species,
                                                 bits id) {
  using AgentParams = typename Law::AgentParams;
  const auto params_from = [&](std::size_t first_row) HWY_ATTR {
    return from_fields<AgentParams>([&](std::size_t k) HWY_ATTR {
      return look_up(constants.agent_params, first_row + k, species);
    });
  };
  AgentParams params = params_from(0);
  if (constants.motion.has_ranges) {
    const RandomKey key = constants.motion.params_key;
    params = Law().sample_params(params, params_from(sizeof(AgentParams) / sizeof(real)),
                                 {key.first, key.second}, id);
  }
  return params;
}

template <class Law>
HWY_INLINE typename Law::Agent load_agents(const KernelConstants& constants, const State& state,
                                           std::size_t i, bits species) {
  typename Law::Agent agents{};
  load_columns<Law>(constants, state, i, agents);
  agents.params = load_params<Law>(constants, species, agents.id);
  return agents;
}
