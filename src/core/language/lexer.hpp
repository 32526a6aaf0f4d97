#pragma once

#include "core/language/syntax.hpp"

namespace shoal::core::language {

struct Token {
  enum class Kind { kName, kNumber, kText, kSymbol, kNewline, kIndent, kDedent, kEnd };

  Kind kind;
  Word word;  ///< a text is without its quotes
  double number = 0;
};

/// Splits code into tokens as Python does, except that all of it may be indented. Without
/// `has_lines`, line breaks and indentation are only spaces. The last token is `kEnd`.
std::vector<Token> tokenize(std::string_view code, bool has_lines);

}  // namespace shoal::core::language
