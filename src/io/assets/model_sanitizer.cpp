#include "io/assets/model_sanitizer.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <vector>

#include "core/base/error.hpp"
#include "core/base/number_type.hpp"
#include "core/base/parameters/value.hpp"
#include "core/base/text.hpp"
#include "core/base/tokenize.hpp"
#include "io/points/ply_file.hpp"
#include "platform/input_file.hpp"

namespace shoal::io {
namespace {

void require_complete(bool is_complete, const std::string& name, std::string_view reason) {
  if (!is_complete) refuse(name, "is cut short or damaged ({}); export or copy it again", reason);
}

std::int64_t leading_number(std::string_view word) {
  return parse_integer(word.substr(0, word.find_first_not_of("-0123456789"))).value_or(-1);
}

std::uint32_t uint32_at(std::string_view bytes, std::size_t offset) {
  return static_cast<std::uint32_t>(
      NumberType{NumberType::kUnsigned, 4}.read(bytes.substr(offset)));
}

/// Rewrites a number with a decimal point and a digit before it. Empty if it is not a finite
/// number.
std::string sanitize_number(std::string_view original) {
  std::string word(original);
  std::ranges::replace(word, ',', '.');
  if (word.starts_with('+')) word.erase(0, 1);
  if (word.starts_with('.') || word.starts_with("-.")) word.insert(word.find('.'), "0");
  return std::isfinite(parse_double(word).value_or(NAN)) ? word : "";
}

/// Consumes a vertex's three coordinates from the front of `line`.
std::string sanitize_vertex(std::string_view& line, const std::string& name) {
  std::string clean;
  for (int axis = 0; axis < 3; ++axis) {
    const std::string_view word = pop_word(line);
    const std::string number = sanitize_number(word);
    if (number.empty()) {
      refuse(name, "has {} where a vertex needs a finite number, or is cut short; export it again",
             Value(std::string(word)).brief());
    }
    clean += ' ' + number;
  }
  return clean;
}

/// The optional RGB after an OBJ vertex. Empty if absent.
std::string sanitize_color(std::string_view line) {
  std::string clean;
  for (int channel = 0; channel < 3; ++channel) {
    const std::string number = sanitize_number(pop_word(line));
    if (number.empty()) return "";
    clean += ' ' + number;
  }
  return clean;
}

/// Marks the vertices that a face, line or point uses, and returns whether it is a complete face.
bool read_face(std::string_view line, std::vector<bool>& used) {
  std::vector<std::ptrdiff_t> slashes;
  for (auto word = pop_word(line); !word.empty() && word[0] != '#'; word = pop_word(line)) {
    const std::int64_t number = leading_number(word);
    const std::int64_t index = number < 0 ? std::ssize(used) + number : number - 1;
    if (index >= 0 && index < std::ssize(used)) used[index] = true;
    slashes.push_back(word.ends_with('/') ? -1 : std::ranges::count(word, '/'));
  }
  return slashes.size() >= 3 && slashes.front() == slashes.back();
}

/// OBJ has no counts and no terminator. A file with no final newline is treated as truncated if its
/// last line is a vertex or a partial face, or is a face while many vertices remain unused. With
/// a final newline, they may also be loose vertices, and so only draw a warning.
std::string sanitize_obj(std::string text, const std::string& name, FileWarnings& warnings) {
  for (std::size_t at = text.find("\\\n"); at != std::string::npos; at = text.find("\\\n", at)) {
    text.replace(at, 2, 2, ' ');
  }
  std::string clean;
  std::vector<bool> used;
  std::string_view tag;
  bool is_complete_face = false;
  bool has_colors = false;
  for (std::string_view rest = text; !rest.empty();) {
    std::string_view line = pop_line(rest);
    tag = pop_word(line);
    if (tag == "f" || tag == "l" || tag == "p") is_complete_face = read_face(line, used);
    clean.append(tag).append(tag == "v" ? sanitize_vertex(line, name) : line);
    if (tag == "v") {
      // Assimp wants a color on every vertex or on none.
      const std::string color = sanitize_color(line);
      if (used.empty()) has_colors = !color.empty();
      if (has_colors) clean += color.empty() ? " 1 1 1" : color;
      used.push_back(false);
    }
    clean += '\n';
  }
  constexpr std::ptrdiff_t kMaxUnusedVertices = 8;
  const std::ptrdiff_t unused = std::ranges::count(used, false);
  const bool is_truncated =
      tag == "f" ? !is_complete_face || unused > kMaxUnusedVertices : tag.starts_with('v');
  if (is_truncated && !text.ends_with('\n')) {
    refuse(name,
           "seems to be cut short in the middle of a line; if it is complete, end it with a line "
           "break");
  }
  if (unused > std::min(kMaxUnusedVertices, std::ssize(used) / 10)) {
    warnings.insert(fmt::format(
        "{}: no face uses {} of its {} vertices, so it may be cut short; export or copy it again, "
        "without loose vertices",
        name, format_count(unused), format_count(used.size())));
  }
  return clean;
}

std::string sanitize_ascii_stl(std::string_view text, const std::string& name) {
  std::string clean = "solid all\n";
  std::size_t corners = 0;
  bool is_ended = false;
  while (!text.empty()) {
    std::string_view line = pop_line(text);
    const std::string tag = lower_case(pop_word(line));
    if (!tag.empty())
      is_ended = tag == "endsolid" || (tag == "end" && lower_case(pop_word(line)) == "solid");
    if (tag != "vertex") continue;
    if (corners++ % 3 == 0) clean += "facet normal 0 0 0\nouter loop\n";
    clean += "vertex" + sanitize_vertex(line, name) +
             (corners % 3 == 0 ? "\nendloop\nendfacet\n" : "\n");
  }
  require_complete(is_ended && corners % 3 == 0, name,
                   "it has fewer triangles than it says, or no \"endsolid\"");
  return clean + "endsolid all\n";
}

/// A binary STL may also begin with "solid", so only its size tells it from text.
std::string sanitize_stl(std::string bytes, const std::string& name) {
  constexpr std::size_t kHeader = 84;
  constexpr std::size_t kFacet = 50;
  const std::size_t present = (std::max(bytes.size(), kHeader) - kHeader) / kFacet;
  if (present == 0 || uint32_at(bytes, 80) > present) {
    return sanitize_ascii_stl(platform::decode_text(std::move(bytes)).value_or(""), name);
  }
  // Some programs never go back to fill in the count.
  const auto count = static_cast<std::uint32_t>(
      bytes.size() == kHeader + kFacet * present ? present : uint32_at(bytes, 80));
  std::memcpy(&bytes[80], &count, sizeof count);
  bytes.resize(kHeader + kFacet * count);
  return bytes;
}

/// Checks that all the data that the header declares is present.
std::string sanitize_ply(std::string bytes, const std::string& name) {
  PlyFile file(std::move(bytes), name);
  for (const PlyFile::Element& element : file.elements()) file.skip(element);
  std::string clean = file.bytes();
  if (!file.is_binary() || file.elements().empty()) return clean;
  // Assimp skips line ends after the header, even if they are data. So the data is made to start
  // with another byte, as an element that it ignores.
  const std::size_t first_element = file.elements()[0].name.data() - file.bytes().data();
  clean.insert(file.header_size(), "x");
  clean.insert(clean.rfind('\n', first_element) + 1, "element edge 1\nproperty uchar padding\n");
  return clean;
}

/// Such as 7400 for FBX 7.4, or -1 if the file does not say.
std::int64_t fbx_version(std::string_view bytes, bool is_binary) {
  constexpr std::size_t kOffset = 23;
  if (is_binary) return bytes.size() < kOffset + 4 ? -1 : std::int64_t{uint32_at(bytes, kOffset)};
  constexpr std::string_view kKey = "FBXVersion:";
  const std::size_t at = bytes.find(kKey);
  if (at == std::string_view::npos) return -1;
  bytes.remove_prefix(at + kKey.size());
  return leading_number(pop_word(bytes));
}

/// Binary FBX ends with a magic footer. In ASCII FBX, every brace must close.
void check_fbx(std::string_view bytes, const std::string& name) {
  const bool is_binary = bytes.starts_with("Kaydara FBX Binary");
  if (const std::int64_t version = fbx_version(bytes, is_binary);
      version >= 1000 && version < 7100) {
    refuse(
        name,
        "is FBX {}.{}, and Shoal reads 7.1 and later; export it as FBX 2011 or later, or as glTF",
        version / 1000, version % 1000 / 100);
  }
  const std::string_view tail =
      bytes.substr(bytes.size() - std::min<std::size_t>(bytes.size(), 256));
  require_complete(is_binary ? tail.find("\xF8\x5A\x8C\x6A\xDE\xF5\xD9\x7E") != std::string::npos
                             : std::ranges::count(bytes, '{') <= std::ranges::count(bytes, '}'),
                   name, "its end is missing");
}

}  // namespace

std::string sanitize_model_file(std::string bytes, std::string_view extension,
                                const std::string& name, FileWarnings& warnings) {
  if (extension == ".stl") return sanitize_stl(std::move(bytes), name);
  if (extension == ".ply") return sanitize_ply(std::move(bytes), name);
  if (extension == ".fbx") check_fbx(bytes, name);
  if (extension == ".obj") {
    std::optional<std::string> text = platform::decode_text(std::move(bytes));
    if (!text) refuse(name, "is not a text file; save it as UTF-8");
    return sanitize_obj(std::move(*text), name, warnings);
  }
  return bytes;
}

}  // namespace shoal::io
