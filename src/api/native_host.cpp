#include "api/native_host.hpp"

#include "core/base/error.hpp"
#include "core/scene/builtin_scenes.hpp"
#include "core/scene/scene_reader.hpp"
#if SHOAL_FILES
#include "io/file_loader.hpp"
#include "io/scene_file.hpp"
#endif
#if SHOAL_VULKAN
#include "gpu/backend/vulkan_backend.hpp"
#endif

#if !SHOAL_FILES
/// Stands in for the io layer.
namespace shoal::io {
namespace {

const visual::RenderAssetLoader& file_loader() {
  static const visual::RenderAssetLoader none;
  return none;
}

[[noreturn]] Scene read_scene(const std::filesystem::path& path) {
  refuse(path.string(), "this build opens no files; build Shoal with -DSHOAL_FILES=ON");
}

void write_scene(const std::filesystem::path& path, const Scene& /*scene*/) { read_scene(path); }

}  // namespace
}  // namespace shoal::io
#endif

namespace shoal::api {

const visual::RenderAssetLoader& native_loader() { return io::file_loader(); }

bool reads_model_files() { return SHOAL_MODEL_FILES != 0; }

Host native_host() {
  Host host{io::file_loader()};
#if SHOAL_VULKAN
  host.make_gpu_backend = gpu::backend::make_backend;
#endif
  return host;
}

Scene load_scene(const std::string& name) {
  const std::filesystem::path path(name);
  if (path.extension() == ".shoal") refuse(name, "this is a checkpoint; use --resume {}", name);
  bool is_file = path.has_extension() || path.has_parent_path();
#if SHOAL_FILES
  std::error_code ignored;
  is_file = is_file || (exists(path, ignored) && !is_directory(path, ignored));
#endif
  if (is_file) return io::read_scene(path);
  return parse_scene(builtin_scene(name, "there is no such file or built-in scene").toml, name);
}

void save_scene(const std::filesystem::path& path, const Scene& scene) {
  io::write_scene(path, scene);
}

}  // namespace shoal::api
