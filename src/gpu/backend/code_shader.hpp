#pragma once

#include "core/language/program.hpp"
#include "gpu/backend/compiled_law.hpp"

namespace shoal::gpu::backend {

/// Prints a program as GLSL, and compiles that. Shaders are kept by their text, which holds no
/// number of the code or of a parameter, so only a change of structure compiles another.
CompiledLaw compile_program(const language::Program& program);

}  // namespace shoal::gpu::backend
