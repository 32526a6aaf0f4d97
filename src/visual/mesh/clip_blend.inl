// Which poses an agent shows, and where it is drawn, in the subset common to C++ and GLSL.

#define CLIP_KINDS 4

/// How a species plays one clip.
struct ClipPlayback {
  float first;  // among all the mesh's poses on the GPU
  float count;
  float rate;   // in cycles per second; 0 if it follows the agent's phase
  float start;  // its phase at time 0
  float foot;   // how far below the center its lowest point is, in lengths
};

/// In the order of `ClipKind`.
struct ClipTable {
  ClipPlayback clips[CLIP_KINDS];
  float stagger;  // 1 if each agent has its own timing
};

/// What an agent brings to its clips.
struct ClipState {
  float weights[CLIP_KINDS];
  float phase;
  float timing;  // see `Variation`
};

/// The two clips with the most weight, as no more than two are ever cross-faded for long.
struct ClipPair {
  int first;
  int second;
  float second_weight;  // from 0 to 0.5
};

ClipState clip_state(float glide, float rest, float walk, float phase, float timing) {
  const float sum = glide + rest + walk;
  const float scale = sum > 1.0F ? 1.0F / sum : 1.0F;
  ClipState state;
  state.weights[0] = sum > 1.0F ? 0.0F : 1.0F - sum;
  state.weights[1] = scale * glide;
  state.weights[2] = scale * rest;
  state.weights[3] = scale * walk;
  state.phase = phase;
  state.timing = timing;
  return state;
}

float clip_phase(ClipTable table, int kind, ClipState state, float time) {
  const ClipPlayback clip = table.clips[kind];
  const float cycles = time * clip.rate + clip.start + table.stagger * state.timing;
  return clip.rate > 0.0F ? cycles - floor(cycles) : state.phase;
}

ClipPair strongest_clips(ClipState state) {
  ClipPair pair;
  pair.first = 0;
  for (int kind = 1; kind < CLIP_KINDS; ++kind) {
    if (state.weights[kind] > state.weights[pair.first]) pair.first = kind;
  }
  pair.second = pair.first == 0 ? 1 : 0;
  for (int kind = 1; kind < CLIP_KINDS; ++kind) {
    if (kind != pair.first && state.weights[kind] > state.weights[pair.second]) pair.second = kind;
  }
  pair.second_weight =
      state.weights[pair.second] / (state.weights[pair.first] + state.weights[pair.second]);
  return pair;
}

/// A pose's index on the GPU, with the fraction of the way to the next in its low 7 bits.
int packed_pose(ClipTable table, int kind, ClipState state, float time) {
  const ClipPlayback clip = table.clips[kind];
  const float within = clip.count > 1.0F ? clip_phase(table, kind, state, time) * clip.count : 0.0F;
  // NOLINTNEXTLINE(bugprone-incorrect-roundings): it is never negative
  return int(128.0F * (clip.first + within) + 0.5F);
}

/// How far to draw a model below its agent's center, so that its feet meet the surface that the
/// body's sphere rests on. `height` is the center's over that surface.
float sinking(ClipTable table, ClipState state, float height, float size) {
  return state.weights[2] * (height - size * table.clips[2].foot) +
         state.weights[3] * (height - size * table.clips[3].foot);
}
