// The prelude of every compute kernel.
#extension GL_EXT_scalar_block_layout : require
#extension GL_KHR_shader_subgroup_arithmetic : require

#include "core/behaviors/law/intrinsics.glsl"
#include "core/geometry/query/collision_types.glsl"
#include "core/behaviors/locomotion/locomotion_types.inl"

// A kernel whose invocations read each other's writes defines this as `coherent`.
#ifndef MEMORY_QUALIFIER
#define MEMORY_QUALIFIER
#endif
#define POINTER_TO(Name, Element, alignment) \
  layout(buffer_reference, scalar, buffer_reference_align = alignment) MEMORY_QUALIFIER buffer Name { Element at[]; }

#include "gpu/backend/shaders/kernel_args.inl"

layout(local_size_x_id = 4) in;
layout(constant_id = 2) const int STAGE = 0;
layout(push_constant, scalar) uniform Pushed { PushConstants dispatch; };

// Macros, as a function would copy all the addresses of `columns`.
#define has_quad(columns, quad) ((columns.present >> (quad) & 1u) != 0)
/// An agent's bits in a scalar column, or 0 if the column's quad is not there.
#define load_column(columns, slot, index) \
  (has_quad(columns, slot / 4) ? columns.quads[slot / 4].at[index][slot % 4] : 0u)

/// Where an agent's value of one of the `guidance_fields` lies in `guidance`.
#define guidance_element(accumulators, field, index) \
  (bitCount(accumulators.guidance_fields & ((1u << (field)) - 1u)) * accumulators.stride + (index))

uint invocation() { return dispatch.first + gl_GlobalInvocationID.x; }

/// True after a halt, or in a round that nobody requested. Uniform across the dispatch.
bool should_skip() {
  return dispatch.status.at[0].halted_at < dispatch.dispatch_id ||
         (dispatch.round > 0 && dispatch.status.at[0].next_round < dispatch.dispatch_id);
}

void halt() { atomicMin(dispatch.status.at[0].halted_at, dispatch.dispatch_id); }

bool has_next_round() { return dispatch.round + 1 < dispatch.rounds; }

/// `needed` is a lower bound on the total rounds. If no further round was recorded, this halts, and
/// the host repeats the step with more.
void request_next_round(uint needed) {
  needed = subgroupMax(max(needed, dispatch.round + 2));
  if (!subgroupElect()) return;
  if (!has_next_round()) halt();
  atomicMax(dispatch.status.at[0].next_round, dispatch.dispatch_id + 1);
  atomicMax(dispatch.status.at[0].rounds_used, needed);
}

void count_pairs(uint pairs) {
  const uint total = subgroupAdd(pairs);
  if (subgroupElect() && atomicAdd(dispatch.counts.at[0].pairs_low, total) + total < total) {
    atomicAdd(dispatch.counts.at[0].pairs_high, 1);
  }
}

// Load elements whole and then unpack them: Mesa 22 returns the wrong component of a vector that is
// read through a pointer after the whole vector has been read.
uint key_of(uvec2 item) { return item.x; }
uint value_of(uvec2 item) { return item.y; }
uint word_of(uvec4 quad) { return quad.w; }

vec3 in_world(vec3 v) { return vec3(v.xy, DIMENSIONS == 2 ? 0.0 : v.z); }
vec3 vector_of(uvec4 quad) { return in_world(uintBitsToFloat(quad.xyz)); }
uvec4 quad_of(vec3 v, uint last) { return uvec4(floatBitsToUint(v), last); }

/// Binary search: the first index in an ascending list whose element is at least `value`.
#define LOWER_BOUND(result, count, element, value) \
  uint result = 0;                                 \
  for (uint end = count; result < end;) {          \
    const uint middle = (result + end) / 2;        \
    if (element(middle) < (value)) {               \
      result = middle + 1;                         \
    } else {                                       \
      end = middle;                                \
    }                                              \
  }
