#include "core/scene/scene_reader.hpp"

#include <toml++/toml.h>

#include <algorithm>
#include <functional>

#include "core/base/error.hpp"
#include "core/base/memory.hpp"
#include "core/base/parameters/keyframes.hpp"
#include "core/base/text.hpp"
#include "core/base/tokenize.hpp"
#include "core/scene/toml_tokens.hpp"

namespace shoal::core {
namespace {

/// toml++ limits the nesting of values, but recurses without limit on dotted keys such as a.b.c.d,
/// which could overflow the stack. Keys cannot span lines. Dots in comments and numbers are
/// harmless.
void check_key_depth(std::string_view text, const std::string& source) {
  constexpr int kMaxDepth = 100;
  std::vector<int> open_tables = {0};  // the depth within each
  int depth = 0;
  for (std::string_view rest = text; !rest.empty();) {
    const char first = consume_token(rest)[0];
    if (first == '{') open_tables.push_back(++depth);
    if (first == '}' && open_tables.size() > 1) open_tables.pop_back();
    if (first == '\n' || first == ',') depth = open_tables.back();
    if (first == '.') ++depth;
    if (depth > kMaxDepth) {
      refuse(fmt::format("{}:{}", source, 1 + std::count(text.data(), rest.data(), '\n')),
             "keys nest more than {} deep; flatten them", kMaxDepth);
    }
  }
}

bool is_keyframes(const toml::node& node) {
  return node.is_table() &&
         (node.as_table()->contains("keys") || node.as_table()->contains("ease"));
}

Value to_value(const toml::node& node, std::string_view key, const std::string& origin);

Value to_keyframes(const toml::table& table, std::string_view key, const std::string& origin) {
  const std::vector<std::string> known = {"keys", "ease", "loop"};
  for (const auto& [name, part] : table) {
    if (std::ranges::count(known, name.str()) > 0) continue;
    refuse(origin, "unknown key {} in the keyframes of {}; {}", quote(name.str()), quote(key),
           suggest(name.str(), known));
  }
  const auto part = [&](std::string_view name, const Value& fallback) {
    return table.contains(name) ? to_value(*table.get(name), key, origin) : fallback;
  };
  return make_keyframes(part("keys", Value::List()), part("ease", "linear"), part("loop", false),
                        key, origin);
}

Value to_value(const toml::node& node, std::string_view key, const std::string& origin) {
  if (is_keyframes(node)) return to_keyframes(*node.as_table(), key, origin);
  if (const auto* flag = node.as_boolean()) return flag->get();
  if (const auto* integer = node.as_integer()) return integer->get();
  if (const auto* number = node.as_floating_point()) return number->get();
  if (const auto* text = node.as_string()) return text->get();
  if (!node.is_array()) {
    refuse(origin, "{} cannot hold a {}; use numbers or text", quote(key),
           node.is_table() ? "table" : "date or time");
  }
  Value::List list;
  for (const toml::node& item : *node.as_array()) list.push_back(to_value(item, key, origin));
  return list;
}

/// Parses `text` into a table whose only key is `value`.
toml::table parse_value_text(std::string_view text, const std::string& origin) {
  check_key_depth(text, origin);
  text = trim(text);
  try {
    toml::table parsed = toml::parse(fmt::format("value = {}", text));
    if (parsed.size() != 1) refuse(origin, "give one value, on one line");
    return parsed;
  } catch (const toml::parse_error&) {
    // People type .5, which TOML does not allow.
    if (const auto number = parse_double(text)) return toml::table{{"value", *number}};
    return toml::table{{"value", text}};
  }
}

bool is_empty_table(const toml::node& node) { return node.is_table() && node.as_table()->empty(); }

/// Whether `name` stands for a group of keys, as "spawn" does.
bool is_subtable(const Table& table, std::string_view name) {
  if (!table.schema().user_name(fmt::format("{}.NAME", name)).empty()) return true;
  return std::ranges::any_of(table.schema().names(), [&](const std::string& key) {
    return key.starts_with(name) && key[name.size()] == '.';
  });
}

/// The same for a path, such as "time" or "species.fish.spawn".
bool is_table_path(const Scene& scene, std::string_view path) {
  for (const Section& section : scene.sections()) {
    for (const Table& table : section.tables) {
      for (const std::string& start : {section.path_of(table), std::string(section.name) + ".*"}) {
        if (path == start) return true;
        if (path.starts_with(start + '.') && is_subtable(table, path.substr(start.size() + 1)))
          return true;
      }
    }
  }
  return false;
}

/// Calls `visit` on each value or empty table under `node`. Those in nested tables get dotted keys.
void for_each_value(const toml::node& node, const std::string& key,
                    const std::function<void(const std::string&, const toml::node&)>& visit) {
  if (!node.is_table() || (!key.empty() && (is_keyframes(node) || is_empty_table(node)))) {
    visit(key, node);
    return;
  }
  for (const auto& [name, child] : *node.as_table()) {
    for_each_value(child, (key.empty() ? "" : key + ".") + std::string(name.str()), visit);
  }
}

/// Copies a parsed TOML document into a Scene, recording the line of each value.
class SceneReader {
 public:
  SceneReader(Scene& scene, std::string source, std::string_view text)
      : scene_(scene), source_(std::move(source)), text_(text) {}

