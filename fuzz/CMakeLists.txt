set(targets agent_table checkpoint import model_file mohr_save ply prt radiance scene setting)
list(TRANSFORM targets APPEND .cpp OUTPUT_VARIABLE sources)

# In any other build, the sources are listed only for clang-tidy.
if(NOT CMAKE_BUILD_TYPE STREQUAL Fuzz)
  add_library(shoal_fuzz OBJECT EXCLUDE_FROM_ALL ${sources})
  shoal_settings(shoal_fuzz)
  target_link_libraries(shoal_fuzz PRIVATE shoal_io)
  return()
endif()

# The layer io would bring the engine and every back end, and its parsers need none of them. So its
# sources go in an archive of their own, from which the linker takes only what a target calls.
get_target_property(parsers shoal_io SOURCES)
list(TRANSFORM parsers PREPEND ../src/io/)
get_target_property(libraries shoal_io LINK_LIBRARIES)
list(FILTER libraries EXCLUDE REGEX ^shoal_)

add_library(shoal_parsers STATIC ${parsers}
  ../src/assets/gltf_nesting.cpp ../src/assets/radiance_file.cpp ../src/assets/vetting.cpp)
shoal_settings(shoal_parsers)
target_link_libraries(shoal_parsers PUBLIC shoal_model ${libraries})

foreach(target IN LISTS targets)
  add_executable(fuzz_${target} ${target}.cpp)
  shoal_settings(fuzz_${target})
  target_link_libraries(fuzz_${target} PRIVATE shoal_parsers -fsanitize=fuzzer)
endforeach()
