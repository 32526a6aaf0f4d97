#pragma once

#include <memory>
#include <vector>

#include "run/report.hpp"
#include "visual/isosurface/mesher.hpp"
#include "run/outputs/picture_outputs.hpp"
#include "run/request.hpp"

namespace shoal::core {

/// All the outputs of a run. Each frame is read back, filtered and meshed once for all of them.
class Outputs {
 public:
  /// Refuses what cannot be written, and changes no file. The simulation must have been started.
  Outputs(const TakeRequest& request, const Simulation& simulation, const Mesher& mesher,
          std::int64_t last_step, Warnings& warnings);

  void go_on(const Model& before, const Notes& notes, Warnings& warnings);
  /// Refuses outputs that would not fit in memory or on disk. Returns a line that lists their
  /// sizes, or an empty string.
  [[nodiscard]] std::string require_room() const;

  [[nodiscard]] bool wants_frames() const { return !chosen_.empty() || measurements_; }
  void write(const Frame& frame);
  void save(Notes& notes);
  void finish(Warnings& warnings);
  /// Writes `--final`, if requested, from the current state.
  void write_final(Warnings& warnings);

  void add_to(Report& report) const;

 private:
  void open(const std::filesystem::path& path, std::vector<std::filesystem::path>& pictures);
  [[nodiscard]] std::vector<Output*> all() const;
  [[nodiscard]] bool needs_skins(std::int64_t frame) const;
  [[nodiscard]] bool final_needs_skins() const;
  std::vector<Skin> skins_of(const Frame& frame, bool are_needed);
  [[nodiscard]] Frame present_frame() const;

  const TakeRequest& request_;
  const Simulation& simulation_;
  const Mesher& mesher_;
  std::int64_t last_step_;
  Selection selection_;
  Production production_;
  std::vector<std::unique_ptr<Output>> chosen_;  ///< those that the selection applies to
  PictureOutputs* pictures_ = nullptr;           ///< one of those, or null
  std::unique_ptr<Output> measurements_;
  std::unique_ptr<Output> final_scene_;
  const FrameFormat* final_format_ = nullptr;  ///< if `--final` is not a scene format
  Frame fetched_;
  Frame thinned_;
  std::int64_t frames_meshed_ = 0;
  double mesh_seconds_ = 0;
};

}  // namespace shoal::core