  void read(const toml::table& root) {
    if (const toml::node* version = root.get("version")) check_version(*version);
    for (const auto& [name, node] : root) {
      if (name.str() != "version") read_section(name.str(), node);
    }
  }

  /// Adds one table, with this name and these keys, to a repeated section.
  void read_table(Section& section, const std::optional<std::string>& name,
                  const std::optional<Value>& kind, const toml::table& keys) {
    if (!section.repeated)
      refuse(source_, "a scene has one {}; set its keys instead", section.heading());
    if (name && keys.contains("name"))
      refuse(source_, "the name is given twice; leave it out of the keys");
    Table& table = add_table(section, keys, kind);
    if (name) table.set("name", *name, source_);
    fill(table, keys);
    scene_.assign_default_names();
  }

 private:
  [[nodiscard]] std::string origin(const toml::node& node) const {
    return fmt::format("{}:{}", source_, node.source().begin.line);
  }

  void check_version(const toml::node& node) const {
    const Value version = to_value(node, "version", origin(node));
    if (version.is_number() && version.number() == kSceneVersion) return;
    const bool newer = version.is_number() && version.number() > kSceneVersion;
    refuse(origin(node), "\"version\" cannot be {}; {}this release reads version {}",
           version.brief(), newer ? "update Shoal, as " : "", kSceneVersion);
  }

  void read_section(std::string_view name, const toml::node& node) {
    const bool is_empty_list = node.is_array() && node.as_array()->empty();
    if (!node.is_table() && !node.is_array_of_tables() && !is_empty_list)
      refuse_stray_key(name, node);
    Section& section = scene_.section(name, origin(node));
    if (section.repeated != node.is_array()) {
      refuse(origin(node), "write this heading as {}", section.heading());
    }
    if (!section.repeated) {
      fill(section.tables[0], node);
      return;
    }
    // Names come first, so that messages about the other keys can use them.
    for (const toml::node& item : *node.as_array()) {
      Table& table = add_table(section, *item.as_table());
      if (const toml::node* given = item.as_table()->get("name")) set(table, "name", *given);
    }
    scene_.assign_default_names();
    for (std::size_t i = 0; i < section.tables.size(); ++i) {
      fill(section.tables[i], *node.as_array()->get(i));
    }
  }

  Table& add_table(Section& section, const toml::table& keys,
                   const std::optional<Value>& fallback = {}) {
    const toml::node* kind = keys.get(section.kind_key);
    if (kind == nullptr) {
      const bool is_mesh = section.name == "obstacle" && keys.contains("file");
      return scene_.add(section, is_mesh ? std::optional<Value>("mesh") : fallback, origin(keys));
    }
    return scene_.add(section, to_value(*kind, section.kind_key, origin(*kind)), origin(*kind));
  }

  [[noreturn]] void refuse_stray_key(std::string_view name, const toml::node& node) const {
    std::vector<std::string> known = {"version"};
    for (const Section& section : scene_.sections()) {
      if (section.name == name || (!section.repeated && section.tables[0].schema().find(name))) {
        refuse(origin(node), "{} belongs under a heading; put {} above its keys", quote(name),
               section.heading());
      }
      known.emplace_back(section.name);
    }
    refuse(origin(node), "unknown key {}; {}", quote(name), suggest(name, known));
  }

  void set(Table& table, const std::string& key, const toml::node& node) const {
    if (is_empty_table(node) && !table.schema().find(key)) {
      if (!is_subtable(table, key)) table.refuse_unknown(key, origin(node));
      return;
    }
    table.declare(key, origin(node));
    table.set(key, to_value(node, key, origin(node)), origin(node));
    const std::optional<Key> found = table.schema().find(key);
    if (found && table.schema()[*found].kinds == kCode) table.set_literal(*found, literal_of(node));
  }

  [[nodiscard]] StringLiteral literal_of(const toml::node& node) const {
    const auto [line, column] = node.source().begin;
    std::string_view rest = text_;
    for (std::size_t k = 1; k < line; ++k) rest.remove_prefix(rest.find('\n') + 1);
    for (std::size_t k = 1; k < column || rest.find_first_of("\"'") != 0;) {
      rest.remove_prefix(1);
      if (!is_utf8_continuation(rest.at(0))) ++k;
    }
    return {source_, {line, column}, std::string(consume_token(rest))};
  }

  void fill(Table& table, const toml::node& node) const {
    for_each_value(
        node, "", [&](const std::string& key, const toml::node& value) { set(table, key, value); });
  }

