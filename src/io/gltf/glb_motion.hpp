#pragma once

#include <optional>

#include "io/gltf/glb_document.hpp"
#include "core/model/model.hpp"
#include "shoal/quat.hpp"

namespace shoal::core::glb {

/// How a node stands at one moment.
struct Stance {
  Vec3 position;
  Quat orientation;
  Vec3 scale{1, 1, 1};
  float phase = 0;
};

Stance stance_of(const Affine& transform);

/// The keys of one node. Between its frames, it gains keys that hide it while it is absent, and
/// that take it across a wrap outside the time that a shutter is open.
class Motion {
 public:
  /// Its mesh has a morph target for each of its `poses` but the first. `world` is null if it does
  /// not wrap.
  Motion(Document& document, std::size_t poses, const World* world);

  /// Call for each frame, with nothing if the node is absent.
  void add(double time, const std::optional<Stance>& stance);
  /// Adds the node, with these further members, and those of its channels that change.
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

  std::optional<double> last_frame_;  ///< its time
  bool was_present_ = false;
  Stance first_;
  Stance last_;
  float first_key_ = 0;
  float last_key_ = -1;
  bool turns_ = false;
  bool grows_ = false;
};

}  // namespace shoal::core::glb
