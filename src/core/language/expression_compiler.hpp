#pragma once

#include <map>
#include <set>

#include "core/language/typed_value.hpp"

namespace shoal::core::language {

/// A local, an attribute or a result, at one point of the code.
struct Variable {
  std::optional<TypedValue> value;
  std::string_view problem;  ///< why it cannot be read, if it has no value
};

using Variables = std::map<std::string, Variable, std::less<>>;

/// Checks the names and types of expressions, and adds their values to a graph.
class ExpressionCompiler {
 public:
  /// Where an expression stands.
  enum class Place {
    kWhen,
    kStatement,
    kLocal,          ///< it may use the neighbor's names
    kNeighborLocal,  ///< it is known to, so each neighbor gets random numbers of its own
    kReduction,
  };

  /// It declares the inputs that it needs in `program`.
  ExpressionCompiler(const Scope& scope, Graph& graph, Program& program);

  TypedValue compile(const Expression& expression, Place place);
  /// The same, but the name of a species may be in quotes.
  TypedValue compile_species(const Expression& expression);

  [[nodiscard]] real load(Op op, int index = 0) const { return {graph_, graph_.load(op, index)}; }
  [[nodiscard]] Vector3 load_vector(Op op) const;
  /// The place of an input's first number among the constants.
  int declare(Input::Kind kind, std::size_t index = 0, int size = 1);
  real input(Input::Kind kind) { return load(Op::kInput, declare(kind)); }

  /// The coordinate that `.x`, `.y` or `.z` names.
  [[nodiscard]] int axis_of(const Word& member) const;
  /// Makes the z of a 2D vector exactly zero.
  [[nodiscard]] TypedValue in_world(TypedValue value) const;

  Variables variables;
  std::set<std::string> read_variables;

 private:
  TypedValue value_of(const Expression& expression);
  TypedValue dispatch(const Expression& expression);
  TypedValue named(const Word& name);
  std::optional<TypedValue> of_agent(std::string_view name);
  std::optional<TypedValue> of_scene(const Word& name);
  std::optional<TypedValue> of_pair(const Word& name);
  TypedValue parameter(std::size_t index, const Word& name);
  TypedValue member(const Expression& expression);
  TypedValue of_neighbor(const Word& name);
  TypedValue target(const Word& name);
  TypedValue listed(const Expression& expression);
  TypedValue unary(const Expression& expression);
  TypedValue binary(const Expression& expression);
  TypedValue conditional(const Expression& expression);
  std::optional<mask> species_test(const Expression& comparison);
  TypedValue comparison(const Expression& expression);
  TypedValue call(const Expression& expression);
  [[nodiscard]] const Scope::SpeciesName* species_named_by(const Expression& expression) const;
  [[nodiscard]] real only_species(const Scope::SpeciesName& species, const Word& name) const;
  void require_neighbor(const Word& name) const;

  const Scope& scope_;
  Graph& graph_;
  Program& program_;
  Place place_ = Place::kStatement;
  /// Numbers the calls that draw, so that a comment or a space changes no random stream.
  std::map<std::pair<bool, std::size_t>, int> sites_;
};

}  // namespace shoal::core::language
