#pragma once

#include "core/language/scope.hpp"
#include "core/language/symbolic.hpp"
#include "core/language/syntax.hpp"

namespace shoal::core::language {

enum class Type { kNumber, kCondition, kVector };

/// "a number", and so on.
std::string_view describe(Type type);

/// The value of an expression, as scalar nodes.
struct TypedValue {
  // NOLINTBEGIN(google-explicit-constructor): so that a function can return any of the three.
  TypedValue(real number) : type(Type::kNumber), parts(number, 0.0, 0.0) {}
  TypedValue(mask condition) : type(Type::kCondition), parts(condition.value, 0.0, 0.0) {}
  TypedValue(const Vector3& vector, real factor = 1.0)
      : type(Type::kVector), parts(vector), scale(factor) {}
  // NOLINTEND(google-explicit-constructor)

  /// These throw CodeError, at `offset`, for another type. A condition serves as 0 or 1.
  [[nodiscard]] real number() const;
  [[nodiscard]] mask condition() const;
  [[nodiscard]] Vector3 vector() const;

  /// The number, or the three coordinates.
  [[nodiscard]] Vector3 components() const { return scale * parts; }
  [[nodiscard]] bool is_per_pair() const;

  Type type;
  Vector3 parts;
  /// A pair's vector is kept as a multiple of another, such as its offset. A product then takes one
  /// multiplication, and a sum over the neighbors applies it for free.
  real scale = 1.0;
  std::size_t offset = 0;  ///< of its expression
};

/// The first if the condition holds. They must both be vectors, or neither.
TypedValue choose(mask condition, const TypedValue& yes, const TypedValue& no);

/// Applies `+ - * / // % **`, or throws CodeError.
TypedValue arithmetic(const Word& sign, const TypedValue& a, const TypedValue& b);

/// Marks a value that is not finite for some finite arguments.
inline real may_fail(real x) { return make(Op::kMayFail, x); }

}  // namespace shoal::core::language
