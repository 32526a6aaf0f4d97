#pragma once

#include <string>
#include <string_view>

#include "layers.hpp"

namespace shoal::io {

/// Throws InputError if a glTF's JSON values or node hierarchy nest too deeply. Assimp and TinyGLTF
/// recurse on these and would overflow the stack. Other errors are left for them to report.
void check_gltf_depth(std::string_view json, const std::string& name);

}  // namespace shoal::io
