#pragma once

#include <memory>

#include "backends/cpu/simd.hpp"
#include "model/backend.hpp"

/// The default back end: sorted rows, vector kernels and threads.
namespace shoal::core::cpu {

std::unique_ptr<Backend> make_backend(Simd simd, const Workers& workers);

}  // namespace shoal::core::cpu
