#include "io/assets/figure_file.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "visual/baking/baking.hpp"
#include "visual/baking/fitting.hpp"
#include "visual/baking/levels.hpp"
#include "io/assets/textures.hpp"
#include "io/assets/vetting.hpp"
#include "core/base/text.hpp"

namespace shoal::core {
namespace {

/// An all-white, untextured model takes the species color.
void tint_if_blank(Figure& figure) {
  const auto is_blank = [](const Figure::Paint& paint) {
    return paint.texture < 0 && paint.color == Figure::Paint().color;
  };
  if (!std::ranges::all_of(figure.paints, is_blank)) return;
  for (Figure::Paint& paint : figure.paints) paint.tint = 255;
}

std::string describe_motion(const Rig& rig, double seconds, double wiggle) {
  if (seconds == 0) return wiggle > 0 ? "a wiggle" : "no motion";
  return fmt::format("the clip {} ({:.3g} s){}", quote(rig.clip.value_or("")), seconds,
                     wiggle > 0 ? " and a wiggle" : "");
}

}  // namespace

Figure read_figure_file(const FigureSource& source) {
  const Rig rig = is_gltf(source.file) ? read_gltf_rig(source) : read_assimp_rig(source);
  // `clip = ""` requests the rest pose, so it gets no default wiggle.
  const double wiggle_if_still = source.wiggle.value_or(source.clip == "" ? 0 : kUsualWiggle);
  auto [figure, seconds, drift] = bake(rig, wiggle_if_still > 0);
  hold_in_place(figure, drift);
  fit(figure, source, rig.up);
  figure.textures = decode_textures(rig);
  tint_if_blank(figure);
  add_levels(figure);

  const double wiggle = seconds > 0 ? source.wiggle.value_or(0) : wiggle_if_still;
  if (wiggle > 0) add_wiggle(figure, wiggle);
  figure.motion = describe_motion(rig, seconds, wiggle);
  return std::move(figure);
}

}  // namespace shoal::core