  Scene& scene_;
  std::string source_;
  std::string_view text_;
};

/// A hint for common mistakes on a rejected line, such as curly quotes, that are hard to see or
/// that the parser explains poorly. Empty if there is none.
std::string_view syntax_hint(std::string_view toml, std::size_t line_number) {
  for (std::size_t k = 1; k < line_number; ++k) pop_line(toml);
  const std::string_view line = pop_line(toml);
  const std::string_view code = line.substr(0, line.find(" #"));
  const auto has = [&](std::string_view part) { return code.find(part) != std::string_view::npos; };
  if (has("\u00A0")) return " The line has a no-break space; type a plain one.";
  if (has("\u201C") || has("\u201E") || has("\u2018"))
    return " Use straight quotes, not curly ones.";
  if (has("\u2212") || has("\u2013")) return " Write a minus as a plain hyphen.";
  if (has("\\")) return " In a path, write / for \\, or put it in single quotes.";
  if (has(",") && !has("[") && !has("{") && !has("\"")) {
    return " Write decimals with a point, and a list in brackets.";
  }
  return "";
}

/// A parsed value takes far more memory than its text.
void require_memory_for_values(std::string_view toml, const std::string& source) {
  constexpr double kBytesPerValue = 200;
  const std::ptrdiff_t values =
      std::ranges::count_if(toml, [](char c) { return c == ',' || c == '=' || c == '['; });
  require_memory(kBytesPerValue * static_cast<double>(values), source, "reading it",
                 "use a smaller scene");
}

toml::table parse_toml(std::string_view toml, const std::string& source) {
  if (const std::size_t invalid = find_invalid_utf8(toml); invalid != std::string_view::npos) {
    refuse(fmt::format("{}:{}", source, 1 + std::ranges::count(toml.substr(0, invalid), '\n')),
           "{}", kSaveAsUtf8);
  }
  check_key_depth(toml, source);
  require_memory_for_values(toml, source);
  try {
    return toml::parse(toml);
  } catch (const toml::parse_error& error) {
    refuse(fmt::format("{}:{}", source, error.source().begin.line),
           "this is not valid TOML; fix it near column {}.{} {}", error.source().begin.column,
           syntax_hint(toml, error.source().begin.line), error.description());
  }
}

}  // namespace

Scene parse_scene(std::string_view toml, const std::string& source,
                  const std::filesystem::path& folder) {
  Scene scene(source, folder);
  SceneReader(scene, source, toml).read(parse_toml(toml, source));
  scene.set_text(toml);
  return scene;
}

std::vector<TableLines> locate_tables(const Scene& scene) {
  const toml::table root = parse_toml(scene.text(), scene.source());
  std::vector<TableLines> located;
  for (const Section& section : scene.sections()) {
    const toml::node* tables = root.get(section.name);
    for (std::size_t k = 0; k < section.tables.size() && tables != nullptr; ++k) {
      const toml::node& node = section.repeated ? *tables->as_array()->get(k) : *tables;
      const Schema& schema = section.tables[k].schema();
      TableLines& lines = located.emplace_back(TableLines{&section, k, node.source().begin.line});
      for_each_value(node, "", [&](const std::string& name, const toml::node& value) {
        if (is_empty_table(value)) return;
        const Key key = schema.find(name) ? schema.key(name) : schema.key(name + ".file");
        lines.keys.emplace_back(value.source().begin.line, key);
      });
      std::ranges::sort(lines.keys);
    }
  }
  std::ranges::stable_sort(located, {}, &TableLines::line);
  return located;
}

void add_from_text(Scene& scene, std::string_view section, const std::optional<std::string>& name,
                   const std::optional<Value>& kind, std::string_view toml,
                   const std::string& source) {
  SceneReader(scene, source, toml)
      .read_table(scene.section(section, source), name, kind, parse_toml(toml, source));
}

void read_keys(Table& table, std::string_view toml, const std::string& source) {
  for_each_value(parse_toml(toml, source), "", [&](const std::string& key, const toml::node& node) {
    const std::string origin = fmt::format("{}:{}", source, node.source().begin.line);
    table.set(key, to_value(node, key, origin), origin);
  });
}

Value value_from_text(std::string_view text, std::string_view key, const std::string& origin) {
  return to_value(*parse_value_text(text, origin).get("value"), key, origin);
}

void set_from_text(Scene& scene, std::string_view path, std::string_view text,
                   const std::string& origin) {
  toml::table parsed = parse_value_text(text, origin);
  // PATH.keys=[...] is PATH={ keys = [...] }, as it is in a file.
  if (constexpr std::string_view kKeys = ".keys"; path.ends_with(kKeys)) {
    path.remove_suffix(kKeys.size());
    parsed = toml::table{{"value", toml::table{{"keys", *parsed.get("value")}}}};
  }
  for_each_value(*parsed.get("value"), std::string(path),
                 [&](const std::string& key, const toml::node& node) {
                   if (is_empty_table(node)) {
                     if (is_table_path(scene, key)) return;
                     scene.get(key, origin);  // refuses an unknown key by name
                   }
                   scene.set(key, to_value(node, key, origin), origin);
                 });
}

}  // namespace shoal::core
