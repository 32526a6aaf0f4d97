cmake_minimum_required(VERSION 3.25)

file(STRINGS include/shoal/version.hpp version_line REGEX "kVersion =")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version_line}")
project(shoal VERSION ${version} LANGUAGES CXX)

option(SHOAL_PROGRAM "Build the shoal program" ${PROJECT_IS_TOP_LEVEL})
option(SHOAL_TESTS "Build the tests, the example and the generator of docs" OFF)
option(SHOAL_WARNINGS_AS_ERRORS "Fail the build on a warning" OFF)

include(cmake/Dependencies.cmake)
include(cmake/Layer.cmake)
add_subdirectory(src)

if(SHOAL_PROGRAM)
  add_subdirectory(apps)
endif()
if(SHOAL_TESTS)
  enable_testing()
  add_subdirectory(examples)
  add_subdirectory(tests)
endif()
include(cmake/Install.cmake)
