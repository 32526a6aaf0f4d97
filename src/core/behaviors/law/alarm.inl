// An alarm that passes from agent to agent. An agent's `alarm` is 0 while it is calm. Otherwise it
// is ALARM_LEAD plus the time since it was startled, which is negative while the alarm is on its
// way. So the larger of two values is the earlier alarm.

const float ALARM_LEAD = 4.0F;
/// An agent passes an alarm on only for this many seconds, so that it cannot echo.
const float ALARM_RELAY_TIME = 0.25F;

mask is_startled(real alarm) { return alarm >= ALARM_LEAD; }

/// The `alarm` that a neighbor at this distance gives an agent by the end of the step, or 0.
real relayed_alarm(Neighbor other, real distance, real inverse_speed, real dt) {
  const mask is_fresh = other.is_other && is_startled(other.alarm) &&
                        other.alarm < ALARM_LEAD + ALARM_RELAY_TIME + dt;
  return zero_unless(is_fresh, max(fma(-distance, inverse_speed, other.alarm), 0.0) + dt);
}
