#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "io/export/convention.hpp"
#include "core/model/state/frame.hpp"
#include "core/scene/scene.hpp"

namespace shoal::core {

/// The options that shape a take's outputs, as they are typed.
struct ExportOptions {
  std::optional<std::string> units;
  std::optional<std::string> up;
  std::int64_t first_frame = 0;
  std::optional<std::string> frames;  ///< "A-B", in the numbers that are written
  std::int64_t every = 1;
  std::vector<std::string> species;
  std::vector<std::string> hide;  ///< each a list of ids and ranges
  std::int64_t poses = 16;
};

/// The frames and the agents that go to the outputs, and how they are measured and numbered.
/// Frames are counted from time 0 here.
class Selection {
 public:
  /// Refuses bad options. `last_frame` is the take's.
  Selection(const ExportOptions& options, const Scene& scene, const Model& model,
            std::int64_t last_frame);

  [[nodiscard]] const Convention& convention() const { return convention_; }
  [[nodiscard]] std::size_t poses() const { return poses_; }
  [[nodiscard]] std::int64_t every() const { return every_; }

  [[nodiscard]] std::int64_t last() const { return last_; }
  [[nodiscard]] bool has_frame(std::int64_t frame) const {
    return frame <= last_ && from(frame) == frame;
  }
  /// The first frame in step with those chosen that is not before this one. It may be past the end.
  [[nodiscard]] std::int64_t from(std::int64_t frame) const;
  [[nodiscard]] std::int64_t count_from(std::int64_t frame) const;

  [[nodiscard]] bool has_species(SpeciesId species) const { return has_species_[species]; }
  [[nodiscard]] bool has_all_agents() const;
  /// How many of the ids from `first` on, and before `end`, are hidden.
  [[nodiscard]] std::int64_t hidden_among(std::int64_t first, std::int64_t end) const;
  /// `frame` itself, or `spare` with the chosen agents.
  const Frame& agents_of(const Frame& frame, Frame& spare) const;

  /// Differs between any two that would write a frame differently.
  [[nodiscard]] std::string signature() const;

 private:
  struct Range {
    std::int64_t first;
    std::int64_t last;
  };

  static Range parse_range(std::string_view text, const std::string& where,
                           std::string_view remedy);
  void choose_frames(const ExportOptions& options);
  void choose_species(const std::vector<std::string>& names, const Scene& scene,
                      const Model& model);

  Convention convention_;
  std::size_t poses_;
  std::int64_t first_ = 0;
  std::int64_t last_;
  std::int64_t every_;
  std::vector<bool> has_species_;
  std::vector<Range> hidden_;  ///< by their first ids
};

}  // namespace shoal::core
