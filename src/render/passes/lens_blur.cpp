// Each row of a capsule is a span, which is added as differences at its two ends. A running sum
// along the row then fills it in, so a pixel costs as much as its capsule is high.
#include "render/passes/lens_blur.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <unordered_map>
#include <vector>

#include "render/passes/srgb_tables.hpp"

namespace shoal::render {
namespace {

constexpr int kBandRows = 24;
/// As fractions of the image's height.
constexpr float kLongestStreak = 0.5F;
constexpr float kWidestDefocus = 0.03F;

/// Blur is composited from near to far, so that a blurred background stays behind what is sharp.
enum Slice : std::uint8_t { kNear, kSharp, kFar, kSlices };

/// A pixel's blur, quantized by its square root, so that neighbors share kernels.
struct BlurKey {
  static constexpr float kSteps = 8;

  /// In pixels.
  static float decode(int level) {
    return static_cast<float>(level * std::abs(level)) / (kSteps * kSteps);
  }
  static int encode(float pixels) {
    return static_cast<int>(std::copysign(kSteps * std::sqrt(std::abs(pixels)) + 0.5F, pixels));
  }

  [[nodiscard]] bool is_small() const {
    return std::max<int>({std::abs(across), down, radius}) <= kSteps;
  }

  std::int16_t across = 0;
  std::int16_t down = 0;  ///< never negative
  std::int16_t radius = 0;
  std::int16_t slice = kSharp;
};

/// The differences that spread a unit of light over a capsule.
class Kernel {
 public:
  struct Span {
    std::array<int, 2> ends;
    std::array<float, 4> weights;  ///< at each end, and at the pixel after it
  };

  /// Its sizes give it the variances of a pixel, convolved with the path and with the disc.
  explicit Kernel(BlurKey key)
      : path_(BlurKey::decode(key.across), BlurKey::decode(key.down)),
        radius_(std::hypot(0.5F, BlurKey::decode(key.radius))) {
    const float size = std::hypot(path_.x, path_.y);
    path_ = size > 0 ? path_ / size : vec2(1, 0);
    half_length_ = std::hypot(size / 2, radius_) - radius_;
    reach = static_cast<int>(std::ceil(half_length_ * path_.y + radius_ - 0.5F));
    float area = 0;
    for (int row = -reach; row <= reach; ++row) area += add_row(static_cast<float>(row));
    for (Span& span : spans) {
      for (float& weight : span.weights) weight /= area;
    }
  }

  int reach;  ///< in rows, each way
  std::vector<Span> spans;

 private:
  /// NaN if the line at `y` misses the capsule.
  [[nodiscard]] float right_end(float y) const {
    const float along =
        std::clamp((y + radius_ * path_.x) / std::max(path_.y, 1e-6F), -half_length_, half_length_);
    const float beside = y - along * path_.y;
    return std::abs(beside) > radius_ * 1.0001F
               ? NAN
               : along * path_.x + std::sqrt(std::max(radius_ * radius_ - beside * beside, 0.0F));
  }

  /// Returns its area.
  float add_row(float middle) {
    vec2 ends(0);
    float lines = 0;
    for (const float offset : {-0.375F, -0.125F, 0.125F, 0.375F}) {
      const vec2 line(-right_end(-middle - offset), right_end(middle + offset));
      if (!(line.x <= line.y)) continue;
      ends += line;
      ++lines;
    }
    ends = ends / std::max(lines, 1.0F) + 0.5F;
    const vec2 whole = floor(ends);
    const vec2 part = ends - whole;
    spans.push_back(
        {{static_cast<int>(whole.x), static_cast<int>(whole.y)},
         {lines * (1 - part.x), lines * part.x, lines * (part.y - 1), -lines * part.y}});
    return lines * (ends.y - ends.x);
  }

  vec2 path_;
  float radius_;
  float half_length_;
};

/// The pixels of one row of a layer that have any light or coverage.
struct SourceRow {
  struct Pixel {
    vec4 color;
    BlurKey key;
    int x;
    float inverse_depth;
  };

