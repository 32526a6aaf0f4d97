// The agents of a USD stage: those with meshes as a PointInstancer, and dots as Points.
#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "io/usd/instance_slots.hpp"
#include "io/usd/usd_prims.hpp"
#include "visual/mesh/pose_set.hpp"

namespace shoal::io::usd {
namespace {

using Index = std::size_t;

/// The rotation between two orientations, as a world-space axis times the angle in degrees.
Vec3d rotation_vector(Quat from, Quat to) {
  const Quaternion rotation = Quaternion{Vec3d(to), to.w} * Quaternion{-1.0 * Vec3d(from), from.w};
  const double sine = length(rotation.axis);
  if (sine == 0) return {};
  const double half = std::atan2(std::copysign(sine, rotation.w), std::abs(rotation.w));
  return (360 / std::numbers::pi * half / sine) * rotation.axis;
}

/// The radius of a sphere about a mesh's origin that holds the bounding box of each of its poses.
double bounding_radius(const visual::AnimatedMesh& mesh) {
  Vec3d reach;
  for (const auto pose : all_poses(mesh)) {
    for (const auto& [position, normal] : pose.get()) reach = max(reach, abs(Vec3d(position)));
  }
  return length(reach);
}

Vec3 quantized(const Vec3d& color) {
  const auto part = [](double linear) { return static_cast<float>(std::rint(1e4 * linear) / 1e4); };
  return {part(color.x), part(color.y), part(color.z)};
}

void include_sphere(Aabb& bounds, Vec3 center, double radius) {
  bounds.include(Vec3d(center) - Vec3d(radius));
  bounds.include(Vec3d(center) + Vec3d(radius));
}

/// The primvars of the exported columns. Cyclic ones animate meshes, so points can do without them.
class AttributeTracks {
 public:
  AttributeTracks(const UsdContext& context, bool has_cyclic) : job_(context.job) {
    for (const Attribute& attribute : attributes_of({}, job_.model, Visibility::kExports)) {
      if (!has_cyclic && attribute.info->interpolation == Interpolation::kCyclic) continue;
      const std::string declaration = fmt::format("float[] primvars:{}", attribute.name);
      tracks_.emplace_back(attribute.info, Track(context.spill, declaration, true, "vertex"));
    }
  }

  /// `rows` has each element's row in the frame. Any that is out of range gets 0.
  void add(std::int64_t number, const Frame& frame, const auto& rows) {
    for (const Attribute& attribute : attributes_of(frame, job_.model, Visibility::kExports)) {
      const auto track = std::ranges::find(tracks_, attribute.info, &Entry::first);
      if (track == tracks_.end()) continue;
      const bool is_cyclic = attribute.info->interpolation == Interpolation::kCyclic;
      track->second.add(number, rows.size(), job_.workers, [&](Index k) {
        const float value = rows[k] < attribute.values.size() ? attribute.values[rows[k]] : 0;
        return is_cyclic ? std::rint(1e3F * value) / 1e3F : value;
      });
    }
  }

  void write_to(platform::ByteSink& file) const {
    for (const Entry& entry : tracks_) entry.second.write_to(file);
  }

 private:
  using Entry = std::pair<const ColumnInfo*, Track>;

  const ExportJob& job_;
  std::vector<Entry> tracks_;
};

/// While a slot has no living agent, it is invisible, and has zero scale and velocity.
class AgentInstancer final : public Prim {
 public:
  explicit AgentInstancer(const UsdContext& context)
      : job_(context.job),
        manifest_(context.manifest),
        spill_(context.spill),
        attributes_(context, true),
        slots_(manifest_.agents),
        angular_velocities_(agents_.size()),
        first_prototype_(manifest_.is_listed.size()),
        radii_(manifest_.is_listed.size()) {
    const std::vector<bool>& appears = manifest_.appears;
    for (std::size_t species = 0, prototypes = 0; species < appears.size(); ++species) {
      if (!appears[species]) continue;
      species_.push_back(species);
      first_prototype_[species] = prototypes;
      radii_[species] = bounding_radius(mesh_of(species));
      const visual::PoseSet& poses = poses_
                                         .try_emplace(species, mesh_of(species), job_.pose_count,
                                                      visual::PoseSet::Blending::kOnePose)
                                         .first->second;
      prototypes += poses.size() * shade_count(job_.assets.materials[species]);
    }
  }

