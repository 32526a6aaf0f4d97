#pragma once

#include <optional>

#include "core/base/packing.hpp"
#include "core/model/state/frame.hpp"
#include "core/model/look.hpp"

namespace shoal::core {

/// The step through a frame that takes enough agents for a mean.
inline std::size_t sampling_stride(std::size_t agents) { return 1 + agents / 8192; }

/// Where the subject of a shot is.
struct Whereabouts {
  Point center;
  Point velocity;
  double radius = 0;  ///< of a ball that holds most of it
};

/// Keeps up with a subject from frame to frame, as a camera operator would: without the tremor of
/// its motion, and with no lag while that is steady.
class Tracker {
 public:
  Tracker(Subject subject, const Model& model, double smoothing);

  /// A subject that is not in the frame stays where it was last seen.
  const Whereabouts& watch(const Frame& frame);

  /// What it has seen so far, for a resumed take.
  void save(Packer& out) const;
  void restore(Unpacker& in);

  [[nodiscard]] Subject::Kind kind() const { return subject_.kind; }
  [[nodiscard]] const Subject& subject() const { return subject_; }

 private:
  [[nodiscard]] std::optional<Whereabouts> find(const Frame& frame) const;
  [[nodiscard]] std::optional<Whereabouts> find_species(const Frame& frame) const;
  [[nodiscard]] double room_for(SpeciesId species) const;

  Subject subject_;
  const Model& model_;
  double smoothing_;
  std::optional<double> time_;
  bool is_restored_ = false;  ///< so it may be shown the frame that it saw last
  Whereabouts seen_;
};

}  // namespace shoal::core
