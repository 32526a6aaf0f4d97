#include "io/fields/vector_grid_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "core/base/error.hpp"
#include "core/base/number_type.hpp"
#include "core/base/text.hpp"
#include "core/geometry/collision_types.hpp"
#include "io/import/zip_archive.hpp"
#include "platform/input_file.hpp"

namespace shoal::io {
namespace {

constexpr std::uintmax_t kMaxGridBytes = 2'000'000'000;
constexpr std::string_view kNpySignature = "\x93NUMPY";

VectorGrid make_grid(int dimensions, std::span<const double> cells, std::string_view source) {
  VectorGrid grid{.dimensions = dimensions};
  double count = 1;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double along = axis < cells.size() ? cells[axis] : 1;
    if (!(along >= 1) || along != std::floor(along))
      refuse(source, "has {:g} cells along {}; give it a whole number of 1 or more", along,
             "xyz"[axis]);
    count *= along;
    if (count > VectorGrid::kMaxCells)
      refuse(source, "has more than {} cells; use a coarser grid",
             format_count(VectorGrid::kMaxCells));
    grid.cells[axis] = static_cast<std::size_t>(along);
  }
  return grid;
}

std::size_t cell_count(const VectorGrid& grid) {
  return grid.cells[0] * grid.cells[1] * grid.cells[2];
}

Vec3 checked_cell(const Vec3d& vector, std::size_t cell, const VectorGrid& grid,
                  std::string_view source) {
  if (length(vector) <= 1e9) return to_vec3(vector);
  refuse(source, "has ({:g}, {:g}, {:g}) in cell ({}, {}, {}); use finite numbers, within 1e9",
         vector.x, vector.y, vector.z, cell % grid.cells[0], cell / grid.cells[0] % grid.cells[1],
         cell / grid.cells[0] / grid.cells[1]);
}

/// The header of a `.npy` file, which is a Python dictionary of three keys.
class NpyHeader {
 public:
  NpyHeader(std::string_view bytes, std::string_view source) : source_(source) {
    constexpr std::size_t kLengthAt = 8;
    require(bytes.size() >= kLengthAt + 4);
    const NumberType length{NumberType::kUnsigned, bytes[kNpySignature.size()] == 1 ? 2U : 4U};
    const std::size_t start = kLengthAt + length.size;
    const auto size = static_cast<std::size_t>(length.read(bytes.substr(kLengthAt)));
    require(size <= bytes.size() - start);
    text_ = bytes.substr(start, size);
    data = bytes.substr(start + size);
  }

  [[nodiscard]] bool is_fortran_order() const {
    return value_of("fortran_order").starts_with("True");
  }

  [[nodiscard]] std::vector<double> shape() const {
    std::string_view rest = value_of("shape");
    require(rest.starts_with('(') && rest.find(')') != std::string_view::npos);
    std::vector<double> sides;
    for (rest = rest.substr(1, rest.find(')') - 1); !trim(rest).empty();) {
      const std::string_view number = rest.substr(0, rest.find(','));
      const std::optional<double> side = parse_double(trim(number));
      require(side.has_value());
      sides.push_back(*side);
      rest.remove_prefix(std::min(number.size() + 1, rest.size()));
    }
    return sides;
  }

  [[nodiscard]] std::pair<NumberType, std::endian> type() const {
    const std::string_view code = value_of("descr").substr(0, 5);
    const std::size_t kind =
        code.size() == 5 && code[4] == code[0] ? std::string_view("iuf").find(code[2]) : 3;
    if (kind > 2 ||
        std::string_view(kind == 2 ? "248" : "1248").find(code[3]) == std::string_view::npos)
      refuse(source_, "does not hold plain real numbers; save it with astype(\"float32\")");
    return {{static_cast<NumberType::Kind>(kind), static_cast<std::size_t>(code[3] - '0')},
            code[1] == '>' ? std::endian::big : std::endian::little};
  }

  std::string_view data;

 private:
  void require(bool is_sound) const {
    if (!is_sound)
      refuse(source_, "its header is damaged or cut short; save it again with numpy.save");
  }

  [[nodiscard]] std::string_view value_of(std::string_view key) const {
    const std::size_t colon = text_.find(':', text_.find(key));
    require(colon != std::string_view::npos);
    return trim(text_.substr(colon + 1));
  }

