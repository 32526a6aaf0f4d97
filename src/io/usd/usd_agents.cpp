// The agents of a USD stage: those with meshes as a PointInstancer, and dots as Points.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "io/usd/usd_prims.hpp"

namespace shoal::core::usd {
namespace {

using Index = std::size_t;

/// The rotation between two orientations, as a world-space axis times the angle in degrees.
Point turn_between(Quat from, Quat to) {
  const Quaternion turn = Quaternion{Point(to), to.w} * Quaternion{-1.0 * Point(from), from.w};
  const double sine = length(turn.axis);
  if (sine == 0) return {};
  const double half = std::atan2(std::copysign(sine, turn.w), std::abs(turn.w));
  return (360 / std::numbers::pi * half / sine) * turn.axis;
}

/// Each agent keeps one array slot for the whole run, because Blender identifies instances only by
/// index. Before its birth and after its death, its slot has zero scale and velocity.
class Animals final : public Prim {
 public:
  explicit Animals(const Backstage& backstage)
      : delivery_(backstage.delivery),
        cast_(backstage.cast),
        spool_(backstage.spool),
        now_(cast_.actors),
        spins_(now_.size()),
        first_prototype_(cast_.is_listed.size()) {
    std::vector<bool> appears(cast_.is_listed.size());
    for (const Cast::Actor& actor : cast_.actors) appears[actor.species] = true;
    for (std::size_t species = 0, prototypes = 0; species < appears.size(); ++species) {
      if (!appears[species]) continue;
      species_.push_back(species);
      first_prototype_[species] = prototypes;
      prototypes += poses_of(species);
    }
  }

  void add(std::int64_t number, const Moment& moment) override {
    const Frame& frame = moment.frame;
    const std::vector<std::size_t> places = cast_.places_in(frame);
    follow(number, frame, places);

    const Convention& convention = delivery_.convention;
    const auto is_here = [&](Index k) { return places[k] != Cast::kAbsent; };
    const auto add_to = [&](Track& track, const auto& value_of) {
      track.add(number, now_.size(), delivery_.workers, value_of);
    };
    add_to(ids_, [&](Index k) { return now_[k].id; });
    add_to(species_track_, [&](Index k) { return now_[k].species; });
    add_to(positions_, [&](Index k) { return convention.point(now_[k].position); });
    add_to(orientations_, [&](Index k) { return convention.orientation(now_[k].orientation); });
    add_to(velocities_, [&](Index k) {
      return is_here(k)
                 ? convention.velocity(frame.velocity[places[k]], delivery_.model.timing.speed)
                 : Vec3();
    });
    add_to(scales_, [&](Index k) {
      const float size =
          is_here(k) ? convention.length(now_[k].length * frame.scale_of(places[k])) : 0;
      return Vec3{size, size, size};
    });
    const auto phase_of = [&](Index k) { return is_here(k) ? frame.phase[places[k]] : 0.0F; };
    add_to(phases_, [&](Index k) { return std::rint(1e3F * phase_of(k)) / 1e3F; });
    add_to(prototypes_, [&](Index k) {
      const std::size_t poses = poses_of(now_[k].species);
      return first_prototype_[now_[k].species] +
             std::lrint(phase_of(k) * static_cast<float>(poses)) % poses;
    });
    if (!cast_.has_turnover) return;
    std::vector<std::uint32_t> absent;
    for (Index k = 0; k < now_.size(); ++k) {
      if (!is_here(k)) absent.push_back(now_[k].id);
    }
    hidden_.add(number, absent.size(), delivery_.workers, [&](Index k) { return absent[k]; });
  }

  void write_to(ByteSink& file, Looks& looks) const override {
    if (now_.empty()) return;
    file.write("  def PointInstancer \"Animals\" {\n");
    for (const Track* track : {&ids_, &species_track_, &prototypes_, &positions_, &orientations_,
                               &scales_, &velocities_, &spin_track_, &phases_, &hidden_}) {
      track->write_to(file);
    }
    std::string paths;
    file.write("  def Scope \"Prototypes\" {\n");
    for (const SpeciesId species : species_) {
      for (const std::string& name : looks.write_prototypes(file, species)) {
        paths += fmt::format("      <{}/{}>,\n", kPrototypes, name);
      }
    }
    file.write(fmt::format("  }}\n    rel prototypes = [\n{}    ]\n  }}\n", paths));
  }

 private:
  [[nodiscard]] std::size_t poses_of(SpeciesId species) const {
    const Scenery& scenery = delivery_.scenery;
    return pose_count(scenery.figures[scenery.costumes[species].figure], delivery_.poses);
  }

