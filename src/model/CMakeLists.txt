shoal_layer(model
  SOURCES compile.cpp frame.cpp model.cpp motion.cpp scale.cpp scene.cpp spawn.cpp species.cpp
    state.cpp timing.cpp
  USES shoal_behaviors)
