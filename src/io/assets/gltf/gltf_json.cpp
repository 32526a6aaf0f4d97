#include "io/assets/gltf/gltf_json.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace shoal::io {

GltfJson::GltfJson(const nlohmann::json* value, const std::string& file, std::string key)
    : value_(value != nullptr && value->is_null() ? nullptr : value),
      file_(&file),
      key_(std::move(key)) {}

void GltfJson::require(bool ok, std::string_view reason) const {
  if (!ok) refuse(*file_, "is not valid glTF ({}); export it again", reason);
}

void GltfJson::require_type(bool ok, std::string_view type) const {
  if (!ok) require(false, fmt::format("{} should be {}", quote(key_), type));
}

GltfJson GltfJson::operator[](std::string_view key) const {
  if (value_ == nullptr) return {nullptr, *file_, std::string(key)};
  require_type(value_->is_object(), "an object");
  const auto member = value_->find(key);
  return {member == value_->end() ? nullptr : &*member, *file_, std::string(key)};
}

std::size_t GltfJson::size() const {
  if (value_ == nullptr) return 0;
  require_type(value_->is_array(), "an array");
  return value_->size();
}

GltfJson GltfJson::at(std::size_t index) const {
  if (index >= size()) require(false, fmt::format("{} has no element {}", quote(key_), index));
  return {&(*value_)[index], *file_, key_};
}

std::vector<GltfJson> GltfJson::items() const {
  std::vector<GltfJson> items;
  for (std::size_t index = 0; index < size(); ++index) items.push_back(at(index));
  return items;
}

std::size_t GltfJson::integer(std::optional<std::size_t> fallback) const {
  if (value_ == nullptr && fallback) return *fallback;
  const double value = number(-1);
  require_type(value >= 0 && value == std::floor(value), "a whole number of 0 or more");
  return static_cast<std::size_t>(value);
}

std::size_t GltfJson::index_in(const GltfJson& array) const {
  const std::size_t index = integer();
  static_cast<void>(array.at(index));
  return index;
}

double GltfJson::number(double fallback) const {
  if (value_ == nullptr) return fallback;
  require_type(value_->is_number() && std::abs(value_->get<double>()) < 1e12,
               "a number below 1e12");
  return value_->get<double>();
}

std::vector<double> GltfJson::numbers(std::vector<double> fallback) const {
  if (value_ == nullptr) return fallback;
  if (size() != fallback.size()) require_type(false, pluralize(fallback.size(), "number"));
  for (std::size_t k = 0; k < fallback.size(); ++k) fallback[k] = at(k).number(fallback[k]);
  return fallback;
}

std::string_view GltfJson::text() const {
  if (value_ == nullptr) return {};
  require_type(value_->is_string(), "a string");
  return value_->get_ref<const std::string&>();
}

bool GltfJson::flag() const {
  if (value_ == nullptr) return false;
  require_type(value_->is_boolean(), "true or false");
  return value_->get<bool>();
}

}  // namespace shoal::io
