// The intrinsics that laws are written with, for GLSL: one agent per invocation.

#define real float
#define mask bool
#define bits uint

layout(constant_id = 0) const int DIMENSIONS = 3;
layout(constant_id = 1) const int OPTIONS = 0;

bool has_option(int option) { return (OPTIONS & option) != 0; }

real select(mask condition, real yes, real no) { return condition ? yes : no; }
vec3 select(mask condition, vec3 yes, vec3 no) { return condition ? yes : no; }
real zero_unless(mask condition, real x) { return condition ? x : 0.0; }
real inversesqrt_plus(real x, real addend) { return inversesqrt(x) + addend; }
real to_real(bits x) { return float(x); }
bits to_bits(real x) { return uint(x); }
real from_pattern(bits x) { return uintBitsToFloat(x); }
/// Tests the bits, because a shader compiler may assume that no float is NaN.
mask is_finite(real x) { return (floatBitsToUint(x) & 0x7FFFFFFFu) < 0x7F800000u; }
bool any(mask condition) { return condition; }
#define fetch(words, index) words[index]
real add_dot(real sum, vec3 a, vec3 b) { return sum + dot(a, b); }
vec3 add_scaled(vec3 sum, real scale, vec3 v) { return fma(vec3(scale), v, sum); }
