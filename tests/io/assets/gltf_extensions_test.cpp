// glTF's geometry and its extensions, read both as an obstacle and as an agent's model. Expected
// values are worked by hand from the specification. Compressed data comes from each codec's
// encoder.
#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <meshoptimizer.h>

#include "io/assets/animated_mesh_file.hpp"
#include "io/assets/mesh_file.hpp"
#include "io/assets/model_formats.hpp"
#include "support/gltf_builder.hpp"
#include "visual/baking/bake_animation.hpp"

namespace shoal::core::test {
namespace {

class GltfGeometry : public ::testing::Test {
 protected:
  [[nodiscard]] std::filesystem::path file_of(const std::string& nodes) const {
    return folder_.write("a.glb", gltf_.glb(nodes));
  }
  [[nodiscard]] MeshFile obstacle(const std::string& nodes = R"({"mesh": 0})") const {
    return io::read_mesh_file({file_of(nodes)});
  }
  [[nodiscard]] std::string refused() const {
    return refusal([&] { static_cast<void>(obstacle()); });
  }

  /// The obstacle and the model must both have these bounds.
  void expect_bounds(const std::string& nodes, const Vec3d& low, const Vec3d& high) const {
    std::array<Aabb, 2> bounds;
    for (const Vec3 vertex : obstacle(nodes).soup.vertices) bounds[0].include(Vec3d(vertex));
    const auto file = io::open_model_file(file_of(nodes), io::Materials::kRead);
    io::TextureSet textures(file->name(), file->warnings());
    const visual::BakedAnimation baked = bake_animation(io::read_rig(*file, {}, textures), false);
    for (const auto& vertex : baked.mesh.poses[0]) bounds[1].include(Vec3d(vertex.position));
    for (const Aabb& box : bounds) {
      EXPECT_TRUE(near(to_vec3(box.low), low, 1e-4));
      EXPECT_TRUE(near(to_vec3(box.high), high, 1e-4));
    }
  }

  void set_attributes(const std::string& attributes, const std::string& more = "") {
    gltf_.meshes = R"({"primitives": [{)" + more + R"("attributes": {)" + attributes + "}}]}";
  }

  /// Binds the triangle to the joints 1 and 2, with these weights.
  void skin(const std::vector<float>& weights) {
    const int joints = gltf_.add<std::uint8_t>({0, 1, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0}, 4);
    set_attributes(fmt::format(R"("POSITION": 0, "JOINTS_0": {}, "WEIGHTS_0": {})", joints,
                               gltf_.add(weights, 4)));
    gltf_.extra_json = R"("skins": [{"joints": [1, 2]}],)";
  }
  static constexpr const char* kArmature = R"(
      {"name": "Armature", "children": [1, 2, 3], "translation": [10, 0, 0]},
      {}, {"translation": [0, 5, 0]}, {"mesh": 0, "skin": 0, "scale": [100, 100, 100]})";

  ScratchDir folder_;
  GltfBuilder gltf_;
};

TEST_F(GltfGeometry, MayBeQuantized) {
  gltf_.extra_json = R"("extensionsRequired": ["KHR_mesh_quantization"],)";
  set_attributes(fmt::format(R"("POSITION": {})",
                             gltf_.add<std::uint16_t>({0, 0, 0, 100, 0, 0, 0, 200, 60000}, 3)));
  expect_bounds(R"({"mesh": 0, "scale": [0.01, 0.01, 0.001], "translation": [-1, 0, 0]})",
                {-1, 0, 0}, {0, 2, 60});
  // The least signed number is clamped to -1.
  set_attributes(fmt::format(
      R"("POSITION": {})",
      gltf_.add<std::int8_t>({-128, 0, 0, 127, 0, 0, 0, -64, 1}, 3, R"("normalized": true,)")));
  expect_bounds(R"({"mesh": 0})", {-1, -64.0 / 127, 0}, {1, 0, 1.0 / 127});
}

TEST_F(GltfGeometry, HasEveryInstanceInItsNodesSpace) {
  // The second is doubled, and turned half way round y.
  const int translation = gltf_.add({0, 0, 0, -10, 0, 0}, 3);
  const int rotation = gltf_.add({0, 0, 0, 1, 0, 1, 0, 0}, 4);
  const std::string forest = fmt::format(
      R"({{"mesh": 0, "scale": [1, 10, 1], "extensions": {{"EXT_mesh_gpu_instancing":
      {{"attributes": {{"TRANSLATION": {}, "ROTATION": {}, "SCALE": {}}}}}}}}})",
      translation, rotation, gltf_.add({1, 1, 1, 2, 2, 2}, 3));
  expect_bounds(forest, {-12, 0, -6}, {1, 40, 3});
  EXPECT_EQ(obstacle(forest).soup.faces.size(), 2);
}

