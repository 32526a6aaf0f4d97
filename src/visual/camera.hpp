#pragma once

#include "visual/render_assets.hpp"
#include "visual/subject_tracker.hpp"

namespace shoal::visual {

/// The camera's position, orientation and focal length for one frame. A 2D world is seen
/// orthographically, down the z axis.
struct CameraPose {
  Vec3d eye;
  Vec3d right{1, 0, 0};
  Vec3d up{0, 1, 0};
  Vec3d forward{0, 0, -1};
  double focal = 1;     ///< focal length, in image heights
  double distance = 1;  ///< to the look-at point
  /// Used if `RenderAssets::has_spotlight`. The length of the beam is the light's range.
  Vec3d spotlight;
  Vec3d beam;
};

/// How a pose changes at one moment, as far as the keys and the subject's velocity tell.
struct CameraRate {
  CameraPose later;                ///< extrapolated by a second
  bool is_exact = false;           ///< false if it tracks something
  double longest_move = HUGE_VAL;  ///< beyond which a move in one frame is a subject's wrap
};

/// How the camera blurs one frame.
struct Lens {
  double shutter = 0;   ///< in simulated seconds
  double f_number = 0;  ///< 0 for a pinhole
  /// The distance along the view at which it is sharp. By default, that of the look-at point.
  std::optional<double> focus;
  std::optional<Vec3d> focus_point;  ///< takes the place of `focus`

  /// The radius of a far point's blur, in image heights, and the inverse of the sharp distance. A
  /// point at depth z is blurred by `first` times (`second` - 1/z).
  [[nodiscard]] std::pair<double, double> defocus(const CameraPose& pose) const;
};

/// Linear in each part of the pose. `fraction` may lie outside 0 to 1.
CameraPose interpolate(const CameraPose& from, const CameraPose& to, double fraction);

/// Orients the pose to look along `direction`, with a level horizon.
void look_along(CameraPose& pose, const Vec3d& direction);

/// Evaluates a scene's [camera] table into a `CameraPose` for each frame.
class Camera {
 public:
  /// The framing for a scene that gives no camera position.
  struct FramingPreset {
    double elevation_degrees;
    double distance_scale;  ///< relative to the distance at which the whole box is in view
  };

  /// `aspect` is the image's width over its height.
  Camera(const Scene& scene, const Model& model, const RenderAssets& assets, double aspect);

  /// Call with every frame in order.
  CameraPose update(const Frame& frame);
  /// As of the last `update`.
  [[nodiscard]] const Lens& lens() const { return lens_; }
  [[nodiscard]] const CameraRate& rate() const { return rate_; }
  /// Saves the smoothing state, so that a run can resume.
  void save(BinaryWriter& out) const;
  void restore(BinaryReader& in);
  /// The ids of the individual agents that it follows or looks at, in ascending order.
  [[nodiscard]] std::vector<std::uint32_t> tracked_ids() const;

 private:
  /// The keys and the tracked subjects, evaluated at one time.
  struct FrameInputs {
    Table keys;
    double time;
    SubjectBounds subject;
    Vec3d aim;
    double orbit;  ///< degrees so far
  };

  double orbit_angle(double time);
  void update_lens(const Table& keys, const Frame& frame);
  [[nodiscard]] bool frames_the_box() const;
  std::optional<Vec3d> explicit_position(const FrameInputs& inputs);
  Vec3d offset_from_subject(const FrameInputs& inputs, const Vec3d& offset);
  [[nodiscard]] Affine node_transform(const FrameInputs& inputs) const;
  CameraPose pose_2d(const FrameInputs& inputs);
  CameraPose pose_3d(const FrameInputs& inputs);
  [[nodiscard]] Vec3d framing_offset(const FrameInputs& inputs, double tan_half_fov) const;

  const Table& table_;
  const World& world_;
  FramingPreset framing_;
  double aspect_;
  bool follows_;
  const NodeMotion* motion_;  ///< null if it has none, or follows
  SubjectTracker subject_;    ///< what it follows, or else all agents in an open world
  SubjectTracker aim_;
  SubjectTracker focus_;
  LensConfig lens_defaults_;
  double frame_seconds_;
  Lens lens_;
  CameraRate rate_;
  Vec3d bearing_{0, 0, -1};  ///< a followed agent's last horizontal direction
  std::int64_t orbit_steps_ = 0;
  double orbit_degrees_ = 0;
};

}  // namespace shoal::visual
