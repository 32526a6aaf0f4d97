#include "api/native_host.hpp"
#include "support/gltf_builder.hpp"

namespace shoal::core::test {
namespace {

using ::testing::StartsWith;

std::string floats(const std::vector<float>& numbers) {
  std::string bytes;
  for (const float number : numbers) bytes += GltfBuilder::bytes_of(number);
  return bytes;
}

std::string ply_header(const char* format) {
  return fmt::format(
      "ply\nformat {} 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
      "element face 1\nproperty list uchar int vertex_indices\nend_header\n",
      format);
}

std::string fbx(double centimeters, int up_axis) {
  return fmt::format(R"(; FBX 7.4.0 project file
FBXHeaderExtension:  {{
  FBXVersion: 7400
}}
GlobalSettings:  {{
  Properties70:  {{
    P: "UpAxis", "int", "Integer", "",{}
    P: "UnitScaleFactor", "double", "Number", "",{}
  }}
}}
Objects:  {{
  Geometry: 1, "Geometry::", "Mesh" {{
    Vertices: *9 {{
      a: 0,0,0,1,0,0,0,2,3
    }}
    PolygonVertexIndex: *3 {{
      a: 0,1,-3
    }}
  }}
  Model: 2, "Model::Sail", "Mesh" {{
    Version: 232
  }}
}}
Connections:  {{
  C: "OO",2,0
  C: "OO",1,2
}})",
                     up_axis, centimeters);
}

/// The same triangle in each format.
std::vector<std::pair<std::string, std::string>> files() {
  const std::string corners = floats({0, 0, 0, 1, 0, 0, 0, 2, 3});
  return {{"a.obj", "v 0 0 0\nv 1 0 0\nv 0 2 3\nf 1 2 3"},
          {"text.stl",
           "solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 2 "
           "3\nendloop\nendfacet\nendsolid"},
          {"binary.STL", "solid" + std::string(75, ' ') + GltfBuilder::bytes_of(1) +
                             floats({0, 0, 1}) + corners + std::string(2, '\0')},
          {"text.ply", ply_header("ascii") + "0 0 0\n1 0 0\n0 2 3\n3 0 1 2"},
          {"binary.ply", ply_header("binary_little_endian") + corners + "\3" +
                             GltfBuilder::bytes_of(0) + GltfBuilder::bytes_of(1) +
                             GltfBuilder::bytes_of(2)},
          {"a.glb", GltfBuilder().glb(R"({"mesh": 0})")},
          {"a.gltf", GltfBuilder().json(R"({"mesh": 0})", "a.bin")},
          {"a.fbx", fbx(100, 1)}};
}

class MeshFiles : public ::testing::Test {
 protected:
  MeshFiles() { static_cast<void>(folder_.write("a.bin", GltfBuilder().data())); }

  /// What `shoal check` says of a mesh.
  static std::string described(const std::filesystem::path& file, const std::string& keys = "") {
    const Scene scene = scene_of(fmt::format("[[obstacle]]\nfile = '{}'\n{}", file.string(), keys));
    return Simulation(scene, {.threads = 1}, api::native_host()).animator().describe_meshes().at(0);
  }
  std::string described(const std::string& name, const std::string& bytes,
                        const std::string& keys) {
    return described(folder_.write(name, bytes), keys);
  }
  std::string refused(const std::string& name, const std::string& bytes,
                      const std::string& keys = "") {
    return refusal([&] { described(name, bytes, keys); });
  }
  auto names_file(const std::string& name, const char* cause = "") {
    return AllOf(StartsWith((folder_ / name).string() + ": "), HasSubstr(cause),
                 HasSubstr("test.toml:2: "));
  }

