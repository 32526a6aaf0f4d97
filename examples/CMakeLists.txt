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

# The game needs the C library, and SDL 2 for its window.
if(TARGET shoal::c AND NOT CMAKE_CROSSCOMPILING)
  enable_language(C)
  find_package(SDL2 2.0.18 QUIET)
  if(SDL2_FOUND)
    add_executable(fishing fishing/draw.c fishing/game.c fishing/main.c)
    set_target_properties(fishing PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
    target_compile_options(fishing PRIVATE -Wall -Wextra -Wpedantic)
    target_link_libraries(fishing PRIVATE shoal::c SDL2::SDL2 m)
  endif()
endif()
