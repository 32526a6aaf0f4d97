#include "io/export/manifest.hpp"

#include <algorithm>

namespace shoal::io {

Manifest::Manifest(const ExportJob& job, std::vector<bool> listed, Entries entries)
    : looks(job.assets, job.model),
      is_listed(std::move(listed)),
      appears(is_listed.size()),
      obstacles(job.obstacles),
      species_change(job.model.writes(language::Target::kSpecies)),
      entries_(entries) {
  std::vector<std::uint32_t> ids;
  std::vector<SpeciesId> species;
  job.for_each_frame([&](const ExportFrame& snapshot) {
    const Frame& frame = snapshot.frame;
    if (frame_count++ == 0) {
      first_frame = frame.number;
      first_camera = snapshot.camera;
    }
    last_frame = frame.number;
    if (frame.id != ids || frame.species != species) {
      population_changes = frame_count > 1;
      // `record_births` takes this back for those that are still there.
      for (std::size_t i = 0; i < ids.size(); ++i) {
        Agent* agent = is_listed[species[i]] ? find(ids[i], species[i], agents.size()) : nullptr;
        if (agent != nullptr) agent->death = frame_count - 1;
      }
      ids = frame.id;
      species = frame.species;
      record_births(frame);
    }
    record_obstacles(snapshot);
  });
}

std::uint64_t Manifest::key_of(std::uint32_t id, SpeciesId species) const {
  return std::uint64_t{id} << 16U | (entries_ == Entries::kOnePerSpecies ? species : 0U);
}

Manifest::Agent* Manifest::find(std::uint32_t id, SpeciesId species, std::size_t count) {
  const auto key = [&](const Agent& agent) { return key_of(agent.id, agent.species); };
  Agent* found =
      std::ranges::lower_bound(agents.data(), agents.data() + count, key_of(id, species), {}, key);
  return found != agents.data() + count && key(*found) == key_of(id, species) ? found : nullptr;
}

void Manifest::record_births(const Frame& frame) {
  const std::ptrdiff_t known = std::ssize(agents);
  for (std::size_t i = 0; i < frame.size(); ++i) {
    const SpeciesId species = frame.species[i];
    if (!is_listed[species]) continue;
    appears[species] = true;
    if (Agent* agent = find(frame.id[i], species, known)) {
      agent->death = kAbsent;
      continue;
    }
    agents.push_back(
        {frame.id[i], species, looks.length(species, frame.id[i]), looks.position(frame, i),
         frame.orientation.empty() ? Quat() : frame.orientation[i], frame_count - 1, kAbsent});
  }
  if (known == std::ssize(agents)) return;
  // Newborns have the highest ids as a rule, so this seldom moves anything.
  const auto key = [&](const Agent& agent) { return key_of(agent.id, agent.species); };
  const auto middle = agents.begin() + known;
  const auto first = std::ranges::lower_bound(agents.begin(), middle, key(*middle), {}, key);
  std::ranges::inplace_merge(first, middle, agents.end(), {}, key);
}

void Manifest::record_obstacles(const ExportFrame& snapshot) {
  for (const ExportFrame::ObstaclePose& pose : snapshot.obstacles) {
    const auto [entry, is_new] = instance_index_.try_emplace({pose.name, pose.image}, kAbsent);
    if (is_new) {
      const auto obstacle = std::ranges::find(obstacles, pose.name, &ExportObstacle::name);
      if (obstacle == obstacles.end()) continue;
      entry->second = instances.size();
      instances.push_back({&*obstacle, pose});
    }
    if (entry->second == kAbsent) continue;
    Instance& instance = instances[entry->second];
    ++instance.frame_count;
    ExportObstacle& obstacle = *instance.obstacle;
    grow_to_fit(obstacle, pose);
    const ObstaclePlacement first = place_obstacle(obstacle, instance.first_pose);
    const ObstaclePlacement now = place_obstacle(obstacle, pose);
    instance.moves = instance.moves || first.transform != now.transform;
    obstacle.deforms = obstacle.deforms || first.weights != now.weights;
  }
}

std::size_t Manifest::row_of(const Agent& agent, const Frame& frame) const {
  const std::size_t row = std::ranges::lower_bound(frame.id, agent.id) - frame.id.begin();
  const bool is_there =
      row < frame.size() && is_listed[frame.species[row]] &&
      key_of(frame.id[row], frame.species[row]) == key_of(agent.id, agent.species);
  return is_there ? row : kAbsent;
}

std::vector<std::optional<ObstaclePlacement>> Manifest::placements_in(
    const ExportFrame& snapshot) const {
  std::vector<std::optional<ObstaclePlacement>> placements(instances.size());
  for (const ExportFrame::ObstaclePose& pose : snapshot.obstacles) {
    const std::size_t k = instance_index_.at({pose.name, pose.image});
    if (k != kAbsent) placements[k] = place_obstacle(*instances[k].obstacle, pose);
  }
  return placements;
}

}  // namespace shoal::io
