# Generated sources: one unit for each behavior and back end, SPIR-V, and embedded text.

# shoal_behavior(NAME Unary|Pairs|LongRange|Raycast [ALSO type...])
#
# Registers the folder src/core/behaviors/NAME. Each back end then compiles its law. ALSO names further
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
  set(units)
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

# shoal_shader_text(SOURCE FOLDER RESULT)
#
# For GLSL that is completed at run time: expands its includes and macros into a string literal.
function(shoal_shader_text source folder result)
  cmake_path(GET source STEM LAST_ONLY name)
  set(text ${PROJECT_BINARY_DIR}/generated/${folder}/${name}.inl)
  set(glsl ${GLSLC} -fshader-stage=compute --target-env=vulkan1.2 -I ${PROJECT_SOURCE_DIR}/src ${source})
  add_custom_command(OUTPUT ${text} DEPENDS ${source} DEPFILE ${text}.d
    COMMAND ${glsl} -M -MT ${text} -o ${text}.d
    COMMAND ${glsl} -E -o ${text}.glsl
    COMMAND ${CMAKE_COMMAND} -DFROM=${text}.glsl -DTO=${text} -P ${PROJECT_SOURCE_DIR}/cmake/EmbedFile.cmake)
  set(${result} ${${result}} ${text} PARENT_SCOPE)
endfunction()

# `shoal_shader` for all the shaders in the folder FROM. generated/FOLDER/list.inl names each.
function(shoal_shaders from folder result)
  file(GLOB shaders CONFIGURE_DEPENDS ${from}/*.comp ${from}/*.frag ${from}/*.vert)
  foreach(shader IN LISTS shaders)
    shoal_shader(${shader} ${folder} ${result})
    cmake_path(GET shader FILENAME name)
    string(APPEND entries "{\"${name}\",\n#include \"${folder}/${name}.inl\"\n},\n")
  endforeach()
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/${folder}/list.inl CONTENT "${entries}")
  set(${result} ${${result}} PARENT_SCOPE)
endfunction()

# shoal_embed_text(OUTPUT STEM|EXTENSION file...)
#
# Writes generated/OUTPUT, with {"name", "text"} for each file, sorted by that part of its name.
function(shoal_embed_text output part)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  foreach(file IN LISTS ARGN)
    cmake_path(GET file ${part} name)
    string(REPLACE "." "" name ${name})
    list(APPEND names ${name})
    file(READ ${file} text_of_${name})
  endforeach()
  list(SORT names)
  foreach(name IN LISTS names)
    string(APPEND entries "{\"${name}\", R\"text(${text_of_${name}})text\"},\n")
  endforeach()
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/${output} CONTENT @entries@ @ONLY)
endfunction()

# shoal_embed_bytes(OUTPUT file...)
#
# Writes generated/OUTPUT, with {"stem", "bytes"sv} for each file.
function(shoal_embed_bytes output)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  foreach(file IN LISTS ARGN)
    cmake_path(GET file STEM name)
    file(READ ${file} digits HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" escaped ${digits})
    string(APPEND entries "{\"${name}\", \"${escaped}\"sv},\n")
  endforeach()
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/${output} CONTENT @entries@ @ONLY)
endfunction()
