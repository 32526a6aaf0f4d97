#pragma once

#include "visual/scenery.hpp"
#include "visual/tracker.hpp"

namespace shoal::core {

/// Where a picture is taken from. A 2D world is seen down the z axis, with no perspective.
struct Shot {
  Point eye;
  Point right{1, 0, 0};
  Point up{0, 1, 0};
  Point forward{0, 0, -1};
  double focal = 1;     ///< the share of the picture's height that a meter fills, a meter away
  double distance = 1;  ///< to what it looks at
  /// Of a spotlight, if the scenery has one. Its beam is as long as it reaches.
  Point lamp;
  Point beam;
};

/// Turns a shot to look along `way`, and keeps its horizon level.
void look_along(Shot& shot, const Point& way);

/// Plays a scene's [camera].
class Camera {
 public:
  /// How it frames a scene that does not say.
  struct Stance {
    double degrees_above;
    double nearness;  ///< a share of the distance at which it would see all the corners of the box
  };

  /// `aspect` is the picture's width over its height.
  Camera(const Scene& scene, const Model& model, const Scenery& scenery, double aspect);

  /// Call with each frame in turn.
  Shot watch(const Frame& frame);
  /// What it has seen so far, for a resumed take.
  void save(Packer& out) const;
  void restore(Unpacker& in);
  /// Of the single agents that it follows or looks at, in rising order.
  [[nodiscard]] std::vector<std::uint32_t> watched_ids() const;

 private:
  /// What the keys and the subjects come to at one moment.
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
  Tracker subject_;           ///< what it follows, or else the action
  Tracker aim_;
  Point bearing_{0, 0, -1};  ///< the level way that a followed agent last went
  std::int64_t orbit_steps_ = 0;
  double orbited_ = 0;
};

}  // namespace shoal::core
