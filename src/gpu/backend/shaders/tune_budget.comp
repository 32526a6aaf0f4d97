// Tunes the Barnes-Hut error budget on a sample, as one workgroup of SAMPLE_SIZE. Nothing carries
// over between steps, so checkpoints need not store it.
#version 460
#include "gpu/backend/shaders/kernel.glsl"

layout(binding = 0, scalar) uniform Job { LawJob job; };

/// The limit for the sample's error, as a fraction of the tolerance. The margin covers the sampling
/// error of so small a sample.
const float MAX_FRACTION = 0.6;
/// The lowest trial budget, as a fraction of that error. Each further trial doubles it.
const float LOWEST_BUDGET = 0.0625;

shared float squares[SAMPLE_SIZE];

/// The sample's RMS field without its two largest values, which a close pair could inflate.
float trimmed_rms_field() {
  float sum = 0.0;
  vec2 largest = vec2(0.0);
  for (uint k = 0; k < SAMPLE_SIZE; ++k) {
    sum += min(squares[k], largest.y);
    largest = vec2(max(largest.x, squares[k]), clamp(squares[k], largest.y, largest.x));
  }
  return sqrt(sum / float(SAMPLE_SIZE));
}

void guess(uint lane) {
  vec3 exact = vec3(0.0);
  for (uint block = 0; block * SAMPLE_BLOCK < job.others.count.at[0]; ++block) {
    exact += vector_of(job.tuning.partial_sums.at[block * SAMPLE_SIZE + lane]);
  }
  job.tuning.exact.at[lane] = quad_of(exact, 0);
  squares[lane] = dot(exact, exact);
  barrier();
  if (lane > 0) return;
  const float target_error = MAX_FRACTION * job.tolerance * trimmed_rms_field();
  job.tuning.budget.at[0] = LOWEST_BUDGET * target_error;
  job.tuning.budget.at[1] = target_error;
}

/// Picks the highest trial budget that passes along with all lower ones. If none passes, it
/// extrapolates, since the error is nearly proportional to the budget.
void choose(uint lane) {
  if (lane < TRIAL_BUDGETS) {
    float sum = 0.0;
    for (uint k = 0; k < SAMPLE_SIZE; ++k) {
      const vec3 error = vector_of(job.tuning.trials.at[lane * SAMPLE_SIZE + k]) -
                         vector_of(job.tuning.exact.at[k]);
      sum += dot(error, error);
    }
    squares[lane] = sum / float(SAMPLE_SIZE);
  }
  barrier();
  if (lane > 0) return;
  const float target_error = job.tuning.budget.at[1];
  int good = 0;
  while (good < TRIAL_BUDGETS && sqrt(squares[good]) <= target_error) ++good;
  job.tuning.budget.at[0] *= good > 0 ? ldexp(1.0, good - 1) : 0.5 * target_error / sqrt(squares[0]);
}

void main() {
  if (should_skip() || job.actor_order.count.at[0] == 0 || job.others.count.at[0] <= MAX_DIRECT_SOURCES) return;
  if (STAGE == BUDGET_GUESS) guess(gl_LocalInvocationID.x);
  if (STAGE == BUDGET_CHOOSE) choose(gl_LocalInvocationID.x);
}
