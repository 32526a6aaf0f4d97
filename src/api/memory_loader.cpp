#include "api/memory_loader.hpp"

#include "core/base/error.hpp"
#include "core/base/system.hpp"
#include "core/base/text.hpp"

namespace shoal::api {
namespace {

void append_mesh(TriangleSoup& whole, const TriangleSoup& part) {
  const auto first = static_cast<std::uint32_t>(whole.vertices.size());
  whole.vertices.insert(whole.vertices.end(), part.vertices.begin(), part.vertices.end());
  for (const auto& [a, b, c] : part.faces) whole.faces.push_back({first + a, first + b, first + c});
}

/// The asset with the longest name that `path` ends in, or null.
const AssetStore::File* longest_suffix(const AssetStore& store, const std::filesystem::path& path) {
  const AssetStore::File* best = nullptr;
  std::size_t longest = 0;
  for (const auto& [name, file] : store.files) {
    const std::string suffix =
        '/' + std::filesystem::path(name).lexically_normal().generic_string();
    if (suffix.size() <= longest || !path.generic_string().ends_with(suffix)) continue;
    best = &file;
    longest = suffix.size();
  }
  return best;
}

MeshFile select_meshes(const AssetStore::File& file, const MeshSource& source) {
  std::vector<std::string> names;
  for (const auto& [node, soup] : file.meshes) {
    if (!node.empty() && node == source.moved_node) return {soup};
    names.push_back(node);
  }
  if (names.empty())
    refuse(source.file.string(), "this asset is not a mesh; add one under its name");
  for (const std::string& node : source.nodes) {
    if (std::ranges::count(names, node) == 0)
      refuse(source.file.string(), "this asset has no mesh for node {}; {}", quote(node),
             suggest(node, names));
  }
  file.is_read_whole = file.is_read_whole || source.nodes.empty();
  MeshFile selected;
  for (const auto& [node, soup] : file.meshes) {
    if (source.nodes.empty() || std::ranges::count(source.nodes, node) > 0)
      append_mesh(selected.soup, soup);
  }
  return selected;
}

}  // namespace

template <class Read, class Otherwise>
auto MemoryLoader::with_asset(const std::filesystem::path& path, const Read& read,
                              const Otherwise& otherwise) const {
  if (!assets_) return otherwise();
  const AssetStore& store = AssetStore::of(*assets_);
  const std::filesystem::path wanted = normal_path(path);
  std::unique_lock lock(store.mutex);
  if (const auto found = store.files.find(path.string()); found != store.files.end())
    return read(found->second);
  for (const auto& [name, file] : store.files) {
    if (normal_path(folder_ / name) == wanted) return read(file);
  }
  lock.unlock();
  try {
    return otherwise();
  } catch (const InputError&) {
    // A checkpoint or a snapshot has joined the name to the folder that its scene had then.
    lock.lock();
    const AssetStore::File* file =
        path.has_root_directory() ? longest_suffix(store, wanted) : nullptr;
    if (file == nullptr) throw;
    return read(*file);
  }
}

MeshFile MemoryLoader::load_mesh(const MeshSource& source) const {
  return with_asset(
      source.file, [&](const AssetStore::File& file) { return select_meshes(file, source); },
      [&] { return others_.load_mesh(source); });
}

NodeMotion MemoryLoader::load_motion(const MotionSource& source) const {
  const auto read = [&](const AssetStore::File& file) {
    const auto found = file.motions.find(source.node);
    if (found == file.motions.end())
      refuse(source.file.string(), "this asset has no motion for node {}; add one",
             quote(source.node));
    NodeMotion motion = found->second;
    motion.start = source.start;
    return motion;
  };
  return with_asset(source.file, read, [&] { return others_.load_motion(source); });
}

VectorGrid MemoryLoader::load_grid(const std::filesystem::path& file) const {
  const auto read = [&](const AssetStore::File& asset) {
    if (!asset.grid)
      refuse(file.string(), "this asset is not a grid of vectors; add one under its name");
    return *asset.grid;
  };
  return with_asset(file, read, [&] { return others_.load_grid(file); });
}

std::optional<PointFile> MemoryLoader::load_points(const std::filesystem::path& file) const {
  return with_asset(
      file, [](const AssetStore::File& asset) { return asset.points; },
      [&] { return others_.load_points(file); });
}

visual::TexturedMesh MemoryLoader::load_textured_mesh(const MeshSource& source) const {
  return with_asset(
      source.file, [](const AssetStore::File&) { return visual::TexturedMesh(); },
      [&] { return others_.load_textured_mesh(source); });
}

}  // namespace shoal::api
