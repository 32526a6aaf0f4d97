#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "core/model/assets.hpp"
#include "core/model/state/frame.hpp"
#include "core/model/obstacle.hpp"

namespace shoal::core {

/// A mesh supplied through the API. The original triangles are kept for checkpoints.
struct GivenMesh {
  std::shared_ptr<const MeshFile> source;
  std::shared_ptr<const MeshAsset> built;
};

/// Keyed by obstacle name.
using GivenMeshes = std::map<std::string, GivenMesh, std::less<>>;

/// Animates a scene's obstacles and targets, and builds the CollisionWorld for each step. Every
/// call must be given that same scene.
class Stage {
 public:
  /// Loads their files, and places the obstacles as they are at `time`.
  Stage(const Scene& scene, const World& world, Assets& assets, const GivenMeshes& given,
        double time);

  /// Places the obstacles as they are at `time`, without sweeping them there.
  void jump_to(const Scene& scene, double time);
  /// Starts each obstacle from where the one with the same name was before an edit.
  void go_on_from(const Stage& earlier);
  /// Call after editing the position or rotation of the scene's obstacle with this index.
  void note_move(std::size_t obstacle);

  /// Advances the obstacles by one step. Those that an edit moved cover this `fraction` of their
  /// remaining distance.
  void advance(const Scene& scene, double from, double to, double share);

  /// The obstacles and their motion during the last step.
  [[nodiscard]] const Set& set() const { return set_; }
  [[nodiscard]] std::vector<std::shared_ptr<const Mesh>> meshes() const;
  /// The obstacles as they were `lag` (a fraction of a step) before the end of the last step.
  [[nodiscard]] std::vector<Standing> obstacles_before(double lag) const;
  [[nodiscard]] Point target(const Scene& scene, std::size_t index, double time) const;
  /// Whether a target moves discontinuously in (from, to].
  [[nodiscard]] bool target_jumps(const Scene& scene, std::size_t index, double from,
                                  double to) const;

  /// A readable line for each mesh: its name, triangle count and bounds in meters.
  [[nodiscard]] std::vector<std::string> describe_meshes() const;
  /// Reports meshes that are probably in the wrong units, or too wide for a periodic world.
  [[nodiscard]] std::vector<std::string> warnings(const Scene& scene) const;

 private:
  struct Prop {
    std::string name;
    std::shared_ptr<const MeshAsset> mesh;
    std::shared_ptr<const NodeMotion> motion;
    Affine from_mesh;  ///< these two convert from the units and axes of its files
    Affine from_motion;
    bool is_keyframed = false;
    bool is_under_way = false;    ///< still on its way to where an edit put it
    bool is_due_to_jump = false;  ///< teleports just before its next step

    [[nodiscard]] bool jumps(const Table& table, double from, double to) const {
      return (is_keyframed && table.jumps_between(from, to)) ||
             (motion && motion->jumps_between(from, to));
    }
  };

  [[nodiscard]] Affine transform_of(const Prop& prop, const Table& still, double time) const;
  void advance_body(const Scene& scene, std::size_t index, double from, double to, double share);
  /// Sets a body's shape, and its transform at the end of the step.
  void pose(const Scene& scene, std::size_t index, double time);

  World world_;
  std::vector<Prop> targets_;
  std::vector<Prop> obstacles_;  ///< enabled ones only
  std::vector<Body> bodies_;     ///< parallel to `obstacles_`, tagged with the scene index
  bool is_in_motion_ = false;    ///< in `collision_world_`
  Set set_;
};

}  // namespace shoal::core
