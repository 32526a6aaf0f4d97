#include "assets/completeness.hpp"

#include <algorithm>
#include <charconv>
#include <cstring>
#include <map>
#include <vector>

#include "base/error.hpp"
#include "base/input_file.hpp"
#include "base/text.hpp"

namespace shoal::core {
namespace {

constexpr std::string_view kSpace = " \t\r\n";

void require_whole(bool whole, const std::string& name, std::string_view sign) {
  if (!whole) refuse(name, "is cut short or damaged ({}); export or copy it again", sign);
}

/// Takes the next word off the front of `text`. Empty at its end.
std::string_view take_word(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_not_of(kSpace), text.size()));
  const std::string_view word = text.substr(0, text.find_first_of(kSpace));
  text.remove_prefix(word.size());
  return word;
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

std::int64_t leading_number(std::string_view word) {
  std::int64_t number = -1;
  std::from_chars(word.begin(), word.end(), number);
  return number;
}

std::uint64_t unsigned_at(std::string_view bytes, std::size_t size, bool big_endian = false) {
  std::uint64_t number = 0;
  for (std::size_t k = 0; k < size; ++k) {
    number = number << 8U | static_cast<unsigned char>(bytes[big_endian ? k : size - 1 - k]);
  }
  return number;
}

/// OBJ has no count and no closing word. A file that ends within a line is taken as cut if that
/// line is not a whole face, or if no face has yet come to some of the vertices.
void check_obj(std::string_view text, const std::string& name) {
  if (text.ends_with('\n')) return;
  std::vector<bool> used;
  bool is_whole = true;
  while (!text.empty()) {
    std::string_view line = take_line(text);
    const std::string_view tag = take_word(line);
    is_whole = !tag.starts_with('v');
    if (tag == "v") used.push_back(false);
    if (tag != "f") continue;
    std::vector<std::ptrdiff_t> slashes;
    for (auto word = take_word(line); !word.empty() && word[0] != '#'; word = take_word(line)) {
      const std::int64_t number = leading_number(word);
      const std::int64_t index = number < 0 ? std::ssize(used) + number : number - 1;
      if (index >= 0 && index < std::ssize(used)) used[index] = true;
      slashes.push_back(word.ends_with('/') ? -1 : std::ranges::count(word, '/'));
    }
    is_whole = slashes.size() >= 3 && slashes.front() == slashes.back();
  }
  require_whole(is_whole && std::ranges::count(used, false) == 0, name,
                "it ends in the middle of a line");
}

/// A binary STL may also begin with "solid", so only its size tells it from text.
std::string whole_stl(std::string bytes, const std::string& name) {
  constexpr std::size_t kHeader = 84;
  if (bytes.size() >= kHeader) {
    const std::size_t size = kHeader + 50 * unsigned_at(std::string_view(bytes).substr(80), 4);
    if (size <= bytes.size() && size > kHeader) return bytes.substr(0, size);
  }
  const std::string text = decode_text(std::move(bytes)).value_or("");
  const std::size_t end = text.rfind("endsolid");
  require_whole(end != std::string::npos &&
                    text.find("facet", text.find('\n', end)) == std::string::npos &&
                    text.find("solid", text.find('\n', end)) == std::string::npos,
                name, "it has fewer triangles than it says, or no \"endsolid\"");
  return text + '\n';
}

/// Reads a PLY header, and steps over all the data that it promises.
class PlyWalk {
 public:
  PlyWalk(std::string_view bytes, const std::string& name) : rest_(bytes), name_(name) {
    require_whole(rest_.starts_with("ply"), name_, "it does not begin with \"ply\"");
    while (read_header_line(take_line(rest_))) {
      require_whole(!rest_.empty(), name_, "its header has no end");
    }
    for (const Element& element : elements_) {
      require_whole(element.count == 0 || !element.properties.empty(), name_, "an element is bare");
      for (std::int64_t k = 0; k < element.count; ++k) {
        for (const Property& property : element.properties) step_over(property);
      }
    }
  }

