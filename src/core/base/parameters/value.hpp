#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "core/base/math/matrix.hpp"
#include "core/base/math/scalar.hpp"

namespace shoal::core {

enum class Ease { kLinear, kSmooth, kStep };

/// The dynamically typed value of a scene key, as the user gave it.
class Value {
 public:
  using List = std::vector<Value>;

  /// A value that changes over time. keyframes.hpp builds and evaluates these.
  struct Keyframes {
    std::vector<double> times;  ///< strictly increasing
    List values;
    Ease ease;
    bool loops;  ///< at the last time, it starts again from the first
  };

  // NOLINTBEGIN(google-explicit-constructor): parameter tables give defaults as plain literals.
  Value(bool flag) : data_(flag) {}
  Value(int integer) : data_(std::int64_t{integer}) {}
  Value(std::int64_t integer) : data_(integer) {}
  Value(double number) : data_(number) {}
  Value(const char* text) : data_(std::string(text)) {}
  Value(std::string text) : data_(std::move(text)) {}
  Value(List list) : data_(std::move(list)) {}
  Value(Keyframes keyframes) : data_(std::move(keyframes)) {}
  // NOLINTEND(google-explicit-constructor)
  Value(const Vec3d& point, int dimensions);
  explicit Value(const Matrix& matrix);

  template <class T>
  [[nodiscard]] bool is() const {
    return std::holds_alternative<T>(data_);
  }
  template <class T>
  [[nodiscard]] const T& as() const {
    return std::get<T>(data_);
  }

  /// Integers count as numbers.
  [[nodiscard]] bool is_number() const { return is<double>() || is<std::int64_t>(); }
  [[nodiscard]] double number() const {
    return is<double>() ? as<double>() : static_cast<double>(as<std::int64_t>());
  }

  /// TOML on one line, which reads back to an equal value.
  [[nodiscard]] std::string to_toml() const;
  /// `to_toml`, truncated for use in a message.
  [[nodiscard]] std::string brief() const;

 private:
  std::variant<bool, std::int64_t, double, std::string, List, Keyframes> data_;
};

}  // namespace shoal::core
