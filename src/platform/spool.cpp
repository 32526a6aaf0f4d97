#include "platform/spool.hpp"

#include <unistd.h>

#include <algorithm>

#include "platform/output_file.hpp"

namespace shoal::core {
namespace {

/// Per-stream buffer size. Small, because a GLB has four streams per agent.
constexpr std::size_t kLongestTail = 1024;

}  // namespace

Spool::Spool(std::filesystem::path output) : output_(std::move(output)) {
  // The file is unlinked at once, so not even a crash leaves it behind.
  const OutputFile named(output_);
  file_.reset(is_stream(output_) ? std::tmpfile()
                                 : std::fopen(named.working_path().c_str(), "r+be"));
  if (!file_) fail_to_write(output_);
}

void Spool::Stream::put(std::string_view bytes) {
  size_ += bytes.size();
  if (tail_.size() + bytes.size() > kLongestTail) {
    spill(tail_);
    tail_.clear();
  }
  if (bytes.size() > kLongestTail) {
    spill(bytes);
    return;
  }
  tail_.reserve(kLongestTail);
  tail_ += bytes;
}

void Spool::Stream::spill(std::string_view bytes) {
  if (bytes.empty()) return;
  if (std::fwrite(bytes.data(), bytes.size(), 1, spool_.file_.get()) != 1) {
    fail_to_write(spool_.output_);
  }
  if (runs_.empty() || runs_.back().offset + runs_.back().size != spool_.size_) {
    runs_.push_back({spool_.size_, 0});
  }
  runs_.back().size += bytes.size();
  spool_.size_ += bytes.size();
}

void Spool::Stream::copy_to(ByteSink& file) const {
  if (std::fflush(spool_.file_.get()) != 0) fail_to_write(spool_.output_);
  std::string block;
  for (const Run& run : runs_) {
    for (std::uint64_t done = 0; done < run.size; done += block.size()) {
      block.resize(std::min<std::uint64_t>(run.size - done, 1U << 18U));
      if (pread(fileno(spool_.file_.get()), block.data(), block.size(),
                static_cast<off_t>(run.offset + done)) != std::ssize(block)) {
        fail_to_write(spool_.output_);
      }
      file.write(block);
    }
  }
  file.write(tail_);
}

}  // namespace shoal::core
