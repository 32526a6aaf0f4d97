// Runs a pair law, one actor per lane. Compiled once per instruction set and behavior.

/// The lanes of a group whose actor lies exactly on another agent, among these `neighbors`.
template <int D, class Indices>
HWY_NOINLINE mask find_coincident(const Job& job, std::size_t group, const Indices& neighbors) {
  const State& actors = job.actors->agents();
  const State& others = job.neighbors->agents();
  Vector<D> position = load<D>(actors.position, group);
  const bits id = load(&actors.id[group]);
  mask found = first_lanes(0);
  for (const std::size_t j : neighbors) {
    mask same = equal(position.x, others.position[0][j]);
    if (!any(same)) continue;
    for (int axis = 1; axis < D; ++axis) {
      same = same && equal(position[axis], others.position[axis][j]);
    }
    found = found || (same && !equal(id, others.id[j]));
  }
  return found;
}

/// In one cell list, coincident agents lie in a run of equal x, so most groups need no search.
HWY_INLINE bool may_coincide(const Job& job, IndexRange group) {
  const float* x = &job.actors->agents().position[0][group.begin];
  return job.actors != job.neighbors ||
         any(equal(load(x), load(x - 1)) || equal(load(x), load(x + 1)));
}

/// Each lane's `Pair` with a neighbor of each species, so that the inner loop only has to load it.
class PairsBySpecies {
 public:
  /// In reals. It is a power of two, so that indexing takes a single shift.
  template <class Law>
  static constexpr std::size_t kStride = std::bit_ceil(sizeof(typename Law::Pair)) / sizeof(real);

  /// Fills in the fields that are the same for every actor, which is most of them. `pairs` is laid
  /// out like `Pass::pairs`.
  HWY_NOINLINE PairsBySpecies(const SpeciesTable& pairs, std::size_t pair_fields,
                              std::size_t stride)
      : pairs_(pairs), fields_(std::make_unique_for_overwrite<real[]>(stride * pairs.species())) {
    for (std::size_t other = 0; other < pairs.species(); ++other) {
      for (std::size_t field = 0; field < pair_fields; ++field) {
        const std::size_t row = other * pair_fields + field;
        real* value = &fields_[other * stride + field];
        *value = pairs.row(row)[0];
        if (!pairs.is_uniform(row)) varying_.push_back({pairs.row(row), value});
      }
      starts_.push_back(varying_.size());
    }
  }
  HWY_NOINLINE ~PairsBySpecies() = default;

  /// Fills in the remaining fields for these actors. With many species, only those of the
  /// candidates are filled.
  HWY_NOINLINE HWY_FLATTEN void fill(bits species, std::span<const std::uint32_t> candidates,
                                     const SpeciesId* species_of) {
    const std::size_t count = pairs_.species();
    const auto fill_between = [&](std::size_t begin, std::size_t end) HWY_ATTR {
      for (const auto [row, value] : std::span(varying_.data() + begin, end - begin))
        *value = gather(row, count, species);
    };
    if (varying_.empty() || count <= candidates.size()) return fill_between(0, varying_.size());
    for (const std::uint32_t candidate : candidates) {
      const std::size_t other = species_of[candidate];
      fill_between(starts_[other], starts_[other + 1]);
    }
  }

  [[nodiscard]] const real* data() const { return fields_.get(); }

 private:
  struct VaryingField {
    const float* row;
    real* value;
  };

  const SpeciesTable& pairs_;
  /// Not a std::vector, whose code for zeroing a `real` crashes GCC 12 at -O0.
  std::unique_ptr<real[]> fields_;
  std::vector<VaryingField> varying_;
  std::vector<std::size_t> starts_ = {0};  ///< in `varying_`, by the neighbor's species
};

