#include "platform/input_file.hpp"

#include <iconv.h>

#include <array>
#include <cerrno>
#include <memory>
#include <optional>
#include <system_error>

#include "core/base/error.hpp"
#include "core/base/memory.hpp"
#include "core/base/text.hpp"

namespace shoal::platform {
namespace {

/// Empty if `bytes` are not valid in that encoding.
std::optional<std::string> to_utf8(std::string& bytes, const char* encoding) {
  iconv_t handle = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::intptr_t>(handle) == -1) return std::nullopt;
  const std::unique_ptr<void, int (*)(iconv_t)> closer(handle, iconv_close);

  std::string text;
  char* in = bytes.data();
  for (std::size_t unread = bytes.size(); unread > 0;) {
    std::array<char, 1U << 14U> block{};
    char* out = block.data();
    std::size_t capacity = block.size();
    if (iconv(handle, &in, &unread, &out, &capacity) == SIZE_MAX && errno != E2BIG)
      return std::nullopt;
    text.append(block.data(), out);
  }
  return text;
}

std::optional<std::string> decode(std::string bytes) {
  if (bytes.size() >= 2) {
    // Without a byte-order mark, UTF-16 is detected by the zero byte in its first character.
    if (bytes.starts_with("\xFF\xFE") || bytes[1] == '\0') return to_utf8(bytes, "UTF-16LE");
    if (bytes.starts_with("\xFE\xFF") || bytes[0] == '\0') return to_utf8(bytes, "UTF-16BE");
  }
  if (is_utf8(bytes)) return bytes;
  return to_utf8(bytes, "WINDOWS-1252");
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
  std::optional<std::string> text = decode(std::move(bytes));
  if (!text || text->find('\0') != std::string::npos) return std::nullopt;
  if (text->starts_with("\xEF\xBB\xBF")) text->erase(0, 3);
  normalize_newlines(*text);
  return text;
}

std::string read_text(const std::filesystem::path& path, std::uintmax_t max_bytes) {
  std::optional<std::string> text = decode_text(read_bytes(path, max_bytes));
  if (!text) refuse(path.string(), "is not a text file; save it as UTF-8");
  return std::move(*text);
}

}  // namespace shoal::platform
