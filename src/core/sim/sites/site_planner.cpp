#include "core/sim/sites/site_planner.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/behaviors/perch/keys.hpp"
#include "core/model/compile/compile_behaviors.hpp"
#include "core/sim/sites/ground.hpp"
#include "core/sim/sites/perches.hpp"

namespace shoal::core {
namespace {

constexpr const char* kSitesChunkPrefix = "sites of ";
constexpr double kSecondsBetweenUpdates = 0.5;

bool has_sites(const Behavior& behavior) {
  const HostData needs = behavior.type->needs;
  return needs != HostData::kNone && needs != HostData::kGrid && !behavior.actors.empty();
}

bool needs_sites_at(const Behavior& behavior, const Model& model, std::int64_t step) {
  return has_sites(behavior) && behavior.time_range.weight(model.timing.time_of_step(step)) > 0;
}

void append_values(const Table& table, std::initializer_list<std::string_view> names,
                   std::string& text) {
  for (const std::string_view name : names) {
    const std::optional<Key> key = table.schema().find(name);
    text += (key && table.is_set(*key) ? table.value(*key).to_toml() : "") + ';';
  }
}

/// It stands for a file by its size, as a checkpoint may know it by another path.
std::string signature_of(const SiteContext& context, const Behavior& behavior) {
  std::string text = fmt::format("{} {} {};", context.radius_of(behavior), behavior.progress_slot,
                                 context.files.of(behavior).size());
  append_values(context.table_of(behavior),
                {"type", "on", "max_slope", "spacing", "text", "thickness", "depth"}, text);
  for (const SpeciesId id : behavior.actors) text += context.model.species[id].name + ';';
  for (const int obstacle : obstacle_indices(context.scene, behavior)) {
    append_values(
        context.scene.obstacles()[obstacle],
        {"enabled", "contains", "scale", "size", "radius", "length", "thickness", "units", "up"},
        text);
    const KinematicBody* body = context.animator.find_body(obstacle);
    if (body == nullptr) continue;
    text += fmt::format("{} {};", body->shape.kind,
                        body->shape.mesh ? body->shape.mesh->triangles().size() : 0);
  }
  return text;
}

}  // namespace

std::optional<std::string> SitePlanner::assign(const SiteContext& context, const Behavior& behavior,
                                               Record& record, State& state) {
  const HostData needs = behavior.type->needs;
  std::string signature = signature_of(context, behavior);
  if (signature != record.signature && needs != HostData::kFormation) {
    for (const std::uint32_t i : context.actors_in(state, behavior)) state.support[i] = 0;
    if (needs == HostData::kGround) require_ground(context, behavior);
  }
  record.signature = std::move(signature);
  record.next_id = state.next_id;
  if (needs == HostData::kGround) return std::nullopt;
  return needs == HostData::kPerches ? assign_perches(context, behavior, state)
                                     : record.formation.assign(context, behavior, state);
}

void SitePlanner::revise(const SiteContext& context, State& state, std::set<std::string>& notes) {
  for (const Behavior& behavior : context.model.behaviors) {
    if (!has_sites(behavior)) continue;
    const bool is_active = needs_sites_at(behavior, context.model, state.step);
    const bool is_form = behavior.type->needs == HostData::kFormation;
    const bool has_ended = behavior.time_range.end <= context.model.timing.time_of_step(state.step);
    if (!is_active && (is_form || has_ended)) continue;

    // One that starts later is only tried, on a copy.
    Record trial;
    Record& record = is_active ? records_[behavior.name] : trial;
    if (record.signature == signature_of(context, behavior)) continue;
    State copy = is_active ? State() : state;
    const std::optional<std::string> shortage =
        assign(context, behavior, record, is_active ? state : copy);
    if (shortage && !is_form) throw InputError(*shortage);
    if (shortage) notes.insert(*shortage);
  }
}

void SitePlanner::start(const SiteContext& context, bool places_agents, State& state,
                        std::set<std::string>& notes) {
  records_.clear();
  revise(context, state, notes);
  for (const Behavior& behavior : context.model.behaviors) {
    const Table& table = context.table_of(behavior);
    if (!places_agents || !needs_sites_at(behavior, context.model, state.step)) continue;
    if (behavior.type->needs == HostData::kGround) stand_on_ground(context, behavior, state);
    if (behavior.type->needs == HostData::kPerches && table.flag(keys_of<PerchKeys>().perched))
      seat_on_perches(context, behavior, state);
  }
}

bool SitePlanner::is_due(const Model& model, const StateInfo& now) {
  const auto is_active = [&](const Behavior& behavior) {
    return needs_sites_at(behavior, model, now.step);
  };
  std::erase_if(records_, [&](const auto& entry) {
    return std::ranges::none_of(
        model.behaviors, [&](const Behavior& b) { return b.name == entry.first && is_active(b); });
  });
  return std::ranges::any_of(model.behaviors, [&](const Behavior& behavior) {
    if (!is_active(behavior)) return false;
    const auto found = records_.find(behavior.name);
    if (found == records_.end()) return true;
    if (behavior.type->needs == HostData::kGround) return false;
    const std::uint64_t next_id = found->second.next_id;
    const bool has_newcomers =
        next_id != now.next_id ||
        (behavior.type->needs == HostData::kPerches && model.writes(language::Target::kSpecies));
    return next_id == kOutOfDate ||
           (has_newcomers && now.step % model.timing.steps_in(kSecondsBetweenUpdates) == 0);
  });
}

void SitePlanner::update(const SiteContext& context, State& state, std::set<std::string>& notes) {
  for (const Behavior& behavior : context.model.behaviors) {
    if (!needs_sites_at(behavior, context.model, state.step)) continue;
    Record& record = records_[behavior.name];
    if (record.next_id == state.next_id && behavior.type->needs != HostData::kPerches) continue;
    const std::optional<std::string> shortage = assign(context, behavior, record, state);
    // A later note would differ only in its counts.
    const std::string label = context.table_of(behavior).label();
    const auto is_about_it = [&](const std::string& note) {
      return note.find(label) != std::string::npos;
    };
    if (shortage && std::ranges::none_of(notes, is_about_it)) notes.insert(*shortage);
  }
}

void SitePlanner::mark_added() {
  for (auto& [name, record] : records_) record.next_id = kOutOfDate;
}

std::shared_ptr<const std::vector<Vec3>> SitePlanner::points_of(const SiteContext& context,
                                                                const Behavior& behavior,
                                                                double time) const {
  const auto found = records_.find(behavior.name);
  if (behavior.type->needs != HostData::kFormation || found == records_.end()) return nullptr;
  return found->second.formation.law_points(context, behavior, time);
}

void SitePlanner::save(Chunks& chunks) const {
  for (auto [name, record] : records_) {
    BinaryWriter out;
    out(record.signature, record.next_id);
    record.formation.serialize(out);
    chunks[kSitesChunkPrefix + name] = std::move(out.bytes);
  }
}

void SitePlanner::restore(const Model& model, const Chunks& chunks) {
  records_.clear();
  for (const Behavior& behavior : model.behaviors) {
    const auto chunk = chunks.find(kSitesChunkPrefix + behavior.name);
    if (!has_sites(behavior) || chunk == chunks.end()) continue;
    BinaryReader in(chunk->second);
    Record record;
    in(record.signature, record.next_id);
    record.formation.serialize(in);
    if (behavior.type->needs != HostData::kFormation || record.formation.is_valid(behavior))
      records_[behavior.name] = std::move(record);
  }
}

}  // namespace shoal::core
