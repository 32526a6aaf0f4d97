#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "core/base/image.hpp"
#include "io/assets/model_input.hpp"

namespace shoal::io {

/// Collects and decodes the textures of one model. One that is missing, damaged or of an unknown
/// format is left out with a warning. Throws InputError for KTX2, and past a limit.
class TextureSet {
 public:
  TextureSet(std::string model, FileWarnings& warnings)
      : model_(std::move(model)), warnings_(warnings) {}

  /// These return the texture's index, or -1 if it is left out. `cutoff` is the alpha test's
  /// threshold, from 0 to 1. `read` gives the encoded image, and is called only for a new texture.
  int add(const std::string& name, double cutoff, const std::function<std::string()>& read);
  /// `reference` is the path as the model spells it.
  int add_file(const std::string& reference, double cutoff);

  /// Squares of one power-of-two size, with an alpha cutoff of 0.5.
  [[nodiscard]] std::vector<Image> finish() &&;

 private:
  std::string model_;
  FileWarnings& warnings_;
  std::map<std::pair<std::string, double>, int> indices_;
  std::vector<Image> images_;
};

}  // namespace shoal::io
