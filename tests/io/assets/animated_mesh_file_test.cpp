#include "io/assets/animated_mesh_file.hpp"

#include "support/gltf_builder.hpp"
#include "support/image_encoding.hpp"

namespace shoal::core::test {
namespace {

using ::testing::Each;
using ::testing::Field;
using ::testing::StartsWith;
using Attributes = visual::AnimatedMesh::VertexAttributes;

/// A dart along x, with a fin on its back. Vertex 0 is at its broad end, and 3 is the fin's tip.
constexpr const char* kDart = "v 8 0 1\nv 8 0 -1\nv 0 0 0\nv 6 1 0\nv 6 0 0\nf 1 2 3\nf 4 5 3\n";

class AnimatedMeshFiles : public ::testing::Test {
 protected:
  visual::AnimatedMesh read(const std::string& name, const std::string& bytes,
                            AnimatedMeshSource source = {}) {
    source.file = folder_.write(name, bytes);
    return io::read_animated_mesh_file(source);
  }
  visual::AnimatedMesh read(const AnimatedMeshSource& source = {}) {
    return read("a.glb", gltf_.glb(R"({"mesh": 0})"), source);
  }
  void write(const std::string& name, const std::string& bytes) {
    static_cast<void>(folder_.write(name, bytes));
  }
  auto names_file(const std::string& name, const std::string& cause = "") {
    return AllOf(StartsWith((folder_ / name).string() + ": "), HasSubstr(cause));
  }

  /// Gives the triangle a material, which may use the image as texture 0.
  void set_material(const std::string& material,
                    const std::string& image = R"("uri": "my%20skin.png")") {
    gltf_.meshes =
        fmt::format(R"({{"primitives": [{{"material": 0,
        "attributes": {{"POSITION": 0, "TEXCOORD_0": {}, "TEXCOORD_1": {}}}}}]}})",
                    gltf_.add({0, 0, 1, 0, 0, 1}, 2), gltf_.add({0.5, 0.25, 0, 0, 0, 0}, 2));
    gltf_.extra_json = R"("textures": [{"source": 0}], "images": [{)" + image +
                       R"(}], "materials": [{)" + material + "}],";
    write("my skin.png", png_of(texture_));
  }

  static constexpr const char* kTextured =
      R"("pbrMetallicRoughness": {"baseColorTexture": {"index": 0}})";

  ScratchDir folder_;
  GltfBuilder gltf_;
  /// Opaque red above green with an alpha of 1/4.
  Image texture_{2, 2, {255, 0, 0, 255, 255, 0, 0, 255, 0, 255, 0, 64, 0, 255, 0, 64}};
};

TEST_F(AnimatedMeshFiles, AreCenteredAndScaledToUnitLength) {
  const visual::AnimatedMesh mesh =
      read("a.glb", gltf_.glb(R"({"mesh": 0, "scale": [100, 100, 100]})"),
           {.forward = Vec3d(0, 0, 1), .wiggle = 0});
  ASSERT_EQ(mesh.poses.size(), 1);
  EXPECT_TRUE(near(mesh.poses[0][1].position, {0.5 / 3, -1.0 / 3, -0.5}, 1e-6));
  EXPECT_TRUE(near(mesh.poses[0][2].position, {-0.5 / 3, 1.0 / 3, 0.5}, 1e-6));
}

TEST_F(AnimatedMeshFiles, FaceBroadEndFirstUnlessForwardIsGiven) {
  const auto pose = [&](const std::string& obj, AnimatedMeshSource source) {
    source.wiggle = 0;
    return read("a.obj", obj, source).poses.at(0);
  };
  EXPECT_TRUE(near(pose(kDart, {})[0].position, {-0.125, -0.0625, 0.5}, 1e-6));
  EXPECT_TRUE(
      near(pose("v -8 0 1\nv -8 0 -1\nv 0 0 0\nf 1 2 3\n", {})[0].position, {0.125, 0, 0.5}, 1e-6));
  EXPECT_TRUE(near(pose("v 1 0 -8\nv -1 0 -8\nv 0 0 0\nf 1 2 3\n", {})[0].position,
                   {0.125, 0, -0.5}, 1e-6));
  EXPECT_TRUE(
      near(pose(kDart, {.forward = Vec3d(-1, 0, 0)})[0].position, {0.125, -0.0625, -0.5}, 1e-6));
  EXPECT_TRUE(near(pose(kDart, {.forward = Vec3d(1, 0, 0), .up = Vec3d(0, 0, 1)})[0].position,
                   {-0.0625, 0.125, 0.5}, 1e-6));
  // With its nose along the file's up, z is up.
  EXPECT_TRUE(near(pose(kDart, {.forward = Vec3d(0, -1, 0)})[0].position, {4, 1, 0.5}, 1e-6));
}

