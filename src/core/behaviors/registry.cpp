#include <algorithm>

#include "core/behaviors/behavior.hpp"
#include "core/behaviors/custom/keys.hpp"

namespace shoal::core {

#define SHOAL_BEHAVIOR(name, folder) \
  namespace behaviors::folder {      \
  BehaviorType name##_type();        \
  }
#include <behaviors.inl>
#undef SHOAL_BEHAVIOR

std::span<const BehaviorType> behavior_types() {
  static const std::array types = {
#define SHOAL_BEHAVIOR(name, folder) behaviors::folder::name##_type(),
#include <behaviors.inl>
#undef SHOAL_BEHAVIOR
      custom_behavior_type(),  // last, as no back end has a law for it
  };
  return types;
}

std::vector<std::string> behavior_type_names() {
  std::vector<std::string> names;
  for (const BehaviorType& type : behavior_types()) names.emplace_back(type.name);
  return names;
}

const BehaviorType* find_behavior_type(std::string_view name) {
  const auto found = std::ranges::find(behavior_types(), name, &BehaviorType::name);
  return found == behavior_types().end() ? nullptr : &*found;
}

std::size_t index_of(const BehaviorType& type) {
  if (type.is_internal) return index_of(*find_behavior_type(type.name));
  return static_cast<std::size_t>(&type - behavior_types().data());
}

}  // namespace shoal::core
