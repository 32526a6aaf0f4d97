// Runs a pair law on the k nearest neighbors, one actor per lane. Compiled once per instruction set
// and behavior.

template <class Law>
HWY_INLINE typename Law::Pair pair_with(const Pass& pass, SpeciesId other, bits species) {
  return from_fields<typename Law::Pair>([&](std::size_t field) HWY_ATTR {
    if (field >= pass.pair_fields) return real(0.0);
    return look_up(pass.pairs, other * pass.pair_fields + field, species);
  });
}

template <class Law>
HWY_NOINLINE HWY_FLATTEN void sum_knn(const Job& job, const KnnResult& knn, ActorGroup<Law>& group,
                                      const PeriodicBox<Law::DIMENSIONS>& periodic_box) {
  constexpr int D = Law::DIMENSIONS;
  Law law;
  const State& actors = job.knn->actors.agents();
  const State& others = job.knn->neighbors.agents();
  const VectorColumn& headings = others.heading.empty() ? others.position : others.heading;
  const Column<float>& alarms = others.alarm.empty() ? others.position[0] : others.alarm;
  const IndexRange slots = knn.group;
  const bits species = load_species(actors, slots.begin, slots.size());
  group.load(job, actors, slots.begin, species);
  auto sums = law.no_neighbors();
  for (const auto [j, lanes] : knn.entries) {
    if constexpr (requires { &Law::is_killed; }) {
      if (job.ignores(job.knn->neighbors.state_indices(), j)) continue;
    }
    // Lanes that did not select this neighbor see it as the agent itself, which adds nothing.
    typename Law::Neighbor other;
    other.is_other = lanes_of(lanes);
    other.offset = broadcast<D>(others.position, j) - group.self.position;
    if (knn.may_wrap) other.offset = periodic_box.minimum_image(other.offset);
    other.offset = select(other.is_other, other.offset, Vector<D>(0.0));
    other.distance_squared = add_dot(law.MIN_DISTANCE_SQUARED, other.offset, other.offset);
    other.heading = broadcast<D>(headings, j);
    other.velocity = broadcast<D>(others.velocity, j);
    other.id = others.id[j];
    other.alarm = alarms[j];
    sums = law.add_neighbor(sums, group.self, other,
                            pair_with<Law>(job.pass, others.species[j], species), group.constants);
  }
  const ResultWriter writer{job, slots, job.knn->actors.state_indices(),
                            acting_lanes(job.pass, species, slots.size())};
  group.finish(typename Law::Sums(sums), writer);  // a copy, so that `sums` can stay in registers
  if (knn.coincident != 0) writer.set_flag(lanes_of(knn.coincident), Accumulators::kCoincident);
}

template <class Law>
std::uint64_t run_knn(const Job& job, IndexRange range, ActorGroup<Law>& group) {
  const PeriodicBox<Law::DIMENSIONS> periodic_box(job.constants.world);
  return job.find_knn(*job.knn, range,
                      [&](const KnnResult& knn) { sum_knn<Law>(job, knn, group, periodic_box); });
}
