#include "core/language/lexer.hpp"

#include <algorithm>
#include <array>
#include <cfloat>
#include <utility>

#include "core/base/text.hpp"

namespace shoal::core::language {
namespace {

/// Each comes before those that it starts with.
constexpr auto kSymbols = std::to_array<std::string_view>(
    {"**=", "//=", "**", "//", "+=", "-=", "*=", "/=", "%=", "==", "!=", "<=", ">=", "+",
     "-",   "*",   "/",  "%",  "=",  "<",  ">",  "(",  ")",  "[",  "]",  ",",  ":",  "."});

/// What people type who know another language, or who paste from a document.
constexpr auto kRemedies = std::to_array<std::array<std::string_view, 2>>({
    {"^", "write ** for a power"},
    {"&", "write \"and\""},
    {"|", "write \"or\""},
    {"!", "write \"not\""},
    {"?", "write \"a if condition else b\""},
    {";", "put each statement on a line of its own"},
    {"{", "write a colon, and indent the lines of a block"},
    {"\u00A0", "this is a no-break space, so type a plain one"},
    {"\u2212", "write a minus as a plain hyphen"},
    {"\u2013", "write a minus as a plain hyphen"},
    {"\u00D7", "write * for a product"},
    {"\u00B7", "write * for a product"},
    {"\u00B2", "write **2"},
    {"\u201C", "use straight quotes"},
    {"\u2018", "use straight quotes"},
});

bool is_decimal_digit(char c) { return c >= '0' && c <= '9'; }

class Lexer {
 public:
  Lexer(std::string_view code, bool has_lines) : code_(code), has_lines_(has_lines) {}

  std::vector<Token> run() && {
    while (at_ < code_.size()) read_next();
    if (!brackets_.empty()) {
      fail(brackets_.back(), "this \"{}\" is never closed; close it", code_[brackets_.back()]);
    }
    end_line();
    for (; indents_.size() > 1; indents_.pop_back()) add(Token::Kind::kDedent, 0);
    add(Token::Kind::kEnd, 0);
    return std::move(tokens_);
  }

 private:
  [[nodiscard]] char peek(std::size_t ahead = 0) const {
    return at_ + ahead < code_.size() ? code_[at_ + ahead] : '\0';
  }

  void add(Token::Kind kind, std::size_t size) {
    tokens_.push_back({kind, {std::string(code_.substr(at_, size)), at_}});
    at_ += size;
  }

  void read_next() {
    const char c = peek();
    if (c == '#') {
      at_ = std::min(code_.find('\n', at_), code_.size());
    } else if (c == '\n') {
      if (brackets_.empty()) end_line();
      line_start_ = ++at_;
    } else if (c == ' ' || c == '\t' || c == '\r') {
      ++at_;
    } else if (c == '\\' && (peek(1) == '\n' || (peek(1) == '\r' && peek(2) == '\n'))) {
      at_ = code_.find('\n', at_) + 1;
    } else {
      if (has_lines_ && !std::exchange(is_in_line_, true)) read_indentation();
      read_token();
    }
  }

  void end_line() {
    if (std::exchange(is_in_line_, false)) add(Token::Kind::kNewline, 0);
  }

  void read_indentation() {
    const std::string_view indent = code_.substr(line_start_, at_ - line_start_);
    if (indents_.empty()) indents_.push_back(indent);
    if (indent.size() > indents_.back().size() && indent.starts_with(indents_.back())) {
      indents_.push_back(indent);
      if (std::ssize(indents_) > kMaxNesting + 1) {
        fail(at_, "blocks nest more than {} deep; use \"elif\", or join conditions", kMaxNesting);
      }
      return add(Token::Kind::kIndent, 0);
    }
    if (std::ranges::count(indents_, indent) == 0) {
      const bool has_tabs =
          (std::string(indent) += indents_.back()).find('\t') != std::string::npos;
      fail(at_, "this indentation matches no line above it; {}",
           has_tabs ? "indent every line with spaces" : "line it up with the start of its block");
    }
    for (; indents_.back() != indent; indents_.pop_back()) add(Token::Kind::kDedent, 0);
  }

