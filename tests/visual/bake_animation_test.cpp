// Baked poses, in the file's own space, against the formulas of glTF worked by hand.
#include "visual/baking/bake_animation.hpp"

#include "io/assets/animated_mesh_file.hpp"
#include "io/assets/model_formats.hpp"
#include "support/gltf_builder.hpp"

namespace shoal::core::test {
namespace {

visual::Rig rig_of(const AnimatedMeshSource& source) {
  const auto file = io::open_model_file(source.file, io::Materials::kRead);
  io::TextureSet textures(file->name(), file->warnings());
  return io::read_rig(*file, source, textures);
}

/// Finds a baked vertex by its position in the file, as baking preserves neither the order nor the
/// number of vertices.
class Poses {
 public:
  explicit Poses(const std::filesystem::path& file, std::optional<std::string> clip = {})
      : rig_(rig_of({file, std::move(clip)})), baked_(visual::bake_animation(rig_, false)) {}

  [[nodiscard]] const visual::BakedAnimation* operator->() const { return &baked_; }
  [[nodiscard]] std::size_t count() const { return baked_.mesh.poses.size(); }

  [[nodiscard]] visual::AnimatedMesh::Vertex of(const Vec3d& rest, std::size_t pose = 0) const {
    const auto& vertices = rig_.parts.at(0).vertices;
    const auto found = std::ranges::find_if(vertices, [&](const visual::Rig::Vertex& vertex) {
      return length(to_vec3d(vertex.rest.position) - rest) < 1e-6;
    });
    return baked_.mesh.poses.at(pose).at(found - vertices.begin());
  }

  /// The normal of each triangle by its winding, times twice its area.
  [[nodiscard]] std::vector<Vec3> areas() const {
    const std::vector<std::uint32_t>& triangles = baked_.mesh.lods[0];
    const auto at = [&](std::size_t k) {
      return to_vec3d(baked_.mesh.poses[0][triangles[k]].position);
    };
    std::vector<Vec3> areas;
    for (std::size_t k = 0; k < triangles.size(); k += 3) {
      areas.push_back(to_vec3(cross(at(k + 1) - at(k), at(k + 2) - at(k))));
    }
    return areas;
  }

 private:
  visual::Rig rig_;
  visual::BakedAnimation baked_;
};

class Baking : public ::testing::Test {
 protected:
  Poses poses(const std::string& nodes = R"({"mesh": 0})", std::optional<std::string> clip = {}) {
    return Poses(folder_.write("a.glb", gltf_.glb(nodes)), std::move(clip));
  }

