// The members of `Simulation`, and of its parts, that save and restore it.
#include "core/sim/checkpoint.hpp"

#include <algorithm>
#include <utility>

#include "core/base/error.hpp"
#include "core/model/compile/compile.hpp"
#include "core/sim/simulation.hpp"

namespace shoal::core {
namespace {

constexpr const char* kMeshChunkPrefix = "triangles of ";
constexpr const char* kDurationChunk = "duration";
/// Absent if the origin is zero, as it always was before checkpoints had it.
constexpr const char* kOriginChunk = "origin";
constexpr const char* kBirthsChunk = "births";
constexpr const char* kForcesChunk = "forces";
constexpr const char* kObstacleChunkPrefix = "move of obstacle ";
constexpr const char* kEmitterChunkPrefix = "state of emitter ";

void require_finite(const Vec3d& saved) {
  if (!(length(saved) < 1e16)) refuse("checkpoint", "a move in it is damaged; use an earlier one");
}

/// The keys that differ and may affect the motion, wherever each scene's paths start from.
std::vector<std::string> edits_between(Scene before, Scene after) {
  for (Scene* scene : {&before, &after})
    scene->remap_files(
        [](const std::filesystem::path& file) { return normal_path(file).string(); });
  std::vector<std::string> edits = differences(before, after);
  std::erase_if(edits, [](std::string_view edit) {
    return edit.find(".color: ") != std::string::npos ||
           edit.find(".finish: ") != std::string::npos;
  });
  return edits;
}

}  // namespace

Scene scene_for_checkpoint(Scene scene, double end) {
  const auto& keys = keys_of<WorldKeys>();
  for (const Key key : keys.keys()) {
    if (keys[key].name.starts_with("agents.")) scene.world().reset(key);
  }
  scene.set("time.duration", std::min(end, Bounds().high), scene.source());
  return scene;
}

std::optional<double> original_duration(const Checkpoint& checkpoint) {
  const auto chunk = checkpoint.chunks.find(kDurationChunk);
  if (chunk == checkpoint.chunks.end()) return std::nullopt;
  double duration = 0;
  BinaryReader{chunk->second}(duration);
  return duration;
}

void ObstacleAnimator::save(Chunks& chunks) const {
  for (std::size_t index = 0; index < bodies_.size(); ++index) {
    const AnimatedObject& object = obstacles_[index];
    const KinematicBody& body = bodies_[index];
    if (!object.is_moving_to_edit && object.teleport == Teleport::kNone &&
        body.before == body.after)
      continue;
    BinaryWriter out;
    out(body.before, body.after, static_cast<std::uint8_t>(object.is_moving_to_edit),
        static_cast<std::uint8_t>(object.teleport));
    chunks[kObstacleChunkPrefix + object.name] = std::move(out.bytes);
  }
}

void ObstacleAnimator::restore(const Chunks& chunks) {
  for (std::size_t index = 0; index < bodies_.size(); ++index) {
    AnimatedObject& object = obstacles_[index];
    const auto chunk = chunks.find(kObstacleChunkPrefix + object.name);
    if (chunk == chunks.end() || object.teleport == Teleport::kAppears) continue;
    KinematicBody& body = bodies_[index];
    std::uint8_t is_moving = 0;
    std::uint8_t teleport = 0;
    BinaryReader{chunk->second}(body.before, body.after, is_moving, teleport);
    for (const Affine& pose : {body.before, body.after}) require_finite(pose(Vec3d(1)));
    object.is_moving_to_edit = is_moving != 0;
    object.teleport = std::min(static_cast<Teleport>(teleport), Teleport::kAppears);
    has_moving_collider_ = true;
  }
  collision_world_ = CollisionWorld(bodies_, domain_of(world_));
}

void EmitterSystem::save(Chunks& chunks) const {
  for (const EmitterState& state : states_) {
    BinaryWriter out;
    out(state.blocked, std::uint64_t{state.sides.size()});
    for (const auto& [mesh, side] : state.sides) out(mesh, static_cast<std::uint8_t>(side));
    if (state.position) out(*state.position);
    chunks[kEmitterChunkPrefix + state.name] = std::move(out.bytes);
  }
}

void EmitterSystem::restore(const Chunks& chunks) {
  for (EmitterState& state : states_) {
    const auto chunk = chunks.find(kEmitterChunkPrefix + state.name);
    if (chunk == chunks.end()) continue;
    BinaryReader in(chunk->second);
    std::uint64_t meshes = 0;
    in(state.blocked, meshes);
    for (; meshes > 0; --meshes) {
      std::string mesh;
      std::uint8_t side = 0;
      in(mesh, side);
      state.sides[mesh] = std::min(static_cast<FreeSide>(side), FreeSide::kInsideWalls);
    }
    if (in.at_end()) continue;
    in(state.position.emplace());
    require_finite(*state.position);
  }
}

InMemoryMesh Simulation::build_mesh(TriangleSoup soup, const Table& obstacle) const {
  const auto source = std::make_shared<MeshFile>(MeshFile{std::move(soup)});
  return {source, assets_.build(*source, obstacle.label())};
}

InMemoryMeshes Simulation::restore_meshes(const Scene& scene, const Chunks& chunks,
                                          const InMemoryMeshes& known) const {
  InMemoryMeshes meshes;
  for (const Table& obstacle : scene.obstacles()) {
    const auto chunk = chunks.find(kMeshChunkPrefix + obstacle.name());
    if (chunk == chunks.end()) continue;
    TriangleSoup soup;
    BinaryReader(chunk->second)(soup.vertices, soup.faces);
    const auto same = known.find(obstacle.name());
    const bool is_known = same != known.end() && same->second.source->soup.faces == soup.faces &&
                          same->second.source->soup.vertices == soup.vertices;
    if (is_known) {
      meshes.insert(*same);
    } else {
      meshes[obstacle.name()] = build_mesh(std::move(soup), obstacle);
    }
  }
  return meshes;
}

Chunks Simulation::in_memory_chunks() const {
  Chunks chunks;
  for (const auto& [name, mesh] : in_memory_meshes_) {
    BinaryWriter out;
    out(mesh.source->soup.vertices, mesh.source->soup.faces);
    chunks[kMeshChunkPrefix + name] = std::move(out.bytes);
  }
  return chunks;
}

Chunks Simulation::save_chunks() const {
  flush_changes();
  Chunks chunks = in_memory_chunks();
  chunks[kDurationChunk] = bytes_of(model_->timing.duration);
  if (length(model_->world.origin) > 0) chunks[kOriginChunk] = bytes_of(model_->world.origin);
  if (clock_.is_between_steps()) {
    BinaryWriter out;
    out(last_births_);
    chunks[kBirthsChunk] = std::move(out.bytes);
  }
  clock_.save(chunks);
  animator_.save(chunks);
  emitters_.save(chunks);
  sites_.save(chunks);
  events_.save(chunks);
  if (forces_.steps > 0) {
    BinaryWriter out;
    out(forces_.steps, forces_.forces->ids, forces_.forces->accelerations);
    chunks[kForcesChunk] = std::move(out.bytes);
  }
  return chunks;
}

CheckpointView Simulation::save(double end_time) const {
  return {scene_for_checkpoint(scene_, end_time), state(), save_chunks()};
}

std::vector<Birth> Simulation::restore_births(const Chunks& chunks) {
  std::vector<Birth> births;
  if (const auto chunk = chunks.find(kBirthsChunk); chunk != chunks.end())
    BinaryReader{chunk->second}(births);
  return births;
}

Simulation::HeldForces Simulation::restore_forces(const Chunks& chunks) {
  const auto chunk = chunks.find(kForcesChunk);
  if (chunk == chunks.end()) return {};
  auto forces = std::make_shared<ExternalForces>();
  std::int64_t steps = 0;
  BinaryReader{chunk->second}(steps, forces->ids, forces->accelerations);
  if (steps <= 0 || forces->ids.size() != forces->accelerations.size())
    refuse("checkpoint", "its forces are damaged; use an earlier one");
  return {std::move(forces), steps};
}

void Simulation::restore(Checkpoint& checkpoint, std::size_t extra_bytes, std::string_view where) {
  Model saved = compile(checkpoint.scene);
  const Vec3d scene_origin = std::exchange(saved.world.origin, {});
  if (const auto chunk = checkpoint.chunks.find(kOriginChunk); chunk != checkpoint.chunks.end())
    BinaryReader{chunk->second}(saved.world.origin);
  if (!(length(saved.world.origin) < 1e16))
    refuse(where, "its origin is damaged; use an earlier one");
  if (length(saved.world.origin) > 0 && model_->world.boundary == Boundary::kOpen)
    set_origin(saved.world.origin);
  const Vec3d box_shift = scene_origin - model_->world.origin;
  State state = std::exchange(checkpoint.state, {});
  checkpoint.state.step = state.step;
  migrate_state(state, saved, *model_, where);

  const World& world = model_->world;
  const bool has_new_walls =
      world.boundary == Boundary::kWalls &&
      (saved.world.boundary != Boundary::kWalls || !world.contains(saved.world.low + box_shift) ||
       !world.contains(saved.world.high + box_shift));
  for (std::size_t i = 0; i < state.size() && has_new_walls; ++i) {
    if (world.contains(state.position.get(i))) continue;
    refuse(where, "agent {} is outside the scene's walls; enlarge world.size", state.id[i]);
  }
  require_capacity(state.size(), extra_bytes, where);
  const std::vector<std::string> edits = edits_between(checkpoint.scene, scene_);
  fit_columns(state, *model_);
  animator_.teleport_to(scene_, model_->timing.time_of_step(state.step));
  sites_.restore(*model_, checkpoint.chunks);
  if (!edits.empty()) sites_.revise(site_context(), state, room_notes_);
  start(std::move(state));

  // What an edited scene has placed elsewhere starts there, and does not sweep there.
  const auto is_edited = [&](std::string_view path) {
    return std::ranges::any_of(edits, [&](const auto& edit) { return edit.starts_with(path); });
  };
  for (const Table& obstacle : scene_.obstacles()) {
    if (is_edited("obstacle." + obstacle.name())) animator_.mark_added(obstacle.name());
  }
  if (saved.timing.step != model_->timing.step || length(saved.world.origin - world.origin) > 0)
    return;
  clock_.restore(checkpoint.chunks, model_->timing.step);
  last_births_ = restore_births(checkpoint.chunks);
  forces_ = restore_forces(checkpoint.chunks);
  events_.restore(checkpoint.chunks);
  if (is_edited("world.center") || is_edited("world.size")) return;
  animator_.restore(checkpoint.chunks);
  if (!is_edited("emitter.") && !is_edited("target.")) emitters_.restore(checkpoint.chunks);
}

}  // namespace shoal::core
