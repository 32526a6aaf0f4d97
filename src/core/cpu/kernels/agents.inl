// Loads and stores between state columns and SIMD lanes. Compiled once per instruction set.

template <int D>
HWY_INLINE Vector<D> load(const Vectors& vectors, std::size_t i) {
  return {load(&vectors[0][i]), load(&vectors[1][i]),
          D == 3 && !vectors[2].empty() ? load(&vectors[2][i]) : real()};
}

/// Copies agent `i`'s vector into every lane.
template <int D>
HWY_INLINE Vector<D> broadcast(const Vectors& vectors, std::size_t i) {
  return {vectors[0][i], vectors[1][i], D == 3 ? vectors[2][i] : 0.0F};
}

/// Sets the z of a 2D vector to 0, for code that works in 3D.
template <int D>
HWY_INLINE Vector<3> in_space(const Vector<D>& v) {
  return {v.x, v.y, D == 3 ? v.z : real(0.0)};
}

/// Adding zero turns -0 into 0, because instruction sets treat -0 differently.
template <int D>
HWY_INLINE void store(const Vector<D>& v, Vectors& vectors, std::size_t i) {
  for (int axis = 0; axis < D; ++axis) store(v[axis] + 0.0, &vectors[axis][i]);
}

/// Applies the minimum-image convention on each axis that has a nonzero side.
template <int D>
struct Wraps {
  HWY_INLINE explicit Wraps(const std::array<float, 3>& sides) {
    for (int axis = 0; axis < D; ++axis) {
      side[axis] = sides[axis];
      sides_per_meter[axis] = sides[axis] == 0 ? 0 : 1 / sides[axis];
    }
  }
  HWY_INLINE explicit Wraps(const World& world)
      : Wraps({static_cast<float>(world.size.x), static_cast<float>(world.size.y),
               static_cast<float>(world.size.z)}) {}

  [[nodiscard]] HWY_INLINE Vector<D> fold(const Vector<D>& offset) const {
    return {fold(offset.x, side.x, sides_per_meter.x), fold(offset.y, side.y, sides_per_meter.y),
            fold(offset.z, side.z, sides_per_meter.z)};
  }

  static HWY_INLINE real fold(real offset, real side, real sides_per_meter) {
    const real whole = 0x1.8p23F;  // adding it leaves no fraction bits, and so rounds
    return fnma(fma(offset, sides_per_meter, whole) - whole, side, offset);
  }

  Vector<D> side;
  Vector<D> sides_per_meter;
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

/// Gathers each lane's entry from one row of a table.
HWY_INLINE real look_up(const SpeciesTable& table, std::size_t row, bits species) {
  const float* values = table.row(row);
  if (table.is_uniform(row)) return values[0];
  if (table.species() <= kLanes) {
    return hn::TableLookupLanes(load(values).v, hn::IndicesFromVec(Floats(), species.v));
  }
  return hn::GatherIndex(Floats(), values, hn::BitCast(Ints(), species.v));
}

/// Loads the species of the first `count` lanes. The rest get 0, which is valid in any table.
HWY_INLINE bits load_species(const State& state, std::size_t i, std::size_t count) {
  return pattern_of(keep(first_lanes(count), from_pattern(load(&state.species[i]))));
}

template <class Law>
HWY_INLINE typename Law::Agent load_agents(const Rules& rules, const State& state, std::size_t i,
                                           bits species) {
  using Traits = typename Law::Traits;
  const auto traits_from = [&](std::size_t first_row) HWY_ATTR {
    return from_fields<Traits>(
        [&](std::size_t k) HWY_ATTR { return look_up(rules.traits, first_row + k, species); });
  };
  typename Law::Agent agents{};
  agents.position = load<Law::DIMENSIONS>(state.position, i);
  agents.velocity = load<Law::DIMENSIONS>(state.velocity, i);
  if (!state.heading.empty()) agents.heading = load<Law::DIMENSIONS>(state.heading, i);
  agents.id = load(&state.id[i]);
  if (!state.birth.empty()) {
    const bits now = static_cast<std::uint32_t>(state.step);
    agents.age = to_real(now - load(&state.birth[i])) * rules.motion.dt;
  }
  if (!state.bank.empty()) agents.bank = load(&state.bank[i]);
  agents.traits = traits_from(0);
  if (rules.motion.has_ranges) {
    const RandomKey key = rules.motion.traits_key;
    agents.traits = Law().draw_traits(agents.traits, traits_from(sizeof(Traits) / sizeof(real)),
                                      {key.first, key.second}, agents.id);
  }
  return agents;
}
