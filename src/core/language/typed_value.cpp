#include "core/language/typed_value.hpp"

#include <algorithm>
#include <cmath>

#include "core/base/text.hpp"

namespace shoal::core::language {
namespace {

/// Up to this, a whole power is a chain of products.
constexpr int kMaxWholeExponent = 64;

Node node_of(real x) {
  return x.graph != nullptr ? (*x.graph)[x.node] : Node{{.op = Op::kLiteral, .literal = x.plain}};
}

std::optional<double> literal_of(real x) {
  return node_of(x).op == Op::kLiteral ? std::optional(node_of(x).literal) : std::nullopt;
}

bool is_same(real a, real b) {
  return literal_of(a) ? literal_of(a) == literal_of(b) : b.graph != nullptr && a.node == b.node;
}

bool have_same_parts(const TypedValue& a, const TypedValue& b) {
  return a.is_per_pair() && is_same(a.parts.x, b.parts.x) && is_same(a.parts.y, b.parts.y) &&
         is_same(a.parts.z, b.parts.z);
}

/// The pair loop also has the square and the inverse of `distance`, which saves divisions.
bool is_distance(real x) { return node_of(x).op == Op::kDistance; }
real square_of(real distance) {
  return {*distance.graph, distance.graph->load(Op::kDistanceSquared)};
}
real inverse_of(real distance) {
  return {*distance.graph, distance.graph->load(Op::kInverseDistance)};
}

real product(real a, real b) { return is_distance(a) && is_same(a, b) ? square_of(a) : a * b; }

real quotient(real a, real b) {
  if (is_distance(b)) return a * inverse_of(b);
  if (node_of(b).op == Op::kDistanceSquared) return a * (inverse_of(b) * inverse_of(b));
  // A reciprocal is hoisted out of the pair loop. Elsewhere whole quotients must come out whole.
  if ((node_of(a).depends & Node::kOnOffset) != 0 && !node_of(b).is_per_pair())
    return a * may_fail(1.0 / b);
  return literal_of(b).value_or(0) != 0 ? a / b : may_fail(a / b);
}

real whole_power(real base, int exponent) {
  if (exponent < 0 && is_distance(base)) return whole_power(inverse_of(base), -exponent);
  if (exponent < 0) return quotient(1.0, whole_power(base, -exponent));
  if (exponent == 1) return base;
  const real even = whole_power(product(base, base), exponent / 2);
  return exponent % 2 == 0 ? even : even * base;
}

real power(real base, real exponent) {
  const double fixed = literal_of(exponent).value_or(0);
  if (fixed == 0.5) return may_fail(sqrt(base));
  if (fixed != 0 && fixed == std::floor(fixed) && std::abs(fixed) <= kMaxWholeExponent)
    return whole_power(base, static_cast<int>(fixed));
  return may_fail(make(Op::kPower, base, exponent));
}

real number_arithmetic(std::string_view sign, real a, real b) {
  if (sign == "+") return a + b;
  if (sign == "-") return a - b;
  if (sign == "*") return product(a, b);
  if (sign == "/") return quotient(a, b);
  if (sign == "**") return power(a, b);
  const real rest = make(Op::kModulo, a, b);
  const real result = sign == "%" ? rest : floor((a - rest) / b + 0.5);
  return literal_of(b).value_or(0) != 0 ? result : may_fail(result);
}

TypedValue scaled_vector(const TypedValue& vector, std::string_view sign, real factor) {
  if (vector.is_per_pair() || node_of(factor).is_per_pair())
    return {vector.parts, number_arithmetic(sign, vector.scale, factor)};
  const Vector3 v = vector.vector();
  const auto part = [&](real x) { return number_arithmetic(sign, x, factor); };
  return Vector3(part(v.x), part(v.y), part(v.z));
}

[[noreturn]] void refuse_type(const TypedValue& value, Type wanted, std::string_view remedy) {
  fail(value.offset, "this is {}, where {} is needed; {}", describe(value.type), describe(wanted),
       remedy);
}

}  // namespace

std::string_view describe(Type type) {
  return type == Type::kNumber ? "a number" : (type == Type::kVector ? "a vector" : "a condition");
}

real TypedValue::number() const {
  if (type == Type::kVector) refuse_type(*this, Type::kNumber, "take its length(), or its .x");
  return parts.x;
}

mask TypedValue::condition() const {
  if (type != Type::kCondition)
    refuse_type(*this, Type::kCondition, "write a comparison, or True or False");
  return {parts.x};
}

Vector3 TypedValue::vector() const {
  if (type != Type::kVector)
    refuse_type(*this, Type::kVector, "multiply a direction by it, or write a list in brackets");
  return components();
}

bool TypedValue::is_per_pair() const {
  return std::ranges::any_of(std::array{parts.x, parts.y, parts.z, scale},
                             [](real x) { return node_of(x).is_per_pair(); });
}

TypedValue choose(mask condition, const TypedValue& yes, const TypedValue& no) {
  if (yes.type == Type::kVector && have_same_parts(yes, no))
    return {yes.parts, select(condition, yes.scale, no.scale)};
  if (yes.type == Type::kVector) return select(condition, yes.vector(), no.vector());
  const real chosen = select(condition, yes.number(), no.number());
  if (yes.type == Type::kCondition && no.type == Type::kCondition) return mask{chosen};
  return chosen;
}

TypedValue arithmetic(const Word& sign, const TypedValue& a, const TypedValue& b) {
  const bool first_is_vector = a.type == Type::kVector;
  const bool second_is_vector = b.type == Type::kVector;
  if (!first_is_vector && !second_is_vector)
    return number_arithmetic(sign.text, a.number(), b.number());
  const bool adds = sign.text == "+" || sign.text == "-";
  if (adds && first_is_vector && second_is_vector) {
    if (have_same_parts(a, b)) return {a.parts, number_arithmetic(sign.text, a.scale, b.scale)};
    return sign.text == "+" ? a.vector() + b.vector() : a.vector() - b.vector();
  }
  if (!second_is_vector && (sign.text == "*" || sign.text == "/"))
    return scaled_vector(a, sign.text, b.number());
  if (!first_is_vector && sign.text == "*") return scaled_vector(b, sign.text, a.number());
  fail(sign.offset, "{} cannot take {} and {}; {}", quote(sign.text), describe(a.type),
       describe(b.type),
       adds               ? "give it two vectors or two numbers"
       : sign.text == "*" ? "use dot() or cross()"
                          : "take the vector's length(), or its .x");
}

}  // namespace shoal::core::language
