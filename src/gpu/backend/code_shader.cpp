#include "gpu/backend/code_shader.hpp"

#include <fmt/format.h>

#include <map>
#include <mutex>
#include <shaderc/shaderc.hpp>

#include "core/base/device_error.hpp"

namespace shoal::gpu::backend {
namespace {

using language::Instruction;
using language::Op;

// The functions of code.comp.in, in the order of `Op` and of `Target`.
constexpr std::array kOpFunctions = {
#define SHOAL_OPERATION(op, ...) "apply_" #op,
#include "core/language/operations.inl"
#undef SHOAL_OPERATION
    "load_constant",
    "load_position",
    "load_velocity",
    "load_heading",
    "load_state",
    "load_attribute",
    "load_latest_attribute",
    "load_temporary",
    "load_age",
    "load_mass",
    "load_body_radius",
    "load_drag",
    "load_id",
    "load_species",
    "load_by_species",
    "load_cue_draw",
    "load_draw",
    "load_is_neighbor",
    "load_offset",
    "load_distance_squared",
    "load_distance",
    "load_inverse_distance",
    "load_by_pair",
    "load_pair_draw"};
constexpr std::array kTargetFunctions = {
    "store_temporary",       "store_attribute", "store_acceleration", "store_velocity",
    "store_no_heading_rule", "store_weight",    "store_species",      "store_dead",
    "store_offspring",       "store_failure"};
static_assert(kOpFunctions.size() == static_cast<std::size_t>(Op::kLiteral) &&
              kTargetFunctions.size() == static_cast<std::size_t>(language::Target::kFailure) + 1);

/// The bodies of the generated functions. Each pass adds a block that only its own kernel keeps.
class GlslPrinter {
 public:
  explicit GlslPrinter(const language::Program& program) : pair_fields_(program.matrices.size()) {
    for (; pass_ < program.passes.size(); ++pass_) {
      const language::Pass& pass = program.passes[pass_];
      pass.is_over_pairs() ? add_pair_pass(pass) : add_agent_pass(pass);
    }
  }

  [[nodiscard]] std::size_t sums() const { return sums_; }

  [[nodiscard]] std::string text() const {
    return fmt::format(R"(const uint PAIR_FIELDS = {};
struct Sums {{ float at[{}]; }};
{}
Sums no_neighbors() {{
Sums sums;
for (int k = 0; k < sums.at.length(); ++k) sums.at[k] = 0.0;
{}return sums;
}}
void load_actor(uint i) {{
{}}}
Sums add_pair(Sums sums, Candidate pair) {{
{}return sums;
}}
void store_sums(uint i, Sums sums) {{
{}}}
void run_agent_pass(uint i) {{
{}}}
)",
                       pair_fields_, sums_, globals_, starts_, actor_loads_, pair_steps_, stores_,
                       agent_steps_);
  }

 private:
  [[nodiscard]] std::string name(std::size_t instruction) const {
    return fmt::format("v{}_{}", pass_, instruction);
  }

  [[nodiscard]] std::string value(const Instruction& instruction) const {
    const char* function = kOpFunctions[static_cast<std::size_t>(instruction.op)];
    if (!is_arithmetic(instruction.op)) {
      const char* of = instruction.op >= Op::kIsNeighbor
                           ? "pair"
                           : (instruction.is_of_neighbor ? "pair.other" : "i");
      return fmt::format("{}({}, {})", function, of, instruction.index);
    }
    std::array<std::string, 4> operands = {"0.0", "0.0", "0.0", "0.0"};
    for (int k = 0; k < operand_count(instruction.op); ++k)
      operands[k] = name(instruction.operands[k]);
    return fmt::format("{}({})", function, fmt::join(operands, ", "));
  }

  void add_block(std::string& function, const std::string& statements) const {
    function += fmt::format("if (OPTIONS == {}) {{\n{}}}\n", pass_, statements);
  }

  void add_agent_pass(const language::Pass& pass) {
    std::string steps;
    for (std::size_t k = 0; k < pass.instructions.size(); ++k)
      steps += fmt::format("float {} = {};\n", name(k), value(pass.instructions[k]));
    for (const auto& [target, index, result, condition] : pass.outputs) {
      steps += fmt::format("if ({} > 0.0) {}(i, {}, {});\n", name(condition),
                           kTargetFunctions[static_cast<std::size_t>(target)], index, name(result));
    }
    add_block(agent_steps_, steps);
  }

  void add_pair_pass(const language::Pass& pass) {
    std::string loads;
    std::string steps;
    for (std::size_t k = 0; k < pass.instructions.size(); ++k) {
      const Instruction& instruction = pass.instructions[k];
      const bool is_of_actor = !is_arithmetic(instruction.op) && instruction.op < Op::kIsNeighbor &&
                               !instruction.is_of_neighbor;
      if (is_of_actor) globals_ += fmt::format("float {};\n", name(k));
      (is_of_actor ? loads : steps) +=
          fmt::format("{}{} = {};\n", is_of_actor ? "" : "float ", name(k), value(instruction));
    }
    std::string starts;
    std::string stores;
    for (std::size_t k = 0; const language::Reduction& r : pass.reductions) {
      const std::string total = fmt::format("sums.at[{}]", k++);
      if (r.op == Op::kLargest)
        starts += fmt::format("{} = {:e};\n", total, language::kLowestFloat);
      const std::string next = r.op == Op::kSum ? fmt::format("fma({} * {}, {}, {})", name(r.scale),
                                                              name(r.factor), name(r.value), total)
                                                : fmt::format("max({}, {})", name(r.value), total);
      steps += fmt::format("{0} = select({1} > 0.0, {2}, {0});\n", total, name(r.condition), next);
      stores += fmt::format("store_temporary(i, {}, {});\n", r.temporary, total);
    }
    sums_ = std::max(sums_, pass.reductions.size());
    add_block(starts_, starts);
    add_block(actor_loads_, loads);
    add_block(pair_steps_, steps);
    add_block(stores_, stores);
  }

  std::size_t pair_fields_;
  std::size_t pass_ = 0;
  std::size_t sums_ = 1;
  std::string globals_;
  std::string starts_;
  std::string actor_loads_;
  std::string pair_steps_;
  std::string stores_;
  std::string agent_steps_;
};

std::vector<std::uint32_t> compile_glsl(const std::string& generated) {
  constexpr std::string_view kMarker = "GENERATED_CODE";
  std::string source =
#include <kernels/code.comp.inl>
      ;
  source.replace(source.find(kMarker), kMarker.size(), generated);
  shaderc::CompileOptions options;
  options.SetTargetEnvironment(shaderc_target_env_vulkan, shaderc_env_version_vulkan_1_2);
  const shaderc::SpvCompilationResult result =
      shaderc::Compiler().CompileGlslToSpv(source, shaderc_compute_shader, "custom code", options);
  if (result.GetCompilationStatus() != shaderc_compilation_status_success) {
    throw DeviceError("this code could not be compiled for the GPU; use --backend cpu\n" +
                      result.GetErrorMessage());
  }
  return {result.begin(), result.end()};
}

}  // namespace

CompiledLaw compile_program(const language::Program& program) {
  static std::mutex mutex;
  static std::map<std::string, std::vector<std::uint32_t>> shaders;
  const GlslPrinter printer(program);
  const std::string text = printer.text();
  const std::scoped_lock lock(mutex);
  std::vector<std::uint32_t>& words = shaders[text];
  if (words.empty()) words = compile_glsl(text);
  return {words, program.matrices.size(), printer.sums()};
}

}  // namespace shoal::gpu::backend