TEST_F(AnimatedMeshFiles, PlayTheirSteadiestGaitOrTheClipThatIsNamed) {
  const auto add = [&](const std::string& clip) {
    gltf_.animate(clip, 0, "scale", "LINEAR", {0, 1.5}, {1, 1, 1, 2, 2, 2});
    return read().animation_summary;
  };
  EXPECT_EQ(add("Butterfly|Idle"), "the clip \"Butterfly|Idle\" (1.5 s)");
  EXPECT_THAT(add("Death"), HasSubstr("Idle"));
  EXPECT_THAT(add("Swim_Fast"), HasSubstr("Swim_Fast"));
  EXPECT_THAT(add("Swim_Normal"), HasSubstr("Swim_Normal"));
  EXPECT_THAT(read({.clips = {"Idle"}}).animation_summary, HasSubstr("Butterfly|Idle"));
  EXPECT_EQ(read({.clips = {""}}).poses.size(), 1);
  EXPECT_THAT(refusal([&] { read({.clips = {"Daeth"}}); }),
              names_file("a.glb", "did you mean \"Death\"?"));
}

TEST_F(AnimatedMeshFiles, StayInPlaceAsTheirClipTravelsButStillBob) {
  gltf_.animate("walk", 0, "translation", "LINEAR", {0, 0.5, 1}, {0, 0, 0, 0, 3, 10, 0, 0, 20});
  const visual::AnimatedMesh mesh = read({.forward = Vec3d(0, 0, 1)});
  EXPECT_TRUE(near(mesh.poses.at(15)[0].position,
                   to_vec3d(mesh.poses[0][0].position) + Vec3d(0, 1, 0), 1e-5));
}

TEST_F(AnimatedMeshFiles, WiggleIfTheyHaveNoClipOrOnRequest) {
  const auto sweep = [&](std::optional<double> wiggle) {
    Aabb tail;
    for (const auto& pose : read({.forward = Vec3d(0, 0, 1), .wiggle = wiggle}).poses) {
      tail.include(to_vec3d(pose[0].position));
    }
    return tail.size().x / 2;
  };
  EXPECT_NEAR(sweep({}), 0.1, 1e-3);
  EXPECT_EQ(sweep(0), 0);
  gltf_.animate("bob", 0, "translation", "LINEAR", {0, 1, 2}, {0, 0, 0, 0, 1, 0, 0, 0, 0});
  EXPECT_EQ(sweep({}), 0);
  EXPECT_NEAR(sweep(0.3), 0.3, 1e-3);
}

TEST_F(AnimatedMeshFiles, TakeTheSpeciesColorOnlyIfTheyHaveNone) {
  EXPECT_THAT(read().attributes, Each(Field(&Attributes::tint, 255)));
  EXPECT_THAT(read("a.obj", std::string("mtllib lost.mtl\nusemtl fin\n") + kDart).attributes,
              Each(Field(&Attributes::tint, 255)));
  EXPECT_THAT(read("a.stl", "solid\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 2 3\nendsolid").attributes,
              Each(Field(&Attributes::tint, 255)));
  set_material(R"("pbrMetallicRoughness": {"baseColorFactor": [1, 1, 0.9, 1]})");
  EXPECT_THAT(read().attributes, Each(Field(&Attributes::tint, 0)));
}

TEST_F(AnimatedMeshFiles, MultiplyTheirColorsInLinearSpace) {
  // Linear 0.5 is 188 in sRGB, and 0.5 × 0.2 is 89.
  gltf_.meshes = fmt::format(
      R"({{"primitives": [{{"material": 0, "attributes": {{"POSITION": 0, "COLOR_0": {}}}}}]}})",
      gltf_.add<std::uint8_t>({255, 51, 0, 255, 0, 0, 0, 0, 0, 0, 0, 0}, 4,
                              R"("normalized": true,)"));
  gltf_.extra_json =
      R"("materials": [{"pbrMetallicRoughness": {"baseColorFactor": [0.5, 0.5, 1, 1], "roughnessFactor": 0.25}}],)";
  EXPECT_THAT(read().attributes[0].color, ElementsAre(188, 89, 0));
  EXPECT_EQ(read().gloss, 0.75);
}