  ScratchDir folder_;
  GltfBuilder gltf_;
};

TEST_F(Baking, BendsSimpleSkin) {
  const std::filesystem::path file = test_data("khronos-via-bevy/SimpleSkin.gltf");
  if (file.empty()) GTEST_SKIP() << kNoTestData;
  const Poses strip(file);
  ASSERT_EQ(strip.count(), 128);
  // Both joints are at (0, 1), and bound at (0.5, 1). The first takes (x, y) to (x - 0.5, y). The
  // second turns, and has a weight of y / 2. At 5.5 s × 32/128 it has turned 90°, and takes (x, y)
  // to (1 - y, x + 0.5).
  EXPECT_TRUE(near(strip.of({0, 0, 0}, 32).position, {-0.5, 0, 0}, 1e-5));
  EXPECT_TRUE(near(strip.of({0, 0.5, 0}, 32).position, {0.75 * -0.5 + 0.25 * 0.5, 0.5, 0}, 1e-5));
  EXPECT_TRUE(near(strip.of({1, 1, 0}, 32).position, {(0.5 + 0) / 2, (1 + 1.5) / 2, 0}, 1e-5));
  EXPECT_TRUE(near(strip.of({1, 2, 0}, 32).position, {-1, 1.5, 0}, 1e-5));
  // At 4.125 s it has turned -90°, and takes (x, y) to (y - 1, 1.5 - x).
  EXPECT_TRUE(near(strip.of({1, 2, 0}, 96).position, {1, 0.5, 0}, 1e-5));
  // At 0.6875 s it is 3/8 of the way from 45.028° to 90°: 61.893°, of cosine 0.4711, sine 0.8821.
  EXPECT_TRUE(near(strip.of({1, 2, 0}, 16).position,
                   {0.5 * 0.4711 - 0.8821, 1 + 0.5 * 0.8821 + 0.4711, 0}, 2e-4));
}

TEST_F(Baking, SquashesAnimatedMorphCube) {
  const std::filesystem::path file = test_data("khronos-via-assimp/AnimatedMorphCube.gltf");
  if (file.empty()) GTEST_SKIP() << kNoTestData;
  const Poses cube(file);
  ASSERT_EQ(cube.count(), 126);
  // The node takes (x, y, z) to 100 (-x, -z, -y). The first target adds 0.01893 to the y of both
  // these corners, and the second adds 0.01989 to that of `both`. The weights are (0.5, 0) at
  // 0.8 s, (0.5, 0.5) at 2.4 s and (0, 1) at 3.4 s.
  const Vec3d one(0.01, -0.01, 0.01);
  const Vec3d both(0.01, -0.01, -0.01);
  EXPECT_TRUE(near(cube.of(both, 0).position, {-1, 1, 1}, 1e-3));
  EXPECT_TRUE(near(cube.of(both, 24).position, {-1, 1, 1 - 1.893 / 2}, 1e-3));
  EXPECT_TRUE(near(cube.of(both, 72).position, {-1, 1, 1 - 1.893 / 2 - 1.989 / 2}, 1e-3));
  EXPECT_TRUE(near(cube.of(both, 102).position, {-1, 1, 1 - 1.989}, 1e-3));
  EXPECT_TRUE(near(cube.of(one, 72).position, {-1, -1, 1 - 1.893 / 2}, 1e-3));
  EXPECT_TRUE(near(cube.of(one, 102).position, {-1, -1, 1}, 1e-3));
}

TEST_F(Baking, RaisesThePeaksOfSimpleSparseAccessor) {
  const std::filesystem::path file = test_data("khronos-tutorial/SimpleSparseAccessor.gltf");
  if (file.empty()) GTEST_SKIP() << kNoTestData;
  const Poses grid(file);
  std::vector<Vec3> peaks;
  for (const auto& [position, normal] : grid->mesh.poses.at(0)) {
    if (position.y > 1) peaks.push_back(position);
  }
  EXPECT_THAT(peaks, ElementsAre(Vec3{1, 2, 0}, Vec3{3, 3, 0}, Vec3{5, 4, 0}));
}

TEST_F(Baking, BlendsJointsAndIgnoresTheSkinnedNodesOwnTransform) {
  gltf_.meshes = fmt::format(
      R"({{"primitives": [{{"attributes": {{"POSITION": 0, "JOINTS_0": {}, "WEIGHTS_0": {}}}}}]}})",
      gltf_.add<std::uint8_t>({0, 9, 9, 9, 0, 1, 9, 9, 1, 9, 9, 9}, 4),
      gltf_.add<std::uint8_t>({255, 0, 0, 0, 204, 51, 0, 0, 255, 0, 0, 0}, 4,
                              R"("normalized": true,)"));
  gltf_.extra_json = R"("skins": [{"joints": [0, 2]}],)";
  gltf_.animate("rise", 2, "translation", "LINEAR", {2, 3}, {0, 0, 0, 0, 30, 0});
  const Poses skin =
      poses(R"({"children": [1, 2]}, {"mesh": 0, "skin": 0, "scale": [7, 7, 7]}, {})");
  ASSERT_EQ(skin.count(), 30);
  EXPECT_TRUE(near(skin.of({0, 0, 0}, 10).position, {0, 0, 0}, 1e-5));
  EXPECT_TRUE(near(skin.of({1, 0, 0}, 10).position, {1, 10 * 0.2, 0}, 1e-5));
  EXPECT_TRUE(near(skin.of({0, 2, 3}, 10).position, {0, 12, 3}, 1e-5));
}

TEST_F(Baking, AddsMorphTargetsByTheirDefaultOrAnimatedWeights) {
  gltf_.meshes = fmt::format(R"({{"weights": [0.5, 0.25], "primitives": [{{
      "attributes": {{"POSITION": 0}}, "targets": [{{"POSITION": {}}}, {{"POSITION": {}}}]}}]}})",
                             gltf_.add({0, 0, 0, 0, 0, 0, 0, -2, 0}, 3),
                             gltf_.add({0, 0, 0, 0, 0, 0, 0, 0, 4}, 3));
  gltf_.animate("step", 0, "weights", "STEP", {0, 0.5, 1}, {0, 1, 1, 0, 0, 0});
  gltf_.animate("curve", 0, "weights", "CUBICSPLINE", {0, 0.5},
                {0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0});
  const Vec3d tip(0, 2, 3);
  EXPECT_TRUE(near(poses(R"({"mesh": 0})", "").of(tip).position, {0, 1, 4}, 1e-6));
  EXPECT_TRUE(
      near(poses(R"({"mesh": 0, "weights": [1, 0]})", "").of(tip).position, {0, 0, 3}, 1e-6));
  EXPECT_TRUE(near(poses().of(tip, 14).position, {0, 2, 7}, 1e-6));
  // The triangle then lies flat, and its normal has followed it.
  EXPECT_TRUE(near(poses().of(tip, 15).position, {0, 0, 3}, 1e-6));
  EXPECT_TRUE(near(poses().of(tip, 15).normal, {0, -1, 0}, 1e-6));
  // At 4/16 of the way, the Hermite weight of the second key is 0.15625.
  EXPECT_TRUE(near(poses(R"({"mesh": 0})", "curve").of(tip, 4).position, {0, 2, 3.625}, 1e-6));
}

