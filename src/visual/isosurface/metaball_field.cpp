#include "visual/isosurface/metaball_field.hpp"

#include <algorithm>
#include <cmath>
#include <span>

namespace shoal::visual::isosurface {
namespace {

/// For a block of lone balls: its samples, its cubes, and its vertices with the outputs' copies.
constexpr double kBytesPerBlock = 12e3;
/// Less than this is not worth asking the system about.
constexpr double kUncheckedBytes = 64e6;
/// A sample at 0 would put the vertices of several cells on one point, which readers would weld.
constexpr float kMinLevel = 2e-3F;

float squared(float x) { return x * x; }

/// The fourth root undoes the weight's power, so the level is close enough to a signed distance
/// for linear interpolation between samples. It is positive inside.
float level_of(float weight) { return kFarOutside + std::sqrt(std::sqrt(weight)); }

/// The fourth root of a ball's weight is `peak - rate * d²`, where that is positive.
struct Falloff {
  explicit Falloff(const Metaball& ball)
      : rate(1 / (squared(ball.reach) - squared(ball.radius))), peak(rate * squared(ball.reach)) {}

  float rate;
  float peak;
};

GridPoint block_at(const Vec3d& position) {
  const auto part = [](double x) {
    return kBlockSide * static_cast<int>(std::floor(x / kBlockSide));
  };
  return {part(position.x), part(position.y), part(position.z)};
}

/// Visits each block with a cube that the ball reaches.
template <class Visit>
void for_each_block(const Metaball& ball, const Visit& visit) {
  const Vec3d center = to_vec3d(ball.center);
  const GridPoint low = block_at(center - Vec3d(ball.reach));
  const GridPoint high = block_at(center + Vec3d(ball.reach));
  for (int x = low[0]; x <= high[0]; x += kBlockSide) {
    for (int y = low[1]; y <= high[1]; y += kBlockSide) {
      for (int z = low[2]; z <= high[2]; z += kBlockSide) {
        const Vec3d offset = center - Vec3d(x, y, z);
        const Vec3d gap = offset - min(max(offset, Vec3d()), Vec3d(kBlockSide));
        if (dot(gap, gap) < squared(ball.reach)) visit(GridPoint{x, y, z});
      }
    }
  }
}

void add_weights(const Metaball& ball, const GridPoint& block, BlockSamples& weights) {
  const Falloff falloff(ball);
  std::array<std::array<float, kBlockSide>, 3> drops;
  const std::array center = {ball.center.x, ball.center.y, ball.center.z};
  for (int axis = 0; axis < 3; ++axis) {
    for (int k = 0; k < kBlockSide; ++k) {
      drops[axis][k] = falloff.rate * squared(static_cast<float>(block[axis] + k) - center[axis]);
    }
  }
  for (int z = 0; z < kBlockSide; ++z) {
    if (drops[2][z] >= falloff.peak) continue;
    for (int y = 0; y < kBlockSide; ++y) {
      const float row_peak = falloff.peak - drops[2][z] - drops[1][y];
      float* row = &weights[(z * kBlockSide + y) * kBlockSide];
#pragma GCC unroll 1  // or GCC unrolls the row, and then finds no loop to vectorize
      for (int x = 0; x < kBlockSide; ++x) {
        row[x] += squared(squared(std::max(row_peak - drops[0][x], 0.0F)));
      }
    }
  }
}

}  // namespace

MetaballField::MetaballField(std::vector<Metaball> balls, const Aabb& box,
                             const std::function<void(double)>& check_memory)
    : balls_(std::move(balls)), box_(box) {
  double bytes = 0;
  double allowed = kUncheckedBytes;
  const auto reserve = [&](double needed) {
    if (needed <= allowed) return;
    check_memory(needed);
    allowed = 1.25 * needed;
  };
  for (std::uint32_t k = 0; k < balls_.size(); ++k) {
    has_excess_ = has_excess_ || balls_[k].excess > 0;
    // One ball may be enough to refuse, without listing its blocks.
    const double span = balls_[k].reach / kBlockSide;
    reserve(4 * span * span * span * kBytesPerBlock);
    for_each_block(balls_[k], [&](const GridPoint& block) {
      const std::size_t number = blocks_.insert(block);
      if (number == block_balls_.size()) {
        block_balls_.emplace_back();
        bytes += kBytesPerBlock;
      }
      block_balls_[number].push_back(k);
      bytes += 2 * sizeof k;
      reserve(bytes);
    });
  }
  if (bytes > kUncheckedBytes) check_memory(bytes);
}

void MetaballField::sample(std::size_t block, BlockSamples& samples) const {
  std::ranges::fill(samples, 0);
  // The balls are in id order, so those of one block are scattered in memory.
  constexpr std::size_t kPrefetchDistance = 4;
  const std::vector<std::uint32_t>& indices = block_balls_[block];
  for (std::size_t k = 0; k < indices.size(); ++k) {
    __builtin_prefetch(&balls_[indices[std::min(k + kPrefetchDistance, indices.size() - 1)]]);
    add_weights(balls_[indices[k]], blocks_[block], samples);
  }
  for (float& sample : samples) {
    const float level = level_of(sample);
    sample = std::copysign(std::max(std::abs(level), kMinLevel), level);
  }
  clip_to_box(blocks_[block], samples);
}

void MetaballField::clip_to_box(const GridPoint& block, BlockSamples& samples) const {
  constexpr std::array kStrides = {1, kBlockSide, kBlockSide * kBlockSide};
  for (int axis = 0; axis < 3; ++axis) {
    const auto is_within = [&](int k) {
      return block[axis] + k > box_.low[axis] && block[axis] + k < box_.high[axis];
    };
    if (is_within(0) && is_within(kBlockSide - 1)) continue;
    for (int k = 0; k < std::ssize(samples); ++k) {
      if (!is_within(k / kStrides[axis] % kBlockSide)) samples[k] = kFarOutside;
    }
  }
}

template <class Visit>
void MetaballField::for_each_in_reach(std::size_t block, Vec3 position, const Visit& visit) const {
  // Few of a block's balls reach any one point, so they are first listed without a branch.
  constexpr std::size_t kBatch = 64;
  const std::span<const std::uint32_t> indices = block_balls_[block];
  const Metaball* balls = balls_.data();
  for (std::size_t first = 0; first < indices.size(); first += kBatch) {
    std::array<const Metaball*, kBatch> near;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    std::size_t count = 0;
    for (const std::uint32_t k : indices.subspan(first, std::min(kBatch, indices.size() - first))) {
      const Vec3 center = balls[k].center;
      near[count] = &balls[k];
      count += squared(position.x - center.x) + squared(position.y - center.y) +
                           squared(position.z - center.z) <
                       squared(balls[k].reach)
                   ? 1
                   : 0;
    }
    for (const Metaball* ball : std::span(near.data(), count)) {
      const Vec3d offset = to_vec3d(position) - to_vec3d(ball->center);
      const Falloff falloff(*ball);
      visit(*ball, offset, std::max(falloff.peak - falloff.rate * dot(offset, offset), 0.0));
    }
  }
}

Vec3d MetaballField::shrink_offset(Vec3 position) const {
  if (!has_excess_) return {};
  const std::optional<std::size_t> block = blocks_.find(block_at(to_vec3d(position)));
  if (!block) return {};
  double total = 0;
  double clearance = HUGE_VAL;  // to the nearest ball of the true size
  Vec3d inward;
  for_each_in_reach(*block, position, [&](const Metaball& ball, const Vec3d& offset, double root) {
    const double weight = (root * root) * (root * root);
    total += weight;
    if (ball.excess == 0) return;
    inward = inward - (weight * ball.excess) * offset;
    clearance = std::min(clearance, length(offset) - (1 - ball.excess) * ball.radius);
  });
  if (length(inward) == 0 || clearance <= 0) return {};
  return std::min(1 / total, clearance / length(inward)) * inward;
}

MetaballField::Probe MetaballField::probe(std::size_t block, Vec3 position) const {
  double total = 0;
  Vec3d outward;
  Vec3d velocity;
  Vec3d color;
  for_each_in_reach(block, position, [&](const Metaball& ball, const Vec3d& offset, double root) {
    const double weight = (root * root) * (root * root);
    total += weight;
    outward = outward + (root * root * root * Falloff(ball).rate) * offset;
    velocity = velocity + weight * to_vec3d(ball.velocity);
    color = color + weight * Vec3d(ball.color[0], ball.color[1], ball.color[2]);
  });
  if (total == 0) return {};
  const auto channel = [&](double sum) {
    return static_cast<std::uint8_t>(std::lrint(sum / total));
  };
  return {.level = level_of(static_cast<float>(total)),
          .slope = (2 * std::sqrt(std::sqrt(total)) / total) * outward,
          .velocity = to_vec3((1 / total) * velocity),
          .color = {channel(color.x), channel(color.y), channel(color.z)}};
}

}  // namespace shoal::visual::isosurface
