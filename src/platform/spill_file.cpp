#include "platform/spill_file.hpp"

#include <unistd.h>

#include <algorithm>

#include "platform/output_file.hpp"

namespace shoal::platform {
namespace {

/// Per-stream buffer size. Small, because a GLB has four streams per agent.
constexpr std::size_t kMaxTailBytes = 1024;

}  // namespace

SpillFile::SpillFile(std::filesystem::path output) : output_(std::move(output)) {
  // The file is unlinked at once, so not even a crash leaves it behind.
  const OutputFile named(output_);
  file_.reset(is_stream(output_) ? std::tmpfile()
                                 : std::fopen(named.working_path().c_str(), "r+be"));
  if (!file_) throw_write_failed(output_);
}

void SpillFile::Stream::put(std::string_view bytes) {
  size_ += bytes.size();
  if (tail_.size() + bytes.size() > kMaxTailBytes) {
    spill(tail_);
    tail_.clear();
  }
  if (bytes.size() > kMaxTailBytes) {
    spill(bytes);
    return;
  }
  tail_.reserve(kMaxTailBytes);
  tail_ += bytes;
}

void SpillFile::Stream::spill(std::string_view bytes) {
  if (bytes.empty()) return;
  if (std::fwrite(bytes.data(), bytes.size(), 1, owner_.file_.get()) != 1) {
    throw_write_failed(owner_.output_);
  }
  if (segments_.empty() || segments_.back().offset + segments_.back().size != owner_.size_) {
    segments_.push_back({owner_.size_, 0});
  }
  segments_.back().size += bytes.size();
  owner_.size_ += bytes.size();
}

void SpillFile::Stream::copy_to(ByteSink& file) const {
  if (std::fflush(owner_.file_.get()) != 0) throw_write_failed(owner_.output_);
  std::string block;
  for (const Segment& segment : segments_) {
    for (std::uint64_t done = 0; done < segment.size; done += block.size()) {
      block.resize(std::min<std::uint64_t>(segment.size - done, 1U << 18U));
      if (pread(fileno(owner_.file_.get()), block.data(), block.size(),
                static_cast<off_t>(segment.offset + done)) != std::ssize(block)) {
        throw_write_failed(owner_.output_);
      }
      file.write(block);
    }
  }
  file.write(tail_);
}

}  // namespace shoal::platform
