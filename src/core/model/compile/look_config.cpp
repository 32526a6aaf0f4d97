#include "core/model/compile/look_config.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/base/text.hpp"
#include "core/model/compile/obstacle_config.hpp"

namespace shoal::core {
namespace {

const LookKeys& look_keys() { return keys_of<LookKeys>(); }

Style style_of(const Table& table, const Model& model) {
  if (table.is_set(look_keys().style)) return table.choice<Style>(look_keys().style);
  if (table.is_set(look_keys().sky)) return Style::kSky;
  if (model.world.dimensions == 2 || !model.needs_pose()) return Style::kDark;
  const bool has_fish = std::ranges::any_of(model.species, [](const Species& species) {
    return species.mesh_kind == MeshKind::kFish || species.mesh_kind == MeshKind::kShark;
  });
  return has_fish ? Style::kUnderwater : Style::kSky;
}

std::optional<double> floor_of(const Scene& scene, const World& world, const LookConfig& look) {
  const Value* floor = scene.look().find(look_keys().floor);
  if (world.dimensions == 2) return std::nullopt;
  if (floor != nullptr && floor->is_number()) return floor->number() - world.origin.y;
  const bool is_wanted =
      floor != nullptr
          ? floor->as<bool>()
          : world.boundary == Boundary::kWalls && look.style != Style::kDark && look.sky.empty() &&
                !look.is_transparent &&
                std::ranges::none_of(scene.obstacles(), [](const Table& table) {
                  return is_a<PlaneKeys>(table) && !table.is_set(keys_of<PlaneKeys>().size);
                });
  return is_wanted ? std::optional(world.low.y) : std::nullopt;
}

void read_coloring(const Table& table, const Model& model, LookConfig& look) {
  const Key key = look_keys().color_by;
  if (table.is_set(look_keys().color_range))
    look.color_range = table.range(look_keys().color_range);
  look.color_by = table.choice<ColorBy>(key);
  if (!look.colors_by_attribute()) return;
  std::vector<std::string> known = model.attribute_names();
  look.color_attribute = std::ranges::find(known, table.text(key)) - known.begin();
  if (look.color_attribute == known.size()) {
    std::ranges::copy(table.schema()[key].choices, std::back_inserter(known));
    table.reject(key, fmt::format("cannot be {}; {}", quote(table.text(key)),
                                  suggest(table.text(key), known)));
  }
  if (model.attributes[look.color_attribute].period) look.color_by = ColorBy::kCyclicAttribute;
}

void warn_unused_keys(const Scene& scene, const LookConfig& look, bool follows, Model& model) {
  const auto check = [&](const Table& table, Key key, bool is_used, std::string_view where) {
    if (is_used || !table.is_set(key)) return;
    model.warnings.push_back(table.message(key, fmt::format("has no effect {}; remove it", where)));
  };
  const auto& camera = keys_of<CameraKeys>();
  const bool is_3d = model.world.dimensions == 3;
  check(scene.camera(), camera.offset, follows, "without \"follow\"");
  check(scene.camera(), camera.field_of_view, is_3d, "in 2D, where \"zoom\" sets the view");
  check(scene.look(), look_keys().color_range,
        look.color_by == ColorBy::kSpeed || look.color_by == ColorBy::kAttribute,
        "with this \"color_by\"");
  check(scene.look(), look_keys().floor, is_3d, "in 2D");
  check(scene.look(), look_keys().visibility, is_3d, "in 2D");
  check(scene.look(), look_keys().floor_color, look.floor.has_value(), "without a \"floor\"");
  check(scene.look(), look_keys().clouds, look.style == Style::kSky && look.sky.empty(),
        "without the procedural sky");
}

}  // namespace

LookConfig compile_look(const Scene& scene, const Model& model) {
  const Table& table = scene.look();
  const Value& trails = table.value(look_keys().trails);
  LookConfig look{.style = style_of(table, model),
                  .clouds = table.number(look_keys().clouds),

                  .trails = trails.is_number() ? trails.number() : (trails.as<bool>() ? 0.5 : 0),
                  .exposure = std::exp2(table.number(look_keys().exposure)),
                  .is_transparent = table.flag(look_keys().transparent)};
  read_coloring(table, model, look);
  look.glow = table.number_or(look_keys().glow, look.style == Style::kDark ? 1 : 0);
  if (table.is_set(look_keys().sky)) {
    for (const std::string& file : table.names(look_keys().sky))
      look.sky.push_back(scene.folder() / file);
    if (look.sky.size() != 1 && look.sky.size() != 6) {
      table.reject(look_keys().sky,
                   fmt::format("lists {}; name one panorama, or the six faces +x, -x, "
                               "+y, -y, +z and -z",
                               pluralize(look.sky.size(), "file")));
    }
  }
  if (table.is_set(look_keys().quality)) look.quality = table.choice<Quality>(look_keys().quality);
  if (table.is_set(look_keys().sun)) look.sun = table.direction(look_keys().sun, 3);
  if (table.is_set(look_keys().background)) {
    look.background = parse_color(table.text(look_keys().background));
  }
  if (table.is_set(look_keys().visibility)) look.visibility = table.number(look_keys().visibility);

  constexpr std::array kFloorColors = {"#d3c4a5", "#dccfa6", "#22252e"};  // by style
  look.floor = floor_of(scene, model.world, look);
  look.floor_color = parse_color(table.is_set(look_keys().floor_color)
                                     ? table.text(look_keys().floor_color)
                                     : kFloorColors[static_cast<std::size_t>(look.style)]);
  return look;
}

CameraSubject resolve_subject(const Scene& scene, const Model& model, Key key) {
  using enum CameraSubject::Kind;
  const Table& camera = scene.camera();
  const Value* value = camera.find(key);
  if (value == nullptr) return {};
  if (value->is<bool>()) {
    return {value->as<bool>() ? kSpecies : kNone, 0, std::vector(model.species.size(), true)};
  }
  if (value->is_number()) return {kAgent, static_cast<std::size_t>(camera.integer(key))};
  if (!value->is<std::string>()) return {kPoint};

  const std::string& name = camera.text(key);
  CameraSubject subject{kSpecies};
  for (const Species& species : model.species) {
    subject.has_species.push_back(species.name == name ||
                                  scene.species()[species.table].name() == name);
  }
  std::vector<std::string> known = names_of(scene.targets());
  const std::size_t target = std::ranges::find(known, name) - known.begin();
  const bool is_species = std::ranges::count(subject.has_species, true) > 0;
  if (is_species != (target < known.size()))
    return is_species ? subject : CameraSubject{kTarget, target};

  if (is_species) camera.reject(key, "names both a target and a species; rename one of them");
  std::ranges::copy(model.species_names(), std::back_inserter(known));
  camera.reject(key, fmt::format("names {}, which is not a species or a target; {}", quote(name),
                                 suggest(name, known)));
}

void check_look(const Scene& scene, Model& model) {
  const LookConfig look = compile_look(scene, model);
  if (!look.sky.empty() && look.style != Style::kSky) {
    scene.look().reject(look_keys().sky, "is not seen in this \"style\"; set style = \"sky\"");
  }

  const auto& camera_keys = keys_of<CameraKeys>();
  const Table camera = scene.camera().at(0);
  const CameraSubject followed = resolve_subject(scene, model, camera_keys.follow);
  if (resolve_subject(scene, model, camera_keys.look_at).kind == CameraSubject::Kind::kPoint) {
    static_cast<void>(camera.point(camera_keys.look_at, model.world.dimensions));
  }
  for (const Key key : {camera_keys.position, camera_keys.offset}) {
    if (camera.is_set(key)) static_cast<void>(camera.point(key, model.world.dimensions));
  }
  check_units(camera, scene.folder());
  warn_unused_keys(scene, look, followed.kind != CameraSubject::Kind::kNone, model);
  if (followed.kind == CameraSubject::Kind::kAgent && model.world.agents.empty() &&
      model.emitters.empty() && static_cast<std::int64_t>(followed.index) >= model.agent_count()) {
    model.warnings.push_back(camera.message(
        camera_keys.follow, fmt::format("is past the last of {}, whose ids count from 0; lower it",
                                        pluralize(model.agent_count(), "agent"))));
  }
}

}  // namespace shoal::core
