#pragma once

#include <cstdint>
#include <deque>
#include <filesystem>
#include <string>
#include <vector>

#include "platform/byte_sink.hpp"
#include "platform/file_utils.hpp"

namespace shoal::platform {

/// Many append-only streams interleaved in one unlinked temporary file, each read back
/// contiguously. Used to transpose frame-major data into attribute-major files with little memory.
class SpillFile {
 public:
  class Stream final : public ByteSink {
   public:
    explicit Stream(SpillFile& owner) : owner_(owner) {}

    [[nodiscard]] std::uint64_t size() const { return size_; }
    void copy_to(ByteSink& file) const;

   private:
    struct Segment {
      std::uint64_t offset;
      std::uint64_t size;
    };

    void put(std::string_view bytes) override;
    void spill(std::string_view bytes);

    SpillFile& owner_;
    std::vector<Segment> segments_;
    std::string tail_;  ///< buffered bytes that follow the segments
    std::uint64_t size_ = 0;
  };

  /// Creates the file in the folder of `output`, the name that error messages give.
  explicit SpillFile(std::filesystem::path output);

  Stream& add_stream() { return streams_.emplace_back(*this); }

 private:
  std::filesystem::path output_;
  FileHandle file_;
  std::uint64_t size_ = 0;
  std::deque<Stream> streams_;
};

}  // namespace shoal::platform
