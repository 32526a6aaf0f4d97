#include "core/model/look.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/base/text.hpp"
#include "core/model/obstacle.hpp"

namespace shoal::core {
namespace {

const LookKeys& keys() { return keys_of<LookKeys>(); }

Style style_of(const Table& table, const Model& model) {
  if (table.is_set(keys().style)) return table.word<Style>(keys().style);
  if (table.is_set(keys().sky)) return Style::kSky;
  if (model.world.dimensions == 2 || !model.needs_pose()) return Style::kDark;
  const bool has_fish = std::ranges::any_of(model.species, [](const Species& species) {
    return species.figure == FigureKind::kFish || species.figure == FigureKind::kShark;
  });
  return has_fish ? Style::kUnderwater : Style::kSky;
}

std::optional<double> floor_of(const Scene& scene, const World& world, const Look& look) {
  const Value* floor = scene.look().find(keys().floor);
  if (world.dimensions == 2) return std::nullopt;
  if (floor != nullptr && floor->is_number()) return floor->number();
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

void warn_of_idle_keys(const Scene& scene, const Look& look, bool follows, Model& model) {
  const auto check = [&](const Table& table, Key key, bool is_used, std::string_view where) {
    if (is_used || !table.is_set(key)) return;
    model.warnings.push_back(table.remark(key, fmt::format("has no effect {}; remove it", where)));
  };
  const auto& camera = keys_of<CameraKeys>();
  const bool is_deep = model.world.dimensions == 3;
  check(scene.camera(), camera.offset, follows, "without \"follow\"");
  check(scene.camera(), camera.field_of_view, is_deep, "in 2D, where \"zoom\" sets the view");
  check(scene.look(), keys().floor, is_deep, "in 2D");
  check(scene.look(), keys().visibility, is_deep, "in 2D");
  check(scene.look(), keys().floor_color, look.floor.has_value(), "without a \"floor\"");
  check(scene.look(), keys().clouds, look.style == Style::kSky && look.sky.empty(),
        "without the procedural sky");
}

}  // namespace

Look look_of(const Scene& scene, const Model& model) {
  const Table& table = scene.look();
  const Value& trails = table.value(keys().trails);
  Look look{.style = style_of(table, model),
            .clouds = table.number(keys().clouds),
            .color_by = table.word<ColorBy>(keys().color_by),
            .trails = trails.is_number() ? trails.number() : (trails.as<bool>() ? 0.5 : 0),
            .exposure = std::exp2(table.number(keys().exposure)),
            .is_transparent = table.flag(keys().transparent)};
  look.glow = table.number_or(keys().glow, look.style == Style::kDark ? 1 : 0);
  if (table.is_set(keys().sky)) {
    for (const std::string& file : table.names(keys().sky))
      look.sky.push_back(scene.folder() / file);
    if (look.sky.size() != 1 && look.sky.size() != 6) {
      table.reject(keys().sky, fmt::format("lists {}; name one panorama, or the six faces +x, -x, "
                                           "+y, -y, +z and -z",
                                           counted(look.sky.size(), "file")));
    }
  }
  if (table.is_set(keys().quality)) look.quality = table.word<Quality>(keys().quality);
  if (table.is_set(keys().sun)) look.sun = table.direction(keys().sun, 3);
  if (table.is_set(keys().background)) {
    look.background = parse_color(table.text(keys().background));
  }
  if (table.is_set(keys().visibility)) look.visibility = table.number(keys().visibility);

  constexpr std::array kFloorColors = {"#d3c4a5", "#dccfa6", "#22252e"};  // by style
  look.floor = floor_of(scene, model.world, look);
  look.floor_color = parse_color(table.is_set(keys().floor_color)
                                     ? table.text(keys().floor_color)
                                     : kFloorColors[static_cast<std::size_t>(look.style)]);
  return look;
}

Subject subject_of(const Scene& scene, const Model& model, Key key) {
  using enum Subject::Kind;
  const Table& camera = scene.camera();
  const Value* value = camera.find(key);
  if (value == nullptr) return {};
  if (value->is<bool>()) {
    return {value->as<bool>() ? kSpecies : kNone, 0, std::vector(model.species.size(), true)};
  }
  if (value->is_number()) return {kAgent, static_cast<std::size_t>(camera.integer(key))};
  if (!value->is<std::string>()) return {kPoint};

  const std::string& name = camera.text(key);
  Subject subject{kSpecies};
  for (const Species& species : model.species) {
    subject.counts.push_back(species.name == name || scene.species()[species.table].name() == name);
  }
  std::vector<std::string> known = names_of(scene.targets());
  const std::size_t target = std::ranges::find(known, name) - known.begin();
  const bool is_species = std::ranges::count(subject.counts, true) > 0;
  if (is_species != (target < known.size())) return is_species ? subject : Subject{kTarget, target};

  if (is_species) camera.reject(key, "names both a target and a species; rename one of them");
  std::ranges::copy(model.species_names(), std::back_inserter(known));
  camera.reject(key, fmt::format("names {}, which is not a species or a target; {}", quote(name),
                                 suggest(name, known)));
}

void check_look(const Scene& scene, Model& model) {
  const Look look = look_of(scene, model);
  if (!look.sky.empty() && look.style != Style::kSky) {
    scene.look().reject(keys().sky, "is not seen in this \"style\"; set style = \"sky\"");
  }

  const auto& own = keys_of<CameraKeys>();
  const Table camera = scene.camera().at(0);
  const Subject followed = subject_of(scene, model, own.follow);
  if (subject_of(scene, model, own.look_at).kind == Subject::Kind::kPoint) {
    static_cast<void>(camera.point(own.look_at, model.world.dimensions));
  }
  for (const Key key : {own.position, own.offset}) {
    if (camera.is_set(key)) static_cast<void>(camera.point(key, model.world.dimensions));
  }
  check_units(camera, scene.folder());
  warn_of_idle_keys(scene, look, followed.kind != Subject::Kind::kNone, model);
  if (followed.kind == Subject::Kind::kAgent && model.world.agents.empty() &&
      model.emitters.empty() && static_cast<std::int64_t>(followed.number) >= model.agent_count()) {
    model.warnings.push_back(camera.remark(
        own.follow, fmt::format("is past the last of {}, whose ids count from 0; lower it",
                                counted(model.agent_count(), "agent"))));
  }
}

}  // namespace shoal::core
