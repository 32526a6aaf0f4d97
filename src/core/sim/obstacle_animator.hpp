#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "core/model/asset_cache.hpp"
#include "core/model/compile/obstacle_config.hpp"
#include "core/model/state/frame.hpp"

namespace shoal::core {

/// A mesh supplied through the API. The original triangles are kept for checkpoints.
struct InMemoryMesh {
  std::shared_ptr<const MeshFile> source;
  std::shared_ptr<const MeshAsset> built;
};

/// Keyed by obstacle name.
using InMemoryMeshes = std::map<std::string, InMemoryMesh, std::less<>>;

/// Animates a scene's obstacles and targets, and builds the CollisionWorld for each step. Every
/// call must be given that same scene.
class ObstacleAnimator {
 public:
  /// Loads their files, and places the obstacles as they are at `time`.
  ObstacleAnimator(const Scene& scene, const World& world, AssetCache& assets,
                   const InMemoryMeshes& in_memory, double time);

  /// Places the obstacles as they are at `time`, without sweeping them there.
  void teleport_to(const Scene& scene, double time);
  /// Starts each obstacle from where the one with the same name was before an edit.
  void continue_from(const ObstacleAnimator& previous);
  /// Call after editing the position or rotation of the scene's obstacle with this index.
  void mark_moved(std::size_t obstacle);

  /// Advances the obstacles by one step. Those that an edit moved cover this `fraction` of their
  /// remaining distance.
  void advance(const Scene& scene, double from, double to, double fraction);

  /// The obstacles and their motion during the last step.
  [[nodiscard]] const CollisionWorld& collision_world() const { return collision_world_; }
  [[nodiscard]] std::vector<std::shared_ptr<const Mesh>> meshes() const;
  /// The obstacles as they were `lag` (a fraction of a step) before the end of the last step.
  [[nodiscard]] std::vector<ObstacleInstance> interpolated_obstacles(double lag) const;
  [[nodiscard]] Vec3d target_position(const Scene& scene, std::size_t index, double time) const;
  /// Whether a target moves discontinuously in (from, to].
  [[nodiscard]] bool target_jumps(const Scene& scene, std::size_t index, double from,
                                  double to) const;

  /// A readable line for each mesh: its name, triangle count and bounds in meters.
  [[nodiscard]] std::vector<std::string> describe_meshes() const;
  /// Reports meshes that are probably in the wrong units, or too wide for a periodic world.
  [[nodiscard]] std::vector<std::string> warnings(const Scene& scene) const;

 private:
  struct AnimatedObject {
    std::string name;
    std::shared_ptr<const MeshAsset> mesh;
    std::shared_ptr<const NodeMotion> motion;
    Affine mesh_import;  ///< these two convert from the units and axes of its files
    Affine motion_import;
    bool is_keyframed = false;
    bool is_moving_to_edit = false;  ///< still on its way to where an edit put it
    bool has_pending_jump = false;   ///< teleports just before its next step

    [[nodiscard]] bool jumps(const Table& table, double from, double to) const {
      return (is_keyframed && table.jumps_between(from, to)) ||
             (motion && motion->jumps_between(from, to));
    }
  };

  [[nodiscard]] Affine transform_of(const AnimatedObject& object, const Table& evaluated,
                                    double time) const;
  void advance_body(const Scene& scene, std::size_t index, double from, double to, double fraction);
  /// Sets a body's shape, and its transform at the end of the step.
  void evaluate_body(const Scene& scene, std::size_t index, double time);

  World world_;
  std::vector<AnimatedObject> targets_;
  std::vector<AnimatedObject> obstacles_;  ///< enabled ones only
  std::vector<KinematicBody> bodies_;  ///< parallel to `obstacles_`, tagged with the scene index
  bool has_moving_collider_ = false;   ///< in `collision_world_`
  CollisionWorld collision_world_;
};

}  // namespace shoal::core
