#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "core/base/hash.hpp"
#include "platform/byte_sink.hpp"
#include "platform/file_utils.hpp"

namespace shoal::platform {

/// The file NAME.part, which grows beside the output NAME during a run. A checkpoint stores a
/// bookmark into it, from which a resumed run continues. No file changes before the first write.
class PartFile final : public ByteSink {
 public:
  /// Throws InputError if it cannot be written. If `is_kept`, the file outlives this object.
  PartFile(std::filesystem::path output, bool is_kept);
  ~PartFile() override;

  static std::filesystem::path path_for(const std::filesystem::path& output);

  /// Syncs the file to disk and returns a bookmark: its size, its hash and `next_frame`.
  std::string bookmark(std::int64_t next_frame);
  /// If the part file or the finished output starts with the bytes that `bookmark` describes,
  /// continues after them and returns the bookmark's `next_frame`.
  std::optional<std::int64_t> resume(std::string_view bookmark);
  /// These two are for the time between a successful `resume` and the first write. They tell
  /// whether the finished output starts with the same bytes, and how many whole records follow.
  [[nodiscard]] bool output_shares_prefix() const;
  [[nodiscard]] std::int64_t count_later_records() const;

  [[nodiscard]] std::uint64_t size() const { return size_; }
  [[nodiscard]] bool is_kept() const { return is_kept_; }

  /// The file holds either the output's own bytes, which `commit` renames into place, or
  /// length-prefixed records.
  void commit();
  void add_record(std::string_view record);
  void for_each_record(const std::function<void(std::string_view)>& visit);

 private:
  void put(std::string_view bytes) override;
  bool adopt_prefix(const std::filesystem::path& source, std::uint64_t bytes);
  std::FILE* file();

  std::filesystem::path output_;
  std::filesystem::path target_;
  std::filesystem::path path_;
  bool is_kept_;
  std::filesystem::path source_;  ///< holds the first `size_` bytes until the file is opened
  std::uint64_t size_ = 0;
  std::optional<Hasher> hasher_{std::in_place};
  FileHandle file_;
};

}  // namespace shoal::platform
