#include "visual/scenery.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "visual/animals/animals.hpp"
#include "core/base/text.hpp"
#include "core/model/obstacle.hpp"
#include "core/model/species.hpp"
#include "core/model/surface.hpp"

namespace shoal::core {
namespace {

const SpeciesKeys& keys() { return keys_of<SpeciesKeys>(); }

Figure figure_of(const Table& table, FigureKind kind, const Scene& scene, int dimensions,
                 const RenderAssetLoader& loader) {
  switch (kind) {
    case FigureKind::kTriangle:
      return make_triangle(dimensions);
    case FigureKind::kBird:
      return make_bird();
    case FigureKind::kFish:
      return make_fish();
    case FigureKind::kShark:
      return make_shark();
    default:
      return loaded_for(table, keys().model,
                        [&] { return loader.load_animated_mesh(figure_source_of(table, scene.folder())); });
  }
}

/// The species' default palette suits a dark background, and its first color is the blue of a sky
/// or a sea. The other styles get palettes that contrast with them.
Color usual_color(const Model& model, std::size_t species, Style style) {
  constexpr std::array kAgainstSky = {"#2b2f3c", "#c8402a", "#f4f1ea", "#d9a320"};
  constexpr std::array kAgainstWater = {"#ffd21f", "#ff6a33", "#e2eef6", "#e055b0"};
  if (style == Style::kDark || model.species.size() > kAgainstSky.size())
    return model.species[species].color;
  return parse_color((style == Style::kSky ? kAgainstSky : kAgainstWater)[species]);
}

/// Equal for species that can share a mesh.
std::string recipe_of(const Table& table) {
  std::string recipe;
  for (const Key key : {keys().model, keys().model_clip, keys().model_forward, keys().model_up,
                        keys().model_wiggle}) {
    recipe += (table.is_set(key) ? table.value(key).to_toml() : "") + ',';
  }
  return recipe;
}

}  // namespace

Scenery::Scenery(const Scene& scene, const Model& model, const RenderAssetLoader& loader,
                 const Workers& workers)
    : look(look_of(scene, model)), costumes(model.species.size()) {
  for (const SkinPlan& plan : skin_plans(scene, model)) {
    has_skins = true;
    for (const SpeciesId id : plan.species) costumes[id].is_meshed = true;
  }
  std::vector<std::string> recipes;
  for (std::size_t id = 0; id < costumes.size(); ++id) {
    const Species& species = model.species[id];
    Costume& costume = costumes[id];
    const Table& table = scene.species()[species.table];
    if (species.figure == FigureKind::kDot || costume.is_meshed) continue;
    const std::string recipe = recipe_of(table);
    costume.figure = static_cast<int>(std::ranges::find(recipes, recipe) - recipes.begin());
    if (costume.figure < std::ssize(recipes)) continue;

    if (recipes.size() == kMostFigures) {
      table.reject(keys().model,
                   fmt::format("makes more than {} different models; share some", kMostFigures));
    }
    recipes.push_back(recipe);
    figures.push_back(figure_of(table, species.figure, scene, model.world.dimensions, loader));
    if (species.figure != FigureKind::kFile) continue;
    descriptions.push_back(fmt::format(
        "the model of species {} has {}; its motion is {}", quote(table.name()),
        counted(figures.back().levels[0].size() / 3, "triangle"), figures.back().motion));
  }
  if (!look.sky.empty()) {
    sky = loaded_for(scene.look(), keys_of<LookKeys>().sky, [&] { return loader.load_sky(look.sky); });
  }
  Assets assets(loader, workers);
  camera_motion = motion_of(scene.camera(), scene.folder(), assets);
  recolor(scene, model);
}

void Scenery::recolor(const Scene& scene, const Model& model) {
  for (std::size_t id = 0; id < costumes.size(); ++id) {
    const Species& species = model.species[id];
    const bool is_chosen = scene.species()[species.table].is_set(keys().color);
    Costume& costume = costumes[id];
    costume.color =
        is_chosen || costume.is_meshed ? species.color : usual_color(model, id, look.style);
    costume.recolors = species.figure == FigureKind::kFile && !costume.is_meshed &&
                       (is_chosen || look.color_by != ColorBy::kSpecies);
  }
}

Finish finish_of(const Table& obstacle) {
  const Key key = keys_of<ObstacleKeys>().finish;
  if (obstacle.is_set(key)) return obstacle.word<Finish>(key);
  return is_a<TerrainKeys>(obstacle) ? Finish::kRock : Finish::kMatte;
}

Color color_of(const Table& obstacle, Finish finish) {
  constexpr std::array kUsual = {"#c9c4ba", "#7f7565", "#14506e", "#000000"};  // by finish
  const Key key = keys_of<ObstacleKeys>().color;
  return parse_color(obstacle.is_set(key) ? obstacle.text(key)
                                          : kUsual[static_cast<std::size_t>(finish)]);
}

}  // namespace shoal::core
