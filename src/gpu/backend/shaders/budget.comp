// Tunes the Barnes-Hut error budget on a sample, as one workgroup of SAMPLE_SIZE. Nothing carries
// over between steps, so checkpoints need not store it.
#version 460
#include "gpu/backend/shaders/kernel.glsl"

layout(binding = 0, scalar) uniform Job { LawJob job; };

/// The limit for the sample's error, as a fraction of the tolerance. The margin covers the sampling
/// error of so small a sample.
const float AIM = 0.6;
/// The lowest trial budget, as a fraction of that error. Each further trial doubles it.
const float LOWEST_RUNG = 0.0625;

shared float squares[SAMPLE_SIZE];

/// The sample's RMS field without its two largest values, which a close pair could inflate.
float usual_field() {
  float sum = 0.0;
  vec2 largest = vec2(0.0);
  for (uint k = 0; k < SAMPLE_SIZE; ++k) {
    sum += min(squares[k], largest.y);
    largest = vec2(max(largest.x, squares[k]), clamp(squares[k], largest.y, largest.x));
  }
  return sqrt(sum / float(SAMPLE_SIZE));
}

void guess(uint own) {
  vec3 exact = vec3(0.0);
  for (uint block = 0; block * SAMPLE_BLOCK < job.others.count.at[0]; ++block) {
    exact += vector_of(job.tuning.parts.at[block * SAMPLE_SIZE + own]);
  }
  job.tuning.exact.at[own] = quad_of(exact, 0);
  squares[own] = dot(exact, exact);
  barrier();
  if (own > 0) return;
  const float wanted = AIM * job.tolerance * usual_field();
  job.tuning.budget.at[0] = LOWEST_RUNG * wanted;
  job.tuning.budget.at[1] = wanted;
}

/// Picks the highest trial budget that passes along with all lower ones. If none passes, it
/// extrapolates, since the error is nearly proportional to the budget.
void choose(uint own) {
  if (own < RUNGS) {
    float sum = 0.0;
    for (uint k = 0; k < SAMPLE_SIZE; ++k) {
      const vec3 error = vector_of(job.tuning.trials.at[own * SAMPLE_SIZE + k]) -
                         vector_of(job.tuning.exact.at[k]);
      sum += dot(error, error);
    }
    squares[own] = sum / float(SAMPLE_SIZE);
  }
  barrier();
  if (own > 0) return;
  const float wanted = job.tuning.budget.at[1];
  int good = 0;
  while (good < RUNGS && sqrt(squares[good]) <= wanted) ++good;
  job.tuning.budget.at[0] *= good > 0 ? ldexp(1.0, good - 1) : 0.5 * wanted / sqrt(squares[0]);
}

void main() {
  if (is_idle() || job.order.count.at[0] == 0 || job.others.count.at[0] <= FEW_SOURCES) return;
  if (STAGE == BUDGET_GUESS) guess(gl_LocalInvocationID.x);
  if (STAGE == BUDGET_CHOOSE) choose(gl_LocalInvocationID.x);
}
