#include "core/language/program.hpp"

#include <algorithm>

#include "core/language/elementary.hpp"

namespace shoal::core::language {

int operand_count(Op op) {
  constexpr std::array kCounts = {
#define SHOAL_OPERATION(op, operands, ...) operands,
#include "core/language/operations.inl"
#undef SHOAL_OPERATION
  };
  if (is_arithmetic(op)) return kCounts[static_cast<std::size_t>(op)];
  if (op == Op::kSum || op == Op::kLargest) return 4;
  return op == Op::kOther ? 1 : 0;
}

double apply_operation(Op op, const std::array<double, 4>& operands) {
  using Functions = scalar::Elementary<3>;
  static constexpr std::array kFunctions = {
#define SHOAL_OPERATION(op, ...) &Functions::apply_##op,
#include "core/language/operations.inl"
#undef SHOAL_OPERATION
  };
  const auto [a, b, c, d] = operands;
  return (Functions().*kFunctions[static_cast<std::size_t>(op)])(a, b, c, d);
}

std::array<double, 4> operands_of(const Instruction& instruction, std::span<const double> values) {
  std::array<double, 4> operands{};
  for (int k = 0; k < operand_count(instruction.op); ++k)
    operands[k] = values[instruction.operands[k]];
  return operands;
}

bool Program::reads(Op load) const {
  return std::ranges::any_of(passes, [&](const Pass& pass) {
    return std::ranges::count(pass.instructions, load, &Instruction::op) > 0;
  });
}

bool Program::writes(Target target) const {
  return std::ranges::count(passes.back().outputs, target, &Output::target) > 0;
}

std::vector<double> Program::constants(std::vector<double> input_values) const {
  for (const Instruction& uniform : uniforms) {
    input_values.push_back(uniform.op == Op::kLiteral
                               ? uniform.literal
                               : apply_operation(uniform.op, operands_of(uniform, input_values)));
  }
  return input_values;
}

}  // namespace shoal::core::language
