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
      ids = frame.id;
      record_agents(frame, job.model);
    }
    record_obstacles(snapshot);
  });
}

void Manifest::record_agents(const Frame& frame, const Model& model) {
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
                      frame.orientation.empty() ? Quat() : frame.orientation[i]});
  }
  std::ranges::inplace_merge(agents, agents.begin() + known, {}, &Agent::id);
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
    instance.moves = instance.moves ||
                     transform_of(obstacle, instance.first_pose) != transform_of(obstacle, pose);
  }
}

std::vector<std::size_t> Manifest::rows_in(const Frame& frame) const {
  std::vector<std::size_t> rows(agents.size(), kAbsent);
  for (std::size_t k = 0, i = 0; k < agents.size(); ++k) {
    while (i < frame.size() && frame.id[i] < agents[k].id) ++i;
    if (i < frame.size() && frame.id[i] == agents[k].id) rows[k] = i;
  }
  return rows;
}

std::vector<std::optional<Affine>> Manifest::transforms_in(const ExportFrame& snapshot) const {
  std::vector<std::optional<Affine>> transforms(instances.size());
  for (const ExportFrame::ObstaclePose& pose : snapshot.obstacles) {
    const std::size_t k = instance_index_.at({pose.name, pose.image});
    if (k != kAbsent) transforms[k] = transform_of(*instances[k].obstacle, pose);
  }
  return transforms;
}

}  // namespace shoal::io
