// Fuzzes the entries of a Tom Mohr save, separated by form feeds. They are zipped here because
// almost no mutation of a zip would get past its checksums.
#include <zip.h>

#include <algorithm>

#include "io/import/import.hpp"
#include "target.hpp"

namespace shoal::core::fuzz {

void parse(std::string_view bytes) {
  zip_source_t* buffer = zip_source_buffer_create(nullptr, 0, 0, nullptr);
  zip_t* archive = zip_open_from_source(buffer, ZIP_TRUNCATE, nullptr);
  zip_source_keep(buffer);
  for (const char* name : {"matrix.tsv", "particles.tsv", "physics.toml"}) {
    const std::string_view entry = bytes.substr(0, bytes.find('\f'));
    bytes.remove_prefix(std::min(entry.size() + 1, bytes.size()));
    if (entry.empty()) continue;
    const zip_int64_t index =
        zip_file_add(archive, name, zip_source_buffer(archive, entry.data(), entry.size(), 0), 0);
    zip_set_file_compression(archive, index, ZIP_CM_STORE, 0);
  }
  zip_close(archive);

  zip_stat_t info;
  zip_source_stat(buffer, &info);
  std::string zip(info.size, '\0');
  zip_source_open(buffer);
  zip_source_read(buffer, zip.data(), zip.size());
  zip_source_free(buffer);
  io::import_scene(memory_file(zip));
}

}  // namespace shoal::core::fuzz
