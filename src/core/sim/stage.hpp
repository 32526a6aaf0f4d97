#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "core/model/assets.hpp"
#include "core/model/state/frame.hpp"
#include "core/model/obstacle.hpp"

namespace shoal::core {

/// A mesh that a program gave from memory. Its triangles are kept as given, for checkpoints.
struct GivenMesh {
  std::shared_ptr<const MeshFile> source;
  std::shared_ptr<const MeshAsset> built;
};

/// By the name of their obstacle.
using GivenMeshes = std::map<std::string, GivenMesh, std::less<>>;

/// Where a scene's obstacles and targets are as time passes. Each call is given that scene.
class Stage {
 public:
  /// Loads their files, and stands the obstacles as they are at `time`.
  Stage(const Scene& scene, const World& world, Assets& assets, const GivenMeshes& given,
        double time);

  /// Stands the obstacles as they are at another time, with no motion between.
  void jump_to(const Scene& scene, double time);
  /// Has each obstacle set out from where one of its name stands on the stage before an edit.
  void go_on_from(const Stage& earlier);
  /// Call when the position or the rotation of the obstacle at this place in the scene was edited.
  void note_move(std::size_t obstacle);

  /// Takes the obstacles through a step. Those that were moved by an edit go this `share` of the
  /// way that they have left.
  void advance(const Scene& scene, double from, double to, double share);

  /// The obstacles over the last step.
  [[nodiscard]] const Set& set() const { return set_; }
  [[nodiscard]] std::vector<std::shared_ptr<const Mesh>> meshes() const;
  /// The obstacles as they stood this share of the last step before its end.
  [[nodiscard]] std::vector<Standing> obstacles_before(double lag) const;
  [[nodiscard]] Point target(const Scene& scene, std::size_t index, double time) const;
  /// Whether a target moves at once, after `from` and up to `to`.
  [[nodiscard]] bool target_jumps(const Scene& scene, std::size_t index, double from,
                                  double to) const;

  /// Each mesh's name, its triangles and its bounds in meters, for people to read.
  [[nodiscard]] std::vector<std::string> describe_meshes() const;
  /// Of meshes that are probably in the wrong units.
  [[nodiscard]] std::vector<std::string> warnings(const Scene& scene) const;

 private:
  struct Prop {
    std::string name;
    std::shared_ptr<const MeshAsset> mesh;
    std::shared_ptr<const NodeMotion> motion;
    Affine from_mesh;  ///< these two convert from the spaces of its files
    Affine from_motion;
    bool is_keyframed = false;
    bool is_under_way = false;    ///< to where an edit put it
    bool is_due_to_jump = false;  ///< before its next step, which then starts from there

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
  std::vector<Prop> obstacles_;  ///< those that are enabled
  std::vector<Body> bodies_;     ///< one for each, tagged with its place in the scene
  bool is_in_motion_ = false;    ///< whether `set_` has a solid that moves
  Set set_;
};

}  // namespace shoal::core
