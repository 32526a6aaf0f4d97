#include "core/sim/behavior_files.hpp"

#include "core/model/compile/compile_behaviors.hpp"

namespace shoal::core {

BehaviorFiles::BehaviorFiles(const Scene& scene, const Model& model, AssetCache& assets)
    : files_(scene.behaviors().size()) {
  for (const Behavior& behavior : model.behaviors) {
    const Table& table = scene.behaviors()[behavior.table];
    const std::optional<Key> key = table.schema().find("file");
    if (!key || !table.is_set(*key)) continue;
    const std::filesystem::path path = scene.folder() / table.text(*key);
    const BehaviorFile& file = files_[behavior.table] =
        load_for_key(table, *key, [&]() -> BehaviorFile {
          if (behavior.type->needs == HostData::kGrid) return {.grid = assets.grid(path)};
          if (auto points = assets.points(path)) return {.points = std::move(points)};
          return {.mesh = assets.mesh({.file = path})};
        });
    prepare_law(scene, model, behavior, 0, [](std::size_t, double) { return Vec3d(); },
                {file.grid});
  }
}

}  // namespace shoal::core