  void read_token() {
    const char c = peek();
    if (is_decimal_digit(c) || (c == '.' && is_decimal_digit(peek(1)))) return read_number();
    if (c == '"' || c == '\'') return read_text();
    std::size_t size = 0;
    while (is_identifier_character(peek(size))) ++size;
    size > 0 ? add(Token::Kind::kName, size) : read_symbol();
  }

  void read_number() {
    std::size_t size = 1;
    const auto is_exponent_sign = [&] {
      return (peek(size) == '+' || peek(size) == '-') &&
             (peek(size - 1) == 'e' || peek(size - 1) == 'E');
    };
    while (is_identifier_character(peek(size)) || peek(size) == '.' || is_exponent_sign()) ++size;
    add(Token::Kind::kNumber, size);
    const Word& word = tokens_.back().word;
    std::string digits = word.text;
    std::erase(digits, '_');
    const std::optional<double> number = parse_double(digits);
    if (!number) {
      fail(word.offset, "{} is not a number; write one such as 1.5e-3, and * for a product",
           quote(word.text));
    }
    if (*number > FLT_MAX) fail(word.offset, "{} is too large; use 3e38 or less", word.text);
    tokens_.back().number = *number;
  }

  void read_text() {
    const std::size_t end = code_.find_first_of(std::string{peek(), '\n'}, at_ + 1);
    if (end == std::string_view::npos || code_[end] == '\n') {
      fail(at_, "these quotes are never closed; close them");
    }
    add(Token::Kind::kText, end + 1 - at_);
    std::string& text = tokens_.back().word.text;
    text = text.substr(1, text.size() - 2);
  }

  void read_symbol() {
    const std::string_view rest = code_.substr(at_);
    const auto symbol =
        std::ranges::find_if(kSymbols, [&](std::string_view s) { return rest.starts_with(s); });
    if (symbol == kSymbols.end()) refuse_character(rest);
    if (*symbol == "(" || *symbol == "[") brackets_.push_back(at_);
    if (std::ssize(brackets_) > kMaxNesting) {
      fail(at_, "brackets nest more than {} deep; assign a part to a name", kMaxNesting);
    }
    if (*symbol == ")" || *symbol == "]") {
      if (brackets_.empty()) fail(at_, "this \"{}\" closes nothing; remove it", *symbol);
      brackets_.pop_back();
    }
    add(Token::Kind::kSymbol, symbol->size());
  }

  [[noreturn]] void refuse_character(std::string_view rest) const {
    std::size_t size = 1;
    while (size < rest.size() && is_utf8_continuation(rest[size])) ++size;
    const std::string_view character = rest.substr(0, size);
    std::string_view remedy = size > 1 ? "spell names with the letters a to z" : "remove it";
    for (const auto& [typed, advice] : kRemedies) {
      if (typed == character) remedy = advice;
    }
    fail(at_, "{} has no meaning here; {}", quote(character), remedy);
  }

  std::string_view code_;
  bool has_lines_;
  std::size_t at_ = 0;
  std::size_t line_start_ = 0;
  bool is_in_line_ = false;                ///< whether the logical line has a token yet
  std::vector<std::string_view> indents_;  ///< of the open blocks
  std::vector<std::size_t> brackets_;      ///< the offsets of the open ones
  std::vector<Token> tokens_;
};

}  // namespace

std::vector<Token> tokenize(std::string_view code, bool has_lines) {
  if (code.size() > kMaxCodeBytes) {
    fail(0, "this is longer than the limit of {} bytes; split it among several behaviors",
         format_count(kMaxCodeBytes));
  }
  return Lexer(code, has_lines).run();
}

}  // namespace shoal::core::language