  ScratchDir folder_;
};

TEST_F(MeshFiles, OpenInEachFormat) {
  for (const auto& [name, bytes] : files()) {
    EXPECT_THAT(described(name, bytes, ""), HasSubstr("x 0 to 1, y 0 to 2 and z 0 to 3 m")) << name;
  }
}

TEST_F(MeshFiles, OpenAsLessCarefulProgramsWriteThem) {
  const std::string facet = floats({0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 2, 3}) + std::string(2, '\0');
  std::string ply = files()[4].second;
  ply[ply_header("binary_little_endian").size()] =
      '\n';  // a denormal, whose first byte looks like a line end
  const std::vector<std::pair<std::string, std::string>> odd = {
      {"a.obj",
       "\xEF\xBB\xBFmtllib none.mtl\r\nv .0 -.0 +0\r\n\tv 1,0 0 \\\r\n0\r\nv 9 9 9\r\nv 0 2 3\r\nf "
       "1 2 -1"},
      {"a.stl",
       "SOLID\nFACET NORMAL -nan(ind) 0 0\nOUTER LOOP\nVERTEX 0 0 0\nVERTEX 1 0 0\nVERTEX 0 2 "
       "3\nENDLOOP\nENDFACET\nEND SOLID\n"},
      {"a.stl", std::string(84, '\0') + facet},
      {"a.ply", ply}};
  for (const auto& [name, bytes] : odd) {
    EXPECT_THAT(described(name, bytes, ""), HasSubstr(" to 1, y 0 to 2 and z 0 to 3 m")) << bytes;
  }
  EXPECT_THAT(refused("a.obj", "v -1.#IND00 0 0\nv 1 0 0\nv 0 2 3\nf 1 2 3\n"),
              names_file("a.obj", "-1.#IND00"));
}

TEST_F(MeshFiles, AreConvertedToMetersAndYUp) {
  const std::string obj = files()[0].second;
  EXPECT_THAT(described("a.obj", obj, "units = 'cm'\nup = 'z'"),
              HasSubstr("x 0 to 0.01, y 0 to 0.03 and z -0.02 to 0 m"));
  EXPECT_THAT(described("a.obj", obj, "units = 2\nup = 'x'"),
              HasSubstr("x -4 to 0, y 0 to 2 and z 0 to 6 m"));
  EXPECT_THAT(described("a.fbx", fbx(2.54, 2), ""),
              HasSubstr("x 0 to 0.0254, y 0 to 0.0762 and z -0.0508 to 0 m"));
  EXPECT_THAT(described("a.fbx", fbx(2.54, 2), "units = 'ft'\nup = 'y'"),
              HasSubstr("x 0 to 0.3048, y 0 to 0.6096"));
}

TEST_F(MeshFiles, AreScaledThenRotatedThenTranslated) {
  // (0, 2, 3) is scaled to (0, 4, 3), rotated about x to (0, -3, 4), and about y to (4, -3, 0).
  EXPECT_THAT(described("a.obj", files()[0].second,
                        "scale = [-1, 2, 1]\nrotation = [90, 90, 0]\nposition = [10, 20, 30]"),
              HasSubstr("x 10 to 14, y 17 to 20 and z 30 to 31 m"));
}

TEST_F(MeshFiles, KeepTheirNodesTransformsAndCanBeSelectedByNode) {
  const std::string glb = GltfBuilder().glb(R"({"children": [1, 2], "scale": [100, 100, 100]},
      {"name": "Near", "mesh": 0}, {"name": "Far", "mesh": 0, "translation": [5, 0, 0]})");
  EXPECT_THAT(described("a.glb", glb, ""), HasSubstr("2 triangles, within x 0 to 600,"));
  EXPECT_THAT(described("a.glb", glb, "node = 'Far'"), HasSubstr("x 500 to 600,"));
  EXPECT_THAT(refused("a.glb", glb, "node = 'Fra'"), names_file("a.glb", "\"Far\""));
}

TEST_F(MeshFiles, ThatAreMissingOrEmptyOrOfNoKnownFormatAreRefusedByName) {
  EXPECT_THAT(refusal([&] { described(folder_ / "none.obj"); }),
              names_file("none.obj", "cannot be read"));
  EXPECT_THAT(refused("a.blend", "BLENDER"), names_file("a.blend", "\".glb\""));
  EXPECT_THAT(refused("a.obj", "# nothing but lines\nv 0 0 0\nv 1 0 0\nl 1 2\n"),
              names_file("a.obj", "no triangles"));
  for (const auto& [name, bytes] : files())
    EXPECT_THAT(refused(name, ""), names_file(name, "is empty"));
}

TEST_F(MeshFiles, AreRefusedWithTheirTrueCause) {
  std::string old_fbx = fbx(100, 1);
  old_fbx.replace(old_fbx.find("7400"), 4, "6100");
  const std::string binary_fbx =
      std::string("Kaydara FBX Binary  \0\x1A\0", 23) + GltfBuilder::bytes_of(6100);
  for (const std::string& bytes : {old_fbx, binary_fbx}) {
    EXPECT_THAT(refused("a.fbx", bytes), names_file("a.fbx", "is FBX 6.1"));
  }
  EXPECT_THAT(refused("a.gltf", R"({"asset": {"version": "1.0"}})"),
              names_file("a.gltf", "as glTF 2.0"));
  EXPECT_THAT(refused("a.gltf", R"({"asset": {"version": "2.0"}, "nodes": 3})"),
              names_file("a.gltf", "\"nodes\" should be an array"));
  EXPECT_THAT(refused("a.gltf", GltfBuilder().json(R"({"mesh": 0})", "lost.bin")),
              names_file("a.gltf", "lost.bin is missing"));
  EXPECT_THAT(refused("a.glb", "version https://git-lfs.github.com/spec/v1\n"),
              names_file("a.glb", "git lfs pull"));
}

TEST_F(MeshFiles, DrawAWarningIfAnObjIsCutAtTheEndOfALine) {
  const auto warnings = [&](const char* faces) {
    const auto file =
        folder_.write("a.obj", fmt::format("v 0 0 0\nv 1 0 0\nv 0 2 3\nv 1 1 1\n{}", faces));
    return spawned(scene_of(fmt::format("[[species]]\n[[obstacle]]\nfile = '{}'", file.string())))
        ->warnings();
  };
  EXPECT_THAT(warnings("f 1 2 3\nf 2 3 4\n"), ElementsAre());
  EXPECT_THAT(warnings("f 1 2 3\nl 3 4\n"), ElementsAre());
  EXPECT_THAT(warnings("f 1 2 3\n"), ElementsAre(HasSubstr("no face uses 1 of its 4 vertices")));
}

TEST_F(MeshFiles, ThatAreTruncatedAnywhereAreRefusedByName) {
  for (const auto& [name, bytes] : files()) {
    for (std::size_t size = 1; size < bytes.size(); ++size) {
      ASSERT_THAT(refused(name, bytes.substr(0, size)), names_file(name)) << size;
    }
  }
  static_cast<void>(folder_.write("a.bin", GltfBuilder().data().substr(0, 20)));
  EXPECT_THAT(refused("a.gltf", files()[6].second), names_file("a.gltf"));
}

TEST_F(MeshFiles, WithNumbersThatAreNotFiniteAreRefusedByName) {
  for (auto [name, bytes] : files()) {
    const std::size_t in_binary = bytes.find(floats({2, 3}));
    const std::size_t in_text = std::min(bytes.find("0 2 3"), bytes.find("0,2,3"));
    if (in_binary != std::string::npos) bytes.replace(in_binary, 8, floats({NAN, INFINITY}));
    if (in_text != std::string::npos) bytes.replace(in_text, 1, "nan");
    if (name == "a.gltf") static_cast<void>(folder_.write("a.bin", floats(std::vector(9, NAN))));
    EXPECT_THAT(refused(name, bytes), names_file(name));
  }
}

TEST_F(MeshFiles, OfNothingButDegenerateTrianglesAreHarmless) {
  for (const char* obj :
       {"v 1 1 1\nv 1 1 1\nv 1 1 1\nf 1 2 3\n", "v -5 0 0\nv 0 0 0\nv 5 0 0\nf 1 2 3\nf 1 1 3\n"}) {
    const auto simulation = spawned(
        scene_of(fmt::format("species = [{{ max_speed = 8 }}]\nbehavior = [{{ type = 'seek' }}, {{ "
                             "type = 'avoid' }}]\nobstacle = [{{ file = '{}' }}]",
                             folder_.write("a.obj", obj).string())));
    for (const Vec3 position : after_steps(*simulation, 300).position)
      ASSERT_LT(length(to_vec3d(position)), 10);
  }
}

TEST_F(MeshFiles, InTheWrongUnitsDrawAWarning) {
  const auto warnings = [&](const char* keys) {
    const std::string file = folder_.write("a.obj", files()[0].second).string();
    return Simulation(
               scene_of(fmt::format("species = [{{}}]\n[[obstacle]]\nfile = '{}'\n{}", file, keys)),
               {}, api::native_host())
        .warnings();
  };
  EXPECT_THAT(warnings(""), ElementsAre());
  EXPECT_THAT(warnings("units = 'km'"), ElementsAre(HasSubstr("far larger than the world")));
  EXPECT_THAT(warnings("units = 'mm'"), ElementsAre(HasSubstr("far smaller than the world")));
  EXPECT_THAT(warnings("position = [11, 0, 0]"), ElementsAre(HasSubstr("outside the world")));
}

TEST_F(MeshFiles, FromOtherProgramsOpenWholeAndAreRefusedIfTruncated) {
  // The counts are those that trimesh reads.
  for (const auto& [name, triangles] : {std::pair{"common-3d-test-models/spot.obj", "5,856"},
                                        {"trimesh/torus.STL", "8,700"},
                                        {"trimesh/multibody.stl", "32"},
                                        {"trimesh/octagonal_pocket.ply", "3,262"},
                                        {"quaternius/Arch.glb", "4,484"},
                                        {"khronos-via-bevy/Fox.glb", "576"}}) {
    const std::filesystem::path file = test_data(name);
    if (file.empty()) GTEST_SKIP() << kNoTestData;
    EXPECT_THAT(described(file), HasSubstr(fmt::format("has {} triangles", triangles)));
    const std::string bytes = contents(file);
    for (const std::size_t fifths : {1, 2, 3, 4}) {
      EXPECT_THAT(refused(file.filename(), bytes.substr(0, bytes.size() * fifths / 5)),
                  names_file(file.filename()))
          << fifths;
    }
  }
}

}  // namespace
}  // namespace shoal::core::test
