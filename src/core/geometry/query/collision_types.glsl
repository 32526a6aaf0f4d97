// The collision types, for GLSL. A shader includes this, declares `CollisionWorldView world`, and
// includes queries.inl.
#extension GL_EXT_buffer_reference : require

#define packed3 vec3
#define word uint
#define ARRAY_OF(Name, Element) \
  layout(buffer_reference, scalar, buffer_reference_align = 4) readonly buffer Name { Element at[]; }

#include "core/geometry/query/collision_types.inl"
#include "core/geometry/query/resumable.glsl"
