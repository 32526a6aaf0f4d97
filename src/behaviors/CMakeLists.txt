shoal_behavior(flock Pairs)
shoal_behavior(life Pairs)
shoal_behavior(spring Alone)

get_property(names GLOBAL PROPERTY SHOAL_BEHAVIORS)
foreach(name IN LISTS names)
  file(GLOB own_sources CONFIGURE_DEPENDS ${name}/*.cpp)
  list(APPEND sources ${own_sources})
  string(APPEND entries "SHOAL_BEHAVIOR(${name})\n")
endforeach()
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/behaviors/list.inl CONTENT "${entries}")

shoal_layer(behaviors SOURCES registry.cpp ${sources} USES shoal_base)
