#include "viewer/ui/file_actions.hpp"

#include <fmt/core.h>
#include <imgui_stdlib.h>

#include <set>

#include "core/base/text.hpp"
#include "io/image/png_writer.hpp"
#include "viewer/session/scene_edits.hpp"
#include "viewer/ui/probe.hpp"
#include "viewer/ui/theme.hpp"

namespace shoal::viewer {
namespace {

namespace fs = std::filesystem;

bool file_exists(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

std::vector<std::string> model_extensions() {
  return {".glb", ".gltf", ".obj", ".ply", ".stl", ".fbx"};
}

bool has_extension(const fs::path& path, const std::vector<std::string>& extensions) {
  return std::ranges::count(extensions, lower_case(path.extension().string())) > 0;
}

void add_file(UiState& ui, std::string_view section, const std::string& path) {
  ui.edit([section, path](Scene& scene, const Model&) {
    add_table_from_file(scene, section, fs::absolute(path));
  });
}

bool begin_dialog(const std::string& title) {
  const std::string name = title + "###dialog";
  if (!ImGui::IsPopupOpen(name.c_str())) ImGui::OpenPopup(name.c_str());
  ImGui::SetNextWindowPos(ImGui::GetMainViewport()->GetCenter(), ImGuiCond_Always, {0.5F, 0.5F});
  return ImGui::BeginPopupModal(name.c_str(), nullptr, ImGuiWindowFlags_AlwaysAutoResize);
}

bool cancel_button() {
  ImGui::SameLine();
  return button("Cancel", "Escape") || ImGui::IsKeyPressed(ImGui::GetKeyIndex(ImGuiKey_Escape));
}

}  // namespace

std::string FileActions::unused_file_name(std::string_view extension) const {
  const std::string stem = ui_.spiral ? "spiral" : fs::path(ui_.status->name).stem().string();
  for (int number = 1;; ++number) {
    std::string name = fmt::format("{}-{}{}", stem, number, extension);
    if (!file_exists(name)) return name;
  }
}

void FileActions::open() {
  dialog_ = {"Open a scene or a checkpoint", "Open", "",
             [this](const std::string& path) { leave_scene([this, path] { ui_.open(path); }); }};
}

void FileActions::add_from_file(std::string_view section) {
  const bool is_obstacle = section == "obstacle";
  dialog_ = {is_obstacle ? "Add a model as an obstacle" : "Add a grid of vectors", "Add", "",
             [this, section](const std::string& path) { add_file(ui_, section, path); },
             is_obstacle ? model_extensions() : std::vector<std::string>{".npy", ".fga"}};
}

void FileActions::drop(const std::string& path) {
  if (!has_extension(path, model_extensions()))
    return leave_scene([this, path] { ui_.open(path); });
  ui_.show_gallery(false);
  ui_.requested_tab = "Set";
  add_file(ui_, "obstacle", path);
}

void FileActions::save_scene() {
  const bool has_file = fs::path(ui_.status->name).extension() == ".toml";
  dialog_ = {"Save the scene", "Save", has_file ? ui_.status->name : unused_file_name(".toml"),
             [this](const std::string& path) {
               ui_.send([path, &notifier = ui_.notifier](Session& session) {
                 session.save_scene(path);
                 notifier.post({"Saved " + path + ". It is reloaded whenever the file changes."});
               });
             }};
}

void FileActions::save_checkpoint() {
  ui_.set_playing(false);
  dialog_ = {"Save this moment", "Save", unused_file_name(".shoal"),
             [this](const std::string& path) {
               ui_.send([path, &notifier = ui_.notifier](Session& session) {
                 const std::optional<std::string> kept = session.save_checkpoint(path);
                 notifier.post(
                     {fmt::format("Saved {0}. To film it: shoal run --resume {0} --out film.mp4{1}",
                                  path, kept ? '\n' + *kept : "")});
               });
             }};
}

void FileActions::take_screenshot() {
  if (!ui_.rendered) return;
  ui_.notifier.try_or_report([&] {
    const std::string path = unused_file_name(".png");
    const Table& look = ui_.rendered->packet->scene->look();
    io::write_png(path, ui_.rendered->image, look.flag(look.schema().key("transparent")));
    ui_.notifier.post({"Saved " + path});
  });
}

void FileActions::toggle_recording() {
  RenderThread& render_thread = ui_.sim_thread.render_thread();
  render_thread.record(render_thread.is_recording() ? std::nullopt
                                                    : std::optional(unused_file_name(".mp4")));
}

void FileActions::leave_scene(std::function<void()> action) {
  if (ui_.status->is_saved) return action();
  pending_action_ = std::move(action);
}

void FileActions::draw_dialogs() {
  if (pending_action_) return draw_unsaved_warning();
  if (dialog_.on_accept) draw_path_dialog();
}

void FileActions::draw_unsaved_warning() {
  if (!begin_dialog("Edits are not saved")) return;
  text("The scene has edits that are not saved.");
  const bool saves = button("Save...", "Keeps them, and stays here");
  ImGui::SameLine();
  const bool discards = button("Discard them", "And continue");
  if (cancel_button() || saves || discards) {
    const std::function<void()> action = std::exchange(pending_action_, nullptr);
    if (discards) action();
    if (saves) save_scene();
    ImGui::CloseCurrentPopup();
  }
  ImGui::EndPopup();
}

/// A clickable list of the folders and the fitting files in the folder of the typed path.
void FileActions::draw_folder_list() {
  const fs::path folder = fs::path(dialog_.path).parent_path();
  std::set<std::pair<bool, std::string>> entries = {{false, "../"}};
  std::error_code error;
  for (fs::directory_iterator entry(folder.empty() ? "." : folder, error), end;
       !error && entry != end; entry.increment(error)) {
    const std::string name = entry->path().filename().string();
    std::error_code ignored;
    if (name.starts_with('.')) continue;
    if (entry->is_directory(ignored)) entries.emplace(false, name + "/");
    if (has_extension(name, dialog_.extensions)) entries.emplace(true, name);
  }
  if (!ImGui::BeginListBox("##folder", {ems(30), ems(12)})) return;
  for (const auto& [is_file, name] : entries) {
    const bool is_chosen = ImGui::Selectable(name.c_str());
    probe_mark("file " + name);
    if (!is_chosen) continue;
    const fs::path kept = is_file ? "" : fs::path(dialog_.path).filename();
    dialog_.path = (folder / (name + kept.string())).lexically_normal().string();
  }
  ImGui::EndListBox();
}

void FileActions::draw_path_dialog() {
  if (!begin_dialog(dialog_.title)) return;
  draw_folder_list();
  if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
  ImGui::SetNextItemWidth(ems(30));
  const bool is_entered = ImGui::InputTextWithHint(
      "##path", "the file's name", &dialog_.path,
      ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
  if (ImGui::IsItemActive()) probe_mark("path");
  // Overwriting a file takes a click on the button: Enter is not enough.
  const bool replaces = dialog_.verb == "Save" && file_exists(dialog_.path);
  if (replaces) {
    const bool is_own_scene = dialog_.path == ui_.status->name && dialog_.path.ends_with(".toml");
    text(is_own_scene ? "This is the scene's own file. Its comments are kept."
                      : "This file exists. Replacing it loses what it holds.",
         kAmber);
  }
  const bool is_accepted =
      button(replaces ? "Replace" : dialog_.verb, dialog_.title, true, !dialog_.path.empty()) ||
      (is_entered && !replaces && !dialog_.path.empty());
  if (cancel_button() || is_accepted) {
    const PathDialog dialog = std::exchange(dialog_, {});
    if (is_accepted) dialog.on_accept(dialog.path);
    ImGui::CloseCurrentPopup();
  }
  ImGui::EndPopup();
}

}  // namespace shoal::viewer
