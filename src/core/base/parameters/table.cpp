#include "core/base/parameters/table.hpp"

#include <stdexcept>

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

void Table::set(std::string_view name, Value value, std::string origin) {
  if (const std::optional<Key> key = schema_->find(name)) {
    set(*key, std::move(value), std::move(origin));
    return;
  }
  for (const std::string& first : schema_->names()) {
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

Range Table::range(Key key) const {
  if (value(key).is_number()) return {number(key), number(key)};
  const auto& ends = value(key).as<Value::List>();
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

void Table::reject(Key key, std::string_view text) const { throw InputError(message(key, text)); }

}  // namespace shoal::core
