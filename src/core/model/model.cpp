#include "core/model/model.hpp"

#include <algorithm>
#include <cmath>

#include "core/base/error.hpp"
#include "core/base/parameters/keyframes.hpp"
#include "core/base/text.hpp"

namespace shoal::core {

void World::set_box(const Vec3d& center, const Vec3d& sides) {
  for (int axis = 0; axis < dimensions; ++axis) {
    low[axis] = static_cast<float>(center[axis] - sides[axis] / 2);
    high[axis] = static_cast<float>(center[axis] + sides[axis] / 2);
    size[axis] = static_cast<float>(high[axis] - low[axis]);
  }
}

double World::shortest_side() const {
  return std::min({size.x, size.y, dimensions == 3 ? size.z : size.y});
}

bool World::contains(const Vec3d& point) const {
  for (int axis = 0; axis < dimensions; ++axis) {
    const double x = static_cast<float>(point[axis]);
    if (x < low[axis] || x > high[axis]) return false;
  }
  return true;
}

Vec3d World::wrapped(Vec3d point) const {
  for (int axis = 0; axis < dimensions && boundary == Boundary::kWrap; ++axis) {
    const double last =
        std::nextafter(static_cast<float>(high[axis]), static_cast<float>(low[axis]));
    const double turns = std::floor((point[axis] - low[axis]) / size[axis]);
    point[axis] = std::max(std::min(point[axis] - turns * size[axis], last), low[axis]);
  }
  return point;
}

Vec3d World::minimum_image(Vec3d offset) const {
  if (boundary != Boundary::kWrap) return offset;
  for (int axis = 0; axis < dimensions; ++axis) {
    offset[axis] -= size[axis] * std::floor(offset[axis] / size[axis] + 0.5);
  }
  return offset;
}

Species Species::at(double time) const {
  Species now = *this;
  for (const auto& [member, keyframes] : keyframed)
    now.*member = range_of(value_at(keyframes, time));
  return now;
}

double TimeRange::weight(double time) const {
  if (nudged_later(time) < start || nudged_later(time) >= end) return 0;
  return fade == 0 ? 1 : std::clamp(std::min(time - start, end - time) / fade, 0.0, 1.0);
}

std::int64_t Model::agent_count() const {
  std::int64_t total = 0;
  for (const Species& entry : species) total += entry.count;
  return total;
}

std::int64_t Model::peak_agents() const {
  double emitted = 0;
  for (const Emitter& emitter : emitters) emitted += emitter.peak_alive;
  return agent_count() + std::llround(std::min(emitted, 1e18));
}

bool Model::has_births_or_deaths() const {
  return !emitters.empty() || has_lifespans() || writes(language::Target::kOffspring) ||
         std::ranges::any_of(behaviors, &Behavior::may_kill);
}

bool Model::has_lifespans() const {
  return std::ranges::any_of(species, [](const Species& s) { return s.lifespan.has_value(); });
}

bool Model::writes(language::Target target) const {
  return std::ranges::any_of(behaviors, [&](const Behavior& b) { return b.writes(target); });
}

std::vector<std::string> Model::attribute_names() const {
  std::vector<std::string> names;
  for (const AttributeConfig& entry : attributes) names.push_back(entry.name);
  return names;
}

std::size_t Model::find_attribute(std::string_view name, std::string_view where) const {
  const auto found = std::ranges::find(attributes, name, &AttributeConfig::name);
  if (found != attributes.end()) return found - attributes.begin();
  refuse(where, "no [[attribute]] is named {}; {}", quote(name), suggest(name, attribute_names()));
}

std::vector<std::string> Model::species_names() const {
  std::vector<std::string> names;
  for (const Species& entry : species) names.push_back(entry.name);
  return names;
}

bool Model::steers_by_heading(double before) const {
  return std::ranges::any_of(species,
                             [](const Species& s) {
                               return s.min_speed.high > 0 ||
                                      std::ranges::count(s.keyframed, &Species::min_speed,
                                                         &KeyframedRange::member) > 0;
                             }) ||
         std::ranges::any_of(behaviors, [&](const Behavior& b) {
           return b.law.reads_heading && b.time_range.start < before;
         });
}

bool Model::needs_smoothing() const {
  return std::ranges::any_of(species, [](const Species& s) { return s.smoothing > 0; });
}

bool Model::needs_pose() const {
  return std::ranges::any_of(species,
                             [](const Species& s) { return s.mesh_kind != MeshKind::kDot; });
}

bool Model::needs_bank() const {
  return std::ranges::any_of(behaviors, [](const Behavior& b) { return b.law.reads_bank; });
}

bool Model::needs_progress() const {
  return std::ranges::any_of(behaviors, [](const Behavior& b) { return b.progress_slot >= 0; });
}

bool Model::needs_scale() const { return std::ranges::any_of(species, &Species::shrinks); }

bool Model::needs_age() const {
  // An edit may make any code read it.
  return has_lifespans() || std::ranges::any_of(behaviors, &Behavior::has_code);
}

bool Model::needs_clips() const {
  return needs_pose() && (has_states() || std::ranges::any_of(species, &Species::flaps_by_effort));
}

bool Model::varies_length() const {
  return std::ranges::any_of(species, [](const Species& s) { return s.length.spread > 0; });
}

unsigned Model::guidance_fields() const {
  unsigned fields = 0;
  for (const Behavior& behavior : behaviors) fields |= behavior.law.guides;
  return fields;
}

bool Model::has_heroes() const { return std::ranges::any_of(species, &Species::is_hero); }

bool Model::has_keyframed_species() const {
  return std::ranges::any_of(species, [](const Species& s) { return !s.keyframed.empty(); });
}

bool Model::moves_by(int kind, SpeciesId id) const {
  return std::ranges::any_of(behaviors, [&](const Behavior& b) {
    return b.law.locomotion && b.law.locomotion->kind == kind &&
           std::ranges::count(b.actors, id) > 0;
  });
}

}  // namespace shoal::core
