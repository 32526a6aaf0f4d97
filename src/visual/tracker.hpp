#pragma once

#include <optional>

#include "core/base/packing.hpp"
#include "core/model/state/frame.hpp"
#include "core/model/look.hpp"

namespace shoal::core {

/// A stride that samples enough agents to estimate a mean.
inline std::size_t sampling_stride(std::size_t agents) { return 1 + agents / 8192; }

/// The bounding sphere and velocity of the camera's subject.
struct Whereabouts {
  Point center;
  Point velocity;
  double radius = 0;  ///< encloses most of the subject
};

/// Smooths the motion of the camera's subject from frame to frame. It removes jitter, and has no
/// lag at constant velocity.
class Tracker {
 public:
  Tracker(Subject subject, const Model& model, double smoothing);

  /// A subject that is not in the frame stays where it was last seen.
  const Whereabouts& watch(const Frame& frame);

  /// Saves the filter's state, so that a run can resume.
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
  bool is_restored_ = false;  ///< if so, the last frame may be passed again
  Whereabouts seen_;
};

}  // namespace shoal::core
