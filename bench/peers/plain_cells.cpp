// A cell list in plain C++, as most hand-written simulations have: an array of agents, sorted by
// cell at each step, and a loop over the adjacent cells. plain_cells.py builds and calls it.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

namespace {

struct Vec {
  float x, y, z;
};

Vec operator+(Vec a, Vec b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
Vec operator-(Vec a, Vec b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
Vec operator*(float s, Vec v) { return {s * v.x, s * v.y, s * v.z}; }
float squared(Vec v) { return v.x * v.x + v.y * v.y + v.z * v.z; }
float length(Vec v) { return std::sqrt(squared(v)); }

struct Agent {
  Vec position, velocity, heading;
  std::int32_t species, id;
};

class Cells {
 public:
  /// Counting-sorts the agents by cell.
  Cells(std::span<Agent> agents, int dimensions, float side)
      : agents_(agents),
        side_(side),
        across_(static_cast<int>(side)),
        deep_(dimensions == 3 ? across_ : 1),
        starts_(across_ * across_ * deep_ + 2) {
    const std::vector<Agent> unsorted(agents.begin(), agents.end());
    for (const Agent& agent : unsorted) ++starts_[key(cell_of(agent.position)) + 2];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for (const Agent& agent : unsorted) agents[starts_[key(cell_of(agent.position)) + 1]++] = agent;
  }

  /// Calls `visit(neighbor, offset, squared distance)` for each other agent within 1 of `at`.
  template <class Visit>
  void for_neighbors(Vec at, const Visit& visit) const {
    const auto [x, y, z] = cell_of(at);
    const int depth = deep_ > 1 ? 1 : 0;
    for (int k = z - depth; k <= z + depth; ++k) {
      for (int j = y - 1; j <= y + 1; ++j) {
        for (int i = x - 1; i <= x + 1; ++i) {
          Cell cell = {i, j, k};
          const Vec from = at - Vec{wrap(cell[0]), wrap(cell[1]), wrap(cell[2])};
          for (int n = starts_[key(cell)]; n < starts_[key(cell) + 1]; ++n) {
            const Vec offset = agents_[n].position - from;
            const float d2 = squared(offset);
            if (d2 < 1 && d2 > 0) visit(agents_[n], offset, d2);
          }
        }
      }
    }
  }

  void move(float dt) const {
    const auto inside = [&](float x) { return x - side_ * std::floor(x / side_ + 0.5F); };
    for (Agent& agent : agents_) {
      const Vec p = agent.position + dt * agent.velocity;
      agent.position = {inside(p.x), inside(p.y), inside(p.z)};
    }
  }

 private:
  using Cell = std::array<int, 3>;

  [[nodiscard]] Cell cell_of(Vec p) const {
    const auto along = [&](float x, int cells) {
      return std::min(static_cast<int>((x / side_ + 0.5F) * static_cast<float>(cells)), cells - 1);
    };
    return {along(p.x, across_), along(p.y, across_), along(p.z, deep_)};
  }
  [[nodiscard]] int key(Cell cell) const {
    return (cell[2] * across_ + cell[1]) * across_ + cell[0];
  }

  /// Wraps a cell coordinate into the box, and returns the offset of its periodic image.
  float wrap(int& coordinate) const {
    const int periods = coordinate < 0 ? -1 : static_cast<int>(coordinate >= across_);
    coordinate -= periods * across_;
    return static_cast<float>(periods) * side_;
  }

  std::span<Agent> agents_;
  float side_;
  int across_;
  int deep_;
  std::vector<int> starts_;
};

}  // namespace

extern "C" void step_life(void* data, int count, int dimensions, float side, float dt,
                          const float* matrix, int species, float core, float strength,
                          float drag) {
  const std::span agents(static_cast<Agent*>(data), count);
  const Cells cells(agents, dimensions, side);
  const float damping = std::exp(-drag * dt);
  const float impulse = strength * -std::expm1(-drag * dt) / drag;
  for (Agent& agent : agents) {
    Vec force{};
    cells.for_neighbors(agent.position, [&](const Agent& other, Vec offset, float d2) {
      const float d = std::sqrt(d2);
      const float tent = 1 - std::abs(2 * d - 1 - core) / (1 - core);
      const float f =
          d < core ? d / core - 1 : matrix[agent.species * species + other.species] * tent;
      force = force + (f / d) * offset;
    });
    agent.velocity = damping * agent.velocity + impulse * force;
  }
  cells.move(dt);
}

extern "C" void step_flock(void* data, int count, int dimensions, float side, float dt, float close,
                           float max_steer, float min_speed, float max_speed, float alignment,
                           float cohesion, float separation) {
  const std::span agents(static_cast<Agent*>(data), count);
  const Cells cells(agents, dimensions, side);
  for (Agent& agent : agents) agent.heading = (1 / length(agent.velocity)) * agent.velocity;
  for (Agent& agent : agents) {
    Vec headings{};
    Vec offsets{};
    Vec away{};
    cells.for_neighbors(agent.position, [&](const Agent& other, Vec offset, float d2) {
      headings = headings + other.heading;
      offsets = offsets + offset;
      if (d2 < close * close) away = away - (1 / d2) * offset;
    });
    const auto steer = [&](Vec desired) {
      if (squared(desired) == 0) return Vec{};
      const Vec change = (max_speed / length(desired)) * desired - agent.velocity;
      return std::min(1.0F, max_steer / length(change)) * change;
    };
    const Vec v = agent.velocity + dt * (alignment * steer(headings) + cohesion * steer(offsets) +
                                         separation * steer(away));
    agent.velocity = (std::clamp(length(v), min_speed, max_speed) / length(v)) * v;
  }
  cells.move(dt);
}
