#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

struct zip;

#include "layers.hpp"

namespace shoal::io {

/// Whether `bytes` start with a zip signature.
bool is_zip(std::string_view bytes);

/// A read-only zip archive in memory. Nothing is extracted to disk.
class ZipArchive {
 public:
  /// The text of one entry, and its name in messages.
  struct Entry {
    std::string text;
    std::string source;
  };

  /// `bytes` must outlive it. `source` is the archive's name in messages.
  ZipArchive(std::string_view bytes, std::string source);

  /// Finds `name` in any folder and letter case, since people unpack and repack zips. Throws
  /// InputError if the entry is damaged, is duplicated, or expands to more than `max_bytes`.
  [[nodiscard]] std::optional<Entry> read_text(std::string_view name,
                                               std::uint64_t max_bytes) const;

 private:
  [[nodiscard]] std::optional<std::uint64_t> find(std::string_view name) const;
  [[nodiscard]] std::string extract(std::uint64_t index, std::uint64_t max_bytes,
                                    const std::string& source) const;

  std::string source_;
  std::unique_ptr<zip, void (*)(zip*)> archive_;
};

}  // namespace shoal::io
