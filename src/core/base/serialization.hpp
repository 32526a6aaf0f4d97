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
concept TriviallyCopyable = std::is_trivially_copyable_v<T>;

template <TriviallyCopyable T>
std::string_view bytes_of(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

template <TriviallyCopyable T>
std::string_view bytes_of(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

/// Serializes trivially copyable values (which must have no padding), strings and vectors. It has
/// the same interface as `BinaryReader`, so one function template can describe a record for both.
class BinaryWriter {
 public:
  template <class... T>
  void operator()(const T&... values) {
    (write(values), ...);
  }

  /// Writes the length of a list whose items are then written one by one.
  void count(const auto& list) { write(std::uint64_t{list.size()}); }

  [[nodiscard]] static bool at_end() { return false; }

  std::string bytes;

 private:
  void write(const TriviallyCopyable auto& value) { bytes += bytes_of(value); }
  void write(const std::string& text) {
    count(text);
    bytes += text;
  }
  template <TriviallyCopyable T>
  void write(const std::vector<T>& values) {
    count(values);
    bytes += bytes_of(values);
  }
};

/// Deserializes the output of a `BinaryWriter`. Throws `Error` if the input is truncated.
class BinaryReader {
 public:
  explicit BinaryReader(std::string_view bytes) : bytes_(bytes) {}

  template <class... T>
  void operator()(T&... values) {
    (read(values), ...);
  }

  [[nodiscard]] bool at_end() const { return bytes_.empty(); }
  [[nodiscard]] std::string_view rest() const { return bytes_; }

  void count(auto& list, std::size_t min_item_bytes = sizeof(std::uint64_t)) {
    std::uint64_t size = 0;
    read(size);
    require(size <= bytes_.size() / min_item_bytes);
    list.resize(size);
  }

 private:
  static void require(bool condition) {
    if (!condition) throw Error("a saved record is damaged or cut short");
  }
  void copy(void* to, std::size_t size) {
    require(size <= bytes_.size());
    if (size > 0) std::memcpy(to, bytes_.data(), size);
    bytes_.remove_prefix(size);
  }

  void read(TriviallyCopyable auto& value) { copy(&value, sizeof value); }
  void read(std::string& text) {
    count(text, 1);
    copy(text.data(), text.size());
  }
  template <TriviallyCopyable T>
  void read(std::vector<T>& values) {
    count(values, sizeof(T));
    copy(values.data(), values.size() * sizeof(T));
  }

  std::string_view bytes_;
};

/// Serialized records, by name.
using Chunks = std::map<std::string, std::string, std::less<>>;

}  // namespace shoal::core
