#include "run/run.hpp"

#include "io/checkpoint/checkpoint_file.hpp"
#include "shoal/error.hpp"
#include "support/support.hpp"

namespace shoal::core::test {
namespace {

class RunScene : public ::testing::Test {
 protected:
  /// Every output, under names that start with `stem`.
  [[nodiscard]] run::RunRequest request(const std::string& stem, std::int64_t steps) const {
    return {.scene = fixture("scene-v1.toml"),
            .overrides = {.assignments = {"species.*.count=20"}},
            .steps = steps,
            .out = {folder_ / (stem + ".csv"), folder_ / (stem + ".##.ply")},
            .final = folder_ / (stem + "-final.csv"),
            .measure = folder_ / (stem + "-measure.csv"),
            .checkpoint = folder_ / (stem + ".shoal")};
  }

  static run::RunObserver stop_after(std::int64_t steps) {
    return {.on_progress = [=](std::int64_t done, std::int64_t) { return done < steps; }};
  }

  std::vector<std::string> messages_of(const run::RunRequest& run) {
    std::vector<std::string> messages;
    run::run_scene(run, {.on_message = [&](const std::string& line) { messages.push_back(line); }});
    return messages;
  }

  ScratchDir folder_;
};

TEST_F(RunScene, StoppedAnywhereAndResumedWritesTheSameFiles) {
  const run::RunReport unbroken = run::run_scene(request("a", 30));
  EXPECT_EQ(unbroken.frames, 8);
  for (const std::int64_t stop :
       {2, 5, 17, 30}) {  // in the warm-up, at frame 0, between, at frame 6
    const std::string stem = "b" + std::to_string(stop);
    run::RunRequest run = request(stem, 30);
    EXPECT_TRUE(run::run_scene(run, stop_after(stop)).interrupted);
    EXPECT_FALSE(std::filesystem::exists(run.final));
    run.resume = run.checkpoint;
    EXPECT_THAT(messages_of(run), ElementsAre());
    for (const char* end :
         {".csv", ".00.ply", ".03.ply", ".07.ply", "-final.csv", "-measure.csv", ".shoal"}) {
      EXPECT_EQ(contents(folder_ / (stem + end)), contents(folder_ / (std::string("a") + end)))
          << stop << end;
    }
  }
}

TEST_F(RunScene, ResumesUnderTheGivenRulesAndListsWhatDiffers) {
  run::run_scene(request("a", 10));
  run::RunRequest run = request("b", 20);
  run.resume = folder_ / "a.shoal";
  run.overrides.assignments.emplace_back("behavior.school.cohesion=5");
  EXPECT_THAT(messages_of(run), ElementsAre(HasSubstr("behavior.school.cohesion: 0.8 -> 5"),
                                            HasSubstr("b.##.ply lacks frames 0 to 2")));
  run::run_scene(request("c", 20));
  EXPECT_NE(contents(folder_ / "b-final.csv"), contents(folder_ / "c-final.csv"));
}

TEST_F(RunScene, ResumesWithNoSceneOnAnotherBackEndAndKeepsTheTimeIfTheStepChanges) {
  run::run_scene(request("a", 10));
  const run::RunReport report = run::run_scene({.overrides = {.assignments = {"time.step=0.01"}},
                                                .options = {.backend = "reference"},
                                                .seconds = 0.3,
                                                .resume = folder_ / "a.shoal"});
  EXPECT_EQ(report.steps_run, 10);
  EXPECT_EQ(report.agents, 60);
}

TEST_F(RunScene, RefusesToResumeUnderAnIncompatibleScene) {
  run::run_scene(request("a", 10));
  const auto message = [&](const std::string& assignment, std::int64_t steps) {
    return refusal([&] {
      run::run_scene({.overrides = {.assignments = {assignment}},
                      .steps = steps,
                      .resume = folder_ / "a.shoal"});
    });
  };
  EXPECT_THAT(message("world.dimensions=2", 20), HasSubstr("cannot resume in 2D"));
  EXPECT_THAT(message("world.size=1", 20), HasSubstr("outside the scene's walls"));
  EXPECT_THAT(message("world.seed=7", 5), HasSubstr("at step 10, and the run ends at step 5"));
  EXPECT_THAT(
      refusal([&] { run::run_scene({.scene = "boids-3d", .resume = folder_ / "a.shoal"}); }),
      HasSubstr("species \"fish\", which the scene no longer has"));
}

TEST_F(RunScene, RefusesToContinueTheFilesOfAnotherRun) {
  run::run_scene(request("a", 10));
  const std::string table = contents(folder_ / "a.csv");
  const auto message = [&](const std::string& assignment, const std::string& out) {
    return refusal([&] {
      run::run_scene({.overrides = {.assignments = {assignment}},
                      .steps = 20,
                      .out = {folder_ / out},
                      .resume = folder_ / "a.shoal"});
    });
  };
  EXPECT_THAT(message("time.fps=12", "a.csv"), HasSubstr("time.fps or time.speed has changed"));
  EXPECT_THAT(message("time.speed=3", "a.##.ply"), HasSubstr("time.fps or time.speed has changed"));
  EXPECT_THAT(message("world.seed=7", "a-measure.csv"), HasSubstr("other columns"));
  EXPECT_EQ(message("time.fps=12", "new.csv"), "");
  EXPECT_EQ(contents(folder_ / "a.csv"), table);

  for (const auto& [stem, assignment] :
       {std::pair{"fewer", "species.*.count=5"}, {"slower", "time.fps=20"}}) {
    run::RunRequest other = request(stem, 10);
    other.overrides.assignments.emplace_back(assignment);
    run::run_scene(other);
  }
  EXPECT_THAT(message("world.seed=7", "fewer.csv"), HasSubstr("of another run"));
  EXPECT_THAT(message("world.seed=7", "slower.csv"), HasSubstr("of another run"));
}

TEST_F(RunScene, StoppedInTheWarmUpKeepsAnEarlierTableAndRemembersItsLength) {
  run::RunRequest run = request("a", 200);
  run.overrides.from = folder_.write("in.csv", "x,y,z\n0,0,0\n");
  const auto table = folder_.write("a.csv", "precious");
  run::run_scene(run, stop_after(2));
  EXPECT_EQ(contents(table), "precious");
  std::filesystem::remove(run.overrides.from);
  EXPECT_EQ(run::run_scene({.resume = run.checkpoint}).steps, 200);
  EXPECT_EQ(
      run::run_scene({.overrides = run.overrides, .steps = 9, .resume = run.checkpoint}).agents, 1);
}

TEST_F(RunScene, WarnsOfFramesLeftFromALongerRun) {
  run::run_scene(request("a", 30));
  EXPECT_THAT(messages_of(request("a", 10)),
              ElementsAre(HasSubstr("is further along"), HasSubstr("a.03.ply is left from")));
}

TEST_F(RunScene, NamesEveryFileOfASequenceThatItDidNotWrite) {
  run::run_scene(request("a", 30));
  run::RunRequest sparse = request("a", 30);
  sparse.exports.every = 2;
  EXPECT_THAT(messages_of(sparse),
              ElementsAre(AllOf(HasSubstr("a.01.ply is left from an earlier run, as are 3 more"),
                                HasSubstr("a.07.ply"))));
}

TEST_F(RunScene, NamesTheFramesThatAResumedSequenceLacks) {
  run::run_scene(request("a", 30));
  for (const char* name : {"a.01.ply", "a.02.ply", "a.05.ply"})
    std::filesystem::remove(folder_ / name);
  run::RunRequest run = request("a", 40);
  run.resume = run.checkpoint;
  EXPECT_THAT(messages_of(run), ElementsAre(HasSubstr("a.##.ply lacks frames 1 to 2, 5,")));
}

TEST_F(RunScene, DoesNotJoinItsFramesToThoseOfAnotherSeed) {
  run::run_scene(request("a", 10));
  run::RunRequest other = request("a", 10);
  other.overrides.seed = "99";
  other.checkpoint.clear();
  run::run_scene(other);
  for (const char* name : {"a.csv", "a.##.ply"}) {
    EXPECT_THAT(
        refusal([&] {
          run::run_scene({.steps = 20, .out = {folder_ / name}, .resume = folder_ / "a.shoal"});
        }),
        HasSubstr("of another run"));
  }
}

TEST_F(RunScene, DropsNoFrameThatItWillNotWriteAgain) {
  for (const std::string name : {"a.csv", "a.usda"}) {
    run::RunRequest run = request("a" + name, 10);
    run.out = {folder_ / name};
    run.measure.clear();
    run::run_scene(run);
    run.resume = std::exchange(run.checkpoint, folder_ / (name + "-later.shoal"));
    run.steps = 30;
    run::run_scene(run);
    const std::string whole = contents(folder_ / name);

    run.steps = 20;
    EXPECT_THAT(refusal([&] { run::run_scene(run); }),
                HasSubstr("has frames up to 7, and the run ends at frame 4"));
    run.steps = 30;
    EXPECT_TRUE(run::run_scene(run, stop_after(5)).interrupted);
    EXPECT_EQ(contents(folder_ / name), whole);
  }
}

TEST_F(RunScene, KeepsACheckpointThatIsFurtherAlong) {
  const auto run_to = [&](std::int64_t steps) {
    return messages_of(
        {.scene = fixture("mill.toml"), .steps = steps, .checkpoint = folder_ / "a.shoal"});
  };
  const auto step_of = [&](const char* name) {
    return io::read_checkpoint(folder_ / name).state.step;
  };
  run_to(9);
  EXPECT_THAT(run_to(5),
              ElementsAre(AllOf(HasSubstr("further along"), HasSubstr("a.shoal.1.shoal"))));
  run_to(2);
  EXPECT_THAT(run_to(2), ElementsAre());
  EXPECT_THAT(run_to(3), ElementsAre());
  EXPECT_THAT(folder_.names(), ElementsAre("a.shoal", "a.shoal.1.shoal", "a.shoal.2.shoal"));
  EXPECT_THAT(
      (std::array{step_of("a.shoal"), step_of("a.shoal.1.shoal"), step_of("a.shoal.2.shoal")}),
      ElementsAre(3, 9, 5));
}

TEST_F(RunScene, SavesCheckpointsOnTheWay) {
  run::RunRequest run = request("a", 10);
  run.checkpoint_interval = 0;
  std::vector<std::int64_t> saved;
  run::run_scene(run, {.on_progress = [&](std::int64_t done, std::int64_t) {
                   if (done == 8 || done == 12)
                     saved.push_back(io::read_checkpoint(run.checkpoint).state.step);
                   return true;
                 }});
  EXPECT_THAT(saved, ElementsAre(2, 6));  // a step behind, after five of warm-up
}

TEST_F(RunScene, NeverWritesOverAnInputOrOneOutputOverAnother) {
  const auto table = folder_.write("in.07.csv", "x,y,z\n0,0,0\n");
  std::filesystem::create_symlink(table, folder_ / "link.csv");
  const auto message = [&](const std::vector<std::filesystem::path>& out) {
    return refusal([&] {
      run::run_scene({.scene = "boids-3d", .overrides = {.from = table}, .steps = 1, .out = out});
    });
  };
  EXPECT_THAT(message({table}), HasSubstr("would overwrite the input"));
  EXPECT_THAT(message({folder_ / "link.csv"}), HasSubstr("would overwrite the input"));
  EXPECT_THAT(message({folder_ / "in.##.csv"}), HasSubstr("would overwrite the input"));
  EXPECT_THAT(message({folder_ / "o.csv", folder_ / "./o.csv"}), HasSubstr("two outputs"));
  EXPECT_THAT(message({folder_ / "o#.csv", folder_ / "o3.csv"}), HasSubstr("two outputs"));
  EXPECT_THAT(message({folder_ / "o#.csv", folder_ / "o##.csv"}), HasSubstr("two outputs"));
  EXPECT_THAT(folder_.names(), ElementsAre("in.07.csv", "link.csv"));
}

TEST_F(RunScene, KeepsTheFramesBeforeADivergence) {
  const auto scene = folder_.write("s.toml", R"(
    world.boundary = "open"
    time = { step = 1, fps = 1 }
    species = [{ count = 1 }]
    behavior = [{ type = "spring", stiffness = 1e6 }])");
  EXPECT_THROW(run::run_scene({.scene = scene, .out = {folder_ / "o.csv"}}), Error);
  EXPECT_THAT(contents(folder_ / "o.csv"), HasSubstr("\n2,2,0,agent,"));
}

}  // namespace
}  // namespace shoal::core::test
