#define TINYGLTF_IMPLEMENTATION
#include "io/assets/gltf_library.hpp"
