#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/number_type.hpp"
#include "layers.hpp"

namespace shoal::io {

/// A parsed PLY header and a cursor over the data. Throws InputError for truncated or damaged
/// input.
class PlyFile {
 public:
  struct Property {
    std::string_view name;
    NumberType type;
    std::optional<NumberType> length_type;  ///< if it is a list
  };
  struct Element {
    std::string_view name;
    std::uint64_t count;
    std::vector<Property> properties;
  };

  PlyFile(std::string bytes, std::string name);
  PlyFile(const PlyFile&) = delete;
  PlyFile& operator=(const PlyFile&) = delete;

  [[nodiscard]] bool is_binary() const { return order_.has_value(); }
  /// The whole file, as UTF-8 with plain line ends unless it is binary.
  [[nodiscard]] const std::string& bytes() const { return bytes_; }
  [[nodiscard]] std::size_t header_size() const { return header_size_; }
  [[nodiscard]] const std::vector<Element>& elements() const { return elements_; }
  /// What follows the word `comment` on each such line.
  [[nodiscard]] const std::vector<std::string_view>& comments() const { return comments_; }

  /// These advance the cursor.
  double read_number(NumberType type);
  void skip(const Property& property);
  void skip(const Element& element);

  /// These reject data that the header does not declare, which would otherwise be misread.
  void require_end_of_record() const;
  void require_end_of_file() const;

 private:
  void require(bool ok, std::string_view reason) const;
  [[nodiscard]] NumberType type_named(std::string_view name) const;
  bool read_header_line(std::string_view line);
  void read_format(std::string_view format);
  void read_element(std::string_view words);
  void read_property(std::string_view words);
  std::string_view next_token(NumberType type);

  std::string bytes_;
  std::string name_;
  std::string_view rest_;
  std::size_t header_size_ = 0;
  std::optional<std::endian> order_;  ///< empty for ASCII
  std::vector<Element> elements_;
  std::vector<std::string_view> comments_;
};

}  // namespace shoal::io
