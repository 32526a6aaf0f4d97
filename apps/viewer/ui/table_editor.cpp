#include "viewer/ui/table_editor.hpp"

#include <fmt/core.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <cmath>

#include "core/base/text.hpp"
#include "core/scene/scene_reader.hpp"
#include "viewer/session/scene_edits.hpp"
#include "viewer/ui/code_editor.hpp"
#include "viewer/ui/probe.hpp"
#include "viewer/ui/theme.hpp"

namespace shoal::viewer {
namespace {

bool accepts(const Parameter& parameter, unsigned forms) { return (parameter.kinds & forms) != 0; }

/// Removes the Markdown and quotes that help text has for the reference page, and `%`, which ImGui
/// would read as a format.
std::string strip_markup(std::string_view source) {
  std::string result(source);
  std::erase_if(result, [](char c) { return c == '`' || c == '"' || c == '%'; });
  return result;
}

std::string tooltip_for(const Parameter& parameter) {
  const std::string default_text = !parameter.default_text.empty()
                                       ? strip_markup(parameter.default_text)
                                   : parameter.default_value ? parameter.default_value->brief()
                                                             : "none";
  return fmt::format("{}\n\n{}{}Default: {}.\nRight-click to type a value, or to reset it.",
                     strip_markup(parameter.help), parameter.unit,
                     parameter.unit.empty() ? "" : ". ", default_text);
}

/// Parses `typed` as `--set` would. Empty text resets the key.
void set_from_text(const TableEditor& editor, Key key, const std::string& typed) {
  editor.edit(key, [key, text = std::string(trim(typed))](Table& table) {
    if (text.empty()) return table.reset(key);
    table.set(key, value_from_text(text, table.schema()[key].name, kEditOrigin), kEditOrigin);
  });
}

void draw_text_input(const TableEditor& editor, Key key) {
  const Value* value = editor.table.find(key);
  std::string typed = value == nullptr           ? ""
                      : value->is<std::string>() ? value->as<std::string>()
                                                 : value->to_toml();
  const std::string hint = strip_markup(editor.table.schema()[key].default_text);
  if (ImGui::InputTextWithHint(
          "##text", hint.c_str(), &typed,
          ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll)) {
    set_from_text(editor, key, typed);
    ImGui::CloseCurrentPopup();
  }
}

/// Most keys allow far more than is useful, so a slider extends to a few times the key's value.
Bounds suggested_range(const TableEditor& editor, Key key, double largest) {
  const Parameter& parameter = editor.table.schema()[key];
  const Bounds& bounds = parameter.bounds;
  const double side = max_component(editor.ui.status->model->world.size);
  if (bounds.high - bounds.low <= 360 && largest * 50 >= bounds.high) return bounds;
  if (bounds.high - bounds.low <= 40 || parameter.unit == "degrees") {
    return {std::max(bounds.low, -360.0), std::min(bounds.high, 360.0)};
  }
  double high = largest > 0 ? 4 * largest : parameter.unit == "m" ? side / 2 : 10;
  if (parameter.unit == "m" && accepts(parameter, kVector)) high = std::max(side, 2 * largest);
  if (parameter.kinds == kInteger) high = std::max(high, parameter.name == "count" ? 1000.0 : 40.0);
  const double low = bounds.low < 0                     ? -high
                     : bounds.low > 0 && bounds.low < 1 ? high / 100
                                                        : bounds.low;
  return {std::max(low, bounds.low), std::min(high, bounds.high)};
}

/// One slider, or one for each component of a vector or a range.
void draw_sliders(const TableEditor& editor, Key key) {
  const Parameter& parameter = editor.table.schema()[key];
  const Value* value = editor.table.find(key);
  const bool is_list =
      value != nullptr ? value->is<Value::List>() : !accepts(parameter, kNumber | kInteger);
  std::vector<double> parts(is_list ? editor.ui.status->model->world.dimensions : 1);
  if (value != nullptr && is_list) {
    parts.clear();
    for (const Value& part : value->as<Value::List>()) parts.push_back(part.number());
  } else if (value != nullptr) {
    parts[0] = value->number();
  }
  const double largest =
      parts.empty() ? 0 : std::ranges::max(parts, {}, [](double part) { return std::abs(part); });
  const Bounds range = kept_range(editor.ui, editor.path_of(key), value != nullptr ? largest : NAN,
                                  suggested_range(editor, key, std::abs(largest)));

  const bool is_integer = parameter.kinds == kInteger;
  std::string format = is_integer                  ? "%.0f"
                       : is_list                   ? "%.3g"
                       : parameter.unit == "turns" ? "%.5f"
                                                   : "%.4g";
  if (!is_list) format += " " + std::string(parameter.unit);
  if (value == nullptr) format = is_list ? "auto" : strip_markup(parameter.default_text);
  ImGui::PushStyleColor(ImGuiCol_Text, value == nullptr ? kDim : kWhite);
  const bool has_changed =
      ImGui::SliderScalarN("##slider", ImGuiDataType_Double, parts.data(),
                           static_cast<int>(parts.size()), &range.low, &range.high, format.c_str());
  ImGui::PopStyleColor();
  if (!has_changed) return;
  if (is_integer)
    return editor.set(key, std::int64_t{std::llround(std::clamp(parts[0], -9e18, 9e18))});
  editor.set(key, is_list ? Value(Value::List(parts.begin(), parts.end())) : Value(parts[0]));
}

void draw_word_choice(const TableEditor& editor, Key key) {
  const Parameter& parameter = editor.table.schema()[key];
  const Value* value = editor.table.find(key);
  const std::string current =
      value != nullptr ? value->as<std::string>() : strip_markup(parameter.default_text);
  if (!ImGui::BeginCombo("##words", current.c_str())) return;
  std::vector<std::string> words = parameter.choices;
  if (parameter.name == "color_by")
    std::ranges::copy(editor.ui.status->model->attribute_names(), std::back_inserter(words));
  for (const std::string& word : words) {
    if (ImGui::Selectable(word.c_str(), word == current)) editor.set(key, word);
    probe_mark(editor.path_of(key) + "=" + word);
  }
  ImGui::EndCombo();
}

void draw_name_choice(const TableEditor& editor, Key key, const std::vector<Table>& tables) {
  std::vector<std::string> chosen =
      editor.table.is_set(key) ? editor.table.names(key) : std::vector<std::string>();
  std::string current = chosen.empty() ? strip_markup(editor.table.schema()[key].default_text) : "";
  for (const std::string& name : chosen) current += (current.empty() ? "" : ", ") + name;
  if (!ImGui::BeginCombo("##species", current.c_str())) return;
  for (const std::string& name : names_of(tables)) {
    bool is_chosen = std::ranges::count(chosen, name) > 0;
    if (!ImGui::Checkbox(name.c_str(), &is_chosen)) continue;
    if (std::erase(chosen, name) == 0) chosen.push_back(name);
    editor.edit(key, [key, list = Value::List(chosen.begin(), chosen.end())](Table& table) {
      list.empty() ? table.reset(key) : table.set(key, list, kEditOrigin);
    });
  }
  ImGui::EndCombo();
}

void draw_control(const TableEditor& editor, Key key) {
  const Parameter& parameter = editor.table.schema()[key];
  const Value* value = editor.table.find(key);
  const auto is_number = [](const Value& part) { return part.is_number(); };
  const bool is_numeric = value == nullptr ? accepts(parameter, kNumber | kInteger | kVector) &&
                                                 !accepts(parameter, kText | kNames | kChoice)
                          : value->is<Value::List>()
                              ? std::ranges::all_of(value->as<Value::List>(), is_number)
                              : value->is_number();
  if (accepts(parameter, kColor)) return draw_color_picker(editor, key);
  if (accepts(parameter, kFlag) && !accepts(parameter, kText) &&
      (value == nullptr || value->is<bool>())) {
    bool is_on = value != nullptr && value->as<bool>();
    if (ImGui::Checkbox(value == nullptr ? "auto###flag" : "###flag", &is_on))
      editor.set(key, is_on);
  } else if (is_numeric) {
    draw_sliders(editor, key);
  } else if (accepts(parameter, kChoice) && (value == nullptr || value->is<std::string>())) {
    draw_word_choice(editor, key);
  } else if (parameter.name == "species" || parameter.name == "with") {
    draw_name_choice(editor, key, editor.ui.status->scene->species());
  } else if (parameter.kinds == kObstacles) {
    draw_name_choice(editor, key, editor.ui.status->scene->obstacles());
  } else {
    draw_text_input(editor, key);
  }
}

void draw_field(const TableEditor& editor, Key key) {
  const Parameter& parameter = editor.table.schema()[key];
  ImGui::PushID(parameter.name.c_str());
  ImGui::BeginGroup();
  ImGui::AlignTextToFramePadding();
  const std::string_view user_name = editor.table.schema().user_name(parameter.name);
  text(user_name.empty() ? parameter.name : user_name, editor.table.is_set(key) ? kWhite : kDim);
  if (parameter.kinds == kCode) {
    tooltip(strip_markup(parameter.help));
    ImGui::SetNextItemWidth(-1);
    draw_code_editor(editor, key);
    ImGui::EndGroup();
    return ImGui::PopID();
  }
  ImGui::SameLine(std::max(ems(8.6F), ImGui::GetItemRectSize().x + ems(0.5F)));
  ImGui::SetNextItemWidth(-1);
  draw_control(editor, key);
  probe_mark(editor.path_of(key));
  ImGui::EndGroup();
  tooltip(tooltip_for(parameter));
  if (ImGui::IsItemClicked(ImGuiMouseButton_Right)) ImGui::OpenPopup("menu");
  if (ImGui::BeginPopup("menu")) {
    text(fmt::format("{} takes {}", editor.path_of(key), parameter.describe_accepted()), kDim);
    if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(ems(22));
    draw_text_input(editor, key);
    if (ImGui::MenuItem("Reset to the default", nullptr, false, editor.table.is_set(key)))
      set_from_text(editor, key, "");
    ImGui::EndPopup();
  }
  ImGui::PopID();
}

/// Whether the key is shown in the table's heading, or has a dedicated control.
bool has_own_control(const Table& table, const std::string& name) {
  return name == "type" || name == "enabled" || name == "matrix" ||
         (table.schema().user_name(name).empty() &&
          holds_matrix(table, table.schema().key(name))) ||
         (name == "shape" && table.section() == "obstacle") ||
         (name == "color" && table.section() == "species");
}

bool is_advanced(const Table& table, Key key) {
  const std::string& name = table.schema()[key].name;
  const auto is_among = [&](std::initializer_list<std::string_view> names) {
    return std::ranges::count(names, name) > 0;
  };
  if (name.starts_with("spawn.") || name == "name") return true;
  return !table.is_set(key) && name != "model.file" &&
         (name.find('.') != std::string::npos ||
          is_among({"when", "start", "end", "fade", "units", "up", "with", "in_turn", "file",
                    "mass", "density", "banking", "stride", "walk_stride", "tint", "flapping",
                    "shrink", "agents"}));
}

/// The seed picks among random matrices, so it replaces any other.
void use_seeded_matrix(Table& life) {
  const Value& matrix = life.value(life.schema().key("matrix"));
  if (!matrix.is<std::string>() || matrix.as<std::string>() != "symmetric")
    life.set("matrix", "random", kEditOrigin);
}

}  // namespace

Bounds kept_range(UiState& ui, const std::string& path, double value, Bounds suggested) {
  Bounds& range = ui.slider_ranges.try_emplace(path, suggested).first->second;
  const double rounding = 0.01 * (range.high - range.low);  // of a value to its slider's digits
  if ((value < range.low - rounding || value > range.high + rounding) && !ImGui::IsAnyItemActive())
    range = {std::min(suggested.low, value), std::max(suggested.high, value)};
  return range;
}

void TableEditor::set(Key key, Value value) const {
  edit(key,
       [key, value = std::move(value)](Table& changed) { changed.set(key, value, kEditOrigin); });
}

TableEditor make_table_editor(UiState& ui, const Section& section, const Table& table) {
  const auto edit = [&ui, &section, &table](Key key, TableEditor::Change change) {
    const std::string key_name = table.schema()[key].name;
    ui.edit(
        [heading = section.name, name = table.name(), key_name, change = std::move(change)](
            Scene& scene, const Model&) {
          const Scene earlier = scene;
          Table& edited =
              scene.section(heading, kEditOrigin).tables[scene.find(heading, name, kEditOrigin)];
          change(edited);
          if (key_name == "matrix_seed") use_seeded_matrix(edited);
          scene.assign_default_names();
          if (key_name == "kinds" || key_name == "species" || key_name == "with")
            fit_matrices(scene, earlier);
        },
        section.path_of(table) + "." + key_name);
  };
  return {ui, table, section.path_of(table), edit};
}

void draw_color_picker(const TableEditor& editor, Key key) {
  Color color = editor.table.is_set(key) ? parse_color(editor.table.names(key).front())
                                         : Color{128, 128, 128};
  const Model& model = *editor.ui.status->model;
  for (std::size_t id = model.species.size(); editor.table.section() == "species" && id-- > 0;) {
    if (&editor.ui.status->scene->species()[model.species[id].table] == &editor.table)
      color = editor.ui.species_color(id);
  }
  ImVec4 parts = ImGui::ColorConvertU32ToFloat4(to_imgui_color(color));
  if (!ImGui::ColorEdit3("##color", &parts.x,
                         ImGuiColorEditFlags_NoInputs | ImGuiColorEditFlags_NoTooltip |
                             ImGuiColorEditFlags_NoOptions)) {
    return;
  }
  const auto channel = [](float fraction) {
    return std::lround(255 * std::clamp(fraction, 0.0F, 1.0F));
  };
  const std::string picked =
      fmt::format("#{:02x}{:02x}{:02x}", channel(parts.x), channel(parts.y), channel(parts.z));
  const bool is_pair = editor.table.is_set(key) && editor.table.value(key).is<Value::List>();
  editor.set(key,
             is_pair ? Value(Value::List{picked, editor.table.names(key).back()}) : Value(picked));
}

void draw_fields(const TableEditor& editor) {
  std::vector<Key> advanced;
  for (const Key key : editor.table.schema().keys()) {
    const std::string& name = editor.table.schema()[key].name;
    const bool is_removed =
        !editor.table.schema().user_name(name).empty() && !editor.table.is_set(key);
    if (is_removed || has_own_control(editor.table, name)) continue;
    is_advanced(editor.table, key) ? advanced.push_back(key) : draw_field(editor, key);
  }
  if (editor.table.schema().user_pattern() != nullptr) draw_parameter_adder(editor);
  if (advanced.empty()) return;
  const bool is_open = ImGui::TreeNodeEx("More", ImGuiTreeNodeFlags_NoTreePushOnOpen);
  probe_mark(editor.path + " more");
  for (std::size_t k = 0; is_open && k < advanced.size(); ++k) draw_field(editor, advanced[k]);
}

}  // namespace shoal::viewer
