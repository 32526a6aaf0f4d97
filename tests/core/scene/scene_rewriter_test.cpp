#include "core/scene/scene_rewriter.hpp"

#include "core/scene/builtin_scenes.hpp"
#include "core/scene/scene_writer.hpp"
#include "support/support.hpp"

namespace shoal::core::test {
namespace {

constexpr const char* kCommentedScene = R"(# A reef.
version = 1

[[species]]   # the prey
name = 'cod'
count = 1_000   # per the survey
spawn = { size = 4 }

# Hunters.
[[species]]
name = "shark # 1"
# Few are enough.
count = 2

[world]
size = [
  30,  # wide
  10, 10]
# The end.
)";

TEST(SceneRewriter, LeavesAnUneditedSceneAsItWasTyped) {
  EXPECT_EQ(rewrite_scene_text(scene_of(kCommentedScene)), kCommentedScene);
  for (const BuiltinScene& scene : builtin_scenes()) {
    EXPECT_EQ(rewrite_scene_text(scene_of(std::string(scene.toml))), scene.toml) << scene.name;
  }
}

TEST(SceneRewriter, KeepsTheCommentsOfEditedKeys) {
  Scene scene = scene_of(kCommentedScene, {"species.cod.count=5", "species.cod.spawn.speed=2",
                                           "world.size=8", "species.cod.name=hake", "time.fps=24"});
  scene.species()[1].reset(keys_of<SpeciesKeys>().count);
  EXPECT_EQ(rewrite_scene_text(scene), R"(# A reef.
version = 1

[[species]]   # the prey
name = "hake"
count = 5   # per the survey
spawn.size = 4
spawn.speed = 2

# Hunters.
[[species]]
name = "shark # 1"
# Few are enough.

[world]
# wide
size = 8

[time]
fps = 24
# The end.
)");
}

TEST(SceneRewriter, KeepsADefaultNameWhenAnEarlierTableIsRemoved) {
  Scene scene =
      scene_of("# Mine.\n[[target]]\n# First.\nposition = [1, 1, 1]\n[[target]] # Second.\n");
  scene.remove("target", "target", "test");
  EXPECT_EQ(rewrite_scene_text(scene),
            "version = 1\n\n# Mine.\n[[target]] # Second.\nname = \"target2\"\n");
}

TEST(SceneRewriter, KeepsTheCommentsAndValuesOfAnyLayout) {
  for (const char* text : {
           "# one\nworld.size = 5 # two\nspecies = [ # three\n  { model = 'fish' }, # four\n  "
           "{},\n]",
           "[world.agents] # one\nfile = 'a.csv' # two\n[[species]] # three\n[species.model] # "
           "four\nfile = 'fish'",
           "[[species]]\r\nmodel='fish' # one\r\n[species.spawn] # two\r\n# three\r\n[world] # "
           "four\r\n",
           "[[species]] # one\n[[behavior]]\ntype = 'spring' # two\n[behavior.stiffness] # three\n"
           "keys = [[0, 1], [1, 2]] # four\nease = 'smooth'\n",
           "[[species]] # one\n[[target]] # two\nposition.keys = [[0, 1, 1, 1], [1, 2, 2, 2]] # "
           "three\n"
           "position.ease = 'step' # four\n",
       }) {
    const Scene scene = scene_of(text, {"species.agent.model.length=2", "world.seed=4"});
    const std::string written = rewrite_scene_text(scene);
    EXPECT_EQ(unresolved_scene_toml(scene_of(written)), unresolved_scene_toml(scene)) << written;
    EXPECT_THAT(written, AllOf(HasSubstr("# one"), HasSubstr("# two"), HasSubstr("# three"),
                               HasSubstr("# four")));
    EXPECT_EQ(std::ranges::count(written, '#'), 4) << written;
  }
}

}  // namespace
}  // namespace shoal::core::test
