#pragma once

// What every function of shoal.h shares. They use only the public C++ interface.
#include <cstring>
#include <functional>
#include <set>
#include <span>
#include <string>
#include <string_view>

#include "shoal/shoal.h"
#include "shoal/shoal.hpp"

// NOLINTBEGIN(readability-identifier-naming): the handles of shoal.h
struct shoal_simulation {
  shoal::Simulation simulation;
  mutable std::set<std::string> hit_names;  ///< keeps the names in `shoal_hit` valid
};

struct shoal_assets {
  std::shared_ptr<shoal::Assets> assets = std::make_shared<shoal::Assets>();
};
// NOLINTEND(readability-identifier-naming)

namespace shoal::c_api {

class ShortBuffer : public InputError {
 public:
  ShortBuffer(std::size_t needed, std::size_t capacity);
};

/// Records the exception that is being handled as the last error, and returns its status.
shoal_status report_exception(const char* function) noexcept;

/// Runs the body of a C function, and turns any exception into a status.
template <class Body>
shoal_status guarded(const char* function, const Body& body) noexcept {
  try {
    body();
    return SHOAL_OK;
  } catch (...) {
    return report_exception(function);
  }
}

/// A mistake in the arguments themselves. Its message gains the function's name.
class ArgumentError : public InputError {
 public:
  using InputError::InputError;
};

template <class T>
T& required(T* pointer, const char* name) {
  if (pointer == nullptr) throw ArgumentError(std::string(name) + " is NULL");
  return *pointer;
}

inline std::string_view text_of(const char* text, const char* name) {
  return &required(text, name);
}
inline std::string_view optional_text(const char* text) { return text != nullptr ? text : ""; }

inline Simulation& unwrap(shoal_simulation* handle) {
  return required(handle, "simulation").simulation;
}
inline const Simulation& unwrap(const shoal_simulation* handle) {
  return required(handle, "simulation").simulation;
}

/// `count` items, each of one or more `Number`. It may be NULL if there are none.
template <class Item, class Number>
std::span<const Item> items_of(const Number* numbers, std::size_t count, const char* name) {
  static_assert(alignof(Item) == alignof(Number));
  if (count > PTRDIFF_MAX / sizeof(Item))
    throw ArgumentError(std::string(name) + " has an impossible length");
  if (count == 0) return {};
  return {reinterpret_cast<const Item*>(&required(numbers, name)), count};
}

inline Vec3 vector_of(const float* numbers, const char* name) {
  return items_of<Vec3>(numbers, 1, name)[0];
}

/// Copies a C++ struct to the C struct that has the same layout.
template <class To, class From>
void assign(To& to, const From& from) {
  static_assert(sizeof to == sizeof from && std::is_trivially_copyable_v<From>);
  std::memcpy(&to, &from, sizeof to);
}

/// Follows the header's rule for lists. Returns where to write them.
template <class T>
std::span<T> reserve_list(T* out, std::size_t capacity, std::size_t* count, std::size_t needed) {
  if (capacity > 0) required(out, "out");
  required(count, "count") = needed;
  if (needed > capacity) throw ShortBuffer(needed, capacity);
  return {out, needed};
}

template <class To, class From>
void write_list(std::span<const From> items, To* out, std::size_t capacity, std::size_t* count) {
  const std::span<To> list = reserve_list(out, capacity, count, items.size());
  for (std::size_t k = 0; k < items.size(); ++k) assign(list[k], items[k]);
}

/// The whole of a function whose result is text.
shoal_status return_text(const char* function, const char** out,
                         const std::function<std::string()>& make) noexcept;

}  // namespace shoal::c_api
