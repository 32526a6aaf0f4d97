// What a law may give an agent besides an acceleration. Part of common.inl.

/// Each field is weighted as an acceleration is, and summed over the behaviors. The exception is
/// `alarm`, which takes the largest. None is smoothed. `GuidanceFields` numbers them.
struct Guidance {
  vec3 velocity;      // is added after the speed limits
  real control;       // the fraction of the velocity from all else that is dropped for it
  vec3 impulse;       // these two resolve contacts: a change of velocity,
  vec3 displacement;  // and one of position alone
  real contacts;      // their number, by which those are averaged
  real stopping;      // the fraction of `min_speed` that is lifted
  real support;       // from 0.5 on, its species' `perch` or `walk` acts on it
  real alarm;         // its next one
};

Guidance no_guidance() {
  Guidance none;
  none.velocity = vec3(0.0);
  none.control = 0.0;
  none.impulse = vec3(0.0);
  none.displacement = vec3(0.0);
  none.contacts = 0.0;
  none.stopping = 0.0;
  none.support = 0.0;
  none.alarm = 0.0;
  return none;
}