  void add(std::int64_t number, const ExportFrame& snapshot) override {
    const Frame& frame = snapshot.frame;
    slots_.advance();
    std::vector<std::size_t> rows(agents_.size());
    job_.workers.for_each(rows.size(), kLightGrain,
                          [&](Index k) { rows[k] = manifest_.row_of(agents_[k], frame); });
    update_agents(number, frame, rows);

    const ExportSpace& space = job_.space;
    const auto is_present = [&](Index k) { return rows[k] != Manifest::kAbsent; };
    const auto add_to = [&](Track& track, const auto& value_of) {
      track.add(number, agents_.size(), job_.workers, value_of);
    };
    const auto hold_in = [&](Track& track, const auto& value_of) {
      track.add(held_time(number), agents_.size(), job_.workers, value_of);
    };
    const auto size_of = [&](Index k) {
      return is_present(k) ? space.length(agents_[k].length * frame.scale_of(rows[k])) : 0;
    };
    hold_in(ids_, [&](Index k) { return agents_[k].id; });
    hold_in(species_track_, [&](Index k) { return agents_[k].species; });
    add_to(positions_, [&](Index k) { return space.point(agents_[k].position); });
    add_to(orientations_, [&](Index k) { return space.orientation(agents_[k].orientation); });
    add_to(velocities_, [&](Index k) {
      return is_present(k) ? space.velocity(frame.velocity[rows[k]], job_.model.timing.speed)
                           : Vec3();
    });
    add_to(scales_, [&](Index k) {
      const float size = size_of(k);
      return Vec3{size, size, size};
    });
    Aabb bounds;
    for (Index k = 0; k < agents_.size(); ++k) {
      include_sphere(bounds, space.point(agents_[k].position),
                     size_of(k) * radii_[agents_[k].species]);
    }
    extent_.add(number, extent_of(bounds));
    attributes_.add(number, frame, rows);
    hold_in(prototypes_, [&](Index k) { return prototype_of(agents_[k], frame, rows[k]); });
    if (std::ranges::any_of(job_.model.species, &Species::varies_color))
      hold_in(colors_, [&](Index k) {
        return quantized(manifest_.looks.color(agents_[k].species, agents_[k].id));
      });
    if (!manifest_.population_changes) return;
    std::vector<std::uint32_t> absent;
    for (Index k = 0; k < agents_.size(); ++k) {
      if (!is_present(k)) absent.push_back(agents_[k].id);
    }
    hidden_.add(held_time(number), absent.size(), job_.workers, [&](Index k) { return absent[k]; });
  }

  void write_to(platform::ByteSink& file, UsdMaterials& materials) const override {
    if (agents_.empty()) return;
    file.write("  def PointInstancer \"Animals\" {\n");
    for (const Track* track : {&ids_, &species_track_, &prototypes_, &positions_, &orientations_,
                               &scales_, &velocities_, &angular_velocity_track_, &extent_}) {
      track->write_to(file);
    }
    colors_.write_to(file);
    attributes_.write_to(file);
    hidden_.write_to(file);
    std::string paths;
    file.write("  def Scope \"Prototypes\" {\n");
    for (const SpeciesId species : species_) {
      for (const std::string& name : materials.write_prototypes(file, species)) {
        paths += fmt::format("      <{}/{}>,\n", kPrototypes, name);
      }
    }
    file.write(fmt::format("  }}\n    rel prototypes = [\n{}    ]\n  }}\n", paths));
  }

 private:
  [[nodiscard]] const visual::AnimatedMesh& mesh_of(SpeciesId species) const {
    return job_.assets.meshes[job_.assets.materials[species].mesh];
  }
  /// A species has a prototype for each pose of each shade.
  [[nodiscard]] std::size_t prototype_of(const Manifest::Agent& agent, const Frame& frame,
                                         std::size_t row) const {
    const visual::RenderAssets::SpeciesMaterial& material = job_.assets.materials[agent.species];
    const Appearance::Variation variation = manifest_.looks.variation(agent.species, agent.id);
    const visual::PoseSet& poses = poses_.at(agent.species);
    const std::size_t pose =
        row == Manifest::kAbsent
            ? 0
            : poses.nearest(material.clips,
                            visual::AgentLooks::clip_state(frame, row, variation.timing),
                            frame.time);
    return first_prototype_[agent.species] + shade_for(material, variation) * poses.size() + pose;
  }

  /// Updates the agents to this frame. Angular velocities are forward differences, so they are
  /// written one frame late, and the last frame repeats the previous values.
  void update_agents(std::int64_t number, const Frame& frame,
                     const std::vector<std::size_t>& rows) {
    const double per_second =
        last_number_ ? job_.model.timing.fps / static_cast<double>(number - *last_number_) : 0;
    job_.workers.for_each(agents_.size(), kLightGrain, [&](Index k) {
      angular_velocities_[k] = {};
      if (rows[k] == Manifest::kAbsent) return;
      const Quat rotation = frame.orientation[rows[k]];
      const Vec3d angular_velocity = per_second * rotation_vector(agents_[k].orientation, rotation);
      const auto quantize = [](double degrees) {
        return static_cast<float>(std::rint(10 * degrees) / 10);
      };
      angular_velocities_[k] =
          job_.space.direction({quantize(angular_velocity.x), quantize(angular_velocity.y),
                                quantize(angular_velocity.z)});
      agents_[k].position = manifest_.looks.position(frame, rows[k]);
      agents_[k].orientation = rotation;
      if (std::exchange(agents_[k].species, frame.species[rows[k]]) != frame.species[rows[k]])
        agents_[k].length = manifest_.looks.length(agents_[k].species, agents_[k].id);
    });
    const auto add_angular_velocities = [&](std::int64_t at) {
      angular_velocity_track_.add(at, angular_velocities_.size(), job_.workers,
                                  [&](Index k) { return angular_velocities_[k]; });
    };
    if (last_number_) add_angular_velocities(*last_number_);
    if (frame.number == manifest_.last_frame) add_angular_velocities(number);
    last_number_ = number;
  }

