#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/model/state/frame.hpp"
#include "core/scene/scene.hpp"
#include "io/export/export_space.hpp"
#include "shoal/export_options.hpp"

namespace shoal::run {

/// Which frames and agents go to the outputs, and their units and numbering. Frame indices here
/// count from time 0, without the `--first-frame` offset.
class OutputSelection {
 public:
  /// Refuses bad options. `last_frame` is the run's last.
  OutputSelection(const ExportOptions& options, const Scene& scene, const Model& model,
                  std::int64_t last_frame);

  [[nodiscard]] const io::ExportSpace& space() const { return space_; }
  [[nodiscard]] std::size_t poses() const { return poses_; }
  [[nodiscard]] std::int64_t every() const { return every_; }

  [[nodiscard]] std::int64_t last() const { return last_; }
  [[nodiscard]] bool has_frame(std::int64_t frame) const {
    return frame <= last_ && next_selected(frame) == frame;
  }
  /// The first frame at or after `frame` on the `--every` stride. It may be past the end.
  [[nodiscard]] std::int64_t next_selected(std::int64_t frame) const;
  [[nodiscard]] std::int64_t count_from(std::int64_t frame) const;

  [[nodiscard]] bool has_species(SpeciesId species) const { return has_species_[species]; }
  [[nodiscard]] bool has_all_agents() const;
  /// How many ids in [first, end) are hidden.
  [[nodiscard]] std::int64_t count_hidden(std::int64_t first, std::int64_t end) const;
  /// Returns `frame` if all agents are selected, or else `scratch` filled with the selected ones.
  const Frame& filter_agents(const Frame& frame, Frame& scratch) const;

  /// Differs between any two selections that would write a frame differently.
  [[nodiscard]] std::string signature() const;

 private:
  struct Range {
    std::int64_t first;
    std::int64_t last;
  };

  static Range parse_range(std::string_view text, const std::string& where,
                           std::string_view remedy);
  void select_frames(const ExportOptions& options);
  void select_species(const std::vector<std::string>& names, const Scene& scene,
                      const Model& model);

  io::ExportSpace space_;
  std::size_t poses_;
  std::int64_t first_ = 0;
  std::int64_t last_;
  std::int64_t every_;
  std::vector<bool> has_species_;
  std::vector<Range> hidden_;  ///< sorted by first id
};

}  // namespace shoal::run