TEST_F(AnimatedMeshFiles, KeepTheColorsOfTheirVertices) {
  const visual::AnimatedMesh mesh =
      read("a.ply",
           "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\n"
           "property float z\nproperty uchar red\nproperty uchar green\nproperty uchar blue\n"
           "element face 1\nproperty list uchar int vertex_indices\nend_header\n"
           "0 0 0 200 100 3\n1 0 0 0 0 0\n0 2 3 0 0 0\n3 0 1 2\n");
  EXPECT_THAT(mesh.attributes[0].color, ElementsAre(200, 100, 3));
  EXPECT_THAT(read("a.obj", "v 0 0 0 1 .2 0\nv 1 0 0\nv 0 2 3\nf 1 2 3\n").attributes[0].color,
              ElementsAre(255, 51, 0));
}

TEST_F(AnimatedMeshFiles, FindTheMaterialsAndTexturesOfAnObj) {
  write("skin.png", png_of(texture_));
  write("my fish.mtl",
        "\xEF\xBB\xBFnewmtl fin\r\nKd 0.5 0 1\r\nnewmtl body\r\nKd 0 0 0\r\nmap_Kd "
        "C:\\art\\skin.png");
  const visual::AnimatedMesh mesh =
      read("a.obj",
           "mtllib my fish.mtl\nv 0 0 0\nv 1 0 0\nv 0 2 3\nvt 0.5 0.25\n"
           "usemtl fin\nf 1 2 3\nusemtl body\nf 1/1 3/1 2/1\n");
  EXPECT_THAT(mesh.attributes[0].color, ElementsAre(188, 0, 255));
  EXPECT_THAT(mesh.attributes[3].color, ElementsAre(255, 255, 255));
  EXPECT_EQ(mesh.attributes[3].v, 0.75);
  EXPECT_EQ(mesh.textures.at(mesh.attributes[3].texture).rgba[0], 255);
}

TEST_F(AnimatedMeshFiles, CutOutTheirTexturesByTheirAlphaMode) {
  const auto faint_texel = [&](const std::string& keys) {
    set_material(keys + kTextured);
    const std::vector<std::uint8_t> rgba = read().textures.at(0).rgba;
    return std::vector<int>(rgba.end() - 4, rgba.end());
  };
  EXPECT_THAT(faint_texel(""), ElementsAre(0, 255, 0, 255));
  // A discarded texel takes its neighbor's color.
  EXPECT_THAT(faint_texel(R"("alphaMode": "BLEND",)"), ElementsAre(255, 0, 0, 64));
  EXPECT_THAT(faint_texel(R"("alphaMode": "MASK", "alphaCutoff": 0.2,)"),
              ElementsAre(0, 255, 0, ::testing::Gt(127)));
}

TEST_F(AnimatedMeshFiles, MapATextureByItsUvSetAndTransform) {
  set_material(
      R"("extensions": {"KHR_materials_pbrSpecularGlossiness": {"diffuseFactor": [0, 1, 0.5, 1],
      "diffuseTexture": {"index": 0, "texCoord": 1, "extensions": {"KHR_texture_transform":
      {"scale": [2, 8], "rotation": 1.5707963, "offset": [10, 20]}}}}})");
  // (0.5, 0.25) is scaled to (1, 2). A quarter turn takes (u, v) to (v, -u).
  const Attributes attributes = read().attributes[0];
  EXPECT_NEAR(attributes.u, 12, 1e-5);
  EXPECT_NEAR(attributes.v, 19, 1e-5);
  EXPECT_THAT(attributes.color, ElementsAre(0, 255, 188));
}

