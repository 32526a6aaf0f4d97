#pragma once

#include <cstdint>
#include <cstring>
#include <map>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "shoal/error.hpp"

namespace shoal::core {

template <class T>
concept Plain = std::is_trivially_copyable_v<T>;

template <Plain T>
std::string_view bytes_of(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

template <Plain T>
std::string_view bytes_of(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

/// Serializes trivially copyable values (which must have no padding), strings and vectors. It has
/// the same interface as `BinaryReader`, so one function template can describe a record for both.
class Packer {
 public:
  template <class... T>
  void operator()(const T&... values) {
    (put(values), ...);
  }

  /// Writes the length of a list whose items are then written one by one.
  void count(const auto& list) { put(std::uint64_t{list.size()}); }

  std::string bytes;

 private:
  void put(const Plain auto& value) { bytes += bytes_of(value); }
  void put(const std::string& text) {
    count(text);
    bytes += text;
  }
  template <Plain T>
  void put(const std::vector<T>& values) {
    count(values);
    bytes += bytes_of(values);
  }
};

/// Deserializes the output of a `BinaryWriter`. Throws `Error` if the input is truncated.
class Unpacker {
 public:
  explicit Unpacker(std::string_view bytes) : bytes_(bytes) {}

  template <class... T>
  void operator()(T&... values) {
    (take(values), ...);
  }

  void count(auto& list, std::size_t least_bytes_each = sizeof(std::uint64_t)) {
    std::uint64_t size = 0;
    take(size);
    require(size <= bytes_.size() / least_bytes_each);
    list.resize(size);
  }

 private:
  static void require(bool is_there) {
    if (!is_there) throw Error("a saved record is damaged or cut short");
  }
  void copy(void* to, std::size_t size) {
    require(size <= bytes_.size());
    if (size > 0) std::memcpy(to, bytes_.data(), size);
    bytes_.remove_prefix(size);
  }

  void take(Plain auto& value) { copy(&value, sizeof value); }
  void take(std::string& text) {
    count(text, 1);
    copy(text.data(), text.size());
  }
  template <Plain T>
  void take(std::vector<T>& values) {
    count(values, sizeof(T));
    copy(values.data(), values.size() * sizeof(T));
  }

  std::string_view bytes_;
};

/// Serialized records, by name.
using Notes = std::map<std::string, std::string, std::less<>>;

}  // namespace shoal::core