  const ExportJob& job_;
  const Manifest& manifest_;
  platform::SpillFile& spill_;
  std::map<SpeciesId, visual::PoseSet> poses_;
  AttributeTracks attributes_;
  InstanceSlots slots_;
  std::vector<Manifest::Agent>& agents_ = slots_.occupants();
  std::vector<Vec3> angular_velocities_;
  std::optional<std::int64_t> last_number_;
  std::vector<SpeciesId> species_;            ///< those that appear
  std::vector<std::size_t> first_prototype_;  ///< these two by species
  std::vector<double> radii_;

  Track ids_{spill_, "int64[] ids", slots_.has_reused_slots()};
  Track species_track_{spill_, "int[] primvars:species",
                       slots_.has_reused_slots() || manifest_.species_change, "vertex"};
  Track colors_{spill_, "color3f[] primvars:color",
                slots_.has_reused_slots() || manifest_.species_change, "vertex"};
  Track prototypes_{spill_, "int[] protoIndices", true};
  Track positions_{spill_, "point3f[] positions", true};
  Track orientations_{spill_, "quath[] orientations", true};
  Track scales_{spill_, "float3[] scales",
                manifest_.population_changes || job_.model.needs_scale()};
  Track velocities_{spill_, "vector3f[] velocities", true};
  Track angular_velocity_track_{spill_, "vector3f[] angularVelocities", true};
  Track extent_{spill_, kExtent, true};
  Track hidden_{spill_, "int64[] invisibleIds", true};
};

class AgentPoints final : public Prim {
 public:
  AgentPoints(const UsdContext& context, std::vector<bool> is_dot)
      : job_(context.job),
        spill_(context.spill),
        attributes_(context, false),
        is_dot_(std::move(is_dot)),
        population_changes_(context.manifest.population_changes) {}

  void add(std::int64_t number, const ExportFrame& snapshot) override {
    const Frame& frame = snapshot.frame;
    rows_.clear();
    for (Index i = 0; i < frame.size(); ++i) {
      if (is_dot_[frame.species[i]]) rows_.push_back(i);
    }
    has_any_ = has_any_ || !rows_.empty();

    const ExportSpace& space = job_.space;
    const MotionData motion(job_.model);
    const auto add_to = [&](Track& track, const auto& value_of) {
      track.add(number, rows_.size(), job_.workers, [&](Index k) { return value_of(rows_[k]); });
    };
    add_to(ids_, [&](Index i) { return frame.id[i]; });
    add_to(species_, [&](Index i) { return frame.species[i]; });
    add_to(color_track_,
           [&](Index i) { return quantized(looks_.color(frame.species[i], frame.id[i])); });
    const auto width_of = [&](Index i) { return space.length(2 * radius_of(frame, i, motion)); };
    add_to(widths_, width_of);
    Aabb bounds;
    for (const Index i : rows_)
      include_sphere(bounds, space.point(frame.position[i]), width_of(i) / 2);
    extent_.add(number, extent_of(bounds));
    attributes_.add(number, frame, rows_);
    add_to(points_, [&](Index i) { return space.point(frame.position[i]); });
    add_to(velocities_,
           [&](Index i) { return space.velocity(frame.velocity[i], job_.model.timing.speed); });
  }

  void write_to(platform::ByteSink& file, UsdMaterials& materials) const override {
    if (!has_any_) return;
    file.write(open_prim("Points", "Dots") +
               materials.add_vertex_colored("dots", visual::AnimatedMesh().gloss));
    for (const Track* track :
         {&ids_, &species_, &color_track_, &widths_, &points_, &velocities_, &extent_}) {
      track->write_to(file);
    }
    attributes_.write_to(file);
    file.write("  }\n");
  }

 private:
  const ExportJob& job_;
  platform::SpillFile& spill_;
  AttributeTracks attributes_;
  std::vector<bool> is_dot_;
  bool population_changes_;
  bool has_any_ = false;
  visual::AgentLooks looks_{job_.assets, job_.model};
  std::vector<std::uint32_t> rows_;

  Track ids_{spill_, "int64[] ids", population_changes_};
  Track species_{spill_, "int[] primvars:species", population_changes_, "vertex"};
  Track color_track_{spill_, "color3f[] primvars:displayColor", population_changes_, "vertex"};
  Track widths_{spill_, "float[] widths", population_changes_ || job_.model.needs_scale(),
                "vertex"};
  Track extent_{spill_, kExtent, true};
  Track points_{spill_, "point3f[] points", true};
  Track velocities_{spill_, "vector3f[] velocities", true};
};

}  // namespace

std::unique_ptr<Prim> make_agent_instancer(const UsdContext& context) {
  return std::make_unique<AgentInstancer>(context);
}

std::unique_ptr<Prim> make_agent_points(const UsdContext& context, std::vector<bool> is_dot) {
  return std::make_unique<AgentPoints>(context, std::move(is_dot));
}

}  // namespace shoal::io::usd
