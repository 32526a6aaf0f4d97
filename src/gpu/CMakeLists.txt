if(SHOAL_VULKAN)
  shoal_layer(gpu
    SOURCES commands.cpp device.cpp pipeline.cpp resources.cpp
    USES shoal_base ${CMAKE_DL_LIBS})

  # Only the headers: the loader is opened at run time, so that data outputs need no driver.
  find_path(VULKAN_INCLUDE_DIR vulkan/vulkan_raii.hpp REQUIRED)
  target_include_directories(shoal_gpu SYSTEM PRIVATE ${VULKAN_INCLUDE_DIR})
endif()
