// Stands in for the back end in a build with SHOAL_VULKAN off.
#include "gpu/backend/vulkan.hpp"
#include "gpu/device/catalog.hpp"

namespace shoal::core::vulkan {

std::unique_ptr<Backend> make_backend(std::string_view device, const Workers& /*workers*/) {
  gpu::choose_device(device);  // which refuses
  return nullptr;
}

}  // namespace shoal::core::vulkan
