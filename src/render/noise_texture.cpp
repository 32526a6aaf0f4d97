#include "render/noise_texture.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <vector>

#include "base/random.hpp"
#include "render/layout.hpp"

namespace shoal::core::render {
namespace {

/// A random vector at each corner of a grid that repeats over the unit square.
class Lattice {
 public:
  Lattice(int cells, std::string_view purpose) : cells_(cells) {
    Random random(RandomKey(cells, purpose), 0);
    for (int k = 0; k < cells * cells; ++k) vectors_.emplace_back(to_glm(random.in_ball(2)));
  }

  /// Gradient noise, within about -0.5 to 0.5.
  [[nodiscard]] float noise(vec2 place) const {
    const vec2 cell = floor(place * static_cast<float>(cells_));
    const vec2 within = place * static_cast<float>(cells_) - cell;
    const auto ramp = [&](float x, float y) {
      return dot(at(cell + vec2(x, y)), within - vec2(x, y));
    };
    const vec2 share = within * within * within * (10.0F + within * (6.0F * within - 15.0F));
    return glm::mix(glm::mix(ramp(0, 0), ramp(1, 0), share.x),
                    glm::mix(ramp(0, 1), ramp(1, 1), share.x), share.y);
  }

  /// How far the second nearest of its jittered points is beyond the nearest (Worley 1996).
  [[nodiscard]] float to_border(vec2 place) const {
    const vec2 scaled = place * static_cast<float>(cells_);
    float nearest = 9;
    float second = 9;
    for (int k = 0; k < 9; ++k) {
      const vec2 cell = floor(scaled) + vec2(k % 3 - 1, static_cast<int>(k / 3) - 1);
      const float away = distance(scaled, cell + 0.5F + 0.45F * at(cell));
      second = std::min(second, std::max(nearest, away));
      nearest = std::min(nearest, away);
    }
    return second - nearest;
  }

 private:
  [[nodiscard]] vec2 at(vec2 cell) const {
    const auto wrapped = [&](float x) { return (static_cast<int>(x) + cells_) % cells_; };
    return vectors_[wrapped(cell.y) * cells_ + wrapped(cell.x)];
  }

  int cells_;
  std::vector<vec2> vectors_;
};

}  // namespace

void make_noise_texture(std::span<std::uint8_t> rgba, const Workers& workers) {
  constexpr int kSide = NOISE_SIDE;
  std::vector<Lattice> octaves;
  for (int cells = 4; cells <= kSide / 4; cells *= 2) octaves.emplace_back(cells, "billows");
  const Lattice web(9, "caustics");
  const auto to_byte = [](float x) {
    return static_cast<std::uint8_t>(std::lround(255 * std::clamp(x, 0.0F, 1.0F)));
  };

  std::vector<float> heights(kSide * kSide);
  workers.for_each(heights.size(), kLightGrain, [&](std::size_t k) {
    const vec2 place = vec2(k % kSide, static_cast<int>(k / kSide)) / static_cast<float>(kSide);
    float weight = 1;
    for (const Lattice& octave : octaves) {
      heights[k] += weight * octave.noise(place);
      weight *= 0.56F;
    }
    const vec2 warp(octaves[1].noise(place), octaves[1].noise(fract(place + 0.375F)));
    rgba[4 * k] = to_byte(0.5F + 0.72F * heights[k]);
    rgba[4 * k + 1] = to_byte(std::exp(-7 * web.to_border(place + 0.07F * warp)));
  });
  for (std::size_t k = 0; k < heights.size(); ++k) {
    const std::size_t beside = k - k % kSide + (k + 1) % kSide;
    rgba[4 * k + 2] = to_byte(0.5F + 11 * (heights[k] - heights[beside]));
    rgba[4 * k + 3] = to_byte(0.5F + 11 * (heights[k] - heights[(k + kSide) % heights.size()]));
  }
}

}  // namespace shoal::core::render
