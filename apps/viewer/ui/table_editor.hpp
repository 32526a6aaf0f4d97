#pragma once

#include <functional>
#include <string>

#include "viewer/ui/ui_state.hpp"

namespace shoal::viewer {

/// A scene table, and the callback that applies edits to it.
struct TableEditor {
  using Change = std::function<void(Table&)>;

  UiState& ui;
  const Table& table;
  std::string path;  ///< the table's path, as in `--set`
  std::function<void(Key, Change)> edit;

  [[nodiscard]] std::string path_of(Key key) const { return path + "." + table.schema()[key].name; }
  void set(Key key, Value value) const;
};

/// An editor for a table of the running scene.
TableEditor make_table_editor(UiState& ui, const Section& section, const Table& table);

/// A slider keeps the range that it first had, until a value from elsewhere lies outside it. It
/// then takes `suggested`, widened to hold that value.
Bounds kept_range(UiState& ui, const std::string& path, double value, Bounds suggested);

/// Draws a control for each key, chosen from its `Parameter` description.
void draw_fields(const TableEditor& editor);
void draw_color_picker(const TableEditor& editor, Key key);

}  // namespace shoal::viewer
