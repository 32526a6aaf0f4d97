#include "core/scene/scene_json.hpp"

#include <toml++/toml.h>

#include <sstream>

#include "core/model/compile/compile.hpp"
#include "core/model/compile/compile_behaviors.hpp"
#include "core/model/compile/obstacle_config.hpp"
#include "core/scene/builtin_scenes.hpp"

namespace shoal::core {
namespace {

/// In the order of the bits of `ValueKind`.
constexpr std::array kValueKindNames = {"flag",   "integer", "number", "range",     "vector",
                                        "matrix", "choice",  "text",   "name",      "names",
                                        "color",  "file",    "target", "points",    "quaternion",
                                        "files",  "numbers", "code",   "obstacles", "color_range"};
static_assert(1U << (kValueKindNames.size() - 1) == kColorRange);

std::string to_json(const toml::table& document) {
  std::ostringstream text;
  text << toml::json_formatter(document, toml::format_flags::allow_unicode_strings);
  return text.str();
}

toml::array to_array(const std::vector<std::string>& strings) {
  toml::array array;
  for (const std::string& text : strings) array.push_back(text);
  return array;
}

void insert_value(toml::table& table, std::string_view key, const Value& value) {
  toml::table parsed = toml::parse("value = " + value.to_toml());
  table.insert(key, std::move(*parsed.get("value")));
}

toml::table describe_key(const Schema& schema, Key key) {
  const Parameter& parameter = schema[key];
  toml::array accepts;
  for (std::size_t bit = 0; bit < kValueKindNames.size(); ++bit) {
    if ((parameter.kinds >> bit & 1U) != 0) accepts.push_back(kValueKindNames[bit]);
  }
  toml::table entry{{"name", parameter.name},
                    {"accepts", std::move(accepts)},
                    {"choices", to_array(parameter.choices)},
                    {"default_text", parameter.default_text},
                    {"min", parameter.bounds.low},
                    {"max", parameter.bounds.high},
                    {"unit", parameter.unit},
                    {"help", parameter.help},
                    {"keyframes", schema.takes_keyframes(key)}};
  if (parameter.default_value) insert_value(entry, "default", *parameter.default_value);
  return entry;
}

toml::array describe_keys(const Schema& schema, const Schema& shared = {}) {
  const Parameter* pattern = schema.user_pattern();
  const Schema listed = pattern != nullptr ? schema.with_user_key(pattern->name) : schema;
  toml::array keys;
  for (const Key key : listed.keys()) {
    if (!shared.find(listed[key].name)) keys.push_back(describe_key(listed, key));
  }
  return keys;
}

template <class Type>
void describe_kinds(std::span<const Type> types, const Schema& shared, toml::table& section) {
  const Parameter* pattern = shared.user_pattern();
  const Schema listed = pattern != nullptr ? shared.with_user_key(pattern->name) : shared;
  toml::array kinds;
  for (const Type& type : types) {
    kinds.push_back(toml::table{{"name", type.name},
                                {"summary", type.summary},
                                {"keys", describe_keys(*type.schema, listed)}});
  }
  section.insert_or_assign("keys", describe_keys(shared));
  section.insert_or_assign("kinds", std::move(kinds));
}

/// `expanded` is the same table, with its generated values written out.
toml::table describe_table(const Section& section, const Table& table, const Table& expanded) {
  toml::array set;
  for (const Key key : table.schema().keys()) {
    if (table.is_set(key)) set.push_back(table.schema()[key].name);
  }
  toml::table values;
  for (const Key key : expanded.schema().keys()) {
    if (const Value* value = expanded.find(key))
      insert_value(values, expanded.schema()[key].name, *value);
  }
  return toml::table{
      {"section", section.name},
      {"name", table.name()},
      {"kind", section.kind_key.empty() ? "" : table.text(table.schema().key(section.kind_key))},
      {"path", section.path_of(table)},
      {"set", std::move(set)},
      {"values", std::move(values)}};
}

}  // namespace

std::string schema_to_json() {
  const Scene empty("");
  toml::array sections;
  for (const Section& section : empty.sections()) {
    toml::table entry{{"name", section.name},
                      {"repeated", section.repeated},
                      {"kind_key", section.kind_key},
                      {"kinds", toml::array()}};
    if (section.name == "behavior") {
      describe_kinds(behavior_types(), keys_of<BehaviorKeys>(), entry);
    } else if (section.name == "obstacle") {
      describe_kinds(shape_types(), keys_of<ObstacleKeys>(), entry);
    } else {
      entry.insert("keys",
                   describe_keys(section.repeated ? *section.schema : section.tables[0].schema()));
    }
    sections.push_back(std::move(entry));
  }
  return to_json(toml::table{{"sections", std::move(sections)}});
}

std::string scene_to_json(const Scene& scene) {
  const Model model = compile(scene);
  Scene expanded = scene;
  expand_generated_values(expanded, model);
  toml::array tables;
  for (std::size_t s = 0; s < scene.sections().size(); ++s) {
    const Section& section = scene.sections()[s];
    for (std::size_t k = 0; k < section.tables.size(); ++k)
      tables.push_back(
          describe_table(section, section.tables[k], expanded.sections()[s].tables[k]));
  }
  return to_json(toml::table{{"agents", model.agent_count()},
                             {"peak_agents", model.peak_agents()},
                             {"step", model.timing.step},
                             {"warmup_steps", -model.timing.first_step()},
                             {"species", to_array(model.species_names())},
                             {"warnings", to_array(model.warnings)},
                             {"tables", std::move(tables)}});
}

std::string builtin_scenes_to_json() {
  toml::array scenes;
  for (const SceneTheme& theme : scene_themes()) {
    for (const std::string_view name : theme.names) {
      const BuiltinScene& scene = builtin_scene(name);
      scenes.push_back(toml::table{{"name", name},
                                   {"summary", scene.summary()},
                                   {"theme", theme.title},
                                   {"toml", scene.toml}});
    }
  }
  return to_json(toml::table{{"scenes", std::move(scenes)}});
}

}  // namespace shoal::core
