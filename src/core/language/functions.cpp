#include "core/language/functions.hpp"

#include <algorithm>
#include <numbers>

namespace shoal::core::language {
namespace {

using Laws = LawFunctions<>;

constexpr double kFullTurn = 2 * std::numbers::pi;

real cosine(real angle) { return make(Op::kCos, angle); }
real sine(real angle) { return make(Op::kSin, angle); }
real sign_of(real x) { return (x > 0.0).value - (x < 0.0).value; }

/// 1 - exp(-x), which stays accurate for small x.
real decayed_fraction(real x) { return x * Laws().impulse_time(x, 1.0); }

/// The neighbors that count, given the place of the optional condition.
mask counted(const Call& call, std::size_t k) {
  const mask is_neighbor{real(call.graph, call.graph.load(Op::kIsNeighbor))};
  return k < call.arguments.size() ? is_neighbor && call.arguments[k].condition() : is_neighbor;
}

real count_of(mask condition) { return make(Op::kSum, condition.value, 1.0, 1.0, 1.0); }

TypedValue sum_of(const Call& call) {
  const TypedValue& term = call.arguments[0];
  const auto total = [&](real part) -> real {
    if (part.in(call.graph) == Graph::kZero) return part;
    return make(Op::kSum, counted(call, 1).value, term.scale, part, 1.0);
  };
  if (term.type != Type::kVector) return total(term.number());
  return Vector3(total(term.parts.x), total(term.parts.y), total(term.parts.z));
}

TypedValue mean_of(const Call& call) {
  const TypedValue total = sum_of(call);
  const real count = max(count_of(counted(call, 1)), 1.0);
  if (total.type != Type::kVector) return total.number() / count;
  return (1.0 / count) * total.vector();
}

real largest_of(const Call& call, real x) {
  const mask condition = counted(call, 1);
  return zero_unless(count_of(condition) > 0.0, make(Op::kLargest, condition.value, 1.0, x, 1.0));
}

template <Op kOp>
TypedValue folded(const Call& call) {
  real result = call.number(0);
  for (std::size_t k = 1; k < call.arguments.size(); ++k)
    result = make(kOp, result, call.number(k));
  return result;
}

TypedValue mixed(const Call& call) {
  const real t = call.number(2);
  if (call.arguments[0].type == Type::kVector)
    return (1.0 - t) * call.vector(0) + t * call.vector(1);
  return (1.0 - t) * call.number(0) + t * call.number(1);
}

TypedValue hyperbolic_tangent(const Call& call) {
  const real fraction = decayed_fraction(2.0 * min(abs(call.number(0)), 20.0));
  return sign_of(call.number(0)) * fraction / (2.0 - fraction);
}

TypedValue noise_at(const Call& call) {
  const Vector3 p = call.arguments[0].components();
  return make(Op::kNoise, p.x, p.y, p.z, call.input(Input::Kind::kNoiseKey));
}

TypedValue cross_product(const Call& call) {
  const Vector3 product = cross(call.vector(0), call.vector(1));
  return call.dimensions == 2 ? TypedValue(product.z) : TypedValue(product);
}

TypedValue rotated(const Call& call) {
  if (call.dimensions != 2) fail(call.name.offset, "\"rotate\" is for 2D; in 3D, use turn()");
  return Laws().rotate_2d(call.vector(0), {cosine(call.number(1)), sine(call.number(1)), 0.0});
}

/// It keeps the length of `from`, and leaves it alone if `to` is zero.
TypedValue turned(const Call& call) {
  const Vector3 from = Laws().unit(call.vector(0));
  const Vector3 to = Laws().unit(call.vector(1));
  const real angle = Laws().clamp_between(call.number(2), 0.0, std::numbers::pi);
  const Vector3 side = Laws().turning_side(from, to, {call.dimensions == 2 ? 1.0 : 0.0});
  const mask is_within = make(Op::kAtan2, length(cross(from, to)), dot(from, to)) <= angle;
  const Vector3 direction = select(is_within, to, cosine(angle) * from + sine(angle) * side);
  return select(Laws().is_zero(to), call.vector(0), length(call.vector(0)) * direction);
}

TypedValue steering(const Call& call) {
  const Vector3 desired = call.number(1) * Laws().unit(call.vector(0));
  const Vector3 change = Laws().clamp_length(desired - call.velocity, max(call.number(2), 0.0));
  return select(Laws().is_zero(call.vector(0)), Vector3(0.0), change);
}

/// The Box-Muller transform.
TypedValue normal_draw(const Call& call) {
  const real radius = sqrt(max(-2.0 * make(Op::kLog, 1.0 - call.draw(0)), 0.0));
  return radius * cosine(kFullTurn * call.draw(1));
}

/// On a sphere, the height of a uniform point is uniform.
TypedValue direction_draw(const Call& call) {
  const real angle = kFullTurn * call.draw(0);
  const real z = call.dimensions == 2 ? real(0.0) : 2.0 * call.draw(1) - 1.0;
  const real radius = sqrt(1.0 - z * z);
  return Vector3(radius * cosine(angle), radius * sine(angle), z);
}

TypedValue chance_draw(const Call& call) {
  const real events = max(call.number(0), 0.0) * call.input(Input::Kind::kTimeStep);
  return call.draw(0) < decayed_fraction(events);
}

#define SHOAL_BODY(value) [](const Call& c) -> TypedValue { return value; }
constexpr auto kLanguageFunctions = std::to_array<Function>({
    {"sum(x, condition?)", sum_of, true},
    {"mean(x, condition?)", mean_of, true},
    {"smallest(x, condition?)", SHOAL_BODY(0.0 - largest_of(c, -c.number(0))), true},
    {"largest(x, condition?)", SHOAL_BODY(largest_of(c, c.number(0))), true},
    {"count(condition?)", SHOAL_BODY(count_of(counted(c, 0))), true},
    {"abs(x)", SHOAL_BODY(abs(c.number(0)))},
    {"sign(x)", SHOAL_BODY(sign_of(c.number(0)))},
    {"floor(x)", SHOAL_BODY(floor(c.number(0)))},
    {"min(a, b, ...)", folded<Op::kMin>},
    {"max(a, b, ...)", folded<Op::kMax>},
    {"clamp(x, low, high)",
     SHOAL_BODY(Laws().clamp_between(c.number(0), c.number(1), c.number(2)))},
    {"mix(a, b, fraction)", mixed},
    {"sqrt(x)", SHOAL_BODY(may_fail(sqrt(c.number(0))))},
    {"exp(x)", SHOAL_BODY(exp(c.number(0)))},
    {"log(x)", SHOAL_BODY(may_fail(make(Op::kLog, c.number(0))))},
    {"sin(angle)", SHOAL_BODY(sine(c.number(0)))},
    {"cos(angle)", SHOAL_BODY(cosine(c.number(0)))},
    {"tanh(x)", hyperbolic_tangent},
    {"atan2(y, x)", SHOAL_BODY(make(Op::kAtan2, c.number(0), c.number(1)))},
    {"noise(vector)", noise_at},
    {"length(v)", SHOAL_BODY(length(c.vector(0)))},
    {"unit(v)", SHOAL_BODY(Laws().unit(c.vector(0)))},
    {"dot(a, b)", SHOAL_BODY(dot(c.vector(0), c.vector(1)))},
    {"cross(a, b)", cross_product},
    {"limit(v, most)", SHOAL_BODY(Laws().clamp_length(c.vector(0), max(c.number(1), 0.0)))},
    {"rotate(v, angle)", rotated},
    {"turn(from, to, most_angle)", turned},
    {"steer(direction, speed, most)", steering},
    {"uniform()", SHOAL_BODY(c.draw(0))},
    {"normal()", normal_draw},
    {"random_direction()", direction_draw},
    {"chance(rate)", chance_draw},
});
#undef SHOAL_BODY

}  // namespace

bool Function::takes(std::size_t arguments) const {
  const std::size_t listed = signature.ends_with("()") ? 0 : 1 + std::ranges::count(signature, ',');
  if (signature.ends_with("...)")) return arguments + 1 >= listed;
  return arguments == listed || (signature.ends_with("?)") && arguments + 1 == listed);
}

const Function* find_function(std::string_view name) {
  const auto found = std::ranges::find(kLanguageFunctions, name, &Function::name);
  return found == kLanguageFunctions.end() ? nullptr : &*found;
}

std::vector<std::string> function_names() {
  std::vector<std::string> names;
  for (const Function& function : kLanguageFunctions) names.emplace_back(function.name());
  return names;
}

}  // namespace shoal::core::language
