// What an actor has seen is one word, so that the best of many directions is their maximum. It holds
// how far the direction got, above its number counted down.

const uint RAY_BITS = 14;
const uint LAST_RAY = (1 << RAY_BITS) - 1;
const uint ALL_THE_WAY = NONE >> RAY_BITS;
const uint AHEAD_IS_CLEAR = NONE;

/// The way ahead is ray 0, and the law's points follow.
uint score_of(uint ray, uint distance) { return distance << RAY_BITS | (LAST_RAY - ray); }
uint ray_of(uint score) { return LAST_RAY - (score & LAST_RAY); }

#define SEEN(slot) Words(job.chosen).at[slot]
