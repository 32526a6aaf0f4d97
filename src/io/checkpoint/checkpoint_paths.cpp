#include "io/checkpoint/checkpoint_paths.hpp"

#include "core/base/text.hpp"
#include "io/checkpoint/fingerprints.hpp"
#include "io/relative_path.hpp"

namespace shoal::io {
namespace {

constexpr const char* kFolderChunk = "folder";

}  // namespace

void encode_paths(const std::filesystem::path& file, Scene& scene, Chunks& chunks) {
  bool has_relative = false;
  const auto encode = [&](const std::filesystem::path& path) {
    const std::filesystem::path stored = file.empty() ? path : path_from_saved_file(file, path);
    has_relative = has_relative || stored.is_relative();
    return percent_encode(stored.generic_string());
  };
  scene.remap_files(encode);
  remap_fingerprints(chunks, encode);
  if (has_relative) chunks[kFolderChunk] = normal_path(file).parent_path().string();
}

void decode_paths(const std::filesystem::path& file, Scene& scene, Chunks& chunks) {
  const auto saved = chunks.extract(kFolderChunk);
  const auto decode = [&](const std::filesystem::path& stored) {
    const std::filesystem::path path = percent_decode(stored.string());
    const std::filesystem::path here = file.parent_path() / path;
    const std::filesystem::path there = saved ? saved.mapped() / path : here;
    std::error_code ignored;
    return normal_path(!exists(here, ignored) && exists(there, ignored) ? there : here).string();
  };
  scene.remap_files(decode);
  remap_fingerprints(chunks, decode);
}

}  // namespace shoal::io
