#include "core/scene/scene.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/behaviors/behavior.hpp"
#include "core/model/compile/obstacle_config.hpp"
#include "core/scene/attribute_keys.hpp"
#include "core/scene/emitter_keys.hpp"
#include "core/scene/look_keys.hpp"
#include "core/scene/measure_keys.hpp"
#include "core/scene/scene_keys.hpp"
#include "core/scene/surface_keys.hpp"

namespace shoal::core {
namespace {

constexpr std::size_t kMaxTables = kMaxSpecies;

/// The schema of the type that `kind` names, among behaviors or shapes.
template <class Type>
const Schema& schema_of(std::span<const Type> types, const Section& section,
                        const std::optional<Value>& kind, const std::string& origin) {
  std::vector<std::string> names;
  for (const Type& type : types) names.emplace_back(type.name);
  if (!kind || !kind->is<std::string>()) {
    refuse(origin, "this {} needs a {}; use {}", section.name, quote(section.kind_key),
           list_choices(names));
  }
  const auto found = std::ranges::find(types, kind->as<std::string>(), &Type::name);
  if (found == types.end()) {
    refuse(origin, "unknown {} {} {}; {}", section.name, section.kind_key, kind->brief(),
           suggest(kind->as<std::string>(), names));
  }
  return *found->schema;
}

void require_room(const Section& section, std::string_view origin) {
  if (section.tables.size() < kMaxTables) return;
  refuse(origin, "a scene can have {} [[{}]] tables at most", kMaxTables, section.name);
}

[[noreturn]] void reject_duplicate_name(const Table& table) {
  table.reject(table.schema().key("name"), "is used twice; rename one of them");
}

std::string default_name(const Section& section, const Table& table) {
  if (!section.kind_key.empty()) return table.text(table.schema().key(section.kind_key));
  return section.name == "species" ? "agent" : std::string(section.name);
}

/// Consumes the table's name from the front of `path`. Names may contain dots, so the longest match
/// wins.
std::string consume_table_name(const Section& section, std::string_view& path,
                               const std::string& origin) {
  const std::vector<std::string> names = names_of(section.tables);
  if (path.find('.') == std::string_view::npos) {
    refuse(origin, "say which {0} is meant: {0}.NAME.KEY, or {0}.*.KEY for all", section.name);
  }
  std::string name = path.starts_with("*.") ? "*" : "";
  for (const std::string& other : names) {
    if (other.size() > name.size() && path.starts_with(other + ".")) name = other;
  }
  if (name.empty() || names.empty()) {
    const std::string_view typed = path.substr(0, path.find('.'));
    refuse(origin, "no {} is named {}; {}", section.name, quote(typed), suggest(typed, names));
  }
  path.remove_prefix(name.size() + 1);
  return name;
}

bool holds_file_paths(const Table& table, Key key) {
  const Parameter& parameter = table.schema()[key];
  return (parameter.kinds & kFile) != 0 && table.is_set(key) &&
         (parameter.choices.empty() || std::ranges::count(parameter.choices, table.text(key)) == 0);
}

/// Each table's keys and their effective values, by the table's path.
std::map<std::string, std::map<std::string, const Value*>> flatten(const Scene& scene) {
  std::map<std::string, std::map<std::string, const Value*>> tables;
  for (const Section& section : scene.sections()) {
    for (const Table& table : section.tables) {
      auto& values = tables[section.path_of(table)];
      for (const Key key : table.schema().keys())
        values[table.schema()[key].name] = table.find(key);
    }
  }
  return tables;
}

}  // namespace

std::string Section::heading() const {
  return repeated ? fmt::format("[[{}]]", name) : fmt::format("[{}]", name);
}

Scene::Scene(std::string source, std::filesystem::path folder)
    : source_(std::move(source)),
      folder_(std::move(folder)),
      sections_{{{"world", false, {Table(keys_of<WorldKeys>(), "world", source_)}},
                 {"time", false, {Table(keys_of<TimeKeys>(), "time", source_)}},
                 {"species", true, {}, "", &keys_of<SpeciesKeys>()},
                 {"attribute", true, {}, "", &keys_of<AttributeKeys>()},
                 {"behavior", true, {}, "type"},
                 {"obstacle", true, {}, "shape"},
                 {"target", true, {}, "", &keys_of<TargetKeys>()},
                 {"emitter", true, {}, "", &keys_of<EmitterKeys>()},
                 {"surface", true, {}, "", &keys_of<SurfaceKeys>()},
                 {"camera", false, {Table(keys_of<CameraKeys>(), "camera", source_)}},
                 {"look", false, {Table(keys_of<LookKeys>(), "look", source_)}},
                 {"measure", false, {Table(keys_of<MeasureKeys>(), "measure", source_)}}}} {}

Section& Scene::section(std::string_view name, std::string_view origin) {
  std::vector<std::string> names;
  for (Section& section : sections_) {
    if (section.name == name) return section;
    names.emplace_back(section.name);
  }
  refuse(origin, "unknown table {}; {}", quote(name), suggest(name, names));
}

Table& Scene::add(Section& section, const std::optional<Value>& kind, const std::string& origin) {
  require_room(section, origin);
  if (section.kind_key.empty()) {
    return section.tables.emplace_back(*section.schema, section.name, origin);
  }
  const bool is_obstacle = section.name == "obstacle";
  const std::optional<Value> given = is_obstacle ? kind.value_or("sphere") : kind;
  const Schema& schema = is_obstacle ? schema_of(shape_types(), section, given, origin)
                                     : schema_of(behavior_types(), section, given, origin);
  Table& table = section.tables.emplace_back(schema, section.name, origin);
  table.set(section.kind_key, *given, origin);
  return table;
}

Table& Scene::append(Table table, std::string_view origin) {
  Section& target = section(table.section(), origin);
  require_room(target, origin);
  if (std::ranges::count(target.tables, table.name(), &Table::name) > 0)
    reject_duplicate_name(table);
  return target.tables.emplace_back(std::move(table));
}

std::size_t Scene::find(std::string_view section_name, std::string_view name,
                        std::string_view origin) {
  const std::vector<Table>& tables = section(section_name, origin).tables;
  const auto found = std::ranges::find(tables, name, &Table::name);
  if (found != tables.end()) return found - tables.begin();
  refuse(origin, "no {} is named {}; {}", section_name, quote(name),
         suggest(name, names_of(tables)));
}

void Scene::remap_files(const std::function<std::string(const std::filesystem::path&)>& rename) {
  for (Section& section : sections_) {
    for (Table& table : section.tables) {
      for (const Key key : table.schema().keys()) {
        if (!holds_file_paths(table, key)) continue;
        Value::List files;
        for (const std::string& file : table.names(key)) files.emplace_back(rename(folder_ / file));
        table.replace(key, table.value(key).is<Value::List>() ? Value(files) : files[0]);
      }
    }
  }
}

void Scene::assign_default_names() {
  for (Section& section : sections_) {
    if (!section.repeated) continue;
    std::set<std::string> used;
    for (const Table& table : section.tables) {
      if (!table.name().empty() && !used.insert(table.name()).second) reject_duplicate_name(table);
    }
    for (Table& table : section.tables) {
      if (!table.name().empty()) continue;
      std::string name = default_name(section, table);
      for (int n = 2; !used.insert(name).second; ++n)
        name = default_name(section, table) + std::to_string(n);
      table.replace(table.schema().key("name"), name);
    }
  }
}

std::pair<Section&, std::string> Scene::consume_table(std::string_view& path,
                                                      const std::string& origin) {
  const std::size_t dot = path.find('.');
  if (dot == std::string_view::npos) {
    refuse(origin, "{} is not a path; write TABLE.KEY, such as world.size", quote(path));
  }
  Section& target = section(path.substr(0, dot), origin);
  path.remove_prefix(dot + 1);
  return {target, target.repeated ? consume_table_name(target, path, origin) : "*"};
}

const Value* Scene::get(std::string_view path, const std::string& origin) {
  const auto [target, name] = consume_table(path, origin);
  if (target.repeated && name == "*") refuse(origin, "name one {} in place of *", target.name);
  const Table& table = target.tables[target.repeated ? find(target.name, name, origin) : 0];
  const std::optional<Key> key = table.schema().find(path);
  if (!key) table.refuse_unknown(path, origin);
  return table.find(*key);
}

void Scene::remove(std::string_view section_name, std::string_view name, std::string_view origin) {
  Section& target = section(section_name, origin);
  if (!target.repeated)
    refuse(origin, "every scene has its {}; set its keys instead", target.heading());
  target.tables.erase(target.tables.begin() +
                      static_cast<std::ptrdiff_t>(find(section_name, name, origin)));
}

void Scene::set(std::string_view path, const Value& value, const std::string& origin) {
  const auto [target, name] = consume_table(path, origin);
  if (!path.empty() && path == target.kind_key) {
    refuse(origin, "a {} cannot be changed; edit the scene file", path);
  }

  // Tables of a section may differ in their keys, so `*` means all that have this key.
  const auto has_key = [&](const Table& table) { return table.schema().find(path).has_value(); };
  const bool some_have_key = std::ranges::any_of(target.tables, has_key);
  for (Table& table : target.tables) {
    const bool matches = name == "*" ? has_key(table) || !some_have_key : table.name() == name;
    if (matches) table.set(path, value, origin);
  }
  assign_default_names();
}

std::vector<std::string> names_of(const std::vector<Table>& tables) {
  std::vector<std::string> names(tables.size());
  std::ranges::transform(tables, names.begin(), &Table::name);
  return names;
}

std::vector<std::string> differences(const Scene& before, const Scene& after) {
  const auto old_tables = flatten(before);
  const auto new_tables = flatten(after);
  const auto full_text = [](const Value* value) {
    return value != nullptr ? value->to_toml() : "";
  };
  const auto brief = [](const Value* value) { return value != nullptr ? value->brief() : "unset"; };

  std::vector<std::string> lines;
  for (const auto& [path, values] : old_tables) {
    if (!new_tables.contains(path)) lines.push_back(path + ": removed");
  }
  for (const auto& [path, values] : new_tables) {
    if (!old_tables.contains(path)) {
      lines.push_back(path + ": added");
      continue;
    }
    const auto& old_values = old_tables.at(path);
    for (const auto& [key, value] : values) {
      const Value* old_value = old_values.contains(key) ? old_values.at(key) : nullptr;
      if (full_text(old_value) == full_text(value)) continue;
      lines.push_back(fmt::format("{}.{}: {} -> {}", path, key, brief(old_value), brief(value)));
    }
  }
  return lines;
}

}  // namespace shoal::core
