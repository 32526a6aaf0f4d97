#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "core/base/hash.hpp"
#include "platform/byte_sink.hpp"
#include "platform/disk.hpp"

namespace shoal::core {

/// The file NAME.part, which grows beside the output NAME as a take runs. A checkpoint holds a
/// bookmark in it, from which a resumed take goes on. Nothing is changed before the first write.
class Draft final : public ByteSink {
 public:
  /// Refuses one that cannot be written. If `is_kept`, it outlives this object.
  Draft(std::filesystem::path output, bool is_kept);
  ~Draft() override;

  static std::filesystem::path path_for(const std::filesystem::path& output);

  /// Waits until all is on the disk, and describes it.
  std::string bookmark(std::int64_t next_frame);
  /// If the draft or the finished output starts with the bytes that a bookmark describes, goes on
  /// from there and returns its `next_frame`.
  std::optional<std::int64_t> go_on(std::string_view bookmark);
  /// Starts with the first bytes of the finished output.
  void go_on_from_output(std::uint64_t bytes);

  [[nodiscard]] std::uint64_t size() const { return size_; }
  [[nodiscard]] bool is_kept() const { return is_kept_; }

  /// A draft holds either the output's own bytes, which `commit` puts in place, or records.
  void commit();
  void add_record(std::string_view record);
  void for_each_record(const std::function<void(std::string_view)>& visit);

 private:
  void put(std::string_view bytes) override;
  bool adopt(const std::filesystem::path& source, std::uint64_t bytes);
  std::FILE* file();

  std::filesystem::path output_;
  std::filesystem::path target_;
  std::filesystem::path path_;
  bool is_kept_;
  std::filesystem::path source_;  ///< of its first `size_` bytes, until it is open
  std::uint64_t size_ = 0;
  std::optional<Hasher> hasher_{std::in_place};
  FileHandle file_;
};

}  // namespace shoal::core
