// The members of `Simulation` that write and restore snapshots. A snapshot holds what a checkpoint
// does, but unsorted and uncompressed, for speed. docs/reference/file-formats.md has the format.
#include <cstring>

#include "core/base/error.hpp"
#include "core/base/hash.hpp"
#include "core/model/compile/compile.hpp"
#include "core/model/state/state_validation.hpp"
#include "core/scene/scene_reader.hpp"
#include "core/scene/scene_writer.hpp"
#include "core/sim/simulation.hpp"

namespace shoal::core {
namespace {

constexpr std::string_view kSnapshotMagic = "SHOALSNP";
constexpr std::uint64_t kSnapshotVersion = 1;
constexpr std::size_t kChecksumBytes = sizeof(std::uint64_t);

/// All that precedes the columns.
struct SnapshotHeader {
  std::string scene;
  std::string folder;
  std::int64_t step = 0;
  std::uint64_t next_id = 0;
  std::uint64_t agents = 0;
  Vec3d origin;
  std::uint8_t has_own_origin = 0;
  std::uint8_t may_be_wedged = 0;
  std::vector<std::pair<std::string, std::string>> chunks;
  std::vector<std::string> columns;

  void serialize(auto& archive) {
    archive(scene, folder, step, next_id, agents, origin, has_own_origin, may_be_wedged);
    archive.count(chunks);
    for (auto& [name, bytes] : chunks) archive(name, bytes);
    archive.count(columns);
    for (std::string& name : columns) archive(name);
  }
};

void require_intact(bool condition) {
  if (!condition) refuse("restore", "this snapshot is damaged or cut short; use an earlier one");
}

std::uint64_t checksum_of(const void* data, std::size_t size) {
  Hasher hasher;
  hasher.add(data, size);
  return hasher.value();
}

/// Returns the bytes between the version and the checksum.
std::string_view verified_body(std::span<const std::byte> snapshot) {
  std::string_view bytes(reinterpret_cast<const char*>(snapshot.data()), snapshot.size());
  if (!bytes.starts_with(kSnapshotMagic))
    refuse("restore", "these bytes are not a snapshot; pass those that a snapshot call gave");
  constexpr std::size_t kStart = kSnapshotMagic.size() + sizeof kSnapshotVersion;
  require_intact(bytes.size() >= kStart + kChecksumBytes);
  const std::size_t end = bytes.size() - kChecksumBytes;
  require_intact(bytes.substr(end) == bytes_of(checksum_of(bytes.data(), end)));
  std::uint64_t version = 0;
  BinaryReader(bytes.substr(kSnapshotMagic.size()))(version);
  if (version != kSnapshotVersion) {
    refuse("restore",
           "this snapshot has version {}, and this release reads version {}; update Shoal", version,
           kSnapshotVersion);
  }
  return bytes.substr(kStart, end - kStart);
}

State read_columns(const SnapshotHeader& header, std::string_view bytes, const Model& model) {
  State state;
  state.dimensions = model.world.dimensions;
  state.step = header.step;
  state.next_id = header.next_id;
  for (const std::string& name : header.columns) {
    bool is_known = false;
    for_each_array(
        [&]<class T>(const ArrayInfo& info, Column<T>& column) {
          if (is_known || !info.is_used_in(state.dimensions) || info.stored_as() != name) return;
          is_known = true;
          require_intact(header.agents > 0 && header.agents <= bytes.size() / sizeof(T));
          column.resize(header.agents);
          std::memcpy(column.data(), bytes.data(), column.size() * sizeof(T));
          bytes.remove_prefix(column.size() * sizeof(T));
        },
        state);
    require_intact(is_known);
  }
  require_intact(bytes.empty() && header.agents == state.size() &&
                 is_valid_state(state, state.size(), model));
  fit_columns(state, model);
  return state;
}

}  // namespace

std::size_t Simulation::write_snapshot(std::span<std::byte> out) const {
  const State& agents = state();
  SnapshotHeader header{.scene = unresolved_scene_toml(scene_),
                        .folder = scene_.folder().string(),
                        .step = agents.step,
                        .next_id = agents.next_id,
                        .agents = agents.size(),
                        .origin = model_->world.origin,
                        .has_own_origin = static_cast<std::uint8_t>(agents_origin_.has_value()),
                        .may_be_wedged = static_cast<std::uint8_t>(may_be_wedged_)};
  for (auto& [name, bytes] : save_chunks()) header.chunks.emplace_back(name, std::move(bytes));
  std::vector<std::string_view> columns;
  for_each_array(
      [&]<class T>(const ArrayInfo& info, const Column<T>& column) {
        if (column.empty()) return;
        header.columns.push_back(info.stored_as());
        columns.emplace_back(reinterpret_cast<const char*>(column.data()),
                             column.size() * sizeof(T));
      },
      agents);
  BinaryWriter start{std::string(kSnapshotMagic)};
  start(kSnapshotVersion);
  header.serialize(start);
  columns.insert(columns.begin(), start.bytes);

  std::size_t size = kChecksumBytes;
  for (const std::string_view part : columns) size += part.size();
  if (size > out.size()) return size;
  std::byte* end = out.data();
  for (const std::string_view part : columns) {
    std::memcpy(end, part.data(), part.size());
    end += part.size();
  }
  const std::uint64_t checksum = checksum_of(out.data(), size - kChecksumBytes);
  std::memcpy(end, &checksum, kChecksumBytes);
  return size;
}

void Simulation::roll_back(std::span<const std::byte> snapshot) {
  BinaryReader in(verified_body(snapshot));
  SnapshotHeader header;
  header.serialize(in);
  const Chunks chunks(std::make_move_iterator(header.chunks.begin()),
                      std::make_move_iterator(header.chunks.end()));
  require_intact(length(header.origin) < 1e16);
  const auto origin = header.has_own_origin != 0 ? std::optional(header.origin) : std::nullopt;

  std::optional<Scene> other_scene;
  if (header.scene != unresolved_scene_toml(scene_) || header.folder != scene_.folder().string() ||
      length(header.origin - model_->world.origin) > 0) {
    other_scene = parse_scene(header.scene, "the snapshot's scene", header.folder);
    other_scene->set_text(scene_.text());
  }
  const Scene& scene = other_scene ? *other_scene : scene_;
  const auto model = other_scene ? std::make_shared<const Model>(compile(scene, origin)) : model_;
  State state = read_columns(header, in.rest(), *model);

  InMemoryMeshes meshes = restore_meshes(scene, chunks, in_memory_meshes_);
  ObstacleAnimator animator(scene, model->world, assets_, meshes,
                            model->timing.time_of_step(state.step));
  animator.restore(chunks);
  SurfaceSamplers samplers = other_scene ? load_species_samplers(scene) : SurfaceSamplers();
  EmitterSystem emitters(scene, assets_);
  emitters.restore(chunks);
  BehaviorFiles files(scene, *model, assets_);
  SitePlanner sites;
  sites.restore(*model, chunks);
  std::vector<Birth> births = restore_births(chunks);
  HeldForces forces = restore_forces(chunks);
  EventLog events;
  events.record(events_.kinds());
  events.restore(chunks);
  std::unique_ptr<Backend> backend;
  if (model->world.dimensions != model_->world.dimensions)
    backend = make_backend(options_, host_, workers_);
  (backend ? backend : backend_)->require_capacity(*model, state.size(), 0, "restore");
  clock_.restore(chunks, model->timing.step);

  // Nothing is refused from here on.
  if (backend) backend_ = std::move(backend);
  if (other_scene) {
    scene_ = std::move(*other_scene);
    ++scene_revision_;
    mesh_samplers_ = std::move(samplers);
    scene_warnings_.reset();
  }
  model_ = model;
  agents_origin_ = origin;
  in_memory_meshes_ = std::move(meshes);
  animator_ = std::move(animator);
  emitters_ = std::move(emitters);
  behavior_files_ = std::move(files);
  sites_ = std::move(sites);
  last_births_ = std::move(births);
  forces_ = std::move(forces);
  events_ = std::move(events);
  may_be_wedged_ = header.may_be_wedged != 0;
  scheduler_ = {};
  pending_.reset();
  backend_->upload_meshes(animator_.meshes());
  backend_->load(model_, std::move(state));
}

}  // namespace shoal::core
