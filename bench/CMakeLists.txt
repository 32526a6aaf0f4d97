if(SHOAL_C_LIBRARY)
  add_executable(shoal_bench_c_api c_api.c)
  set_target_properties(shoal_bench_c_api PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  target_link_libraries(shoal_bench_c_api PRIVATE shoal::c m)
  return()
endif()

add_executable(shoal_bench_edits edits.cpp)
shoal_settings(shoal_bench_edits)
target_link_libraries(shoal_bench_edits PRIVATE shoal::shoal)

add_executable(shoal_bench_drawing drawing.cpp)
shoal_settings(shoal_bench_drawing)
target_link_libraries(shoal_bench_drawing PRIVATE shoal_run)
