# Compiler settings for all of Shoal's own targets.
function(shoal_settings target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES
    CXX_EXTENSIONS OFF
    POSITION_INDEPENDENT_CODE ON
    COMPILE_WARNING_AS_ERROR ${SHOAL_WARNINGS_AS_ERRORS}
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  target_include_directories(${target} PRIVATE
    ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src ${PROJECT_BINARY_DIR}/generated)
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers
    # GCC 12 sees overlaps in plain string concatenation (its bug 105329).
    $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>
    # A run must not depend on the compiler, so it may neither fuse nor reorder arithmetic.
    -fno-fast-math -ffp-contract=off
    # These change no result, and let plain loops over floats be vectorized.
    -fno-math-errno -fno-trapping-math)
  if(SHOAL_C_LIBRARY)
    set_target_properties(${target} PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
    target_compile_options(${target} PRIVATE -ffunction-sections -fdata-sections)
  endif()
  target_link_libraries(${target} PRIVATE fmt::fmt)
endfunction()

# Parses the standard library once for all targets. It needs the flags of `shoal_settings`, and the
# target's level of `shoal_optimize`, if any, as GCC 13 and later do not mix -O1 with higher ones.
function(shoal_precompile target)
  set(headers shoal_headers)
  if(ARGN STREQUAL 1)
    set(headers shoal_headers_O1)
  endif()
  if(NOT TARGET ${headers})
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/headers.cpp CONTENT "")
    add_library(${headers} OBJECT ${PROJECT_BINARY_DIR}/generated/headers.cpp)
    shoal_settings(${headers})
    if(ARGN STREQUAL 1)
      shoal_optimize(1 ${headers})
    endif()
    target_precompile_headers(${headers} PRIVATE <algorithm> <array> <chrono> <cmath> <filesystem>
      <fmt/core.h> <fstream> <functional> <map> <memory> <mutex> <numeric> <optional> <span> <string>
      <thread> <variant> <vector>)
  endif()
  target_precompile_headers(${target} REUSE_FROM ${headers})
endfunction()

# shoal_optimize(LEVEL target...)
#
# Lowers a release build's optimization for code that has no hot loops, as it compiles far faster.
function(shoal_optimize level)
  foreach(target IN LISTS ARGN)
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O${level}>)
  endforeach()
endfunction()

# shoal_unity(TARGET)
#
# Compiles the target's sources as one unit for each folder, so that templates are instantiated once
# for all its files. File-local names must therefore be unique within a folder. Call it last.
function(shoal_unity target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${SHOAL_UNITY} UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.cpp$")
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    # The folders of the behaviors are too small to be units of their own.
    string(REGEX REPLACE "behaviors/.*" behaviors folder "${folder}")
    string(REGEX REPLACE ".*/generated/" "" folder "${folder}")
    # By this name, clang-tidy's analyzer knows to look into the files that a unit includes.
    string(MAKE_C_IDENTIFIER "UnifiedSource_${folder}" group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# shoal_sources(RESULT folder... [EXCEPT regex])
#
# Lists the C++ files in and below the folders, leaving out `unavailable.cpp`, which stands in for
# a folder in builds that lack it.
function(shoal_sources result)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" EXCEPT "")
  list(TRANSFORM arg_UNPARSED_ARGUMENTS APPEND /*.cpp OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${patterns})
  list(FILTER files EXCLUDE REGEX "unavailable\\.cpp$")
  if(arg_EXCEPT)
    list(FILTER files EXCLUDE REGEX ${arg_EXCEPT})
  endif()
  set(${result} ${files} PARENT_SCOPE)
endfunction()

# shoal_layer(NAME [OPTIMIZE level] SOURCES file... USES library...)
#
# One folder of src, as the static library shoal_NAME.
function(shoal_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" OPTIMIZE "SOURCES;USES")
  add_library(shoal_${name} STATIC ${arg_SOURCES})
  shoal_settings(shoal_${name})
  shoal_precompile(shoal_${name} ${arg_OPTIMIZE})
  if(arg_OPTIMIZE)
    shoal_optimize(${arg_OPTIMIZE} shoal_${name})
  endif()
  target_link_libraries(shoal_${name} PRIVATE ${arg_USES})
  cmake_language(EVAL CODE "cmake_language(DEFER CALL shoal_unity shoal_${name})")
  set_property(GLOBAL APPEND PROPERTY SHOAL_LAYERS shoal_${name})
endfunction()

# Defines each of these options as 0 or 1, for `#if` in one source file.
function(shoal_pass_options source)
  foreach(option IN LISTS ARGN)
    set_property(SOURCE ${source} APPEND PROPERTY COMPILE_DEFINITIONS ${option}=$<BOOL:${${option}}>)
  endforeach()
endfunction()
