// No parameter is dead: changing any key changes some result.
#include <fmt/core.h>

#include <map>
#include <set>

#include "core/model/compile/obstacle_config.hpp"
#include "support/support.hpp"

namespace shoal::core::test {
namespace {

SHOAL_ON_EACH_BACKEND(EveryKey);

/// One table of each kind, but for the behaviors of `acting`.
Scene everything(const std::vector<std::string>& assignments) {
  return scene_of(fmt::format(R"(
    world.size = 6
    species = [{{ name = "a", count = 30, max_speed = 3, lifespan = 9, model = "bird" }}, {{ name = "b", count = 30, max_speed = 3 }},
               {{ name = "c", count = 9 }}, {{ name = "d", count = 9 }}, {{ name = "e", count = 9, spawn.speed = 2 }}]
    target = [{{ name = "t", position = [1, 0, 0] }}]
    behavior = [{{ type = "flock", speed = 3 }}, {{ type = "life" }}, {{ type = "spring", point = "t" }}, {{ type = "seek", speed = 3 }},
                {{ type = "flee", weight = 1, speed = 3 }}, {{ type = "orbit", radius = 2, speed = 3 }}, {{ type = "avoid", speed = 3, look_ahead = 1.5, rays = 30 }},
                {{ type = "follow", speed = 3, points = [[-2, 0, 0], [0, 2, 0], [2, 0, 2]] }},
                {{ type = "heading_flock", species = "b", with = ["a", "b"] }},
                {{ type = "vicsek", species = "c", with = ["a", "b"], radius = 2 }},
                {{ type = "couzin", species = "d", with = ["a", "b"], turn_rate = 9000 }},
                {{ type = "murmuration", species = "e", with = ["a", "b"], roost_radius = 1 }},
                {{ type = "force" }}, {{ type = "noise" }}, {{ type = "repel", softening = 0.1, radius = 2 }},
                {{ type = "custom", radius = 2, parameters = {{ k = 1 }}, code = "acceleration = k * sum(offset) + mood * heading" }}]
    attribute = [{{ name = "mood", initial = 3 }}]
    emitter = [{{ species = "b", position = {{ keys = [[0, [0, 0, 1]], [1, [0, 1, 1]]] }} }}]
    obstacle = [{{ shape = "sphere", position = [0, 2, 2] }}, {{ shape = "box", size = 1, position = [2, 2, 0] }},
                {{ shape = "capsule", position = [-2, 1, 1] }}, {{ shape = "torus", position = [0, 1, -2] }},
                {{ shape = "plane", position = [2.8, 0, 0], rotation = [0, 0, 90] }},
                {{ file = '{}', position = [-1, 0, -1] }}, {{ shape = "terrain", resolution = 8 }}])",
                              fixture("sail.gltf").string()),
                  assignments);
}

/// The behaviors that take over an agent's motion, or need a 3D world.
Scene acting(const std::vector<std::string>& assignments) {
  return scene_of(fmt::format(R"(
    world = {{ size = 6, boundary = "open" }}
    species = [{{ name = "a", count = 20, max_speed = 3, model = "bird" }}, {{ name = "b", count = 20, max_speed = 3, model = "beetle", spawn.size = 6 }},
               {{ name = "c", count = 30, max_speed = 3, radius = 0.3 }}]
    target = [{{ name = "t", position = {{ keys = [[-1, [0, 0, 0]], [1, [0, 0, 4]]] }} }}]
    behavior = [{{ type = "perch", species = "a", on = "sphere", startle = {{ by = [3, 3, 3], radius = 3 }} }},
                {{ type = "walk", species = "b", on = "sphere" }}, {{ type = "form", species = "c", text = "A", weight = 0.5 }},
                {{ type = "wander", speed = 3 }}, {{ type = "field", file = '{}' }}, {{ type = "collide" }}]
    obstacle = [{{ shape = "sphere", radius = 2 }}, {{ shape = "box", position = [0, -2, 0], size = [5, 1, 5] }}]
    emitter = [{{ species = "b", position = [0, 2.3, 0], speed = 2, rate = 200 }}])",
                              fixture("eddy.fga").string()),
                  assignments);
}

