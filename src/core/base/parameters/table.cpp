#include "core/base/parameters/table.hpp"

#include <stdexcept>
#include <utility>

#include "core/base/error.hpp"
#include "core/base/parameters/keyframes.hpp"
#include "core/base/text.hpp"

namespace shoal::core {

Table::Table(const Schema& schema, std::string_view section, std::string origin)
    : schema_(&schema),
      name_key_(schema.find("name")),
      section_(section),
      origin_(std::move(origin)),
      entries_(schema.keys().size()) {}

void Table::declare(std::string_view name, std::string_view origin) {
  constexpr std::size_t kMaxUserKeys = 200;
  const std::string_view user_name = schema_->user_name(name);
  if (user_name.empty() || schema_->find(name)) return;
  if (!is_identifier(user_name)) {
    refuse(origin,
           "{} in {} is not a name for code; use letters, digits and underscores, and a table "
           "only as {{ by_species = [...] }} or for keyframes",
           quote(user_name), label());
  }
  const auto is_users = [&](const std::string& key) { return !schema_->user_name(key).empty(); };
  if (std::cmp_greater_equal(std::ranges::count_if(schema_->names(), is_users), kMaxUserKeys))
    refuse(origin, "{} has more than {} parameters; use fewer", label(), kMaxUserKeys);
  own_schema_ = std::make_shared<const Schema>(schema_->with_user_key(name));
  schema_ = own_schema_.get();
  entries_.emplace_back();
}

bool Table::code_mentions(std::string_view word) const {
  for (const Key key : schema_->keys()) {
    if ((*schema_)[key].kinds != kCode || find(key) == nullptr || word.empty()) continue;
    const std::string code = ' ' + text(key) + ' ';
    for (std::size_t at = 0; (at = code.find(word, at + 1)) < code.size() - word.size();) {
      if (!is_identifier_character(code[at - 1]) &&
          !is_identifier_character(code[at + word.size()]))
        return true;
    }
  }
  return false;
}

void Table::set_literal(Key key, StringLiteral literal) {
  entries_[index(key)]->literal = std::make_shared<const StringLiteral>(std::move(literal));
}

void Table::set(std::string_view name, Value value, std::string origin) {
  if (code_mentions(schema_->user_name(name))) declare(name, origin);
  if (const std::optional<Key> key = schema_->find(name)) {
    set(*key, std::move(value), std::move(origin));
    return;
  }
  std::vector<std::string> names = schema_->names();
  if (const Parameter* pattern = schema_->user_pattern())
    names.insert(names.begin(), pattern->name);
  for (const std::string& first : names) {
    if (!first.starts_with(std::string(name) + ".")) continue;
    // A subtable whose first key is `file` may be written as just the path.
    if (first.ends_with(".file") && value.is<std::string>()) {
      set(first, std::move(value), std::move(origin));
      return;
    }
    refuse(origin, "{} in {} cannot be {}; use a table, such as {} = {{ {} = ... }}", quote(name),
           label(), value.brief(), name, first.substr(name.size() + 1));
  }
  refuse_unknown(name, origin);
}

void Table::refuse_unknown(std::string_view name, std::string_view origin) const {
  refuse(origin, "unknown key {} in {}; {}", quote(name), label(), suggest(name, schema_->names()));
}

void Table::set(Key key, Value value, std::string origin) {
  const Parameter& parameter = (*schema_)[key];
  const std::string problem = value.is<Value::Keyframes>() && !schema_->takes_keyframes(key)
                                  ? "cannot be keyframed; use " + parameter.describe_accepted()
                                  : parameter.validate(value);
  if (!problem.empty()) refuse(origin, "{} in {} {}", quote(parameter.name), label(), problem);
  // A user's key replaces the other form of itself, with or without `by_species`.
  if (const std::string_view name = schema_->user_name(parameter.name); !name.empty()) {
    for (const Key other : schema_->keys()) {
      if (schema_->user_name((*schema_)[other].name) == name) reset(other);
    }
  }
  entries_[index(key)] = Entry{std::move(value), std::move(origin)};
}

const std::string& Table::name() const {
  static const std::string none;
  return name_key_ && is_set(*name_key_) ? text(*name_key_) : none;
}

std::string Table::label() const {
  if (!name_key_) return fmt::format("[{}]", section_);
  return name().empty() ? fmt::format("[[{}]]", section_)
                        : fmt::format("{} {}", section_, quote(name()));
}

const std::string& Table::origin(Key key) const {
  const std::optional<Entry>& entry = entries_[index(key)];
  return entry ? entry->origin : origin_;
}

const Value* Table::find(Key key) const {
  if (const std::optional<Entry>& entry = entries_[index(key)]) return &entry->value;
  const std::optional<Value>& default_value = (*schema_)[key].default_value;
  return default_value ? &*default_value : nullptr;
}

std::vector<double> Table::key_times() const {
  std::vector<double> times;
  for (const std::optional<Entry>& entry : entries_) {
    if (!entry || !entry->value.is<Value::Keyframes>()) continue;
    std::ranges::copy(entry->value.as<Value::Keyframes>().times, std::back_inserter(times));
  }
  std::ranges::sort(times);
  times.erase(std::unique(times.begin(), times.end()), times.end());
  return times;
}

bool Table::jumps_between(double from, double to) const {
  return std::ranges::any_of(entries_, [&](const std::optional<Entry>& entry) {
    return entry && entry->value.is<Value::Keyframes>() &&
           core::jumps_between(entry->value.as<Value::Keyframes>(), from, to);
  });
}

double Table::integral_until(Key key, double time) const {
  if (!is_keyframed(key)) return number(key) * time;
  const auto& keyframes = value(key).as<Value::Keyframes>();
  return core::integral_until(keyframes, time) - core::integral_until(keyframes, 0);
}

Table Table::at(double time) const {
  Table evaluated(*schema_, section_, origin_);
  evaluated.own_schema_ = own_schema_;
  for (std::size_t k = 0; k < entries_.size(); ++k) {
    const std::optional<Entry>& entry = entries_[k];
    if (!entry) continue;
    const bool is_animated = entry->value.is<Value::Keyframes>();
    evaluated.entries_[k] = {
        is_animated ? value_at(entry->value.as<Value::Keyframes>(), time) : entry->value,
        entry->origin};
  }
  return evaluated;
}

const Value& Table::value(Key key) const {
  const Value* found = find(key);
  if (found == nullptr) throw std::logic_error((*schema_)[key].name + " has no plain default");
  return *found;
}

std::int64_t Table::integer(Key key) const {
  const Value& whole = value(key);
  return whole.is<double>() ? static_cast<std::int64_t>(whole.number()) : whole.as<std::int64_t>();
}

std::vector<std::string> Table::names(Key key) const {
  if (value(key).is<std::string>()) return {text(key)};
  std::vector<std::string> names;
  for (const Value& item : value(key).as<Value::List>()) names.push_back(item.as<std::string>());
  return names;
}

Range range_of(const Value& value) {
  if (value.is_number()) return {value.number(), value.number()};
  const auto& ends = value.as<Value::List>();
  return {ends[0].number(), ends[1].number()};
}

Vec3d Table::point(Key key, int dimensions) const { return to_vec3d(value(key), key, dimensions); }

Vec3d Table::direction(Key key, int dimensions) const {
  const Vec3d direction = point(key, dimensions);
  if (length(direction) < 1e-30) reject(key, "has no length; use a direction such as [1, 0, 0]");
  return (1 / length(direction)) * direction;
}

std::vector<Vec3d> Table::points(Key key, int dimensions) const {
  std::vector<Vec3d> points;
  for (const Value& item : value(key).as<Value::List>()) {
    points.push_back(to_vec3d(item, key, dimensions));
  }
  return points;
}

Vec3d Table::to_vec3d(const Value& given, Key key, int dimensions) const {
  if (!given.is_number() && std::ssize(given.as<Value::List>()) < dimensions) {
    reject(key, "has two numbers, but the world is 3D; use [x, y, z]");
  }
  Vec3d point;
  for (int axis = 0; axis < dimensions; ++axis) {
    point[axis] = (given.is_number() ? given : given.as<Value::List>()[axis]).number();
  }
  return point;
}

Matrix Table::matrix(Key key, std::size_t rows, std::size_t columns) const {
  if (value(key).is_number()) return {rows, columns, number(key)};
  const auto& given = value(key).as<Value::List>();
  if (given.size() != rows) {
    reject(key,
           fmt::format("has {} rows; give it {}, one for each acting species", given.size(), rows));
  }
  Matrix matrix(rows, columns);
  for (std::size_t row = 0; row < rows; ++row) {
    const auto& cells = given[row].as<Value::List>();
    if (cells.size() != columns) {
      reject(key, fmt::format("has {} numbers in row {}; give it {}, one for each species that "
                              "is reacted to",
                              cells.size(), row + 1, columns));
    }
    for (std::size_t column = 0; column < columns; ++column) {
      matrix(row, column) = cells[column].number();
    }
  }
  return matrix;
}

std::string Table::message(Key key, std::string_view text) const {
  return fmt::format("{}: {} in {} {}", origin(key), quote((*schema_)[key].name), label(), text);
}

std::string Table::message_at(Key key, std::size_t offset, std::string_view problem) const {
  constexpr std::size_t kMaxShownBytes = 200;
  const std::string_view code = text(key);
  const TextPosition in_code = TextPosition().after(code.substr(0, offset));
  const StringLiteral* literal = is_set(key) ? entries_[index(key)]->literal.get() : nullptr;
  std::string where = origin(key);
  if (literal != nullptr) {
    const TextPosition typed = literal->locate(offset);
    where = fmt::format("{}:{}:{}", literal->file, typed.line, typed.column);
  }
  const bool shows_lines = literal != nullptr && std::ranges::count(literal->typed, '\n') >=
                                                     std::ranges::count(code, '\n');
  const std::string place =
      shows_lines ? "" : fmt::format(", line {}, column {}", in_code.line, in_code.column);
  std::string message = fmt::format("{}: {} in {}{}: {}", where, quote((*schema_)[key].name),
                                    label(), place, problem);
  const std::size_t start = code.substr(0, offset).rfind('\n') + 1;
  std::string line(code.substr(start, code.find('\n', start) - start));
  std::ranges::replace_if(
      line, [](unsigned char c) { return c < ' ' || c == 0x7F; }, ' ');
  if (line.empty() || line.size() > kMaxShownBytes) return message;
  return fmt::format("{}\n    {}\n    {:>{}}", message, line, '^', in_code.column);
}

void Table::reject(Key key, std::string_view text) const { throw InputError(message(key, text)); }

}  // namespace shoal::core
