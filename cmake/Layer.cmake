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
    # A take must not depend on the compiler, so it may neither fuse nor reorder arithmetic.
    -fno-fast-math -ffp-contract=off
    # These change no result, and let plain loops over floats be vectorized.
    -fno-math-errno -fno-trapping-math)
endfunction()

# shoal_layer(NAME SOURCES file... USES library...)
#
# One folder of src. scripts/check_layers.py reads USES, and fails on an include of any layer that
# it does not lead to.
function(shoal_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES")
  add_library(shoal_${name} STATIC ${arg_SOURCES})
  shoal_settings(shoal_${name})
  target_link_libraries(shoal_${name} PRIVATE fmt::fmt ${arg_USES})
  set_property(GLOBAL APPEND PROPERTY SHOAL_LAYERS shoal_${name})
endfunction()

# shoal_behavior(NAME Alone|Pairs|Field|Sight [ALSO type...])
#
# Registers the folder src/behaviors/NAME. Each back end then compiles its law. ALSO names further
# types of behavior that the folder defines with the same law.
function(shoal_behavior name kind)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" ALSO)
  set_property(GLOBAL PROPERTY SHOAL_ALSO_IN_${name} ${arg_ALSO})
  set_property(GLOBAL APPEND PROPERTY SHOAL_BEHAVIORS ${name})
  set_property(GLOBAL PROPERTY SHOAL_KIND_OF_${name} ${kind})
endfunction()

# Fills in a template for each behavior, and lists the files that it made in `result`.
function(shoal_for_each_behavior template folder extension result)
  get_property(names GLOBAL PROPERTY SHOAL_BEHAVIORS)
  foreach(name IN LISTS names)
    get_property(kind GLOBAL PROPERTY SHOAL_KIND_OF_${name})
    set(unit ${folder}/${name}.${extension})
    configure_file(${template} ${PROJECT_BINARY_DIR}/generated/${unit} @ONLY)
    list(APPEND units ${PROJECT_BINARY_DIR}/generated/${unit})
  endforeach()
  set(${result} ${units} PARENT_SCOPE)
endfunction()

# shoal_shader(SOURCE FOLDER RESULT [OPTION...])
#
# Compiles GLSL to the initializer of an array of words, as generated/FOLDER/<its name>.inl, and
# appends that file to the list RESULT.
function(shoal_shader source folder result)
  cmake_path(GET source FILENAME name)
  set(words ${PROJECT_BINARY_DIR}/generated/${folder}/${name}.inl)
  # For 1.3, `discard` would need a feature that not every driver runs well.
  add_custom_command(OUTPUT ${words} DEPENDS ${source} DEPFILE ${words}.d
    COMMAND ${GLSLC} -O -Werror --target-env=vulkan1.2 -I ${PROJECT_SOURCE_DIR}/src -MD -mfmt=c
      ${ARGN} ${source} -o ${words})
  set(${result} ${${result}} ${words} PARENT_SCOPE)
endfunction()

# The same for all the shaders in the folder `shaders`. generated/FOLDER/list.inl names each.
function(shoal_shaders folder result)
  file(GLOB shaders CONFIGURE_DEPENDS shaders/*.comp shaders/*.frag shaders/*.vert)
  foreach(shader IN LISTS shaders)
    shoal_shader(${shader} ${folder} ${result})
    cmake_path(GET shader FILENAME name)
    string(APPEND entries "{\"${name}\",\n#include \"${folder}/${name}.inl\"\n},\n")
  endforeach()
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/${folder}/list.inl CONTENT "${entries}")
  set(${result} ${${result}} PARENT_SCOPE)
endfunction()
