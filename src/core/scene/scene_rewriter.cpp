#include "core/scene/scene_rewriter.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/base/text.hpp"
#include "core/scene/scene_reader.hpp"
#include "core/scene/scene_writer.hpp"
#include "core/scene/toml_tokens.hpp"

namespace shoal::core {
namespace {

/// A heading, or a key with its value, and the comments that belong to it.
struct Statement {
  std::string above;   ///< the comments and blank lines since the statement before
  std::string code;    ///< as typed, over any number of lines
  std::string within;  ///< the comments on all but the last of those, a line each
  std::string beside;  ///< what follows the code on its last line
  std::size_t first_line = 0;
  std::size_t heading_line = 0;  ///< of the last heading so far, which may be its own

  /// As in `size.keys = [...]`, whose value other statements may complete.
  [[nodiscard]] bool is_part_of_keyframes() const {
    const std::string key = code.substr(0, code.find('='));
    const std::string last = key.substr(std::min(key.rfind('.'), key.size()));
    return std::ranges::any_of(std::array{"keys", "ease", "loop"}, [&](const char* part) {
      return last.find(part) != std::string::npos;
    });
  }

  /// Removes the comments that need a line of their own, and returns them.
  std::string take_lines() { return std::exchange(above, {}) + std::exchange(within, {}); }
  std::string take_all() {
    const std::string comment(trim(std::exchange(beside, {})));
    return take_lines() + (comment.empty() ? "" : comment + '\n');
  }
};

int change_of_depth(std::string_view token) {
  if (token == "[" || token == "{") return 1;
  return token == "]" || token == "}" ? -1 : 0;
}

/// The last has no code, and holds the comments at the end of the text.
std::vector<Statement> split_statements(std::string_view text) {
  std::vector<Statement> all(1);
  std::size_t heading_line = 0;
  int depth = 0;
  for (std::size_t line = 1; !text.empty();) {
    Statement& last = all.back();
    const std::string_view token = consume_token(text);
    const bool is_comment = token[0] == '#';
    const bool is_ignored = is_comment || token == " " || token == "\t";
    if (token == "\r" && text.starts_with('\n')) continue;
    if (last.code.empty() && (is_ignored || token == "\n")) {
      last.above += token;
    } else if (depth == 0 && token == "\n") {
      all.emplace_back();
    } else if (depth == 0 && is_ignored) {
      last.beside += token;
    } else {
      if (last.code.empty()) {
        if (token == "[") heading_line = line;
        last.first_line = line;
        last.heading_line = heading_line;
      }
      if (is_comment) last.within += fmt::format("{}\n", token);
      last.code += std::exchange(last.beside, {}).append(token);
      depth += change_of_depth(token);
    }
    line += std::ranges::count(token, '\n');
  }
  if (!all.back().code.empty()) all.emplace_back();
  all.back().first_line = SIZE_MAX;
  return all;
}

bool has_same_value(const Table& a, const Table& b, Key key) {
  return a.is_set(key) && b.is_set(key) && a.value(key).to_toml() == b.value(key).to_toml();
}

class SceneRewriter {
 public:
  explicit SceneRewriter(const Scene& scene)
      : scene_(scene),
        original_(parse_scene(scene.text(), scene.source())),
        located_(locate_tables(original_)),
        statements_(split_statements(scene.text())) {}

  std::string write() && {
    pass_on_unused_comments();
    write_version();
    // A section's tables take the places of its tables in the text, in the scene's order.
    std::map<const Section*, std::size_t> written;
    for (const TableLines& place : located_) {
      const Section& section = section_of(*place.section);
      const bool is_last = place.index + 1 == place.section->tables.size();
      const std::size_t end =
          is_last ? section.tables.size() : std::min(place.index + 1, section.tables.size());
      for (std::size_t& k = written[&section]; k < end; ++k) write_table(section, k);
    }
    for (const Section& section : scene_.sections()) {
      for (std::size_t k = written[&section]; k < section.tables.size(); ++k)
        write_table(section, k);
    }
    out_ += statements_.back().above;
    if (!out_.ends_with('\n')) out_ += '\n';
    return std::move(out_);
  }

 private:
  [[nodiscard]] const Section& section_of(const Section& original) const {
    return scene_.sections()[&original - original_.sections().data()];
  }

  Statement& statement_at(std::size_t line) {
    return *std::prev(std::ranges::upper_bound(statements_, line, {}, &Statement::first_line));
  }

  /// Statements that set no key, such as the heading of a subtable, are not written again.
  void pass_on_unused_comments() {
    std::set<const Statement*> used;
    for (const TableLines& table : located_) {
      used.insert(&statement_at(table.line));
      for (const auto& [line, key] : table.keys) used.insert(&statement_at(line));
    }
    for (std::size_t k = 0; k + 1 < statements_.size(); ++k) {
      Statement& statement = statements_[k];
      if (used.contains(&statement)) continue;
      if (statement.heading_line == 0 && statement.code.find("version") <= 1) {
        version_ = &statement;
      } else {
        statements_[k + 1].above.insert(0, statement.take_all());
      }
    }
  }

