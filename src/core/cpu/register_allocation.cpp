#include "core/cpu/register_allocation.hpp"

#include <algorithm>
#include <utility>

namespace shoal::core::cpu {
namespace {

constexpr std::size_t kUntilTheEnd = SIZE_MAX;

std::vector<std::size_t> last_readers(const language::Pass& pass) {
  std::vector<std::size_t> last(pass.instructions.size());
  for (std::size_t k = 0; k < last.size(); ++k) {
    const language::Instruction& instruction = pass.instructions[k];
    for (int n = 0; n < operand_count(instruction.op); ++n) last[instruction.operands[n]] = k;
  }
  for (const language::Output& output : pass.outputs)
    last[output.value] = last[output.condition] = kUntilTheEnd;
  for (const language::Reduction& r : pass.reductions)
    last[r.condition] = last[r.scale] = last[r.factor] = last[r.value] = kUntilTheEnd;
  return last;
}

}  // namespace

RegisterPlan allocate_registers(const language::Pass& pass, std::size_t block, std::size_t copies) {
  const std::vector<language::Instruction>& instructions = pass.instructions;
  RegisterPlan plan{std::vector<RegisterPlan::Register>(instructions.size())};
  const auto add = [&](bool varies) {
    const std::size_t size = varies ? block : copies;
    return RegisterPlan::Register{std::exchange(plan.vectors, plan.vectors + size), varies};
  };
  for (std::size_t k = 0; k < instructions.size(); ++k) {
    const language::Instruction& load = instructions[k];
    if (is_arithmetic(load.op)) continue;
    const bool is_of_actor = pass.is_over_pairs() && is_column(load.op) && !load.is_of_neighbor;
    plan.registers[k] = add(load.op != language::Op::kConstant && !is_of_actor);
  }

  std::vector<std::size_t> last = last_readers(pass);
  const auto find_load = [&](language::Op op) {
    return static_cast<std::size_t>(
        std::ranges::find(instructions, op, &language::Instruction::op) - instructions.begin());
  };
  if (const std::size_t inverse = find_load(language::Op::kInverseDistance);
      inverse < last.size()) {
    const std::size_t is_neighbor = find_load(language::Op::kIsNeighbor);
    plan.registers[inverse] = plan.registers[is_neighbor];
    last[inverse] = last[is_neighbor] = kUntilTheEnd;
  }
  std::vector<RegisterPlan::Register> unused;
  for (std::size_t k = 0; k < instructions.size(); ++k) {
    if (!is_arithmetic(instructions[k].op)) continue;
    for (int n = 0; n < operand_count(instructions[k].op); ++n) {
      const int operand = instructions[k].operands[n];
      if (last[operand] != k || !plan.registers[operand].varies) continue;
      last[operand] = kUntilTheEnd;  // it may be two of the operands
      unused.push_back(plan.registers[operand]);
    }
    if (unused.empty()) unused.push_back(add(true));
    plan.registers[k] = unused.back();
    unused.pop_back();
  }
  return plan;
}

}  // namespace shoal::core::cpu
