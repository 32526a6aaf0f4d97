// A ray's score is one word, so that atomicMax picks the best. The high bits hold the free
// distance, and the low bits the ray's number, inverted so that earlier rays win ties.

const uint RAY_BITS = 14;
const uint LAST_RAY = (1 << RAY_BITS) - 1;
const uint FULL_RANGE = NONE >> RAY_BITS;
const uint AHEAD_IS_CLEAR = NONE;

/// Ray 0 points straight ahead, and the law's points follow.
uint score_of(uint ray, uint distance) { return distance << RAY_BITS | (LAST_RAY - ray); }
uint ray_of(uint score) { return LAST_RAY - (score & LAST_RAY); }

#define BEST_SCORE(slot) Words(job.results).at[slot]