/// A different value for each key, preceded by any assignments that it needs to have an effect. A
/// full path takes precedence over a bare key.
const std::map<std::string, std::vector<std::string>>& changes() {
  static const std::string mesh = "species.a.spawn.file=" + fixture("sail.gltf").string();
  static const std::string emitter_mesh = "emitter.emitter.file=" + fixture("sail.gltf").string();
  static const std::string starlings = "behavior.murmuration.startle.by=[8, 0, 0]";
  static const std::map<std::string, std::vector<std::string>> all = {
      {"dimensions", {"2"}},
      {"size", {"5"}},
      {"center", {"[1, 0, 0]"}},
      {"boundary", {"wrap"}},
      {"seed", {"2"}},
      {"step", {"0.01"}},
      {"count", {"21"}},
      {"kinds", {"2"}},
      {"min_speed", {"2"}},
      {"max_speed", {"2"}},
      {"drag", {"1"}},
      {"smoothing", {"0.1"}},
      {"radius", {"0.8"}},
      {"bounce", {"behavior.avoid.enabled=false", "time.step=0.1", "1"}},
      {"mass", {"2"}},
      {"density", {"2000"}},
      {"lifespan", {"0.1"}},
      {"shrink", {"true"}},
      {"spawn.shape", {"ball"}},
      {"spawn.center", {"[1, 0, 0]"}},
      {"spawn.size", {"2"}},
      {"spawn.radius", {"species.a.spawn.shape=ball", "1"}},
      {"spawn.thickness", {"species.a.spawn.shape=ring", "1"}},
      {"spawn.length", {"species.a.spawn.shape=line", "1"}},
      {"spawn.axis", {"species.a.spawn.shape=ring", "[1, 1, 0]"}},
      {"spawn.speed", {"1"}},
      {"spawn.direction", {"[1, 0, 0]"}},
      {"spawn.spread", {"species.a.spawn.direction=outward", "90"}},
      {"spawn.units", {mesh, "0.5"}},
      {"spawn.up", {mesh, "z"}},
      {"spawn.rotation", {mesh, "[30, 20, 10]"}},
      {"spawn.scale", {mesh, "0.5"}},
      {"species", {"a"}},
      {"with", {"a"}},
      {"enabled", {"false"}},
      {"separation_radius", {"0.5"}},
      {"view_angle", {"200"}},
      {"alignment", {"1"}},
      {"cohesion", {"2"}},
      {"separation", {"1"}},
      {"max_steer", {"1"}},
      {"speed", {"1"}},
      {"brake", {"true"}},
      {"core", {"0.5"}},
      {"peak", {"0.4"}},
      {"strength", {"2"}},
      {"core_shape", {"behavior.life.radius=3", "inverse"}},
      {"profile", {"flat"}},
      {"matrix", {"snakes"}},
      {"matrix_seed", {"2"}},
      {"in_turn", {"true"}},
      {"stiffness", {"2"}},
      {"point", {"[0, 1, 0]"}},
      {"model.file", {"dot"}},
      {"model.length", {"3"}},
      {"banking", {"2"}},
      {"stride", {"2"}},
      {"start", {"0.05"}},
      {"end", {"0.05"}},
      {"fade", {"behavior.*.end=0.5", "1"}},
      {"weight", {"5"}},
      {"target", {"[0, 1, 0]"}},
      {"response", {"2"}},
      {"speed_variation", {"0"}},
      {"tether", {"true"}},
      {"look_ahead", {"1"}},
      {"rays", {"20"}},
      {"axis", {"[1, 0, 0]"}},
      {"thickness", {"1"}},
      {"points", {"[[0, 0, 0], [1, 1, 1]]"}},
      {"closed", {"true"}},
      {"position", {"[0.2, -0.2, -2]"}},
      {"rotation", {"[30, 20, 10]"}},
      {"scale", {"0.7"}},
      {"length", {"1"}},
      {"obstacle.box.size", {"1.5"}},
      {"obstacle.plane.size", {"1"}},
      {"acceleration", {"[1, 0, 0]"}},
      {"style", {"world.dimensions=2", "angle"}},
      {"octaves", {"2"}},
      {"grow_with_age", {"true"}},
      {"power", {"1"}},
      {"softening", {"1"}},
      {"rate", {"200"}},
      {"inherit", {"1"}},
      {"direction", {"[1, 0, 0]"}},
      {"spread", {"emitter.emitter.direction=[1, 0, 0]", "90"}},
      {"emitter.emitter.thickness", {"emitter.emitter.shape=ring", "1"}},
      {"emitter.emitter.axis", {"emitter.emitter.shape=ring", "[1, 0, 0]"}},
      {"emitter.emitter.rotation", {emitter_mesh, "[30, 20, 10]"}},
      {"emitter.emitter.scale", {emitter_mesh, "0.5"}},
      {"neighbors", {"1"}},
      {"catch_radius", {"behavior.seek.species=a", "behavior.seek.target=b", "1"}},
      {"eta", {"1"}},
      {"repulsion_radius", {"0.5"}},
      {"orientation_radius", {"3"}},
      {"attraction_radius", {"2"}},
      {"turn_rate", {"9"}},
      {"sigma", {"0"}},
      {"speed_time", {"2"}},
      {"whim", {"1"}},
      {"roost", {"[0, 1, 0]"}},
      {"roost_radius", {"200"}},
      {"roost_drift", {"1"}},
      {"homing", {"1"}},
      {"leveling", {"1"}},
      {"max_bank", {"5"}},
      {"roll_time", {"1"}},
      {"level", {"0.4"}},
      {"relief", {"0.1"}},
      {"feature_size", {"3"}},
      {"caves", {"1"}},
      {"resolution", {"9"}},
      {"when", {"id % 2 == 0"}},
      {"code", {"acceleration = heading"}},
      {"parameters.k", {"2"}},
      {"initial", {"1"}},
      {"period", {"2"}},
      {"flapping", {"effort"}},
      {"lead",
       {"target.t.position.keys=[[-1, [0, 0, 0]], [1, [0, 0, 4]]]", "behavior.seek.target=t",
        "behavior.flee.target=t", "true"}},
      {"arrive", {"5"}},
      {"at", {"1"}},
      {"speed_tolerance", {"0.1"}},
      {"speed_matching", {"1"}},
      {"behavior.murmuration.startle.by", {"[0, 0, 0]"}},
      {"behavior.murmuration.startle.radius", {starlings, "0.1"}},
      {"behavior.murmuration.startle.spread", {starlings, "behavior.murmuration.with=e", "0"}},
      {"behavior.murmuration.startle.duration",
       {starlings, "behavior.murmuration.startle.radius=500", "time.step=0.2", "1"}},
      {"startle.zigzag", {starlings, "10"}},
      {"on", {"box"}},
      {"max_slope", {"20"}},
      {"spacing", {"0.3"}},
      {"perched", {"true"}},
      {"leave", {"0.05"}},
      {"land", {"0.05"}},
      {"startle.by", {"[0, 0, 0]"}},
      {"startle.radius", {"5"}},
      {"startle.spread", {"100"}},
      {"startle.range", {"behavior.perch.startle.spread=100", "0.1"}},
      {"startle.duration", {"time.step=0.2", "1"}},
      {"behavior.perch.species", {"species.c.radius=0.05", "c"}},
      {"behavior.walk.species", {"c"}},
      {"behavior.form.weight", {"1"}},
      {"behavior.form.thickness", {"0.5"}},
      {"text", {"B"}},
      {"height", {"2"}},
      {"depth", {"1"}},
      {"distance", {"5"}},
      {"behavior.wander.radius", {"3"}},
      {"vertical", {"0"}},
      {"quantity", {"acceleration"}},
      {"outside", {"behavior.field.size=2", "tile"}},
      {"margin", {"1"}},
      {"obstacle.mesh.units", {"0.5"}},
      {"obstacle.mesh.up", {"z"}}};
  return all;
}

