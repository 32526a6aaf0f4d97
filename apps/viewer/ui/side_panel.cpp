#include "viewer/ui/side_panel.hpp"

#include <fmt/core.h>

#include "cli/spiral.hpp"
#include "core/model/compile/obstacle_config.hpp"
#include "core/scene/builtin_scenes.hpp"
#include "viewer/ui/agent_overlay.hpp"
#include "viewer/ui/probe.hpp"
#include "viewer/ui/theme.hpp"

namespace shoal::viewer {
namespace {

const Section& find_section(const Scene& scene, std::string_view name) {
  return *std::ranges::find(scene.sections(), name, &Section::name);
}

/// Replaces the scene's camera with a fixed one at the current view.
void set_camera_from_view(Scene& scene, const World& world, const Projection& projection) {
  Table& camera = scene.section("camera", kEditOrigin).tables[0];
  for (const Key key : camera.schema().keys()) camera.reset(key);
  camera.set("position", world.to_value(projection.pose.eye), kEditOrigin);
  if (!projection.is_2d) {
    camera.set("look_at", world.to_value(projection.pivot()), kEditOrigin);
    camera.set("field_of_view", std::atan(0.5 / projection.pose.focal) * 360 / std::numbers::pi,
               kEditOrigin);
    return;
  }
  const Vec3d size = scene.world().point(keys_of<WorldKeys>().size, 2);
  const double height = std::max(size.y, size.x * projection.size.height / projection.size.width);
  camera.set("zoom", projection.pose.focal * height, kEditOrigin);
}

}  // namespace

void SidePanel::draw() {
  using Tab = std::pair<const char*, void (SidePanel::*)()>;
  constexpr std::array<Tab, 6> kTabs = {{{"Scenes", &SidePanel::draw_scenes},
                                         {"Rules", &SidePanel::draw_rules},
                                         {"Species", &SidePanel::draw_species},
                                         {"Set", &SidePanel::draw_objects},
                                         {"World", &SidePanel::draw_world},
                                         {"Agent", &SidePanel::draw_agent}}};
  const std::string requested = std::exchange(ui_.requested_tab, "");
  if (ui_.spiral) return draw_spiral();
  if (!ImGui::BeginTabBar("tabs")) return;
  for (const auto& [name, draw_tab] : kTabs) {
    const bool is_open =
        ImGui::BeginTabItem(name, nullptr, requested == name ? ImGuiTabItemFlags_SetSelected : 0);
    probe_mark(name);
    if (!is_open) continue;
    ImGui::BeginChild(name);
    (this->*draw_tab)();
    ImGui::EndChild();
    ImGui::EndTabItem();
  }
  ImGui::EndTabBar();
}

void SidePanel::draw_scenes() {
  if (button("Open a file...",
             "A scene (.toml) or a checkpoint (.shoal). Or drop one on the window"))
    files_.open();
  ImGui::SameLine();
  if (button("Golden spiral", "Explore the spiral that Shoal uses for spawning and rays")) {
    ui_.show_spiral(Table(keys_of<cli::SpiralKeys>(), "spiral", "spiral"));
  }
  for (const BuiltinScene& scene : builtin_scenes()) {
    const std::string name(scene.name);
    if (ImGui::Selectable(name.c_str(), name == ui_.status->name)) {
      files_.leave_scene([this, name] { ui_.open(name); });
    }
    probe_mark("scene " + name);
    tooltip(scene.summary());
  }
}

void SidePanel::draw_spiral() {
  const bool leaves = button("Back to the scene", "Leaves the spiral");
  paragraph(
      "Each point is a fixed turn round from the last, and a little further out. Drag turn "
      "slowly, or right-click it to type 0.6, 0.62 or 0.625.");
  const Table keys = ui_.spiral.value_or(Table(keys_of<cli::SpiralKeys>(), "spiral", "spiral"));
  ui_.slider_ranges.try_emplace("spiral.turn", Bounds{0, 1});
  draw_fields({ui_, keys, "spiral", [&](Key, const TableEditor::Change& change) {
                 Table changed = keys;
                 if (ui_.notifier.try_or_report([&] { change(changed); })) ui_.show_spiral(changed);
               }});
  if (leaves) ui_.show_spiral(std::nullopt);
}

bool SidePanel::draw_heading(const TableEditor& editor, std::string_view section,
                             bool starts_open) {
  const Schema& schema = editor.table.schema();
  if (const auto key = schema.find("enabled")) {
    bool is_on = editor.table.flag(*key);
    if (ImGui::Checkbox("##enabled", &is_on)) editor.set(*key, is_on);
    probe_mark(editor.path_of(*key));
    tooltip("Switches it on or off");
    ImGui::SameLine();
  } else if (section == "species") {
    draw_color_picker(editor, schema.key("color"));
    probe_mark(editor.path + ".color");
    tooltip("Its color");
    ImGui::SameLine();
  }
  bool is_kept = true;
  const bool is_open =
      ImGui::CollapsingHeader((editor.table.name() + "###heading").c_str(), &is_kept,
                              starts_open ? ImGuiTreeNodeFlags_DefaultOpen : 0);
  probe_mark(editor.path);
  if (const auto key = schema.find("type"))
    tooltip(find_behavior_type(editor.table.text(*key))->summary);
  if (is_kept) return is_open;
  ui_.edit([section, name = editor.table.name()](Scene& scene, const Model&) {
    const Scene earlier = scene;
    remove_table(scene, section, name);
    fit_matrices(scene, earlier);
  });
  return false;
}

void SidePanel::draw_section(std::string_view name, const std::string& noun,
                             const std::vector<std::string>& kinds) {
  const Section& section = find_section(*ui_.status->scene, name);
  for (std::size_t index = 0; index < section.tables.size(); ++index) {
    const TableEditor editor = make_table_editor(ui_, section, section.tables[index]);
    ImGui::PushID((ui_.status->name + editor.path).c_str());
    if (draw_heading(editor, section.name, index == 0)) {
      for (const Key key : editor.table.schema().keys()) {
        const std::string& key_name = editor.table.schema()[key].name;
        const bool is_parameter = !editor.table.schema().user_name(key_name).empty();
        if (key_name != "matrix" && !(is_parameter && holds_matrix(editor.table, key))) continue;
        ImGui::PushID(key_name.c_str());
        if (is_parameter) text(key_name);
        grids_[editor.path_of(key)].draw(editor, index, key);
        ImGui::PopID();
      }
      draw_fields(editor);
    }
    ImGui::PopID();
  }

  const auto add = [&](const std::string& kind) {
    ui_.edit([name = section.name, kind](Scene& scene, const Model& model) {
      const Scene earlier = scene;
      add_table(scene, model, name, kind);
      fit_matrices(scene, earlier);
    });
  };
  if (button("Add " + noun, "The cross on its heading removes it")) {
    kinds.empty() ? add("") : ImGui::OpenPopup(noun.c_str());
  }
  if (ImGui::BeginPopup(noun.c_str())) {
    for (const std::string& kind : kinds) {
      if (ImGui::MenuItem(kind.c_str())) add(kind);
      probe_mark("Add " + kind);
    }
    ImGui::EndPopup();
  }
  ImGui::Spacing();
}

void SidePanel::draw_rules() {
  for (const std::string& warning : ui_.status->warnings) paragraph(warning, kAmber);
  if (ui_.rendered) {
    for (const std::string& warning : ui_.rendered->warnings) paragraph(warning, kAmber);
  }
  draw_section("behavior", "a rule", behavior_type_names());
}

void SidePanel::draw_species() {
  draw_section("species", "a species");
  draw_section("attribute", "an attribute");
  draw_section("surface", "a surface");
}

void SidePanel::draw_objects() {
  ImGui::Checkbox("Show handles to drag in the picture", &ui_.shows_handles);
  std::vector<std::string> shapes;
  for (const ShapeType& type : shape_types()) {
    if (type.name != "mesh") shapes.emplace_back(type.name);
  }
  draw_section("obstacle", "an obstacle", shapes);
  draw_section("target", "a target");
  draw_section("emitter", "an emitter");
}

void SidePanel::draw_world() {
  ImGui::AlignTextToFramePadding();
  text("Step on the", kDim);
  for (const std::string backend : {"cpu", "gpu"}) {
    ImGui::SameLine();
    if (button(backend, "Continues with the same agents", ui_.status->backend == backend)) {
      ui_.send([backend](Session& session) { session.switch_backend(backend); });
    }
  }
  if (button("Make this view the scene's camera", "So that it is saved, and filmed by shoal run",
             false, ui_.rendered != nullptr)) {
    ui_.edit([projection = ui_.rendered->projection](Scene& scene, const Model& model) {
      set_camera_from_view(scene, model.world, projection);
    });
  }
  for (const char* name : {"world", "time", "look", "camera", "measure"}) {
    const Section& section = find_section(*ui_.status->scene, name);
    const bool is_open =
        ImGui::CollapsingHeader(name, section.name == "world" ? ImGuiTreeNodeFlags_DefaultOpen : 0);
    probe_mark(name);
    ImGui::PushID(name);
    if (is_open) draw_fields(make_table_editor(ui_, section, section.tables[0]));
    ImGui::PopID();
  }
}

void SidePanel::draw_agent() {
  if (!ui_.rendered || !ui_.rendered->packet->inspection) {
    return paragraph(
        "Click an agent in the picture, to see what it sees and what steers it. Pausing first "
        "helps.");
  }
  const RenderPacket& packet = *ui_.rendered->packet;
  const AgentInspection& agent = *packet.inspection;
  text(fmt::format("Agent {}, of {}", agent.id, packet.model->species[agent.species].name));
  text(fmt::format("at {:.3g}, {:.3g}, {:.3g} m, going {:.3g} m/s", agent.position.x,
                   agent.position.y, agent.position.z, length(agent.velocity)),
       kDim);
  for (std::size_t k = 0; k < agent.attributes.size(); ++k)
    text(fmt::format("{} = {:.4g}", packet.model->attributes[k].name, agent.attributes[k]), kDim);
  if (button("Follow it", "Makes the scene's camera travel with it")) {
    ui_.override_camera(std::nullopt);
    ui_.edit([id = agent.id](Scene& scene, const Model&) {
      scene.set("camera.follow", std::int64_t{id}, kEditOrigin);
    });
  }
  for (std::size_t k = 0; k < agent.influences.size(); ++k) {
    const BehaviorInfluence& influence = agent.influences[k];
    ImGui::Separator();
    text(fmt::format("{}: {:.3g} m/s²", influence.behavior, length(influence.acceleration)),
         influence_color(k));
    if (influence.radius || influence.neighbor_count > 0) {
      const std::string within =
          influence.radius ? fmt::format(" within {:.3g} m", *influence.radius) : "";
      paragraph(fmt::format("neighbors: {}{}, over {:g}°", influence.neighbor_count, within,
                            influence.view_angle));
    }
    if (influence.rays.size() == 1)
      paragraph(fmt::format("the way is clear for {:.3g} m", influence.range));
    if (influence.rays.size() > 1)
      paragraph(
          fmt::format("is blocked, and tried {} other directions", influence.rays.size() - 1));
  }
  ImGui::Separator();
  paragraph(
      "Arrows are the rules' accelerations, and rings their radii. Lines lead to neighbors. Red "
      "rays are blocked, and a green one is clear.");
}

}  // namespace shoal::viewer
