#include "core/reference/code_runner.hpp"

#include "core/language/elementary.hpp"

namespace shoal::core::reference {
namespace {

using language::Instruction;
using language::Op;
using language::Target;

/// One agent's run of a program.
class CodeRun {
 public:
  CodeRun(const StepContext& context, const ActiveBehavior& active, std::size_t i,
          Attributes& attributes)
      : context_(context), active_(active), i_(i), attributes_(attributes) {}

  Effect run(std::size_t row) && {
    row_ = row;
    const Neighborhood found =
        program_.passes.size() > 1 ? find_neighbors(context_, active_, row, i_) : Neighborhood();
    effect_.coincident = found.coincident;
    for (const language::Pass& pass : program_.passes)
      pass.is_over_pairs() ? reduce(pass, found) : run_agent_pass(pass);
    return effect_;
  }

 private:
  struct PairContext {
    const CodeRun& other;
    Vec3d offset;
  };

  [[nodiscard]] std::vector<double> evaluate(const language::Pass& pass,
                                             const PairContext* pair) const {
    std::vector<double> values;
    for (const Instruction& instruction : pass.instructions) {
      const Op op = instruction.op;
      if (is_arithmetic(op)) {
        values.push_back(language::apply_operation(op, operands_of(instruction, values)));
      } else if (pair != nullptr && op >= Op::kIsNeighbor) {
        values.push_back(load_of_pair(instruction, *pair));
      } else {
        values.push_back((pair != nullptr && instruction.is_of_neighbor ? pair->other : *this)
                             .load(instruction));
      }
    }
    return values;
  }

  [[nodiscard]] double load(const Instruction& instruction) const {
    const int k = instruction.index;
    const auto params = [&] {
      return context_.motion.agent_params(state_.species[i_], state_.id[i_]);
    };
    switch (instruction.op) {
      case Op::kConstant:
        return constants_[k];
      case Op::kPosition:
        return state_.position[k][i_];
      case Op::kVelocity:
        return state_.velocity[k][i_];
      case Op::kHeading:
        return state_.heading[k][i_];
      case Op::kState:
        return state_.state[i_];
      case Op::kCueDraw:
        return scalar::Elementary<3>().cue_draw(constants_[0], constants_[1], state_.id[i_]);
      case Op::kAttribute:
        return state_.attributes[k][i_];
      case Op::kLatestAttribute:
        return attributes_[k];
      case Op::kTemporary:
        return temporaries_[k];
      case Op::kAge:
        return state_.age_in_steps(i_) * context_.motion.dt;
      case Op::kMass:
        return MotionData::Law().mass_of(params());
      case Op::kBodyRadius:
        return params().radius;
      case Op::kDrag:
        return params().drag;
      case Op::kId:
        return state_.id[i_];
      case Op::kSpecies:
        return state_.species[i_];
      case Op::kBySpecies:
        return constants_[k + state_.species[i_]];
      default:
        return draw(k, 0);
    }
  }

  [[nodiscard]] double load_of_pair(const Instruction& instruction, const PairContext& pair) const {
    if (instruction.op == Op::kIsNeighbor) return 1;
    if (instruction.op == Op::kOffset) return pair.offset[instruction.index];
    if (instruction.op == Op::kDistanceSquared) return dot(pair.offset, pair.offset);
    if (instruction.op == Op::kDistance) return length(pair.offset);
    if (instruction.op == Op::kInverseDistance) return 1 / length(pair.offset);
    if (instruction.op == Op::kPairDraw)
      return draw(instruction.index, state_.id[pair.other.i_] + 1);
    const std::vector<SpeciesId>& columns = active_.behavior->neighbors;
    const auto column = std::ranges::find(columns, state_.species[pair.other.i_]) - columns.begin();
    return active_.law->pair_fields[instruction.index](row_, column);
  }

