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
HWY_NOINLINE HWY_FLATTEN void heed(const Job& job, const Nearest& found,
                                   const typename Law::Constants& constants,
                                   const Wraps<Law::DIMENSIONS>& wraps) {
  constexpr int D = Law::DIMENSIONS;
  Law law;
  const State& actors = job.actor_tree->agents();
  const State& others = job.neighbor_tree->agents();
  const Vectors& headings = others.heading.empty() ? others.position : others.heading;
  const Span group = found.group;
  const bits species = load_species(actors, group.begin, group.size());
  auto self = load_agents<Law>(job.rules, actors, group.begin, species);
  auto sums = law.no_neighbors();
  for (const auto [j, lanes] : found.choices) {
    // Lanes that did not select this neighbor see it as the agent itself, which adds nothing.
    typename Law::Neighbor other;
    other.is_other = lanes_of(lanes);
    other.offset = broadcast<D>(others.position, j) - self.position;
    if (found.folds) other.offset = wraps.fold(other.offset);
    other.offset = select(other.is_other, other.offset, Vector<D>(0.0));
    other.distance_squared = add_dot(law.LEAST_DISTANCE_SQUARED, other.offset, other.offset);
    other.heading = broadcast<D>(headings, j);
    sums = law.add_neighbor(sums, self, other, pair_with<Law>(job.pass, others.species[j], species),
                            constants);
  }
  const Outlet outlet{job, group, job.actor_tree->places(),
                      acting_lanes(job.pass, species, group.size())};
  outlet.conclude(law, sums, self, constants);
  outlet.mark(lanes_of(found.coinciding), Effects::kCoincides);
}

template <class Law>
HWY_NOINLINE std::uint64_t run_nearest(const Job& job, Span span) {
  const auto constants = load_constants<Law>(*job.act.law);
  const Wraps<Law::DIMENSIONS> wraps(job.rules.world);
  return job.find_nearest(job, span,
                          [&](const Nearest& found) { heed<Law>(job, found, constants, wraps); });
}
