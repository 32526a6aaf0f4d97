// Sums a central force with each pair evaluated once, one actor per lane. Compiled once per
// instruction set and behavior.

#include "core/cpu/kernels/reaction_buffer.inl"

/// A vector of actors, and where to find what their pairs need.
template <class Law>
struct HalfShellGroup {
  typename Law::vec3 position;
  typename Law::vec3 field;
  typename Law::Constants constants;
  const State& agents;
  std::array<const real*, 2> pairs;  ///< for the actions and the reactions
  float* reactions;                  ///< the group's first lane in slot 0
};

/// The most candidates for one call of `add_pairs`. Their terms stay in the L1 cache.
inline constexpr std::size_t kPairBatch = 128;

/// Every law adds zero at this distance. Lanes with no actor are put there.
inline constexpr float kOutOfRange = 1e18F;

/// The inner loops, for candidates of one periodic image. The first `own` are the group itself.
///
/// A weight takes a long chain of dependent operations, and in a single loop those that wait would
/// fill the processor's scheduler. So it is cut in three: the distance is found one candidate
/// ahead of the radial term, and the rest is a second loop.
template <class Law>
HWY_NOINLINE HWY_FLATTEN void add_pairs(HalfShellGroup<Law>& HWY_RESTRICT group,
                                        const Float3& shift,
                                        std::span<const std::uint32_t> candidates,
                                        const std::uint32_t* slots, std::size_t own) {
  constexpr int D = Law::DIMENSIONS;
  using Pair = typename Law::Pair;
  Law law;
  auto constants = group.constants;
  float* reactions = group.reactions;
  const VectorPointers<D> positions(group.agents.position);
  const SpeciesId* species = group.agents.species.data();
  Vector<D> from = group.position - Vector<D>(shift[0], shift[1], shift[2]);
  const auto offset_to = [&](std::size_t j) HWY_ATTR { return positions.broadcast(j) - from; };
  const auto distance_squared = [&](std::size_t j) HWY_ATTR {
    Vector<D> offset = offset_to(j);
    return add_dot(law.MIN_DISTANCE_SQUARED, offset, offset);
  };

  const std::size_t count = candidates.size();
  std::array<real, kPairBatch> squares;
  std::array<real, kPairBatch> terms;
  real squared = distance_squared(candidates[0]);
#pragma GCC unroll 2
  for (std::size_t k = 0; k < count; ++k) {
    squares[k] = squared;
    terms[k] = law.radial_term(squared, constants);
    squared = distance_squared(candidates.data()[k + 1]);
  }
  // Within the group, an actor sees only those after it.
  const real far_squared = kOutOfRange * kOutOfRange;
  const real far_term = law.radial_term(far_squared, constants);
  for (std::size_t k = 0; k < std::min(own, kLanes); ++k) {
    squares[k] = select(first_lanes(k), squares[k], far_squared);
    terms[k] = select(first_lanes(k), terms[k], far_term);
  }

  Vector<D> field = group.field;
  const std::array<const real*, 2> pairs = group.pairs;

#pragma GCC unroll 2
  for (std::size_t k = 0; k < count; ++k) {
    const std::size_t j = candidates[k];
    const std::size_t pair = PairsBySpecies::kStride<Law> * species[j];
    const auto weight = [&](const real* table) HWY_ATTR {
      return law.central_weight(terms[k], squares[k], *reinterpret_cast<const Pair*>(table + pair),
                                constants);
    };
    const real action = weight(pairs[0]);
    const real reaction = weight(pairs[1]);
    Vector<D> offset = offset_to(j);
    field = add_scaled(field, action, offset);
    add_reaction(reactions + slots[k], reaction, offset);
  }
  group.field = field;
}

/// Flags the actors of a group that coincide with another agent. Those lie next to the group in
/// its row, with the same x as one of its ends.
template <int D>
HWY_NOINLINE void flag_coincident(const Job& job, IndexRange group, bits species) {
  const float* x = job.actors->agents().position[0].data();
  const IndexRange row = job.actors->find(job.actors->row_of(group.begin));
  const float* first = std::lower_bound(x + row.begin, x + group.begin, x[group.begin]);
  const float* last = std::upper_bound(x + group.end, x + row.end, x[group.end - 1]);
  std::vector<std::uint32_t> tied(last - first);
  std::iota(tied.begin(), tied.end(), static_cast<std::uint32_t>(first - x));
  const ResultWriter writer{job, group, job.actors->state_indices(),
                            acting_lanes(job.pass, species, group.size())};
  writer.set_flag(find_coincident<D>(job, group.begin, tied), Accumulators::kCoincident);
}

template <class Law>
std::uint64_t sum_half_shell(const Job& job, IndexRange range, PartialField& result) {
  constexpr int D = Law::DIMENSIONS;
  const State& agents = job.actors->agents();
  PairsBySpecies pairs(job.pass.pairs, job.pass.pair_fields, PairsBySpecies::kStride<Law>);
  PairsBySpecies reverse_pairs(job.pass.reverse_pairs, job.pass.pair_fields,
                               PairsBySpecies::kStride<Law>);
  CandidateScanner<D, ReactionBuffer<D>::kSlotFloats> scanner(job, range);
  ReactionBuffer<D> reactions(*job.actors, result);
  HalfShellGroup<Law> group{.constants = load_constants<Law>(*job.active.law),
                            .agents = agents,
                            .pairs = {pairs.data(), reverse_pairs.data()}};

  std::uint64_t examined = 0;
  while (scanner.next_strip()) {
    reactions.open(scanner.rows());
    const std::array<float*, 3> fields = result.append(scanner.strip());
    while (scanner.next_group()) {
      const IndexRange actors = scanner.group();
      const std::size_t place = actors.begin - scanner.strip().begin;
      const bits species = load_species(agents, actors.begin, actors.size());
      pairs.fill(species, scanner.candidates(), agents.species.data());
      reverse_pairs.fill(species, scanner.candidates(), agents.species.data());
      group.position = select(first_lanes(actors.size()), load<D>(agents.position, actors.begin),
                              Vector<D>(kOutOfRange));
      group.field = Vector<D>(0.0);
      group.reactions = reactions.slots() + place % kReactionLanes;
      for (const PeriodicImage& image : scanner.rows().images()) {
        for (std::size_t k = image.candidates.begin; k < image.candidates.end; k += kPairBatch) {
          add_pairs(group, image.shift,
                    scanner.candidates().subspan(k, std::min(kPairBatch, image.candidates.end - k)),
                    scanner.slots() + k, k == 0 ? actors.size() : 0);
        }
      }
      for (int axis = 0; axis < D; ++axis) store(group.field[axis], fields[axis] + place);
      if (may_coincide(job, actors)) flag_coincident<D>(job, actors, species);
      examined += actors.size() * scanner.candidates().size();
    }
  }
  reactions.close_unneeded();
  return examined;
}

/// The kernels of a pair law.
template <class Law>
LawKernels pair_kernels() {
  LawKernels kernels{run_pairs<Law>};
  if constexpr (requires { &Law::central_weight; }) kernels.half_shell = sum_half_shell<Law>;
  return kernels;
}
