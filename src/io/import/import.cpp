#include "io/import/import.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/model/compile/compile.hpp"
#include "core/scene/scene_reader.hpp"
#include "io/import/ahmad_preset.hpp"
#include "io/import/bare_matrix.hpp"
#include "io/import/mohr_save.hpp"
#include "io/import/zip_archive.hpp"
#include "platform/input_file.hpp"

namespace shoal::io {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t kMaxFileBytes = 500'000'000;

/// An absolute path, valid wherever the scene is saved. Empty for a pipe, which cannot be re-read.
fs::path persistent_path(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored) ? fs::canonical(path, ignored) : fs::path();
}

std::string convert(const fs::path& path, const std::string& source) {
  std::string bytes = platform::read_bytes(path, kMaxFileBytes);
  if (is_zip(bytes)) return import_mohr_save(bytes, source, persistent_path(path));

  if (bytes.size() > kMaxSheetBytes) {
    refuse(source, "is larger than the limit of {} for text; check that it is the right file",
           format_bytes(kMaxSheetBytes));
  }
  const std::optional<std::string> text = platform::decode_text(std::move(bytes));
  if (!text) refuse(source, "is neither a zip nor UTF-8 text; save it as CSV in UTF-8");
  const Sheet sheet = read_sheet(*text, source);
  return sheet.block.size() == 1 ? import_ahmad_preset(sheet, *text) : import_bare_matrix(sheet);
}

}  // namespace

std::string import_scene(const fs::path& path) {
  const std::string source = path == "-" ? "standard input" : path.string();
  std::string scene = convert(path == "-" ? "/dev/stdin" : path, source);
  compile(parse_scene(scene, "the scene for " + source));  // check that it would run
  return scene;
}

}  // namespace shoal::io