 private:
  struct Property {
    std::size_t length_size;  ///< 0 unless it is a list
    std::size_t size;
  };
  struct Element {
    std::int64_t count;
    std::vector<Property> properties;
  };

  [[nodiscard]] std::size_t size_of(std::string_view type) const {
    static const std::map<std::string_view, std::size_t> sizes = {
        {"char", 1},  {"uchar", 1},   {"int8", 1},   {"uint8", 1},  {"short", 2}, {"ushort", 2},
        {"int16", 2}, {"uint16", 2},  {"int", 4},    {"uint", 4},   {"int32", 4}, {"uint32", 4},
        {"float", 4}, {"float32", 4}, {"double", 8}, {"float64", 8}};
    require_whole(sizes.contains(type), name_, "a property has an unknown type");
    return sizes.at(type);
  }

  /// Returns false after the last.
  bool read_header_line(std::string_view line) {
    const std::string_view tag = take_word(line);
    const std::string_view first = take_word(line);
    if (tag == "format") format_ = first;
    if (tag == "element") {
      elements_.push_back({leading_number(take_word(line))});
      require_whole(elements_.back().count >= 0, name_, "an element has no count");
    }
    if (tag == "property") {
      require_whole(!elements_.empty(), name_, "a property has no element");
      const std::size_t length_size = first == "list" ? size_of(take_word(line)) : 0;
      elements_.back().properties.push_back(
          {length_size, size_of(first == "list" ? take_word(line) : first)});
    }
    return tag != "end_header";
  }

  /// Returns the value, as far as it is a count.
  std::uint64_t take(std::size_t size) {
    constexpr std::string_view kSign = "it has fewer vertices or faces than its header says";
    if (format_ == "ascii") {
      const std::string_view word = take_word(rest_);
      require_whole(!word.empty(), name_, kSign);
      return leading_number(word);
    }
    require_whole(size <= rest_.size(), name_, kSign);
    const std::uint64_t number = unsigned_at(rest_, size, format_ == "binary_big_endian");
    rest_.remove_prefix(size);
    return number;
  }

  void step_over(const Property& property) {
    for (auto n = property.length_size == 0 ? 1 : take(property.length_size); n > 0; --n) {
      take(property.size);
    }
  }

  std::string_view rest_;
  const std::string& name_;
  std::string_view format_;
  std::vector<Element> elements_;
};

/// Binary FBX ends with a fixed mark. In the text form, every brace must close.
void check_fbx(std::string_view bytes, const std::string& name) {
  const bool is_binary = bytes.starts_with("Kaydara FBX Binary");
  const std::string_view tail =
      bytes.substr(bytes.size() - std::min<std::size_t>(bytes.size(), 256));
  require_whole(is_binary ? tail.find("\xF8\x5A\x8C\x6A\xDE\xF5\xD9\x7E") != std::string::npos
                          : std::ranges::count(bytes, '{') <= std::ranges::count(bytes, '}'),
                name, "its end is missing");
}

}  // namespace

std::string whole_mesh_file(std::string bytes, std::string_view extension,
                            const std::string& name) {
  if (bytes.empty()) refuse(name, "is empty; export or copy it again");
  if (extension == ".stl") return whole_stl(std::move(bytes), name);
  if (extension == ".fbx") check_fbx(bytes, name);
  if (extension == ".glb") {
    require_whole(bytes.size() >= 20 && unsigned_at(bytes.substr(8, 4), 4) <= bytes.size(), name,
                  "it is shorter than its header says");
  }
  const bool is_binary_ply = bytes.substr(0, 200).find("format binary") != std::string::npos;
  if (extension == ".obj" || (extension == ".ply" && !is_binary_ply)) {
    std::optional<std::string> text = decode_text(std::move(bytes));
    require_whole(text.has_value(), name, "it is not text");
    if (extension == ".obj") check_obj(*text, name);
    bytes = std::move(*text) + '\n';
  }
  if (extension == ".ply") static_cast<void>(PlyWalk(bytes, name));
  return bytes;
}

}  // namespace shoal::core
