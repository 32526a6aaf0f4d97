#include "io/import/scene_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "core/base/parameters/value.hpp"
#include "core/base/text.hpp"
#include "core/scene/scene.hpp"

namespace shoal::io::scene_text {
namespace {

std::string bullet(std::string_view text) {
  constexpr std::size_t kWidth = 96;
  std::string out;
  while (!text.empty()) {
    const std::size_t end = text.size() <= kWidth ? text.size() : text.rfind(' ', kWidth);
    out += fmt::format("# {} {}\n", out.empty() ? '-' : ' ', text.substr(0, end));
    text = trim(text.substr(std::min(end, text.size())));
  }
  return out;
}

}  // namespace

std::string header_comment(std::string_view what, const std::string& source,
                           const std::vector<std::string>& notes) {
  const std::string file = std::filesystem::path(source).filename().string();
  std::string out =
      fmt::format("# {}, imported from {}.\n#\n", what, is_utf8(file) ? quote(file) : "a file");
  for (const std::string& note : notes) out += bullet(note);
  return out + fmt::format("version = {}\n", kSceneVersion);
}

std::string line(std::string_view key, std::string_view value, std::string_view comment) {
  const std::string assignment = fmt::format("{} = {}", key, value);
  return comment.empty() ? assignment + '\n' : fmt::format("{:<24} # {}\n", assignment, comment);
}

std::string matrix(std::string_view key, const Matrix& matrix) {
  const auto cell = [&](std::size_t row, std::size_t column) {
    return Value(matrix(row, column)).to_toml();
  };
  std::vector<std::size_t> widths(matrix.columns());
  for (std::size_t row = 0; row < matrix.rows(); ++row) {
    for (std::size_t column = 0; column < matrix.columns(); ++column) {
      widths[column] = std::max(widths[column], cell(row, column).size());
    }
  }
  std::string out = fmt::format("{} = [\n", key);
  for (std::size_t row = 0; row < matrix.rows(); ++row) {
    for (std::size_t column = 0; column < matrix.columns(); ++column) {
      out += fmt::format("{}{:>{}}", column == 0 ? "  [" : ", ", cell(row, column), widths[column]);
    }
    out += "],\n";
  }
  return out + "]\n";
}

std::string rounded(double number) { return fmt::format("{:.7g}", number + 0.0); }

std::string drag_from_retention(double retention, double rate) {
  constexpr double kMinRetention = 1e-30;  // zero would need infinite drag
  return rounded(-rate * std::log(std::max(retention, kMinRetention)));
}

std::string strength_after_drag(double acceleration, std::string_view drag, double step) {
  const double exponent = parse_double(drag).value() * step;
  return rounded(exponent == 0 ? acceleration : acceleration * exponent / -std::expm1(-exponent));
}

}  // namespace shoal::io::scene_text
