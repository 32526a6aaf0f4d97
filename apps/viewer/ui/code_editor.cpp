#include "viewer/ui/code_editor.hpp"

#include <imgui.h>
#include <imgui_stdlib.h>

#include "core/base/text.hpp"
#include "core/model/compile/compile.hpp"
#include "viewer/session/scene_edits.hpp"
#include "viewer/ui/probe.hpp"
#include "viewer/ui/theme.hpp"

namespace shoal::viewer {
namespace {

/// Long enough that a half-typed number seldom runs.
constexpr double kPauseSeconds = 0.5;

void apply_draft(const TableEditor& editor, Key key, CodeDraft& draft) {
  const auto change = [key, text = draft.text](Table& table) {
    trim(text).empty() ? table.reset(key) : table.set(key, text, kEditOrigin);
  };
  try {
    Scene trial = *editor.ui.status->scene;
    change(trial.behaviors()[trial.find("behavior", editor.table.name(), kEditOrigin)]);
    compile(trial);
  } catch (const InputError& error) {
    // The box already shows which key this is about, and its text.
    const std::string_view message = error.what();
    const std::size_t place = message.find(", line ");
    draft.mistake =
        message.substr(0, message.find('\n')).substr(place < message.find('\n') ? place + 2 : 0);
    return;
  }
  draft.mistake.clear();
  editor.edit(key, change);
}

}  // namespace

void draw_code_editor(const TableEditor& editor, Key key) {
  UiState& ui = editor.ui;
  CodeDraft& draft = ui.code_drafts[editor.path_of(key)];
  const std::string running = editor.table.is_set(key) ? editor.table.text(key) : "";
  if (std::exchange(draft.running, running) != running && !draft.is_focused && !draft.typed_at)
    draft = {running, running};
  // Another edit, such as a new parameter, may have put the mistake right.
  if (std::exchange(draft.scene, ui.status->scene) != ui.status->scene && !draft.mistake.empty() &&
      !draft.typed_at)
    draft.typed_at = 0;

  const Parameter& parameter = editor.table.schema()[key];
  const auto lines = static_cast<float>(std::ranges::count(draft.text, '\n') + 2);
  ImGui::PushFont(code_font());
  const bool has_changed =
      parameter.name == "code"
          ? ImGui::InputTextMultiline("##code", &draft.text,
                                      {-1, ems(std::clamp(lines, 4.0F, 20.0F) + 0.5F)},
                                      ImGuiInputTextFlags_AllowTabInput)
          : ImGui::InputTextWithHint("##code", "always", &draft.text);
  ImGui::PopFont();
  draft.is_focused = ImGui::IsItemActive();
  probe_mark(editor.path_of(key));
  if (has_changed) draft.typed_at = ImGui::GetTime();
  if (draft.typed_at) ui.notifier.wake();
  if (draft.typed_at && (!draft.is_focused || ImGui::GetTime() - *draft.typed_at > kPauseSeconds)) {
    draft.typed_at.reset();
    apply_draft(editor, key, draft);
  }
  if (draft.mistake.empty()) return;
  paragraph(draft.mistake, kRed);
  probe_mark(editor.path_of(key) + " mistake");
}

float code_editor_width(const Scene& scene) {
  float widest = 0;
  ImGui::PushFont(code_font());
  for (const Table& table : scene.behaviors()) {
    if (table.schema().find("code"))
      widest =
          std::max(widest, ImGui::CalcTextSize(table.text(table.schema().key("code")).c_str()).x);
  }
  ImGui::PopFont();
  return ems(5) * std::ceil((widest + ems(3)) / ems(5));
}

void draw_parameter_adder(const TableEditor& editor) {
  if (button("Add a parameter", "A number that the code can read, with a slider"))
    ImGui::OpenPopup("parameter");
  if (!ImGui::BeginPopup("parameter")) return;
  if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
  std::string name;
  if (ImGui::InputTextWithHint("##name", "its name", &name, ImGuiInputTextFlags_EnterReturnsTrue)) {
    editor.edit(editor.table.schema().key("code"),
                [key = fmt::format("parameters.{}", trim(name))](Table& table) {
                  table.declare(key, kEditOrigin);
                  table.set(key, 1, kEditOrigin);
                });
    ImGui::CloseCurrentPopup();
  }
  ImGui::EndPopup();
}

}  // namespace shoal::viewer
