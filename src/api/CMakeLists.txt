shoal_layer(api SOURCES scene.cpp simulation.cpp USES shoal_take)

target_include_directories(shoal_api INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
set_target_properties(shoal_api PROPERTIES EXPORT_NAME shoal OUTPUT_NAME shoal)
add_library(shoal::shoal ALIAS shoal_api)
