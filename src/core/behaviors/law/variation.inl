// How one agent's appearance differs from another's. It never affects the motion.

/// Each is uniform from 0 to 1.
struct Variation {
  real size;
  real color;
  real brightness;
  real timing;  // of its clips, and of its bursts of wingbeats
};

Variation variation_of(RngState rng, bits id) {
  const BitPair first = random_draw(rng, id, bits(0U));
  const BitPair second = random_draw(rng, id, bits(1U));
  Variation variation;
  variation.size = to_uniform(first.first);
  variation.color = to_uniform(first.second);
  variation.brightness = to_uniform(second.first);
  variation.timing = to_uniform(second.second);
  return variation;
}

/// A `BodyLength`.
struct ScaledLength {
  real constant;
  real per_radius;
  real spread;
};

real length_of(ScaledLength scaled, real radius, RngState rng, bits id) {
  const real mean = fma(scaled.per_radius, radius, scaled.constant);
  if (!any(scaled.spread > 0.0)) return mean;
  return mean * fma(scaled.spread, fma(variation_of(rng, id).size, 2.0, -1.0), 1.0);
}
