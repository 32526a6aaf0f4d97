#include "core/scene/scene_writer.hpp"

#include <fmt/core.h>

#include "core/base/text.hpp"
#include "core/model/compile/compile.hpp"

namespace shoal::core {
namespace {

/// A matrix gets a line for each row.
std::string format_value(const Value& value) {
  const bool has_rows = value.is<Value::List>() && !value.as<Value::List>().empty() &&
                        value.as<Value::List>()[0].is<Value::List>();
  if (!has_rows) return value.to_toml();
  std::string out = "[\n";
  for (const Value& row : value.as<Value::List>()) out += fmt::format("  {},\n", row.to_toml());
  return out + "]";
}

/// Code keeps its lines.
std::string format_code(std::string_view code) {
  if (code.find('\n') == std::string_view::npos) return quote(code);
  std::string out = "\"\"\"";
  for (std::size_t start = 0; start <= code.size();) {
    const std::size_t end = std::min(code.find('\n', start), code.size());
    const std::string line = quote(code.substr(start, end - start));
    out += '\n' + line.substr(1, line.size() - 2);
    start = end + 1;
  }
  return out + "\"\"\"";
}

}  // namespace

std::string key_to_toml(const Table& table, Key key) {
  const Parameter& parameter = table.schema()[key];
  return fmt::format(
      "{} = {}", parameter.name,
      parameter.kinds == kCode ? format_code(table.text(key)) : format_value(table.value(key)));
}

std::string scene_to_toml(const Scene& scene) { return unresolved_scene_toml(resolved(scene)); }

std::string unresolved_scene_toml(const Scene& scene) {
  std::string out = fmt::format("version = {}\n", kSceneVersion);
  for (const Section& section : scene.sections()) {
    for (const Table& table : section.tables) {
      out += fmt::format("\n{}\n", section.heading());
      for (const Key key : table.schema().keys()) {
        if (table.is_set(key)) out += key_to_toml(table, key) + '\n';
      }
    }
  }
  return out;
}

}  // namespace shoal::core
