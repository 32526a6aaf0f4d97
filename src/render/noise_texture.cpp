#include "render/noise_texture.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <utility>
#include <vector>

#include "core/base/math/random.hpp"
#include "render/render_types.hpp"

namespace shoal::render {
namespace {

/// A random vector at each corner of a grid that repeats over the unit square.
class NoiseLattice {
 public:
  NoiseLattice(int cells, std::string_view purpose) : cells_(cells) {
    Random random(RandomKey(cells, purpose), 0);
    for (int k = 0; k < cells * cells; ++k) vectors_.emplace_back(to_glm(random.in_ball(2)));
  }

  /// Gradient noise, within about -0.5 to 0.5.
  [[nodiscard]] float gradient_noise(vec2 uv) const {
    const vec2 cell = floor(uv * static_cast<float>(cells_));
    const vec2 within = uv * static_cast<float>(cells_) - cell;
    const auto ramp = [&](float x, float y) {
      return dot(at(cell + vec2(x, y)), within - vec2(x, y));
    };
    const vec2 fade = within * within * within * (10.0F + within * (6.0F * within - 15.0F));
    return glm::mix(glm::mix(ramp(0, 0), ramp(1, 0), fade.x),
                    glm::mix(ramp(0, 1), ramp(1, 1), fade.x), fade.y);
  }

  /// F1 and F2 of cellular noise (Worley 1996): the distances, in cells, to the two nearest
  /// jittered points.
  struct WorleySample {
    float f1 = 9;
    float f2 = 9;
    float label = 0;  ///< a random number in [0, 1) for the nearest point
  };

  [[nodiscard]] WorleySample worley(vec2 uv) const {
    const vec2 scaled = uv * static_cast<float>(cells_);
    WorleySample found;
    for (int k = 0; k < 9; ++k) {
      const int row = k / 3;
      const vec2 cell = floor(scaled) + vec2(k % 3 - 1, row - 1);
      const float dist = distance(scaled, cell + 0.5F + 0.48F * at(cell));
      found.f2 = std::min(found.f2, std::max(found.f1, dist));
      if (dist < found.f1) found = {dist, found.f2, glm::fract(97 * at(cell).x)};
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
class FractalNoise {
 public:
  FractalNoise() {
    for (int cells = 4; cells <= NOISE_SIZE / 4; cells *= 2)
      octaves_.emplace_back(cells, "billows");
  }

  [[nodiscard]] float at(vec2 uv, float persistence) const {
    float sum = 0;
    float weight = 1;
    for (const NoiseLattice& octave : octaves_)
      sum += std::exchange(weight, weight * persistence) * octave.gradient_noise(uv);
    return sum;
  }
  /// An offset for domain warping.
  [[nodiscard]] vec2 warp(vec2 uv, std::size_t octave) const {
    return {octaves_[octave].gradient_noise(uv),
            octaves_[octave].gradient_noise(fract(uv + 0.375F))};
  }

 private:
  std::vector<NoiseLattice> octaves_;
};

/// `channels` returns red and green for a position in the unit square.
template <class Channels>
void fill(std::span<std::uint8_t> rgba, const ThreadPool& workers, float steepness,
          const Channels& channels) {
  constexpr std::size_t kSide = NOISE_SIZE;
  std::vector<vec2> texels(kSide * kSide);
  workers.for_each(texels.size(), kLightGrain, [&](std::size_t k) {
    texels[k] = channels(vec2(k % kSide, static_cast<int>(k / kSide)) / static_cast<float>(kSide));
  });
  for (std::size_t k = 0; k < texels.size(); ++k) {
    const vec2 next(texels[k - k % kSide + (k + 1) % kSide].x,
                    texels[(k + kSide) % texels.size()].x);
    const uint packed = packUnorm4x8(vec4(texels[k], 0.5F + steepness * (texels[k].x - next)));
    std::memcpy(&rgba[4 * k], &packed, sizeof packed);
  }
}

}  // namespace

void make_noise_texture(std::span<std::uint8_t> rgba, const ThreadPool& workers) {
  const FractalNoise fbm;
  const NoiseLattice caustics(9, "caustics");
  fill(rgba, workers, 15, [&](vec2 uv) {
    const NoiseLattice::WorleySample cell = caustics.worley(uv + 0.07F * fbm.warp(uv, 1));
    return vec2(0.5F + 0.72F * fbm.at(uv, 0.56F), std::exp(7 * (cell.f1 - cell.f2)));
  });
}

void make_rock_texture(std::span<std::uint8_t> rgba, const ThreadPool& workers) {
  const FractalNoise fbm;
  const NoiseLattice crags(7, "crags");
  const NoiseLattice pores(48, "pores");
  fill(rgba, workers, 8, [&](vec2 uv) {
    const NoiseLattice::WorleySample crag =
        crags.worley(uv + 0.09F * fbm.warp(uv, 1) + 0.025F * fbm.warp(uv, 3));
    const NoiseLattice::WorleySample pore = pores.worley(uv + 0.008F * fbm.warp(uv, 4));
    const float patches = fbm.at(fract(vec2(uv.y, uv.x) + 0.3F), 0.72F);
    const float crack =
        std::exp(12 * (crag.f1 - crag.f2)) * glm::smoothstep(0.15F, -0.15F, patches);
    const float pit = std::max(1 - pore.f1 / (0.6F * pore.label * pore.label + 0.01F), 0.0F);
    return vec2(0.5F + 0.42F * fbm.at(uv, 0.74F) - 0.2F * crack - 0.3F * pit * pit,
                0.5F + 0.6F * patches);
  });
}

}  // namespace shoal::render
