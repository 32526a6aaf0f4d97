#pragma once

#include <memory>
#include <string_view>

#include "core/model/state/backend.hpp"

/// The `gpu` back end: compute kernels on a state that stays on the device.
namespace shoal::core::vulkan {

/// `device` is passed to `gpu::choose_device`.
std::unique_ptr<Backend> make_backend(std::string_view device, const Workers& workers);

}  // namespace shoal::core::vulkan
