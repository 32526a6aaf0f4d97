#include "io/scene_file.hpp"
#include "core/model/compile/compile.hpp"
#include "core/scene/builtin_scenes.hpp"
#include "core/scene/scene_reader.hpp"
#include "core/scene/scene_writer.hpp"
#include "support/support.hpp"

namespace shoal::core::test {
namespace {

TEST(SceneFile, BadInputGetsItsLineItsCauseAndARemedy) {
  struct Case {
    std::string toml;
    int line;
    std::string words;
  };
  const std::string life = "[[species]]\nkinds = 2\n[[behavior]]\ntype = 'life'\n";
  const std::vector<Case> cases = {
      {"[world]\nsize = = 3", 2, "not valid TOML; fix it near column 8"},
      {"version = 2", 1, "update Shoal"},
      {"\n[wrold]", 2, "did you mean \"world\"?"},
      {"seed = 1", 1, "put [world] above"},
      {"[species]", 1, "as [[species]]"},
      {"[[world]]", 1, "as [world]"},
      {"[world]\nsise = 3", 2, "unknown key \"sise\" in [world]; did you mean \"size\"?"},
      {"[world]\nsize = 'big'", 2, "use a number or [x, y, z]"},
      {"[world]\nsize = [1, 2]", 2, "the world is 3D"},
      {"[world]\nsize = [1, 0, 1]", 2, "cannot hold 0"},
      {"[world]\nsize = 1979-05-27", 2, "cannot hold a date"},

      {"[world]\nboundary = 'warp'", 2, "did you mean \"wrap\"?"},
      {"[world]\ndimensions = 4", 2, "from 2 to 3"},
      {"[time]\nstep = nan", 2, "cannot be nan"},
      {"[time]\nstep = 0", 2, "cannot be 0"},
      {"[time]\nduration = inf", 2, "cannot be inf"},
      {"[[species]]\ncount = 1.5", 2, "use a whole number"},
      {"[[species]]\nradius = -1", 2,
       "\"radius\" in species \"agent\" cannot be -1; use a number from 0"},
      {"[[species]]\ndrag = [2, 1]", 2, "[low, high]"},
      {"[[species]]\nmin_speed = 3\nmax_speed = 2", 2, "more than \"max_speed\""},
      {"[[species]]\ncolor = 'blue'", 2, "#4fa3d1"},
      {"[[species]]\nspawn = 'ball'", 2, "use a table"},
      {"[[species]]\nspawn = { shap = 'ball' }", 2, "did you mean \"spawn.shape\"?"},
      {"[[species]]\nspawn.direction = [0, 0, 0]", 2, "has no length"},
      {"[[species]]\nname = '=cmd()'", 2, "cannot be \"=cmd()\""},
      {"[[species]]\nname = \"two\\nlines\"", 2, "cannot be \"two\\u000alines\""},
      {"[[species]]\nname = 'a'\n[[species]]\nname = 'a'", 4, "used twice"},
      {"[[species]]\nname = 'a1'\n[[species]]\nname = 'a'\nkinds = 2", 5,
       "second species named \"a1\""},
      {"[[species]]\nkinds = 1000\n[[species]]\nname = 'b'\nkinds = 25", 5,
       "more than 1024 species"},
      {"[[species]]\ncount = 2e9\n[[species]]\ncount = 1", 4, "2,000,000,000 agents"},
      {"[[behavior]]\nradius = 1", 1, "needs a \"type\""},
      {"[[behavior]]\ntype = 'flok'", 2, "did you mean \"flock\"?"},
      {"[[species]]\n[[behavior]]\ntype = 'flock'", 3, "no \"max_speed\""},
      {life + "radius = -1", 5, "cannot be -1"},
      {life + "radius = 0", 5, "cannot be 0"},
      {life + "matrix = [[1, 2]]", 5, "give it 2"},
      {life + "matrix = [[1, 2], [3]]", 5, "in row 2; give it 2"},
      {life + "matrix = [1, 2]", 5, "rows of numbers"},
      {life + "matrix = [[1, 2], [3, nan]]", 5, "cannot hold nan"},
      {life + "with = []", 5, "is empty"},
      {"[time]\nstep = 1e-9\nwarmup = 1e9", 3, "more than 1e+15 steps"},
      {life + "peak = 0.2", 5, "inside the core"},
      {life + "species = ['agnet1']", 5, "did you mean \"agent1\"?"},
      {life + "with = ['agent', 'agent2']", 5, "twice"},
      {life + "enabled = false\ncore = [[0.1]]", 6, "give it 2"},
      {"[[obstacle]]\nshape = 'cube'", 2, "unknown obstacle shape"},
      {"[[obstacle]]\nshape = 'box'\nradius = 1", 3, "unknown key \"radius\" in obstacle \"box\""},
      {"[[obstacle]]\nrotation = [1, 2]", 2, "has two numbers"},
      {"[[obstacle]]\nposition.keys = [[0, 1, 2]]", 2, "has two numbers"},
      {"[[obstacle]]\nunits = 'cubits'", 2, "\"cm\""},
      {"[[obstacle]]\nshape = 'plane'\nsize = 1\ncontains = true", 4, "no inside"},
      {"[[obstacle]]\nshape = 'terrain'\nlevel.keys = [[0, 1]]", 3, "cannot be keyframed"},
      {"a = " + std::string(1000, '['), 1, "not valid TOML"},
  };
  for (const Case& bad : cases) {
    EXPECT_THAT(refusal([&] { compile(scene_of(bad.toml)); }),
                AllOf(::testing::StartsWith("test.toml:" + std::to_string(bad.line) + ": "),
                      HasSubstr(bad.words)));
  }
}

TEST(SceneFile, DeeplyNestedKeysAreRefusedAndDotsElsewhereAreNot) {
  std::string key = "a";
  for (int i = 0; i < 200000; ++i) key += ".a";
  EXPECT_THAT(refusal([&] { scene_of(key + " = 1"); }), HasSubstr("nest"));
  EXPECT_EQ(refusal([&] { scene_of("# " + key); }), "");
}

TEST(SceneFile, EveryTruncationIsReadOrRefused) {
  const std::string whole = contents(fixture("scene-v1.toml"));
  std::size_t refused = 0;
  for (std::size_t size = 0; size < whole.size(); ++size) {
    refused += refusal([&] { compile(scene_of(whole.substr(0, size))); }).empty() ? 0 : 1;
  }
  EXPECT_GT(refused, whole.size() / 2);
}

TEST(SceneFile, SavingLoadingAndSavingGivesTheSameFileAndRun) {
  std::vector<Scene> scenes = {io::read_scene(fixture("scene-v1.toml")),
                               io::read_scene(fixture("scene-v1-set.toml")),
                               io::read_scene(fixture("scene-v1-look.toml")),
                               scene_of(R"(species = [{ name = "魚, \"x\"", drag = 1e-7 }])")};
  for (const BuiltinScene& builtin : builtin_scenes())
    scenes.push_back(parse_scene(builtin.toml, "b"));
  for (Scene& scene : scenes) {
    for (Table& species : scene.species()) {
      if (!keys_of<SpeciesKeys>().is_hero(species)) species.set("count", 40, "test");
    }
    const std::string saved = scene_to_toml(scene);
    EXPECT_EQ(scene_to_toml(scene_of(saved)), saved);
    EXPECT_THAT(saved, ::testing::Not(HasSubstr("matrix = \"")));
    EXPECT_EQ(after_steps(*spawned(scene_of(saved)), 5).position,
              after_steps(*spawned(scene), 5).position);
  }
}

TEST(SceneFile, IsSavedWithAbsolutePathsToItsModelsAndSkies) {
  const std::string saved = scene_to_toml(io::read_scene(fixture("scene-v1-look.toml")));
  EXPECT_THAT(saved,
              AllOf(HasSubstr(fixture("heron.glb").string()), HasSubstr(fixture("nz.png").string()),
                    HasSubstr("model.file = \"shark\"")));
}

TEST(SceneFile, IsUtf8WithAnyLineEndsAndMayHaveAByteOrderMark) {
  const ScratchDir folder;
  const auto name_in = [&](const std::string& bytes) {
    return io::read_scene(folder.write("s.toml", bytes)).species().at(0).name();
  };
  const std::string latin = "[[species]]\r\nname = 'r\xE9'\r\n";
  std::string wide = "\xFF\xFE";
  for (const char c : latin) wide += {c, '\0'};
  EXPECT_EQ(name_in("\xEF\xBB\xBF[[species]]\rname = 'ré'"), "ré");
  for (const std::string& bytes : {latin, wide, std::string("PK\3\4\0\0", 6)})
    EXPECT_THAT(refusal([&] { name_in(bytes); }), HasSubstr("save the file as UTF-8"));
}

TEST(SceneFile, BuiltInScenesAreValidAndGiveNoWarning) {
  ASSERT_GE(builtin_scenes().size(), 12);
  for (const BuiltinScene& builtin : builtin_scenes()) {
    EXPECT_TRUE(builtin.toml.starts_with("# ")) << builtin.name;
    EXPECT_THAT(compile(parse_scene(builtin.toml, std::string(builtin.name))).warnings,
                ElementsAre());
  }
}

}  // namespace
}  // namespace shoal::core::test
