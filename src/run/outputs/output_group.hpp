#pragma once

#include <memory>
#include <vector>

#include "run/outputs/image_outputs.hpp"
#include "run/run_report.hpp"
#include "run/run_request.hpp"
#include "visual/isosurface/isosurface_mesher.hpp"

namespace shoal::run {

/// All the outputs of a run. Each frame is read back, filtered and meshed once for all of them.
class OutputGroup {
 public:
  /// Refuses what cannot be written, and changes no file. The simulation must have been started.
  OutputGroup(const RunRequest& request, const Simulation& simulation,
              const visual::IsosurfaceMesher& mesher, std::int64_t last_step, Warnings& warnings);

  void resume(const Model& saved_model, const Chunks& chunks, Warnings& warnings);
  /// Refuses outputs that would not fit in memory or on disk. Returns a line that lists their
  /// sizes, or an empty string.
  [[nodiscard]] std::string require_space() const;
  /// If so, call `require_space` again after any warm-up, and only then does it list the sizes.
  /// Agents that start scattered have several times the surface that they have once they gather.
  [[nodiscard]] bool exports_surfaces() const;

  [[nodiscard]] bool wants_frames() const { return !selected_outputs_.empty() || measurements_; }
  void write(const Frame& frame);
  void save(Chunks& chunks);
  void finish(Warnings& warnings);
  /// Writes `--final`, if requested, from the current state.
  void write_final(Warnings& warnings);

  void add_to(RunReport& report) const;

 private:
  void open(const std::filesystem::path& path, std::vector<std::filesystem::path>& image_paths);
  [[nodiscard]] std::vector<Output*> all() const;
  [[nodiscard]] bool needs_surfaces(std::int64_t frame) const;
  [[nodiscard]] bool final_needs_surfaces() const;
  std::vector<visual::Isosurface> mesh_surfaces(const Frame& frame, bool are_needed);

  const RunRequest& request_;
  const Simulation& simulation_;
  const visual::IsosurfaceMesher& mesher_;
  std::int64_t last_step_;
  OutputSelection selection_;
  OutputContext context_;
  std::vector<std::unique_ptr<Output>> selected_outputs_;  ///< those that the selection applies to
  ImageOutputs* images_ = nullptr;                         ///< one of those, or null
  std::unique_ptr<Output> measurements_;
  std::unique_ptr<Output> final_scene_;
  const io::FrameFormat* final_format_ = nullptr;  ///< if `--final` is not a scene format
  Frame fetched_;
  Frame filtered_;
  std::int64_t frames_meshed_ = 0;
  double mesh_seconds_ = 0;
};

}  // namespace shoal::run