TEST_F(Baking, KeepsTheFrontOfAMirroredAndStretchedNode) {
  // The triangle becomes (0, 0, 0), (-1, 0, 0), (0, 4, 3), and still faces -y and +z.
  const Poses mirrored = poses(R"({"mesh": 0, "scale": [-1, 2, 1]})");
  EXPECT_THAT(mirrored.areas(), ElementsAre(Vec3{0, -3, 4}));
  EXPECT_TRUE(near(mirrored.of({0, 0, 0}).normal, {0, -0.6, 0.8}, 1e-6));
}

TEST_F(Baking, CutsStripsAndFansIntoTrianglesThatFaceOneWay) {
  gltf_.meshes = fmt::format(R"({{"primitives": [
      {{"attributes": {{"POSITION": {0}}}, "mode": 5}}, {{"attributes": {{"POSITION": 0}}, "mode": 3}},
      {{"attributes": {{"POSITION": {0}}}, "mode": 6, "indices": {1}}}]}})",
                             gltf_.add({0, 0, 0, 1, 0, 0, 0, 1, 0, 2, 1, 0}, 3),
                             gltf_.add<std::uint16_t>({0, 1, 3, 2}, 1));
  EXPECT_THAT(poses().areas(),
              ElementsAre(Vec3{0, 0, 1}, Vec3{0, 0, 2}, Vec3{0, 0, 1}, Vec3{0, 0, 2}));
}

