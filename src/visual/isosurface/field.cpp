#include "visual/isosurface/field.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_set>

namespace shoal::core::skin {
namespace {

/// Its samples, OpenVDB's notes on them, and the vertices of a block of lone balls with the copies
/// that outputs make.
constexpr double kBytesPerBlock = 12e3;
/// Less than this is not worth asking the system about.
constexpr double kTrifle = 64e6;
/// A sample at 0 would put the vertices of several cells on one point, which readers would weld.
constexpr float kLeastLevel = 2e-3F;

float squared(float x) { return x * x; }

/// The fourth root undoes the weight's power, so the level is near enough to a distance for
/// straight lines between samples to find the skin.
float level_of(float weight) { return kFarOutside - std::sqrt(std::sqrt(weight)); }

/// The fourth root of a ball's weight is `peak - fall * d²`, where that is positive.
struct Falloff {
  explicit Falloff(const Ball& ball)
      : fall(1 / (squared(ball.reach) - squared(ball.radius))), peak(fall * squared(ball.reach)) {}

  float fall;
  float peak;
};

Cell corner_of(const Point& place, int side) {
  const auto part = [&](double x) { return side * static_cast<int>(std::floor(x / side)); };
  return {part(place.x), part(place.y), part(place.z)};
}

template <class Visit>
void for_each_block(const Ball& ball, const Visit& visit) {
  const Point center = to_point(ball.center);
  const Cell low = corner_of(center - Point(ball.reach), kBlockSide);
  const Cell high = corner_of(center + Point(ball.reach), kBlockSide);
  for (int x = low[0]; x <= high[0]; x += kBlockSide) {
    for (int y = low[1]; y <= high[1]; y += kBlockSide) {
      for (int z = low[2]; z <= high[2]; z += kBlockSide) {
        const Point offset = center - Point(x, y, z);
        const Point gap = offset - min(max(offset, Point()), Point(kBlockSide));
        if (dot(gap, gap) < squared(ball.reach)) visit(Cell{x, y, z});
      }
    }
  }
}

void add_weights(const Ball& ball, const Cell& block, Samples weights) {
  const Falloff falloff(ball);
  std::array<std::array<float, kBlockSide>, 3> drops;
  const std::array center = {ball.center.x, ball.center.y, ball.center.z};
  for (int axis = 0; axis < 3; ++axis) {
    for (int k = 0; k < kBlockSide; ++k) {
      drops[axis][k] = falloff.fall * squared(static_cast<float>(block[axis] + k) - center[axis]);
    }
  }
  for (int x = 0; x < kBlockSide; ++x) {
    if (drops[0][x] >= falloff.peak) continue;
    for (int y = 0; y < kBlockSide; ++y) {
      const float left = falloff.peak - drops[0][x] - drops[1][y];
      float* row = &weights[(x * kBlockSide + y) * kBlockSide];
#pragma GCC unroll 1  // or GCC unrolls the row, and then finds no loop to vectorize
      for (int z = 0; z < kBlockSide; ++z) {
        row[z] += squared(squared(std::max(left - drops[2][z], 0.0F)));
      }
    }
  }
}

}  // namespace

std::size_t Field::Hash::operator()(const Cell& cell) const {
  constexpr std::uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
  std::uint64_t hash = 0;
  for (const int part : cell) hash = (hash + static_cast<std::uint32_t>(part)) * kGoldenRatio;
  return hash;
}

Field::Field(std::vector<Ball> balls, const Extent& box, const std::function<void(double)>& require)
    : balls_(std::move(balls)), box_(box) {
  std::unordered_set<Cell, Hash> regions;
  double bytes = 0;
  double allowed = kTrifle;
  const auto allow = [&](double needed) {
    if (needed <= allowed) return;
    require(needed);
    allowed = 1.25 * needed;
  };
  for (std::uint32_t k = 0; k < balls_.size(); ++k) {
    has_excess_ = has_excess_ || balls_[k].excess > 0;
    // One ball may be enough to refuse, without listing its blocks.
    const double span = balls_[k].reach / kBlockSide;
    allow(4 * span * span * span * kBytesPerBlock);
    for_each_block(balls_[k], [&](const Cell& block) {
      std::vector<std::uint32_t>& near = near_[block];
      if (near.empty()) {
        blocks_.push_back(block);
        const Cell region = corner_of(Point(block[0], block[1], block[2]), kRegionSide);
        bytes += kBytesPerBlock + (regions.insert(region).second ? kBytesPerRegion : 0);
      }
      near.push_back(k);
      bytes += 2 * sizeof k;
      allow(bytes);
    });
  }
  if (bytes > kTrifle) require(bytes);
}

void Field::sample(std::size_t block, Samples samples) const {
  std::ranges::fill(samples, 0);
  for (const std::uint32_t k : near_.at(blocks_[block])) {
    add_weights(balls_[k], blocks_[block], samples);
  }
  for (float& sample : samples) {
    const float level = level_of(sample);
    sample = std::copysign(std::max(std::abs(level), kLeastLevel), level);
  }
  cut_off(blocks_[block], samples);
}

void Field::cut_off(const Cell& block, Samples samples) const {
  constexpr std::array kStrides = {kBlockSide * kBlockSide, kBlockSide, 1};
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
void Field::for_each_felt(Vec3 place, const Visit& visit) const {
  const auto near = near_.find(corner_of(to_point(place), kBlockSide));
  if (near == near_.end()) return;
  for (const std::uint32_t k : near->second) {
    const Ball& ball = balls_[k];
    const Point offset = to_point(place) - to_point(ball.center);
    if (dot(offset, offset) >= squared(ball.reach)) continue;
    const Falloff falloff(ball);
    visit(ball, offset, falloff.peak - falloff.fall * dot(offset, offset));
  }
}

Point Field::retreat(Vec3 place) const {
  if (!has_excess_) return {};
  double total = 0;
  double room = HUGE_VAL;  // before it would meet a ball of the true size
  Point way;
  for_each_felt(place, [&](const Ball& ball, const Point& offset, double root) {
    const double weight = (root * root) * (root * root);
    total += weight;
    if (ball.excess == 0) return;
    way = way - (weight * ball.excess) * offset;
    room = std::min(room, length(offset) - (1 - ball.excess) * ball.radius);
  });
  if (length(way) == 0 || room <= 0) return {};
  return std::min(1 / total, room / length(way)) * way;
}

Field::Probe Field::probe(Vec3 place) const {
  double total = 0;
  Point pull;
  Point velocity;
  Point color;
  for_each_felt(place, [&](const Ball& ball, const Point& offset, double root) {
    const double weight = (root * root) * (root * root);
    total += weight;
    pull = pull + (root * root * root * Falloff(ball).fall) * offset;
    velocity = velocity + weight * to_point(ball.velocity);
    color = color + weight * Point(ball.color[0], ball.color[1], ball.color[2]);
  });
  if (total == 0) return {};
  const auto channel = [&](double sum) {
    return static_cast<std::uint8_t>(std::lrint(sum / total));
  };
  return {.level = level_of(static_cast<float>(total)),
          .slope = (2 * std::sqrt(std::sqrt(total)) / total) * pull,
          .velocity = to_vec3((1 / total) * velocity),
          .color = {channel(color.x), channel(color.y), channel(color.z)}};
}

}  // namespace shoal::core::skin
