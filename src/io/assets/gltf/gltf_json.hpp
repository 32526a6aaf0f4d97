#pragma once

#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "layers.hpp"

namespace shoal::io {

/// A value in a glTF's JSON, which may be absent. Reading it as a type that it does not have throws
/// InputError. The document and the name of its file must outlive it.
class GltfJson {
 public:
  /// `key` names it in messages.
  GltfJson(const nlohmann::json* value, const std::string& file, std::string key);

  explicit operator bool() const { return value_ != nullptr; }

  /// A member of an object. It is absent if this is.
  GltfJson operator[](std::string_view key) const;
  [[nodiscard]] GltfJson extension(std::string_view name) const {
    return (*this)["extensions"][name];
  }

  /// These read an array, which is empty if it is absent.
  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] GltfJson at(std::size_t index) const;
  [[nodiscard]] std::vector<GltfJson> items() const;

  /// A count, an offset or an index. It is required unless there is a fallback.
  [[nodiscard]] std::size_t integer(std::optional<std::size_t> fallback = {}) const;
  /// This value as an index into `array`, which must have such an element.
  [[nodiscard]] std::size_t index_in(const GltfJson& array) const;
  [[nodiscard]] double number(double fallback) const;
  /// An array of as many numbers as `fallback` has.
  [[nodiscard]] std::vector<double> numbers(std::vector<double> fallback) const;
  /// These are empty or false if it is absent.
  [[nodiscard]] std::string_view text() const;
  [[nodiscard]] bool flag() const;

  /// Refuses the file as invalid, unless `ok`.
  void require(bool ok, std::string_view reason) const;

 private:
  void require_type(bool ok, std::string_view type) const;

  const nlohmann::json* value_;
  const std::string* file_;
  std::string key_;
};

}  // namespace shoal::io
