#pragma once

#include <optional>

#include "core/model/model.hpp"
#include "core/model/state/frame.hpp"
#include "io/export/export_geometry.hpp"
#include "io/gltf/glb_document.hpp"
#include "shoal/quat.hpp"

namespace shoal::io::glb {

/// A node's translation, rotation, scale and morph target weights at one time.
struct NodePose {
  Vec3 position;
  Quat orientation;
  Vec3 scale{1, 1, 1};
  std::vector<std::uint8_t> pose_weights;  ///< of an agent; see `visual::PoseSet::weights`
  ShapeWeights weights{};                  ///< of an obstacle
  std::vector<float> attributes;
};

NodePose decompose(const Affine& transform, ShapeWeights weights = {});

/// What a node's morph targets stand for.
struct Morphs {
  std::size_t poses = 1;   ///< an agent's mesh has a target for each of its poses but the first
  bool has_shape = false;  ///< an obstacle that deforms has a target for each of its `ShapeWeights`
};

/// The keyframes of one node. Extra keys between frames hide the node while it is absent, and make
/// it jump across a periodic boundary while the motion-blur shutter is closed.
class NodeAnimation {
 public:
  /// `world` is null unless the boundary wraps.
  NodeAnimation(Document& document, Morphs morphs, const World* world, std::size_t attributes = 0);

  /// Call once per frame, with nullopt if the node is absent.
  void add(double time, const std::optional<NodePose>& pose);
  /// Adds an accessor for each attribute, with its value at each key. Returns a JSON member that
  /// lists them, after a comma, or nothing.
  std::string add_attributes(std::span<const Attribute> names);
  /// Adds the node, with the additional JSON `members`, and those of its channels that vary.
  void finish(std::string_view members);

 private:
  void add_key(double time, NodePose pose);
  void add_wrap(double from, double to, const NodePose& next);

  Document& document_;
  Morphs morphs_;
  const World* world_;
  platform::SpillFile::Stream& times_ = document_.new_stream();
  platform::SpillFile::Stream& positions_ = document_.new_stream();
  platform::SpillFile::Stream& orientations_ = document_.new_stream();
  platform::SpillFile::Stream& scales_ = document_.new_stream();
  platform::SpillFile::Stream& weights_ = document_.new_stream();

  std::vector<platform::SpillFile::Stream*> attributes_;
  std::optional<double> last_frame_time_;
  bool was_present_ = false;
  NodePose first_;
  NodePose last_;
  float first_key_ = 0;
  float last_key_ = -1;
  bool rotation_varies_ = false;
  bool scale_varies_ = false;
};

}  // namespace shoal::io::glb
