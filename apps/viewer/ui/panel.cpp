#include "viewer/ui/panel.hpp"

#include <fmt/core.h>

#include "core/model/obstacle.hpp"
#include "core/scene/builtin.hpp"
#include "cli/spiral.hpp"
#include "viewer/ui/overlay.hpp"
#include "viewer/ui/probe.hpp"
#include "viewer/ui/theme.hpp"

namespace shoal::viewer {
namespace {

using core::Model;
using core::Scene;
using core::Table;
using core::Value;

const core::Section& section_of(const Scene& scene, std::string_view name) {
  return *std::ranges::find(scene.sections(), name, &core::Section::name);
}

/// Replaces the scene's camera with a fixed one at the current view.
void keep_view(Scene& scene, const live::Lens& lens) {
  const int dimensions = lens.is_flat ? 2 : 3;
  Table& camera = scene.section("camera", live::kOrigin).tables[0];
  for (const core::Key key : camera.schema().keys()) camera.reset(key);
  camera.set("position", Value(lens.shot.eye, dimensions), live::kOrigin);
  if (!lens.is_flat) {
    camera.set("look_at", Value(lens.pivot(), 3), live::kOrigin);
    camera.set("field_of_view", std::atan(0.5 / lens.shot.focal) * 360 / std::numbers::pi,
               live::kOrigin);
    return;
  }
  const core::Point size = scene.world().point(core::keys_of<core::WorldKeys>().size, 2);
  const double height = std::max(size.y, size.x * lens.size.height / lens.size.width);
  camera.set("zoom", lens.shot.focal * height, live::kOrigin);
}

}  // namespace

void Panel::draw() {
  using Tab = std::pair<const char*, void (Panel::*)()>;
  constexpr std::array<Tab, 6> kTabs = {{{"Scenes", &Panel::draw_scenes},
                                         {"Rules", &Panel::draw_rules},
                                         {"Species", &Panel::draw_species},
                                         {"Set", &Panel::draw_set},
                                         {"World", &Panel::draw_world},
                                         {"Agent", &Panel::draw_agent}}};
  const std::string wanted = std::exchange(desk_.wanted_tab, "");
  if (desk_.spiral) return draw_spiral();
  if (!ImGui::BeginTabBar("tabs")) return;
  for (const auto& [name, draw_tab] : kTabs) {
    const bool is_open =
        ImGui::BeginTabItem(name, nullptr, wanted == name ? ImGuiTabItemFlags_SetSelected : 0);
    mark(name);
    if (!is_open) continue;
    ImGui::BeginChild(name);
    (this->*draw_tab)();
    ImGui::EndChild();
    ImGui::EndTabItem();
  }
  ImGui::EndTabBar();
}

void Panel::draw_scenes() {
  if (button("Open a file...",
             "A scene (.toml) or a checkpoint (.shoal). Or drop one on the window"))
    files_.open();
  ImGui::SameLine();
  if (button("Golden spiral", "Explore the spiral that Shoal uses for spawning and rays")) {
    desk_.show_spiral(Table(core::keys_of<core::SpiralKeys>(), "spiral", "spiral"));
  }
  for (const core::BuiltinScene& scene : core::builtin_scenes()) {
    const std::string name(scene.name);
    if (ImGui::Selectable(name.c_str(), name == desk_.status->name)) {
      files_.leave_scene([this, name] { desk_.open(name); });
    }
    mark("scene " + name);
    tip(scene.summary());
  }
}

void Panel::draw_spiral() {
  const bool leaves = button("Back to the scene", "Leaves the spiral");
  paragraph(
      "Each point is a fixed turn round from the last, and a little further out. Drag turn "
      "slowly, or right-click it to type 0.6, 0.62 or 0.625.");
  const Table keys =
      desk_.spiral.value_or(Table(core::keys_of<core::SpiralKeys>(), "spiral", "spiral"));
  desk_.slider_ranges.try_emplace("spiral.turn", core::Bounds{0, 1});
  draw_fields({desk_, keys, "spiral", [&](core::Key, const Form::Change& change) {
                 Table changed = keys;
                 if (desk_.listener.attempt([&] { change(changed); })) desk_.show_spiral(changed);
               }});
  if (leaves) desk_.show_spiral(std::nullopt);
}

bool Panel::draw_heading(const Form& form, std::string_view section, bool starts_open) {
  const core::Schema& schema = form.table.schema();
  if (const auto key = schema.find("enabled")) {
    bool is_on = form.table.flag(*key);
    if (ImGui::Checkbox("##enabled", &is_on)) form.set(*key, is_on);
    mark(form.path_of(*key));
    tip("Switches it on or off");
    ImGui::SameLine();
  } else if (section == "species") {
    draw_color(form, schema.key("color"));
    mark(form.path + ".color");
    tip("Its color");
    ImGui::SameLine();
  }
  bool is_kept = true;
  const bool is_open = ImGui::CollapsingHeader((form.table.name() + "###heading").c_str(), &is_kept,
                                               starts_open ? ImGuiTreeNodeFlags_DefaultOpen : 0);
  mark(form.path);
  if (const auto key = schema.find("type"))
    tip(core::find_behavior_type(form.table.text(*key))->summary);
  if (is_kept) return is_open;
  desk_.edit([section, name = form.table.name()](Scene& scene, const Model&) {
    const Scene earlier = scene;
    live::remove_table(scene, section, name);
    live::fit_matrices(scene, earlier);
  });
  return false;
}

void Panel::draw_section(std::string_view name, const std::string& noun,
                         const std::vector<std::string>& kinds) {
  const core::Section& section = section_of(*desk_.status->scene, name);
  for (std::size_t index = 0; index < section.tables.size(); ++index) {
    const Form form = form_for(desk_, section, section.tables[index]);
    ImGui::PushID((desk_.status->name + form.path).c_str());
    if (draw_heading(form, section.name, index == 0)) {
      if (const auto key = form.table.schema().find("matrix"))
        grids_[form.path].draw(form, index, *key);
      draw_fields(form);
    }
    ImGui::PopID();
  }

  const auto add = [&](const std::string& kind) {
    desk_.edit([name = section.name, kind](Scene& scene, const Model& model) {
      const Scene earlier = scene;
      live::add_table(scene, model, name, kind);
      live::fit_matrices(scene, earlier);
    });
  };
  if (button("Add " + noun, "The cross on its heading removes it")) {
    kinds.empty() ? add("") : ImGui::OpenPopup(noun.c_str());
  }
  if (ImGui::BeginPopup(noun.c_str())) {
    for (const std::string& kind : kinds) {
      if (ImGui::MenuItem(kind.c_str())) add(kind);
      mark("Add " + kind);
    }
    ImGui::EndPopup();
  }
  ImGui::Spacing();
}

void Panel::draw_rules() {
  for (const std::string& warning : desk_.status->warnings) paragraph(warning, kAmber);
  draw_section("behavior", "a rule", core::behavior_type_names());
}

void Panel::draw_species() {
  draw_section("species", "a species");
  draw_section("surface", "a surface");
}

void Panel::draw_set() {
  ImGui::Checkbox("Show handles to drag in the picture", &desk_.shows_handles);
  std::vector<std::string> shapes;
  for (const core::ShapeType& type : core::shape_types()) {
    if (type.name != "mesh") shapes.emplace_back(type.name);
  }
  draw_section("obstacle", "an obstacle", shapes);
  draw_section("target", "a target");
  draw_section("emitter", "an emitter");
}

void Panel::draw_world() {
  ImGui::AlignTextToFramePadding();
  text("Step on the", kDim);
  for (const std::string backend : {"cpu", "gpu"}) {
    ImGui::SameLine();
    if (button(backend, "Continues with the same agents", desk_.status->backend == backend)) {
      desk_.send([backend](live::Session& session) { session.switch_backend(backend); });
    }
  }
  if (button("Make this view the scene's camera", "So that it is saved, and filmed by shoal run",
             false, desk_.picture != nullptr)) {
    desk_.edit(
        [lens = desk_.picture->lens](Scene& scene, const Model&) { keep_view(scene, lens); });
  }
  for (const char* name : {"world", "time", "look", "camera", "measure"}) {
    const core::Section& section = section_of(*desk_.status->scene, name);
    const bool is_open =
        ImGui::CollapsingHeader(name, section.name == "world" ? ImGuiTreeNodeFlags_DefaultOpen : 0);
    mark(name);
    ImGui::PushID(name);
    if (is_open) draw_fields(form_for(desk_, section, section.tables[0]));
    ImGui::PopID();
  }
}

void Panel::draw_agent() {
  if (!desk_.picture || !desk_.picture->showing->inspection) {
    return paragraph(
        "Click an agent in the picture, to see what it sees and what steers it. Pausing first "
        "helps.");
  }
  const live::Showing& showing = *desk_.picture->showing;
  const live::Inspection& agent = *showing.inspection;
  text(fmt::format("Agent {}, of {}", agent.id, showing.model->species[agent.species].name));
  text(fmt::format("at {:.3g}, {:.3g}, {:.3g} m, going {:.3g} m/s", agent.position.x,
                   agent.position.y, agent.position.z, length(agent.velocity)),
       kDim);
  if (button("Follow it", "Makes the scene's camera travel with it")) {
    desk_.aim(std::nullopt);
    desk_.edit([id = agent.id](Scene& scene, const Model&) {
      scene.set("camera.follow", std::int64_t{id}, live::kOrigin);
    });
  }
  for (std::size_t k = 0; k < agent.influences.size(); ++k) {
    const live::Influence& influence = agent.influences[k];
    ImGui::Separator();
    text(fmt::format("{}: {:.3g} m/s²", influence.behavior, length(influence.acceleration)),
         color_of_influence(k));
    if (influence.radius || influence.neighbor_count > 0) {
      const std::string within =
          influence.radius ? fmt::format(" within {:.3g} m", *influence.radius) : "";
      paragraph(fmt::format("neighbors: {}{}, over {:g}°", influence.neighbor_count, within,
                            influence.view_angle));
    }
    if (influence.glimpses.size() == 1)
      paragraph(fmt::format("the way is clear for {:.3g} m", influence.range));
    if (influence.glimpses.size() > 1)
      paragraph(fmt::format("is blocked, and tried {} other directions", influence.glimpses.size() - 1));
  }
  ImGui::Separator();
  paragraph(
      "Arrows are the rules' accelerations, and rings their radii. Lines lead to neighbors. Red "
      "rays are blocked, and a green one is clear.");
}

}  // namespace shoal::viewer
