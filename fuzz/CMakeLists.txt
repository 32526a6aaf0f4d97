set(targets agent_table checkpoint code gltf gsd import model_file mohr_save ply prt radiance scene
  setting snapshot vector_grid)
list(TRANSFORM targets APPEND .cpp OUTPUT_VARIABLE sources)

# In any other build, the sources are listed only for clang-tidy.
if(NOT CMAKE_BUILD_TYPE STREQUAL Fuzz)
  add_library(shoal_fuzz OBJECT EXCLUDE_FROM_ALL ${sources})
  shoal_settings(shoal_fuzz)
  target_link_libraries(shoal_fuzz PRIVATE shoal_io)
  return()
endif()

foreach(target IN LISTS targets)
  add_executable(fuzz_${target} ${target}.cpp)
  shoal_settings(fuzz_${target})
  target_link_libraries(fuzz_${target} PRIVATE shoal_io PkgConfig::libzip -fsanitize=fuzzer)
endforeach()
