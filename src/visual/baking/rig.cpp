#include "visual/baking/rig.hpp"

#include <algorithm>

#include "core/base/error.hpp"
#include "core/base/memory.hpp"
#include "core/base/text.hpp"
#include "visual/mesh/weld.hpp"

namespace shoal::visual {
namespace {

/// Scores how strongly a clip's name suggests this kind. 0 is not at all.
int name_score(const std::string& clip, ClipKind kind) {
  // Exporters put the armature's name first, as in "Butterfly|Idle".
  const std::string name = lower_case(clip.substr(clip.rfind('|') + 1));
  const auto has = [&](std::initializer_list<std::string_view> words) {
    return std::ranges::any_of(words, [&](auto word) { return name.find(word) != name.npos; });
  };
  const bool is_flight = has({"swim", "fly", "flap", "flight"});
  if (kind == kGlideClip) return has({"glid", "soar"}) ? 1 : 0;
  if (kind == kRestClip) {
    return is_flight                       ? 0
           : has({"rest", "perch", "sit"}) ? 3
           : has({"idle", "stand"})        ? 2
                                           : has({"survey", "look"});
  }
  const int gait = kind == kWalkClip ? (has({"walk", "crawl"}) ? 2 : has({"run", "hop", "trot"}))
                                     : (is_flight      ? 3
                                        : has({"run"}) ? 2
                                                       : has({"walk"}));
  const bool is_plain = !has({"fast", "slow", "impulse", "idle", "start", "stop", "left", "right",
                              "back", "jump", "attack", "death"});
  return gait == 0 ? 0 : gait + (is_plain ? 3 : 0);
}

}  // namespace

void Rig::add(Part part, std::span<const Affine> instances) {
  if (part.triangles.empty() || instances.empty()) return;
  const auto has_normal = [&](std::uint32_t index) {
    return part.vertices[index].rest.normal != Vec3();
  };
  if (std::ranges::none_of(part.triangles, has_normal)) {
    check_memory(part.triangles.size() * instances.size(), part.morph_weights.size());
    compute_normals(part);
  }
  weld(part);
  for (const Affine& instance : instances.first(instances.size() - 1)) {
    parts.emplace_back(part).instance = instance;
  }
  parts.emplace_back(std::move(part)).instance = instances.back();
}

void Rig::check_memory(std::size_t vertices, std::size_t morphs) const {
  const std::size_t each = sizeof(Vertex) + morphs * sizeof(AnimatedMesh::Vertex);
  require_memory(4 * static_cast<double>(vertices) * static_cast<double>(each), file,
                 format_count(vertices) + " more vertices", "simplify the model");
}

std::optional<std::size_t> choose_clip(std::vector<std::string>& names,
                                       const AnimatedMeshSource& source, ClipKind kind) {
  for (std::size_t k = 0; k < names.size(); ++k) {
    if (names[k].empty()) names[k] = std::to_string(k);
  }
  const std::optional<std::string>& given = source.clips[kind];
  if (given ? given->empty() : names.empty()) return std::nullopt;
  if (!given) {
    const auto score = [&](const std::string& name) { return name_score(name, kind); };
    const auto best = std::ranges::max_element(names, {}, score);
    return kind == kFlyClip || score(*best) > 0 ? std::optional<std::size_t>(best - names.begin())
                                                : std::nullopt;
  }
  const std::string& wanted = *given;
  auto found = std::ranges::find(names, wanted);
  if (found == names.end()) {
    found = std::ranges::find_if(names, [&](auto& name) { return name.ends_with('|' + wanted); });
  }
  if (found == names.end()) {
    refuse(source.file.string(), "has no clip named {}; {}", quote(wanted), suggest(wanted, names));
  }
  return found - names.begin();
}

}  // namespace shoal::visual
