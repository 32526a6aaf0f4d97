// Runs a raycast law. First each lane casts ahead for its own agent. Then, for each blocked agent,
// the lanes try its directions in parallel. Compiled once per instruction set.

#include "core/geometry/query/wrap_queries.inl"

HWY_NOINLINE HWY_FLATTEN inline void sweep_lanes(const SetView& set, const Queries::Path& path,
                                                 const mask& live, int mode, Queries::Hit& hit) {
  hit = Queries{set}.sweep(path, live, mode);
}

HWY_INLINE mask blocked_among(const SetView& set, Queries::Path path, mask unsure) {
  Queries::Hit hit;
  sweep_lanes(set, path, unsure, SWEEP_ANY, hit);
  return hit.found;
}

/// Copies one agent's local frame into all lanes.
HWY_INLINE Queries::Eye spread(const Queries::Eye& eyes, int lane) {
  const auto* fields = reinterpret_cast<const float*>(&eyes);
  return from_fields<Queries::Eye>([&](std::size_t k)
                                       HWY_ATTR { return real(fields[k * kLanes + lane]); });
}

/// The direction with the longest free path; the first of them in a tie.
HWY_NOINLINE inline std::size_t furthest_ray(const Job& job, const Queries::Eye& eye) {
  Queries queries{job.set};
  const Vectors& rays = job.pass.rays;
  std::size_t best = 0;
  float furthest = -1;
  for (std::size_t k = 0; k < rays[0].size(); k += kLanes) {
    const mask live = first_lanes(std::min(kLanes, rays[0].size() - k));
    Queries::Hit hit;
    sweep_lanes(job.set, queries.line_of_sight(eye, queries.way_of(eye, load<3>(rays, k))), live,
                SWEEP_FROZEN, hit);
    const real time = select(live, hit.time, -1.0);
    if (highest_lane(time) <= furthest) continue;
    furthest = highest_lane(time);
    best = k + std::countr_zero(lane_bits(equal(time, furthest)));
  }
  return best;
}

/// The first direction that is clear or, if none is, the one that gets furthest.
HWY_NOINLINE HWY_FLATTEN inline std::size_t choose_ray(const Job& job, const Queries::Eye& eyes,
                                                       int lane) {
  Queries queries{job.set};
  Queries::Eye eye = spread(eyes, lane);
  const Vectors& rays = job.pass.rays;
  for (std::size_t k = 0; k < rays[0].size(); k += kLanes) {
    const mask live = first_lanes(std::min(kLanes, rays[0].size() - k));
    Queries::Path path = queries.line_of_sight(eye, queries.way_of(eye, load<3>(rays, k)));
    Queries::Verdict verdict = queries.glance(path, live);
    const std::uint32_t open = lane_bits(live && !verdict.is_blocked);
    const std::uint32_t unsure = lane_bits(verdict.is_unsure);
    // The BVH is slow, so query it for one direction at a time, and only if that one would win.
    for (std::uint32_t lanes = open; lanes != 0; lanes &= lanes - 1) {
      const int first = std::countr_zero(lanes);
      if (((unsure >> first) & 1U) == 0 ||
          !any(blocked_among(job.set, path, first_lanes(first + 1) && !first_lanes(first)))) {
        return k + first;
      }
    }
  }
  return furthest_ray(job, spread(eyes, lane));
}

/// The chosen direction for each blocked lane.
HWY_INLINE Vector<3> choose_ways(const Job& job, const Queries::Eye& eyes, mask blocked) {
  std::array<std::array<float, kLanes>, 3> chosen{};
  for (std::uint32_t lanes = lane_bits(blocked); lanes != 0; lanes &= lanes - 1) {
    const int lane = std::countr_zero(lanes);
    const std::size_t ray = choose_ray(job, eyes, lane);
    for (int axis = 0; axis < 3; ++axis) chosen[axis][lane] = job.pass.rays[axis][ray];
  }
  return Queries().way_of(eyes,
                          {load(chosen[0].data()), load(chosen[1].data()), load(chosen[2].data())});
}

template <class Law>
HWY_FLATTEN std::uint64_t run_sight(const Job& job, Span span) {
  using vec3 = typename Law::vec3;
  if (job.set.node_count == 0 && job.set.edges != EDGES_WALLS) return 0;
  Queries queries{job.set};
  auto constants = load_constants<Law>(*job.act.law);
  const real range = job.act.law->range;
  for (std::size_t i = span.begin; i < span.end; i += kLanes) {
    const std::size_t count = std::min(kLanes, span.end - i);
    const bits species = load_species(job.state, i, count);
    auto self = load_agents<Law>(job.rules, job.state, i, species);
    Queries::Eye eyes =
        queries.eye_of(in_space(self.position), in_space(self.heading), self.traits.radius, range);
    Queries::Path ahead = queries.line_of_sight(eyes, eyes.ahead);
    Queries::Verdict verdict = queries.glance(ahead, acting_lanes(job.pass, species, count));
    mask blocked = verdict.is_blocked;
    if (any(verdict.is_unsure))
      blocked = blocked || blocked_among(job.set, ahead, verdict.is_unsure);
    if (!any(blocked)) continue;
    add_acceleration(job, i, blocked,
                     Law().acceleration(vec3(choose_ways(job, eyes, blocked)), self, constants));
  }
  return 0;
}
