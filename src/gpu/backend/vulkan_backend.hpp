#pragma once

#include <memory>
#include <string_view>

#include "core/model/step/backend.hpp"
#include "layers.hpp"

/// The `gpu` back end: compute kernels on a state that stays on the device.
namespace shoal::gpu::backend {

/// `device` is passed to `gpu::choose_device`.
std::unique_ptr<Backend> make_backend(std::string_view device, const ThreadPool& workers);

}  // namespace shoal::gpu::backend
