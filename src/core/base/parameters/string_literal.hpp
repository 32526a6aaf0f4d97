#pragma once

#include <string>
#include <string_view>

namespace shoal::core {

/// Both count from 1, and columns count characters.
struct TextPosition {
  std::size_t line = 1;
  std::size_t column = 1;

  /// The position after some more text.
  [[nodiscard]] TextPosition after(std::string_view text) const;
};

/// A TOML string as it stands in its file, with its quotes and escapes.
struct StringLiteral {
  std::string file;
  TextPosition start;
  std::string typed;

  /// Where the byte at `offset` of the string's value was typed.
  [[nodiscard]] TextPosition locate(std::size_t offset) const;
};

}  // namespace shoal::core
