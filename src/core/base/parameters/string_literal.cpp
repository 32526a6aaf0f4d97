#include "core/base/parameters/string_literal.hpp"

#include <algorithm>

#include "core/base/text.hpp"

namespace shoal::core {
namespace {

/// A piece of a literal, and the size of what it stands for.
struct LiteralPiece {
  std::size_t typed_size = 1;
  std::size_t value_size = 1;
};

LiteralPiece first_piece(std::string_view rest, bool has_escapes) {
  if (rest.starts_with("\r\n")) return {2, 1};
  if (!has_escapes || rest[0] != '\\' || rest.size() < 2) return {};
  if (rest[1] == 'u' || rest[1] == 'U') {
    const std::size_t digits = rest[1] == 'u' ? 4 : 8;
    const std::int64_t point = parse_integer(rest.substr(2, digits), 16).value_or(0);
    return {2 + digits, point < 0x80 ? 1U : (point < 0x800 ? 2U : (point < 0x10000 ? 3U : 4U))};
  }
  // A backslash at the end of a line removes the white space after it.
  const std::size_t next = std::min(rest.find_first_not_of(" \t\r\n", 1), rest.size());
  return next > 1 ? LiteralPiece{next, 0} : LiteralPiece{2, 1};
}

}  // namespace

TextPosition TextPosition::after(std::string_view text) const {
  TextPosition end = *this;
  for (const char byte : text) {
    if (!is_utf8_continuation(byte)) ++end.column;
    if (byte == '\n') end = {end.line + 1, 1};
  }
  return end;
}

TextPosition StringLiteral::locate(std::size_t offset) const {
  const std::string_view text = typed;
  const bool has_lines = text.size() >= 6 && text.starts_with(std::string(3, text[0]));
  std::size_t at = has_lines ? 3 : 1;
  if (has_lines && (text[at] == '\n' || text[at] == '\r')) at = text.find('\n', at) + 1;
  while (at < text.size()) {
    const LiteralPiece piece = first_piece(text.substr(at), text[0] == '"');
    if (piece.value_size > offset) break;
    offset -= piece.value_size;
    at += piece.typed_size;
  }
  return start.after(text.substr(0, at));
}

}  // namespace shoal::core
