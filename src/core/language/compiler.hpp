#pragma once

#include "core/language/program.hpp"
#include "core/language/scope.hpp"
#include "core/language/syntax.hpp"

namespace shoal::core::language {

/// Scalar operations, after vectors and functions are expanded.
inline constexpr std::size_t kMaxOperations = 4000;
/// Of reductions that each need the result of the one before.
inline constexpr int kMaxPairPasses = 8;
/// A vector's sum counts once for each coordinate.
inline constexpr int kMaxReductions = 100;

struct Source {
  std::optional<std::string_view> when;
  /// Without it, the program only gives the weight of a built-in behavior.
  std::optional<std::string_view> code;
};

/// Throws CodeError. Likely mistakes are added to `warnings`.
Program compile(const Source& source, const Scope& scope, std::vector<CodeError>& warnings);

}  // namespace shoal::core::language
