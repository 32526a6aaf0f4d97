// Every test runs under Vulkan's validation layers, with synchronization validation on.
// tests/CMakeLists.txt fails any test that prints a validation message.
#include <cstdlib>

#include "support/support.hpp"

namespace shoal::core::test {
namespace {

class Validation : public ::testing::Environment {
  void SetUp() override {
    setenv("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation", 0);
    setenv("VK_LAYER_ENABLES", "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT", 0);
    // Tests run side by side, and waking lavapipe's threads takes longer than a small dispatch.
    setenv("LP_NUM_THREADS", "0", 0);
  }
};

[[maybe_unused]] const auto* const kValidation =
    ::testing::AddGlobalTestEnvironment(new Validation);

// No test of the gpu back end is ever skipped, so this one also fails where there is no driver.
TEST(ValidationLayers, AreOnForTheGpuBackEnd) {
  after_steps(*spawned(scene_of("species = [{}]"), {.backend = "gpu"}), 1);
  EXPECT_THAT(contents("/proc/self/maps"), HasSubstr("libVkLayer_khronos_validation"));
}

}  // namespace
}  // namespace shoal::core::test
