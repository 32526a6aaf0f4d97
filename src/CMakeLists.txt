# The layers, lowest first. scripts/check_layers.py checks their includes.
add_subdirectory(core)

if(SHOAL_FILES)
  shoal_sources(sources platform EXCEPT free_memory)
  shoal_layer(platform SOURCES ${sources} USES shoal_core)
endif()

shoal_sources(sources visual EXCEPT "baking/|no_openvdb")
shoal_layer(visual SOURCES ${sources} USES shoal_core)
target_link_libraries(shoal_visual PRIVATE openvdb TBB::tbb) # OpenVDB
if(SHOAL_MODEL_FILES)
  shoal_sources(sources visual/baking)
  target_sources(shoal_visual PRIVATE ${sources})
  target_link_libraries(shoal_visual PRIVATE meshoptimizer::meshoptimizer)
endif()

if(SHOAL_FILES)
  shoal_sources(sources io EXCEPT assets/)
  shoal_layer(io SOURCES ${sources}
    USES shoal_platform shoal_visual PkgConfig::libzip PkgConfig::libzstd PNG::PNG ZLIB::ZLIB)
  shoal_pass_options(io/file_loader.cpp SHOAL_MODEL_FILES)
endif()
if(SHOAL_MODEL_FILES)
  shoal_sources(sources io/assets)
  target_sources(shoal_io PRIVATE ${sources})
  target_include_directories(shoal_io SYSTEM PRIVATE
    ${TINYGLTF_INCLUDE_DIR} ${JSON_INCLUDE_DIR} ${STB_INCLUDE_DIR})
  target_link_libraries(shoal_io PRIVATE assimp::assimp)
endif()

if(SHOAL_VULKAN)
  add_subdirectory(gpu)
elseif(SHOAL_PROGRAM)
  shoal_layer(gpu SOURCES gpu/device/unavailable.cpp USES shoal_core)
endif()

shoal_sources(sources api)
shoal_layer(api SOURCES ${sources} USES shoal_core)
shoal_pass_options(api/host.cpp SHOAL_FILES SHOAL_VULKAN)
if(SHOAL_FILES)
  target_link_libraries(shoal_api PRIVATE shoal_io)
endif()
if(SHOAL_VULKAN)
  target_link_libraries(shoal_api PRIVATE shoal_gpu)
endif()
target_include_directories(shoal_api INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
set_target_properties(shoal_api PROPERTIES EXPORT_NAME shoal OUTPUT_NAME shoal)
add_library(shoal::shoal ALIAS shoal_api)

# The library needs none of the rest, which serves the program and Python.
if(NOT SHOAL_PROGRAM)
  return()
endif()

if(SHOAL_VULKAN)
  shoal_sources(sources render)
  shoal_shaders(render/shaders shaders sources)
else()
  set(sources render/photographer.cpp render/unavailable.cpp)
endif()
shoal_layer(render SOURCES ${sources} USES shoal_visual shoal_gpu)
target_include_directories(shoal_render SYSTEM PRIVATE $<$<BOOL:${SHOAL_VULKAN}>:${GLM_INCLUDE_DIR}>)

shoal_sources(sources run)
shoal_layer(run SOURCES ${sources} USES shoal_api shoal_io shoal_render Threads::Threads)
