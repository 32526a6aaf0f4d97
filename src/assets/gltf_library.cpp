#define TINYGLTF_IMPLEMENTATION
#include "assets/gltf_library.hpp"