TEST_F(AnimatedMeshFiles, ResizeEmbeddedAndExternalTexturesToSquares) {
  // One red pixel.
  set_material(
      kTextured,
      R"("uri": "data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGP4z8AAAAMBAQDJ/pLvAAAAAElFTkSuQmCC")");
  EXPECT_THAT(read().textures.at(0).rgba, ElementsAre(255, 0, 0, 255));
  for (const auto& [width, side] : {std::pair{5, 8}, {1500, 1024}}) {
    texture_ = {width, 3, std::vector<std::uint8_t>(4 * 3 * width, 255)};
    set_material(kTextured);
    EXPECT_EQ(read().textures.at(0).rgba, std::vector<std::uint8_t>(4 * side * side, 255));
  }
}

TEST_F(AnimatedMeshFiles, PreferAWebpTextureToItsFallback) {
  set_material(kTextured, R"("uri": "lost.png"}, {"uri": "skin.webp")");
  gltf_.extra_json.insert(gltf_.extra_json.find(R"("source")"),
                          R"("extensions": {"EXT_texture_webp": {"source": 1}},)");
  write("skin.webp", webp_of(texture_));
  EXPECT_THAT(read().textures.at(0).rgba,
              ElementsAre(255, 0, 0, 255, 255, 0, 0, 255, 0, 255, 0, 255, 0, 255, 0, 255));
}

TEST_F(AnimatedMeshFiles, OpenWithAWarningIfATextureIsMissingOrDamaged) {
  const auto expect_warning = [&](const char* cause) {
    const visual::AnimatedMesh mesh = read();
    EXPECT_THAT(mesh.warnings, ElementsAre(names_file("a.glb", cause)));
    EXPECT_THAT(mesh.attributes, Each(Field(&Attributes::texture, -1)));
  };
  set_material(kTextured, R"("uri": "lost.png")");
  expect_warning("\"lost.png\" is missing");
  for (const std::string& bytes : {png_of(texture_), webp_of(texture_)}) {
    write("lost.png", bytes.substr(0, bytes.size() * 2 / 3));
    expect_warning("lost.png: is cut short");
  }
  set_material(kTextured, R"("name": "Scales", "bufferView": 0, "mimeType": "image/png")");
  expect_warning("(Scales): is not PNG, JPEG or WebP");
}

TEST_F(AnimatedMeshFiles, AreRefusedWithTheirCause) {
  const auto refused = [&](const AnimatedMeshSource& source = {}) {
    return refusal([&] { read(source); });
  };
  EXPECT_THAT(refused({.forward = Vec3d(1, 0, 0), .up = Vec3d(-1, 0, 0)}),
              names_file("a.glb", "same axis"));
  EXPECT_THAT(refusal([&] { read("a.obj", "v 1 1 1\nf 1 1 1\n"); }),
              names_file("a.obj", "no length"));
  EXPECT_THAT(refusal([&] { read("a.glb", gltf_.glb("{}")); }),
              names_file("a.glb", "no triangles"));
  EXPECT_THAT(refusal([&] { read("a.glb", gltf_.glb(R"({"mesh": 0, "children": [0]})")); }),
              names_file("a.glb", "nest without end"));

  set_material(kTextured, R"("uri": "skin.ktx2")");
  write("skin.ktx2", "\xABKTX 20\xBB\r\n\x1A\n");
  EXPECT_THAT(refused(), names_file("a.glb", "skin.ktx2: is KTX2"));

  gltf_.meshes =
      fmt::format(R"({{"primitives": [{{"attributes": {{"POSITION": 0}}, "indices": {}}}]}})",
                  gltf_.add<std::uint8_t>({0, 1, 3}, 1));
  EXPECT_THAT(refused(), names_file("a.glb", "a vertex that is not there"));
}

TEST_F(AnimatedMeshFiles, ThatAreTruncatedAnywhereAreRefusedByName) {
  set_material(kTextured);
  write("a.bin", gltf_.data());
  for (const auto& file : {std::pair{"a.glb", gltf_.glb(R"({"mesh": 0})")},
                           {"a.gltf", gltf_.json(R"({"mesh": 0})", "a.bin")}}) {
    ASSERT_EQ(read(file.first, file.second).textures.size(), 1);
    for (std::size_t size = 0; size < file.second.size(); ++size) {
      ASSERT_THAT(refusal([&] { read(file.first, file.second.substr(0, size)); }),
                  names_file(file.first))
          << size;
    }
  }
}

}  // namespace
}  // namespace shoal::core::test
