#pragma once

#include "gpu/device/pipeline.hpp"

namespace shoal::gpu::backend {

/// A behavior's shader, and the sizes of its law's structs there, in floats.
struct CompiledLaw {
  Shader shader;
  std::size_t pair_size = 0;
  std::size_t sums_size = 0;
};

template <class Law>
CompiledLaw compiled_law(Shader shader) {
  if constexpr (requires { typename Law::Pair; }) {
    return {shader, sizeof(typename Law::Pair) / sizeof(double),
            sizeof(typename Law::Sums) / sizeof(double)};
  }
  return {shader};
}

}  // namespace shoal::gpu::backend