  /// The comment that opens a file is about all of it, and so outlasts its first table.
  void write_version() {
    const std::string line = fmt::format("version = {}", kSceneVersion);
    if (version_ == nullptr) {
      out_ = line + "\n\n" + std::exchange(statements_[0].above, {});
    } else {
      out_ = version_->take_lines();
      out_ += line + version_->beside + '\n';
    }
    starts_block_ = version_ == nullptr;
  }

  /// The table of the text that has the same name or else, if it was renamed, the same place.
  [[nodiscard]] const TableLines* find_original(const Section& section, std::size_t index) const {
    const Table& table = section.tables[index];
    const std::vector<std::string> names = names_of(section.tables);
    const TableLines* renamed = nullptr;
    for (const TableLines& lines : located_) {
      const Table& old = lines.section->tables[lines.index];
      if (!table.schema().extends(old.schema())) continue;
      if (old.name() == table.name()) return &lines;
      if (lines.index == index && std::ranges::count(names, old.name()) == 0) renamed = &lines;
    }
    return renamed;
  }

  void write_table(const Section& section, std::size_t index) {
    const Table& table = section.tables[index];
    std::vector<Key> left = table.schema().keys();
    std::erase_if(left, [&](Key key) { return !table.is_set(key); });
    if (const TableLines* lines = find_original(section, index)) {
      write_heading(section, statement_at(lines->line));
      write_typed_keys(table, *lines);
      drop_covered_keys(section, table, *lines, left);
    } else if (section.repeated || !left.empty()) {
      Statement none;
      write_heading(section, none);
    }
    for (const Key key : left) out_ += key_to_toml(table, key) + '\n';
  }

  void write_heading(const Section& section, Statement& statement) {
    const bool is_heading = statement.code.starts_with('[');
    const bool is_first = std::exchange(starts_block_, false);
    if (!is_heading && !is_first && !statement.above.starts_with('\n')) out_ += '\n';
    out_ += statement.take_lines() + section.heading();
    out_ += (is_heading ? std::exchange(statement.beside, {}) : "") + '\n';
  }

  void write_typed_keys(const Table& table, const TableLines& lines) {
    const Table& old = lines.section->tables[lines.index];
    Statement& heading = statement_at(lines.line);
    // Under a heading such as [world.agents], a line would not mean the same under [world].
    const bool has_own_heading =
        heading.code.starts_with('[') && heading.code.find('.') == std::string::npos;
    for (auto first = lines.keys.begin(); first != lines.keys.end();) {
      Statement& statement = statement_at(first->first);
      const auto last = std::find_if(first, lines.keys.end(), [&](const auto& entry) {
        return &statement_at(entry.first) != &statement;
      });
      const bool is_kept =
          has_own_heading && statement.heading_line == heading.first_line &&
          std::all_of(
              first, last,
              [&](const auto& entry) { return has_same_value(old, table, entry.second); }) &&
          !statement.is_part_of_keyframes() && !is_extended(statement, table, old, first->second);
      if (is_kept) out_ += statement.above + statement.code + statement.beside + '\n';
      for (; first != last; ++first) {
        if (is_kept || !table.is_set(first->second)) continue;
        out_ += statement.take_lines() + key_to_toml(table, first->second);
        out_ += std::exchange(statement.beside, {}) + '\n';
      }
      if (!is_kept) out_ += statement.take_all();
    }
    if (!heading.code.starts_with('[')) out_ += heading.take_all();
  }

  /// TOML lets no line add to `spawn = { ... }` or `model = "fish"`, so such a statement is written
  /// out if its group has gained a key.
  static bool is_extended(const Statement& statement, const Table& table, const Table& old,
                          Key typed) {
    const std::string& name = table.schema()[typed].name;
    const std::size_t dot = name.find('.');
    if (dot == std::string::npos || statement.code.starts_with(name + ' ')) return false;
    return std::ranges::any_of(table.schema().keys(), [&](Key key) {
      return table.schema()[key].name.starts_with(name.substr(0, dot + 1)) && table.is_set(key) &&
             !old.is_set(key);
    });
  }

  /// Drops the keys that were typed, and a default name or shape that would come out the same.
  static void drop_covered_keys(const Section& section, const Table& table, const TableLines& lines,
                                std::vector<Key>& left) {
    const Table& old = lines.section->tables[lines.index];
    const bool has_same_defaults = names_of(section.tables) == names_of(lines.section->tables) &&
                                   std::ranges::all_of(lines.keys, [&](const auto& entry) {
                                     return table.is_set(entry.second);
                                   });
    std::erase_if(left, [&](Key key) {
      return std::ranges::count(lines.keys, key, &std::pair<std::size_t, Key>::second) > 0 ||
             (has_same_defaults && has_same_value(old, table, key));
    });
  }

  const Scene& scene_;
  Scene original_;
  std::vector<TableLines> located_;
  std::vector<Statement> statements_;
  Statement* version_ = nullptr;
  bool starts_block_ = false;  ///< whether a blank line, and perhaps a comment, was just written
  std::string out_;
};

}  // namespace

std::string rewrite_scene_text(const Scene& scene) { return SceneRewriter(scene).write(); }

}  // namespace shoal::core