TEST_F(Baking, SmoothsAShallowFoldAndKeepsACrease) {
  const auto fold = [&](float height) {
    gltf_.meshes = fmt::format(
        R"({{"primitives": [{{"attributes": {{"POSITION": {}}}}}]}})",
        gltf_.add({0, 0, 0, 0, 0, 1, 1, height, 0, 0, 0, 1, 0, 0, 0, -1, height, 0}, 3));
    return poses();
  };
  EXPECT_TRUE(near(fold(0.1).of({0, 0, 0}).normal, {0, 1, 0}, 1e-6));
  EXPECT_EQ(fold(0.1)->mesh.attributes.size(), 4);
  EXPECT_TRUE(near(fold(0.75).of({0, 0, 0}).normal, {-0.6, 0.8, 0}, 1e-6));
}

TEST_F(Baking, BakesFewerPosesOfALargeModelAndRejectsAHugeOne) {
  visual::Rig rig{.file = "whale.glb", .nodes = {{}}, .parts = {{.triangles = {0, 1, 2}}}};
  rig.nodes[0].link.scale = {.times = {0, 10}, .samples = {{1, 1, 1}, {1, 1, 1}}};
  rig.parts[0].vertices.resize(125'000);  // 1 MB a pose
  const std::size_t count = visual::bake_animation(rig, false).mesh.poses.size();
  EXPECT_TRUE(count > 110 && count <= 120) << count;
  rig.parts[0].vertices.resize(1'000'000);
  EXPECT_THAT(refusal([&] { visual::bake_animation(rig, false); }),
              AllOf(HasSubstr("whale.glb: has 1,000,000 vertices"), HasSubstr("simplify")));
}

TEST_F(Baking, SamplesASkinnedFbxInSeconds) {
  // A bone at y = 2 holds the tip, and moves 6 along x in 2 s. FBX has 46,186,158,000 ticks a
  // second.
  const Poses sail(folder_.write("a.fbx", R"(; FBX 7.4.0 project file
FBXHeaderExtension: { FBXVersion: 7400
}
GlobalSettings: { Properties70: {
  P: "UnitScaleFactor", "double", "Number", "",1
} }
Objects: {
  Geometry: 1, "Geometry::", "Mesh" {
    Vertices: *9 { a: 0,0,0,1,0,0,0,2,3 }
    PolygonVertexIndex: *3 { a: 0,1,-3 }
  }
  Model: 2, "Model::Sail", "Mesh" { Version: 232
  }
  Model: 3, "Model::Bone", "LimbNode" { Properties70: {
    P: "Lcl Translation", "Lcl Translation", "", "A",0,2,0
  } }
  Deformer: 4, "Deformer::", "Skin" { Version: 101
  }
  Deformer: 5, "SubDeformer::", "Cluster" {
    Indexes: *1 { a: 2 }
    Weights: *1 { a: 1 }
    Transform: *16 { a: 1,0,0,0,0,1,0,0,0,0,1,0,0,-2,0,1 }
    TransformLink: *16 { a: 1,0,0,0,0,1,0,0,0,0,1,0,0,2,0,1 }
  }
  AnimationStack: 6, "AnimStack::Flap", "" { Version: 1
  }
  AnimationLayer: 7, "AnimLayer::", "" { Version: 1
  }
  AnimationCurveNode: 8, "AnimCurveNode::T", "" { Version: 1
  }
  AnimationCurve: 9, "AnimCurve::", "" {
    KeyTime: *2 { a: 0,92372316000 }
    KeyValueFloat: *2 { a: 0,6 }
  }
}
Connections: {
  C: "OO",2,0
  C: "OO",3,0
  C: "OO",1,2
  C: "OO",4,1
  C: "OO",5,4
  C: "OO",3,5
  C: "OO",7,6
  C: "OO",8,7
  C: "OP",8,3, "Lcl Translation"
  C: "OP",9,8, "d|X"
})"));
  ASSERT_EQ(sail.count(), 60);
  EXPECT_TRUE(near(sail.of({0, 2, 3}, 20).position, {2, 2, 3}, 1e-5));
  EXPECT_TRUE(near(sail.of({1, 0, 0}, 20).position, {1, 0, 0}, 1e-5));
}

}  // namespace
}  // namespace shoal::core::test
