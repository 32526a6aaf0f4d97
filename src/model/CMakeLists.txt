shoal_layer(model
  SOURCES behaviors.cpp compile.cpp frame.cpp free_space.cpp look.cpp model.cpp motion.cpp
    obstacle.cpp pose.cpp scale.cpp scene.cpp spawn.cpp species.cpp state.cpp timing.cpp
  USES shoal_assets shoal_behaviors)