  std::string_view source_;
  std::string_view text_;
};

VectorGrid parse_npy(std::string_view bytes, std::string_view source) {
  const NpyHeader header(bytes, source);
  const auto [type, order] = header.type();
  const std::vector<double> shape = header.shape();
  const int dimensions = static_cast<int>(shape.size()) - 1;
  if ((dimensions != 2 && dimensions != 3) || shape.back() != dimensions) {
    refuse(source,
           "has the shape ({:g}), which is no grid of vectors; give it the shape (x, y, z, 3), or "
           "(x, y, 2) in 2D",
           fmt::join(shape, ", "));
  }
  VectorGrid grid = make_grid(dimensions, std::span(shape).first(dimensions), source);
  const auto [nx, ny, nz] = grid.cells;
  const std::size_t cells = cell_count(grid);
  if (header.data.size() < cells * dimensions * type.size)
    refuse(source, "is cut short; save it again");

  const bool is_fortran = header.is_fortran_order();
  for (std::size_t cell = 0; cell < cells; ++cell) {
    const std::size_t in_c_order = (cell % nx * ny + cell / nx % ny) * nz + cell / nx / ny;
    Vec3d vector;
    for (int axis = 0; axis < dimensions; ++axis) {
      const std::size_t element = is_fortran ? axis * cells + cell : in_c_order * dimensions + axis;
      vector[axis] = type.read(header.data.substr(element * type.size), order);
    }
    grid.vectors.push_back(checked_cell(vector, cell, grid, source));
  }
  return grid;
}

/// Numbers between commas: the cells along each axis, the two corners, and then the vectors.
VectorGrid parse_fga(std::string_view text, const std::string& source) {
  constexpr std::string_view kSeparators = ", \t\n";
  std::size_t at = 0;
  const auto has_more = [&] {
    return (at = text.find_first_not_of(kSeparators, at)) != std::string_view::npos;
  };
  const auto next_vector = [&](std::string_view missing) {
    Vec3d vector;
    for (int axis = 0; axis < 3; ++axis) {
      if (!has_more()) refuse(source, "{}", missing);
      const std::string_view word = text.substr(at, text.find_first_of(kSeparators, at) - at);
      const std::optional<double> number = parse_double(word);
      if (!number) {
        refuse(fmt::format("{}:{}", source, std::ranges::count(text.substr(0, at), '\n') + 1),
               "{} is not a number; an FGA file has only numbers and commas",
               is_utf8(word.substr(0, 40)) ? quote(word.substr(0, 40)) : "this");
      }
      vector[axis] = *number;
      at += word.size();
    }
    return vector;
  };

  constexpr std::string_view kNoHeader =
      "lacks the nine numbers that start an FGA file: its cells, and two corners";
  const Vec3d cells = next_vector(kNoHeader);
  VectorGrid grid = make_grid(3, std::array{cells.x, cells.y, cells.z}, source);
  const Vec3d low = next_vector(kNoHeader);
  const Aabb& bounds = grid.bounds.emplace(Aabb{low, next_vector(kNoHeader)});
  const Vec3d size = bounds.size();
  if (!(length(low) + length(size) < 1e12 && size.x > 0 && size.y > 0 &&
        (size.z > 0 || cells.z == 1)))
    refuse(source, "its second corner must be above its first on every axis, and both finite");
  if (!(size.z > 0)) grid.bounds->high.z = low.z + std::min(size.x, size.y);

  const std::string expected =
      fmt::format("the {} of its {:g} by {:g} by {:g} cells; check its first line",
                  pluralize(cell_count(grid), "vector"), cells.x, cells.y, cells.z);
  const std::string too_few = "has fewer than " + expected;
  for (std::size_t cell = 0; cell < cell_count(grid); ++cell)
    grid.vectors.push_back(checked_cell(next_vector(too_few), cell, grid, source));
  if (has_more()) refuse(source, "has more than {}", expected);
  return grid;
}

}  // namespace

VectorGrid parse_vector_grid(std::string bytes, const std::string& source) {
  if (bytes.starts_with(kNpySignature)) return parse_npy(bytes, source);
  if (is_zip(bytes)) refuse(source, "is an archive of arrays; save the one grid with numpy.save");
  const std::optional<std::string> text = platform::decode_text(std::move(bytes));
  if (!text) refuse(source, "is neither a NumPy array nor an FGA file in UTF-8; save it as one");
  return parse_fga(*text, source);
}

VectorGrid read_vector_grid(const std::filesystem::path& path) {
  return parse_vector_grid(platform::read_bytes(path, kMaxGridBytes), path.string());
}

}  // namespace shoal::io
