#include "viewer/ui/side_panel.hpp"

#include <fmt/core.h>

#include "cli/spiral.hpp"
#include "core/model/compile/obstacle_config.hpp"
#include "core/scene/look_keys.hpp"
#include "viewer/ui/probe.hpp"
#include "viewer/ui/theme.hpp"
#include "visual/diagram.hpp"

namespace shoal::viewer {
namespace {

const Section& find_section(const Scene& scene, std::string_view name) {
  return *std::ranges::find(scene.sections(), name, &Section::name);
}

/// Replaces the scene's camera with a fixed one at the current view.
void set_camera_from_view(Scene& scene, const World& world, const Projection& projection) {
  Table& camera = scene.section("camera", kEditOrigin).tables[0];
  const auto& keys = keys_of<CameraKeys>();
  for (const Key key : camera.schema().keys()) {
    if (key != keys.shutter && key != keys.focus && key != keys.aperture) camera.reset(key);
  }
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
  constexpr std::array<Tab, 6> kTabs = {{{"Rules", &SidePanel::draw_rules},
                                         {"Species", &SidePanel::draw_species},
                                         {"Set", &SidePanel::draw_objects},
                                         {"World", &SidePanel::draw_world},
                                         {"Agent", &SidePanel::draw_agent},
                                         {"Plots", &SidePanel::draw_plots}}};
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
      draw_matrices(editor, index);
      draw_fields(editor);
    }
    ImGui::PopID();
  }
  draw_add_menu(section.name, noun, kinds);
  ImGui::Spacing();
}

void SidePanel::draw_matrices(const TableEditor& editor, std::size_t index) {
  const Schema& schema = editor.table.schema();
  const std::optional<Key> attractions = schema.find("matrix");
  if (attractions) {
    MatrixGrid& grid = grids_[editor.path_of(*attractions)];
    LifeControls::draw_population(editor, index, grid.update(editor, index, *attractions));
    grid.draw(editor, *attractions);
    life_controls_[editor.path].draw_curves(editor, index, grid.pointed_row());
  }
  for (const Key key : schema.keys()) {
    if ((schema[key].kinds & kMatrix) == 0 || key == attractions || editor.table.is_keyframed(key))
      continue;
    MatrixGrid& grid = grids_[editor.path_of(key)];
    const bool is_matrix = holds_matrix(editor.table, key);
    ImGui::PushID(schema[key].name.c_str());
    if (bool is_wanted = is_matrix;
        attractions && ImGui::Checkbox((schema[key].name + " for each pair").c_str(), &is_wanted)) {
      const Matrix& cells = grid.update(editor, index, key).cells;
      if (!cells.cells().empty())
        editor.set(key, is_wanted ? Value(cells) : Value(std::ranges::max(cells.cells())));
    }
    if (attractions) probe_mark(editor.path_of(key) + " for each pair");
    if (is_matrix && !attractions) text(schema[key].name);
    if (is_matrix) {
      grid.update(editor, index, key);
      grid.draw(editor, key);
    }
    ImGui::PopID();
  }
}

void SidePanel::add(std::string_view section, const std::string& kind) {
  if (kind == "mesh" || kind == "field") return files_.add_from_file(section);
  ui_.edit([section, kind](Scene& scene, const Model& model) {
    const Scene earlier = scene;
    add_table(scene, model, section, kind);
    fit_matrices(scene, earlier);
  });
}

void SidePanel::draw_add_menu(std::string_view section, const std::string& noun,
                              const std::vector<std::string>& kinds) {
  if (button("Add " + noun, "The cross on its heading removes it")) {
    kinds.empty() ? add(section, "") : ImGui::OpenPopup(noun.c_str());
  }
  if (!ImGui::BeginPopup(noun.c_str())) return;
  for (const std::string& kind : kinds) {
    if (ImGui::MenuItem(kind == "mesh" ? "from a file..." : kind.c_str())) add(section, kind);
    probe_mark("Add " + kind);
  }
  ImGui::EndPopup();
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
  if (lacks_avoidance(*ui_.status->scene, *ui_.status->model)) {
    paragraph("Agents bump into obstacles, as no rule steers them round.", kAmber);
    if (button("Add avoid", "Adds that rule")) add("behavior", "avoid");
  }
  std::vector<std::string> shapes = {"mesh"};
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
  ImGui::SameLine();
  const Table& look = ui_.status->scene->look();
  const Key highlight = keys_of<LookKeys>().highlight;
  const bool is_shown = look.is_set(highlight) && look.integer(highlight) == agent.id;
  if (button("Show it in films", "Sets look.highlight, which draws this diagram in every image",
             is_shown)) {
    ui_.edit([highlight, is_shown, id = agent.id](Scene& scene, const Model&) {
      Table& edited = scene.section("look", kEditOrigin).tables[0];
      is_shown ? edited.reset(highlight) : edited.set(highlight, std::int64_t{id}, kEditOrigin);
    });
  }
  std::size_t arrow = 0;
  for (const BehaviorInfluence& influence : agent.influences) {
    ImGui::Separator();
    if (influence.terms.size() > 1) text(influence.behavior);
    for (const BehaviorInfluence::Term& term : influence.terms)
      text(fmt::format("{}: {:.3g} m/s²", term.name, length(term.acceleration)),
           to_imgui_color(visual::term_color(arrow++)));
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
