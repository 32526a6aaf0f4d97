// Runs a pair pass of a program, with one actor per lane and one candidate per vector of a block.
// Compiled once per instruction set.
//
// Each total takes its terms in the order of the candidates, and a candidate that is no neighbor
// leaves it as it is. So neither the vector width nor the size of a block changes a result.

/// The agents of one side of a search.
struct SearchSide {
  const State& agents;
  const std::uint32_t* state_indices;

  [[nodiscard]] std::size_t state_index(std::size_t i) const {
    return state_indices != nullptr ? state_indices[i] : i;
  }
};

template <int D>
class PairInterpreter {
 public:
  HWY_NOINLINE PairInterpreter(const CodeJob& code, SearchSide actors, SearchSide others)
      : code_(code), actors_(actors), others_(others) {
    for (const Interpreter::Load& load : interpreter_.loads()) add_load(load);
  }
  HWY_NOINLINE ~PairInterpreter() = default;

  /// `candidates` are all that `add_candidates` or `add_nearest` will be given.
  HWY_NOINLINE HWY_FLATTEN void begin(IndexRange group, std::span<const std::uint32_t> candidates) {
    group_ = group;
    species_ = load_species(actors_.agents, group.begin, group.size());
    if (code_.job.pass.pair_fields > 0)
      pairs_.fill(species_, candidates, others_.agents.species.data());
    const bits indices = actors_.state_indices == nullptr
                             ? bits(0U)
                             : select(first_lanes(group.size()),
                                      load(actors_.state_indices + group.begin), bits(0U));
    for (const ColumnLoad& column : of_actors_) {
      column.to.fill(
          actors_.state_indices == nullptr
              ? load(column.from + group.begin)
              : real(hn::GatherIndex(Floats(), column.from, hn::BitCast(Ints(), indices.v))));
    }
    for (std::size_t k = 0; const language::Reduction& reduction : code_.pass.reductions)
      totals_[k++] = reduction.op == language::Op::kSum ? 0.0F : language::kLowestFloat;
  }

  [[nodiscard]] bool has_roots() const { return geometry_.has_roots; }

  template <bool kWraps, bool kHasRoots>
  HWY_NOINLINE HWY_FLATTEN void add_candidates(std::span<const std::uint32_t> candidates,
                                               const Float3& shift, const Float3& wrap_sides) {
    const PeriodicBox<D> box(wrap_sides);
    const VectorPointers<D> positions(others_.agents.position);
    Vector<D> from =
        load<D>(actors_.agents.position, group_.begin) - Vector<D>(shift[0], shift[1], shift[2]);
    const real radius_squared =
        zero_unless(first_lanes(group_.size()), code_.job.pass.radius_squared);
    const Geometry geometry = geometry_;
    std::size_t count = count_;
    for (const std::uint32_t j : candidates) {
      Vector<D> offset = positions.broadcast(j) - from;
      if (kWraps) offset = box.minimum_image(offset);
      count = record<kHasRoots>(geometry, count, j, offset, dot(offset, offset) < radius_squared);
      if (HWY_UNLIKELY(count == kBlock)) run_block(std::exchange(count, 0));
    }
    count_ = count;
  }

  HWY_NOINLINE HWY_FLATTEN void add_nearest(const KnnResult& knn) {
    const PeriodicBox<D> box(code_.job.constants.world);
    Vector<D> from = load<D>(actors_.agents.position, group_.begin);
    for (const auto [j, lanes] : knn.entries) {
      Vector<D> offset = broadcast<D>(others_.agents.position, j) - from;
      if (knn.may_wrap) offset = box.minimum_image(offset);
      count_ = record<true>(geometry_, count_, j, offset, lanes_of(lanes));
      if (count_ == kBlock) run_block(std::exchange(count_, 0));
    }
  }

