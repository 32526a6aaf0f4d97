// The members of the public `Simulation` that read and find agents.
#include "api/access.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/sim/measure/pairs.hpp"
#include "core/sim/set_state.hpp"

namespace shoal {
namespace {

const core::Frame& frame_with_poses(api::Access::Impl& impl, std::string_view accessor) {
  if (!impl.engine.model().needs_pose()) {
    core::refuse(accessor, "dots have none; give a species a \"model\", such as \"bird\"");
  }
  return impl.engine.clock().frame();
}

}  // namespace

std::size_t Simulation::size() const { return impl_->engine.clock().agent_count(); }
std::span<const std::uint32_t> Simulation::ids() const { return impl_->engine.clock().ids(); }

bool Simulation::is_alive(std::uint32_t id) const {
  core::require_issued(id, impl_->engine.state_info().next_id, "is_alive");
  return std::ranges::binary_search(ids(), id);
}

std::size_t Simulation::index_of(std::uint32_t id) const {
  const std::span<const std::uint32_t> all = ids();
  const auto found = std::ranges::lower_bound(all, id);
  if (found == all.end() || *found != id)
    core::refuse_missing(id, impl_->engine.state_info().next_id, "id");
  return found - all.begin();
}

Looks& Simulation::looks() {
  if (!impl_->looks)
    impl_->looks.reset(new Looks(impl_->engine, impl_->loader));  // NOLINT(*-make-unique): private
  return *impl_->looks;
}

std::span<const Vec3> Simulation::positions() const {
  const core::Vec3d& origin = impl_->engine.model().world.origin;
  const std::span<const Vec3> local = local_positions();
  if (length(origin) == 0) return local;
  const std::uint64_t revision = impl_->engine.clock().frame_revision();
  if (std::exchange(impl_->true_positions_revision, revision) == revision)
    return impl_->true_positions;
  impl_->true_positions.resize(local.size());
  std::ranges::transform(local, impl_->true_positions.begin(),
                         [&](Vec3 p) { return core::to_vec3(origin + core::to_vec3d(p)); });
  return impl_->true_positions;
}

std::span<const Vec3> Simulation::local_positions() const {
  return impl_->engine.clock().frame().position;
}
std::span<const Vec3> Simulation::velocities() const {
  return impl_->engine.clock().frame().velocity;
}
std::span<const std::uint16_t> Simulation::species() const {
  return impl_->engine.clock().frame().species;
}
std::span<const Quat> Simulation::orientations() const {
  return frame_with_poses(*impl_, "orientations").orientation;
}
std::span<const float> Simulation::phases() const {
  return frame_with_poses(*impl_, "phases").phase;
}
std::span<const float> Simulation::scales() const { return impl_->engine.clock().frame().scale; }

std::vector<std::string> Simulation::species_names() const {
  return impl_->engine.model().species_names();
}

std::vector<std::string> Simulation::attribute_names() const {
  return impl_->engine.model().attribute_names();
}

std::span<const float> Simulation::attribute(std::string_view name) const {
  return impl_->engine.clock()
      .frame()
      .attributes[impl_->engine.model().find_attribute(name, "attribute")];
}

std::vector<std::array<double, 3>> Simulation::unwrapped_positions() const {
  const core::World& world = impl_->engine.model().world;
  if (world.boundary == core::Boundary::kWrap && !world.counts_images) {
    core::refuse(
        "unwrapped_positions",
        "the agents' crossings have not been counted; set world.unwrap = true from the start");
  }
  const core::Frame& frame = impl_->engine.clock().frame();
  std::vector<std::array<double, 3>> positions(frame.size());
  for (std::size_t i = 0; i < frame.size(); ++i) {
    const core::Vec3d images = frame.image.empty() ? core::Vec3d() : core::to_vec3d(frame.image[i]);
    const core::Vec3d p = world.origin + core::to_vec3d(frame.position[i]) + images * world.size;
    positions[i] = {p.x, p.y, p.z};
  }
  return positions;
}

std::vector<Pair> Simulation::pairs(double radius) const {
  core::Simulation& engine = impl_->engine;
  return core::find_pairs(engine.clock().frame(), engine.model().world, radius, engine.workers());
}

ColumnView Simulation::column(std::string_view name) const {
  if (name == core::column_info::position.name) return positions();
  if (name == "local_position") return local_positions();
  const core::Model& model = impl_->engine.model();
  std::vector<std::string> names;
  std::optional<ColumnView> found;
  for_each_column(
      [&]<class T>(const core::ColumnInfo& info, const std::vector<T>& values) {
        if (!info.reaches(core::Visibility::kFrames) || !info.exists(model)) return;
        names.emplace_back(info.name_in(model));
        if (names.back() == name) found = std::span<const T>(values);
      },
      impl_->engine.clock().frame());
  if (found) return *found;
  core::refuse("column", "these agents have no column {}; {}", core::quote(name),
               core::suggest(name, names));
}

std::vector<Neighbor> Simulation::query_ball(Vec3 center, double radius,
                                             std::string_view species) const {
  return impl_->queries.ball(center, radius, species);
}

std::vector<Neighbor> Simulation::query_nearest(Vec3 point, std::size_t k,
                                                std::string_view species) const {
  return impl_->queries.nearest(point, k, species);
}

std::optional<RayHit> Simulation::raycast(const Ray& ray) const {
  return impl_->queries.raycast(ray);
}

}  // namespace shoal
