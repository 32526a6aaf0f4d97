#include "shoal/assets.hpp"

#include "api/asset_store.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/model/asset_cache.hpp"
#include "core/sim/set_state.hpp"

namespace shoal::api {
namespace {

std::string label_of(std::string_view file) { return "asset " + quote(file); }

/// Calls `add` on the entry of this name. It returns false if the place is taken.
template <class Add>
void add_to(AssetStore& store, std::string_view file, const Add& add) {
  if (file.empty())
    refuse("assets", "a name is empty; give the one that the scene has as its \"file\"");
  const std::scoped_lock lock(store.mutex);
  if (!add(store.files[std::string(file)]))
    refuse(label_of(file), "is given twice; use another name");
}

/// `channel` has the identity, and keeps it if there are no keys.
void set_keys(AnimationChannel& channel, const Channel& given, std::size_t width,
              std::string_view where) {
  using Interpolation = AnimationChannel::Interpolation;
  constexpr std::array kInterpolations = {Interpolation::kLinear, Interpolation::kStep,
                                          Interpolation::kCubic};
  const auto kind = static_cast<std::size_t>(given.interpolation);
  if (kind >= kInterpolations.size()) refuse(where, "has an unknown kind of interpolation");
  const std::size_t per_key = kInterpolations[kind] == Interpolation::kCubic ? 3 : 1;
  if (given.values.size() != given.times.size() * per_key * width) {
    refuse(where, "has {} numbers for {}; give {} for each", given.values.size(),
           pluralize(given.times.size(), "time"), per_key * width);
  }
  const auto is_finite = [](double x) { return std::abs(x) < Bounds().high; };
  if (!std::ranges::all_of(given.times, is_finite) || !std::ranges::all_of(given.values, is_finite))
    refuse(where, "has a keyframe that is not finite; use finite numbers, within 1e9");
  if (std::ranges::adjacent_find(given.times, std::greater_equal<>()) != given.times.end())
    refuse(where, "has times that do not increase; sort its keyframes");
  if (given.times.empty()) return;

  channel = {kInterpolations[kind], given.times,
             std::vector<AnimationChannel::Sample>(given.values.size() / width)};
  for (std::size_t k = 0; k < given.values.size(); ++k)
    channel.samples[k / width][k % width] = given.values[k];
  for (std::size_t k = per_key / 2; k < channel.samples.size() && width == 4; k += per_key) {
    const auto& [x, y, z, w] = channel.samples[k];
    if (x * x + y * y + z * z + w * w < 1e-6)
      refuse(where, "has a rotation of length 0; give unit quaternions");
  }
}

}  // namespace

TriangleSoup make_soup(std::span<const Vec3> vertices, std::span<const std::uint32_t> indices,
                       std::string_view where) {
  if (indices.size() % 3 != 0)
    refuse(where, "was given {} indices; give three for each triangle", indices.size());
  TriangleSoup soup{.vertices = {vertices.begin(), vertices.end()}};
  for (std::size_t k = 0; k < indices.size(); k += 3)
    soup.faces.push_back({indices[k], indices[k + 1], indices[k + 2]});
  return soup;
}

}  // namespace shoal::api

namespace shoal {

using api::AssetStore;

Assets::Assets() : store_(std::make_unique<AssetStore>()) {}
Assets::~Assets() = default;

void Assets::add_mesh(std::string_view file, std::span<const Vec3> vertices,
                      std::span<const std::uint32_t> indices, std::string_view node) {
  core::TriangleSoup soup = api::make_soup(vertices, indices, api::label_of(file));
  core::require_valid_mesh(soup, api::label_of(file));
  api::add_to(*store_, file, [&](AssetStore::File& entry) {
    const auto is_same = [&](const auto& mesh) { return mesh.first == node; };
    if (entry.points || std::ranges::any_of(entry.meshes, is_same)) return false;
    if (entry.is_read_whole)
      core::refuse(api::label_of(file),
                   "is in use, so it cannot take more meshes; use another name");
    entry.meshes.emplace_back(node, std::move(soup));
    return true;
  });
}

void Assets::add_points(std::string_view file, std::span<const Vec3> points) {
  const std::string where = api::label_of(file);
  if (points.empty()) core::refuse(where, "has no points; give at least one");
  core::PointFile checked;
  for (const Vec3 point : points) checked.points.push_back(core::checked_vector(point, where));
  api::add_to(*store_, file, [&](AssetStore::File& entry) {
    if (entry.points || !entry.meshes.empty()) return false;
    entry.points = std::move(checked);
    return true;
  });
}

void Assets::add_grid(std::string_view file, std::array<std::size_t, 3> cells,
                      std::span<const Vec3> vectors, std::optional<std::array<double, 6>> bounds) {
  const std::string where = api::label_of(file);
  const double count =
      static_cast<double>(cells[0]) * static_cast<double>(cells[1]) * static_cast<double>(cells[2]);
  if (count < 1 || count > core::VectorGrid::kMaxCells)
    core::refuse(where, "has {:.0f} cells; use 1 to {}", count,
                 core::format_count(core::VectorGrid::kMaxCells));
  if (static_cast<double>(vectors.size()) != count)
    core::refuse(where, "has {} vectors for {:.0f} cells; give one for each", vectors.size(),
                 count);
  for (const Vec3 vector : vectors) core::checked_vector(vector, where);
  const bool is_flat = cells[2] == 1 && bounds && (*bounds)[2] == (*bounds)[5];
  core::VectorGrid grid{is_flat ? 2 : 3, cells, {}, {vectors.begin(), vectors.end()}};
  if (bounds) {
    const auto& at = *bounds;
    const core::Aabb box{{at[0], at[1], at[2]}, {at[3], at[4], at[5]}};
    const core::Vec3d size = box.size();
    if (!(length(box.low) + length(box.high) < 1e12 && size.x > 0 && size.y > 0 &&
          (is_flat || size.z > 0)))
      core::refuse(where, "has empty or infinite bounds; give the low corner, then the high one");
    grid.bounds = box;
  }
  api::add_to(*store_, file, [&](AssetStore::File& entry) {
    if (entry.grid) return false;
    entry.grid = std::move(grid);
    return true;
  });
}

void Assets::add_motion(std::string_view file, std::string_view node,
                        std::span<const AnimatedNode> chain) {
  const std::string where = api::label_of(file);
  if (chain.empty()) core::refuse(where, "has a motion with no node; give at least one");
  core::NodeMotion motion;
  for (const AnimatedNode& given : chain) {
    core::NodeMotion::Link& link = motion.links.emplace_back();
    api::set_keys(link.translation, given.translation, 3, where);
    api::set_keys(link.rotation, given.rotation, 4, where);
    api::set_keys(link.scale, given.scale, 3, where);
  }
  api::add_to(*store_, file, [&](AssetStore::File& entry) {
    return entry.motions.emplace(node, std::move(motion)).second;
  });
}

}  // namespace shoal
