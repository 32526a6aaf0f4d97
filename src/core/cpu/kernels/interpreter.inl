// Runs the arithmetic of a pass on a block of vectors, one operation at a time. So the cost of
// dispatching an operation is shared by the whole block. Compiled once per instruction set.

/// The vectors of one register. Some ten registers fit in the L1 cache.
inline constexpr std::size_t kBlock = 32;
/// Each loop does this many vectors at once. A value that is the same for the whole block is
/// stored only so many times, and read with a stride of 0.
inline constexpr std::size_t kUnroll = 4;

struct Register {
  real* data;
  std::size_t stride;  ///< 1 or 0

  HWY_INLINE void fill(real value) const {
    for (std::size_t k = 0; k < kUnroll; ++k) data[k] = value;
  }
  HWY_INLINE const real& operator[](std::size_t k) const { return data[k * stride]; }
};

struct Operation {
  void (*run)(const Operation& operation, std::size_t count);
  real* result;
  std::array<Register, 4> operands;
};

template <class Function>
HWY_FLATTEN void run_operation(const Operation& operation, std::size_t count) {
  auto [a, b, c, d] = operation.operands;
  real* result = operation.result;
  for (const real* end = result + count; result < end; result += kUnroll) {
    for (std::size_t k = 0; k < kUnroll; ++k)
      result[k] = Function::apply(a.data[k], b.data[k], c.data[k], d.data[k]);
    a.data += kUnroll * a.stride;
    b.data += kUnroll * b.stride;
    c.data += kUnroll * c.stride;
    d.data += kUnroll * d.stride;
  }
}

#define SHOAL_OPERATION(op, ...)                                                               \
  struct op##Function {                                                                        \
    static HWY_INLINE real apply(const real& a, const real& b, const real& c, const real& d) { \
      return Elementary<3>().apply_##op(a, b, c, d);                                           \
    }                                                                                          \
  };
#include "core/language/operations.inl"
#undef SHOAL_OPERATION

inline constexpr std::array kOperations = {
#define SHOAL_OPERATION(op, ...) &run_operation<op##Function>,
#include "core/language/operations.inl"
#undef SHOAL_OPERATION
};

/// Gives each instruction of a pass a register. Its owner fills in those of the loads, but for the
/// constants, and then calls `run`.
class Interpreter {
 public:
  struct Load {
    const language::Instruction& instruction;
    Register to;
  };

  HWY_NOINLINE explicit Interpreter(const CodeJob& code) {
    const std::vector<language::Instruction>& instructions = code.pass.instructions;
    const RegisterPlan plan = allocate_registers(code.pass, kBlock, kUnroll);
    memory_ = std::make_unique_for_overwrite<real[]>(plan.vectors);
    std::memset(static_cast<void*>(memory_.get()), 0, plan.vectors * sizeof(real));
    for (const auto [first, varies] : plan.registers)
      registers_.push_back({&memory_[first], varies ? 1U : 0U});
    for (std::size_t k = 0; k < instructions.size(); ++k) {
      const language::Instruction& instruction = instructions[k];
      const auto [a, b, c, d] = instruction.operands;
      if (is_arithmetic(instruction.op)) {
        operations_.push_back({kOperations[static_cast<std::size_t>(instruction.op)],
                               registers_[k].data,
                               {registers_[a], registers_[b], registers_[c], registers_[d]}});
      } else if (instruction.op == language::Op::kConstant) {
        registers_[k].fill(code.constants[instruction.index]);
      } else {
        loads_.push_back({instruction, registers_[k]});
      }
    }
  }
  HWY_NOINLINE ~Interpreter() = default;

  [[nodiscard]] std::span<const Load> loads() const { return loads_; }
  /// After `run`, it is valid for the instructions that an output or a reduction reads.
  [[nodiscard]] const Register& operator[](int instruction) const {
    return registers_[instruction];
  }

  HWY_INLINE void run(std::size_t count) const {
    for (const Operation& operation : operations_) operation.run(operation, count);
  }

 private:
  std::unique_ptr<real[]> memory_;
  std::vector<Register> registers_;
  std::vector<Operation> operations_;
  std::vector<Load> loads_;
};

/// The array of a column, indexed like the state.
inline const float* column_of(const CodeJob& code, const language::Instruction& load) {
  const State& state = code.job.state;
  switch (load.op) {
    case language::Op::kPosition:
      return state.position[load.index].data();
    case language::Op::kVelocity:
      return state.velocity[load.index].data();
    case language::Op::kHeading:
      return state.heading[load.index].data();
    case language::Op::kState:
      return state.state.data();
    case language::Op::kTemporary:
      return code.temporaries[load.index].data();
    case language::Op::kLatestAttribute:
      if (const Column<float>& latest = code.job.accumulators.attributes[load.index];
          !latest.empty())
        return latest.data();
      [[fallthrough]];
    default:
      return state.attributes[load.index].data();
  }
}

HWY_NOINLINE HWY_FLATTEN void draw(const CodeJob& code, int site, std::uint32_t other,
                                   const std::uint32_t* ids, real& to) {
  to = Elementary<3>().uniform_draw(code.constants[0], code.constants[1],
                                    static_cast<std::uint32_t>(site), other, load(ids),
                                    static_cast<std::uint32_t>(code.job.state.step));
}
