nanobind_add_module(shoal_python NB_SUPPRESS_WARNINGS
  bindings/agents.cpp bindings/assets.cpp bindings/looks.cpp bindings/module.cpp bindings/outputs.cpp
  bindings/scene.cpp bindings/simulation.cpp)
shoal_settings(shoal_python)
shoal_unity(shoal_python)
target_include_directories(shoal_python PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(shoal_python PRIVATE shoal::outputs)
# Hide statically linked libraries, so that they cannot clash with another module's copies.
target_link_options(shoal_python PRIVATE LINKER:--exclude-libs,ALL)

# With `python` in the build's folder on PYTHONPATH, the package runs without being installed.
set(package ${PROJECT_BINARY_DIR}/python/shoal)
set_target_properties(shoal_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package})
file(GLOB parts CONFIGURE_DEPENDS shoal/*)
file(MAKE_DIRECTORY ${package})
foreach(part IN LISTS parts ITEMS ${PROJECT_BINARY_DIR}/bin)
  cmake_path(GET part FILENAME name)
  file(CREATE_LINK ${part} ${package}/${name} SYMBOLIC)
endforeach()

if(SKBUILD)
  install(TARGETS shoal_python DESTINATION shoal COMPONENT python)
  install(TARGETS shoal_headless DESTINATION shoal/bin COMPONENT python)
  if(SHOAL_VIEWER)
    install(TARGETS shoal_cli DESTINATION shoal/bin COMPONENT python)
  endif()
endif()
