#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/base/serialization.hpp"
#include "core/model/asset_cache.hpp"
#include "core/model/compile/compile_behaviors.hpp"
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

/// How an obstacle or an emitter that an edit has moved travels in one step.
struct EditMotion {
  double fraction = 1;  ///< of its remaining distance
  /// Its true speed, over that of the step's travel. The move from one frame of the host to the
  /// next is spread over whole steps, which take more or less time than the frame.
  double speed_scale = 1;
};

/// The obstacles, sorted by what a step or a teleport did to them.
struct ObstacleChange {
  CollisionWorld unchanged;
  CollisionWorld appeared;  ///< added, or given another shape
  CollisionWorld moved_from;
  CollisionWorld moved;      ///< with their motion, unless they were teleported
  std::vector<Vec3d> jumps;  ///< the translation of each that was teleported
};

struct HeroPose {
  Vec3d position;
  /// Its node's. Empty if it faces along its path, as the node never turns and is not its model.
  std::optional<Quaternion> orientation;
};

/// Animates a scene's obstacles, targets and heroes, and builds the CollisionWorld for each step.
/// Every call must be given that same scene.
class ObstacleAnimator {
 public:
  /// Loads their files, and places the obstacles as they are at `time`.
  ObstacleAnimator(const Scene& scene, const World& world, AssetCache& assets,
                   const InMemoryMeshes& in_memory, double time);

  /// Call after appending an obstacle to the scene. If it cannot be loaded, nothing changes.
  void add_last(const Scene& scene, AssetCache& assets, const InMemoryMeshes& in_memory,
                double time);
  /// Call when the scene's obstacle with this index is removed.
  void remove(std::size_t obstacle);
  /// Places the obstacles as they are at `time`, without sweeping them there.
  void teleport_to(const Scene& scene, double time);
  /// Starts each obstacle from where the one with the same name was before an edit.
  void continue_from(const ObstacleAnimator& previous);
  /// Makes each obstacle that is on its way to where an edit put it jump there instead.
  void jump_to_edits();
  /// The same for the scene's obstacle with this index alone.
  void jump_to_edit(std::size_t obstacle);
  /// Treats an obstacle as newly added, so that the next step moves agents out of it.
  void mark_added(std::string_view name);
  /// Call after editing the position or rotation of the scene's obstacle with this index.
  void mark_moved(std::size_t obstacle);
  /// The moves that are under way, which the scene and the time do not tell. See checkpoint.cpp.
  void save(Chunks& chunks) const;
  void restore(const Chunks& chunks);

  /// Teleports the obstacles that jump, or were added, before the step that starts at `time`.
  /// Empty if there are none.
  std::optional<ObstacleChange> teleport_pending(const Scene& scene, double time);
  /// Advances the obstacles by one step.
  void advance(const Scene& scene, double from, double to, EditMotion edits);

  /// The obstacles and their motion during the last step.
  [[nodiscard]] const CollisionWorld& collision_world() const;
  [[nodiscard]] bool has_moved() const;
  [[nodiscard]] ObstacleChange last_move() const;
  /// The obstacles at rest: where they are now, or where the scene puts them at `time`.
  [[nodiscard]] CollisionWorld at_rest() const;
  [[nodiscard]] CollisionWorld at_rest(const Scene& scene, double time) const;
  [[nodiscard]] std::vector<std::shared_ptr<const Mesh>> meshes() const;
  /// The obstacles as they were `lag` (a fraction of a step) before the end of the last step.
  [[nodiscard]] std::vector<ObstacleInstance> interpolated_obstacles(double lag,
                                                                     double dt = 1) const;
  /// The obstacles where the scene puts them at `time`, as they will be after pending teleports.
  [[nodiscard]] std::vector<ObstacleInstance> obstacles_at(const Scene& scene, double time) const;
  [[nodiscard]] Vec3d target_position(const Scene& scene, std::size_t index, double time) const;
  /// It refers to the scene and to this.
  [[nodiscard]] TargetFinder target_finder(const Scene& scene) const {
    return [&](std::size_t index, double time) { return target_position(scene, index, time); };
  }
  /// That of the scene's obstacle with this index. Null if it is not enabled.
  [[nodiscard]] const KinematicBody* find_body(std::size_t obstacle) const;
  /// For the hero of the [[species]] with this index.
  [[nodiscard]] HeroPose hero_pose(const Scene& scene, std::size_t species, double time) const;
  /// Whether a target moves discontinuously in (from, to].
  [[nodiscard]] bool target_jumps(const Scene& scene, std::size_t index, double from,
                                  double to) const;

  /// A readable line for each mesh: its name, triangle count and bounds in meters.
  [[nodiscard]] std::vector<std::string> describe_meshes() const;
  /// Reports meshes that are probably in the wrong units, or too wide for a periodic world, and
  /// motion that lies wholly outside `run`.
  [[nodiscard]] std::vector<std::string> warnings(const Scene& scene, TimeSpan run) const;
  /// Appends those of the scene's obstacle with this index.
  void warn_of_obstacle(const Scene& scene, std::size_t obstacle, TimeSpan run,
                        std::vector<std::string>& lines) const;

 private:
  /// What happens to an obstacle just before its next step.
  enum class Teleport : std::uint8_t { kNone, kJumps, kAppears };

  struct AnimatedObject {
    std::string name;
    std::shared_ptr<const MeshAsset> mesh;
    std::shared_ptr<const NodeMotion> motion;
    Affine mesh_import;  ///< these two convert from the units and axes of its files
    Affine motion_import;
    bool is_keyframed = false;
    bool is_moving_to_edit = false;  ///< still on its way to where an edit put it
    Teleport teleport = Teleport::kNone;

    [[nodiscard]] bool jumps(const Table& table, double from, double to) const {
      return (is_keyframed && table.jumps_between(from, to)) ||
             (motion && motion->jumps_between(from, to));
    }
  };

  /// One that follows a node.
  struct Hero {
    Table target;
    AnimatedObject object;
    bool has_orientation;
  };

  [[nodiscard]] static AnimatedObject load(const Table& table, const Scene& scene,
                                           const World& world, AssetCache& assets,
                                           const InMemoryMeshes& in_memory);
  /// The index in `bodies_` of the scene's obstacle with this index, if it is enabled.
  [[nodiscard]] std::optional<std::size_t> body_of(std::size_t obstacle) const;
  [[nodiscard]] Affine transform_of(const AnimatedObject& object, const Table& evaluated,
                                    double time) const;
  void advance_body(const Scene& scene, std::size_t index, double from, double to,
                    EditMotion edits);
  /// Sets a body's shape, and its transform at the end of the step.
  void evaluate_body(const Scene& scene, std::size_t index, double time);

  World world_;
  std::vector<AnimatedObject> targets_;
  std::map<std::size_t, Hero> heroes_;     ///< by the index of their [[species]]
  std::vector<AnimatedObject> obstacles_;  ///< enabled ones only
  std::vector<KinematicBody> bodies_;  ///< parallel to `obstacles_`, tagged with the scene index
  bool has_moving_collider_ = false;   ///< in `collision_world_`
  /// Empty after `add_last` or `remove`, so that many of them rebuild it once.
  mutable std::optional<CollisionWorld> collision_world_;
};

}  // namespace shoal::core
