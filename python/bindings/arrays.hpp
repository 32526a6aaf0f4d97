#pragma once

#include <nanobind/ndarray.h>

#include <cstring>
#include <memory>
#include <span>
#include <vector>

#include "bindings/bindings.hpp"

/// Arrays are copied both ways, so neither side can change or free what the other is using.
namespace shoal::python {

template <class Number>
using InputArray = nb::ndarray<const Number, nb::c_contig, nb::device::cpu>;

/// `Item` is a scalar, or a struct of scalars that corresponds to one row.
template <class Item, class Number>
std::vector<Item> to_vector(const InputArray<Number>& array) {
  std::vector<Item> items(array.nbytes() / sizeof(Item));
  if (!items.empty())
    std::memcpy(static_cast<void*>(items.data()), array.data(), items.size() * sizeof(Item));
  return items;
}

using Ids = InputArray<std::uint32_t>;
using Floats = InputArray<float>;
using Float3 = std::array<float, 3>;

inline Vec3 to_vec3(const Float3& xyz) { return {xyz[0], xyz[1], xyz[2]}; }
inline Float3 to_list(Vec3 v) { return {v.x, v.y, v.z}; }

inline nb::bytes to_bytes(std::string_view bytes) { return nb::bytes(bytes.data(), bytes.size()); }

template <class Number, class Items>
nb::ndarray<nb::numpy, Number> to_array(const Items& items) {
  using Item = typename Items::value_type;
  constexpr std::size_t kColumns =
      sizeof(Item) / sizeof(Number);  // NOLINT(bugprone-sizeof-expression)
  auto copy = std::make_unique<std::vector<Item>>(items.begin(), items.end());
  void* data = copy->data();
  const nb::capsule owner(
      copy.release(), [](void* owned) noexcept { delete static_cast<std::vector<Item>*>(owned); });
  const std::array shape = {items.size(), kColumns};
  return {data, kColumns == 1 ? 1U : 2U, shape.data(), owner};
}

}  // namespace shoal::python
