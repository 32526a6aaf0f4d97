// Fuzzes the glTF reader, for both an obstacle and an agent's model.
#include "io/assets/animated_mesh_file.hpp"
#include "io/assets/gltf/gltf_model.hpp"
#include "io/assets/mesh_file.hpp"
#include "target.hpp"
#include "visual/baking/bake_animation.hpp"

namespace shoal::core::fuzz {

void parse(std::string_view bytes) {
  io::GltfModel file(memory_file(bytes));
  // Larger models are valid, but would exceed the fuzzer's own limits on time and memory.
  if (file.check_triangles(file.subtrees(file.roots())) > 10'000) return;
  std::ignore = io::read_mesh(file, {.moved_node = "Sail"});
  io::TextureSet textures(file.name(), file.warnings());
  std::ignore = visual::bake_animation(io::read_rig(file, {}, textures), false);
}

}  // namespace shoal::core::fuzz
