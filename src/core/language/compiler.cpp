// Compiles statements. Both sides of an `if` are computed, and its condition selects between them.
#include "core/language/compiler.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/base/text.hpp"
#include "core/language/expression_compiler.hpp"
#include "core/language/finite_checks.hpp"
#include "core/language/scheduler.hpp"

namespace shoal::core::language {
namespace {

using Place = ExpressionCompiler::Place;

// Conditions that code cannot name: whether these results have been assigned.
constexpr const char* kVelocityIsSet = "velocity is set";
constexpr const char* kSpeciesIsSet = "species is set";

Variable merge(mask condition, const Variable& yes, const Variable& no) {
  if (!yes.value || !no.value) return yes.value ? no : yes;
  if ((yes.value->type == Type::kVector) == (no.value->type == Type::kVector))
    return {choose(condition, *yes.value, *no.value)};
  return {.problem = "is a vector in only some branches above; give it one type in all"};
}

Variables merge(mask condition, Variables yes, Variables no) {
  const Variable unassigned{
      .problem = "is not assigned on every path to here; give it a value before the \"if\""};
  for (const auto& [name, variable] : no) yes.try_emplace(name, unassigned);
  for (auto& [name, variable] : yes)
    variable = merge(condition, variable, no.try_emplace(name, unassigned).first->second);
  return yes;
}

class Compiler {
 public:
  explicit Compiler(const Scope& scope) : scope_(scope) {
    set("acceleration", Vector3(0.0));
    set("velocity", expressions_.load_vector(Op::kVelocity));
    set("species", expressions_.load(Op::kSpecies));
    for (const char* name : {"dead", "offspring", kVelocityIsSet, kSpeciesIsSet})
      set(name, mask{0.0});
    for (int k = 0; k < std::ssize(scope.attributes); ++k)
      set(scope.attributes[k].name, expressions_.load(Op::kLatestAttribute, k));
    if (scope.acts_on_all) return;
    const int table = expressions_.declare(Input::Kind::kIsActor, 0, scope.species_count);
    is_actor_ = {expressions_.load(Op::kBySpecies, table)};
  }

  Program run(const Source& source, std::vector<CodeError>& warnings) && {
    if (source.when) compile_when(*source.when);
    if (source.code) compile_block(parse_statements(*source.code), {1.0});
    find_unread_locals(warnings);
    source.code ? add_results() : add_weight();
    add_failures();
    schedule(graph_, outputs_, program_);
    return std::move(program_);
  }

 private:
  /// A statement's value, and the condition under which it runs.
  struct Test {
    Check check;
    mask guard;
    TypedValue value;
  };

  void set(const std::string& name, const TypedValue& value) {
    expressions_.variables[name] = {expressions_.in_world(value)};
  }
  [[nodiscard]] const TypedValue& get(const std::string& name) const {
    return *expressions_.variables.at(name).value;
  }

  void compile_when(std::string_view text) {
    try {
      const Expression expression = parse_expression(text);
      const TypedValue value = expressions_.compile(expression, Place::kWhen);
      weight_ = tested(value, expression.start, {1.0}, true).number();
      if (value.type != Type::kCondition) weight_ = min(max(weight_, 0.0), 1.0);
    } catch (CodeError& error) {
      error.is_in_when = true;
      throw;
    }
  }

  /// Stops the run if the value is not finite where the guard holds.
  TypedValue tested(TypedValue value, std::size_t offset, mask guard, bool is_in_when = false) {
    value.parts = expressions_.in_world(value.components()).parts;
    value.scale = 1.0;
    tests_.push_back({{Check::Problem::kNotFinite, is_in_when, offset}, guard, value});
    for (int axis = 0; axis < 3; ++axis) value.parts[axis] = make(Op::kTested, value.parts[axis]);
    require_room(offset);
    return value;
  }

  void require_room(std::size_t offset) const {
    const std::vector<Node>& nodes = graph_.nodes();
    if (nodes.size() > kMaxOperations) {
      fail(offset, "by here the code has over {} operations; split it among several behaviors",
           format_count(kMaxOperations));
    }
    if (std::ranges::max(nodes, {}, &Node::stage).stage > kMaxPairPasses) {
      fail(offset, "over {} reductions here each need the one before; use several behaviors",
           kMaxPairPasses);
    }
    if (std::ranges::count(nodes, Op::kSum, &Node::op) +
            std::ranges::count(nodes, Op::kLargest, &Node::op) >
        kMaxReductions) {
      fail(offset, "by here the code reduces over {} numbers; split it among several behaviors",
           kMaxReductions);
    }
  }

