// For each species in turn, a preset has four powers and then four radii. The four counts and the
// viscosity follow. In each frame, for each species t that acts on it, a particle takes
//
//     v ← (1 − viscosity)·(v + (power/100)·Σ û over t within the radius),   p ← p + v
//
// Here each of those moves is a step, and a pixel is a meter.
#include "io/import/ahmad_preset.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/scene/scene_keys.hpp"
#include "io/import/scene_text.hpp"
#include "io/stream/table_reader.hpp"

namespace shoal::io {
namespace {

constexpr std::size_t kPresetSpecies = 4;
constexpr std::size_t kNumbers = 2 * kPresetSpecies * kPresetSpecies + kPresetSpecies + 1;
constexpr std::array<std::string_view, kPresetSpecies> kNames = {"green", "red", "white", "blue"};
constexpr std::array<std::string_view, kPresetSpecies> kColors = {"#64fa0a", "#fa0a64", "#fafafa",
                                                                  "#6464fa"};
/// The default step rate, which gives four moves per output frame at the default frame rate.
constexpr double kMovesPerSecond = 120;

struct Preset {
  Matrix powers{kPresetSpecies, kPresetSpecies};
  Matrix radii{kPresetSpecies, kPresetSpecies};
  std::array<std::int64_t, kPresetSpecies> counts{};
  double viscosity = 0;
};

void require_complete(const Sheet& sheet, std::string_view text) {
  const Sheet::Row& row = sheet.block[0];
  if (row.cells.size() != kNumbers) {
    refuse(sheet.origin(row),
           "this is one row of {}, and a preset of Hunar Ahmad's has {}, so it is {}of another "
           "layout; if it is a matrix, give it a line for each row",
           pluralize(row.cells.size(), "value"), kNumbers,
           row.cells.size() < kNumbers ? "cut short or " : "");
  }
  for (const auto* others : {&sheet.above, &sheet.below}) {
    for (const Sheet::Row& other : *others) {
      if (!std::ranges::all_of(other.cells, is_number_cell)) continue;
      refuse(sheet.origin(other),
             "a preset of Hunar Ahmad's is one line of numbers, and this is a second, so it is of "
             "another layout; check that it is the right file");
    }
  }
  // Ahmad's program ends each number with a space, so truncation within the last is detectable.
  if (sheet.separator == ' ' && sheet.below.empty() && text.ends_with(row.cells.back())) {
    refuse(sheet.origin(row),
           "the last number, {}, may be cut short; if it is complete, put a space or a line end "
           "after it",
           quote(row.cells.back()));
  }
}

Preset read_preset(const Sheet& sheet) {
  const Sheet::Row& row = sheet.block[0];
  CellParser numbers(sheet.separator);
  std::size_t index = 0;
  const auto next = [&](const std::string& what, Bounds bounds, bool is_integer = false) {
    const std::string& cell = row.cells[index++];
    const auto [number, remedy] = numbers.read(cell);
    const auto reject = [&](std::string_view advice) {
      refuse(sheet.origin(row),
             "number {} of a preset of Hunar Ahmad's is {}, and cannot be {}; {}", index, what,
             Value(cell).brief(), advice);
    };
    if (!remedy.empty()) reject(remedy);
    if (number < bounds.low || number > bounds.high ||
        (is_integer && number != std::floor(number))) {
      reject(fmt::format("use a {}number from {:.0f} to {:.0f}, or check the file's layout",
                         is_integer ? "whole " : "", bounds.low, bounds.high));
    }
    return number;
  };

  Preset preset;
  for (std::size_t s = 0; s < kPresetSpecies; ++s) {
    const auto pair = [&](std::string_view what, std::size_t t) {
      return fmt::format("the {} of {} towards {}", what, kNames[s], kNames[t]);
    };
    // The sliders in Ahmad's program stop at 100, but evolved powers drift past that.
    for (std::size_t t = 0; t < kPresetSpecies; ++t)
      preset.powers(s, t) = next(pair("power", t), {-1e4, 1e4});
    for (std::size_t t = 0; t < kPresetSpecies; ++t)
      preset.radii(s, t) = next(pair("radius", t), {0, 1e4});
  }
  for (std::size_t s = 0; s < kPresetSpecies; ++s) {
    preset.counts[s] = static_cast<std::int64_t>(
        next(fmt::format("the count of {}", kNames[s]),
             {0, static_cast<double>(kMaxAgents) / kPresetSpecies}, true));
  }
  preset.viscosity = next("the viscosity", kFraction);
  return preset;
}

std::string species_tables(const Preset& preset) {
  const std::string drag = scene_text::drag_from_retention(1 - preset.viscosity, kMovesPerSecond);
  const std::string reason =
      fmt::format("-{} ln(1 - his viscosity of {})", kMovesPerSecond, preset.viscosity);
  std::string out;
  for (std::size_t s = 0; s < kPresetSpecies; ++s) {
    out += fmt::format(R"([[species]]
name = "{}"
count = {}
{}bounce = 1
radius = 2
color = "{}"
spawn = {{ size = 800 }}

)",
                       kNames[s], preset.counts[s],
                       scene_text::line("drag", drag, s == 0 ? reason : ""), kColors[s]);
  }
  return out;
}

}  // namespace

std::string import_ahmad_preset(const Sheet& sheet, std::string_view text) {
  require_complete(sheet, text);
  const Preset preset = read_preset(sheet);
  const std::vector<std::string> notes = {
      "Lengths are his pixels. Four steps are one of his frames, and one frame of output.",
      "Approximated: he moves one species after another, in place, and each meets the four in an "
      "order of its own. Here all move at once, and meet them in the order below. Creatures keep "
      "their kind, but not their size, and dense ones may throb.",
      "Approximated: a particle that hits a wall rebounds within the move, where his stops at it.",
      "A preset holds no positions, so each world.seed grows another world."};
  const double strength = (1 - preset.viscosity) * kMovesPerSecond * kMovesPerSecond / 100;

  return fmt::format(
      R"({opening}
[world]
dimensions = 2
size = [1604, 904]       # his 1600 by 900, and room for a body all round
boundary = "walls"
seed = 1

[time]
duration = 20            # in steps of 1/120, on which the drag and the strength depend

{species}[[behavior]]
type = "life"
in_turn = true           # one species acts in each step; summing the four is another system
profile = "flat"
core = 0
{strength}# His powers and radii. A row is how that species reacts to each one. Positive attracts.
{powers}{radii}
{look})",
      fmt::arg("opening", scene_text::header_comment("A preset of Hunar Ahmad's Particle Life",
                                                     sheet.source, notes)),
      fmt::arg("species", species_tables(preset)),
      fmt::arg("strength", scene_text::line("strength",
                                            scene_text::strength_after_drag(
                                                strength,
                                                scene_text::drag_from_retention(
                                                    1 - preset.viscosity, kMovesPerSecond),
                                                1.0 / kMovesPerSecond),
                                            "(1 - viscosity) / 100 / step^2")),
      fmt::arg("powers", scene_text::matrix("matrix", preset.powers)),
      fmt::arg("radii", scene_text::matrix("radius", preset.radii)),
      fmt::arg("look", scene_text::kLook));
}

}  // namespace shoal::io
