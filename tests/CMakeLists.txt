find_package(GTest REQUIRED)
find_package(embree REQUIRED)
find_program(GLSLC glslc REQUIRED)
include(GoogleTest)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(shoal_tests ${sources})
shoal_settings(shoal_tests)
target_include_directories(shoal_tests PRIVATE .)
target_compile_definitions(shoal_tests PRIVATE SHOAL_FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")
# The tests spend their time in the library, and optimising them doubles the build.
target_compile_options(shoal_tests PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_libraries(shoal_tests PRIVATE shoal::shoal fmt::fmt GTest::gmock_main embree)
gtest_discover_tests(shoal_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES)

shoal_for_each_behavior(laws/behavior.comp.in glsl comp shaders)
foreach(shader IN LISTS shaders)
  cmake_path(GET shader STEM name)
  add_test(NAME Glsl.${name}
    COMMAND ${GLSLC} -Werror --target-env=vulkan1.3 -I ${PROJECT_SOURCE_DIR}/src ${shader} -o ${name}.spv)
endforeach()
