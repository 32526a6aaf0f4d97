#include "support/embree_oracle.hpp"

#if __has_include(<embree4/rtcore.h>)
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif
#include <fmt/core.h>

#include <cmath>
#include <fstream>
#include <numbers>
#include <numeric>
#include <sstream>

#include "core/model/compile/obstacle_config.hpp"

namespace shoal::core::test {
namespace {

constexpr double kTurn = 2 * std::numbers::pi;

/// A surface of revolution about y. `profile(t)` gives the distance from the axis and the height.
template <class Profile>
std::vector<Corners> lathe(int rings, const Profile& profile) {
  const auto at = [&](int ring, int spoke) {
    const auto [out, up] = profile(static_cast<double>(ring) / rings);
    const double angle = kTurn * (spoke % rings) / rings;
    return to_vec3({out * std::cos(angle), up, out * std::sin(angle)});
  };
  std::vector<Corners> triangles;
  for (int i = 0; i < rings; ++i) {
    for (int j = 0; j < rings; ++j) {
      triangles.push_back({at(i, j), at(i, j + 1), at(i + 1, j)});
      triangles.push_back({at(i + 1, j), at(i, j + 1), at(i + 1, j + 1)});
    }
  }
  return triangles;
}

std::vector<Corners> capsule_triangles(double radius, double length, int rings) {
  return lathe(rings, [&](double t) {
    return std::pair(t == 1 ? 0 : radius * std::sin(t * kTurn / 2),
                     radius * std::cos(t * kTurn / 2) + (t < 0.5 ? length : -length) / 2);
  });
}

std::vector<Corners> triangles_of(const TriangleSoup& soup) {
  std::vector<Corners> triangles;
  for (const auto& [a, b, c] : soup.faces) {
    triangles.push_back({soup.vertices[a], soup.vertices[b], soup.vertices[c]});
  }
  return triangles;
}

/// The facets of a curved shape stay just inside its solid, so they cause no false crossings.
std::vector<Corners> local_triangles(const Table& table, const Scene& scene, const World& world) {
  const auto key = [&](const char* name) { return table.schema().key(name); };
  const std::string& shape = table.text(key("shape"));
  const bool contains = table.is_set(key("contains")) && table.flag(key("contains"));
  constexpr int kRings = 97;
  const double sag = contains ? 0.002 : -0.002;

  if (shape == "mesh") return read_obj(scene.folder() / table.text(key("file")));
  if (shape == "terrain") return triangles_of(make_terrain(terrain_of(table, world), ThreadPool()));
  if (shape == "box" || shape == "plane") {
    Vec3d size = table.find(key("size")) != nullptr ? table.point(key("size"), 3) : Vec3d(400);
    if (shape == "plane") size.y = 0;
    if (world.dimensions == 2) size.z = 10;
    return box_triangles(size);
  }
  const double radius = table.number(key("radius"));
  if (shape != "torus") {
    return capsule_triangles(radius * (1 + sag),
                             shape == "sphere" ? 0 : table.number(key("length")), kRings);
  }
  const double tube = table.number(key("thickness")) / 2 * (1 + sag) + radius * sag / 2;
  std::vector<Corners> triangles = lathe(kRings, [&](double t) {
    return std::pair(radius + tube * std::cos(t * kTurn), t == 1 ? 0 : tube * std::sin(t * kTurn));
  });
  for (Corners& corners : triangles) {
    for (Vec3& corner : corners) {
      if (world.dimensions == 2) std::swap(corner.y, corner.z);
    }
  }
  return triangles;
}

Vec3 to_world(Vec3 corner, const Table& table, const World& world) {
  const auto& keys = keys_of<ObstacleKeys>();
  Vec3d p = table.point(keys.scale, 3) * to_vec3d(corner);
  Vec3d degrees = table.point(keys.rotation, 3);
  if (table.value(keys.rotation).is_number()) {
    degrees = world.dimensions == 2 ? Vec3d(0, 0, degrees.x) : Vec3d(0, degrees.x, 0);
  }
  for (int axis = 0; axis < 3; ++axis) {
    const double angle = degrees[axis] * kTurn / 360;
    const double u = p[(axis + 1) % 3];
    const double v = p[(axis + 2) % 3];
    p[(axis + 1) % 3] = u * std::cos(angle) - v * std::sin(angle);
    p[(axis + 2) % 3] = u * std::sin(angle) + v * std::cos(angle);
  }
  const Vec3d home = is_a<TerrainKeys>(table) ? world.origin + world.center() : Vec3d();
  return to_vec3(
      p + (table.is_set(keys.position) ? table.point(keys.position, world.dimensions) : home) -
      world.origin);
}

std::vector<Corners> static_triangles(const Simulation& simulation) {
  const World& world = simulation.model().world;
  std::vector<Corners> all;
  for (const Table& table : simulation.scene().obstacles()) {
    if (!table.key_times().empty()) continue;
    for (const auto& [a, b, c] : local_triangles(table, simulation.scene(), world)) {
      all.push_back(
          {to_world(a, table, world), to_world(b, table, world), to_world(c, table, world)});
    }
  }
  return all;
}

double distance_to(const Corners& corners, const Vec3d& p) {
  const Vec3d normal = cross(to_vec3d(corners[1]) - to_vec3d(corners[0]),
                             to_vec3d(corners[2]) - to_vec3d(corners[0]));
  double to_edge = HUGE_VAL;
  bool is_above = length(normal) > 0;
  for (int k = 0; k < 3; ++k) {
    const Vec3d edge = to_vec3d(corners[(k + 1) % 3]) - to_vec3d(corners[k]);
    const Vec3d offset = p - to_vec3d(corners[k]);
    const double along =
        length(edge) > 0 ? std::clamp(dot(offset, edge) / dot(edge, edge), 0.0, 1.0) : 0;
    to_edge = std::min(to_edge, length(offset - along * edge));
    is_above = is_above && dot(cross(edge, offset), normal) > 0;
  }
  return is_above ? std::abs(dot(normal, p - to_vec3d(corners[0]))) / length(normal) : to_edge;
}

/// Tests only the part of a segment that lies within the box.
bool crosses_within(const EmbreeOracle& oracle, const World& world, Vec3d from, Vec3d to) {
  double first = 0;
  double last = 1;
  for (int axis = 0; axis < world.dimensions; ++axis) {
    if (from[axis] == to[axis]) continue;
    const auto [near, far] = std::minmax({(world.low[axis] - from[axis]) / (to - from)[axis],
                                          (world.high[axis] - from[axis]) / (to - from)[axis]});
    first = std::max(first, near);
    last = std::min(last, far);
  }
  return first < last &&
         oracle.crosses(to_vec3(from + first * (to - from)), to_vec3(from + last * (to - from)));
}

}  // namespace

struct EmbreeOracle::Embree {
  std::vector<Corners> triangles;
  RTCDevice device = rtcNewDevice("threads=1");
  RTCScene scene = rtcNewScene(device);
};

EmbreeOracle::EmbreeOracle(const Simulation& simulation)
    : EmbreeOracle(static_triangles(simulation)) {}

EmbreeOracle::EmbreeOracle(const std::vector<Corners>& triangles) : embree_(new Embree{triangles}) {
  rtcSetSceneFlags(embree_->scene, RTC_SCENE_FLAG_ROBUST);
  if (!triangles.empty()) {
    RTCGeometry geometry = rtcNewGeometry(embree_->device, RTC_GEOMETRY_TYPE_TRIANGLE);
    const std::size_t count = triangles.size();
    std::ranges::copy(triangles, static_cast<Corners*>(rtcSetNewGeometryBuffer(
                                     geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                                     sizeof(Vec3), 3 * count)));
    auto* indices = static_cast<unsigned*>(rtcSetNewGeometryBuffer(
        geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, 3 * sizeof(unsigned), count));
    std::iota(indices, indices + 3 * count, 0);
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(embree_->scene, geometry);
    rtcReleaseGeometry(geometry);
  }
  rtcCommitScene(embree_->scene);
}

EmbreeOracle::~EmbreeOracle() {
  rtcReleaseScene(embree_->scene);
  rtcReleaseDevice(embree_->device);
}

double EmbreeOracle::first_hit(Vec3 from, Vec3 to) const {
  if (from == to) return 2;
  RTCRayHit query{.ray = {from.x, from.y, from.z, 0, to.x - from.x, to.y - from.y, to.z - from.z, 0,
                          2, UINT_MAX}};
  query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
#if RTC_VERSION_MAJOR >= 4
  rtcIntersect1(embree_->scene, &query);
#else
  RTCIntersectContext context{};
  rtcInitIntersectContext(&context);
  rtcIntersect1(embree_->scene, &context, &query);
#endif
  return query.ray.tfar;
}

double EmbreeOracle::distance(Vec3 point, double limit) const {
  RTCPointQuery query{point.x, point.y, point.z, 0, static_cast<float>(limit)};
  RTCPointQueryContext context{};
  rtcInitPointQueryContext(&context);
  const auto shrink = [](RTCPointQueryFunctionArguments* arguments) {
    RTCPointQuery& near = *arguments->query;
    const Corners& corners =
        static_cast<const Embree*>(arguments->userPtr)->triangles[arguments->primID];
    near.radius = std::min(near.radius, static_cast<float>(distance_to(corners, Vec3d(near))));
    return true;
  };
  rtcPointQuery(embree_->scene, &query, &context, shrink, embree_.get());
  return query.radius;
}

::testing::AssertionResult stays_clear(Simulation& simulation, std::size_t steps) {
  const EmbreeOracle oracle(simulation);
  const World& world = simulation.model().world;
  Frame before = after_steps(simulation, 0);
  for (std::size_t step = 1; step <= steps; ++step) {
    Frame after = after_steps(simulation, 1);
    for (std::size_t i = 0, previous = 0; i < after.size(); ++i) {
      while (before.id.at(previous) != after.id[i]) ++previous;  // some may have died
      const Vec3d from = to_vec3d(before.position[previous]);
      const Vec3d to = to_vec3d(after.position[i]);
      const Vec3d move = world.minimum_image(to - from);
      const bool crosses = world.boundary == Boundary::kWrap
                               ? crosses_within(oracle, world, from, from + move) ||
                                     crosses_within(oracle, world, to - move, to)
                               : oracle.crosses(before.position[previous], after.position[i]);
      if (!crosses && (world.boundary == Boundary::kOpen || world.contains(to))) continue;
      return ::testing::AssertionFailure()
             << fmt::format("in step {}, agent {} goes through from ({}, {}, {}) to ({}, {}, {})",
                            step, after.id[i], from.x, from.y, from.z, to.x, to.y, to.z);
    }
    before = std::move(after);
  }
  return ::testing::AssertionSuccess();
}

std::vector<Corners> read_obj(const std::filesystem::path& file) {
  std::vector<Vec3> vertices;
  std::vector<Corners> triangles;
  std::ifstream text(file);
  for (std::string line; std::getline(text, line);) {
    std::array<std::string, 4> words;
    std::istringstream(line) >> words[0] >> words[1] >> words[2] >> words[3];
    const auto corner = [&](int k) { return vertices.at(std::stoi(words[k]) - 1); };
    if (words[0] == "v")
      vertices.push_back({std::stof(words[1]), std::stof(words[2]), std::stof(words[3])});
    if (words[0] == "f") triangles.push_back({corner(1), corner(2), corner(3)});
  }
  return triangles;
}

std::string to_obj(const std::vector<Corners>& triangles) {
  std::string text;
  for (const Corners& corners : triangles) {
    for (const Vec3 corner : corners)
      text += fmt::format("v {} {} {}\n", corner.x, corner.y, corner.z);
  }
  for (std::size_t k = 0; k < 3 * triangles.size(); k += 3) {
    text += fmt::format("f {} {} {}\n", k + 1, k + 2, k + 3);
  }
  return text;
}

std::vector<Corners> box_triangles(Vec3d size) {
  std::vector<Corners> triangles;
  for (int axis = 0; axis < 3; ++axis) {
    for (const double side : {-1, 1}) {
      const auto at = [&](double u, double v) {
        Vec3d corner;
        corner[axis] = side;
        corner[(axis + 1) % 3] = u;
        corner[(axis + 2) % 3] = v * side;
        return to_vec3(0.5 * size * corner);
      };
      triangles.push_back({at(-1, -1), at(1, -1), at(1, 1)});
      triangles.push_back({at(-1, -1), at(1, 1), at(-1, 1)});
    }
  }
  return triangles;
}

std::vector<Corners> ball_triangles(double radius, int rings) {
  return capsule_triangles(radius, 0, rings);
}

}  // namespace shoal::core::test
