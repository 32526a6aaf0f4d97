#pragma once

// Includes TinyGLTF in a renamed namespace. Draco, which Assimp links, exports another version of
// the same classes, and whichever library was loaded first would serve both.
#define tinygltf shoal_tinygltf
#define TINYGLTF_NO_EXTERNAL_IMAGE
#define TINYGLTF_NO_STB_IMAGE
#define TINYGLTF_NO_STB_IMAGE_WRITE
#include <tiny_gltf.h>
