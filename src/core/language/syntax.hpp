#pragma once

#include <fmt/core.h>

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

/// The language of custom behaviors, a subset of Python. See docs/internals/custom-code.md.
namespace shoal::core::language {

inline constexpr std::size_t kMaxCodeBytes = 16'000;
/// Of brackets, and of indented blocks.
inline constexpr int kMaxNesting = 32;
/// Of a syntax tree, which a long chain of operators also deepens.
inline constexpr int kMaxTreeDepth = 200;

/// A mistake in the code. The caller knows where the code stands in its scene.
struct CodeError : std::runtime_error {
  CodeError(std::size_t at, const std::string& message) : std::runtime_error(message), offset(at) {}

  std::size_t offset;  ///< in bytes
  bool is_in_when = false;
};

template <class... Args>
[[noreturn]] void fail(std::size_t offset, fmt::format_string<Args...> what, Args&&... args) {
  throw CodeError(offset, fmt::format(what, std::forward<Args>(args)...));
}

/// A name or an operator, and where it stands.
struct Word {
  std::string text;
  std::size_t offset = 0;
};

struct Expression {
  enum class Kind {
    kNumber,
    kText,
    kName,
    kMember,       ///< operand.word
    kCall,         ///< word(operands...)
    kVector,       ///< [operands...]
    kUnary,        ///< word operand
    kBinary,       ///< operand word operand
    kComparison,   ///< the operands, with one of `comparisons` between each two
    kConditional,  ///< operands[0] if operands[1] else operands[2]
  };

  Kind kind;
  Word word;
  std::vector<Expression> operands;
  std::vector<Word> comparisons;
  double number = 0;
  std::size_t start = 0;  ///< the offset of its first token
  int depth = 0;
};

struct Branch;

/// An assignment or, if it has branches, an `if`.
struct Statement {
  std::optional<Expression> target;  ///< a name, or a member of one
  std::optional<Expression> value;   ///< for `a += b`, this is `a + b`
  std::vector<Branch> branches;
};

using Block = std::vector<Statement>;

struct Branch {
  std::optional<Expression> condition;  ///< none for `else`
  Block body;
};

/// These throw CodeError.
Block parse_statements(std::string_view code);
Expression parse_expression(std::string_view code);

bool is_keyword(std::string_view name);

}  // namespace shoal::core::language
