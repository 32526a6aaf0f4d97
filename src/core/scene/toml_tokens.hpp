#pragma once

#include <string>
#include <string_view>

namespace shoal::core {

/// Consumes a comment, a string or else one character from the front of `text`.
inline std::string_view consume_token(std::string_view& text) {
  std::size_t size = 1;
  if (text[0] == '#') size = text.find('\n');
  if (const char mark = text[0]; mark == '"' || mark == '\'') {
    const std::string triple(3, mark);
    const std::string_view delimiter = text.substr(0, text.starts_with(triple) ? 3 : 1);
    for (size = delimiter.size();
         size < text.size() && !text.substr(size).starts_with(delimiter);) {
      size += mark == '"' && text[size] == '\\' ? 2 : 1;
    }
    size = text.find_first_not_of(mark, size);  // a multiline string may end in extra quotes
  }
  const std::string_view token = text.substr(0, size);
  text.remove_prefix(token.size());
  return token;
}

}  // namespace shoal::core
