set(targets agent_table checkpoint import model_file mohr_save ply prt radiance scene setting)
list(TRANSFORM targets APPEND .cpp OUTPUT_VARIABLE sources)

# In any other build, the sources are listed only for clang-tidy.
if(NOT CMAKE_BUILD_TYPE STREQUAL Fuzz)
  add_library(shoal_fuzz OBJECT EXCLUDE_FROM_ALL ${sources})
  shoal_settings(shoal_fuzz)
  target_link_libraries(shoal_fuzz PRIVATE shoal_io)
  return()
endif()

# The fuzz preset turns SHOAL_MODEL_FILES off, so the asset parsers that are Shoal's own are built
# here, without Assimp.
set(assets ../src/io/assets)
add_library(shoal_parsers STATIC ${assets}/gltf/gltf_depth_check.cpp
  ${assets}/images/radiance_file.cpp ${assets}/model_sanitizer.cpp)
shoal_settings(shoal_parsers)
target_link_libraries(shoal_parsers PUBLIC shoal_io PkgConfig::libzip)

foreach(target IN LISTS targets)
  add_executable(fuzz_${target} ${target}.cpp)
  shoal_settings(fuzz_${target})
  target_link_libraries(fuzz_${target} PRIVATE shoal_parsers -fsanitize=fuzzer)
endforeach()
