shoal_sources(sources .)
shoal_layer(c_api OPTIMIZE 2 SOURCES ${sources} USES shoal_api)
target_compile_definitions(shoal_c_api PRIVATE SHOAL_BUILDING_LIBRARY)
if(NOT SHOAL_C_LIBRARY OR EMSCRIPTEN)
  return()
endif()

add_library(shoal_c SHARED $<TARGET_OBJECTS:shoal_c_api>)
add_library(shoal::c ALIAS shoal_c)
target_link_libraries(shoal_c PRIVATE shoal_api)
target_include_directories(shoal_c INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
set(folder ${PROJECT_BINARY_DIR}/lib)
set_target_properties(shoal_c PROPERTIES OUTPUT_NAME shoal EXPORT_NAME c LINKER_LANGUAGE CXX
  LIBRARY_OUTPUT_DIRECTORY ${folder} RUNTIME_OUTPUT_DIRECTORY ${folder} ARCHIVE_OUTPUT_DIRECTORY ${folder})
set_property(GLOBAL APPEND PROPERTY SHOAL_LAYERS shoal_c)
configure_file(${PROJECT_SOURCE_DIR}/include/shoal/shoal.h ${PROJECT_BINARY_DIR}/include/shoal/shoal.h COPYONLY)

if(WIN32)
  set_target_properties(shoal_c PROPERTIES PREFIX "")
elseif(APPLE)
  set_target_properties(shoal_c PROPERTIES INSTALL_NAME_DIR @rpath BUILD_WITH_INSTALL_NAME_DIR ON)
else()
  # Hidden visibility alone still exports the standard library's templates.
  target_link_options(shoal_c PRIVATE LINKER:--version-script,${CMAKE_CURRENT_SOURCE_DIR}/exports.map
    LINKER:--gc-sections)
endif()
