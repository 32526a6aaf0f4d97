// The operators and calls of expressions. names.cpp has their names.
#include "core/language/expression_compiler.hpp"

#include <algorithm>
#include <utility>

#include "core/base/text.hpp"
#include "core/language/functions.hpp"

namespace shoal::core::language {
namespace {

mask compare(std::string_view sign, real a, real b) {
  if (sign == "==") return equal(a, b);
  if (sign == "!=") return !equal(a, b);
  if (sign[0] == '>') std::swap(a, b);
  return sign.size() == 1 ? a < b : a <= b;
}

bool reads_species(const Expression& expression) {
  return expression.word.text == "species" && (expression.kind == Expression::Kind::kName ||
                                               expression.kind == Expression::Kind::kMember);
}

}  // namespace

ExpressionCompiler::ExpressionCompiler(const Scope& scope, Graph& graph, Program& program)
    : scope_(scope), graph_(graph), program_(program) {
  declare(Input::Kind::kRandomKey, 0, 2);
}

TypedValue ExpressionCompiler::compile(const Expression& expression, Place place) {
  place_ = place;
  return value_of(expression);
}

TypedValue ExpressionCompiler::compile_species(const Expression& expression) {
  if (const Scope::SpeciesName* species = species_named_by(expression))
    return only_species(*species, expression.word);
  return compile(expression, Place::kStatement);
}

int ExpressionCompiler::declare(Input::Kind kind, std::size_t index, int size) {
  int first = 0;
  for (const Input& input : program_.inputs) {
    if (input.kind == kind && input.index == index) return input.first;
    first += input.size;
  }
  return program_.inputs.emplace_back(Input{kind, index, first, size}).first;
}

Vector3 ExpressionCompiler::load_vector(Op op) const {
  return in_world(Vector3(load(op, 0), load(op, 1), load(op, 2))).parts;
}

TypedValue ExpressionCompiler::in_world(TypedValue value) const {
  if (scope_.dimensions == 2) value.parts.z = 0.0;
  for (int axis = 0; axis < 3; ++axis) value.parts[axis] = {graph_, value.parts[axis].in(graph_)};
  return value;
}

TypedValue ExpressionCompiler::value_of(const Expression& expression) {
  TypedValue value = in_world(dispatch(expression));
  value.offset = expression.start;
  return value;
}

TypedValue ExpressionCompiler::dispatch(const Expression& expression) {
  using enum Expression::Kind;
  switch (expression.kind) {
    case kNumber:
      return real(expression.number);
    case kText:
      return only_species(*species_named_by(expression), expression.word);
    case kName:
      return named(expression.word);
    case kMember:
      return member(expression);
    case kCall:
      return call(expression);
    case kVector:
      return listed(expression);
    case kUnary:
      return unary(expression);
    case kBinary:
      return binary(expression);
    case kComparison:
      return comparison(expression);
    case kConditional:
      break;
  }
  return conditional(expression);
}

TypedValue ExpressionCompiler::listed(const Expression& expression) {
  if (std::ssize(expression.operands) != scope_.dimensions) {
    fail(expression.start, "this vector has {}, and the world is {}D; write {}",
         pluralize(expression.operands.size(), "number"), scope_.dimensions,
         scope_.dimensions == 2 ? "[x, y]" : "[x, y, z]");
  }
  Vector3 vector;
  for (int axis = 0; axis < scope_.dimensions; ++axis)
    vector[axis] = value_of(expression.operands[axis]).number();
  return vector;
}

TypedValue ExpressionCompiler::unary(const Expression& expression) {
  const TypedValue operand = value_of(expression.operands[0]);
  if (expression.word.text == "not") return !operand.condition();
  const bool negates = expression.word.text == "-";
  if (operand.type != Type::kVector) return negates ? -operand.number() : operand.number();
  return arithmetic({"*"}, operand, real(negates ? -1.0 : 1.0));
}

TypedValue ExpressionCompiler::binary(const Expression& expression) {
  const TypedValue left = value_of(expression.operands[0]);
  const TypedValue right = value_of(expression.operands[1]);
  if (expression.word.text != "and" && expression.word.text != "or")
    return arithmetic(expression.word, left, right);
  const mask first = left.condition();
  return expression.word.text == "and" ? first && right.condition() : first || right.condition();
}

TypedValue ExpressionCompiler::conditional(const Expression& expression) {
  const TypedValue yes = value_of(expression.operands[0]);
  const mask condition = value_of(expression.operands[1]).condition();
  return choose(condition, yes, value_of(expression.operands[2]));
}

/// `species == fish` holds for all the kinds of "fish".
std::optional<mask> ExpressionCompiler::species_test(const Expression& comparison) {
  const std::string& sign = comparison.comparisons[0].text;
  if (comparison.operands.size() != 2 || (sign != "==" && sign != "!=")) return std::nullopt;
  for (const std::size_t side : {0, 1}) {
    if (!reads_species(comparison.operands[side])) continue;
    const Scope::SpeciesName* named = species_named_by(comparison.operands[1 - side]);
    if (named == nullptr) continue;
    const real species = value_of(comparison.operands[side]).number();
    const mask is_one = named->count == 1
                            ? equal(species, named->first)
                            : species >= named->first && species < named->first + named->count;
    return sign == "==" ? is_one : !is_one;
  }
  return std::nullopt;
}

TypedValue ExpressionCompiler::comparison(const Expression& expression) {
  if (const std::optional<mask> test = species_test(expression)) return *test;
  mask all{1.0};
  real left = value_of(expression.operands[0]).number();
  for (std::size_t k = 0; k < expression.comparisons.size(); ++k) {
    const real right = value_of(expression.operands[k + 1]).number();
    all = all && compare(expression.comparisons[k].text, std::exchange(left, right), right);
  }
  return all;
}

TypedValue ExpressionCompiler::call(const Expression& expression) {
  const Word& name = expression.word;
  const Function* function = find_function(name.text);
  if (function == nullptr) {
    fail(name.offset, "unknown function {}; {}", quote(name.text),
         suggest(name.text, function_names()));
  }
  if (!function->takes(expression.operands.size())) {
    fail(name.offset, "{} cannot take {}; write {}", quote(name.text),
         pluralize(expression.operands.size(), "argument"), function->signature);
  }
  if (function->is_reduction && (place_ == Place::kReduction || place_ == Place::kWhen)) {
    fail(name.offset, "{} cannot stand within {}; assign it to {} first", quote(name.text),
         place_ == Place::kWhen ? "\"when\"" : "another reduction",
         place_ == Place::kWhen ? "an attribute" : "a name");
  }
  const Place outer = std::exchange(place_, function->is_reduction ? Place::kReduction : place_);
  std::vector<TypedValue> arguments;
  for (const Expression& operand : expression.operands) arguments.push_back(value_of(operand));
  place_ = outer;

  const auto draw = [&](int part) {
    const bool is_in_when = place_ == Place::kWhen;
    const auto earlier = std::ranges::count_if(
        sites_, [&](const auto& site) { return site.first.first == is_in_when; });
    const int site = sites_.try_emplace({is_in_when, name.offset}, earlier).first->second;
    const bool is_per_pair = place_ == Place::kReduction || place_ == Place::kNeighborLocal;
    return load(is_per_pair ? Op::kPairDraw : Op::kDraw, 4 * site + (is_in_when ? 2 : 0) + part);
  };
  return function->body({name, arguments, scope_.dimensions, graph_,
                         [&](Input::Kind kind) { return input(kind); }, draw,
                         variables.at("velocity").value->vector()});
}

}  // namespace shoal::core::language
