// The operations that code compiles to, for C++ and GLSL. Define SHOAL_OPERATION, and include this.
//
// Each is a function of the reals a, b, c and d. A condition is 0 or 1. The third column says how
// many of the first operands pass a value that is not finite on to the result. The others may hide
// one, so finite_checks.cpp tests them.
// clang-format off
//              name                 operands  passed on  value
SHOAL_OPERATION(kAdd,                2, 2, a + b)
SHOAL_OPERATION(kSubtract,           2, 2, a - b)
SHOAL_OPERATION(kMultiply,           2, 2, a * b)
SHOAL_OPERATION(kDivide,             2, 1, a / b)
SHOAL_OPERATION(kNegate,             1, 1, -a)
SHOAL_OPERATION(kMultiplyAdd,        3, 3, fma(a, b, c))
SHOAL_OPERATION(kMultiplySubtract,   3, 3, fma(a, b, -c))
SHOAL_OPERATION(kNegatedMultiplyAdd, 3, 3, fma(-a, b, c))
SHOAL_OPERATION(kAbsMultiplyAdd,     3, 3, fma(abs(a), b, c))
SHOAL_OPERATION(kModulo,             2, 0, modulo(a, b))
SHOAL_OPERATION(kPower,              2, 0, real_power(a, b))
SHOAL_OPERATION(kAbs,                1, 1, abs(a))
SHOAL_OPERATION(kFloor,              1, 1, floor(a))
SHOAL_OPERATION(kMin,                2, 0, select(b < a, b, a))
SHOAL_OPERATION(kMax,                2, 0, select(b > a, b, a))
SHOAL_OPERATION(kSqrt,               1, 1, sqrt(a))
SHOAL_OPERATION(kExp,                1, 0, any_exp(a))
SHOAL_OPERATION(kLog,                1, 1, any_log(a))
SHOAL_OPERATION(kSin,                1, 1, cos_sin_turns(TURNS_PER_RADIAN * a).y)
SHOAL_OPERATION(kCos,                1, 1, cos_sin_turns(TURNS_PER_RADIAN * a).x)
SHOAL_OPERATION(kAtan2,              2, 0, arc_tangent(a, b))
SHOAL_OPERATION(kNoise,              4, 0, solid_noise(vec3(a, b, c), d))
SHOAL_OPERATION(kLess,               2, 0, truth(a < b))
SHOAL_OPERATION(kLessOrEqual,        2, 0, truth(a <= b))
SHOAL_OPERATION(kEqual,              2, 0, truth(a <= b && a >= b))
SHOAL_OPERATION(kIsNotFinite,        1, 0, truth(!is_finite(a)))
SHOAL_OPERATION(kNot,                1, 0, 1.0 - a)
SHOAL_OPERATION(kAnd,                2, 0, a * b)
SHOAL_OPERATION(kOr,                 2, 0, max(a, b))
SHOAL_OPERATION(kSelect,             3, 0, select(a > 0.0, b, c))
SHOAL_OPERATION(kSelectIfLess,       4, 0, select(a < b, c, d))
// These two only annotate the graph. The first marks a value that may not be finite, such as a
// quotient, and the second one that a statement has already tested.
SHOAL_OPERATION(kMayFail,            1, 1, a)
SHOAL_OPERATION(kTested,             1, 1, a)
// clang-format on
