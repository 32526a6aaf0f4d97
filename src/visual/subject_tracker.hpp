#pragma once

#include <optional>

#include "core/base/serialization.hpp"
#include "core/model/compile/look_config.hpp"
#include "core/model/state/frame.hpp"
#include "layers.hpp"

namespace shoal::visual {

/// A stride that samples enough agents to estimate a mean.
inline std::size_t sampling_stride(std::size_t agents) { return 1 + agents / 8192; }

/// The bounding sphere and velocity of the camera's subject.
struct SubjectBounds {
  Vec3d center;
  Vec3d velocity;
  double radius = 0;  ///< encloses most of the subject
};

/// Smooths the motion of the camera's subject from frame to frame. It removes jitter, and has no
/// lag at constant velocity.
class SubjectTracker {
 public:
  SubjectTracker(CameraSubject subject, const Model& model, double smoothing);

  /// A subject that is not in the frame stays where it was last seen.
  const SubjectBounds& update(const Frame& frame);

  /// Saves the filter's state, so that a run can resume.
  void save(BinaryWriter& out) const;
  void restore(BinaryReader& in);

  [[nodiscard]] CameraSubject::Kind kind() const { return subject_.kind; }
  [[nodiscard]] const CameraSubject& subject() const { return subject_; }

 private:
  [[nodiscard]] std::optional<SubjectBounds> find(const Frame& frame) const;
  [[nodiscard]] std::optional<SubjectBounds> find_species(const Frame& frame) const;
  [[nodiscard]] double framing_radius(SpeciesId species) const;

  CameraSubject subject_;
  const Model& model_;
  double smoothing_;
  std::optional<double> time_;
  bool is_restored_ = false;  ///< if so, the last frame may be passed again
  SubjectBounds bounds_;
};

}  // namespace shoal::visual