  void compile_block(const Block& block, mask guard) {
    for (const Statement& statement : block) {
      statement.branches.empty() ? assign(*statement.target, *statement.value, guard)
                                 : compile_if(statement.branches, guard);
    }
  }

  void compile_if(const std::vector<Branch>& branches, mask guard) {
    Variables& variables = expressions_.variables;
    const Variables before = variables;
    std::vector<std::pair<mask, Variables>> outcomes;
    for (const Branch& branch : branches) {
      mask condition{1.0};
      if (const auto& test = branch.condition) {
        const TypedValue value = expressions_.compile(*test, Place::kStatement);
        condition = tested(value, test->start, guard).condition();
      }
      compile_block(branch.body, guard && condition);
      outcomes.emplace_back(condition, std::exchange(variables, before));
      guard = guard && !condition;
    }
    if (!branches.back().condition) {
      variables = std::move(outcomes.back().second);
      outcomes.pop_back();
    }
    for (; !outcomes.empty(); outcomes.pop_back()) {
      auto& [condition, after] = outcomes.back();
      variables = merge(condition, std::move(after), std::move(variables));
      require_room(branches[outcomes.size() - 1].condition->start);
    }
  }

  void assign(const Expression& target, const Expression& expression, mask guard) {
    const bool is_part = target.kind == Expression::Kind::kMember;
    const Word& name = is_part ? target.operands[0].word : target.word;
    const bool is_local = scope_.meaning_of(name.text).empty();
    if (!is_local && !expressions_.variables.contains(name.text)) refuse_assignment(name);
    TypedValue value = name.text == "species" ? expressions_.compile_species(expression)
                       : is_local             ? compile_local(expression)
                                              : expressions_.compile(expression, Place::kStatement);
    if (is_part) {
      Vector3 whole = expressions_.compile(target.operands[0], Place::kLocal).vector();
      whole[expressions_.axis_of(target.word)] = value.number();
      value = whole;
    }
    if (!value.is_per_pair()) value = tested(value, target.start, guard);
    if (is_local) locals_.try_emplace(name.text, name.offset);
    set(name.text, is_local ? value : as_result(name, value, guard));
    require_room(target.start);
  }

  TypedValue compile_local(const Expression& expression) {
    const TypedValue value = expressions_.compile(expression, Place::kLocal);
    return value.is_per_pair() ? expressions_.compile(expression, Place::kNeighborLocal) : value;
  }

  [[noreturn]] void refuse_assignment(const Word& name) const {
    if (name.text == "position" || name.text == "heading" || name.text == "other") {
      fail(name.offset,
           "{} cannot be assigned; assign this agent's \"velocity\" or \"acceleration\"",
           quote(name.text));
    }
    fail(name.offset, "{} is {}, which cannot be assigned; choose a free name, such as {}",
         quote(name.text), scope_.meaning_of(name.text), quote(scope_.free_name(name.text)));
  }

  /// Converts a value to the type of the result or the attribute that it is assigned to.
  TypedValue as_result(const Word& name, const TypedValue& value, mask guard) {
    if (name.text == "velocity") set(kVelocityIsSet, mask{1.0});
    if (name.text == "velocity" || name.text == "acceleration") return value.vector();
    if (name.text == "dead" || name.text == "offspring") return value.condition();
    const real number = value.number();
    if (name.text == "species") {
      const mask is_wrong =
          !(equal(floor(number), number) && number >= 0.0 && number < scope_.species_count);
      if (is_wrong.value.in(graph_) == Graph::kOne)
        fail(value.offset, "no species has this number; write the name of one");
      tests_.push_back({{Check::Problem::kNoSuchSpecies, false, name.offset}, guard, is_wrong});
      set(kSpeciesIsSet, mask{1.0});
      return select(is_wrong, expressions_.load(Op::kSpecies), number);
    }
    const auto period =
        std::ranges::find(scope_.attributes, name.text, &Scope::Attribute::name)->period;
    return period ? make(Op::kModulo, number, *period) : number;
  }

  /// A misspelled result is a local that nothing reads.
  void find_unread_locals(std::vector<CodeError>& warnings) const {
    std::vector<std::string> results = {"acceleration", "velocity", "species", "dead", "offspring"};
    for (const Scope::Attribute& attribute : scope_.attributes) results.push_back(attribute.name);
    for (const auto& [name, offset] : locals_) {
      if (expressions_.read_variables.contains(name)) continue;
      const std::string remedy = suggest(name, results);
      const std::string text = fmt::format("{} is no result or attribute, and nothing reads it; {}",
                                           quote(name), remedy);
      if (name.size() > 3 && remedy.ends_with('?')) throw CodeError(offset, text);
      warnings.emplace_back(offset, text);
    }
  }

