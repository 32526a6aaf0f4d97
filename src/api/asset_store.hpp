#pragma once

#include <map>
#include <mutex>
#include <string>

#include "core/model/asset_loader.hpp"
#include "layers.hpp"
#include "shoal/assets.hpp"

namespace shoal::api {

/// The data behind the public `Assets`.
struct AssetStore {
  /// All that goes by one name.
  struct File {
    std::vector<std::pair<std::string, TriangleSoup>> meshes;  ///< by node, in the order of adding
    std::map<std::string, NodeMotion, std::less<>> motions;    ///< by node
    std::optional<PointFile> points;
    std::optional<VectorGrid> grid;
    mutable bool is_read_whole =
        false;  ///< if so, another mesh would change what a scene has loaded
  };

  static const AssetStore& of(const Assets& assets) { return *assets.store_; }

  mutable std::mutex mutex;
  std::map<std::string, File, std::less<>> files;
};

/// Throws InputError, citing `where`, unless the indices come in threes.
TriangleSoup make_soup(std::span<const Vec3> vertices, std::span<const std::uint32_t> indices,
                       std::string_view where);

}  // namespace shoal::api
