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

/// Whether it is meant to be put over, or to match, an image from elsewhere.
bool is_for_compositing(const Scene& scene, const LookConfig& look) {
  const Key finish = keys_of<ObstacleKeys>().finish;
  return look.is_transparent || std::ranges::any_of(scene.obstacles(), [&](const Table& table) {
           return table.is_set(finish) && table.choice<Finish>(finish) == Finish::kHoldout;
         });
}

void read_effects(const Scene& scene, const World& world, LookConfig& look) {
  const Table& table = scene.look();
  const bool is_3d = world.dimensions == 3;
  const bool is_finished = is_3d && !is_for_compositing(scene, look);
  const bool is_graded = is_finished && look.style != Style::kDark;
  look.bloom = table.number_or(look_keys().bloom, is_graded ? 0.3 : 0);
  look.contrast = table.number_or(look_keys().contrast, is_graded ? 0.35 : 0);
  look.sky_rotation = table.number(look_keys().sky_rotation);
  look.has_edges = table.flag(look_keys().edges);
  if (!is_3d || look.style != Style::kUnderwater) return;
  look.silver = table.number_or(look_keys().silver, 1);
  look.shade = table.number_or(look_keys().shade, 1);
  look.specks = table.number_or(look_keys().specks, is_finished ? 1 : 0);
  look.ripples = table.number_or(look_keys().ripples, 1);
}

LensConfig lens_of(const Scene& scene, const Model& model) {
  const auto& keys = keys_of<CameraKeys>();
  const Table& camera = scene.camera();
  const auto is_on = [&](Key key, bool fallback) {
    if (!camera.is_set(key)) return fallback;
    if (key == keys.focus && resolve_subject(scene, model, key).kind == CameraSubject::Kind::kAgent)
      return true;
    const Value& value = camera.value(key);
    return value.is<bool>() ? value.as<bool>() : !value.is_number() || value.number() > 0;
  };
  const bool is_close_up = model.needs_pose() && resolve_subject(scene, model, keys.follow).kind ==
                                                     CameraSubject::Kind::kAgent;
  LensConfig lens{.shutter = model.needs_pose() ? std::min(180.0, 360 * model.timing.fps / 48) : 0,
                  .aperture = is_on(keys.focus, is_close_up) ? 2.8 : 0};
  lens.blurs = is_on(keys.shutter, lens.shutter > 0) ||
               (model.world.dimensions == 3 && is_on(keys.aperture, lens.aperture > 0) &&
                is_on(keys.focus, true));
  return lens;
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
  check(scene.camera(), camera.focus, is_3d, "in 2D");
  check(scene.camera(), camera.aperture, is_3d, "in 2D");
  check(scene.look(), look_keys().sky_rotation, !look.sky.empty(), "without a \"sky\" from a file");
  for (const Key key :
       {look_keys().silver, look_keys().shade, look_keys().specks, look_keys().ripples}) {
    const bool is_off = scene.look().number_or(key, 0) == 0;
    check(scene.look(), key, is_off || (is_3d && look.style == Style::kUnderwater),
          "except under water");
  }
  check(scene.look(), look_keys().visibility, is_3d, "in 2D");
  check(scene.look(), look_keys().floor_color, look.floor.has_value(), "without a \"floor\"");
  check(scene.look(), look_keys().clouds, look.style == Style::kSky && look.sky.empty(),
        "without the procedural sky");
}

void warn_of_absent_id(const Table& table, Key key, std::size_t id, Model& model) {
  if (!model.world.agents.empty() || !model.emitters.empty() ||
      static_cast<std::int64_t>(id) < model.agent_count())
    return;
  model.warnings.push_back(
      table.message(key, fmt::format("is past the last of {}, whose ids count from 0; lower it",
                                     pluralize(model.agent_count(), "agent"))));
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
  read_effects(scene, model.world, look);
  look.lens = lens_of(scene, model);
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
  // A number is an id for `follow`, and a distance for `focus`, unless it is the one that is
  // followed.
  const Value* followed = camera.find(keys_of<CameraKeys>().follow);
  if (value->is_number() && followed != nullptr && followed->is_number() &&
      followed->number() == value->number())
    return {kAgent, static_cast<std::size_t>(value->number())};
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

  const std::int64_t id = parse_integer(name).value_or(-1);
  if (!is_species && id >= 0) return {kAgent, static_cast<std::size_t>(id)};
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
  for (const Key key : {camera_keys.follow, camera_keys.focus}) {
    const CameraSubject subject = resolve_subject(scene, model, key);
    if (subject.kind == CameraSubject::Kind::kAgent)
      warn_of_absent_id(camera, key, subject.index, model);
  }
  if (const Key key = look_keys().highlight; scene.look().is_set(key))
    warn_of_absent_id(scene.look(), key, scene.look().integer(key), model);
}

}  // namespace shoal::core
