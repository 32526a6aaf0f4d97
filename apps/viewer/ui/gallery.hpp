#pragma once

#include <map>

#include "core/scene/builtin_scenes.hpp"
#include "viewer/ui/file_actions.hpp"

namespace shoal::viewer {

/// The built-in scenes as pictures, by theme.
class Gallery {
 public:
  Gallery(UiState& ui, FileActions& files) : ui_(ui), files_(files) {}

  /// Fills the current ImGui window.
  void draw();

 private:
  void load_thumbnails();
  void draw_card(const BuiltinScene& scene, float width);

  UiState& ui_;
  FileActions& files_;
  std::map<std::string_view, ImTextureID> thumbnails_;
};

}  // namespace shoal::viewer