TEST_F(GltfGeometry, HasItsDefaultMorphWeights) {
  set_attributes(R"("POSITION": 0)", fmt::format(R"("targets": [{{"POSITION": {}}}],)",
                                                 gltf_.add({0, 0, 0, 4, 0, 0, 0, 0, 0}, 3)));
  expect_bounds(R"({"mesh": 0})", {0, 0, 0}, {1, 2, 3});
  gltf_.meshes.insert(1, R"("weights": [1],)");
  expect_bounds(R"({"mesh": 0})", {0, 0, 0}, {5, 2, 3});
  expect_bounds(R"({"mesh": 0, "weights": [0.5]})", {0, 0, 0}, {3, 2, 3});
}

TEST_F(GltfGeometry, FollowsItsJointsAndNotItsSkinnedNode) {
  skin({1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0});
  expect_bounds(kArmature, {10, 0, 0}, {11, 7, 3});
  EXPECT_THAT(obstacle(kArmature).warnings, ElementsAre());
  // Motion supplies the moved node's own transform.
  EXPECT_THAT(
      io::read_mesh_file({.file = file_of(kArmature), .moved_node = "Armature"}).soup.vertices,
      ElementsAre(Vec3{0, 0, 0}, Vec3{1, 0, 0}, Vec3{0, 7, 3}));
}

TEST_F(GltfGeometry, IsRepairedWhereSkinWeightsAreNotFinite) {
  skin({1, NAN, 0, 0, 1, 0, 0, 0, NAN, NAN, NAN, NAN});
  expect_bounds(kArmature, {10, 0, 0}, {11, 7, 3});
  EXPECT_THAT(obstacle(kArmature).warnings,
              ElementsAre(HasSubstr("skin weights are not finite"), HasSubstr("first joint")));
}

TEST_F(GltfGeometry, GetsNewNormalsIfSomeAreNotFinite) {
  set_attributes(
      fmt::format(R"("POSITION": 0, "NORMAL": {})", gltf_.add({NAN, 0, 0, 1, 0, 0, 1, 0, 0}, 3)));
  const visual::AnimatedMesh mesh = io::read_animated_mesh_file(
      {.file = file_of(R"({"mesh": 0})"), .forward = Vec3d(0, 0, 1), .wiggle = 0});
  EXPECT_THAT(mesh.warnings, ElementsAre(HasSubstr("normals are not finite")));
  EXPECT_TRUE(near(mesh.poses[0][1].normal, (1 / std::sqrt(13)) * Vec3d(0, -3, 2), 1e-6));
}

