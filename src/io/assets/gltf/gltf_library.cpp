#define TINYGLTF_IMPLEMENTATION
#include "io/assets/gltf/gltf_library.hpp"
