#include "model/scene.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/error.hpp"
#include "base/text.hpp"
#include "behaviors/behavior.hpp"
#include "model/keys.hpp"

namespace shoal::core {
namespace {

constexpr std::size_t kMostTables = kMostSpecies;

const BehaviorType& behavior_type(const Value& type, const std::string& origin) {
  if (!type.is<std::string>()) {
    refuse(origin, "this behavior needs a \"type\"; use {}", list_choices(behavior_type_names()));
  }
  const BehaviorType* found = find_behavior_type(type.as<std::string>());
  if (found == nullptr) {
    refuse(origin, "unknown behavior type {}; {}", type.brief(),
           suggest(type.as<std::string>(), behavior_type_names()));
  }
  return *found;
}

std::string default_name(const Table& table) {
  const std::optional<Key> type = table.schema().find("type");
  return type ? table.text(*type) : "agent";
}

/// Takes the table's name off the front of `path`. Names may hold dots, so the longest fit wins.
std::string take_table_name(const Section& section, std::string_view& path,
                            const std::string& origin) {
  std::vector<std::string> names;
  for (const Table& table : section.tables) names.push_back(table.name());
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

/// Each table's keys and their values in effect, by the table's path.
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

Scene::Scene(std::string source, std::filesystem::path folder)
    : source_(std::move(source)),
      folder_(std::move(folder)),
      sections_{{{"world", false, {Table(keys_of<WorldKeys>(), "world", source_)}},
                 {"time", false, {Table(keys_of<TimeKeys>(), "time", source_)}},
                 {"species", true, {}},
                 {"behavior", true, {}}}} {}

Section& Scene::section(std::string_view name, std::string_view origin) {
  std::vector<std::string> names;
  for (Section& section : sections_) {
    if (section.name == name) return section;
    names.emplace_back(section.name);
  }
  refuse(origin, "unknown table {}; {}", quote(name), suggest(name, names));
}

Table& Scene::add(Section& section, const Value& type, const std::string& origin) {
  if (section.tables.size() == kMostTables) {
    refuse(origin, "a scene can have {} [[{}]] tables at most", kMostTables, section.name);
  }
  if (&section.tables == &species()) {
    return section.tables.emplace_back(keys_of<SpeciesKeys>(), section.name, origin);
  }
  Table& table =
      section.tables.emplace_back(*behavior_type(type, origin).schema, section.name, origin);
  table.set("type", type, origin);
  return table;
}

void Scene::name_tables() {
  for (Section& section : sections_) {
    if (!section.repeated) continue;
    std::set<std::string> taken;
    for (const Table& table : section.tables) {
      if (!table.name().empty() && !taken.insert(table.name()).second) {
        table.reject(table.schema().key("name"), "is used twice; rename one of them");
      }
    }
    for (Table& table : section.tables) {
      if (!table.name().empty()) continue;
      std::string name = default_name(table);
      for (int n = 2; !taken.insert(name).second; ++n)
        name = default_name(table) + std::to_string(n);
      table.replace(table.schema().key("name"), name);
    }
  }
}

void Scene::set(std::string_view path, const Value& value, const std::string& origin) {
  const std::size_t dot = path.find('.');
  if (dot == std::string_view::npos) {
    refuse(origin, "{} is not a path; write TABLE.KEY, such as world.size", quote(path));
  }
  Section& target = section(path.substr(0, dot), origin);
  path.remove_prefix(dot + 1);
  const std::string name = target.repeated ? take_table_name(target, path, origin) : "*";
  if (path == "type") refuse(origin, "a type cannot be changed; edit the scene file");

  // Behaviours differ in their keys, so `*` means all that have this one.
  const auto has_key = [&](const Table& table) { return table.schema().find(path).has_value(); };
  const bool some_have_key = std::ranges::any_of(target.tables, has_key);
  for (Table& table : target.tables) {
    const bool meant = name == "*" ? has_key(table) || !some_have_key : table.name() == name;
    if (meant) table.set(path, value, origin);
  }
  name_tables();
}

std::vector<std::string> differences(const Scene& before, const Scene& after) {
  const auto old_tables = flatten(before);
  const auto new_tables = flatten(after);
  const auto whole = [](const Value* value) { return value != nullptr ? value->to_toml() : ""; };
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
      if (whole(old_value) == whole(value)) continue;
      lines.push_back(fmt::format("{}.{}: {} -> {}", path, key, brief(old_value), brief(value)));
    }
  }
  return lines;
}

}  // namespace shoal::core
