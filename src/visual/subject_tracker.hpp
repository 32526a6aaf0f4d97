#pragma once

#include <optional>

#include "core/base/serialization.hpp"
#include "core/model/state/frame.hpp"
#include "visual/render_assets.hpp"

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
  SubjectTracker(CameraSubject subject, const Model& model, const RenderAssets& assets,
                 double smoothing);

  /// A subject that is not in the frame stays where it was last seen.
  const SubjectBounds& update(const Frame& frame);

  /// Saves the filter's state, so that a run can resume.
  void save(BinaryWriter& out) const;
  void restore(BinaryReader& in);

  [[nodiscard]] CameraSubject::Kind kind() const { return subject_.kind; }
  [[nodiscard]] const CameraSubject& subject() const { return subject_; }
  /// If the subject is one agent, and it walks.
  [[nodiscard]] const std::optional<Quaternion>& walker_orientation() const {
    return walker_orientation_;
  }

 private:
  [[nodiscard]] std::optional<std::size_t> find_agent(const Frame& frame) const;
  [[nodiscard]] std::optional<SubjectBounds> find(const Frame& frame) const;
  [[nodiscard]] std::optional<SubjectBounds> find_species(const Frame& frame) const;
  [[nodiscard]] double framing_radius(SpeciesId species) const;

  CameraSubject subject_;
  const Model& model_;
  const RenderAssets& assets_;
  double smoothing_;
  std::optional<Quaternion> walker_orientation_;
  std::optional<double> time_;
  bool is_restored_ = false;  ///< if so, the last frame may be passed again
  SubjectBounds bounds_;
};

}  // namespace shoal::visual
