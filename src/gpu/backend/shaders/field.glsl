// Runs a long-range law, directly or by Barnes-Hut. The actors come in the order of their own tree.

#include "gpu/backend/shaders/tree.glsl"

shared uvec4 source_tile[GROUP];

uint source_count() { return job.others.count.at[0]; }

void conclude_field(uint slot, vec3 field, Constants rule) {
  const uint place = word_of(job.order.positions.at[slot]);
  Sums sums = no_neighbors();
  sums.field = field;
  conclude(place, sums, agent_at(job.agents, place), rule);
}

/// The workgroup loads a tile of sources together, and each invocation then reads them all.
void sum_directly(Constants rule) {
  const uint slot = invocation();
  const bool acts = slot < job.order.count.at[0];
  const uvec4 actor = job.order.positions.at[acts ? slot : 0];
  const uint begin = turn.round * WORK_PER_ROUND;
  const uint end = min(begin + WORK_PER_ROUND, source_count());
  vec3 field = vec3(0.0);
  bool coincides = false;
  for (uint first = begin; first < end; first += gl_WorkGroupSize.x) {
    const uint size = min(end - first, gl_WorkGroupSize.x);
    const uint own = gl_LocalInvocationID.x;
    if (own < size) source_tile[own] = job.others.positions.at[first + own];
    barrier();
    vec3 part = vec3(0.0);  // one long sum would round away the small terms
    for (uint k = 0; k < size && acts; ++k) {
      const uvec4 source = source_tile[k];
      const vec3 offset = vector_of(source) - vector_of(actor);
      coincides = coincides || (offset == vec3(0.0) && source.w != actor.w);
      part = add_source(part, offset, rule);
    }
    field += part;
    barrier();
  }
  if (!acts) return;

  count_pairs(end - begin);
  if (coincides) mark_actor(actor.w, MARK_COINCIDES);
  if (turn.round > 0) field += vector_of(job.carried.at[gl_GlobalInvocationID.x]);
  if (end == source_count()) {
    conclude_field(slot, field, rule);
    return;
  }
  if (has_next_round()) job.carried.at[gl_GlobalInvocationID.x] = quad_of(field, 0);
  ask_for_next_round(0);
}

/// Stratified sampling along the Hilbert curve. Golden-ratio offsets avoid aliasing with a lattice.
uvec4 sampled_actor(uint number) {
  const uint actors = job.order.count.at[0];
  const float share = (float(number) + fract(0.618034 * float(number + 1))) / float(SAMPLE_SIZE);
  return job.order.positions.at[min(uint(share * float(actors)), actors - 1)];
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
  job.tuning.parts.at[invocation()] = quad_of(field, 0);
}

vec3 add_lump(vec3 field, Lump lump, vec3 offset, Constants rule) {
  const vec3 s = lump.squares;
  const vec3 p = lump.products;
  return add_cluster(field, Cluster(offset, lump.count, vec3(s.x, p.x, p.z), vec3(p.x, s.y, p.y),
                                    vec3(p.z, p.y, s.z), s.x + s.y + s.z), rule);
}

/// Continues the traversal for one round, and returns whether it ended in this round. Except in a
/// trial, a subgroup traverses together and opens any node that one of its actors needs opened, so
/// a trial's error is larger than the real sum's.
bool walk_tree(uvec4 actor, float budget, Constants rule, out vec3 field) {
  const vec3 position = vector_of(actor);
  const uint sources = source_count();
  const uint leaves = leaves_for(sources);
  const uint top = top_level_for(leaves);
  Walk walk = Walk(0, top);
  field = vec3(0.0);
  if (turn.round > 0) {
    const uvec4 carried = job.carried.at[gl_GlobalInvocationID.x];
    field = vector_of(carried);
    walk = Walk(carried.w / 16, carried.w % 16);
    if (walk.leaf >= leaves) return false;
  }

  bool coincides = false;
  uint work = 0;
  uint opened = 0;
  for (; walk.leaf < leaves && work < WORK_PER_ROUND; ++work) {
    const Lump lump = lump_of_node(job.tree, place_of_node(top, walk.level, walk.leaf));
    const vec3 offset = to_centroid(lump, position);
    const bool is_one_point = lump.radius == 0.0 && lump.count > 1.0;
    // Always open a node that may contain the actor, to find coincident agents.
    bool is_far = dot(offset, offset) > 1.001 * lump.radius * lump.radius &&
                  may_lump(offset, lump.radius, dot(lump.squares, vec3(1.0)), budget, rule);
    if (STAGE == LAW_BY_TREE) is_far = subgroupAll(is_far);

    if (is_one_point) {
      coincides = coincides || offset == vec3(0.0);
      field += lump.count * add_source(vec3(0.0), offset, rule);
    } else if (is_far) {
      field = add_lump(field, lump, offset, rule);
    } else if (walk.level > 0) {
      --walk.level;
      ++opened;
      continue;
    } else {
      const uint end = min((walk.leaf + 1) * LEAF_SIZE, sources);
      for (uint slot = walk.leaf * LEAF_SIZE; slot < end; ++slot, ++work) {
        const uvec4 source = job.others.positions.at[slot];
        coincides = coincides || (vector_of(source) == position && source.w != actor.w);
        field = add_source(field, vector_of(source) - position, rule);
      }
    }
    walk = past_node(walk);
  }

  count_pairs(work - opened);
  if (STAGE == LAW_BY_TREE && coincides) mark_actor(actor.w, MARK_COINCIDES);
  if (has_next_round()) {
    job.carried.at[gl_GlobalInvocationID.x] = quad_of(field, 16 * walk.leaf + walk.level);
  }
  if (walk.leaf < leaves) ask_for_next_round(0);
  return walk.leaf >= leaves;
}

/// Only the device knows the number of sources, so it chooses between direct and tree summation.
void run_field() {
  const bool is_direct = job.is_direct != 0 || source_count() <= FEW_SOURCES;
  if (job.order.count.at[0] == 0 || is_direct != (STAGE == LAW_DIRECT)) return;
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
  if (STAGE == LAW_BY_TREE && i < job.order.count.at[0]) {
    if (walk_tree(job.order.positions.at[i], job.tuning.budget.at[0], rule, field)) {
      conclude_field(i, field, rule);
    }
  }
}
