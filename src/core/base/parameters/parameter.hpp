#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/parameters/value.hpp"

namespace shoal::core {

/// The kinds of value, as bit flags. A parameter may accept several.
enum ValueKind : unsigned {
  kFlag = 1U << 0U,
  kInteger = 1U << 1U,
  kNumber = 1U << 2U,
  kRange = 1U << 3U,   ///< [low, high]
  kVector = 1U << 4U,  ///< [x, y] or [x, y, z]
  kMatrix = 1U << 5U,  ///< rows of equal length
  kChoice = 1U << 6U,  ///< one of the parameter's `choices`
  kText = 1U << 7U,
  kName = 1U << 8U,  ///< text that stays plain text in every output format
  kNames = 1U << 9U,
  kColor = 1U << 10U,   ///< "#rrggbb"
  kFile = 1U << 11U,    ///< a path, relative to the scene's folder
  kTarget = 1U << 12U,  ///< the name of a [[target]], which stands for its position
  kPoints = 1U << 13U,  ///< [[x, y, z], ...]
  kQuaternion = 1U << 14U,
  kFiles = 1U << 15U,
  kNumbers = 1U << 16U,    ///< a list of any length
  kCode = 1U << 17U,       ///< text in the language of custom behaviors
  kObstacles = 1U << 18U,  ///< the names of obstacles
  kColorRange = 1U << 19U,
};

/// Limits on each number in a value. The defaults keep squares and sums within float range.
struct Bounds {
  double low = -1e9;
  double high = 1e9;
};

inline constexpr Bounds kNotNegative{.low = 0};
inline constexpr Bounds kPositive{.low = 1e-6};
inline constexpr Bounds kFraction{.low = 0, .high = 1};
inline constexpr Bounds kSeed{.low = 0, .high = 9e18};

/// Declares one scene key. Parsing, writing, editing and the reference docs all derive from it.
struct Parameter {
  std::string name;
  unsigned kinds = kNumber;
  std::vector<std::string> choices;
  std::optional<Value> default_value;
  std::string_view default_text;  ///< for the docs, if the default is not a plain value
  Bounds bounds;
  std::string_view unit;
  std::string_view help;
  bool fixed = false;      ///< never keyframed, even in a keyframed schema
  bool is_layout = false;  ///< a behavior's length that grows with the world, under `--agents`
  bool animated = false;   ///< may be keyframed, even in a schema that is not

  /// Describes the accepted values, such as "a number or [low, high]".
  [[nodiscard]] std::string describe_accepted() const;
  /// Why `value` is invalid, worded to follow the key's name in a message. Empty if it is valid.
  [[nodiscard]] std::string validate(const Value& value) const;
};

/// A parameter's index in its schema.
enum class Key : std::size_t {};

/// The parameters of one kind of table. A schema declares each as a member:
///
///     struct SpringKeys : Schema {
///       Key stiffness = add({.name = "stiffness", .default_value = 1, .help = "..."});
///     };
class Schema {
 public:
  /// Whether the numbers and points of a schema take keyframes.
  enum class Timeline { kFixed, kKeyframed };

  Schema() = default;

  [[nodiscard]] const Parameter& operator[](Key key) const {
    return parameters_[static_cast<std::size_t>(key)];
  }
  [[nodiscard]] std::vector<Key> keys() const;
  [[nodiscard]] std::vector<std::string> names() const;
  [[nodiscard]] std::optional<Key> find(std::string_view name) const;
  /// Like `find`, but throws std::logic_error for an unknown name.
  [[nodiscard]] Key key(std::string_view name) const;
  [[nodiscard]] bool takes_keyframes(Key key) const;

  /// The pattern of the keys that a user may add, such as `parameters.NAME`. Null if there is none.
  [[nodiscard]] const Parameter* user_pattern() const { return pattern_ ? &*pattern_ : nullptr; }
  /// What stands for NAME in a key of that pattern, or else nothing.
  [[nodiscard]] std::string_view user_name(std::string_view key_name) const;
  /// A copy with one more key of that pattern. `NAME.by_species` takes a list of numbers.
  [[nodiscard]] Schema with_user_key(std::string_view key_name) const;
  /// Whether it is `other`, or that with more of the user's keys.
  [[nodiscard]] bool extends(const Schema& other) const;

  static constexpr std::string_view kBySpecies = ".by_species";

 protected:
  explicit Schema(Timeline timeline) : timeline_(timeline) {}
  Key add(Parameter parameter);
  void allow_user_keys(Parameter pattern) { pattern_ = std::move(pattern); }

 private:
  Timeline timeline_ = Timeline::kFixed;
  std::vector<Parameter> parameters_;
  std::optional<Parameter> pattern_;
};

/// The shared instance of a schema.
template <class Keys>
const Keys& keys_of() {
  static const Keys keys;
  return keys;
}

}  // namespace shoal::core
