#include "io/export/manifest.hpp"

#include <algorithm>

namespace shoal::io {

Manifest::Manifest(const ExportJob& job, std::vector<bool> listed)
    : is_listed(std::move(listed)), obstacles(job.obstacles) {
  std::vector<std::uint32_t> ids;
  job.for_each_frame([&](const ExportFrame& snapshot) {
    const Frame& frame = snapshot.frame;
    if (frame_count++ == 0) {
      first_frame = frame.number;
      first_camera = snapshot.camera;
    }
    last_frame = frame.number;
    if (frame.id != ids) {
      population_changes = frame_count > 1;
      record_deaths(ids, frame);
      ids = frame.id;
      record_births(frame, job.model);
    }
    record_obstacles(snapshot);
  });
}

void Manifest::record_births(const Frame& frame, const Model& model) {
  const MotionData motion(model);
  const std::ptrdiff_t known = std::ssize(agents);
  for (std::size_t i = 0; i < frame.size(); ++i) {
    const SpeciesId species = frame.species[i];
    if (!is_listed[species] ||
        std::ranges::binary_search(std::span(agents).first(known), frame.id[i], {}, &Agent::id)) {
      continue;
    }
    const Species& kind = model.species[species];
    const double length = kind.length.at(motion.agent_params(species, frame.id[i]).radius);
    agents.push_back({frame.id[i], species, static_cast<float>(length), frame.position[i],
                      frame.orientation.empty() ? Quat() : frame.orientation[i], frame_count - 1,
                      kAbsent});
  }
  if (known == std::ssize(agents)) return;
  // Newborns have the highest ids as a rule, so this seldom moves anything.
  const auto middle = agents.begin() + known;
  const auto first = std::ranges::lower_bound(agents.begin(), middle, middle->id, {}, &Agent::id);
  std::ranges::inplace_merge(first, middle, agents.end(), {}, &Agent::id);
}

void Manifest::record_deaths(std::span<const std::uint32_t> earlier_ids, const Frame& frame) {
  std::vector<std::uint32_t> dead;
  std::ranges::set_difference(earlier_ids, frame.id, std::back_inserter(dead));
  for (const std::uint32_t id : dead) {
    const auto agent = std::ranges::lower_bound(agents, id, {}, &Agent::id);
    if (agent != agents.end() && agent->id == id) agent->death = frame_count - 1;
  }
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

std::size_t Manifest::row_of(const Agent& agent, const Frame& frame) {
  const auto found = std::ranges::lower_bound(frame.id, agent.id);
  return found != frame.id.end() && *found == agent.id ? found - frame.id.begin() : kAbsent;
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
