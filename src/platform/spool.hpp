#pragma once

#include <cstdint>
#include <deque>
#include <filesystem>
#include <string>
#include <vector>

#include "platform/byte_sink.hpp"
#include "platform/disk.hpp"

namespace shoal::core {

/// Many append-only streams interleaved in one unlinked temporary file, each read back
/// contiguously. Used to transpose frame-major data into attribute-major files with little memory.
class Spool {
 public:
  class Stream final : public ByteSink {
   public:
    explicit Stream(Spool& spool) : spool_(spool) {}

    [[nodiscard]] std::uint64_t size() const { return size_; }
    void copy_to(ByteSink& file) const;

   private:
    struct Run {
      std::uint64_t offset;
      std::uint64_t size;
    };

    void put(std::string_view bytes) override;
    void spill(std::string_view bytes);

    Spool& spool_;
    std::vector<Run> runs_;
    std::string tail_;  ///< buffered bytes that follow the segments
    std::uint64_t size_ = 0;
  };

  /// Creates the file in the folder of `output`, the name that error messages give.
  explicit Spool(std::filesystem::path output);

  Stream& add() { return streams_.emplace_back(*this); }

 private:
  std::filesystem::path output_;
  FileHandle file_;
  std::uint64_t size_ = 0;
  std::deque<Stream> streams_;
};

}  // namespace shoal::core
