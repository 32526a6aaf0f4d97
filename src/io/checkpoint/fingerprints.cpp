#include "io/checkpoint/fingerprints.hpp"

#include "core/base/hash.hpp"
#include "core/base/text.hpp"
#include "platform/file_utils.hpp"

namespace shoal::io {
namespace {

constexpr const char* kFileChunkPrefix = "the file ";

}  // namespace

Chunks input_fingerprints(const Simulation& simulation) {
  Chunks fingerprints;
  Scene scene = simulation.scene();
  // Hash the triangles and not the model file, which may keep them in a separate buffer file.
  for (const ObstacleInstance& instance : simulation.animator().interpolated_obstacles(0)) {
    Table& table = scene.obstacles()[instance.table];
    if (!is_a<MeshKeys>(table)) continue;
    const std::string_view triangles = bytes_of(instance.shape.mesh->triangles());
    Hasher hasher;
    hasher.add(triangles.data(), triangles.size());
    fingerprints["the mesh of obstacle " + quote(table.name())] = bytes_of(hasher.value());
    if (!table.is_set(keys_of<MeshKeys>().motion.node)) table.reset(keys_of<MeshKeys>().file);
  }
  scene.world().reset(keys_of<WorldKeys>().agents);
  scene.remap_files([&](const std::filesystem::path& path) {
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(path, ignored)) return path.string();
    fingerprints[kFileChunkPrefix + normal_path(path).string()] =
        bytes_of(platform::hash_file(path));
    return path.string();
  });
  return fingerprints;
}

void remap_fingerprints(Chunks& chunks,
                        const std::function<std::string(const std::filesystem::path&)>& rename) {
  const std::string prefix = kFileChunkPrefix;
  Chunks renamed;
  for (auto& [name, value] : chunks) {
    const bool is_file = name.starts_with(prefix) && name != prefix;
    renamed[is_file ? prefix + rename(name.substr(prefix.size())) : name] = std::move(value);
  }
  chunks = std::move(renamed);
}

std::vector<std::string> changed_inputs(const Chunks& before, const Chunks& now) {
  std::vector<std::string> changed;
  for (const auto& [name, fingerprint] : now) {
    const auto earlier = before.find(name);
    if (earlier != before.end() && earlier->second != fingerprint) changed.push_back(name);
  }
  return changed;
}

}  // namespace shoal::io
