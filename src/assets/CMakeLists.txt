if(SHOAL_MODEL_FILES)
  set(readers completeness.cpp mesh_file.cpp motion_file.cpp)
  set(libraries assimp::assimp TinyGLTF::TinyGLTF)
else()
  set(readers no_files.cpp)
endif()

shoal_layer(assets SOURCES assets.cpp node_motion.cpp ${readers} USES shoal_geometry ${libraries})
