find_package(CLI11 REQUIRED)

add_executable(shoal_cli cli/commands.cpp cli/interrupts.cpp cli/main.cpp cli/progress_bar.cpp)
shoal_settings(shoal_cli)
set_target_properties(shoal_cli PROPERTIES OUTPUT_NAME shoal)
target_include_directories(shoal_cli PRIVATE .)
target_link_libraries(shoal_cli PRIVATE shoal_take fmt::fmt CLI11::CLI11)

if(SHOAL_TESTS)
  add_executable(shoal_scene_reference scene_reference/main.cpp)
  shoal_settings(shoal_scene_reference)
  target_link_libraries(shoal_scene_reference PRIVATE shoal_model fmt::fmt)
endif()
