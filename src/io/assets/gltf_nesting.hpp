#pragma once

#include <string>
#include <string_view>

namespace shoal::core {

/// Throws InputError if a glTF's JSON values or node hierarchy nest too deeply. Assimp and TinyGLTF
/// recurse on these and would overflow the stack. Other errors are left for them to report.
void require_shallow_gltf(std::string_view json, const std::string& name);

}  // namespace shoal::core