TEST_F(GltfGeometry, MayBeCompressedWithMeshopt) {
  const std::array<float, 9> corners = {0, 0, 0, 4, 0, 0, 0, 5, -6};
  std::string bytes(meshopt_encodeVertexBufferBound(3, 12), '\0');
  meshopt_encodeVertexVersion(0);
  bytes.resize(meshopt_encodeVertexBuffer(reinterpret_cast<unsigned char*>(bytes.data()),
                                          bytes.size(), corners.data(), 3, 12));
  const auto use = [&](const std::string& data, int stride) {
    const int view = gltf_.add_view(fmt::format(
        R"("buffer": 1, "byteLength": 36, "extensions": {{"EXT_meshopt_compression":
        {{{}, "byteStride": {}, "count": 3, "mode": "ATTRIBUTES"}}}})",
        gltf_.add_bytes(data), stride));
    set_attributes(fmt::format(R"("POSITION": {})",
                               gltf_.add_accessor(fmt::format(R"("bufferView": {}, {})", view,
                                                              GltfBuilder::kThreeVectors))));
  };
  gltf_.extra_json = R"("extensionsRequired": ["EXT_meshopt_compression"],)";
  use(bytes, 12);
  expect_bounds(R"({"mesh": 0})", {0, 0, -6}, {4, 5, 0});
  use(bytes.substr(0, bytes.size() - 1), 12);
  EXPECT_THAT(refused(), HasSubstr("meshopt data is damaged"));
  use(bytes, 10);
  EXPECT_THAT(refused(), HasSubstr("stride"));
}

TEST_F(GltfGeometry, MayBeCompressedWithDraco) {
  draco::TriangleSoupMeshBuilder builder;
  builder.Start(1);
  const int positions =
      builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
  const int colors = builder.AddAttribute(draco::GeometryAttribute::COLOR, 3, draco::DT_UINT8);
  const std::array<float, 9> corners = {0, 0, 0, 4, 0, 0, 0, 5, -6};
  const std::array<std::uint8_t, 3> color = {255, 51, 0};
  builder.SetAttributeValuesForFace(positions, draco::FaceIndex(0), &corners.at(0), &corners.at(3),
                                    &corners.at(6));
  builder.SetPerFaceAttributeValueForFace(colors, draco::FaceIndex(0), color.data());
  draco::EncoderBuffer encoded;
  ASSERT_TRUE(draco::Encoder().EncodeMeshToBuffer(*builder.Finalize(), &encoded).ok());

  const auto use = [&](std::size_t size) {
    const int position = gltf_.add_accessor(GltfBuilder::kThreeVectors);
    const int paint = gltf_.add_accessor(
        R"("componentType": 5121, "normalized": true, "count": 3, "type": "VEC3")");
    const int indices =
        gltf_.add_accessor(R"("componentType": 5123, "count": 3, "type": "SCALAR")");
    set_attributes(fmt::format(R"("POSITION": {}, "COLOR_0": {})", position, paint),
                   fmt::format(R"("indices": {}, "extensions": {{"KHR_draco_mesh_compression":
                       {{"bufferView": {}, "attributes": {{"POSITION": {}, "COLOR_0": {}}}}}}},)",
                               indices, gltf_.add_view(gltf_.add_bytes({encoded.data(), size})),
                               positions, colors));
  };
  gltf_.extra_json = R"("extensionsRequired": ["KHR_draco_mesh_compression"],)";
  use(encoded.size());
  expect_bounds(R"({"mesh": 0})", {0, 0, -6}, {4, 5, 0});
  // Linear 0.2 is 124 in sRGB.
  EXPECT_THAT(io::read_animated_mesh_file({file_of(R"({"mesh": 0})")}).attributes[0].color,
              ElementsAre(255, 124, 0));
  use(encoded.size() / 2);
  EXPECT_THAT(refused(), HasSubstr("Draco data is damaged"));
}

TEST_F(GltfGeometry, IsRefusedByTheNameOfAnUnknownRequiredExtension) {
  gltf_.extra_json =
      R"("extensionsUsed": ["ACME_fur"], "extensionsRequired": ["KHR_lights_punctual"],)";
  EXPECT_EQ(refused(), "");
  gltf_.extra_json = R"("extensionsRequired": ["ACME_fur"],)";
  EXPECT_THAT(refused(), HasSubstr("requires the extension \"ACME_fur\""));
  gltf_.extra_json = R"("extensionsRequired": ["KHR_texture_basisu"],)";
  EXPECT_THAT(refused(), AllOf(HasSubstr("KHR_texture_basisu"), HasSubstr("KTX2")));
}

}  // namespace
}  // namespace shoal::core::test
