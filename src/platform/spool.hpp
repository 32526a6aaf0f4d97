#pragma once

#include <cstdint>
#include <deque>
#include <filesystem>
#include <string>
#include <vector>

#include "platform/byte_sink.hpp"
#include "platform/disk.hpp"

namespace shoal::core {

/// Many streams that grow side by side in one nameless file, each to be read back in one piece.
/// It turns a take's frames into a file's attributes, in little memory.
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
    std::string tail_;  ///< what follows them
    std::uint64_t size_ = 0;
  };

  /// Its file lies in the folder of `output`, which messages blame.
  explicit Spool(std::filesystem::path output);

  Stream& add() { return streams_.emplace_back(*this); }

 private:
  std::filesystem::path output_;
  FileHandle file_;
  std::uint64_t size_ = 0;
  std::deque<Stream> streams_;
};

}  // namespace shoal::core
