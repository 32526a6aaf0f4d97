shoal_for_each_behavior(unit.cpp.in reference cpp laws)
shoal_layer(reference SOURCES reference.cpp ${laws} USES shoal_model)
