#pragma once

#include <functional>
#include <string>

#include "viewer/ui/desk.hpp"

namespace shoal::viewer {

/// A scene table, and the callback that applies edits to it.
struct Form {
  using Change = std::function<void(core::Table&)>;

  Desk& desk;
  const core::Table& table;
  std::string path;  ///< the table's path, as in `--set`
  std::function<void(core::Key, Change)> edit;

  [[nodiscard]] std::string path_of(core::Key key) const {
    return path + "." + table.schema()[key].name;
  }
  void set(core::Key key, core::Value value) const;
};

/// An editor for a table of the running scene.
Form form_for(Desk& desk, const core::Section& section, const core::Table& table);

/// Draws a control for each key, chosen from its `Parameter` description.
void draw_fields(const Form& form);
void draw_color(const Form& form, core::Key key);

}  // namespace shoal::viewer
