#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/math/matrix.hpp"
#include "core/base/math/scalar.hpp"
#include "core/base/parameters/parameter.hpp"
#include "core/base/parameters/string_literal.hpp"
#include "shoal/error.hpp"

namespace shoal::core {

/// Bounds of a value that is sampled once per agent. They are equal if all agents share it.
struct Range {
  double low = 0;
  double high = 0;
};

/// Of a number, or of a list of two.
Range range_of(const Value& value);

/// One table of a scene, such as [world] or one [[behavior]]: the keys that were set, and where.
class Table {
 public:
  /// `section` is the table's heading. `origin` is the file and line of that heading.
  Table(const Schema& schema, std::string_view section, std::string origin);

  /// Validates and stores a value. All input passes through here, whether from a file, the command
  /// line or the API. A string given for a subtable, such as `model`, sets its key `file`.
  void set(std::string_view name, Value value, std::string origin);
  void set(Key key, Value value, std::string origin);
  /// Adds a key of the schema's `user_pattern`, if the name is one. `set` adds only those that the
  /// table's code mentions, so that it still refuses a misspelled one.
  void declare(std::string_view name, std::string_view origin);
  /// Records how a string that is set was typed, so that messages can point into it.
  void set_literal(Key key, StringLiteral literal);
  /// Sets a value derived from the current one, keeping its origin.
  void replace(Key key, Value value) { set(key, std::move(value), origin(key)); }
  void set_origin(std::string origin) { origin_ = std::move(origin); }
  /// Returns a key to its default.
  void reset(Key key) { entries_[index(key)].reset(); }

  [[nodiscard]] const Schema& schema() const { return *schema_; }
  [[nodiscard]] std::string_view section() const { return section_; }
  /// The value of the key `name` in a repeated table. Empty in any other.
  [[nodiscard]] const std::string& name() const;
  /// Its name in messages: `[world]` or `behavior "flock"`.
  [[nodiscard]] std::string label() const;
  /// Where the key was set, or else where the table starts.
  [[nodiscard]] const std::string& origin(Key key) const;

  [[nodiscard]] bool is_set(Key key) const {
    return index(key) < entries_.size() && entries_[index(key)].has_value();
  }
  /// The value that was set, else the default. Null if the default is computed.
  [[nodiscard]] const Value* find(Key key) const;

  [[nodiscard]] bool is_keyframed(Key key) const {
    return is_set(key) && value(key).is<Value::Keyframes>();
  }
  /// The times of all its keyframes, in order. Empty if nothing in it changes.
  [[nodiscard]] std::vector<double> key_times() const;
  /// Whether any key is discontinuous in (`from`, `to`].
  [[nodiscard]] bool jumps_between(double from, double to) const;
  /// A copy with each keyframed key evaluated at `time`.
  [[nodiscard]] Table at(double time) const;

  /// For these accessors the key must be set or have a plain default. Except for `value`, it must
  /// not be keyframed.
  [[nodiscard]] const Value& value(Key key) const;
  [[nodiscard]] bool flag(Key key) const { return value(key).as<bool>(); }
  [[nodiscard]] double number(Key key) const { return value(key).number(); }
  [[nodiscard]] std::int64_t integer(Key key) const;
  [[nodiscard]] const std::string& text(Key key) const { return value(key).as<std::string>(); }
  [[nodiscard]] std::vector<std::string> names(Key key) const;
  [[nodiscard]] Range range(Key key) const { return range_of(value(key)); }
  /// A single number applies to every axis. A 2D world ignores `z`.
  [[nodiscard]] Vec3d point(Key key, int dimensions) const;
  /// Like `point`, but normalized.
  [[nodiscard]] Vec3d direction(Key key, int dimensions) const;
  [[nodiscard]] std::vector<Vec3d> points(Key key, int dimensions) const;
  /// A single number applies to every cell.
  [[nodiscard]] Matrix matrix(Key key, std::size_t rows, std::size_t columns) const;
  /// `Enum` must list its values in the order of the parameter's `choices`.
  template <class Enum>
  [[nodiscard]] Enum choice(Key key) const {
    const std::vector<std::string>& choices = (*schema_)[key].choices;
    return static_cast<Enum>(std::ranges::find(choices, text(key)) - choices.begin());
  }

  /// The integral of a number, which may be keyframed, from time 0 to `time`.
  [[nodiscard]] double integral_until(Key key, double time) const;
  [[nodiscard]] double number_or(Key key, double computed) const {
    return is_set(key) ? number(key) : computed;
  }

  /// Formats a diagnostic: `reef.toml:14: "radius" in behavior "flock" <text>`
  [[nodiscard]] std::string message(Key key, std::string_view text) const;
  /// A diagnostic for a place within a key's text. It gives the column, and shows the line.
  [[nodiscard]] std::string message_at(Key key, std::size_t offset, std::string_view problem) const;
  /// Throws InputError with that diagnostic.
  [[noreturn]] void reject(Key key, std::string_view text) const;
  [[noreturn]] void refuse_unknown(std::string_view name, std::string_view origin) const;

 private:
  struct Entry {
    Value value;
    std::string origin;
    std::shared_ptr<const StringLiteral> literal;
  };

  [[nodiscard]] Vec3d to_vec3d(const Value& given, Key key, int dimensions) const;
  [[nodiscard]] bool code_mentions(std::string_view word) const;
  static std::size_t index(Key key) { return static_cast<std::size_t>(key); }

  const Schema* schema_;
  std::shared_ptr<const Schema> own_schema_;  ///< `schema_`, once the user has added a key
  std::optional<Key> name_key_;
  std::string_view section_;
  std::string origin_;
  std::vector<std::optional<Entry>> entries_;
};

/// Calls `load`. If it throws InputError, adds the location of the key that names the file.
template <class Load>
auto load_for_key(const Table& table, Key key, const Load& load) {
  try {
    return load();
  } catch (const InputError& error) {
    throw InputError(error.what() + ('\n' + table.message(key, "names that file")));
  }
}

}  // namespace shoal::core