  /// Stores the totals. Returns what flags the actors.
  HWY_NOINLINE HWY_FLATTEN ResultWriter finish() {
    if (count_ > 0) run_block(std::exchange(count_, 0));
    const ResultWriter writer{code_.job, group_, actors_.state_indices,
                              acting_lanes(code_.job.pass, species_, group_.size())};
    for (std::size_t k = 0; const language::Reduction& reduction : code_.pass.reductions) {
      // The sign of a zero could depend on the candidates that are no neighbors.
      const real total = totals_[k++] + 0.0;
      float* to = code_.temporaries[reduction.temporary].data();
      if (actors_.state_indices == nullptr && group_.size() == kLanes) {
        store(total, to + group_.begin);
      } else {
        for (std::size_t lane = 0; lane < group_.size(); ++lane)
          to[actors_.state_index(group_.begin + lane)] =
              reinterpret_cast<const float*>(&total)[lane];
      }
    }
    return writer;
  }

 private:
  /// The registers of the loads that follow from the offset. Each is null if nothing reads it.
  struct Geometry {
    std::array<real*, 3> offset;
    real* squared;
    real* distance;
    real* is_neighbor;  ///< which is also the inverse distance, if either root is read
    bool has_roots;
  };

  struct ColumnLoad {
    const float* from;
    Register to;
  };

  void add_load(const Interpreter::Load& load) {
    const language::Instruction& what = load.instruction;
    using language::Op;
    if (is_column(what.op)) {
      if (reductions_.is_read(what))
        (what.is_of_neighbor ? of_others_ : of_actors_)
            .push_back({column_of(code_, what), load.to});
    } else if (what.op == Op::kOffset) {
      geometry_.offset[what.index] = load.to.data;
    } else if (what.op == Op::kDistanceSquared) {
      geometry_.squared = load.to.data;
    } else if (what.op == Op::kDistance || what.op == Op::kInverseDistance) {
      geometry_.has_roots = true;
      if (what.op == Op::kDistance) geometry_.distance = load.to.data;
    } else if (what.op == Op::kIsNeighbor) {
      geometry_.is_neighbor = load.to.data;
    } else {
      of_pairs_.push_back(load);
    }
  }

  /// Adds a candidate to the block, unless it is a neighbor of no actor. Returns the new count.
  template <bool kHasRoots>
  HWY_INLINE std::size_t record(const Geometry& to, std::size_t count, std::uint32_t j,
                                const Vector<D>& offset, mask is_in_range) {
    const real squared = dot(offset, offset);
    const mask is_neighbor = is_in_range && squared > Elementary<3>().MIN_DISTANCE_SQUARED;
    for (int axis = 0; axis < D; ++axis) {
      if (to.offset[axis] != nullptr) to.offset[axis][count] = offset[axis];
    }
    if (to.squared != nullptr) to.squared[count] = squared;
    if constexpr (kHasRoots) {
      // One Newton step takes both to full precision, and a perfect square's root is exact.
      const real inverse = inversesqrt(squared);
      const real root = squared * inverse;
      const real error = 0.5 * fnma(root, inverse, 1.0);
      if (to.distance != nullptr) to.distance[count] = fma(root, error, root);
      to.is_neighbor[count] = zero_unless(is_neighbor, fma(inverse, error, inverse));
    } else {
      to.is_neighbor[count] = zero_unless(is_neighbor, 1.0);
    }
    candidates_[count] = j;
    return count + (any(is_neighbor) ? 1 : 0);
  }

  HWY_NOINLINE HWY_FLATTEN void run_block(std::size_t count) {
    for (const Interpreter::Load& load : of_pairs_) load_pairs(load, count);
    if (others_.state_indices != nullptr) {
      for (std::size_t k = 0; k < count; ++k)
        candidates_[k] = others_.state_indices[candidates_[k]];
    }
    for (const auto [from, to] : of_others_) {
#pragma GCC unroll 4
      for (std::size_t k = 0; k < count; ++k) to.data[k] = from[candidates_[k]];
    }
    interpreter_.run(count);
    for (const ReductionGroup& group : reductions_.groups)
      group.run(group, candidates_.data(), count);
  }

