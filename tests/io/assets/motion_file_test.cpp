// Motion from a glTF node, against the formulas of the glTF specification worked by hand.
#include <cmath>

#include "api/native_host.hpp"
#include "io/assets/motion_file.hpp"
#include "support/gltf_builder.hpp"

namespace shoal::core::test {
namespace {

class MotionFiles : public ::testing::Test {
 protected:
  [[nodiscard]] Scene scene_with(const std::string& toml) const {
    const std::string nodes = R"({"name": "Rig", "children": [1]},
        {"name": "Arm", "mesh": 0, "translation": [2, 0, 0]})";
    return scene_of(
        fmt::format(fmt::runtime(toml), folder_.write("shot.glb", gltf_.glb(nodes)).string()));
  }

  [[nodiscard]] Vec3 target_at(double time, const std::string& keys = "") const {
    const Simulation simulation(
        scene_with("[[target]]\nmotion.file = '{}'\nmotion.node = 'Arm'\n" + keys), {.threads = 1},
        api::native_host());
    return to_vec3(simulation.animator().target_position(simulation.scene(), 0, time));
  }

  ScratchDir folder_;
  GltfBuilder gltf_;
};

TEST_F(MotionFiles, HonorStepLinearAndCubicInterpolation) {
  gltf_.animate("line", 1, "translation", "LINEAR", {1, 3}, {0, 0, 0, 8, 0, 0});
  gltf_.animate("step", 1, "translation", "STEP", {1, 3}, {0, 0, 0, 8, 0, 0});
  gltf_.animate("curve", 1, "translation", "CUBICSPLINE", {1, 3},
                {9, 9, 9, 0, 0, 0, 0, 4, 0, 0, 0, 4, 8, 0, 0, 9, 9, 9});
  EXPECT_TRUE(near(target_at(-1), {0, 0, 0}, 0));
  EXPECT_TRUE(near(target_at(1.5), {2, 0, 0}, 1e-6));
  EXPECT_TRUE(near(target_at(9), {8, 0, 0}, 0));
  EXPECT_TRUE(near(target_at(2.9, "motion.clip = 'step'"), {0, 0, 0}, 0));
  EXPECT_TRUE(near(target_at(3, "motion.clip = 'step'"), {8, 0, 0}, 0));
  // At a quarter, the Hermite weights are 0.15625, 0.140625 and -0.046875, and the span is 2 s.
  EXPECT_TRUE(near(target_at(1.5, "motion.clip = 'curve'"), {1.25, 1.125, -0.375}, 1e-6));
}

TEST_F(MotionFiles, PlayFromTheirStartTime) {
  gltf_.animate("late", 1, "translation", "LINEAR", {0, 40, 42}, {0, 0, 0, 0, 0, 0, 8, 0, 0});
  gltf_.animate("step", 1, "translation", "STEP", {40, 42}, {0, 0, 0, 8, 0, 0});
  EXPECT_TRUE(near(target_at(0.5, "motion.start = 40"), {2, 0, 0}, 1e-6));
  const auto with = [&](const std::string& keys) {
    return spawned(
        scene_with("[[species]]\n[[target]]\nmotion.file = '{}'\nmotion.node = 'Arm'\n" + keys));
  };
  const auto stepped = with("motion.start = 40\nmotion.clip = 'step'");
  EXPECT_TRUE(stepped->animator().target_jumps(stepped->scene(), 0, 1.9, 2));
  EXPECT_THAT(stepped->warnings(), ElementsAre());
  // Keys that only hold the node still are not motion.
  for (const char* keys : {"", "motion.start = 50"}) {
    EXPECT_THAT(with(keys)->warnings(),
                ElementsAre(AllOf(HasSubstr("from 40 to 42 s"), HasSubstr("motion.start = 40"))));
  }
}

TEST_F(MotionFiles, IncludeTheParentsMotionAndTheFilesSpace) {
  // A rotation of 120° about y, given as the negated quaternion.
  gltf_.animate("turn", 0, "rotation", "LINEAR", {0, 4},
                {0, 0, 0, 1, 0, -std::sqrt(0.75F), 0, -0.5});
  EXPECT_TRUE(near(target_at(1), {std::sqrt(3), 0, -1}, 1e-5));
  EXPECT_TRUE(
      near(target_at(3, "units = 'cm'\nup = 'z'\nposition = [1, 1, 1]"), {1, 0.98, 1}, 1e-6));
}

TEST_F(MotionFiles, MoveAMeshOfTheirOwnOnlyOnce) {
  gltf_.animate("rise", 0, "translation", "LINEAR", {0, 1}, {0, 0, 0, 0, 10, 0});
  const auto simulation =
      spawned(scene_with("time.step = 0.5\n[[obstacle]]\nfile = '{}'\nmotion.node = 'Arm'"));
  after_steps(*simulation, 1);
  EXPECT_THAT(simulation->animator().describe_meshes(),
              ElementsAre(HasSubstr("x 2 to 3, y 5 to 7 and z 0 to 3 m")));
}

TEST_F(MotionFiles, CarryAShapeWhoseSizeStaysInMeters) {
  gltf_.animate("push", 1, "translation", "LINEAR", {0, 1}, {0, 0, 0, 400, 0, 0});
  const Scene scene = scene_with(
      "time.step = 1\n[[species]]\n[[obstacle]]\nmotion.file = '{}'\nmotion.node = 'Arm'\nunits = "
      "'cm'");
  EXPECT_TRUE(near(after_steps(*started(scene, {{{2, 0, 0}}}), 1).position[0], {5.1, 0, 0}, 0.001));
}

TEST_F(MotionFiles, PlayOneClipForEachNode) {
  gltf_.animate("slide", 0, "translation", "LINEAR", {0, 1}, {0, 0, 0, 0, 5, 0});
  gltf_.animate("swell", 0, "scale", "LINEAR", {0, 1}, {1, 1, 1, 3, 3, 3});
  gltf_.animate("reach", 1, "translation", "LINEAR", {0, 1}, {0, 0, 0, 7, 0, 0});
  EXPECT_TRUE(near(target_at(1), {7, 5, 0}, 1e-6));
  EXPECT_TRUE(near(target_at(1, "motion.clip = 'swell'"), {6, 0, 0}, 1e-6));
}

TEST_F(MotionFiles, OpenWithMaterialsAndWithTheirDataInAnotherFile) {
  gltf_.animate("rise", 0, "translation", "LINEAR", {0, 1}, {0, 0, 0, 0, 10, 0});
  std::string json = gltf_.json(R"({"name": "Arm"})", "shot.bin");
  json.insert(1, R"("samplers": [{}], "materials": [{}], "images": [{"uri": "lost.png"}],)");
  static_cast<void>(folder_.write("shot.bin", gltf_.data()));
  const NodeMotion motion = io::read_motion_file({folder_.write("shot.gltf", json), "Arm"});
  EXPECT_TRUE(near(to_vec3(motion.at(0.5).origin), {0, 5, 0}, 1e-6));
}

TEST_F(MotionFiles, FromAnotherProgramPlay) {
  const std::filesystem::path fox = test_data("khronos-via-bevy/Fox.glb");
  if (fox.empty()) GTEST_SKIP() << kNoTestData;
  // The fox is 79 units tall, and stands on y = 0.
  const NodeMotion head = io::read_motion_file({fox, "b_Head_05", "Run"});
  EXPECT_NEAR(head.at(0).origin.y, 50, 20);
  EXPECT_GT(length(head.at(0.4).origin - head.at(0).origin), 1);
}

TEST_F(MotionFiles, AreRefusedWithTheirCause) {
  const auto refused = [&](const std::string& toml) {
    return refusal([&] { spawned(scene_with(toml)); });
  };
  gltf_.animate("back", 0, "translation", "LINEAR", {1, 0}, {0, 0, 0, 1, 1, 1});
  gltf_.animate("lost", 0, "translation", "LINEAR", {0, 1}, {0, 0, 0, NAN, 1, 1});
  const std::string target = "[[target]]\nmotion.file = '{}'\n";
  EXPECT_THAT(refused(target), HasSubstr("\"motion.node\" in target \"target\" is missing"));
  EXPECT_THAT(refused(target + "motion.node = 'arm'"),
              AllOf(HasSubstr("shot.glb: has no node"), HasSubstr("\"Arm\"")));
  EXPECT_THAT(refused(target + "motion.node = 'Arm'\nmotion.clip = 'x'"),
              HasSubstr("shot.glb: has no clip"));
  EXPECT_THAT(refused(target + "motion.node = 'Arm'"), HasSubstr("times do not fit"));
  EXPECT_THAT(refused(target + "motion.node = 'Arm'\nmotion.clip = 'lost'"),
              HasSubstr("not finite"));
  EXPECT_THAT(refused("[[target]]\nmotion.file = '{}.fbx'\nmotion.node = 'Arm'"),
              HasSubstr("only from glTF"));
}

}  // namespace
}  // namespace shoal::core::test
