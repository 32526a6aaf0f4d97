// A sweep that may take several rounds, so that no invocation runs long however fine a mesh is.

struct PartialSweep {
  Hit hit;  // the earliest so far
  ivec2 resume_at;
};

PartialSweep new_sweep() { return PartialSweep(no_hit(), ivec2(0)); }

/// Returns whether the sweep is complete. Set `sweep_work_left` at the start of each round.
bool continue_sweep(inout PartialSweep partial, Path path, int mode) {
  begin_sweep(partial.resume_at);
  partial.hit = earliest(partial.hit, sweep(path, true, mode));
  partial.resume_at = sweep_paused_at;
  return !is_sweep_paused();
}
