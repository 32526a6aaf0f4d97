#include "viewer/ui/fields.hpp"

#include <fmt/core.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <cmath>

#include "core/base/text.hpp"
#include "core/scene/scene_reader.hpp"
#include "viewer/session/edits.hpp"
#include "viewer/ui/probe.hpp"
#include "viewer/ui/theme.hpp"

namespace shoal::viewer {
namespace {

using core::Bounds;
using core::Key;
using core::Parameter;
using core::Table;
using core::Value;

bool takes(const Parameter& parameter, unsigned forms) { return (parameter.forms & forms) != 0; }

/// Removes the Markdown and quotes that help text has for the reference page, and `%`, which ImGui
/// would read as a format.
std::string plain(std::string_view words) {
  std::string result(words);
  std::erase_if(result, [](char c) { return c == '`' || c == '"' || c == '%'; });
  return result;
}

std::string help_for(const Parameter& parameter) {
  const std::string fallback = !parameter.fallback_in_words.empty()
                                   ? plain(parameter.fallback_in_words)
                               : parameter.fallback ? parameter.fallback->brief()
                                                    : "none";
  return fmt::format("{}\n\n{}{}Default: {}.\nRight-click to type a value, or to reset it.",
                     plain(parameter.help), parameter.unit, parameter.unit.empty() ? "" : ". ",
                     fallback);
}

/// Parses `typed` as `--set` would. Empty text resets the key.
void set_from_text(const Form& form, Key key, const std::string& typed) {
  form.edit(key, [key, text = std::string(core::trim(typed))](Table& table) {
    if (text.empty()) return table.reset(key);
    table.set(key, core::value_from_text(text, table.schema()[key].name, live::kOrigin),
              live::kOrigin);
  });
}

void draw_text(const Form& form, Key key) {
  const Value* value = form.table.find(key);
  std::string typed = value == nullptr           ? ""
                      : value->is<std::string>() ? value->as<std::string>()
                                                 : value->to_toml();
  const std::string hint = plain(form.table.schema()[key].fallback_in_words);
  if (ImGui::InputTextWithHint(
          "##text", hint.c_str(), &typed,
          ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll)) {
    set_from_text(form, key, typed);
    ImGui::CloseCurrentPopup();
  }
}

/// Most keys allow far more than is useful, so a slider extends to a few times the key's initial
/// value, and grows when the value passes its end.
Bounds range_of(const Form& form, Key key, double largest) {
  const Parameter& parameter = form.table.schema()[key];
  const Bounds& bounds = parameter.bounds;
  const double side = core::greatest_part(form.desk.status->model->world.size);
  if (bounds.high - bounds.low <= 360 && largest * 50 >= bounds.high) return bounds;
  if (bounds.high - bounds.low <= 40 || parameter.unit == "degrees") {
    return {std::max(bounds.low, -360.0), std::min(bounds.high, 360.0)};
  }
  const auto known = form.desk.slider_ranges.find(form.path_of(key));
  if (known != form.desk.slider_ranges.end() &&
      (largest < known->second.high || ImGui::IsAnyItemActive())) {
    return known->second;
  }
  double high = largest > 0 ? 4 * largest : parameter.unit == "m" ? side / 2 : 10;
  if (parameter.unit == "m" && takes(parameter, core::kVector)) high = std::max(side, 2 * largest);
  if (parameter.forms == core::kInteger)
    high = std::max(high, parameter.name == "count" ? 1000.0 : 40.0);
  const double low = bounds.low < 0                     ? -high
                     : bounds.low > 0 && bounds.low < 1 ? high / 100
                                                        : bounds.low;
  return form.desk.slider_ranges[form.path_of(key)] = {std::max(low, bounds.low),
                                                       std::min(high, bounds.high)};
}

/// One slider, or one for each component of a vector or a range.
void draw_sliders(const Form& form, Key key) {
  const Parameter& parameter = form.table.schema()[key];
  const Value* value = form.table.find(key);
  const bool is_list = value != nullptr ? value->is<Value::List>()
                                        : !takes(parameter, core::kNumber | core::kInteger);
  std::vector<double> parts(is_list ? form.desk.status->model->world.dimensions : 1);
  if (value != nullptr && is_list) {
    parts.clear();
    for (const Value& part : value->as<Value::List>()) parts.push_back(part.number());
  } else if (value != nullptr) {
    parts[0] = value->number();
  }
  double largest = 0;
  for (const double part : parts) largest = std::max(largest, std::abs(part));
  const Bounds range = range_of(form, key, largest);

  const bool is_whole = parameter.forms == core::kInteger;
  std::string format = is_whole                    ? "%.0f"
                       : is_list                   ? "%.3g"
                       : parameter.unit == "turns" ? "%.5f"
                                                   : "%.4g";
  if (!is_list) format += " " + std::string(parameter.unit);
  if (value == nullptr) format = is_list ? "auto" : plain(parameter.fallback_in_words);
  ImGui::PushStyleColor(ImGuiCol_Text, value == nullptr ? kDim : kWhite);
  const bool has_changed =
      ImGui::SliderScalarN("##slider", ImGuiDataType_Double, parts.data(),
                           static_cast<int>(parts.size()), &range.low, &range.high, format.c_str());
  ImGui::PopStyleColor();
  if (!has_changed) return;
  if (is_whole) return form.set(key, std::int64_t{std::llround(std::clamp(parts[0], -9e18, 9e18))});
  form.set(key, is_list ? Value(Value::List(parts.begin(), parts.end())) : Value(parts[0]));
}

void draw_words(const Form& form, Key key) {
  const Parameter& parameter = form.table.schema()[key];
  const Value* value = form.table.find(key);
  const std::string now =
      value != nullptr ? value->as<std::string>() : plain(parameter.fallback_in_words);
  if (!ImGui::BeginCombo("##words", now.c_str())) return;
  for (const std::string& word : parameter.words) {
    if (ImGui::Selectable(word.c_str(), word == now)) form.set(key, word);
    mark(form.path_of(key) + "=" + word);
  }
  ImGui::EndCombo();
}

void draw_species_choice(const Form& form, Key key) {
  std::vector<std::string> chosen =
      form.table.is_set(key) ? form.table.names(key) : std::vector<std::string>();
  std::string now = chosen.empty() ? plain(form.table.schema()[key].fallback_in_words) : "";
  for (const std::string& name : chosen) now += (now.empty() ? "" : ", ") + name;
  if (!ImGui::BeginCombo("##species", now.c_str())) return;
  for (const std::string& name : names_of(form.desk.status->scene->species())) {
    bool is_chosen = std::ranges::count(chosen, name) > 0;
    if (!ImGui::Checkbox(name.c_str(), &is_chosen)) continue;
    if (std::erase(chosen, name) == 0) chosen.push_back(name);
    form.edit(key, [key, list = Value::List(chosen.begin(), chosen.end())](Table& table) {
      list.empty() ? table.reset(key) : table.set(key, list, live::kOrigin);
    });
  }
  ImGui::EndCombo();
}

void draw_control(const Form& form, Key key) {
  const Parameter& parameter = form.table.schema()[key];
  const Value* value = form.table.find(key);
  const auto is_number = [](const Value& part) { return part.is_number(); };
  const bool is_numeric =
      value == nullptr ? takes(parameter, core::kNumber | core::kInteger | core::kVector) &&
                             !takes(parameter, core::kText | core::kNames | core::kWord)
      : value->is<Value::List>() ? std::ranges::all_of(value->as<Value::List>(), is_number)
                                 : value->is_number();
  if (takes(parameter, core::kColor)) return draw_color(form, key);
  if (takes(parameter, core::kFlag) && !takes(parameter, core::kText) &&
      (value == nullptr || value->is<bool>())) {
    bool is_on = value != nullptr && value->as<bool>();
    if (ImGui::Checkbox(value == nullptr ? "auto###flag" : "###flag", &is_on)) form.set(key, is_on);
  } else if (is_numeric) {
    draw_sliders(form, key);
  } else if (takes(parameter, core::kWord) && (value == nullptr || value->is<std::string>())) {
    draw_words(form, key);
  } else if (parameter.name == "species" || parameter.name == "with") {
    draw_species_choice(form, key);
  } else {
    draw_text(form, key);
  }
}

void draw_field(const Form& form, Key key) {
  const Parameter& parameter = form.table.schema()[key];
  ImGui::PushID(parameter.name.c_str());
  ImGui::BeginGroup();
  ImGui::AlignTextToFramePadding();
  text(parameter.name, form.table.is_set(key) ? kWhite : kDim);
  ImGui::SameLine(std::max(ems(8.6F), ImGui::GetItemRectSize().x + ems(0.5F)));
  ImGui::SetNextItemWidth(-1);
  draw_control(form, key);
  mark(form.path_of(key));
  ImGui::EndGroup();
  tip(help_for(parameter));
  if (ImGui::IsItemClicked(ImGuiMouseButton_Right)) ImGui::OpenPopup("menu");
  if (ImGui::BeginPopup("menu")) {
    text(fmt::format("{} takes {}", form.path_of(key), parameter.expectation()), kDim);
    if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(ems(22));
    draw_text(form, key);
    if (ImGui::MenuItem("Reset to the default", nullptr, false, form.table.is_set(key)))
      set_from_text(form, key, "");
    ImGui::EndPopup();
  }
  ImGui::PopID();
}

/// Whether the key is shown in the table's heading, or has a dedicated control.
bool is_elsewhere(const Table& table, const std::string& name) {
  return name == "type" || name == "enabled" || name == "matrix" ||
         (name == "shape" && table.section() == "obstacle") ||
         (name == "color" && table.section() == "species");
}

bool is_minor(const Table& table, Key key) {
  const std::string& name = table.schema()[key].name;
  const auto is_among = [&](std::initializer_list<std::string_view> names) {
    return std::ranges::count(names, name) > 0;
  };
  if (name.starts_with("spawn.") || name == "name") return true;
  return !table.is_set(key) && name != "model.file" &&
         (name.find('.') != std::string::npos ||
          is_among({"start", "end", "fade", "units", "up", "with", "matrix_seed", "in_turn", "file",
                    "mass", "density", "banking", "stride", "shrink", "agents"}));
}

}  // namespace

void Form::set(Key key, Value value) const {
  edit(key,
       [key, value = std::move(value)](Table& changed) { changed.set(key, value, live::kOrigin); });
}

Form form_for(Desk& desk, const core::Section& section, const Table& table) {
  const auto edit = [&desk, &section, &table](Key key, Form::Change change) {
    const std::string key_name = table.schema()[key].name;
    desk.edit(
        [heading = section.name, name = table.name(), key_name, change = std::move(change)](
            core::Scene& scene, const core::Model&) {
          const core::Scene earlier = scene;
          change(scene.section(heading, live::kOrigin)
                     .tables[scene.find(heading, name, live::kOrigin)]);
          scene.name_tables();
          if (key_name == "kinds" || key_name == "species" || key_name == "with")
            live::fit_matrices(scene, earlier);
        },
        section.path_of(table) + "." + key_name);
  };
  return {desk, table, section.path_of(table), edit};
}

void draw_color(const Form& form, Key key) {
  core::Color color =
      form.table.is_set(key) ? core::parse_color(form.table.text(key)) : core::Color{128, 128, 128};
  const core::Model& model = *form.desk.status->model;
  for (std::size_t id = model.species.size(); form.table.section() == "species" && id-- > 0;) {
    if (&form.desk.status->scene->species()[model.species[id].table] == &form.table)
      color = form.desk.color_of(id);
  }
  ImVec4 parts = ImGui::ColorConvertU32ToFloat4(packed(color));
  if (!ImGui::ColorEdit3("##color", &parts.x,
                         ImGuiColorEditFlags_NoInputs | ImGuiColorEditFlags_NoTooltip |
                             ImGuiColorEditFlags_NoOptions)) {
    return;
  }
  const auto channel = [](float share) { return std::lround(255 * std::clamp(share, 0.0F, 1.0F)); };
  form.set(key, fmt::format("#{:02x}{:02x}{:02x}", channel(parts.x), channel(parts.y),
                            channel(parts.z)));
}

void draw_fields(const Form& form) {
  std::vector<Key> minor;
  for (const Key key : form.table.schema().keys()) {
    if (is_elsewhere(form.table, form.table.schema()[key].name)) continue;
    is_minor(form.table, key) ? minor.push_back(key) : draw_field(form, key);
  }
  if (minor.empty()) return;
  const bool is_open = ImGui::TreeNodeEx("More", ImGuiTreeNodeFlags_NoTreePushOnOpen);
  mark(form.path + " more");
  for (std::size_t k = 0; is_open && k < minor.size(); ++k) draw_field(form, minor[k]);
}

}  // namespace shoal::viewer
