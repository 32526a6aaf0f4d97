#pragma once

#include <functional>
#include <span>

#include "core/language/typed_value.hpp"

namespace shoal::core::language {

/// The arguments of a call, and what else a function may need.
struct Call {
  const Word& name;
  std::span<const TypedValue> arguments;
  int dimensions;
  Graph& graph;
  std::function<real(Input::Kind)> input;
  /// This call site's uniform random numbers, of which there are two.
  std::function<real(int)> draw;
  Vector3 velocity;

  [[nodiscard]] real number(std::size_t k) const { return arguments[k].number(); }
  [[nodiscard]] Vector3 vector(std::size_t k) const { return arguments[k].vector(); }
};

struct Function {
  /// Such as "sum(x, condition?)". It gives the name and the number of arguments.
  std::string_view signature;
  TypedValue (*body)(const Call& call);
  bool is_reduction = false;

  [[nodiscard]] std::string_view name() const { return signature.substr(0, signature.find('(')); }
  [[nodiscard]] bool takes(std::size_t arguments) const;
};

/// Null if there is none of that name.
const Function* find_function(std::string_view name);
std::vector<std::string> function_names();

}  // namespace shoal::core::language
