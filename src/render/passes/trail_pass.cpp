#include "render/passes/trail_pass.hpp"

#include <algorithm>

namespace shoal::render {
namespace {

/// More trails than this would blur together.
constexpr std::size_t kMaxTrails = 50'000;

/// The fewer the trails, the more segments each can have.
double segments_per_trail(std::size_t trails) {
  return std::clamp(1e4 / static_cast<double>(trails + 1), 4.0, 200.0);
}

}  // namespace

TrailPass::TrailPass(const RenderContext& context, float line_width)
    : context_(context), seconds_(context.assets.look.trails) {
  const float width_scale = context.model.peak_agents() <= 100 ? 2.5F : 1.0F;
  if (seconds_ > 0) pipeline_ = context.line_pipeline(width_scale * line_width, false);
}

std::uint32_t TrailPass::choose_stride(std::size_t agents) {
  if (stride_ == 0) {
    stride_ = 1 + std::max<std::size_t>(agents, context_.model.peak_agents()) / kMaxTrails;
  }
  return stride_;
}

void TrailPass::update(const Frame& frame) {
  if (seconds_ == 0) return;
  choose_stride(frame.size());
  while (!history_.empty() && history_[0].time >= frame.time)
    history_.pop_front();  // a repeated frame
  // Keep the previous frame as a vertex only if enough time separates it from the one before.
  if (history_.size() > 1 &&
      history_[0].time - history_[1].time < seconds_ / segments_per_trail(history_[0].ids.size())) {
    history_.pop_front();
  }
  TrailSample& now = history_.emplace_front(TrailSample{frame.time});
  for (std::size_t i = 0; i < frame.size(); ++i) {
    if (!AgentSubset::selects(frame.id[i], stride_)) continue;
    now.ids.push_back(frame.id[i]);
    now.vertices.push_back(
        {to_glm(frame.position[i]), 1, context_.color_input(frame, i), frame.species[i]});
  }
  while (history_.size() > 2 && frame.time - history_[history_.size() - 2].time >= seconds_)
    history_.pop_back();
}

void TrailPass::save(BinaryWriter& out) const {
  out(stride_);
  out.count(history_);
  for (const TrailSample& sample : history_) out(sample.time, sample.ids, sample.vertices);
}

void TrailPass::restore(BinaryReader& in) {
  in(stride_);
  in.count(history_);
  for (TrailSample& sample : history_) in(sample.time, sample.ids, sample.vertices);
  // The scene may have changed since.
  const auto fits = [&](const TrailSample& sample) {
    return sample.ids.size() == sample.vertices.size() &&
           std::ranges::all_of(sample.vertices, [&](const LineVertex& vertex) {
             return vertex.species < context_.model.species.size();
           });
  };
  if (seconds_ == 0 || !std::ranges::all_of(history_, fits)) history_.clear();
}

void TrailPass::prepare(gpu::CommandList& commands) {
  if (history_.empty()) return;
  const World& world = context_.model.world;
  std::vector<LineVertex> vertices;
  std::vector<std::uint32_t> indices;
  std::vector<std::size_t> cursors(history_.size());
  for (const std::uint32_t id : history_[0].ids) {
    for (std::size_t k = 0; k < history_.size(); ++k) {
      const TrailSample& sample = history_[k];
      std::size_t& at = cursors[k];
      while (at < sample.ids.size() && sample.ids[at] < id) ++at;
      if (at == sample.ids.size() || sample.ids[at] != id) break;

      LineVertex vertex = sample.vertices[at];
      const double age = history_[0].time - sample.time;
      vertex.opacity = static_cast<float>(0.75 * std::max(1 - age / seconds_, 0.0));
      if (k > 0) {
        const Vec3d segment(vertex.position - vertices.back().position);
        if (length(world.minimum_image(segment)) < length(segment) * 0.999)
          indices.push_back(kPrimitiveRestart);
        // Clip the oldest segment, so that the trail's length does not jump.
        if (const double excess = (age - seconds_) / (history_[k - 1].time - sample.time);
            excess > 0) {
          vertex.position -= to_glm(excess * segment);
        }
      }
      indices.push_back(vertices.size());
      vertices.push_back(vertex);
    }
    indices.push_back(kPrimitiveRestart);
  }
  commands.upload(vertices_, vertices);
  commands.upload(indices_, indices);
  index_count_ = indices.size();
}

void TrailPass::draw(gpu::CommandList& commands) const {
  if (index_count_ == 0) return;
  commands.bind_pipeline(pipeline_);
  commands.bind_vertex_buffers({&vertices_});
  commands.draw(indices_, {.indices = index_count_});
}

}  // namespace shoal::render
