#include "platform/input_file.hpp"

#include <array>
#include <cerrno>
#include <mutex>
#include <optional>
#include <set>
#include <system_error>
#include <unordered_set>

#include "core/base/error.hpp"
#include "core/base/memory.hpp"
#include "core/base/text.hpp"

namespace shoal::platform {
namespace {

namespace fs = std::filesystem;

/// What this process has read and written. Paths have their symlinks resolved.
struct FileRecord {
  std::mutex mutex;
  std::set<fs::path> read;
  std::unordered_set<std::size_t> written;  ///< by `version_of`

  [[nodiscard]] bool is_input(const fs::path& file) const;
};

FileRecord& file_record() {
  static auto* const record = new FileRecord();  // other threads may still write at exit
  return *record;
}

/// A hash of a file's path, size and modification time.
std::size_t version_of(const fs::path& file) {
  std::error_code ignored;
  return std::hash<std::string>()(
      fmt::format("{} {} {}", file.string(), fs::file_size(file, ignored),
                  fs::last_write_time(file, ignored).time_since_epoch().count()));
}

bool FileRecord::is_input(const fs::path& file) const {
  std::error_code ignored;
  return read.contains(file) && fs::is_regular_file(file, ignored) &&
         !written.contains(version_of(file));
}

void record_input(const fs::path& path) {
  std::error_code error;
  fs::path file = fs::canonical(path, error);
  if (error) return;  // a pipe
  const std::scoped_lock lock(file_record().mutex);
  file_record().read.insert(std::move(file));
}

void normalize_newlines(std::string& text) {
  std::size_t size = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool carriage_return = text[i] == '\r';
    if (carriage_return && text[i + 1] == '\n') continue;
    text[size++] = carriage_return ? '\n' : text[i];
  }
  text.resize(size);
}

}  // namespace

std::ifstream open_input(const std::filesystem::path& path) {
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) {
    refuse(path.string(), "this is a folder; name a file");
  }
  std::ifstream file(path, std::ios::binary);
  if (!file) {
    refuse(path.string(), "cannot be read ({}); check the path",
           std::generic_category().message(errno));
  }
  record_input(path);
  return file;
}

std::string read_bytes(const std::filesystem::path& path, std::uintmax_t max_bytes) {
  std::ifstream file = open_input(path);
  const auto check_size = [&](std::uintmax_t size) {
    if (size <= max_bytes) return;
    refuse(path.string(), "is larger than the limit of {}; check that it is the right file",
           format_bytes(static_cast<double>(max_bytes)));
  };

  std::string bytes;
  std::error_code has_no_size;  // set for a pipe
  const std::uintmax_t size = std::filesystem::file_size(path, has_no_size);
  if (!has_no_size) {
    check_size(size);
    require_memory(3 * static_cast<double>(size), path.string(), "reading it",
                   "use a smaller file");
    bytes.reserve(size);
  }
  std::array<char, 1U << 16U> block{};
  while (file.read(block.data(), block.size()).gcount() > 0) {
    bytes.append(block.data(), file.gcount());
    check_size(bytes.size());
  }
  if (file.bad()) refuse(path.string(), "cannot be read to its end; check the disk");
  return bytes;
}

std::optional<std::string> decode_text(std::string bytes) {
  if (bytes.find('\0') != std::string::npos) return std::nullopt;
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.erase(0, 3);
  normalize_newlines(bytes);
  return bytes;
}

std::string read_text(const std::filesystem::path& path, std::uintmax_t max_bytes) {
  std::optional<std::string> text = decode_text(read_bytes(path, max_bytes));
  if (!text) refuse(path.string(), "{}", kSaveAsUtf8);
  return std::move(*text);
}

std::vector<fs::path> input_files() {
  FileRecord& record = file_record();
  const std::scoped_lock lock(record.mutex);
  std::vector<fs::path> files;
  for (const fs::path& file : record.read) {
    if (record.is_input(file)) files.push_back(file);
  }
  return files;
}

bool is_input_file(const fs::path& path) {
  std::error_code ignored;
  const fs::path file = fs::canonical(path, ignored);
  const std::scoped_lock lock(file_record().mutex);
  return file_record().is_input(file);
}

void record_output(const fs::path& path) {
  std::error_code ignored;
  const std::size_t version = version_of(fs::canonical(path, ignored));
  const std::scoped_lock lock(file_record().mutex);
  file_record().written.insert(version);
}

}  // namespace shoal::platform
