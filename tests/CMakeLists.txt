find_package(GTest REQUIRED)
find_package(embree REQUIRED)
include(GoogleTest)

shoal_sources(sources . EXCEPT "faulty_vulkan/|^c/")
add_executable(shoal_tests ${sources})
shoal_settings(shoal_tests)
target_include_directories(shoal_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(shoal_tests PRIVATE SHOAL_FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")
# The tests spend their time in the library, and optimizing them doubles the build.
shoal_optimize(1 shoal_tests)
target_precompile_headers(shoal_tests PRIVATE <algorithm> <filesystem> <fmt/core.h> <gmock/gmock.h>)
shoal_unity(shoal_tests)
target_link_libraries(shoal_tests PRIVATE
  shoal::shoal shoal_explore shoal_session GTest::gmock_main embree)
gtest_discover_tests(shoal_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
  PROPERTIES FAIL_REGULAR_EXPRESSION "Validation (Error|Warning|Performance)")

add_executable(shoal_c_tests c/calls_test.cpp)
shoal_settings(shoal_c_tests)
shoal_optimize(1 shoal_c_tests)
target_link_libraries(shoal_c_tests PRIVATE shoal_c_api GTest::gmock_main)
gtest_discover_tests(shoal_c_tests DISCOVERY_MODE PRE_TEST)

add_executable(shoal_thread_tests
  core/base/thread_pool_test.cpp
  ../src/core/base/scheduler/host_scheduler.cpp
  ../src/core/base/scheduler/no_tbb_scheduler.cpp ../src/core/base/scheduler/thread_scheduler.cpp)
shoal_settings(shoal_thread_tests)
target_link_libraries(shoal_thread_tests PRIVATE shoal_core GTest::gmock_main)
gtest_discover_tests(shoal_thread_tests DISCOVERY_MODE PRE_TEST TEST_PREFIX Plain)

add_library(faulty_vulkan MODULE faulty_vulkan/loader.cpp)
shoal_settings(faulty_vulkan)
set_target_properties(faulty_vulkan PROPERTIES
  OUTPUT_NAME vulkan
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/faulty_vulkan)
target_link_libraries(faulty_vulkan PRIVATE ${CMAKE_DL_LIBS})
