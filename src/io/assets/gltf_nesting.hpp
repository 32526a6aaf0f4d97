#pragma once

#include <string>
#include <string_view>

namespace shoal::core {

/// Refuses the JSON of a glTF file if its values or its nodes nest too deep. The libraries that
/// read it recurse on both, and would overflow the stack. Other faults are left for them to
/// describe.
void require_shallow_gltf(std::string_view json, const std::string& name);

}  // namespace shoal::core