  void add(int x, vec4 color, vec4 blur, const LensBlurConfig& config, float height) {
    vec3 size = blur.w > 0 ? vec3(blur) / blur.w : vec3(0);
    const float inverse_depth = size.z;
    size.z = config.defocus * (config.inverse_focus - inverse_depth);
    const float squared = size.x * size.x + size.y * size.y;
    const float longest = kLongestStreak * height;
    const float scale = (size.y < 0 ? -1.0F : 1.0F) *
                        (squared > longest * longest ? longest / std::sqrt(squared) : 1);
    const float radius = std::min(std::abs(size.z), kWidestDefocus * height);
    if (!(squared + radius < 1e12F)) return;
    const auto level = [](float length) {
      return static_cast<std::int16_t>(BlurKey::encode(length));
    };
    const Slice slice = radius < 1 ? kSharp : (size.z < 0 ? kNear : kFar);
    pixels.push_back({color,
                      {level(scale * size.x), level(scale * size.y), level(radius), slice},
                      x,
                      inverse_depth});
    reach = std::max(reach, 0.55F * scale * size.y + 1.1F * radius + 2);
  }

  std::vector<Pixel> pixels;
  float reach = 0;  ///< at least that of their kernels
};

vec4 read_halves(const std::uint8_t* bytes) {
  std::array<std::uint16_t, 4> halves{};
  std::memcpy(halves.data(), bytes, sizeof halves);
  vec4 numbers;
  for (int k = 0; k < 4; ++k) {
    numbers[k] = 0x1p112F *
                 std::bit_cast<float>((halves[k] & 0x8000U) << 16U | (halves[k] & 0x7FFFU) << 13U);
  }
  return numbers;
}

/// Sums a layer's light over a band of rows.
class BandAccumulator {
 public:
  explicit BandAccumulator(int width) : width_(width) {}

  /// `convert` gives what is spread in a pixel's place.
  template <class Convert = std::identity>
  void add_layer(std::span<const SourceRow> rows, int top, int bottom, Convert convert = {}) {
    for (int y = 0; y < std::ssize(rows); ++y) {
      if (static_cast<float>(std::max(top - y, y + 1 - bottom)) > rows[y].reach) continue;
      for (const SourceRow::Pixel& pixel : rows[y].pixels)
        spread(convert(pixel), y - top, bottom - top);
    }
  }

  /// Gives a row's colors, and clears it for the next band.
  void take_row(int row, std::span<vec4> colors) {
    std::ranges::fill(colors, vec4(0));
    for (std::vector<vec4>& slice : slices_) {
      if (slice.empty()) continue;
      vec4* differences = &slice[row * stride()];
      vec4 sum(0);
      for (int x = 0; x < width_; ++x) {
        sum += std::exchange(differences[x], vec4(0));
        // What is in front covers only what it must, so slices of one surface meet without a seam.
        colors[x] += std::min((1 - colors[x].a) / std::max(sum.a, 1e-6F), 1.0F) * sum;
      }
      differences[width_] = vec4(0);
    }
  }

 private:
  [[nodiscard]] std::size_t stride() const { return width_ + 1; }

  void spread(const SourceRow::Pixel& pixel, int row, int rows) {
    const auto key = std::bit_cast<std::uint64_t>(pixel.key);
    if (kernel_ == nullptr || key != last_key_) {
      kernel_ = &kernels_.try_emplace(key, pixel.key).first->second;
      last_key_ = key;
      slices_[pixel.key.slice].resize(kBandRows * stride());
    }
    const int reach = kernel_->reach;
    const vec4 color = pixel.color;
    for (int y = std::max(row - reach, 0); y < std::min(row + reach + 1, rows); ++y) {
      const Kernel::Span span = kernel_->spans[y - row + reach];
      vec4* differences = &slices_[pixel.key.slice][y * stride()];
      for (int k = 0; k < 4; ++k)
        differences[std::clamp(pixel.x + span.ends[k / 2] + k % 2, 0, width_)] +=
            span.weights[k] * color;
    }
  }

