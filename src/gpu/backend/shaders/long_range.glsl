// Runs a long-range law, directly or by Barnes-Hut. The actors come in the order of their own tree.

shared uvec4 source_tile[MAX_GROUP_SIZE];

uint source_count() { return job.others.count.at[0]; }

void finish_long_range(uint slot, vec3 field, Constants rule) {
  const uint index = word_of(job.actor_order.positions.at[slot]);
  Sums sums = no_neighbors();
  sums.field = field;
  finish_actor(index, sums, agent_at(job.agents, index), rule);
}

/// The workgroup loads a tile of sources together, and each invocation then reads them all.
void sum_directly(Constants rule) {
  const uint slot = invocation();
  const bool is_actor = slot < job.actor_order.count.at[0];
  const uvec4 actor = job.actor_order.positions.at[is_actor ? slot : 0];
  const uint begin = dispatch.round * WORK_PER_ROUND;
  const uint end = min(begin + WORK_PER_ROUND, source_count());
  vec3 field = vec3(0.0);
  bool coincident = false;
  for (uint first = begin; first < end; first += gl_WorkGroupSize.x) {
    const uint size = min(end - first, gl_WorkGroupSize.x);
    const uint lane = gl_LocalInvocationID.x;
    if (lane < size) source_tile[lane] = job.others.positions.at[first + lane];
    barrier();
    vec3 part = vec3(0.0);  // one long sum would round away the small terms
    for (uint k = 0; k < size && is_actor; ++k) {
      const uvec4 source = source_tile[k];
      const vec3 offset = vector_of(source) - vector_of(actor);
      coincident = coincident || (offset == vec3(0.0) && source.w != actor.w);
      part = add_source(part, offset, rule);
    }
    field += part;
    barrier();
  }
  if (!is_actor) return;

  count_pairs(end - begin);
  if (coincident) flag_actor(actor.w, FLAG_COINCIDENT);
  if (dispatch.round > 0) field += vector_of(job.carry.at[gl_GlobalInvocationID.x]);
  if (end == source_count()) {
    finish_long_range(slot, field, rule);
    return;
  }
  if (has_next_round()) job.carry.at[gl_GlobalInvocationID.x] = quad_of(field, 0);
  request_next_round(0);
}

/// Stratified sampling along the Hilbert curve. Golden-ratio offsets avoid aliasing with a lattice.
uvec4 sampled_actor(uint number) {
  const uint actors = job.actor_order.count.at[0];
  const float fraction = (float(number) + fract(0.618034 * float(number + 1))) / float(SAMPLE_SIZE);
  return job.actor_order.positions.at[min(uint(fraction * float(actors)), actors - 1)];
}

void sum_sample(Constants rule) {
  const vec3 position = vector_of(sampled_actor(invocation() % SAMPLE_SIZE));
  const uint begin = invocation() / SAMPLE_SIZE * SAMPLE_BLOCK;
  if (begin >= source_count()) return;
  const uint end = min(begin + SAMPLE_BLOCK, source_count());
  vec3 field = vec3(0.0);
  for (uint slot = begin; slot < end; ++slot) {
    field = add_source(field, vector_of(job.others.positions.at[slot]) - position, rule);
  }
  count_pairs(end - begin);
  job.tuning.partial_sums.at[invocation()] = quad_of(field, 0);
}

vec3 add_multipole(vec3 field, Multipole multipole, vec3 offset, Constants rule) {
  const vec3 s = multipole.squares;
  const vec3 p = multipole.products;
  return add_cluster(field, Cluster(offset, multipole.count, vec3(s.x, p.x, p.z), vec3(p.x, s.y, p.y),
                                    vec3(p.z, p.y, s.z), s.x + s.y + s.z), rule);
}

/// Continues the traversal for one round, and returns whether it ended in this round.
bool walk_tree(uvec4 actor, float budget, Constants rule, out vec3 field) {
  const vec3 position = vector_of(actor);
  const uint sources = source_count();
  const uint leaves = leaves_for(sources);
  const uint top = top_level_for(leaves);
  Walk walk = Walk(0, top);
  field = vec3(0.0);
  if (dispatch.round > 0) {
    const uvec4 previous_round = job.carry.at[gl_GlobalInvocationID.x];
    field = vector_of(previous_round);
    walk = Walk(previous_round.w / 16, previous_round.w % 16);
    if (walk.leaf >= leaves) return false;
  }

  bool coincident = false;
  uint work = 0;
  uint terms = 0;
  for (; walk.leaf < leaves && work < WORK_PER_ROUND; ++work) {
    // An invocation that is ahead waits, so that a subgroup reads each node once. That only orders
    // the work: the sum is the same whichever invocations take part in the minimum.
    const uint progress = 16 * walk.leaf + 15 - walk.level;
    if (STAGE == LAW_TREE && subgroupMin(progress) != progress) continue;

    const Multipole multipole = multipole_of_node(job.tree, node_index(top, walk.level, walk.leaf));
    const vec3 offset = to_centroid(multipole, position);
    const bool is_one_point = multipole.radius == 0.0 && multipole.count > 1.0;
    // Always open a node that may contain the actor, to find coincident agents.
    const bool is_far = dot(offset, offset) > 1.001 * multipole.radius * multipole.radius &&
                  can_approximate(offset, offset, multipole.radius, dot(multipole.squares, vec3(1.0)), budget, rule);

    if (is_one_point) {
      coincident = coincident || offset == vec3(0.0);
      field += multipole.count * add_source(vec3(0.0), offset, rule);
    } else if (is_far) {
      field = add_multipole(field, multipole, offset, rule);
    } else if (walk.level > 0) {
      --walk.level;
      continue;
    } else {
      const uint end = min((walk.leaf + 1) * LEAF_SIZE, sources);
      for (uint slot = walk.leaf * LEAF_SIZE; slot < end; ++slot, ++work, ++terms) {
        const uvec4 source = job.others.positions.at[slot];
        coincident = coincident || (vector_of(source) == position && source.w != actor.w);
        field = add_source(field, vector_of(source) - position, rule);
      }
    }
    ++terms;
    walk = skip_node(walk);
  }

  count_pairs(terms);
  if (STAGE == LAW_TREE && coincident) flag_actor(actor.w, FLAG_COINCIDENT);
  if (has_next_round()) {
    job.carry.at[gl_GlobalInvocationID.x] = quad_of(field, 16 * walk.leaf + walk.level);
  }
  if (walk.leaf < leaves) request_next_round(0);
  return walk.leaf >= leaves;
}

/// Only the device knows the number of sources, so it chooses between direct and tree summation.
void run_long_range() {
  const bool is_direct = job.is_direct != 0 || source_count() <= MAX_DIRECT_SOURCES;
  if (job.actor_order.count.at[0] == 0 || is_direct != (STAGE == LAW_DIRECT)) return;
  const Constants rule = law_constants();
  const uint i = invocation();
  vec3 field;
  if (STAGE == LAW_DIRECT) sum_directly(rule);
  if (STAGE == LAW_SAMPLE) sum_sample(rule);
  if (STAGE == LAW_TRIAL) {
    const float budget = ldexp(job.tuning.budget.at[0], int(i / SAMPLE_SIZE));
    if (walk_tree(sampled_actor(i % SAMPLE_SIZE), budget, rule, field)) {
      job.tuning.trials.at[i] = quad_of(field, 0);
    }
  }
  if (STAGE == LAW_TREE && i < job.actor_order.count.at[0]) {
    if (walk_tree(job.actor_order.positions.at[i], job.tuning.budget.at[0], rule, field)) {
      finish_long_range(i, field, rule);
    }
  }
}
