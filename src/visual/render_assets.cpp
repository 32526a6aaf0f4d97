#include "visual/render_assets.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/model/compile/compile_species.hpp"
#include "core/model/compile/obstacle_config.hpp"
#include "core/model/compile/surface_config.hpp"
#include "core/scene/look_keys.hpp"
#include "visual/animals/animals.hpp"

namespace shoal::visual {
namespace {

const SpeciesKeys& species_keys() { return keys_of<SpeciesKeys>(); }

AnimatedMesh load_mesh(const Table& table, MeshKind kind, ClipSet clips, const Scene& scene,
                       int dimensions, const RenderAssetLoader& loader) {
  switch (kind) {
    case MeshKind::kTriangle:
      return make_triangle(dimensions);
    case MeshKind::kBird:
      return make_bird(clips);
    case MeshKind::kBeetle:
      return make_beetle();
    case MeshKind::kFish:
      return make_fish();
    case MeshKind::kShark:
      return make_shark();
    default:
      return load_for_key(table, species_keys().model, [&] {
        AnimatedMeshSource source = animated_mesh_source_of(table, scene.folder());
        source.wanted = clips;
        return loader.load_animated_mesh(source);
      });
  }
}

/// The species' default palette suits a dark background, and its first color is the blue of a sky
/// or a sea. The other styles get palettes that contrast with them.
Color default_color(const Model& model, std::size_t species, Style style) {
  constexpr std::array kAgainstSky = {"#2b2f3c", "#c8402a", "#f4f1ea", "#d9a320"};
  constexpr std::array kAgainstWater = {"#ffd21f", "#ff6a33", "#e2eef6", "#e055b0"};
  if (style == Style::kDark || model.species.size() > kAgainstSky.size())
    return model.species[species].color;
  return parse_color((style == Style::kSky ? kAgainstSky : kAgainstWater)[species]);
}

/// Equal for species that can share a mesh.
std::string mesh_cache_key(const Table& table, ClipSet clips) {
  std::vector<Key> keys = model_file_keys();
  keys.insert(keys.end(),
              {species_keys().model, species_keys().motion.file, species_keys().motion.node});
  std::string cache_key = clips.to_string();
  for (const Key key : keys)
    cache_key += (table.is_set(key) ? table.value(key).to_toml() : "") + ',';
  return cache_key + (table.is_set(species_keys().model_length) ? "" : "fitted");
}

bool shows_own_materials(const Table& obstacle) {
  const auto& keys = keys_of<MeshKeys>();
  return is_a<MeshKeys>(obstacle) && obstacle.is_set(keys.file) && obstacle.flag(keys.enabled) &&
         !obstacle.is_set(keys.color) && finish_of(obstacle) == Finish::kMatte;
}

/// Only these are baked.
ClipSet clips_played_by(const Model& model, SpeciesId id) {
  ClipSet clips;
  clips[kGlideClip] = model.species[id].flaps_by_effort;
  clips[kRestClip] = model.moves_by(LOCOMOTION_PERCH, id);
  clips[kWalkClip] = model.moves_by(LOCOMOTION_WALK, id);
  return clips;
}

}  // namespace

RenderAssets::RenderAssets(const Scene& scene, const Model& model, const RenderAssetLoader& loader,
                           const ThreadPool& workers)
    : look(compile_look(scene, model)), materials(model.species.size()) {
  for (const SurfaceConfig& plan : surface_configs(scene, model)) {
    has_isosurfaces = true;
    for (const SpeciesId id : plan.species) materials[id].in_isosurface = true;
  }
  std::vector<std::string> cache_keys;
  for (std::size_t id = 0; id < materials.size(); ++id) {
    const Species& species = model.species[id];
    SpeciesMaterial& material = materials[id];
    const Table& table = scene.species()[species.table];
    if (species.mesh_kind == MeshKind::kDot || material.in_isosurface) continue;
    const ClipSet clips = clips_played_by(model, id);
    const std::string cache_key = mesh_cache_key(table, clips);
    material.mesh = static_cast<int>(std::ranges::find(cache_keys, cache_key) - cache_keys.begin());
    if (material.mesh < std::ssize(cache_keys)) continue;

    if (cache_keys.size() == kMaxMeshes) {
      table.reject(species_keys().model,
                   fmt::format("makes more than {} different models; share some", kMaxMeshes));
    }
    cache_keys.push_back(cache_key);
    meshes.push_back(
        load_mesh(table, species.mesh_kind, clips, scene, model.world.dimensions, loader));
    if (!species.has_length && !meshes.back().own_length) fit_wings(meshes.back());
    if (species.mesh_kind != MeshKind::kFile) continue;
    descriptions.push_back(
        fmt::format("the model of species {} has {}, with {}; its motion is {}",
                    quote(table.name()), pluralize(meshes.back().lods[0].size() / 3, "triangle"),
                    meshes.back().axes_summary, meshes.back().animation_summary));
  }
  set_playback(scene, model);
  if (model.world.dimensions == 3) load_textured_obstacles(scene, loader);
  if (!look.sky.empty()) {
    sky = load_for_key(scene.look(), keys_of<LookKeys>().sky,
                       [&] { return loader.load_sky(look.sky); });
    // Blender turns the middle of a panorama towards +x. The faces of a cube name their own axes.
    sky->rotate(look.sky_rotation - (look.sky.size() == 1 ? 90 : 0));
  }
  AssetCache assets(loader, workers);
  camera_motion = motion_of(scene.camera(), scene.folder(), assets);
  update_colors(scene, model);
}

std::string RenderAssets::models_key(const Scene& scene, const Model& model) {
  std::string key;
  for (std::size_t id = 0; id < model.species.size(); ++id) {
    const Table& table = scene.species()[model.species[id].table];
    key += mesh_cache_key(table, clips_played_by(model, id)) +
           table.value(species_keys().motion.start).to_toml();
    for (const Key own : {species_keys().stride, species_keys().model_length})
      key += table.is_set(own) ? '1' : '0';
    key += model.species[id].is_hero ? 'h' : 'a';
  }
  for (const SurfaceConfig& surface : surface_configs(scene, model)) {
    for (const SpeciesId id : surface.species) key += fmt::format("surface {};", id);
  }
  for (const Key motion : keys_of<CameraKeys>().motion.all())
    key += scene.camera().is_set(motion) ? scene.camera().value(motion).to_toml() : ",";
  return key + std::to_string(model.world.dimensions);
}

std::string RenderAssets::meshes_key(const Scene& scene, const Model& model) {
  std::string key = models_key(scene, model);
  for (std::size_t index = 0; index < scene.obstacles().size(); ++index) {
    const Table& table = scene.obstacles()[index];
    if (shows_own_materials(table))
      key += std::to_string(index) + mesh_source_of(table, scene.folder()).key();
  }
  return key;
}

/// Materials that cannot be read leave an obstacle plain, as it needs only its shape.
void RenderAssets::load_textured_obstacles(const Scene& scene, const RenderAssetLoader& loader) {
  std::map<std::string, std::shared_ptr<const TexturedMesh>> loaded;
  for (std::size_t index = 0; index < scene.obstacles().size(); ++index) {
    if (!shows_own_materials(scene.obstacles()[index])) continue;
    const MeshSource source = mesh_source_of(scene.obstacles()[index], scene.folder());
    std::shared_ptr<const TexturedMesh>& mesh = loaded[source.key()];
    try {
      if (!mesh) mesh = std::make_shared<TexturedMesh>(loader.load_textured_mesh(source));
    } catch (const InputError& error) {
      mesh = std::make_shared<TexturedMesh>(TexturedMesh{
          .warnings = {fmt::format("{}. Until then it is drawn plain", error.what())}});
    }
    std::ranges::copy(mesh->warnings, std::back_inserter(obstacle_warnings_));
    if (!mesh->attributes.empty()) textured_obstacles[index] = mesh;
  }
}

void RenderAssets::set_playback(const Scene& scene, const Model& model) {
  for (std::size_t id = 0; id < materials.size(); ++id) {
    const Species& species = model.species[id];
    SpeciesMaterial& material = materials[id];
    if (material.mesh < 0) continue;
    const Table& table = scene.species()[species.table];
    const AnimatedMesh& mesh = meshes[material.mesh];
    const bool has_clock = species.is_hero && !table.is_set(species_keys().stride);
    material.clips = make_clip_table(
        mesh, has_clock ? std::optional(table.number(species_keys().motion.start)) : std::nullopt);
    if (!species.has_length) material.own_length = mesh.own_length;
  }
}

void RenderAssets::update_colors(const Scene& scene, const Model& model) {
  for (std::size_t id = 0; id < materials.size(); ++id) {
    const Species& species = model.species[id];
    const bool has_explicit_color = scene.species()[species.table].is_set(species_keys().color);
    SpeciesMaterial& material = materials[id];
    material.color = has_explicit_color || material.in_isosurface
                         ? species.color
                         : default_color(model, id, look.style);
    material.second_color = species.second_color.value_or(material.color);
    material.tint = species.tint;
    material.overrides_color = species.mesh_kind == MeshKind::kFile && !material.in_isosurface &&
                               (has_explicit_color || look.color_by != ColorBy::kSpecies);
  }
}

std::vector<std::string> RenderAssets::warnings(const Scene& scene, const Model& model,
                                                double end_time) const {
  std::vector<std::string> lines;
  const auto add = [&](const std::vector<std::string>& more) {
    for (const std::string& line : more) {
      if (std::ranges::count(lines, line) == 0) lines.push_back(line);
    }
  };
  for (const AnimatedMesh& mesh : meshes) add(mesh.warnings);
  add(obstacle_warnings_);
  const bool collides = std::ranges::any_of(
      model.behaviors, [](const Behavior& b) { return b.type->name == "collide"; });
  for (std::size_t id = 0; id < materials.size() && collides; ++id) {
    const Table& table = scene.species()[model.species[id].table];
    if (!materials[id].own_length || table.is_set(species_keys().radius)) continue;
    add({table.message(
        species_keys().radius,
        fmt::format("is not set, so others pass through its model, which is {:.3g} m long; set it",
                    *materials[id].own_length))});
  }
  if (resolve_subject(scene, model, keys_of<CameraKeys>().follow).kind ==
      CameraSubject::Kind::kNone) {
    warn_of_unplayed_motion(scene.camera(), camera_motion.get(),
                            {0, std::max(end_time, model.timing.duration)}, lines);
  }
  return lines;
}

Finish finish_of(const Table& obstacle) {
  const Key key = keys_of<ObstacleKeys>().finish;
  if (obstacle.is_set(key)) return obstacle.choice<Finish>(key);
  return is_a<TerrainKeys>(obstacle) ? Finish::kRock : Finish::kMatte;
}

Color color_of(const Table& obstacle, Finish finish) {
  constexpr std::array kDefaults = {"#c9c4ba", "#7f7565", "#14506e", "#000000"};  // by finish
  const Key key = keys_of<ObstacleKeys>().color;
  return parse_color(obstacle.is_set(key) ? obstacle.text(key)
                                          : kDefaults[static_cast<std::size_t>(finish)]);
}

}  // namespace shoal::visual
