// Runs a pair law, one actor per lane. Compiled once per instruction set and behavior.

/// The lanes whose actor lies exactly on another agent.
template <int D>
HWY_NOINLINE mask find_coincident(const Job& job, const CandidateScanner<D>& scanner) {
  const State& actors = job.actors->agents();
  const State& others = job.neighbors->agents();
  const std::size_t i = scanner.group().begin;
  Vector<D> position = load<D>(actors.position, i);
  const bits id = load(&actors.id[i]);
  mask found = first_lanes(0);
  for (std::size_t k = 0; k < scanner.candidate_count(); ++k) {
    const std::uint32_t j = scanner.candidates()[k];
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

  /// Fills in the fields that are the same for every actor, which is most of them.
  HWY_NOINLINE PairsBySpecies(const Pass& pass, std::size_t stride)
      : pass_(pass),
        fields_(std::make_unique_for_overwrite<real[]>(stride * pass.pairs.species())) {
    for (std::size_t other = 0; other < pass.pairs.species(); ++other) {
      for (std::size_t field = 0; field < pass.pair_fields; ++field) {
        const std::size_t row = other * pass.pair_fields + field;
        real* value = &fields_[other * stride + field];
        *value = pass.pairs.row(row)[0];
        if (!pass.pairs.is_uniform(row)) varying_.push_back({row, value});
      }
      starts_.push_back(varying_.size());
    }
  }
  HWY_NOINLINE ~PairsBySpecies() = default;

  /// Fills in the remaining fields for these actors. With many species, only those of the
  /// candidates are filled.
  template <int D>
  HWY_NOINLINE HWY_FLATTEN void fill(bits species, const CandidateScanner<D>& scanner,
                                     const SpeciesId* species_of) {
    const auto fill_between = [&](std::size_t begin, std::size_t end) HWY_ATTR {
      for (std::size_t k = begin; k < end; ++k) {
        *varying_[k].value = look_up(pass_.pairs, varying_[k].row, species);
      }
    };
    if (varying_.empty() || pass_.pairs.species() <= scanner.candidate_count()) {
      fill_between(0, varying_.size());
      return;
    }
    for (std::size_t k = 0; k < scanner.candidate_count(); ++k) {
      const SpeciesId other = species_of[scanner.candidates()[k]];
      fill_between(starts_[other], starts_[other + 1]);
    }
  }

  [[nodiscard]] const real* data() const { return fields_.get(); }

 private:
  struct VaryingField {
    std::size_t row;
    real* value;
  };

  const Pass& pass_;
  /// Not a std::vector, whose code for zeroing a `real` crashes GCC 12 at -O0.
  std::unique_ptr<real[]> fields_;
  std::vector<VaryingField> varying_;
  std::vector<std::size_t> starts_ = {0};  ///< in `varying_`, by the neighbor's species
};

/// The inner loop: broadcasts each candidate of one periodic image to all lanes.
template <class Law, bool kWraps>
HWY_NOINLINE HWY_FLATTEN void add_image(typename Law::Sums& HWY_RESTRICT total,
                                        const ActorGroup<Law>& group, const real* pairs,
                                        const State& others,
                                        const CandidateScanner<Law::DIMENSIONS>& scanner,
                                        const PeriodicImage& image) {
  using vec3 = typename Law::vec3;
  Law law;
  const VectorColumn& headings = others.heading.empty() ? others.position : others.heading;
  PeriodicBox<Law::DIMENSIONS> periodic_box(scanner.wrap_sides());

  typename Law::Sums sums = total;
  vec3 from = group.self.position - vec3(image.shift[0], image.shift[1], image.shift[2]);
  const std::uint32_t* candidates = scanner.candidates();
#pragma GCC unroll 2
  for (std::size_t k = image.candidates.begin; k < image.candidates.end; ++k) {
    const std::size_t j = candidates[k];
    typename Law::Neighbor other;
    other.offset = broadcast<Law::DIMENSIONS>(others.position, j) - from;
    if constexpr (kWraps) other.offset = periodic_box.minimum_image(other.offset);
    other.distance_squared = add_dot(law.MIN_DISTANCE_SQUARED, other.offset, other.offset);
    other.heading = broadcast<Law::DIMENSIONS>(headings, j);
    other.velocity = broadcast<Law::DIMENSIONS>(others.velocity, j);
    other.is_other = !equal(group.self.id, others.id[j]);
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
  PairsBySpecies pairs(job.pass, PairsBySpecies::kStride<Law>);
  CandidateScanner<Law::DIMENSIONS> scanner(job, range);
  const auto add =
      scanner.wrap_sides() == std::array<float, 3>{} ? add_image<Law, false> : add_image<Law, true>;

  std::uint64_t examined = 0;
  while (scanner.next()) {
    const IndexRange slots = scanner.group();
    const bits species = load_species(actors, slots.begin, slots.size());
    group.load(job, actors, slots.begin, species);
    pairs.fill(species, scanner, others.species.data());
    const ResultWriter writer{job, slots, job.actors->state_indices(),
                              acting_lanes(job.pass, species, slots.size())};
    writer.prefetch(Law::DIMENSIONS);
    typename Law::Sums sums = Law().no_neighbors();
    for (const PeriodicImage& image : scanner.images()) {
      if (!image.candidates.empty()) add(sums, group, pairs.data(), others, scanner, image);
    }
    group.finish(sums, writer);
    if (may_coincide(job, slots))
      writer.set_flag(find_coincident(job, scanner), Accumulators::kCoincident);
    examined += slots.size() * scanner.candidate_count();
  }
  return examined;
}
