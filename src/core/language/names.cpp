// The members of `ExpressionCompiler` that resolve names.
#include <algorithm>
#include <numbers>
#include <utility>

#include "core/base/text.hpp"
#include "core/language/expression_compiler.hpp"
#include "core/language/functions.hpp"

namespace shoal::core::language {
namespace {

template <class Named>
std::optional<std::size_t> index_by_name(const std::vector<Named>& all, std::string_view name) {
  const auto found = std::ranges::find(all, name, &Named::name);
  return found == all.end() ? std::nullopt : std::optional<std::size_t>(found - all.begin());
}

}  // namespace

TypedValue ExpressionCompiler::named(const Word& name) {
  if (const auto found = variables.find(name.text); found != variables.end()) {
    const Variable& variable = found->second;
    if (!variable.value) fail(name.offset, "{} {}", quote(name.text), variable.problem);
    if (variable.value->is_per_pair()) require_neighbor(name);
    read_variables.insert(name.text);
    return *variable.value;
  }
  if (const auto value = of_agent(name.text)) return *value;
  if (const auto value = of_scene(name)) return *value;
  if (const auto value = of_pair(name)) return *value;
  if (const auto index = index_by_name(scope_.species, name.text);
      index && scope_.meaning_of(name.text).empty()) {
    return only_species(scope_.species[*index], name);
  }
  // Where nothing perches or walks, every agent is free.
  if (const auto state = std::ranges::find(kStateNames, name.text); state != kStateNames.end())
    return real(static_cast<double>(state - kStateNames.begin()));
  if (name.text == "state") return real(0.0);
  if (name.text == "other" || name.text == "targets") {
    fail(name.offset, "{} is not a value; write {}.NAME", quote(name.text), name.text);
  }
  if (const Function* function = find_function(name.text)) {
    fail(name.offset, "{} is a function; write {}", quote(name.text), function->signature);
  }
  if (name.text == "radius") {
    fail(name.offset, "unknown name \"radius\"; use \"body_radius\", or add a parameter");
  }
  std::vector<std::string> known = scope_.readable_names();
  for (const auto& [local, variable] : variables) {
    if (is_identifier(local) && scope_.meaning_of(local).empty())
      known.insert(known.begin(), local);
  }
  fail(name.offset, "unknown name {}; {}", quote(name.text), suggest(name.text, known));
}

/// As it was before the step.
std::optional<TypedValue> ExpressionCompiler::of_agent(std::string_view name) {
  if (name == "position") return load_vector(Op::kPosition) + Vector3(scope_.origin);
  if (name == "velocity") return load_vector(Op::kVelocity);
  if (name == "heading") return load_vector(Op::kHeading);
  if (name == "speed") return length(load_vector(Op::kVelocity));
  if (name == "age") return load(Op::kAge);
  if (name == "mass") return load(Op::kMass);
  if (name == "body_radius") return load(Op::kBodyRadius);
  if (name == "id") return load(Op::kId);
  if (name == "species") return load(Op::kSpecies);
  const auto attribute = index_by_name(scope_.attributes, name);
  if (attribute) return load(Op::kAttribute, static_cast<int>(*attribute));
  if (name == "state" && scope_.has_states) return load(Op::kState);
  return std::nullopt;
}

std::optional<TypedValue> ExpressionCompiler::of_scene(const Word& name) {
  if (name.text == "time") return input(Input::Kind::kTime);
  if (name.text == "dt") return input(Input::Kind::kTimeStep);
  if (name.text == "pi") return real(std::numbers::pi);
  if (name.text == "True" || name.text == "False") return mask{name.text == "True" ? 1.0 : 0.0};
  const auto index = index_by_name(scope_.parameters, name.text);
  return index ? std::optional(parameter(*index, name)) : std::nullopt;
}

std::optional<TypedValue> ExpressionCompiler::of_pair(const Word& name) {
  if (name.text != "offset" && name.text != "distance" && name.text != "direction")
    return std::nullopt;
  require_neighbor(name);
  if (name.text == "offset") return load_vector(Op::kOffset);
  if (name.text == "distance") return load(Op::kDistance);
  return TypedValue(load_vector(Op::kOffset), load(Op::kInverseDistance));
}

TypedValue ExpressionCompiler::parameter(std::size_t index, const Word& name) {
  using Shape = Scope::Parameter::Shape;
  const Shape shape = scope_.parameters[index].shape;
  if (shape == Shape::kMatrix) {
    require_neighbor(name);
    std::vector<std::size_t>& matrices = program_.matrices;
    if (std::ranges::count(matrices, index) == 0) matrices.push_back(index);
    return load(Op::kByPair,
                static_cast<int>(std::ranges::find(matrices, index) - matrices.begin()));
  }
  if (shape == Shape::kBySpecies)
    return load(Op::kBySpecies, declare(Input::Kind::kParameter, index, scope_.species_count));
  const int first = declare(Input::Kind::kParameter, index, shape == Shape::kVector ? 3 : 1);
  if (shape == Shape::kNumber) return load(Op::kInput, first);
  return Vector3(load(Op::kInput, first), load(Op::kInput, first + 1), load(Op::kInput, first + 2));
}

TypedValue ExpressionCompiler::member(const Expression& expression) {
  const Expression& base = expression.operands[0];
  if (base.kind == Expression::Kind::kName && base.word.text == "other") {
    require_neighbor(base.word);
    TypedValue value = of_neighbor(expression.word);
    for (int axis = 0; axis < 3; ++axis)
      value.parts[axis] = {graph_, graph_.make(Op::kOther, {value.parts[axis].in(graph_)})};
    return value;
  }
  if (base.kind == Expression::Kind::kName && base.word.text == "targets")
    return target(expression.word);
  const Vector3 vector = value_of(base).vector();
  return vector[axis_of(expression.word)];
}

/// The value as the neighbor itself would read it.
TypedValue ExpressionCompiler::of_neighbor(const Word& name) {
  if (const auto value = of_agent(name.text)) return *value;
  const auto index = index_by_name(scope_.parameters, name.text);
  if (index && scope_.parameters[*index].shape == Scope::Parameter::Shape::kBySpecies) {
    if (scope_.parameters[*index].covers_neighbors) return parameter(*index, name);
    fail(name.offset, "{} has no number for some species of \"with\"; give one for every species",
         quote(name.text));
  }
  if (name.text == "state") return real(0.0);
  std::vector<std::string> known = agent_names();
  for (const Scope::Attribute& attribute : scope_.attributes) known.push_back(attribute.name);
  fail(name.offset, "a neighbor has no {}; {}", quote(name.text), suggest(name.text, known));
}

TypedValue ExpressionCompiler::target(const Word& name) {
  const auto found = std::ranges::find(scope_.targets, name.text);
  if (found == scope_.targets.end()) {
    fail(name.offset, "no [[target]] is named {}; {}", quote(name.text),
         suggest(name.text, scope_.targets));
  }
  const int first = declare(Input::Kind::kTarget, found - scope_.targets.begin(), 3);
  return Vector3(load(Op::kInput, first), load(Op::kInput, first + 1), load(Op::kInput, first + 2));
}

int ExpressionCompiler::axis_of(const Word& member) const {
  const std::size_t axis = member.text.size() == 1 ? member.text[0] - 'x' : SIZE_MAX;
  if (std::cmp_less(axis, scope_.dimensions)) return static_cast<int>(axis);
  fail(member.offset, "a {}D vector has no {}; use {}", scope_.dimensions, quote(member.text),
       scope_.dimensions == 2 ? ".x or .y" : ".x, .y or .z");
}

/// For an expression that stands where a species is expected. Null if it is no species' name.
const Scope::SpeciesName* ExpressionCompiler::species_named_by(const Expression& expression) const {
  const auto& [name, offset] = expression.word;
  const bool is_quoted = expression.kind == Expression::Kind::kText;
  if (!is_quoted && expression.kind != Expression::Kind::kName) return nullptr;
  const auto index = index_by_name(scope_.species, name);
  if (!index && !is_quoted) return nullptr;
  if (!index) {
    std::vector<std::string> known;
    for (const Scope::SpeciesName& species : scope_.species) known.push_back(species.name);
    fail(offset, "no species is named {}; {}", quote(name), suggest(name, known));
  }
  if (!is_quoted && (variables.contains(name) || !scope_.meaning_of(name).empty())) {
    fail(offset, "{} is a species, and also {}; put the species' name in quotes", quote(name),
         scope_.meaning_of(name).empty() ? "a local" : scope_.meaning_of(name));
  }
  return &scope_.species[*index];
}

real ExpressionCompiler::only_species(const Scope::SpeciesName& species, const Word& name) const {
  if (species.count == 1) return species.first;
  fail(name.offset, "{} has {} kinds; name one, such as {}", quote(name.text), species.count,
       quote(name.text + "1"));
}

void ExpressionCompiler::require_neighbor(const Word& name) const {
  if (place_ != Place::kStatement && place_ != Place::kWhen) return;
  fail(name.offset, "{} differs from neighbor to neighbor; {}", quote(name.text),
       place_ == Place::kWhen ? "reduce it into an attribute, and test that"
                              : "use it within sum, mean, smallest, largest or count");
}

}  // namespace shoal::core::language