/// The inner loop: broadcasts each candidate of one periodic image to all lanes.
template <class Law, bool kWraps>
HWY_NOINLINE HWY_FLATTEN void add_image(typename Law::Sums& HWY_RESTRICT total,
                                        const ActorGroup<Law>& group, const real* pairs,
                                        const Job& job,
                                        const CandidateScanner<Law::DIMENSIONS>& scanner,
                                        const PeriodicImage& image) {
  using vec3 = typename Law::vec3;
  Law law;
  const State& others = job.neighbors->agents();
  const VectorColumn& headings = others.heading.empty() ? others.position : others.heading;
  const Column<float>& alarms = others.alarm.empty() ? others.position[0] : others.alarm;
  PeriodicBox<Law::DIMENSIONS> periodic_box(scanner.rows().wrap_sides());
  vec3 from = group.self.position - vec3(image.shift[0], image.shift[1], image.shift[2]);
  const VectorPointers<Law::DIMENSIONS> positions(others.position);
  const auto offset_to = [&](std::size_t j) HWY_ATTR {
    vec3 offset = positions.broadcast(j) - from;
    return kWraps ? periodic_box.minimum_image(offset) : offset;
  };

  typename Law::Sums sums = total;
  const std::uint32_t* candidates = scanner.candidates().data();
#pragma GCC unroll 2
  for (std::size_t k = image.candidates.begin; k < image.candidates.end; ++k) {
    const std::size_t j = candidates[k];
    if constexpr (requires { &Law::is_killed; }) {
      if (job.ignores(job.neighbors->state_indices(), j)) continue;
    }
    typename Law::Neighbor other;
    other.offset = offset_to(j);
    other.distance_squared = add_dot(law.MIN_DISTANCE_SQUARED, other.offset, other.offset);
    other.heading = broadcast<Law::DIMENSIONS>(headings, j);
    other.velocity = broadcast<Law::DIMENSIONS>(others.velocity, j);
    other.is_other = !equal(group.self.id, others.id[j]);
    other.id = others.id[j];
    other.alarm = alarms[j];
    const real* pair = pairs + PairsBySpecies::kStride<Law> * others.species[j];
    sums = law.add_neighbor(sums, group.self, other,
                            *reinterpret_cast<const typename Law::Pair*>(pair), group.constants);
  }
  total = sums;
}

template <class Law>
std::uint64_t run_pairs(const Job& job, IndexRange range) {
  ActorGroup<Law> group(job);
  if (job.knn != nullptr) return run_knn(job, range, group);
  if (job.actors == nullptr) return run_without_search(job, range, group);
  const State& actors = job.actors->agents();
  const State& others = job.neighbors->agents();
  PairsBySpecies pairs(job.pass.pairs, job.pass.pair_fields, PairsBySpecies::kStride<Law>);
  CandidateScanner<Law::DIMENSIONS> scanner(job, range);
  const auto add =
      scanner.rows().wrap_sides() == Float3{} ? add_image<Law, false> : add_image<Law, true>;

  std::uint64_t examined = 0;
  while (scanner.next_strip()) {
    while (scanner.next_group()) {
      const IndexRange slots = scanner.group();
      const bits species = load_species(actors, slots.begin, slots.size());
      group.load(job, actors, slots.begin, species);
      pairs.fill(species, scanner.candidates(), others.species.data());
      const ResultWriter writer{job, slots, job.actors->state_indices(),
                                acting_lanes(job.pass, species, slots.size())};
      writer.prefetch(Law::DIMENSIONS);
      typename Law::Sums sums = Law().no_neighbors();
      for (const PeriodicImage& image : scanner.rows().images()) {
        if (!image.candidates.empty()) add(sums, group, pairs.data(), job, scanner, image);
      }
      group.finish(sums, writer);
      if (may_coincide(job, slots)) {
        writer.set_flag(find_coincident<Law::DIMENSIONS>(job, slots.begin, scanner.candidates()),
                        Accumulators::kCoincident);
      }
      examined += slots.size() * scanner.candidates().size();
    }
  }
  return examined;
}
