#include "core/base/parameters/value.hpp"

#include <fmt/core.h>

#include "core/base/parameters/keyframes.hpp"
#include "core/base/text.hpp"

namespace shoal::core {

Value::Value(const Vec3d& point, int dimensions) : data_(List{}) {
  for (int axis = 0; axis < dimensions; ++axis) std::get<List>(data_).emplace_back(point[axis]);
}

Value::Value(const Matrix& matrix) : data_(List{}) {
  for (std::size_t row = 0; row < matrix.rows(); ++row) {
    List cells;
    for (std::size_t column = 0; column < matrix.columns(); ++column) {
      cells.emplace_back(matrix(row, column));
    }
    std::get<List>(data_).emplace_back(std::move(cells));
  }
}

std::string Value::to_toml() const {
  if (is<bool>()) return as<bool>() ? "true" : "false";
  if (is<std::int64_t>()) return std::to_string(as<std::int64_t>());
  // Adding zero turns -0, which would read back as the whole number 0, into 0.
  if (is<double>()) return fmt::format("{}", as<double>() + 0.0);
  if (is<std::string>()) return quote(as<std::string>());
  if (is<Keyframes>()) return core::to_toml(as<Keyframes>());
  std::string out = "[";
  for (const Value& item : as<List>()) out += (out.size() > 1 ? ", " : "") + item.to_toml();
  return out + "]";
}

std::string Value::brief() const {
  std::size_t max_length = 60;
  std::string text = to_toml();
  if (text.size() <= max_length) return text;
  while (is_utf8_continuation(text[max_length])) --max_length;
  return text.substr(0, max_length) + "...";
}

}  // namespace shoal::core
