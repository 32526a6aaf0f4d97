# Builds within Shoal's own tree, and on its own against an installed Shoal.
cmake_minimum_required(VERSION 3.25)
project(shoal_examples LANGUAGES CXX)
if(NOT TARGET shoal::shoal)
  find_package(shoal REQUIRED)
endif()

add_executable(first_flock first_flock.cpp)
target_link_libraries(first_flock PRIVATE shoal::shoal)