  int width_;
  std::array<std::vector<vec4>, kSlices> slices_;
  std::unordered_map<std::uint64_t, Kernel> kernels_;
  const Kernel* kernel_ = nullptr;
  std::uint64_t last_key_ = 0;
};

/// The fraction of a pixel that the blurred edge of something nearer leaves visible.
/// `moments` has the blurred base layer's inverse depth and its square, which give the depth and
/// the coverage of one occluder over the sharp base, as in a variance shadow map.
float visibility(vec4 moments, float base, float own) {
  const float mean = moments.x - moments.z * base;
  const float square = moments.y - 2 * base * moments.x + moments.z * base * base;
  if (!(mean > 0 && square > mean * (1.05F * own - base) && square > 0)) return 1;
  // It is cut off at the sharp outline, where the coverage is a half.
  return std::max(1 - 2 * mean * mean / square, 0.01F);
}

/// Calls `body(accumulators, top, bottom)` for each band of rows, in parallel.
template <class Body>
void for_each_band(ImageSize size, const ThreadPool& workers, Body body) {
  workers.for_ranges((size.height + kBandRows - 1) / kBandRows, 4, [&](IndexRange bands) {
    std::array<BandAccumulator, 2> accumulators = {BandAccumulator(size.width),
                                                   BandAccumulator(size.width)};
    for (std::size_t band = bands.begin; band < bands.end; ++band) {
      const int top = static_cast<int>(band) * kBandRows;
      body(accumulators, top, std::min(top + kBandRows, size.height));
    }
  });
}

/// Fades what lies behind the blurred edges of the base layer: the agents and, if it is opaque, its
/// own sharp parts, which would otherwise halve the edge's coverage at once.
void occlude(std::span<SourceRow> agents, std::span<SourceRow> base, ImageSize size, bool is_opaque,
             const ThreadPool& workers) {
  const auto to_moments = [](const SourceRow::Pixel& pixel) {
    const float inverse = pixel.inverse_depth;
    const BlurKey key{pixel.key.across, pixel.key.down, pixel.key.radius};
    return SourceRow::Pixel{{inverse, inverse * inverse, 1, 0}, key, pixel.x, inverse};
  };
  for_each_band(size, workers, [&](auto& accumulators, int top, int bottom) {
    accumulators[0].add_layer(base, top, bottom, to_moments);
    std::vector<vec4> moments(size.width);
    std::vector<float> sharp(size.width);
    for (int y = top; y < bottom; ++y) {
      accumulators[0].take_row(y - top, moments);
      for (SourceRow::Pixel& pixel : base[y].pixels) {
        sharp[pixel.x] = pixel.inverse_depth;
        if (!is_opaque || !pixel.key.is_small()) continue;
        pixel.color *= visibility(moments[pixel.x], pixel.inverse_depth, pixel.inverse_depth);
      }
      for (SourceRow::Pixel& pixel : agents[y].pixels)
        pixel.color *= visibility(moments[pixel.x], sharp[pixel.x], pixel.inverse_depth);
    }
  });
}

}  // namespace

void composite_with_lens_blur(std::span<const std::uint8_t> base_blur, LayerPixels agents,
                              const LensBlurConfig& config, Image& picture,
                              const ThreadPool& workers) {
  const SrgbTables& linear = srgb_tables();
  const std::size_t width = picture.width;
  const auto height = static_cast<float>(picture.height);
  std::vector<SourceRow> base_rows(picture.height);
  std::vector<SourceRow> agent_rows(picture.height);
  workers.for_each(picture.height, kBandRows, [&](std::size_t y) {
    base_rows[y].pixels.reserve(width);
    for (int x = 0; x < picture.width; ++x) {
      const std::size_t k = y * width + x;
      base_rows[y].add(x, linear.read(&picture.rgba[4 * k]), read_halves(&base_blur[8 * k]), config,
                       height);
      const std::size_t quad = 2 * (2 * y * width + x);
      if (is_quad_empty(&agents.color[4 * quad], 8 * width)) continue;
      const auto blur_at = [&](std::size_t offset) {
        return read_halves(&agents.blur[8 * (quad + offset)]);
      };
      agent_rows[y].add(x, read_quad(linear, &agents.color[4 * quad], 8 * width),
                        blur_at(0) + blur_at(1) + blur_at(2 * width) + blur_at(2 * width + 1),
                        config, height);
    }
  });

  const ImageSize size{picture.width, picture.height};
  if (config.has_occluders) occlude(agent_rows, base_rows, size, config.is_opaque, workers);
  for_each_band(size, workers, [&](auto& accumulators, int top, int bottom) {
    accumulators[0].add_layer(base_rows, top, bottom);
    accumulators[1].add_layer(agent_rows, top, bottom);
    std::vector<vec4> under(width);
    std::vector<vec4> over(width);
    for (int y = top; y < bottom; ++y) {
      accumulators[0].take_row(y - top, under);
      accumulators[1].take_row(y - top, over);
      for (std::size_t x = 0; x < width; ++x) {
        // An opaque base has gaps where something that hid it has moved away.
        const float fill = config.is_opaque ? 1 / std::max(under[x].a, 1e-4F) : 1;
        linear.write(over[x] + (1 - over[x].a) * fill * under[x],
                     &picture.rgba[4 * (y * width + x)]);
      }
    }
  });
}

}  // namespace shoal::render
