add_subdirectory(behaviors)
add_subdirectory(cpu)

file(GLOB scenes CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/scenes/*.toml)
shoal_embed_text(builtin_scenes.inl STEM ${scenes})

shoal_sources(sources . EXCEPT "cpu/|tbb_scheduler|no_system")
shoal_for_each_behavior(reference/unit.cpp.in reference cpp laws)
shoal_layer(core OPTIMIZE 2 SOURCES ${sources} ${laws} $<TARGET_OBJECTS:shoal_cpu>
  USES hwy::hwy tomlplusplus::tomlplusplus Threads::Threads)
target_include_directories(shoal_core SYSTEM PRIVATE
  ${XXHASH_INCLUDE_DIR} ${FAST_FLOAT_INCLUDE_DIR} ${UTFCPP_INCLUDE_DIR})
target_compile_definitions(shoal_core PRIVATE XXH_INLINE_ALL)

if(SHOAL_TBB)
  target_sources(shoal_core PRIVATE base/scheduler/tbb_scheduler.cpp)
  target_link_libraries(shoal_core PRIVATE TBB::tbb)
else()
  target_sources(shoal_core PRIVATE base/scheduler/no_tbb_scheduler.cpp)
endif()

if(SHOAL_FILES)
  target_sources(shoal_core PRIVATE ../platform/system.cpp)
else()
  target_sources(shoal_core PRIVATE base/no_system.cpp)
endif()

# The laws pass large structs by value. Unless GCC takes those apart, copying them is most of the
# time of this loop.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  set_source_files_properties(model/step/locomotion.cpp PROPERTIES
    SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON
    COMPILE_OPTIONS "--param=sra-max-scalarization-size-Ospeed=512;-fno-tree-slp-vectorize;-fpeel-loops")
endif()
