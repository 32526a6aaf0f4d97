#include "render/noise_texture.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <utility>
#include <vector>

#include "core/base/math/random.hpp"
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

  /// F1 and F2 of cellular noise (Worley 1996): the distances, in cells, to the two nearest
  /// jittered points.
  struct Nearest {
    float first = 9;
    float second = 9;
    float label = 0;  ///< a random number in [0, 1) for the nearest point
  };

  [[nodiscard]] Nearest nearest(vec2 place) const {
    const vec2 scaled = place * static_cast<float>(cells_);
    Nearest found;
    for (int k = 0; k < 9; ++k) {
      const int row = k / 3;
      const vec2 cell = floor(scaled) + vec2(k % 3 - 1, row - 1);
      const float away = distance(scaled, cell + 0.5F + 0.48F * at(cell));
      found.second = std::min(found.second, std::max(found.first, away));
      if (away < found.first) found = {away, found.second, glm::fract(97 * at(cell).x)};
    }
    return found;
  }

 private:
  [[nodiscard]] vec2 at(vec2 cell) const {
    const auto wrapped = [&](float x) { return (static_cast<int>(x) + cells_) % cells_; };
    return vectors_[wrapped(cell.y) * cells_ + wrapped(cell.x)];
  }

  int cells_;
  std::vector<vec2> vectors_;
};

/// Fractal Brownian motion, with wavelengths from a quarter of the texture down to four texels.
class Billows {
 public:
  Billows() {
    for (int cells = 4; cells <= NOISE_SIDE / 4; cells *= 2)
      octaves_.emplace_back(cells, "billows");
  }

  [[nodiscard]] float at(vec2 place, float persistence) const {
    float sum = 0;
    float weight = 1;
    for (const Lattice& octave : octaves_)
      sum += std::exchange(weight, weight * persistence) * octave.noise(place);
    return sum;
  }
  /// An offset for domain warping.
  [[nodiscard]] vec2 warp(vec2 place, std::size_t octave) const {
    return {octaves_[octave].noise(place), octaves_[octave].noise(fract(place + 0.375F))};
  }

 private:
  std::vector<Lattice> octaves_;
};

/// `channels` returns red and green for a position in the unit square.
template <class Channels>
void fill(std::span<std::uint8_t> rgba, const Workers& workers, float steepness,
          const Channels& channels) {
  constexpr std::size_t kSide = NOISE_SIDE;
  std::vector<vec2> texels(kSide * kSide);
  workers.for_each(texels.size(), kLightGrain, [&](std::size_t k) {
    texels[k] = channels(vec2(k % kSide, static_cast<int>(k / kSide)) / static_cast<float>(kSide));
  });
  for (std::size_t k = 0; k < texels.size(); ++k) {
    const vec2 beside(texels[k - k % kSide + (k + 1) % kSide].x,
                      texels[(k + kSide) % texels.size()].x);
    const uint packed = packUnorm4x8(vec4(texels[k], 0.5F + steepness * (texels[k].x - beside)));
    std::memcpy(&rgba[4 * k], &packed, sizeof packed);
  }
}

}  // namespace

void make_noise_texture(std::span<std::uint8_t> rgba, const Workers& workers) {
  const Billows billows;
  const Lattice web(9, "caustics");
  fill(rgba, workers, 15, [&](vec2 place) {
    const Lattice::Nearest cell = web.nearest(place + 0.07F * billows.warp(place, 1));
    return vec2(0.5F + 0.72F * billows.at(place, 0.56F), std::exp(7 * (cell.first - cell.second)));
  });
}

void make_rock_texture(std::span<std::uint8_t> rgba, const Workers& workers) {
  const Billows billows;
  const Lattice knobs(11, "knobs");
  const Lattice pores(56, "pores");
  fill(rgba, workers, 7, [&](vec2 place) {
    const Lattice::Nearest knob = knobs.nearest(place + 0.035F * billows.warp(place, 2));
    const float radius = 0.32F + 0.4F * glm::fract(7 * knob.label);
    const float inside = std::min(1 - knob.first / radius, 3 * (knob.second - knob.first));
    const float dome = inside > 0 ? std::sqrt(inside * (2 - inside)) : 0;
    const float pore = pores.nearest(place).first;
    return vec2(0.3F + 0.3F * billows.at(place, 0.72F) + dome * (0.55F - 0.22F * pore * pore),
                knob.label);
  });
}

}  // namespace shoal::core::render
