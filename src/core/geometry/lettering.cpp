#include "core/geometry/lettering.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/text.hpp"
#include "core/base/tokenize.hpp"

namespace shoal::core {
namespace {

/// A space separates strokes. Each is a list of points, of one character for x and one for y. The
/// baseline is 0, small letters reach 6 and capitals 8, and "c", "b" and "a" are -1, -2 and -3.
/// After a tilde, the points between the ends are those of a quadratic B-spline.
struct Glyph {
  char character;
  std::string_view strokes;
};

constexpr Glyph kGlyphs[] = {
    {'!', "0803 0000"},
    {'"', "0806 2826"},
    {'#', "1028 4058 0666 0262"},
    {'$', "~6758080563601001 393c"},
    {'%', "0068 1717 5151"},
    {'&', "~601518484603004063"},
    {'\'', "0806"},
    {'(', "~2906022c"},
    {')', "~0926220c"},
    {'*', "2824 0745 4705"},
    {'+', "0464 3731"},
    {',', "110b"},
    {'-', "0343"},
    {'.', "0000"},
    {'/', "0c49"},
    {'0', "~285850000828"},
    {'1', "062820"},
    {'2', "~0718585500 0050"},
    {'3', "~0718585424 ~2454501001"},
    {'4', "40480262"},
    {'5', "580805 ~052555501001"},
    {'6', "~5848080402 ~020050550502"},
    {'7', "085820"},
    {'8', "~245458080424 ~245450000424"},
    {'9', "~0010505456 ~565808035356"},
    {':', "0000 0505"},
    {';', "110b 1515"},
    {'<', "570451"},
    {'=', "0555 0252"},
    {'>', "075401"},
    {'?', "~071858552523 2020"},
    {'@', "~55252252 ~5552828848080060"},
    {'A', "003860 1353"},
    {'B', "0800 ~0838585434 0434 ~3464603000"},
    {'C', "~675808005061"},
    {'D', "0800 ~082868602000"},
    {'E', "58080050 0444"},
    {'F', "580800 0444"},
    {'G', "~675808006063 3363"},
    {'H', "0800 6860 0464"},
    {'I', "0800"},
    {'J', "~4843400002"},
    {'K', "0800 5803 2560"},
    {'L', "080050"},
    {'M', "0008428880"},
    {'N', "00086068"},
    {'O', "~386860000838"},
    {'P', "0800 ~083868633303"},
    {'Q', "~386860000838 427c"},
    {'R', "0800 ~083868643404 3460"},
    {'S', "~6758080563601001"},
    {'T', "0868 3830"},
    {'U', "~080300606368"},
    {'V', "083068"},
    {'W', "0820466088"},
    {'X', "0860 6800"},
    {'Y', "083468 3430"},
    {'Z', "08680060"},
    {'\\', "094c"},
    {'_', "0c6c"},
    {'a', "~0516565350 ~531303004051"},
    {'b', "0800 ~051656501001"},
    {'c', "~554606004051"},
    {'d', "5850 ~554606004051"},
    {'e', "0353 ~535606004051"},
    {'f', "~48181510 0646"},
    {'g', "~56505a1a0b ~554606004051"},
    {'h', "0800 ~0516565350"},
    {'i', "0600 0909"},
    {'j', "~26202a0a 2929"},
    {'k', "0800 4602 2350"},
    {'l', "0800"},
    {'m', "0600 ~0516464340 ~4556868380"},
    {'n', "0600 ~0516565350"},
    {'o', "~265650000626"},
    {'p', "060a ~051656501001"},
    {'q', "565a ~554606004051"},
    {'r', "0600 ~030636"},
    {'s', "~4536060442401001"},
    {'t', "~18131040 0646"},
    {'u', "~0603004051 5650"},
    {'v', "063066"},
    {'w', "0620456086"},
    {'x', "0650 5600"},
    {'y', "0630 ~66302a0a"},
    {'z', "06560050"},
};

constexpr double kGridPerCapital = 8;
constexpr double kLetterGap = 0.2;
constexpr double kSpaceWidth = 0.35;
constexpr double kLineHeight = 1.55;

using Stroke = std::array<Vec3d, 2>;

const Glyph* find_glyph(char character) {
  const Glyph* found = std::ranges::find(kGlyphs, character, &Glyph::character);
  return found == std::end(kGlyphs) ? nullptr : found;
}

/// Chaikin's corner cutting, which converges to that spline.
std::vector<Vec3d> cut_corners(const std::vector<Vec3d>& points) {
  std::vector<Vec3d> cut = {points.front()};
  for (std::size_t k = 0; k + 1 < points.size(); ++k) {
    for (const double fraction : {0.25, 0.75})
      cut.push_back(points[k] + fraction * (points[k + 1] - points[k]));
  }
  cut.push_back(points.back());
  return cut;
}

std::vector<Vec3d> points_of(std::string_view stroke) {
  const bool is_curved = stroke.starts_with('~');
  const auto coordinate = [](char c) { return (c >= 'a' ? c - 'd' : c - '0') / kGridPerCapital; };
  std::vector<Vec3d> points;
  for (std::size_t k = is_curved ? 1 : 0; k + 1 < stroke.size(); k += 2)
    points.emplace_back(coordinate(stroke[k]), coordinate(stroke[k + 1]), 0);
  for (int round = 0; round < 3 && is_curved; ++round) points = cut_corners(points);
  return points;
}

/// Returns its width.
double add_glyph(const Glyph& glyph, const Vec3d& origin, std::vector<Stroke>& strokes) {
  double width = 0;
  for (std::string_view rest = glyph.strokes; !rest.empty();) {
    const std::string_view stroke = rest.substr(0, rest.find(' '));
    rest.remove_prefix(std::min(stroke.size() + 1, rest.size()));
    const std::vector<Vec3d> points = points_of(stroke);
    for (std::size_t k = 0; k + 1 < points.size(); ++k) {
      strokes.push_back({origin + points[k], origin + points[k + 1]});
      width = std::max({width, points[k].x, points[k + 1].x});
    }
  }
  return width;
}

void center_along(int axis, std::span<Stroke> strokes) {
  Aabb bounds;
  for (const Stroke& stroke : strokes) {
    for (const Vec3d& end : stroke) bounds.include(end);
  }
  for (Stroke& stroke : strokes) {
    for (Vec3d& end : stroke) end[axis] -= bounds.center()[axis];
  }
}

}  // namespace

std::string check_lettering(std::string_view text) {
  if (text.size() > kMaxLetteringBytes)
    return fmt::format("has more than {} characters; shorten it", format_count(kMaxLetteringBytes));
  constexpr std::string_view kBlanks = " \t\r\n";
  for (std::size_t k = 0; k < text.size(); ++k) {
    if (find_glyph(text[k]) != nullptr || kBlanks.find(text[k]) != std::string_view::npos) continue;
    std::size_t end = k + 1;
    while (end < text.size() && is_utf8_continuation(text[end])) ++end;
    return fmt::format(
        "has {}, which the font lacks; it has A to Z, a to z, digits and common "
        "punctuation. For more, give a mesh of the lettering as \"file\"",
        quote(text.substr(k, end - k)));
  }
  return text.find_first_not_of(kBlanks) == std::string_view::npos ? "is blank; write something"
                                                                   : "";
}

std::vector<Stroke> letter_strokes(std::string_view text, double thickness) {
  std::vector<Stroke> strokes;
  std::size_t line_start = 0;
  Vec3d pen;
  for (const char character : std::string(text) + '\n') {
    if (const Glyph* glyph = find_glyph(character)) {
      pen.x += add_glyph(*glyph, pen, strokes) + kLetterGap + thickness;
    } else if (character == '\n') {
      center_along(0, std::span(strokes).subspan(line_start));
      line_start = strokes.size();
      pen = {0, pen.y - kLineHeight - thickness, 0};
    } else {
      pen.x += kSpaceWidth;
    }
  }
  center_along(1, strokes);
  return strokes;
}

}  // namespace shoal::core
