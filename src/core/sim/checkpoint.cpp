// The members of `Simulation` that save and restore it.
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

}  // namespace

Scene scene_for_checkpoint(Scene scene, double end) {
  const auto& keys = keys_of<WorldKeys>();
  for (const Key key : {keys.agents, keys.agents_units, keys.agents_up}) scene.world().reset(key);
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

InMemoryMesh Simulation::build_mesh(TriangleSoup soup, const Table& obstacle) const {
  const auto source = std::make_shared<MeshFile>(MeshFile{std::move(soup)});
  return {source, assets_.build(*source, obstacle.label())};
}

InMemoryMeshes Simulation::restore_meshes(const Chunks& chunks) const {
  InMemoryMeshes meshes;
  for (const Table& obstacle : scene_.obstacles()) {
    const auto chunk = chunks.find(kMeshChunkPrefix + obstacle.name());
    if (chunk == chunks.end()) continue;
    TriangleSoup soup;
    BinaryReader(chunk->second)(soup.vertices, soup.faces);
    meshes[obstacle.name()] = build_mesh(std::move(soup), obstacle);
  }
  return meshes;
}

CheckpointView Simulation::save(double end_time) const {
  Chunks chunks;
  for (const auto& [name, mesh] : in_memory_meshes_) {
    BinaryWriter out;
    out(mesh.source->soup.vertices, mesh.source->soup.faces);
    chunks[kMeshChunkPrefix + name] = std::move(out.bytes);
  }
  chunks[kDurationChunk] = bytes_of(model_->timing.duration);
  if (length(model_->world.origin) > 0) chunks[kOriginChunk] = bytes_of(model_->world.origin);
  if (clock_.is_between_steps()) {
    BinaryWriter out;
    out(last_births_);
    chunks[kBirthsChunk] = std::move(out.bytes);
  }
  clock_.save(chunks);
  return {scene_for_checkpoint(scene_, end_time), state(), std::move(chunks)};
}

void Simulation::restore(Checkpoint& checkpoint, std::size_t extra_bytes, std::string_view where) {
  Model saved = compile(checkpoint.scene);
  const Vec3d box_shift = saved.world.origin - model_->world.origin;
  saved.world.origin = {};
  if (const auto chunk = checkpoint.chunks.find(kOriginChunk); chunk != checkpoint.chunks.end())
    BinaryReader{chunk->second}(saved.world.origin);
  if (!(length(saved.world.origin) < 1e16))
    refuse(where, "its origin is damaged; use an earlier one");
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
  start(std::move(state));
  if (saved.timing.step != model_->timing.step || length(saved.world.origin - world.origin) > 0)
    return;
  clock_.restore(checkpoint.chunks);
  if (const auto chunk = checkpoint.chunks.find(kBirthsChunk); chunk != checkpoint.chunks.end())
    BinaryReader{chunk->second}(last_births_);
}

}  // namespace shoal::core
