// Lets a sweep pause when its invocation has done enough work, and resume in a later dispatch. It
// is then started again, and skips the colliders and the nodes that it has already visited.

/// Where a sweep is: how many colliders it has passed, and a node of the next one's BVH.
ivec2 sweep_resumes_at = ivec2(0);
ivec2 sweep_paused_at = ivec2(-1);
int sweep_collider_number = -1;
/// In loop iterations. A kernel that never sets it never pauses.
int sweep_work_left = 0x7FFFFFFF;

void begin_sweep(ivec2 resume_at) {
  sweep_resumes_at = resume_at;
  sweep_paused_at = ivec2(-1);
  sweep_collider_number = -1;
}

bool is_sweep_paused() { return sweep_paused_at.x >= 0; }

void count_sweep_work() { --sweep_work_left; }

int first_mesh_node() { return sweep_collider_number == sweep_resumes_at.x ? sweep_resumes_at.y : 0; }

bool enters_mesh_node(int node) {
  if (sweep_work_left <= 0) sweep_paused_at = ivec2(sweep_collider_number, node);
  count_sweep_work();
  return !is_sweep_paused();
}

bool enters_collider() {
  ++sweep_collider_number;
  if (is_sweep_paused() || sweep_collider_number < sweep_resumes_at.x) return false;
  sweep_work_left -= 16;  // for the advancement against a shape
  return enters_mesh_node(first_mesh_node());
}
