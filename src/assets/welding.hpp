#pragma once

#include <string_view>
#include <unordered_map>

#include "assets/rig.hpp"

namespace shoal::core {

/// Gives each corner a vertex of its own, with a normal that is smooth except across a crease.
void shade(Rig::Part& part);

/// Joins vertices that are alike in every way, and drops those that no triangle uses.
void weld(Rig::Part& part);

/// For each item, the index of the first whose bytes are the same.
template <class Item>
std::vector<std::uint32_t> first_alike(const std::vector<Item>& items) {
  std::unordered_map<std::string_view, std::uint32_t> seen(items.size());
  std::vector<std::uint32_t> firsts;
  firsts.reserve(items.size());
  for (const Item& item : items) {
    const std::string_view bytes(reinterpret_cast<const char*>(&item), sizeof item);
    firsts.push_back(seen.try_emplace(bytes, firsts.size()).first->second);
  }
  return firsts;
}

/// Adding zero turns -0 into 0, so that equal places have equal bytes.
inline Vec3 place_of(const Figure::Vertex& vertex) {
  return to_vec3(to_point(vertex.position) + Point(0));
}

}  // namespace shoal::core
