// Runs an agent pass of a program, one agent per lane. Compiled once per instruction set.

/// Consecutive agents of the state. Whole vectors overrun only into the columns' padding.
struct AgentBlock {
  const CodeJob& code;
  IndexRange agents;

  [[nodiscard]] std::size_t vectors() const { return (agents.size() + kLanes - 1) / kLanes; }

  /// Calls `visit` with the number of each vector, the index of its first agent and its size.
  template <class Visit>
  HWY_INLINE void for_each(const Visit& visit) const {
    for (std::size_t k = 0, i = agents.begin; i < agents.end; ++k, i += kLanes)
      visit(k, i, std::min(kLanes, agents.end - i));
  }
};

HWY_NOINLINE HWY_FLATTEN void load_property(const CodeJob& code, const language::Instruction& what,
                                            std::size_t i, std::size_t count, real& to) {
  using language::Op;
  const State& state = code.job.state;
  const KernelConstants& constants = code.job.constants;
  Elementary<3> law;
  const bits species = load_species(state, i, count);
  if (what.op == Op::kDraw) {
    draw(code, what.index, 0, &state.id[i], to);
  } else if (what.op == Op::kCueDraw) {
    to = law.cue_draw(code.constants[0], code.constants[1], load(&state.id[i]));
  } else if (what.op == Op::kAge) {
    to = to_real(bits(static_cast<std::uint32_t>(state.step)) - load(&state.birth[i])) *
         constants.motion.dt;
  } else if (what.op == Op::kId) {
    to = law.id_as_real(load(&state.id[i]));
  } else if (what.op == Op::kSpecies) {
    to = to_real(species);
  } else if (what.op == Op::kBySpecies) {
    to = gather(code.constants + what.index, constants.agent_params.species(), species);
  } else {
    auto params = load_params<Elementary<3>>(constants, species, load(&state.id[i]));
    to = what.op == Op::kMass ? law.mass_of(params)
                              : (what.op == Op::kDrag ? params.drag : params.radius);
  }
}

HWY_INLINE void load_block(const AgentBlock& block, const Interpreter::Load& load) {
  if (is_column(load.instruction.op)) {
    std::memcpy(static_cast<void*>(load.to.data),
                column_of(block.code, load.instruction) + block.agents.begin,
                block.vectors() * sizeof(real));
    return;
  }
  block.for_each([&](std::size_t k, std::size_t i, std::size_t count) HWY_ATTR {
    load_property(block.code, load.instruction, i, count, load.to.data[k]);
  });
}

/// Does an output that changes whole numbers or flags, for one agent.
HWY_NOINLINE void write_agent(const CodeJob& code, const language::Output& output, std::size_t i,
                              float value) {
  using language::Target;
  Accumulators& totals = code.job.accumulators;
  if (output.target == Target::kSpecies) {
    totals.species[i] = static_cast<SpeciesId>(value);
  } else if (output.target == Target::kDead) {
    totals.flags[i] |= Accumulators::kKilled;
  } else if (output.target == Target::kOffspring) {
    totals.flags[i] |= Accumulators::kReproduces;
  } else if (output.target == Target::kFailure) {
    const std::uint32_t number = StepFailure::number_of(*code.job.active.behavior, output.index);
    for (std::uint32_t seen = code.failed_check;
         number < seen && !code.failed_check.compare_exchange_weak(seen, number);) {
    }
  } else {
    if (!totals.bank.empty()) totals.bank[i] = 0;
    totals.flags[i] |= Accumulators::kSetsVelocity;
    if (output.target == Target::kVelocity) return;
    totals.flags[i] ^= Accumulators::kSetsVelocity;
    totals.heading_rule.set(i, Vec3d());
  }
}

/// The array that an output stores its value in. Null if it has none.
inline float* array_of(const CodeJob& code, const language::Output& output) {
  Accumulators& totals = code.job.accumulators;
  switch (output.target) {
    case language::Target::kTemporary:
      return code.temporaries[output.index].data();
    case language::Target::kAttribute:
      return totals.attributes[output.index].data();
    case language::Target::kAcceleration:
      return totals.acceleration[output.index].data();
    case language::Target::kVelocity:
      return totals.heading_rule[output.index].data();
    case language::Target::kWeight:
      return totals.weights.data();
    default:
      return nullptr;
  }
}

HWY_NOINLINE HWY_FLATTEN void write_block(const AgentBlock& block, const language::Output& output,
                                          const Interpreter& results) {
  const Register values = results[output.value];
  const Register conditions = results[output.condition];
  float* array = array_of(block.code, output);
  const bool adds = output.target == language::Target::kAcceleration;
  const bool is_by_agent =
      array == nullptr || (output.target == language::Target::kVelocity && output.index == 0);
  block.for_each([&](std::size_t k, std::size_t i, std::size_t count) HWY_ATTR {
    const mask is_written = conditions[k] > 0.0 && first_lanes(count);
    if (array != nullptr) {
      // Adding zero turns -0 into 0, as every state requires.
      const real before = load(array + i);
      store(select(is_written, values[k] + (adds ? before : real(0.0)), before), array + i);
    }
    for (std::uint32_t lanes = is_by_agent ? lane_bits(is_written) : 0; lanes != 0;
         lanes &= lanes - 1) {
      const int lane = std::countr_zero(lanes);
      write_agent(block.code, output, i + lane, reinterpret_cast<const float*>(&values[k])[lane]);
    }
  });
}

inline std::uint64_t run_agent_pass(const CodeJob& code, IndexRange range) {
  const Interpreter interpreter(code);
  for (std::size_t first = range.begin; first < range.end; first += kBlock * kLanes) {
    const AgentBlock block{code, {first, std::min(first + kBlock * kLanes, range.end)}};
    for (const Interpreter::Load& load : interpreter.loads()) load_block(block, load);
    interpreter.run(block.vectors());
    for (const language::Output& output : code.pass.outputs)
      write_block(block, output, interpreter);
  }
  return 0;
}
