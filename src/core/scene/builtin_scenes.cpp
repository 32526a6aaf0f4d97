#include "core/scene/builtin_scenes.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace shoal::core {

std::span<const BuiltinScene> builtin_scenes() {
  static constexpr BuiltinScene kScenes[] = {
#include <builtin_scenes.inl>
  };
  return kScenes;
}

const std::vector<SceneTheme>& scene_themes() {
  static const std::vector<SceneTheme> themes = {
      {"Animals",
       {"reef", "bait-ball", "murmuration", "birds", "gulls", "harbor", "logo", "beetles"}},
      {"Boids", {"boids-2d", "boids-3d", "course", "room"}},
      {"Particle Life",
       {"particle-life", "particle-life-3d", "blobs", "cells", "worms", "chasers", "swimmers",
        "mould"}},
      {"Particles", {"trail", "thomson"}},
      {"Published models", {"mill", "vicsek"}},
      {"Custom code",
       {"swarmalators", "dorsogna", "active-brownian", "epidemic", "predators", "lenia"}},
      {"Benchmarks", {"bench-flock-3d", "bench-life-2d", "bench-life-3d", "bench-repel-2d"}}};
  return themes;
}

const BuiltinScene& builtin_scene(std::string_view name, std::string_view problem) {
  std::vector<std::string> names;
  for (const BuiltinScene& scene : builtin_scenes()) {
    if (scene.name == name) return scene;
    names.emplace_back(scene.name);
  }
  refuse(name, "{}; {}", problem, suggest(name, names));
}

}  // namespace shoal::core