  HWY_INLINE void load_pairs(const Interpreter::Load& load, std::size_t count) const {
    real* to = load.to.data;
    if (load.instruction.op == language::Op::kPairDraw) {
      for (std::size_t k = 0; k < count; ++k)
        draw(code_, load.instruction.index, others_.agents.id[candidates_[k]] + 1,
             &actors_.agents.id[group_.begin], to[k]);
      return;
    }
    const real* field = pairs_.data() + load.instruction.index;
    const SpeciesId* species = others_.agents.species.data();
    const std::size_t stride = code_.job.pass.pair_fields;
    for (std::size_t k = 0; k < count; ++k) to[k] = field[stride * species[candidates_[k]]];
  }

  const CodeJob& code_;
  SearchSide actors_;
  SearchSide others_;
  Interpreter interpreter_{code_};
  PairsBySpecies pairs_{code_.job.pass.pairs, code_.job.pass.pair_fields,
                        code_.job.pass.pair_fields};
  std::unique_ptr<real[]> totals_ =
      std::make_unique_for_overwrite<real[]>(code_.pass.reductions.size());
  std::vector<ColumnLoad> of_actors_;
  std::vector<ColumnLoad> of_others_;
  std::vector<Interpreter::Load> of_pairs_;
  ReductionGrouper reductions_{code_, interpreter_, totals_.get()};
  Geometry geometry_{};
  std::array<std::uint32_t, kBlock> candidates_{};
  std::size_t count_ = 0;
  IndexRange group_;
  bits species_;
};

template <int D>
std::uint64_t run_nearest_pass(const CodeJob& code, IndexRange range) {
  const KnnQuery& query = *code.job.knn;
  PairInterpreter<D> pairs(code, {query.actors.agents(), query.actors.state_indices()},
                           {query.neighbors.agents(), query.neighbors.state_indices()});
  std::vector<std::uint32_t> candidates;
  return code.job.find_knn(query, range, [&](const KnnResult& knn) HWY_ATTR {
    candidates.clear();
    for (const KnnResult::Entry entry : knn.entries) candidates.push_back(entry.index);
    pairs.begin(knn.group, candidates);
    pairs.add_nearest(knn);
    const ResultWriter writer = pairs.finish();
    if (knn.coincident != 0) writer.set_flag(lanes_of(knn.coincident), Accumulators::kCoincident);
  });
}

template <int D>
std::uint64_t run_pair_pass(const CodeJob& code, IndexRange range) {
  const Job& job = code.job;
  if (job.knn != nullptr) return run_nearest_pass<D>(code, range);
  PairInterpreter<D> pairs(code, {job.actors->agents(), job.actors->state_indices()},
                           {job.neighbors->agents(), job.neighbors->state_indices()});
  CandidateScanner<D> scanner(job, range);
  const Float3& wrap_sides = scanner.rows().wrap_sides();
  using Pairs = PairInterpreter<D>;
  constexpr std::array kVariants = {
      &Pairs::template add_candidates<false, false>, &Pairs::template add_candidates<false, true>,
      &Pairs::template add_candidates<true, false>, &Pairs::template add_candidates<true, true>};
  const auto add = kVariants[(wrap_sides != Float3{} ? 2 : 0) + (pairs.has_roots() ? 1 : 0)];
  std::uint64_t examined = 0;
  while (scanner.next_strip()) {
    while (scanner.next_group()) {
      const IndexRange group = scanner.group();
      const std::span<const std::uint32_t> candidates = scanner.candidates();
      pairs.begin(group, candidates);
      for (const PeriodicImage& image : scanner.rows().images()) {
        if (image.candidates.empty()) continue;
        (pairs.*add)(candidates.subspan(image.candidates.begin, image.candidates.size()),
                     image.shift, wrap_sides);
      }
      const ResultWriter writer = pairs.finish();
      if (may_coincide(job, group))
        writer.set_flag(find_coincident<D>(job, group.begin, candidates),
                        Accumulators::kCoincident);
      examined += group.size() * candidates.size();
    }
  }
  return examined;
}
