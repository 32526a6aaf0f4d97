// What `perch` and `walk` need of a search: which agents they act on, and who is startled. The
// motion itself is part of the integration, in behaviors/locomotion.

#include "core/behaviors/law/alarm.inl"

/// Without this, it is the law of `perch` or `walk`, and its neighbors pass an alarm on. With it,
/// it is that of `startle.by`, and its neighbors are the threat.
const int THREAT = 1;
const int VARIANTS = 2;

struct Constants {
  real radius_squared;
  real inverse_speed;  // of the alarm
  real has_point;      // 1 if the threat is the next, and not a neighbor
  vec3 point;
  Period period;
  real duration;  // the shortest
  real duration_width;
  RngState rng;
  real dt;
};

struct Pair {
  real unused;
};

struct Sums {
  real alarm;  // the earliest that a neighbor gives
};

Sums no_neighbors() {
  Sums sums;
  sums.alarm = 0.0;
  return sums;
}

Sums add_surface(Sums sums, Agent self, Neighbor other, Constants rule) {
  const real alarm = has_option(THREAT) ? zero_unless(other.is_other, ALARM_LEAD + rule.dt)
                                        : relayed_alarm(other, sqrt(other.distance_squared),
                                                        rule.inverse_speed, rule.dt);
  sums.alarm = max(sums.alarm, zero_unless(other.distance_squared < rule.radius_squared, alarm));
  return sums;
}

Sums add_neighbor(Sums sums, Agent self, Neighbor other, Pair pair, Constants rule) {
  return add_surface(sums, self, other, rule);
}

vec3 acceleration(Sums sums, Agent self, Constants rule) { return vec3(0.0); }

/// An alarm runs its course, and only then can the agent be startled again.
real next_alarm(Sums sums, Agent self, Constants rule) {
  const vec3 offset = nearest_image(rule.point - self.position, rule.period);
  const mask is_near = rule.has_point > 0.0 && dot(offset, offset) < rule.radius_squared;
  const real fresh = select(is_near, ALARM_LEAD + rule.dt, sums.alarm);
  if (!any(self.alarm > 0.0)) return fresh;
  const real end = ALARM_LEAD + draw_once(rule.duration, rule.duration_width, rule.rng, self.id);
  return max(fresh, zero_unless(self.alarm > 0.0 && self.alarm < end, self.alarm + rule.dt));
}

Guidance guidance(Sums sums, Agent self, Constants rule) {
  Guidance result = no_guidance();
  result.support = 1.0;
  result.alarm = has_option(THREAT) ? next_alarm(sums, self, rule)
                                    : zero_unless(!is_startled(self.alarm), sums.alarm);
  return result;
}
