#include "shoal/looks.hpp"

#include "api/mesh_data.hpp"
#include "api/native_host.hpp"
#include "core/base/error.hpp"
#include "core/sim/simulation.hpp"
#include "visual/camera.hpp"
#include "visual/instance_writer.hpp"
#include "visual/palette.hpp"

namespace shoal::api {

/// Leaves out what `Looks` does not expose: textures, the sky, and models that the host must
/// supply.
class LooksLoader final : public visual::RenderAssetLoader {
 public:
  explicit LooksLoader(const visual::RenderAssetLoader& whole) : whole_(whole) {}

  [[nodiscard]] NodeMotion load_motion(const MotionSource& source) const override {
    return whole_.load_motion(source);
  }
  [[nodiscard]] visual::AnimatedMesh load_animated_mesh(
      const AnimatedMeshSource& source) const override {
    return reads_model_files() ? whole_.load_animated_mesh(source)
                               : visual::AnimatedMesh{.poses = visual::AnimatedMesh::Poses(1)};
  }
  [[nodiscard]] visual::TexturedMesh load_textured_mesh(
      const MeshSource& /*source*/) const override {
    return {};
  }
  [[nodiscard]] visual::Panorama load_sky(
      std::span<const std::filesystem::path> /*files*/) const override {
    return {};
  }

 private:
  const visual::RenderAssetLoader& whole_;
};

namespace {

Transform to_transform(const Affine& affine) {
  Transform rows{};
  for (int k = 0; k < 12; ++k)
    rows[k] = static_cast<float>(k % 4 == 3 ? affine.origin[k / 4] : affine.axes[k % 4][k / 4]);
  return rows;
}

template <class T>
void require_stride(Strided<T> array) {
  if (array.stride == 0 || array.stride >= sizeof(T)) return;
  refuse("write_instances", "a stride of {} bytes is less than its value's {}", array.stride,
         sizeof(T));
}

}  // namespace
}  // namespace shoal::api

namespace shoal {

struct Looks::Impl {
  Impl(core::Simulation& subject, const visual::RenderAssetLoader& whole)
      : simulation(subject), loader(whole) {}

  /// Follows any edit of the scene. It builds the models again only if they have changed.
  visual::RenderAssets& update() {
    if (assets && revision == simulation.scene_revision()) return *assets;
    const core::Scene& scene = simulation.scene();
    const core::Model& now = simulation.model();
    std::string key = visual::RenderAssets::models_key(scene, now);
    if (!assets || key != models_key) {
      auto loaded =
          std::make_unique<visual::RenderAssets>(scene, now, loader, simulation.workers());
      meshes.set_models(loaded->meshes);
      camera.reset();
      assets = std::move(loaded);
      models_key = std::move(key);
    }
    assets->look = compile_look(scene, now);
    assets->update_colors(scene, now);
    is_camera_stale = true;
    model = simulation.shared_model();
    writer.emplace(*assets, *model, meshes.poses());
    species.clear();
    revision = simulation.scene_revision();
    return *assets;
  }

  core::Simulation& simulation;
  api::LooksLoader loader;
  std::uint64_t revision = 0;
  std::shared_ptr<const core::Model> model;
  std::string models_key;
  std::unique_ptr<visual::RenderAssets> assets;
  api::MeshDataCache meshes;
  std::optional<visual::InstanceWriter> writer;
  std::vector<SpeciesLook> species;
  std::vector<ObstacleLook> obstacles;