  [[nodiscard]] double draw(int site, std::uint32_t other) const {
    return scalar::Elementary<3>().uniform_draw(constants_[0], constants_[1], site, other,
                                                state_.id[i_],
                                                static_cast<std::uint32_t>(state_.step));
  }

  void reduce(const language::Pass& pass, const Neighborhood& found) {
    for (const language::Reduction& r : pass.reductions)
      temporaries_[r.temporary] = r.op == Op::kSum ? 0 : language::kLowestFloat;
    for (const auto& [offset, j] : found.neighbors) {
      if (dot(offset, offset) <= MotionData::Law().MIN_DISTANCE_SQUARED) continue;
      Attributes attributes = stored_attributes(state_, j);
      CodeRun other(context_, active_, j, attributes);
      other.hoist_for(pass);
      const PairContext pair{other, offset};
      const std::vector<double> values = evaluate(pass, &pair);
      for (const language::Reduction& r : pass.reductions) {
        if (values[r.condition] == 0) continue;
        double& total = temporaries_[r.temporary];
        total = r.op == Op::kSum ? total + values[r.scale] * values[r.factor] * values[r.value]
                                 : std::max(total, values[r.value]);
      }
    }
  }

  /// Computes what a pair pass loads of a neighbor. None of that depends on a reduction.
  void hoist_for(const language::Pass& pairs) {
    const auto is_hoisted = [](const Instruction& load) {
      return load.is_of_neighbor && load.op == Op::kTemporary;
    };
    if (std::ranges::none_of(pairs.instructions, is_hoisted)) return;
    for (const language::Pass* pass = program_.passes.data(); pass != &pairs; ++pass) {
      if (!pass->is_over_pairs()) run_agent_pass(*pass);
    }
  }

  void run_agent_pass(const language::Pass& pass) {
    const std::vector<double> values = evaluate(pass, nullptr);
    for (const language::Output& output : pass.outputs) {
      if (values[output.condition] > 0) write(output.target, output.index, values[output.value]);
    }
  }

  void write(Target target, int index, double value) {
    switch (target) {
      case Target::kTemporary:
        temporaries_[index] = value;
        break;
      case Target::kAttribute:
        attributes_[index] = static_cast<float>(value) + 0.0F;
        break;
      case Target::kAcceleration:
        effect_.acceleration[index] = value;
        break;
      case Target::kVelocity:
        if (!effect_.velocity) effect_.velocity = Vec3d();
        (*effect_.velocity)[index] = value;
        [[fallthrough]];
      case Target::kClearHeadingRule:
        effect_.replaces_heading = true;
        break;
      case Target::kWeight:
        effect_.weight = value;
        break;
      case Target::kSpecies:
        effect_.species = static_cast<SpeciesId>(value);
        break;
      case Target::kDead:
        effect_.kills = true;
        break;
      case Target::kOffspring:
        effect_.reproduces = true;
        break;
      case Target::kFailure:
        if (!effect_.failed_check)
          effect_.failed_check = StepFailure::number_of(*active_.behavior, index);
    }
  }

  const StepContext& context_;
  const ActiveBehavior& active_;
  std::size_t i_;
  Attributes& attributes_;
  const State& state_ = context_.state;
  const language::Program& program_ = *active_.behavior->program;
  const std::vector<double>& constants_ = active_.law->code_constants;
  std::vector<double> temporaries_ = std::vector<double>(program_.temporaries);
  std::size_t row_ = 0;
  Effect effect_;
};

}  // namespace

Effect run_code(const StepContext& context, const ActiveBehavior& active, std::size_t row,
                std::size_t i, Attributes& attributes) {
  return CodeRun(context, active, i, attributes).run(row);
}

Attributes stored_attributes(const State& state, std::size_t i) {
  Attributes attributes{};
  for (std::size_t k = 0; k < attributes.size() && !state.attributes[k].empty(); ++k)
    attributes[k] = state.attributes[k][i];
  return attributes;
}

}  // namespace shoal::core::reference
