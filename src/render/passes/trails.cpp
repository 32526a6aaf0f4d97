#include "render/passes/trails.hpp"

#include <algorithm>

namespace shoal::core::render {
namespace {

/// More trails than this would blur together.
constexpr std::size_t kMostTrails = 50'000;

/// The fewer the trails, the more segments each can have.
double joints_for(std::size_t trails) {
  return std::clamp(1e4 / static_cast<double>(trails + 1), 4.0, 200.0);
}

}  // namespace

Trails::Trails(const Studio& studio, float line_width)
    : studio_(studio), seconds_(studio.scenery.look.trails) {
  const float boldness = studio.model.most_agents() <= 100 ? 2.5F : 1.0F;
  if (seconds_ > 0) pipeline_ = studio.line_pipeline(boldness * line_width, false);
}

std::uint32_t Trails::choose_stride(std::size_t agents) {
  if (stride_ == 0) {
    stride_ = 1 + std::max<std::size_t>(agents, studio_.model.most_agents()) / kMostTrails;
  }
  return stride_;
}

void Trails::watch(const Frame& frame) {
  if (seconds_ == 0) return;
  choose_stride(frame.size());
  while (!past_.empty() && past_[0].time >= frame.time) past_.pop_front();  // a repeated frame
  // Keep the previous frame as a vertex only if enough time separates it from the one before.
  if (past_.size() > 1 &&
      past_[0].time - past_[1].time < seconds_ / joints_for(past_[0].ids.size())) {
    past_.pop_front();
  }
  Footprints& now = past_.emplace_front(Footprints{frame.time});
  for (std::size_t i = 0; i < frame.size(); ++i) {
    if (!Sample::takes(frame.id[i], stride_)) continue;
    now.ids.push_back(frame.id[i]);
    now.places.push_back(
        {to_glm(frame.position[i]), 1, to_glm(frame.velocity[i]), frame.species[i]});
  }
  while (past_.size() > 2 && frame.time - past_[past_.size() - 2].time >= seconds_)
    past_.pop_back();
}

void Trails::save(Packer& out) const {
  out(stride_);
  out.count(past_);
  for (const Footprints& then : past_) out(then.time, then.ids, then.places);
}

void Trails::restore(Unpacker& in) {
  in(stride_);
  in.count(past_);
  for (Footprints& then : past_) in(then.time, then.ids, then.places);
  // The scene may have changed since.
  const auto fits = [&](const Footprints& then) {
    return then.ids.size() == then.places.size() &&
           std::ranges::all_of(then.places, [&](const LineVertex& place) {
             return place.species < studio_.model.species.size();
           });
  };
  if (seconds_ == 0 || !std::ranges::all_of(past_, fits)) past_.clear();
}

void Trails::prepare(gpu::Commands& commands) {
  if (past_.empty()) return;
  const World& world = studio_.model.world;
  std::vector<LineVertex> vertices;
  std::vector<std::uint32_t> indices;
  std::vector<std::size_t> cursors(past_.size());
  for (const std::uint32_t id : past_[0].ids) {
    for (std::size_t k = 0; k < past_.size(); ++k) {
      const Footprints& then = past_[k];
      std::size_t& at = cursors[k];
      while (at < then.ids.size() && then.ids[at] < id) ++at;
      if (at == then.ids.size() || then.ids[at] != id) break;

      LineVertex vertex = then.places[at];
      const double age = past_[0].time - then.time;
      vertex.opacity = static_cast<float>(0.75 * std::max(1 - age / seconds_, 0.0));
      if (k > 0) {
        const Point leg(vertex.position - vertices.back().position);
        if (length(world.nearest_image(leg)) < length(leg) * 0.999) indices.push_back(kNewStrip);
        // Clip the oldest segment, so that the trail's length does not jump.
        if (const double excess = (age - seconds_) / (past_[k - 1].time - then.time); excess > 0) {
          vertex.position -= to_glm(excess * leg);
        }
      }
      indices.push_back(vertices.size());
      vertices.push_back(vertex);
    }
    indices.push_back(kNewStrip);
  }
  commands.upload(vertices_, vertices);
  commands.upload(indices_, indices);
  index_count_ = indices.size();
}

void Trails::paint(gpu::Commands& commands) const {
  if (index_count_ == 0) return;
  commands.use(pipeline_);
  commands.bind_streams({&vertices_});
  commands.draw(indices_, {.indices = index_count_});
}

}  // namespace shoal::core::render
