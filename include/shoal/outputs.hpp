#pragma once

// The library `shoal::outputs`: exports, films and pictures, as the program writes them. It is
// built with the program.
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "shoal/export_options.hpp"
#include "shoal/simulation.hpp"

namespace shoal {

/// The options of `shoal run` with these names. An empty path means that the file is not wanted.
struct RunOptions {
  std::optional<double> seconds;  ///< when to stop; by default, at `time.duration`
  std::vector<std::filesystem::path> out;
  std::optional<std::string> size;  ///< of image outputs, as "WxH"
  ExportOptions exports;
  std::filesystem::path measure;
  std::filesystem::path checkpoint;
  double checkpoint_interval = 60;  ///< wall-clock seconds
  /// A checkpoint of the present step, whose files to continue. Straight after `Simulation::load`,
  /// they are continued without it.
  std::filesystem::path resume;
};

struct RunResult {
  std::string report_json;  ///< as `--report` writes it
  std::vector<std::string> messages;
};

/// Steps from the last whole step on, and writes each frame on the way. If a hook throws, the files
/// are left valid.
RunResult run_with_outputs(Simulation& simulation, const RunOptions& options,
                           const StepHooks& hooks = {});
/// Writes the last whole step in the format that the extension names, as `--final` does.
RunResult export_step(Simulation& simulation, const std::filesystem::path& file,
                      const ExportOptions& options = {},
                      const std::optional<std::string>& size = {});

/// 8-bit RGBA pixels, top row first. The color is sRGB, and not premultiplied.
struct Picture {
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> rgba;
  bool has_alpha = false;  ///< whether the look is transparent

  [[nodiscard]] std::string to_png() const;
  void save_png(const std::filesystem::path& file) const;
};

/// Draws a simulation with its scene's camera. It needs a Vulkan driver, but no display.
class Renderer {
 public:
  /// `size` is "WxH". The simulation must outlive it.
  Renderer(Simulation& simulation, const std::string& size);
  Renderer(Renderer&&) noexcept;
  Renderer& operator=(Renderer&&) noexcept;
  ~Renderer();

  /// The simulation at its `time()`. After an edit of its scene, the camera and the trails start
  /// anew.
  Picture render();
  /// What was repaired or left out in the models, each once.
  std::vector<std::string> new_warnings();

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace shoal
