shoal_sources(sources .)
shoal_for_each_behavior(backend/unit.cpp.in vulkan cpp law_units)
shoal_shaders(backend/shaders kernels sources)
shoal_shader_text(${CMAKE_CURRENT_SOURCE_DIR}/backend/shaders/code.comp.in kernels sources)

shoal_for_each_behavior(backend/shaders/law.comp.in vulkan comp laws)
foreach(law IN LISTS laws)
  # GLSL cannot ask whether a function exists, so it is told which of the optional ones do.
  cmake_path(GET law STEM name)
  set(text ${PROJECT_SOURCE_DIR}/src/core/behaviors/${name}/law.inl)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${text})
  set(names "next_bank|next_progress|is_killed|guidance|add_surface")
  file(STRINGS ${text} optional REGEX "^[A-Za-z]+ (${names})\\(")
  string(REGEX MATCHALL "${names}" optional "${optional}")
  list(TRANSFORM optional PREPEND -DLAW_HAS_)
  shoal_shader(${law} vulkan sources ${optional})
endforeach()

shoal_layer(gpu OPTIMIZE 2 SOURCES ${sources} ${law_units}
  USES shoal_core Shaderc::shaderc ${CMAKE_DL_LIBS})
# Only the headers: the loader is opened at run time, so that data outputs need no driver.
target_include_directories(shoal_gpu SYSTEM PRIVATE ${VULKAN_INCLUDE_DIR})