  /// Updates the agents to this frame. Angular velocities are forward differences, so they are
  /// written one frame late, and the last frame repeats the previous values.
  void follow(std::int64_t number, const Frame& frame, const std::vector<std::size_t>& places) {
    const double per_second =
        last_number_ ? delivery_.model.timing.fps / static_cast<double>(number - *last_number_) : 0;
    delivery_.workers.for_each(now_.size(), kLightGrain, [&](Index k) {
      spins_[k] = {};
      if (places[k] == Cast::kAbsent) return;
      const Quat turn = frame.orientation[places[k]];
      const Point spin = per_second * turn_between(now_[k].orientation, turn);
      const auto tidy = [](double degrees) {
        return static_cast<float>(std::rint(10 * degrees) / 10);
      };
      spins_[k] = delivery_.convention.direction({tidy(spin.x), tidy(spin.y), tidy(spin.z)});
      now_[k].position = frame.position[places[k]];
      now_[k].orientation = turn;
    });
    const auto add_spins = [&](std::int64_t at) {
      spin_track_.add(at, spins_.size(), delivery_.workers, [&](Index k) { return spins_[k]; });
    };
    if (last_number_) add_spins(*last_number_);
    if (frame.number == cast_.last_frame) add_spins(number);
    last_number_ = number;
  }

  const Delivery& delivery_;
  const Cast& cast_;
  Spool& spool_;
  std::vector<Cast::Actor> now_;
  std::vector<Vec3> spins_;
  std::optional<std::int64_t> last_number_;
  std::vector<SpeciesId> species_;  ///< those that appear
  std::vector<std::size_t> first_prototype_;

  Track ids_{spool_, "int64[] ids", false};
  Track species_track_{spool_, "int[] primvars:species", false, "vertex"};
  Track prototypes_{spool_, "int[] protoIndices", true};
  Track positions_{spool_, "point3f[] positions", true};
  Track orientations_{spool_, "quath[] orientations", true};
  Track scales_{spool_, "float3[] scales", cast_.has_turnover || needs_scale(delivery_.model)};
  Track velocities_{spool_, "vector3f[] velocities", true};
  Track spin_track_{spool_, "vector3f[] angularVelocities", true};
  Track phases_{spool_, "float[] primvars:phase", true, "vertex"};
  Track hidden_{spool_, "int64[] invisibleIds", true};
};

class Dots final : public Prim {
 public:
  Dots(const Backstage& backstage, std::vector<bool> is_dot)
      : delivery_(backstage.delivery),
        spool_(backstage.spool),
        is_dot_(std::move(is_dot)),
        has_turnover_(backstage.cast.has_turnover) {
    for (const Scenery::Costume& costume : delivery_.scenery.costumes) {
      const auto tidy = [](double light) {
        return static_cast<float>(std::rint(1e4 * light) / 1e4);
      };
      const Point light = to_light(costume.color);
      colors_.push_back({tidy(light.x), tidy(light.y), tidy(light.z)});
    }
  }

  void add(std::int64_t number, const Moment& moment) override {
    const Frame& frame = moment.frame;
    places_.clear();
    for (Index i = 0; i < frame.size(); ++i) {
      if (is_dot_[frame.species[i]]) places_.push_back(i);
    }
    has_any_ = has_any_ || !places_.empty();

    const Convention& convention = delivery_.convention;
    const MotionData motion(delivery_.model);
    const auto add_to = [&](Track& track, const auto& value_of) {
      track.add(number, places_.size(), delivery_.workers,
                [&](Index k) { return value_of(places_[k]); });
    };
    add_to(ids_, [&](Index i) { return frame.id[i]; });
    add_to(species_, [&](Index i) { return frame.species[i]; });
    add_to(color_track_, [&](Index i) { return colors_[frame.species[i]]; });
    add_to(widths_, [&](Index i) { return convention.length(2 * radius_of(frame, i, motion)); });
    add_to(points_, [&](Index i) { return convention.point(frame.position[i]); });
    add_to(velocities_, [&](Index i) {
      return convention.velocity(frame.velocity[i], delivery_.model.timing.speed);
    });
  }

  void write_to(ByteSink& file, Looks& looks) const override {
    if (!has_any_) return;
    file.write(open_prim("Points", "Dots") + looks.add_painted("dots", Figure().gloss));
    for (const Track* track : {&ids_, &species_, &color_track_, &widths_, &points_, &velocities_}) {
      track->write_to(file);
    }
    file.write("  }\n");
  }

 private:
  const Delivery& delivery_;
  Spool& spool_;
  std::vector<bool> is_dot_;
  bool has_turnover_;
  bool has_any_ = false;
  std::vector<Vec3> colors_;  ///< by species
  std::vector<std::uint32_t> places_;

  Track ids_{spool_, "int64[] ids", has_turnover_};
  Track species_{spool_, "int[] primvars:species", has_turnover_, "vertex"};
  Track color_track_{spool_, "color3f[] primvars:displayColor", has_turnover_, "vertex"};
  Track widths_{spool_, "float[] widths", has_turnover_ || needs_scale(delivery_.model), "vertex"};
  Track points_{spool_, "point3f[] points", true};
  Track velocities_{spool_, "vector3f[] velocities", true};
};

}  // namespace

std::unique_ptr<Prim> make_animals(const Backstage& backstage) {
  return std::make_unique<Animals>(backstage);
}

std::unique_ptr<Prim> make_dots(const Backstage& backstage, std::vector<bool> is_dot) {
  return std::make_unique<Dots>(backstage, std::move(is_dot));
}

}  // namespace shoal::core::usd
