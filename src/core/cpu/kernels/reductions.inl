// Adds a block of candidates to the totals of a pair pass. Compiled once per instruction set.

/// Reductions that share all but their values, as the parts of a vector do.
struct ReductionGroup {
  static constexpr std::size_t kMaxSize = 3;

  void (*run)(const ReductionGroup& group, const std::uint32_t* neighbors, std::size_t count);
  Register condition;
  Register scale;
  Register factor;
  std::array<Register, kMaxSize> values;
  std::array<const float*, kMaxSize> columns;  ///< of the neighbors, if the values are only those
  real* totals;
};

enum class Terms { kLargest, kScaled, kPlain, kNeighborColumns };

/// Each total is a chain of dependent additions, so several run side by side. `neighbors` are
/// indices into the state.
template <std::size_t kSize, Terms kTerms>
HWY_FLATTEN void reduce(const ReductionGroup& shared, const std::uint32_t* neighbors,
                        std::size_t count) {
  ReductionGroup group = shared;
  const auto next = [](Register& from)
                        HWY_ATTR { return *std::exchange(from.data, from.data + from.stride); };
  std::array<real, kSize> totals;
  for (std::size_t n = 0; n < kSize; ++n) totals[n] = group.totals[n];
  for (std::size_t k = 0; k < count; ++k) {
    const mask is_counted = next(group.condition) > 0.0;
    const real scale = zero_unless(is_counted, next(group.scale) * next(group.factor));
#pragma GCC unroll 3
    for (std::size_t n = 0; n < kSize; ++n) {
      const real value = kTerms == Terms::kNeighborColumns ? real(group.columns[n][neighbors[k]])
                                                           : next(group.values[n]);
      if constexpr (kTerms == Terms::kLargest) {
        totals[n] = select(is_counted && value > totals[n], value, totals[n]);
      } else if constexpr (kTerms == Terms::kScaled) {
        totals[n] = fma(scale, zero_unless(is_counted, value), totals[n]);
      } else {
        totals[n] = totals[n] + zero_unless(is_counted, value);
      }
    }
  }
  for (std::size_t n = 0; n < kSize; ++n) group.totals[n] = totals[n];
}

template <Terms kTerms>
inline constexpr std::array kReductions = {&reduce<1, kTerms>, &reduce<2, kTerms>,
                                           &reduce<3, kTerms>};

/// Sorts the reductions of a pass into groups, whose totals are consecutive from `totals` on.
class ReductionGrouper {
 public:
  ReductionGrouper(const CodeJob& code, const Interpreter& interpreter, real* totals)
      : code_(code) {
    const std::vector<language::Reduction>& all = code.pass.reductions;
    for (std::size_t k = 0, size = 0; k < all.size(); ++k) {
      const language::Reduction& r = all[k];
      if (k == 0 || size == ReductionGroup::kMaxSize || key_of(r) != key_of(all[k - 1])) {
        groups.push_back({.condition = interpreter[r.condition],
                          .scale = interpreter[r.scale],
                          .factor = interpreter[r.factor],
                          .totals = totals + k});
        size = 0;
      }
      groups.back().values[size] = interpreter[r.value];
      if (terms_of(r) == Terms::kNeighborColumns)
        groups.back().columns[size] = column_of(code, code.pass.instructions[r.value]);
      groups.back().run = std::array{
          kReductions<Terms::kLargest>, kReductions<Terms::kScaled>, kReductions<Terms::kPlain>,
          kReductions<Terms::kNeighborColumns>}[static_cast<std::size_t>(terms_of(r))][size++];
    }
  }

  /// Whether anything reads this instruction's register.
  [[nodiscard]] bool is_read(const language::Instruction& instruction) const {
    const auto index = static_cast<int>(&instruction - code_.pass.instructions.data());
    const auto is_operand = [&](const language::Instruction& other) {
      return std::ranges::count(std::span(other.operands).first(operand_count(other.op)), index) >
             0;
    };
    return std::ranges::any_of(code_.pass.instructions, is_operand) ||
           std::ranges::any_of(code_.pass.reductions, [&](const language::Reduction& r) {
             return r.condition == index || r.scale == index || r.factor == index ||
                    (r.value == index && terms_of(r) != Terms::kNeighborColumns);
           });
  }

  std::vector<ReductionGroup> groups;

 private:
  [[nodiscard]] Terms terms_of(const language::Reduction& r) const {
    const auto is_one = [&](int k) {
      const language::Instruction& instruction = code_.pass.instructions[k];
      return instruction.op == language::Op::kConstant && code_.constants[instruction.index] == 1;
    };
    if (r.op == language::Op::kLargest) return Terms::kLargest;
    if (!is_one(r.scale) || !is_one(r.factor)) return Terms::kScaled;
    return code_.pass.instructions[r.value].is_of_neighbor ? Terms::kNeighborColumns
                                                           : Terms::kPlain;
  }
  [[nodiscard]] std::tuple<Terms, int, int, int> key_of(const language::Reduction& r) const {
    return {terms_of(r), r.condition, r.scale, r.factor};
  }

  const CodeJob& code_;
};
