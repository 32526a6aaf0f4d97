#include "viewer/ui/files.hpp"

#include <fmt/core.h>
#include <imgui_stdlib.h>

#include <set>

#include "io/image/png_writer.hpp"
#include "viewer/ui/probe.hpp"
#include "viewer/ui/theme.hpp"

namespace shoal::viewer {
namespace {

namespace fs = std::filesystem;

bool is_taken(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

bool begin_dialog(const std::string& title) {
  const std::string name = title + "###dialog";
  if (!ImGui::IsPopupOpen(name.c_str())) ImGui::OpenPopup(name.c_str());
  ImGui::SetNextWindowPos(ImGui::GetMainViewport()->GetCenter(), ImGuiCond_Always, {0.5F, 0.5F});
  return ImGui::BeginPopupModal(name.c_str(), nullptr, ImGuiWindowFlags_AlwaysAutoResize);
}

bool is_canceled() {
  ImGui::SameLine();
  return button("Cancel", "Escape") || ImGui::IsKeyPressed(ImGui::GetKeyIndex(ImGuiKey_Escape));
}

}  // namespace

std::string Files::free_name(std::string_view extension) const {
  const std::string stem = desk_.spiral ? "spiral" : fs::path(desk_.status->name).stem().string();
  for (int number = 1;; ++number) {
    std::string name = fmt::format("{}-{}{}", stem, number, extension);
    if (!is_taken(name)) return name;
  }
}

void Files::open() {
  question_ = {"Open a scene or a checkpoint", "Open", "", [this](const std::string& path) {
                 leave_scene([this, path] { desk_.open(path); });
               }};
}

void Files::save_scene() {
  const bool has_file = fs::path(desk_.status->name).extension() == ".toml";
  question_ = {"Save the scene", "Save", has_file ? desk_.status->name : free_name(".toml"),
               [this](const std::string& path) {
                 desk_.send([path, &listener = desk_.listener](live::Session& session) {
                   session.save_scene(path);
                   listener.tell({"Saved " + path + ". It is reloaded whenever the file changes."});
                 });
               }};
}

void Files::save_moment() {
  desk_.play(false);
  question_ = {"Save this moment", "Save", free_name(".shoal"), [this](const std::string& path) {
                 desk_.send([path, &listener = desk_.listener](live::Session& session) {
                   session.save_moment(path);
                   listener.tell({fmt::format(
                       "Saved {0}. To film it: shoal run --resume {0} --out film.mp4", path)});
                 });
               }};
}

void Files::take_screenshot() {
  if (!desk_.picture) return;
  desk_.listener.attempt([&] {
    const std::string path = free_name(".png");
    const core::Table& look = desk_.picture->showing->scene->look();
    core::write_png(path, desk_.picture->image, look.flag(look.schema().key("transparent")));
    desk_.listener.tell({"Saved " + path});
  });
}

void Files::toggle_recording() {
  live::Easel& easel = desk_.player.easel();
  easel.record(easel.is_recording() ? std::nullopt : std::optional(free_name(".mp4")));
}

void Files::leave_scene(std::function<void()> action) {
  if (desk_.status->is_saved) return action();
  leaving_ = std::move(action);
}

void Files::draw_dialogs() {
  if (leaving_) return draw_warning();
  if (question_.answer) draw_question();
}

void Files::draw_warning() {
  if (!begin_dialog("Edits are not saved")) return;
  text("The scene has edits that are not saved.");
  const bool saves = button("Save...", "Keeps them, and stays here");
  ImGui::SameLine();
  const bool goes_on = button("Discard them", "And continue");
  if (is_canceled() || saves || goes_on) {
    const std::function<void()> action = std::exchange(leaving_, nullptr);
    if (goes_on) action();
    if (saves) save_scene();
    ImGui::CloseCurrentPopup();
  }
  ImGui::EndPopup();
}

/// A clickable list of the folders, scenes and checkpoints in the folder of the typed path.
void Files::draw_folder() {
  const fs::path folder = fs::path(question_.path).parent_path();
  std::set<std::pair<bool, std::string>> entries = {{false, "../"}};
  std::error_code error;
  for (fs::directory_iterator entry(folder.empty() ? "." : folder, error), end;
       !error && entry != end; entry.increment(error)) {
    const std::string name = entry->path().filename().string();
    std::error_code ignored;
    if (name.starts_with('.')) continue;
    if (entry->is_directory(ignored)) entries.emplace(false, name + "/");
    if (name.ends_with(".toml") || name.ends_with(".shoal")) entries.emplace(true, name);
  }
  if (!ImGui::BeginListBox("##folder", {ems(30), ems(12)})) return;
  for (const auto& [is_file, name] : entries) {
    if (!ImGui::Selectable(name.c_str())) continue;
    const fs::path kept = is_file ? "" : fs::path(question_.path).filename();
    question_.path = (folder / (name + kept.string())).lexically_normal().string();
  }
  ImGui::EndListBox();
}

void Files::draw_question() {
  if (!begin_dialog(question_.title)) return;
  draw_folder();
  if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
  ImGui::SetNextItemWidth(ems(30));
  const bool is_entered = ImGui::InputTextWithHint(
      "##path", "the file's name", &question_.path,
      ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
  if (ImGui::IsItemActive()) mark("path");
  // Overwriting a file takes a click on the button: Enter is not enough.
  const bool replaces = question_.verb == "Save" && is_taken(question_.path);
  if (replaces) text("This file exists. Replacing it loses what it holds, comments too.", kAmber);
  const bool is_answered = button(replaces ? "Replace" : question_.verb, question_.title, true,
                                  !question_.path.empty()) ||
                           (is_entered && !replaces && !question_.path.empty());
  if (is_canceled() || is_answered) {
    const Question question = std::exchange(question_, {});
    if (is_answered) question.answer(question.path);
    ImGui::CloseCurrentPopup();
  }
  ImGui::EndPopup();
}

}  // namespace shoal::viewer
