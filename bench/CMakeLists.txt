add_executable(shoal_bench_edits edits.cpp)
shoal_settings(shoal_bench_edits)
target_link_libraries(shoal_bench_edits PRIVATE shoal::shoal)

add_executable(shoal_bench_drawing drawing.cpp)
shoal_settings(shoal_bench_drawing)
target_link_libraries(shoal_bench_drawing PRIVATE shoal_run)
