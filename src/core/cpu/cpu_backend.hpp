#pragma once

#include <memory>

#include "core/cpu/simd.hpp"
#include "core/model/step/backend.hpp"

/// The default back end: cell lists, SIMD kernels and threads.
namespace shoal::core::cpu {

std::unique_ptr<Backend> make_backend(Simd simd, const ThreadPool& workers);

}  // namespace shoal::core::cpu