bool is_covered_elsewhere(const std::string& key, const std::string& path) {
  // These name things or files, or pick and present the frames.
  const std::set<std::string> names = {
      "time.duration", "time.warmup", "time.fps",   "time.speed",    "time.first_frame",
      "name",          "type",        "shape",      "color",         "tint",
      "finish",        "growth",      "model.clip", "model.forward", "model.up",
      "model.wiggle",  "file",        "node",       "units",         "up",
      "spawn.file",    "unwrap"};
  // These have no effect on a symmetric shape, leave no free space in this scene, or need more
  // agents than it has.
  const std::set<std::string> no_effect = {"obstacle.sphere.rotation", "obstacle.plane.scale",
                                           "contains", "tolerance", "walk_stride"};
  // An agent is on its surface or not, with no weight in between.
  if (path == "behavior.perch.fade" || path == "behavior.walk.fade") return true;
  if (path == "behavior.form.on") return true;  // it excludes `text`
  return !changes().contains(path) &&
         (key.starts_with("motion.") || key.starts_with("agents.") ||
          key.starts_with("model.clips.") || names.contains(key) || names.contains(path) ||
          no_effect.contains(key) || no_effect.contains(path));
}

using SceneMaker = Scene (*)(const std::vector<std::string>&);

void expect_each_key_to_act(SceneMaker make, const std::string& table_path, const Schema& schema,
                            const Options& options) {
  const auto result = [&](const std::vector<std::string>& keys) {
    Frame frame = after_steps(*spawned(make(keys), options), 12);
    return std::tuple(frame.velocity, frame.orientation, frame.phase, frame.scale);
  };
  const auto baseline = result({});
  for (const std::string& key : schema.names()) {
    const std::string path = fmt::format("{}.{}", table_path, key);
    if (is_covered_elsewhere(key, path)) continue;
    const auto change = changes().find(changes().contains(path) ? path : key);
    ASSERT_NE(change, changes().end()) << "give this test a value for " << path;
    const std::vector<std::string> before(change->second.begin(), change->second.end() - 1);
    std::vector<std::string> after = before;
    after.push_back(path + "=" + change->second.back());
    EXPECT_TRUE((before.empty() ? baseline : result(before)) != result(after)) << path;
  }
}

TEST_P(EveryKey, ThatShouldMoveAgentsDoes) {
  std::set<std::string> tried;
  for (const SceneMaker make : {everything, acting}) {
    const Scene scene = make({});
    for (const Section& section : scene.sections()) {
      if (section.name == "camera" || section.name == "look" || section.name == "measure") continue;
      for (const Table& table : section.tables) {
        const std::string path = section.path_of(table);
        if ((section.name != "species" || table.name() == "a") && tried.insert(path).second)
          expect_each_key_to_act(make, path, table.schema(), options());
      }
    }
  }
  EXPECT_EQ(tried.size(), 6 + behavior_types().size() + shape_types().size());
}

}  // namespace
}  // namespace shoal::core::test
