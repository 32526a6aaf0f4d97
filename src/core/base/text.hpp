#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace shoal::core {

/// `text` in double quotes, escaped so that it is a valid string in both TOML and JSON.
std::string quote(std::string_view text);

/// `"a", "b" or "c"`. A long list is cut short.
std::string list_choices(const std::vector<std::string>& choices);

/// A hint for an unknown word: the closest of `known` if it looks like a typo, else the whole list.
std::string suggest(std::string_view typed, const std::vector<std::string>& known);

/// The offset of the first byte that is not valid UTF-8, or `npos`.
std::size_t find_invalid_utf8(std::string_view text);
bool is_utf8(std::string_view text);
/// The remedy for text that is not.
inline constexpr std::string_view kSaveAsUtf8 = "this is not UTF-8 text; save the file as UTF-8";

inline bool is_utf8_continuation(char byte) { return (byte & 0xC0) == 0x80; }

/// An ASCII letter, a digit or an underscore.
bool is_identifier_character(char c);
/// Whether it is made of those, and starts with no digit.
bool is_identifier(std::string_view text);

/// Lowers ASCII letters and leaves all others alone.
std::string lower_case(std::string_view text);

/// `text` without the spaces and tabs at its ends.
std::string_view trim(std::string_view text);

/// Empty unless all of `text` is a number, in the C locale. A double may be infinite or NaN.
std::optional<double> parse_double(std::string_view text);
std::optional<std::int64_t> parse_integer(std::string_view text, int base = 10);

/// Percent-encoding of spaces, percent signs and all bytes that are not printable ASCII.
std::string percent_encode(std::string_view text);
/// A percent sign that starts no valid escape stays as it is.
std::string percent_decode(std::string_view text);

/// A size for people to read, such as "1.5 GB".
std::string format_bytes(double bytes);

/// A count for people to read, such as "1,000,000".
std::string format_count(std::uint64_t count);

/// "1 agent" or "1,000 agents".
std::string pluralize(std::uint64_t count, std::string_view noun);

}  // namespace shoal::core
