#include "io/import/zip_archive.hpp"

#include <zip.h>

#include <new>

#include "core/base/error.hpp"
#include "core/base/memory.hpp"
#include "core/base/text.hpp"
#include "platform/input_file.hpp"

namespace shoal::io {

bool is_zip(std::string_view bytes) {
  return bytes.starts_with("PK\3\4") || bytes.starts_with("PK\5\6");
}

ZipArchive::ZipArchive(std::string_view bytes, std::string source)
    : source_(std::move(source)), archive_(nullptr, zip_discard) {
  zip_source_t* buffer = zip_source_buffer_create(bytes.data(), bytes.size(), 0, nullptr);
  if (buffer == nullptr) throw std::bad_alloc();
  archive_.reset(zip_open_from_source(buffer, ZIP_RDONLY, nullptr));
  if (archive_ == nullptr) {
    zip_source_free(buffer);
    refuse(source_, "this zip is cut short or damaged; copy or save it again");
  }
}

std::optional<ZipArchive::Entry> ZipArchive::read_text(std::string_view name,
                                                       std::uint64_t max_bytes) const {
  const std::optional<std::uint64_t> index = find(name);
  if (!index) return std::nullopt;
  const std::string source = fmt::format("{}/{}", source_, name);
  std::optional<std::string> text = platform::decode_text(extract(*index, max_bytes, source));
  if (!text) refuse(source, "{}", kSaveAsUtf8);
  return Entry{std::move(*text), source};
}

std::optional<std::uint64_t> ZipArchive::find(std::string_view name) const {
  std::optional<std::uint64_t> found;
  const auto entries = static_cast<std::uint64_t>(zip_get_num_entries(archive_.get(), 0));
  for (std::uint64_t index = 0; index < entries; ++index) {
    const char* path = zip_get_name(archive_.get(), index, 0);
    const std::string lowered = lower_case(path == nullptr ? "" : path);
    if (lowered.substr(lowered.find_last_of("/\\") + 1) != name) continue;
    if (found) refuse(source_, "this zip holds {} twice; give each its own zip", quote(name));
    found = index;
  }
  return found;
}

std::string ZipArchive::extract(std::uint64_t index, std::uint64_t max_bytes,
                                const std::string& source) const {
  const auto reject = [&](std::string_view reason) {
    refuse(source, "cannot be unpacked ({}); copy or save the zip again", reason);
  };
  zip_stat_t info;
  if (zip_stat_index(archive_.get(), index, 0, &info) != 0) reject(zip_strerror(archive_.get()));
  if (info.size > max_bytes) {
    refuse(source, "unpacks to {}, and the limit is {}; check that it is the right file",
           format_bytes(static_cast<double>(info.size)),
           format_bytes(static_cast<double>(max_bytes)));
  }
  require_memory(3 * static_cast<double>(info.size), source, "unpacking it", "use a smaller file");

  const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(
      zip_fopen_index(archive_.get(), index, 0), zip_fclose);
  if (file == nullptr) reject(zip_strerror(archive_.get()));
  // The declared size may be wrong. Requesting one more byte detects that, and makes libzip reach
  // the end of the entry, where it verifies the CRC.
  std::string bytes(info.size + 1, '\0');
  std::size_t size = 0;
  while (size < bytes.size()) {
    const zip_int64_t read = zip_fread(file.get(), &bytes[size], bytes.size() - size);
    if (read < 0) reject(zip_file_strerror(file.get()));
    if (read == 0) break;
    size += read;
  }
  if (size != info.size) reject("it is not of the size that the zip states");
  bytes.resize(size);
  return bytes;
}

}  // namespace shoal::io