  std::unique_ptr<visual::Camera> camera;
  bool is_camera_stale = true;
  double aspect = 0;
  double camera_time = 0;
};

Looks::Looks(core::Simulation& simulation, const visual::RenderAssetLoader& loader)
    : impl_(std::make_unique<Impl>(simulation, loader)) {}
Looks::~Looks() = default;

std::size_t Looks::write_instances(const Instances& out, std::size_t capacity,
                                   std::string_view species) {
  std::apply(
      [](auto... arrays) { (api::require_stride(arrays), ...); },
      std::tie(out.transform, out.color, out.phase, out.pose, out.state, out.id, out.species));
  core::Simulation& simulation = impl_->simulation;
  const std::vector<bool> is_wanted = simulation.species_named(species, "write_instances");
  const core::Frame& frame = simulation.clock().frame();
  std::vector<std::uint32_t> rows;
  for (std::uint32_t i = 0; i < frame.size() && !species.empty(); ++i) {
    if (is_wanted[frame.species[i]]) rows.push_back(i);
  }
  const std::size_t count = species.empty() ? frame.size() : rows.size();
  if (count > capacity) return count;
  impl_->update();
  impl_->writer->write(frame, species.empty() ? nullptr : &rows, out, simulation.workers());
  return count;
}

const std::vector<SpeciesLook>& Looks::species() {
  const visual::RenderAssets& assets = impl_->update();
  for (std::size_t id = impl_->species.size(); id < assets.materials.size(); ++id) {
    const core::Species& species = impl_->model->species[id];
    const int mesh = assets.materials[id].mesh;
    impl_->species.push_back({species.name, mesh < 0 ? nullptr : impl_->meshes.model(mesh),
                              visual::to_rgb(core::to_linear(assets.materials[id].color)),
                              static_cast<float>(species.radius.high)});
  }
  return impl_->species;
}

const std::vector<ObstacleLook>& Looks::obstacles() {
  const core::Simulation& simulation = impl_->simulation;
  const std::vector<core::ObstacleInstance> instances = simulation.clock().obstacles();
  const auto meshes = impl_->meshes.obstacles(instances, simulation.model().world);
  impl_->obstacles.resize(instances.size());
  for (std::size_t k = 0; k < instances.size(); ++k) {
    const core::Table& table = simulation.scene().obstacles()[instances[k].table];
    const core::Finish finish = visual::finish_of(table);
    ObstacleLook& look = impl_->obstacles[k];
    if (look.name != table.name()) look.name = table.name();  // else pointers into it stay valid
    look.mesh = meshes[k];
    look.transform = api::to_transform(instances[k].transform);
    look.color = finish == core::Finish::kHidden
                     ? Rgb()
                     : visual::to_rgb(core::to_linear(visual::color_of(table, finish)));
    look.index = static_cast<std::uint32_t>(instances[k].table);
    look.finish = static_cast<ObstacleLook::Finish>(finish);
    look.is_container = instances[k].shape.is_container;
  }
  return impl_->obstacles;
}

CameraView Looks::camera(double aspect) {
  if (!(aspect > 1e-3 && aspect < 1e3))
    core::refuse("camera", "the aspect cannot be {}; give the image's width over its height",
                 aspect);
  Impl& self = *impl_;
  const visual::RenderAssets& assets = self.update();
  const core::Frame& frame = self.simulation.clock().frame_with_targets();
  if (frame.time < self.camera_time) self.camera.reset();
  if (!self.camera || self.is_camera_stale || aspect != self.aspect) {
    auto camera =
        std::make_unique<visual::Camera>(self.simulation.scene(), *self.model, assets, aspect);
    if (self.camera) {
      core::BinaryWriter smoothing;
      self.camera->save(smoothing);
      core::BinaryReader saved(smoothing.bytes);
      camera->restore(saved);
    }
    self.camera = std::move(camera);
  }
  self.is_camera_stale = false;
  self.aspect = aspect;
  self.camera_time = frame.time;
  const visual::CameraPose pose = self.camera->update(frame);
  using core::to_vec3;
  return {to_vec3(pose.eye),
          to_vec3(pose.right),
          to_vec3(pose.up),
          to_vec3(pose.forward),
          static_cast<float>(pose.focal),
          static_cast<float>(pose.distance)};
}

Environment Looks::environment() {
  const core::LookConfig& look = impl_->update().look;
  const core::World& world = impl_->model->world;
  const visual::Palette palette = visual::palette_of(look, world);
  using visual::to_rgb;
  return {.style = static_cast<Environment::Style>(look.style),
          .zenith = to_rgb(palette.zenith),
          .horizon = to_rgb(palette.horizon),
          .sun = core::to_vec3(palette.sun),
          .sunlight = to_rgb(palette.sunlight),
          .ambient_above = to_rgb(palette.ambient_above),
          .ambient_below = to_rgb(palette.ambient_below),
          .visibility = static_cast<float>(world.dimensions == 2 ? HUGE_VAL : palette.visibility),
          .floor = static_cast<float>(look.floor.value_or(-HUGE_VAL)),
          .floor_color = to_rgb(core::to_linear(look.floor_color)),
          .trails = static_cast<float>(look.trails),
          .glow = static_cast<float>(look.glow),
          .exposure = static_cast<float>(look.exposure),
          .haze = to_rgb(palette.sun_haze),
          .clouds = static_cast<float>(look.clouds),
          .has_edges = look.has_edges ? 1 : 0};
}

}  // namespace shoal
