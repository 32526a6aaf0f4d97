# What the library links. A project that finds an installed Shoal reads this file too.
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(TBB REQUIRED)
find_package(Threads REQUIRED)
find_package(tomlplusplus REQUIRED)
if(SHOAL_MODEL_FILES)
  find_package(assimp REQUIRED)
endif()
