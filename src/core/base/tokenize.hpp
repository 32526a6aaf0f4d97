#pragma once

#include <algorithm>
#include <string_view>

namespace shoal::core {

/// Removes and returns the next whitespace-delimited word of `text`. Empty if there is none.
inline std::string_view pop_word(std::string_view& text) {
  const auto is_space = [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; };
  const auto first = std::ranges::find_if_not(text, is_space);
  const auto last = std::find_if(first, text.end(), is_space);
  text = {last, text.end()};
  return {first, last};
}

/// Removes and returns the next line of `text`, without its line feed.
inline std::string_view pop_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

}  // namespace shoal::core
