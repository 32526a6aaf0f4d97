#include "core/base/text.hpp"

#include <fast_float/fast_float.h>
#include <fmt/core.h>
#include <utf8/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <numeric>

namespace shoal::core {
namespace {

/// Levenshtein distance.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replace = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replace, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string quote(std::string_view text) {
  std::string out = "\"";
  for (const char c : text) {
    const auto code = static_cast<unsigned char>(c);
    if (c == '"' || c == '\\') {
      out += {'\\', c};
    } else if (code < 0x20 || code == 0x7f) {
      out += fmt::format("\\u{:04x}", code);
    } else {
      out += c;
    }
  }
  return out + '"';
}

std::string list_choices(const std::vector<std::string>& choices) {
  constexpr std::size_t kMaxShown = 24;
  std::string out;
  for (std::size_t i = 0; i < choices.size(); ++i) {
    if (i == kMaxShown) return out + fmt::format(" or one of {} more", choices.size() - i);
    if (i > 0) out += i + 1 == choices.size() ? " or " : ", ";
    out += quote(choices[i]);
  }
  return out;
}

std::string suggest(std::string_view typed, const std::vector<std::string>& known) {
  if (known.empty()) return "there are none";
  const std::string word = lower_case(typed);
  const auto distance = [&](const std::string& other) {
    return edit_distance(word, lower_case(other));
  };
  const std::string& nearest = *std::ranges::min_element(known, {}, distance);
  const bool likely_typo = distance(nearest) <= std::max<std::size_t>(2, word.size() / 3);
  return likely_typo ? fmt::format("did you mean {}?", quote(nearest))
                     : "use " + list_choices(known);
}

bool is_identifier_character(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
}

bool is_identifier(std::string_view text) {
  return !text.empty() && text[0] > '9' && std::ranges::all_of(text, is_identifier_character);
}

std::size_t find_invalid_utf8(std::string_view text) {
  const auto invalid = utf8::find_invalid(text.begin(), text.end());
  return invalid == text.end() ? std::string_view::npos : invalid - text.begin();
}

bool is_utf8(std::string_view text) { return find_invalid_utf8(text) == std::string_view::npos; }

std::string lower_case(std::string_view text) {
  std::string out(text);
  for (char& c : out) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return out;
}

std::string_view trim(std::string_view text) {
  const auto blank = [](char c) { return c == ' ' || c == '\t'; };
  while (!text.empty() && blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && blank(text.back())) text.remove_suffix(1);
  return text;
}

std::optional<double> parse_double(std::string_view text) {
  double number = 0;
  const char* last = text.data() + text.size();
  const auto [end, error] = fast_float::from_chars(text.data(), last, number);
  if (error != std::errc() || end != last) return std::nullopt;
  // Older versions of fast_float round a number that is out of range to 0 or infinity.
  const bool is_out_of_range =
      (number == 0 || std::isinf(number)) &&
      text.substr(0, text.find_first_of("eE")).find_first_of("123456789") != std::string_view::npos;
  return is_out_of_range ? std::nullopt : std::optional(number);
}

std::optional<std::int64_t> parse_integer(std::string_view text, int base) {
  std::int64_t number = 0;
  const char* last = text.data() + text.size();
  const auto [end, error] = std::from_chars(text.data(), last, number, base);
  return error == std::errc() && end == last ? std::optional(number) : std::nullopt;
}

std::string percent_encode(std::string_view text) {
  std::string out;
  for (const char c : text) {
    const auto code = static_cast<unsigned char>(c);
    out += code > ' ' && code < 0x7f && c != '%' ? std::string(1, c) : fmt::format("%{:02X}", code);
  }
  return out;
}

std::string percent_decode(std::string_view text) {
  std::string out;
  while (!text.empty()) {
    const bool is_escape = text.size() >= 3 && text[0] == '%' && text[1] != '-';
    const auto code = is_escape ? parse_integer(text.substr(1, 2), 16) : std::nullopt;
    out += code ? static_cast<char>(*code) : text[0];
    text.remove_prefix(code ? 3 : 1);
  }
  return out;
}

std::string format_bytes(double bytes) {
  constexpr std::array kUnits = {"bytes", "kB", "MB", "GB", "TB"};
  std::size_t unit = 0;
  for (; bytes >= 999.5 && unit + 1 < kUnits.size(); ++unit) bytes /= 1000;
  return fmt::format("{:.3g} {}", bytes, kUnits[unit]);
}

std::string format_count(std::uint64_t count) {
  std::string digits = std::to_string(count);
  for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, 1, ',');
  return digits;
}

std::string pluralize(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", format_count(count), noun, count == 1 ? "" : "s");
}

}  // namespace shoal::core
