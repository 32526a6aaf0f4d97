#include "visual/instance_writer.hpp"

#include <cstring>

#include "visual/color_scale.hpp"

namespace shoal::visual {
namespace {

/// Stores `value(row)` for each agent of a range. The caller's memory need not be aligned.
template <class T, class Value>
void fill_strided(Strided<T> out, IndexRange range, const std::vector<std::uint32_t>* rows,
                  const Value& value) {
  if (out.data == nullptr) return;
  const std::size_t stride = out.stride == 0 ? sizeof(T) : out.stride;
  for (std::size_t k = range.begin; k < range.end; ++k) {
    const T item = value(rows != nullptr ? (*rows)[k] : k);
    std::memcpy(static_cast<std::byte*>(out.data) + k * stride, &item, sizeof item);
  }
}

}  // namespace

InstanceWriter::CachedAppearance& InstanceWriter::appearance_of(const Frame& frame, std::size_t i) {
  const std::uint32_t id = frame.id[i];
  const SpeciesId species = frame.species[i];
  CachedAppearance& cached = cache_[i];
  if (cached.id != id || cached.species != species) {
    cached = {id, species, looks_.length(species, id),
              static_cast<float>(looks_.variation(species, id).timing)};
  }
  return cached;
}

Rgb InstanceWriter::own_color(const Frame& frame, std::size_t i) {
  std::optional<Rgb>& color = appearance_of(frame, i).color;
  if (!color) color = to_rgb(looks_.color(frame.species[i], frame.id[i]));
  return *color;
}

Transform InstanceWriter::transform_of(const Frame& frame, std::size_t i, float length) const {
  const bool is_grounded = !frame.height.empty() && !frame.clip_rest.empty() &&
                           frame.clip_rest[i] + frame.clip_walk[i] > 0;
  const Vec3 p = is_grounded ? looks_.position(frame, i) : frame.position[i];
  const auto [x, y, z, w] = frame.orientation.empty() ? Quat() : frame.orientation[i];
  const float s = length * frame.scale_of(i);
  const float t = 2 * s;
  return {s - t * (y * y + z * z), t * (x * y - z * w),     t * (x * z + y * w),     p.x,
          t * (x * y + z * w),     s - t * (x * x + z * z), t * (y * z - x * w),     p.y,
          t * (x * z - y * w),     t * (y * z + x * w),     s - t * (x * x + y * y), p.z};
}

std::uint32_t InstanceWriter::pose_of(const Frame& frame, std::size_t i, float timing) const {
  const RenderAssets::SpeciesMaterial& material = assets_.materials[frame.species[i]];
  if (material.mesh < 0 || frame.phase.empty()) return 0;
  return poses_[material.mesh].nearest(material.clips, AgentLooks::clip_state(frame, i, timing),
                                       frame.time);
}

void InstanceWriter::write(const Frame& frame, const std::vector<std::uint32_t>* rows,
                           const Instances& out, const ThreadPool& workers) {
  cache_.resize(frame.size());
  const LookConfig& look = assets_.look;
  const bool is_scaled = out.color.data != nullptr && look.color_by != ColorBy::kSpecies;
  const Range scale = is_scaled ? color_range(frame, model_, look) : Range();
  const auto or_zero = [](const std::vector<float>& column, std::size_t i) {
    return column.empty() ? 0 : column[i];
  };

  // Blocks keep the caller's interleaved buffer in the cache from one value to the next.
  constexpr std::size_t kBlock = 256;
  const std::size_t count = rows != nullptr ? rows->size() : frame.size();
  workers.for_each((count + kBlock - 1) / kBlock, kLightGrain / kBlock, [&](std::size_t block) {
    const IndexRange range{block * kBlock, std::min(count, (block + 1) * kBlock)};
    const auto fill = [&](auto array, const auto& value) {
      fill_strided(array, range, rows, value);
    };
    fill(out.transform,
         [&](std::size_t i) { return transform_of(frame, i, appearance_of(frame, i).length); });
    fill(out.color, [&](std::size_t i) {
      return is_scaled ? to_rgb(scaled_color(frame, i, look, scale, model_.world.dimensions))
                       : own_color(frame, i);
    });
    fill(out.phase, [&](std::size_t i) { return or_zero(frame.phase, i); });
    fill(out.pose,
         [&](std::size_t i) { return pose_of(frame, i, appearance_of(frame, i).timing); });
    fill(out.state,
         [&](std::size_t i) { return static_cast<std::uint32_t>(or_zero(frame.state, i)); });
    fill(out.id, [&](std::size_t i) { return frame.id[i]; });
    fill(out.species, [&](std::size_t i) { return frame.species[i]; });
  });
}

}  // namespace shoal::visual
