#include "io/import/bare_matrix.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "core/base/text.hpp"
#include "io/import/matrix_table.hpp"
#include "io/import/scene_text.hpp"

namespace shoal::io {
namespace {

using scene_text::line;

constexpr std::size_t kParticles = 6000;
constexpr double kMaxTypicalEntry = 3;

/// A species named after a color gets that color.
std::string color_line(const std::string& name) {
  static const std::map<std::string, std::string> colors = {
      {"red", "#ff5d5d"},  {"orange", "#ff9a3c"}, {"yellow", "#ffd24a"},  {"green", "#56e39f"},
      {"cyan", "#4fe3f0"}, {"blue", "#4fa3ff"},   {"purple", "#a97dff"},  {"violet", "#c77dff"},
      {"pink", "#ff9ecb"}, {"white", "#f5f5f5"},  {"magenta", "#ff5de0"}, {"grey", "#9aa0a8"},
      {"gray", "#9aa0a8"}};
  const auto found = colors.find(lower_case(name));
  return found == colors.end() ? "" : line("color", quote(found->second));
}

std::string species_tables(const MatrixTable& table) {
  const std::size_t kinds = table.matrix.rows();
  constexpr std::string_view kBody = "drag = 10\nradius = 0.035\n";
  if (table.names.empty()) {
    return fmt::format("[[species]]\nname = \"particle\"\ncount = {}\n{}{}\n", kParticles,
                       line("kinds", std::to_string(kinds), "one for each row"), kBody);
  }
  std::string out;
  for (const std::string& name : table.names) {
    out += fmt::format("[[species]]\nname = {}\ncount = {}\n{}{}\n", quote(name),
                       kParticles / kinds, kBody, color_line(name));
  }
  return out;
}

}  // namespace

std::string import_bare_matrix(const Sheet& sheet) {
  const MatrixTable table = read_matrix_table(sheet);
  std::vector<std::string> notes = {
      "Approximated: a matrix does not say which law it was made for, and gives other creatures "
      "under another. This is Tom Mohr's, with lengths in radii. For tyFlow's, set core_shape = "
      "\"inverse\".",
      "The world, the counts and the drag are Shoal's choice."};
  notes.insert(notes.end(), table.notes.begin(), table.notes.end());

  // Warn rather than rescale: the factor would be a guess, and the matrix is the user's only input.
  const auto is_large = [](double cell) { return std::abs(cell) > kMaxTypicalEntry; };
  if (std::ranges::any_of(table.matrix.cells(), is_large)) {
    notes.emplace_back(
        "The law expects numbers from -1 to 1, and these go far beyond. If the particles boil or "
        "shrink to points, scale the matrix down.");
  }

  return fmt::format(
      R"({opening}
[world]
dimensions = 2
size = [32, 18]
boundary = "wrap"

[time]
step = 0.02
speed = 2.4              # four steps to a frame, at 30 frames a second
duration = 36

{species}[[behavior]]
type = "life"
radius = 1
core = 0.3               # closer than this fraction of the radius, all repel
core_shape = "linear"
strength = 1.103331
# A row is how that species reacts to each one. Positive attracts.
{matrix}
{look})",
      fmt::arg("opening",
               scene_text::header_comment("A Particle Life matrix", sheet.source, notes)),
      fmt::arg("species", species_tables(table)),
      fmt::arg("matrix", scene_text::matrix("matrix", table.matrix)),
      fmt::arg("look", scene_text::kLook));
}

}  // namespace shoal::io
