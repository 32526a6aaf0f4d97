#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

namespace shoal::core::language {

enum class Op {
#define SHOAL_OPERATION(op, ...) op,
#include "core/language/operations.inl"
#undef SHOAL_OPERATION

  // The rest are loads, which each back end does in its own way. `index` says which one.
  kConstant,
  // Columns. A pair pass may load those of the neighbor too.
  kPosition,
  kVelocity,
  kHeading,
  kState,
  kAttribute,        ///< from before the step
  kLatestAttribute,  ///< as the behaviors so far have left it
  kTemporary,        ///< what an earlier pass of this program has stored
  // Only in an agent pass.
  kAge,
  kMass,
  kBodyRadius,
  kDrag,
  kId,
  kSpecies,
  kBySpecies,  ///< the constant at `index` plus the agent's species
  kCueDraw,    ///< the agent's percentile in a staggered `start` and `end`
  kDraw,       ///< a uniform random number, for the call site `index`
  // Only in a pair pass.
  /// 0 for a candidate that is out of range or lies on the agent, and else any positive number.
  kIsNeighbor,
  kOffset,
  kDistanceSquared,
  kDistance,
  kInverseDistance,
  kByPair,  ///< a field of `LawData::pair_fields`
  kPairDraw,

  // Only in a graph, or as a `Reduction`.
  kLiteral,
  kInput,
  kOther,  ///< its operand, but of the neighbor
  kSum,
  kLargest,
};

constexpr bool is_arithmetic(Op op) { return op < Op::kConstant; }
constexpr bool is_column(Op op) { return op >= Op::kPosition && op <= Op::kTemporary; }

int operand_count(Op op);

/// An arithmetic operation, in double precision.
double apply_operation(Op op, const std::array<double, 4>& operands);

/// Computes one value, in static single assignment form.
struct Instruction {
  Op op;
  std::array<int, 4> operands{};  ///< earlier instructions
  int index = 0;
  bool is_of_neighbor = false;
  double literal = 0;
};

/// Over the neighbors for which `condition` holds, the sum of scale·factor·value or the largest
/// value.
struct Reduction {
  Op op;
  int condition;
  int scale;
  int factor;
  int value;
  int temporary;  ///< which takes the result
};

/// What `kLargest` starts from.
inline constexpr float kLowestFloat = -3.4e38F;

enum class Target {
  kTemporary,
  kAttribute,
  kAcceleration,      ///< added to that of the other behaviors
  kVelocity,          ///< replaces any earlier heading rule
  kClearHeadingRule,  ///< undoes the earlier ones, for a built-in one that follows
  kWeight,            ///< for the built-in law that follows
  kSpecies,
  kDead,
  kOffspring,
  kFailure,  ///< `index` is among the program's `checks`
};

/// Writes a value for the agents for which `condition` holds.
struct Output {
  Target target;
  int index;
  int value;
  int condition;
};

/// An agent pass runs once for every agent of the state, and has outputs. A pair pass runs for each
/// pair of neighbors, and has reductions. Those that share a condition and a scale are adjacent.
struct Pass {
  std::vector<Instruction> instructions;
  std::vector<Reduction> reductions;
  std::vector<Output> outputs;

  [[nodiscard]] bool is_over_pairs() const { return !reductions.empty(); }
};

/// Numbers that the host gives a program, before each step if they change.
struct Input {
  enum class Kind {
    kRandomKey,  ///< the behavior's, as two numbers. It is always the first input
    kNoiseKey,
    kTime,
    kTimeStep,
    kFade,
    /// The time since the first start, the width of the starts, the time until the first end, the
    /// width of the ends, and 1 over `fade`.
    kStagger,
    kIsActor,    ///< 0 or 1 for each species
    kTarget,     ///< the three coordinates of the target `index`
    kParameter,  ///< one number, three, or one for each species
  };

  Kind kind;
  std::size_t index = 0;
  int first = 0;  ///< its place among the constants
  int size = 1;
};

/// A statement that may stop the run.
struct Check {
  enum class Problem { kNotFinite, kNoSuchSpecies };

  Problem problem;
  bool is_in_when;
  std::size_t offset;
};

/// The compiled `code` and `when` of one behavior, in a form that all back ends run.
struct Program {
  std::vector<Input> inputs;
  std::vector<std::size_t> matrices;  ///< for each `kByPair` field, its parameter
  /// What is the same for all agents. Each gives one more constant, after those of the inputs.
  std::vector<Instruction> uniforms;
  std::vector<Pass> passes;
  int temporaries = 0;
  std::vector<Check> checks;
  bool always_sets_velocity = false;

  [[nodiscard]] bool reads(Op load) const;
  [[nodiscard]] bool writes(Target target) const;

  /// Appends the uniforms to the values of the inputs.
  [[nodiscard]] std::vector<double> constants(std::vector<double> input_values) const;
};

/// The operands of an instruction, given the values of those before it.
std::array<double, 4> operands_of(const Instruction& instruction, std::span<const double> values);

}  // namespace shoal::core::language
