#pragma once

#include <optional>

#include "io/gltf/glb_document.hpp"
#include "core/model/model.hpp"
#include "shoal/quat.hpp"

namespace shoal::core::glb {

/// A node's translation, rotation, scale and animation phase at one time.
struct Stance {
  Vec3 position;
  Quat orientation;
  Vec3 scale{1, 1, 1};
  float phase = 0;
};

Stance stance_of(const Affine& transform);

/// The keyframes of one node. Extra keys between frames hide the node while it is absent, and make
/// it jump across a periodic boundary while the motion-blur shutter is closed.
class Motion {
 public:
  /// The mesh has a morph target for each of its `poses` but the first. `world` is null unless the
  /// boundary wraps.
  Motion(Document& document, std::size_t poses, const World* world);

  /// Call once per frame, with nullopt if the node is absent.
  void add(double time, const std::optional<Stance>& stance);
  /// Adds the node, with the additional JSON `members`, and those of its channels that vary.
  void finish(std::string_view members);

 private:
  void add_key(double time, Stance stance);
  void add_wrap(double from, double to, const Stance& next);
  void add_weights(float phase);

  Document& document_;
  std::size_t poses_;
  const World* world_;
  Spool::Stream& times_ = document_.new_stream();
  Spool::Stream& positions_ = document_.new_stream();
  Spool::Stream& orientations_ = document_.new_stream();
  Spool::Stream& scales_ = document_.new_stream();
  Spool::Stream& weights_ = document_.new_stream();

  std::optional<double> last_frame_;
  bool was_present_ = false;
  Stance first_;
  Stance last_;
  float first_key_ = 0;
  float last_key_ = -1;
  bool turns_ = false;
  bool grows_ = false;
};

}  // namespace shoal::core::glb
