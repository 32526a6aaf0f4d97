#pragma once

#include "visual/scenery.hpp"
#include "visual/tracker.hpp"

namespace shoal::core {

/// The camera's position, orientation and focal length for one frame. A 2D world is seen
/// orthographically, down the z axis.
struct Shot {
  Point eye;
  Point right{1, 0, 0};
  Point up{0, 1, 0};
  Point forward{0, 0, -1};
  double focal = 1;     ///< focal length, in image heights
  double distance = 1;  ///< to the look-at point
  /// Used if `RenderAssets::has_spotlight`. The length of the beam is the light's range.
  Point lamp;
  Point beam;
};

/// Orients the pose to look along `direction`, with a level horizon.
void look_along(Shot& shot, const Point& way);

/// Evaluates a scene's [camera] table into a `CameraPose` for each frame.
class Camera {
 public:
  /// The framing for a scene that gives no camera position.
  struct Stance {
    double degrees_above;
    double nearness;  ///< relative to the distance at which the whole box is in view
  };

  /// `aspect` is the image's width over its height.
  Camera(const Scene& scene, const Model& model, const Scenery& scenery, double aspect);

  /// Call with every frame in order.
  Shot watch(const Frame& frame);
  /// Saves the smoothing state, so that a run can resume.
  void save(Packer& out) const;
  void restore(Unpacker& in);
  /// The ids of the individual agents that it follows or looks at, in ascending order.
  [[nodiscard]] std::vector<std::uint32_t> watched_ids() const;

 private:
  /// The keys and the tracked subjects, evaluated at one time.
  struct Moment {
    Table keys;
    double time;
    Whereabouts subject;
    Point aim;
    double orbit;  ///< degrees so far
  };

  double orbit_by(double time);
  [[nodiscard]] bool frames_the_box() const;
  std::optional<Point> place_at(const Moment& moment);
  Point beside_subject(const Moment& moment, const Point& offset);
  [[nodiscard]] Affine node_at(const Moment& moment) const;
  Shot flat_shot(const Moment& moment);
  Shot deep_shot(const Moment& moment);
  [[nodiscard]] Point framing_offset(const Moment& moment, double slope) const;

  const Table& table_;
  const World& world_;
  Stance stance_;
  double aspect_;
  bool follows_;
  const NodeMotion* motion_;  ///< null if it has none, or follows
  Tracker subject_;           ///< what it follows, or else all agents in an open world
  Tracker aim_;
  Point bearing_{0, 0, -1};  ///< a followed agent's last horizontal direction
  std::int64_t orbit_steps_ = 0;
  double orbited_ = 0;
};

}  // namespace shoal::core
