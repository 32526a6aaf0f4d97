#include "core/base/parameters/parameter.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <stdexcept>

#include "core/base/text.hpp"

namespace shoal::core {
namespace {

using List = Value::List;

bool is_text(const Value& value) { return value.is<std::string>(); }

bool is_numbers(const Value& value, std::size_t min_size, std::size_t max_size) {
  return value.is<List>() && value.as<List>().size() >= min_size &&
         value.as<List>().size() <= max_size &&
         std::ranges::all_of(value.as<List>(), &Value::is_number);
}

bool is_names(const Value& value) {
  return is_text(value) || (value.is<List>() && std::ranges::all_of(value.as<List>(), is_text));
}

bool is_matrix(const Value& value) {
  return value.is<List>() && std::ranges::all_of(value.as<List>(), [](const Value& row) {
           return is_numbers(row, 0, SIZE_MAX);
         });
}

/// Spreadsheets treat a cell that starts with one of `=+-@` as a formula, and trim outer spaces.
bool is_name(const Value& value) {
  if (!is_text(value)) return false;
  const std::string& text = value.as<std::string>();
  const auto control = [](unsigned char c) { return c < 0x20 || c == 0x7f; };
  return !text.empty() && text.size() <= 100 && text == trim(text) && is_utf8(text) &&
         text.find_first_of("=+-@*") != 0 && std::ranges::none_of(text, control);
}

bool is_color(const Value& value) {
  if (!is_text(value)) return false;
  const std::string& text = value.as<std::string>();
  return text.size() == 7 && text[0] == '#' &&
         text.find_first_not_of("0123456789abcdefABCDEF", 1) == std::string::npos;
}

bool is_file(const Value& value) {
  return is_text(value) && !value.as<std::string>().empty() &&
         value.as<std::string>().find('\0') == std::string::npos;
}

struct KindRule {
  ValueKind kind;
  std::string_view description;
  bool (*matches)(const Value&);
};

constexpr std::array<KindRule, 19> kKindRules = {{
    {kFlag, "true or false", [](const Value& v) { return v.is<bool>(); }},
    {kInteger, "a whole number",
     [](const Value& v) { return v.is_number() && v.number() == std::floor(v.number()); }},
    {kNumber, "a number", [](const Value& v) { return v.is_number(); }},
    {kRange, "[low, high]",
     [](const Value& v) {
       return is_numbers(v, 2, 2) && !(v.as<List>()[0].number() > v.as<List>()[1].number());
     }},
    {kVector, "[x, y, z]", [](const Value& v) { return is_numbers(v, 2, 3); }},
    {kQuaternion, "a quaternion [x, y, z, w]", [](const Value& v) { return is_numbers(v, 4, 4); }},
    {kMatrix, "rows of numbers", is_matrix},
    {kNumbers, "a list of numbers", [](const Value& v) { return is_numbers(v, 1, SIZE_MAX); }},
    {kText, "text in quotes", is_text},
    {kCode, "code in quotes", is_text},
    {kName,
     "a name in quotes: one line of up to 100 bytes, with no space at either end, that does not "
     "start with = + - @ or *",
     is_name},
    {kNames, "a list of names", is_names},
    {kObstacles, "the names of obstacles", is_names},
    {kColor, "a color such as \"#4fa3d1\"", is_color},
    {kColorRange, "two colors",
     [](const Value& v) {
       return v.is<List>() && v.as<List>().size() == 2 &&
              std::ranges::all_of(v.as<List>(), is_color);
     }},
    {kFile, "a file's path in quotes", is_file},
    {kFiles, "a list of paths",
     [](const Value& v) { return v.is<List>() && std::ranges::all_of(v.as<List>(), is_file); }},
    {kTarget, "the name of a target", is_text},
    {kPoints, "a list of points [x, y, z]",
     [](const Value& v) {
       return v.is<List>() && std::ranges::all_of(v.as<List>(), [](const Value& point) {
                return is_numbers(point, 2, 3);
              });
     }},
}};

/// The first number in `value` that is outside `bounds` or NaN. Null if there is none.
const Value* find_out_of_bounds(const Value& value, Bounds bounds) {
  if (value.is_number()) {
    return value.number() >= bounds.low && value.number() <= bounds.high ? nullptr : &value;
  }
  if (value.is<List>()) {
    for (const Value& item : value.as<List>()) {
      if (const Value* outside = find_out_of_bounds(item, bounds)) return outside;
    }
  }
  return nullptr;
}

}  // namespace

std::string Parameter::describe_accepted() const {
  std::string out;
  for (const KindRule& rule : kKindRules) {
    if ((kinds & rule.kind) == 0) continue;
    out += fmt::format("{}{}", out.empty() ? "" : " or ", rule.description);
  }
  if ((kinds & kChoice) != 0) out += (out.empty() ? "" : ", or ") + list_choices(choices);
  return out;
}

std::string Parameter::validate(const Value& value) const {
  if (value.is<Value::Keyframes>()) {
    for (const Value& key : value.as<Value::Keyframes>().values) {
      if (std::string found = validate(key); !found.empty()) return found;
    }
    return "";
  }
  if ((kinds & kChoice) != 0 && is_text(value)) {
    const std::string& word = value.as<std::string>();
    if (std::ranges::find(choices, word) != choices.end()) return "";
    // An extension distinguishes a file name from a misspelled choice.
    if ((kinds & kName) == 0 && ((kinds & kFile) == 0 || word.find('.') == std::string::npos)) {
      return fmt::format("cannot be {}; {}", value.brief(), suggest(word, choices));
    }
  }
  const bool fits = std::ranges::any_of(kKindRules, [&](const KindRule& rule) {
    return (kinds & rule.kind) != 0 && rule.matches(value);
  });
  if (!fits) return fmt::format("cannot be {}; use {}", value.brief(), describe_accepted());
  if (const Value* outside = find_out_of_bounds(value, bounds)) {
    return fmt::format("cannot {} {}; use a number from {:.10g} to {:.10g}",
                       value.is_number() ? "be" : "hold", outside->brief(), bounds.low,
                       bounds.high);
  }
  return "";
}

std::vector<Key> Schema::keys() const {
  std::vector<Key> keys;
  for (std::size_t i = 0; i < parameters_.size(); ++i) keys.push_back(Key{i});
  return keys;
}

std::vector<std::string> Schema::names() const {
  std::vector<std::string> names;
  for (const Parameter& parameter : parameters_) names.push_back(parameter.name);
  return names;
}

std::optional<Key> Schema::find(std::string_view name) const {
  const auto found = std::ranges::find(parameters_, name, &Parameter::name);
  if (found == parameters_.end()) return std::nullopt;
  return Key{static_cast<std::size_t>(found - parameters_.begin())};
}

Key Schema::key(std::string_view name) const {
  if (const std::optional<Key> found = find(name)) return *found;
  throw std::logic_error("the schema has no key " + quote(name));
}

bool Schema::takes_keyframes(Key key) const {
  return (timeline_ == Timeline::kKeyframed || (*this)[key].animated) && !(*this)[key].fixed &&
         ((*this)[key].kinds & (kNumber | kNumbers | kVector | kMatrix | kPoints)) != 0;
}

std::string_view Schema::user_name(std::string_view key_name) const {
  if (!pattern_) return {};
  const std::size_t prefix = pattern_->name.find('.') + 1;
  if (!key_name.starts_with(pattern_->name.substr(0, prefix))) return {};
  key_name.remove_prefix(prefix);
  if (key_name.ends_with(kBySpecies)) key_name.remove_suffix(kBySpecies.size());
  return key_name;
}

Schema Schema::with_user_key(std::string_view key_name) const {
  Parameter added = pattern_.value();
  added.name = key_name;
  if (!key_name.ends_with(fmt::format(".{}", user_name(key_name)))) added.kinds = kNumbers;
  Schema extended = *this;
  extended.add(std::move(added));
  return extended;
}

bool Schema::extends(const Schema& other) const {
  if (!pattern_ || !other.pattern_) return this == &other;
  const auto rest =
      std::ranges::mismatch(other.parameters_, parameters_, {}, &Parameter::name, &Parameter::name);
  return rest.in1 == other.parameters_.end();
}

Key Schema::add(Parameter parameter) {
  parameters_.push_back(std::move(parameter));
  return Key{parameters_.size() - 1};
}

}  // namespace shoal::core
