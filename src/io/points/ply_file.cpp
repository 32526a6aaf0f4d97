// Turk, "The PLY Polygon File Format": a header lists elements and their properties, and the
// records of each element follow in turn.
#include "io/points/ply_file.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/base/error.hpp"
#include "core/base/parameters/value.hpp"
#include "core/base/text.hpp"
#include "core/base/tokenize.hpp"
#include "platform/input_file.hpp"

namespace shoal::io {
namespace {

/// Fits the maximum number of species names, each percent-encoded at full length.
constexpr std::size_t kMaxHeaderBytes = 1'000'000;

bool declares_binary(std::string_view bytes) {
  for (std::string_view rest = bytes.substr(0, kMaxHeaderBytes); !rest.empty();) {
    std::string_view line = pop_line(rest);
    if (pop_word(line) == "format") return pop_word(line).starts_with("binary");
  }
  return false;
}

bool is_blank(std::string_view text) { return pop_word(text).empty(); }

}  // namespace

PlyFile::PlyFile(std::string bytes, std::string name)
    : bytes_(std::move(bytes)), name_(std::move(name)) {
  if (!declares_binary(bytes_)) {
    std::optional<std::string> text = platform::decode_text(std::move(bytes_));
    if (!text)
      refuse(name_, "is neither binary PLY nor UTF-8 text; export it again, or save it as UTF-8");
    bytes_ = std::move(*text) + '\n';
  }
  rest_ = bytes_;
  require(rest_.starts_with("ply"), "it does not begin with \"ply\"");
  while (read_header_line(pop_line(rest_))) {
    require(!rest_.empty(), "its header has no end");
    if (bytes_.size() - rest_.size() > kMaxHeaderBytes) {
      refuse(name_, "its header is larger than the limit of {}; check that it is the right file",
             format_bytes(kMaxHeaderBytes));
    }
  }
  header_size_ = bytes_.size() - rest_.size();
  for (const Element& element : elements_) {
    require(element.count == 0 || !element.properties.empty(), "an element has no properties");
  }
}

void PlyFile::require(bool ok, std::string_view reason) const {
  if (!ok) refuse(name_, "is cut short or damaged ({}); export or copy it again", reason);
}

NumberType PlyFile::type_named(std::string_view name) const {
  using enum NumberType::Kind;
  static const std::map<std::string_view, NumberType> types = {
      {"char", {kSigned, 1}},     {"int8", {kSigned, 1}},     {"uchar", {kUnsigned, 1}},
      {"uint8", {kUnsigned, 1}},  {"short", {kSigned, 2}},    {"int16", {kSigned, 2}},
      {"ushort", {kUnsigned, 2}}, {"uint16", {kUnsigned, 2}}, {"int", {kSigned, 4}},
      {"int32", {kSigned, 4}},    {"uint", {kUnsigned, 4}},   {"uint32", {kUnsigned, 4}},
      {"float", {kFloat, 4}},     {"float32", {kFloat, 4}},   {"double", {kFloat, 8}},
      {"float64", {kFloat, 8}}};
  require(types.contains(name), "a property has an unknown type");
  return types.at(name);
}

/// Returns false at "end_header".
bool PlyFile::read_header_line(std::string_view line) {
  const std::string_view tag = pop_word(line);
  if (tag == "format") read_format(pop_word(line));
  if (tag == "comment") comments_.push_back(line);
  if (tag == "element") read_element(line);
  if (tag == "property") read_property(line);
  return tag != "end_header";
}

void PlyFile::read_format(std::string_view format) {
  if (format == "binary_little_endian") order_ = std::endian::little;
  if (format == "binary_big_endian") order_ = std::endian::big;
  require(is_binary() || format == "ascii", "its format is unknown");
}

void PlyFile::read_element(std::string_view words) {
  Element element{.name = pop_word(words)};
  const std::int64_t count = parse_integer(pop_word(words)).value_or(-1);
  require(count >= 0, "an element has no count");
  element.count = count;
  elements_.push_back(std::move(element));
}

void PlyFile::read_property(std::string_view words) {
  require(!elements_.empty(), "a property has no element");
  std::string_view type = pop_word(words);
  std::optional<NumberType> length_type;
  if (type == "list") {
    length_type = type_named(pop_word(words));
    type = pop_word(words);
  }
  elements_.back().properties.push_back({pop_word(words), type_named(type), length_type});
}

std::string_view PlyFile::next_token(NumberType type) {
  constexpr std::string_view kReason = "it has fewer vertices or faces than its header says";
  if (!is_binary()) {
    const std::string_view word = pop_word(rest_);
    require(!word.empty(), kReason);
    return word;
  }
  require(type.size <= rest_.size(), kReason);
  const std::string_view taken = rest_.substr(0, type.size);
  rest_.remove_prefix(type.size);
  return taken;
}

double PlyFile::read_number(NumberType type) {
  const std::string_view taken = next_token(type);
  if (order_) return type.read(taken, *order_);

  // Numbers are separated by spaces, so a comma can only be a locale's decimal mark.
  std::string word(taken.substr(taken.starts_with('+') ? 1 : 0));
  std::ranges::replace(word, ',', '.');
  const std::optional<double> number = parse_double(word);
  if (!number) {
    refuse(fmt::format("{}:{}", name_, 1 + std::count(bytes_.c_str(), rest_.data(), '\n')),
           "{} is not a number; fix it, or export the file again",
           Value(std::string(taken)).brief());
  }
  return *number;
}

void PlyFile::skip(const Property& property) {
  const double length = property.length_type ? read_number(*property.length_type) : 1;
  require(length >= 0 && length <= UINT32_MAX && length == std::floor(length),
          "a list has no length");
  for (auto left = static_cast<std::uint32_t>(length); left > 0; --left) {
    next_token(property.type);
  }
}

void PlyFile::skip(const Element& element) {
  for (std::uint64_t record = 0; record < element.count; ++record) {
    for (const Property& property : element.properties) skip(property);
  }
}

void PlyFile::require_end_of_record() const {
  require(is_binary() || is_blank(rest_.substr(0, rest_.find('\n'))),
          "a line has more or fewer numbers than its header says");
}

void PlyFile::require_end_of_file() const {
  require(is_blank(rest_), "it has more data than its header says");
}

}  // namespace shoal::io
