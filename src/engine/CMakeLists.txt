shoal_layer(engine
  SOURCES divergence.cpp frame_sampler.cpp measure.cpp nearest.cpp simulation.cpp
  USES shoal_cpu shoal_reference)