  void output(Target target, int index, real value, mask condition) {
    if (condition.value.in(graph_) == Graph::kZero) return;
    outputs_.push_back({target, index, value.in(graph_), condition.value.in(graph_)});
  }

  /// The behavior's fade for this agent, which is 0 outside its own times.
  real staggered_fade() {
    const int first = expressions_.declare(Input::Kind::kStagger, 0, 5);
    const auto part = [&](int k) { return expressions_.load(Op::kInput, first + k); };
    const real draw = expressions_.load(Op::kCueDraw);
    const real since = part(0) - draw * part(1);
    const real until = part(2) + draw * part(3);
    return min(max(min(since, until) * part(4), 0.0), 1.0);
  }

  void add_weight() {
    const real fade = scope_.is_staggered ? staggered_fade() : 1.0;
    const mask acts = is_actor_ && weight_ >= 0.5 && fade > 0.0;
    if (scope_.is_heading_rule) output(Target::kClearHeadingRule, 0, 0.0, acts);
    output(Target::kWeight, 0,
           fade * (scope_.is_heading_rule ? acts.value : zero_unless(is_actor_, weight_)), {1.0});
  }

  void add_results() {
    real fade = scope_.fades ? expressions_.input(Input::Kind::kFade) : 1.0;
    if (scope_.is_staggered) {
      fade = staggered_fade();
      is_actor_ = is_actor_ && fade > 0.0;
    }
    const mask assigns = is_actor_ && weight_ >= 0.5;
    const mask accelerates = is_actor_ && weight_ > 0.0;
    const Vector3 acceleration = get("acceleration").vector();
    runs_ = assigns;
    for (int axis = 0; axis < scope_.dimensions; ++axis) {
      if (acceleration[axis].in(graph_) == Graph::kZero) continue;
      output(Target::kAcceleration, axis, (fade * weight_) * acceleration[axis], accelerates);
      runs_ = accelerates;
    }

    // Like any heading rule, it fades into the motion that the agent would have without it.
    const real decay =
        exp(-expressions_.load(Op::kDrag) * expressions_.input(Input::Kind::kTimeStep));
    const Vector3 velocity = fade * get("velocity").vector() +
                             ((1.0 - fade) * decay) * expressions_.load_vector(Op::kVelocity);
    for (int axis = 0; axis < scope_.dimensions; ++axis)
      output(Target::kVelocity, axis, velocity[axis], assigns && get(kVelocityIsSet).condition());
    program_.always_sets_velocity = get(kVelocityIsSet).number().in(graph_) == Graph::kOne;

    for (int k = 0; k < std::ssize(scope_.attributes); ++k) {
      const real value = get(scope_.attributes[k].name).number();
      if (value.in(graph_) != graph_.load(Op::kLatestAttribute, k))
        output(Target::kAttribute, k, value, assigns);
    }
    output(Target::kSpecies, 0, get("species").number(), assigns && get(kSpeciesIsSet).condition());
    output(Target::kDead, 0, 0.0, assigns && get("dead").condition());
    output(Target::kOffspring, 0, 0.0, assigns && get("offspring").condition());
  }

  void add_failures() {
    const FiniteChecks finite(graph_);
    for (const auto& [check, guard, value] : tests_) {
      mask fails{0.0};
      if (check.problem == Check::Problem::kNoSuchSpecies) {
        fails = value.condition();
      } else {
        for (int axis = 0; axis < 3; ++axis)
          fails = fails || finite.has_failed(value.parts[axis], value.type == Type::kCondition);
      }
      output(Target::kFailure, static_cast<int>(program_.checks.size()), 0.0,
             (check.is_in_when ? is_actor_ : runs_) && guard && fails);
      program_.checks.push_back(check);
    }
  }

  const Scope& scope_;
  Graph graph_;
  Program program_;
  ExpressionCompiler expressions_{scope_, graph_, program_};
  mask is_actor_{1.0};
  real weight_ = 1.0;
  mask runs_{0.0};  ///< whether the code has any effect on the agent
  std::vector<Test> tests_;
  std::map<std::string, std::size_t> locals_;  ///< with the offset of the first assignment
  std::vector<Output> outputs_;                ///< of nodes
};

}  // namespace

Program compile(const Source& source, const Scope& scope, std::vector<CodeError>& warnings) {
  return Compiler(scope).run(source, warnings);
}

}  // namespace shoal::core::language
