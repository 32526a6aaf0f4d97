#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/base/image.hpp"
#include "core/base/serialization.hpp"
#include "core/sim/simulation.hpp"
#include "io/export/frame_format.hpp"
#include "run/output_selection.hpp"
#include "visual/render_assets.hpp"

namespace shoal::run {

using Warnings = std::vector<std::string>;

/// What all outputs of a run share. It outlives them.
struct OutputContext {
  const Simulation& simulation;
  const OutputSelection& selection;
  std::int64_t first_frame;  ///< after the checkpoint, when resuming
  std::int64_t last_frame;   ///< the run's, whether it is selected or not
  bool has_checkpoint;
  ImageSize size;
};

/// What a resumed run knows about the run that saved the checkpoint.
struct ResumeContext {
  const Model& saved_model;
  const Chunks& chunks;
  bool has_same_selection;

  /// Refuses to extend an existing output whose frames had a different timing or selection.
  void require_match(const Model& now, const std::filesystem::path& output) const;
};

[[noreturn]] void refuse_resume(const std::filesystem::path& output, std::string_view reason);
/// Warns if this run starts after `next`, the first frame that the output still lacks.
void warn_missing_frames(const std::filesystem::path& output, std::int64_t next,
                         const OutputContext& context, Warnings& warnings);
bool file_exists(const std::filesystem::path& file);

/// Estimated counts, for predicting output sizes.
struct ExpectedCounts {
  double agents = 0;       ///< alive at once, on average
  double meshes = 0;       ///< agents with a mesh, at their peak
  double dots = 0;         ///< agents without one, alive at once
  double in_surfaces = 0;  ///< agents that are in neither, as they make up a surface
  double total = 0;        ///< all agents, over the whole run
  double surface_vertices = 0;
};

/// The disk space that an output will need.
struct DiskNeed {
  std::filesystem::path path;
  double bytes = 0;
  double peak = 0;  ///< the most extra bytes in use while it is written
};

/// One frame, as passed to the outputs.
struct OutputFrame {
  const Frame& full;      ///< for the camera, whose motion must not depend on the selection
  const Frame& selected;  ///< only the selected agents
  std::span<const visual::Isosurface> surfaces;
};

/// A destination for a run's frames. Construction refuses what cannot be written, and changes no
/// file.
class Output {
 public:
  Output() = default;
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;
  virtual ~Output() = default;

  /// Adopts what was written before the checkpoint, or refuses to. Changes no file.
  virtual void resume(const ResumeContext& resumed, Warnings& warnings) = 0;
  /// Estimates the disk space. Refuses counts that exceed the format's limits.
  [[nodiscard]] virtual std::vector<DiskNeed> disk_needs(const ExpectedCounts& counts) const = 0;

  /// The models and the camera motion that it has loaded, if any.
  [[nodiscard]] virtual const visual::RenderAssets* assets() const { return nullptr; }

  [[nodiscard]] virtual bool needs_surfaces(std::int64_t frame) const = 0;
  /// Call with every frame in order, selected or not.
  virtual void write(const OutputFrame& output_frame) = 0;
  /// Syncs the frames so far to disk, and adds the chunks that `resume` will need.
  virtual void save(Chunks& chunks) = 0;
  /// Commits the files under their final names, unless no frame was written.
  virtual void finish(Warnings& warnings) = 0;
};

}  // namespace shoal::run
