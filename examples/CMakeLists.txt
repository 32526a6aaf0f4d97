# Builds within Shoal's own tree, and on its own against an installed Shoal.
cmake_minimum_required(VERSION 3.25)
project(shoal_examples LANGUAGES CXX)
if(NOT TARGET shoal::shoal)
  find_package(shoal REQUIRED)
endif()

foreach(example first_flock game_loop)
  add_executable(${example} ${example}.cpp)
  target_link_libraries(${example} PRIVATE shoal::shoal)
endforeach()
