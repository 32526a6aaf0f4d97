// Runs a raycast law. First each lane casts ahead for its own agent. Then, for each blocked agent,
// the lanes try its directions in parallel. Compiled once per instruction set.

#include "core/geometry/query/wrap_queries.inl"

HWY_NOINLINE HWY_FLATTEN inline void sweep_lanes(const CollisionWorldView& collision_world,
                                                 const Queries::Path& path, const mask& live,
                                                 int mode, Queries::Hit& hit) {
  hit = Queries{collision_world}.sweep(path, live, mode);
}

HWY_INLINE mask blocked_among(const CollisionWorldView& collision_world, Queries::Path path,
                              mask unsure) {
  Queries::Hit hit;
  sweep_lanes(collision_world, path, unsure, SWEEP_ANY, hit);
  return hit.found;
}

/// Copies one agent's local frame into all lanes.
HWY_INLINE Queries::LocalFrame broadcast_lane(const Queries::LocalFrame& frames, int lane) {
  const auto* fields = reinterpret_cast<const float*>(&frames);
  return from_fields<Queries::LocalFrame>([&](std::size_t k)
                                              HWY_ATTR { return real(fields[k * kLanes + lane]); });
}

/// The direction with the longest free path; the first of them in a tie.
HWY_NOINLINE inline std::size_t furthest_ray(const Job& job, const Queries::LocalFrame& frame) {
  Queries queries{job.collision_world};
  const VectorColumn& rays = job.pass.rays;
  std::size_t best = 0;
  float furthest = -1;
  for (std::size_t k = 0; k < rays[0].size(); k += kLanes) {
    const mask live = first_lanes(std::min(kLanes, rays[0].size() - k));
    Queries::Hit hit;
    sweep_lanes(job.collision_world,
                queries.line_of_sight(frame, queries.world_direction(frame, load<3>(rays, k))),
                live, SWEEP_FROZEN, hit);
    const real time = select(live, hit.time, -1.0);
    if (highest_lane(time) <= furthest) continue;
    furthest = highest_lane(time);
    best = k + std::countr_zero(lane_bits(equal(time, furthest)));
  }
  return best;
}

/// The first direction that is clear or, if none is, the one that gets furthest.
HWY_NOINLINE HWY_FLATTEN inline std::size_t choose_ray(const Job& job,
                                                       const Queries::LocalFrame& frames,
                                                       int lane) {
  Queries queries{job.collision_world};
  Queries::LocalFrame frame = broadcast_lane(frames, lane);
  const VectorColumn& rays = job.pass.rays;
  for (std::size_t k = 0; k < rays[0].size(); k += kLanes) {
    const mask live = first_lanes(std::min(kLanes, rays[0].size() - k));
    Queries::Path path =
        queries.line_of_sight(frame, queries.world_direction(frame, load<3>(rays, k)));
    Queries::QuickTest quick = queries.quick_test(path, live);
    const std::uint32_t open = lane_bits(live && !quick.is_blocked);
    const std::uint32_t unsure = lane_bits(quick.is_uncertain);
    // The BVH is slow, so query it for one direction at a time, and only if that one would win.
    for (std::uint32_t lanes = open; lanes != 0; lanes &= lanes - 1) {
      const int first = std::countr_zero(lanes);
      if (((unsure >> first) & 1U) == 0 ||
          !any(blocked_among(job.collision_world, path,
                             first_lanes(first + 1) && !first_lanes(first)))) {
        return k + first;
      }
    }
  }
  return furthest_ray(job, broadcast_lane(frames, lane));
}

/// The chosen direction for each blocked lane.
HWY_INLINE Vector<3> choose_directions(const Job& job, const Queries::LocalFrame& frames,
                                       mask blocked) {
  std::array<std::array<float, kLanes>, 3> chosen{};
  for (std::uint32_t lanes = lane_bits(blocked); lanes != 0; lanes &= lanes - 1) {
    const int lane = std::countr_zero(lanes);
    const std::size_t ray = choose_ray(job, frames, lane);
    for (int axis = 0; axis < 3; ++axis) chosen[axis][lane] = job.pass.rays[axis][ray];
  }
  return Queries().world_direction(
      frames, {load(chosen[0].data()), load(chosen[1].data()), load(chosen[2].data())});
}

template <class Law>
HWY_FLATTEN std::uint64_t run_raycast(const Job& job, IndexRange range) {
  using vec3 = typename Law::vec3;
  if (job.collision_world.node_count == 0 && job.collision_world.boundary != BOUNDARY_WALLS)
    return 0;
  Queries queries{job.collision_world};
  auto constants = load_constants<Law>(*job.active.law);
  const real ray_length = job.active.law->range;
  for (std::size_t i = range.begin; i < range.end; i += kLanes) {
    const std::size_t count = std::min(kLanes, range.end - i);
    const bits species = load_species(job.state, i, count);
    auto self = load_agents<Law>(job.constants, job.state, i, species);
    Queries::LocalFrame frames = queries.make_local_frame(to_3d(self.position), to_3d(self.heading),
                                                          self.params.radius, ray_length);
    Queries::Path ahead = queries.line_of_sight(frames, frames.forward);
    Queries::QuickTest quick = queries.quick_test(ahead, acting_lanes(job.pass, species, count));
    mask blocked = quick.is_blocked;
    if (any(quick.is_uncertain))
      blocked = blocked || blocked_among(job.collision_world, ahead, quick.is_uncertain);
    if (!any(blocked)) continue;
    add_acceleration(
        job, i, blocked,
        Law().acceleration(vec3(choose_directions(job, frames, blocked)), self, constants));
  }
  return 0;
}
