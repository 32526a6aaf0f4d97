include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/shoal)
get_property(layers GLOBAL PROPERTY SHOAL_LAYERS)
install(TARGETS ${layers} EXPORT shoal INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/shoal TYPE INCLUDE)
install(EXPORT shoal NAMESPACE shoal:: FILE Targets.cmake DESTINATION ${package_folder})

write_basic_package_version_file(shoal-config-version.cmake COMPATIBILITY AnyNewerVersion)
configure_file(cmake/shoal-config.cmake.in shoal-config.cmake @ONLY)
install(FILES cmake/Dependencies.cmake ${PROJECT_BINARY_DIR}/shoal-config.cmake
  ${PROJECT_BINARY_DIR}/shoal-config-version.cmake DESTINATION ${package_folder})
if(SHOAL_PROGRAM)
  install(TARGETS shoal_cli)
endif()
