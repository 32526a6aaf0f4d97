#include "platform/part_file.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <fstream>

#include "core/base/error.hpp"
#include "core/base/serialization.hpp"
#include "platform/output_file.hpp"

namespace shoal::platform {
namespace {

namespace fs = std::filesystem;

struct Bookmark {
  std::uint64_t bytes;
  std::uint64_t hash;
  std::int64_t next_frame;
};

/// Visits the first `bytes` of a file in blocks. Returns false if the file is shorter.
bool read_prefix(const fs::path& path, std::uint64_t bytes,
                 const std::function<void(std::string_view)>& visit) {
  std::error_code error;
  if (fs::file_size(path, error) < bytes || error) return false;
  std::ifstream file(path, std::ios::binary);
  for (std::string block; bytes > 0; bytes -= block.size()) {
    block.resize(std::min<std::uint64_t>(bytes, 1U << 20U));
    if (!file.read(block.data(), std::ssize(block))) return false;
    visit(block);
  }
  return true;
}

}  // namespace

PartFile::PartFile(fs::path output, bool is_kept)
    : output_(std::move(output)),
      target_(resolve_output_path(output_)),
      path_(path_for(output_)),
      is_kept_(is_kept) {
  OutputFile::check_writable(path_);
}

PartFile::~PartFile() {
  std::error_code ignored;
  if (file_ && !is_kept_) fs::remove(path_, ignored);
}

fs::path PartFile::path_for(const fs::path& output) {
  std::error_code ignored;
  return (fs::is_symlink(output, ignored) ? resolve_output_path(output) : fs::path(output)) +=
         ".part";
}

std::string PartFile::bookmark(std::int64_t next_frame) {
  if (file_ && (std::fflush(file()) != 0 || fsync(fileno(file())) != 0))
    throw_write_failed(output_);
  return std::string(bytes_of(Bookmark{size_, hasher_->value(), next_frame}));
}

bool PartFile::adopt_prefix(const fs::path& source, std::uint64_t bytes) {
  source_ = source;
  size_ = bytes;
  hasher_.emplace();
  return read_prefix(source, bytes,
                     [&](std::string_view block) { hasher_->add(block.data(), block.size()); });
}

std::optional<std::int64_t> PartFile::resume(std::string_view bookmark) {
  Bookmark mark{};
  BinaryReader{bookmark}(mark);
  for (const fs::path& source : {path_, target_}) {
    if (mark.bytes == 0 || !adopt_prefix(source, mark.bytes) || hasher_->value() != mark.hash)
      continue;
    is_kept_ = is_kept_ || source == path_;  // the checkpoint may be resumed again
    return mark.next_frame;
  }
  adopt_prefix({}, 0);
  return std::nullopt;
}

bool PartFile::output_shares_prefix() const {
  if (source_ == target_) return true;
  Hasher hasher;
  return read_prefix(target_, size_,
                     [&](std::string_view block) { hasher.add(block.data(), block.size()); }) &&
         hasher.value() == hasher_->value();
}

std::int64_t PartFile::count_later_records() const {
  std::error_code error;
  const std::uint64_t end = fs::file_size(source_, error);
  std::ifstream records(source_, std::ios::binary);
  std::int64_t count = 0;
  for (std::uint64_t at = size_, size = 0; !error; at += sizeof size + size, ++count) {
    records.seekg(static_cast<std::streamoff>(at));
    if (!records.read(reinterpret_cast<char*>(&size), sizeof size) || size > end - at - sizeof size)
      break;
  }
  return count;
}

std::FILE* PartFile::file() {
  if (file_) return file_.get();
  file_ = open_locked(path_);
  if (!file_ && errno == EWOULDBLOCK) {
    throw Error(output_.string() + ": another run is writing this; choose another name");
  }
  const auto kept = static_cast<off_t>(source_ == path_ ? size_ : 0);
  if (!file_ || ftruncate(fileno(file_.get()), kept) != 0 ||
      fseeko(file_.get(), kept, SEEK_SET) != 0) {
    throw_write_failed(output_);
  }
  const auto copy = [&](std::string_view block) {
    if (std::fwrite(block.data(), block.size(), 1, file_.get()) != 1) throw_write_failed(output_);
  };
  if (source_ == target_ && !read_prefix(source_, size_, copy)) throw_write_failed(output_);
  return file_.get();
}

void PartFile::put(std::string_view bytes) {
  if (std::fwrite(bytes.data(), bytes.size(), 1, file()) != 1) throw_write_failed(output_);
  hasher_->add(bytes.data(), bytes.size());
  size_ += bytes.size();
}

void PartFile::commit() {
  file();
  if (!replace_with(std::move(file_), path_, target_)) throw_write_failed(output_);
}

void PartFile::add_record(std::string_view record) {
  write(bytes_of(std::uint64_t{record.size()}));
  write(record);
}

void PartFile::for_each_record(const std::function<void(std::string_view)>& visit) {
  if (std::fflush(file()) != 0) throw_write_failed(output_);
  std::ifstream records(path_, std::ios::binary);
  std::string record;
  for (std::uint64_t done = 0, size = 0; done < size_; done += sizeof size + size) {
    records.read(reinterpret_cast<char*>(&size), sizeof size);
    record.resize(std::min(size, size_));
    if (!records.read(record.data(), std::ssize(record))) {
      throw Error(path_.string() + ": cannot be read back; check the disk");
    }
    visit(record);
  }
}

}  // namespace shoal::platform
