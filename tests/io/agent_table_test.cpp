#include "api/native_host.hpp"
#include "io/points/agent_table_reader.hpp"
#include "run/outputs/frame_output.hpp"
#include "support/support.hpp"

namespace shoal::core::test {
namespace {

class AgentTable : public ::testing::Test {
 protected:
  Frame read(const std::string& bytes) {
    simulation_.start(io::read_agent_table(folder_.write("t.csv", bytes),
                                           simulation_.scene().world(), simulation_.model()));
    return after_steps(simulation_, 0);
  }

  ScratchDir folder_;
  Simulation simulation_{scene_of(R"(
    world.dimensions = 2
    species = [{ name = "cod", max_speed = 1e-3 }, { name = "魚, \"big\"; 1" }])"),
                         {},
                         api::native_host()};
};

TEST_F(AgentTable, NeedsOnlyPositions) {
  const Frame frame = read("x,y\n1,2\n3,4\n");
  EXPECT_THAT(frame.id, ElementsAre(0, 1));
  EXPECT_THAT(frame.species, ElementsAre(0, 0));
  EXPECT_THAT(frame.position, ElementsAre(Vec3{1, 2}, Vec3{3, 4}));
  EXPECT_THAT(frame.velocity, ElementsAre(Vec3{}, Vec3{}));
}

TEST_F(AgentTable, UsesTheLastFrameInIdOrder) {
  const Frame frame =
      read("frame,id,species,x,y,vy\n0,1,0,9,9,9\n1,4000000000,1,1,2,3\n1,7,cod,4,5,6\n");
  EXPECT_THAT(frame.id, ElementsAre(7, 4000000000));
  EXPECT_THAT(frame.species, ElementsAre(0, 1));
  EXPECT_THAT(frame.velocity, ElementsAre(Vec3{0, 6}, Vec3{0, 3}));
}

TEST_F(AgentTable, RoundTripsBitExactly) {
  simulation_.start();
  const Frame frame = after_steps(simulation_, 3);
  const std::uint64_t hash = simulation_.hash();
  run::write_frame(folder_ / "out.csv", io::kAgentTableFormat, frame,
                   {simulation_.model(), simulation_.workers()});
  read(contents(folder_ / "out.csv"));
  EXPECT_EQ(simulation_.hash(), hash);
}

TEST_F(AgentTable, OpensAsSpreadsheetsSaveIt) {
  for (const char* bytes :
       {"\xEF\xBB\xBFY,note,X\r\n-2,hi,1.5\r\n", "x;y\n1,5;-2\n", "x\ty\r1.5\t\u22122\r",
        "My \"swarm\"\n\n,,\n\"x\", \"y\",\n\n\"+1.5\", -2E0 ,\n,,\n", "sep=;\nx;y;z\n1.5;-2;7",
        "x,y,note\n1.5,-2,\"two\nlines\"\n"}) {
    EXPECT_THAT(read(bytes).position, ElementsAre(Vec3{1.5, -2})) << bytes;
  }
}

TEST_F(AgentTable, BadRowsAreReportedWithTheirLine) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", ":1: no row names the columns x and y"},
      {"1,2\n", ":1: no row names"},
      {"x,y,X\n", ":1: two columns"},
      {"x,y\n1,2\n\n1,nan\n", ":4: \"y\" cannot be \"nan\""},
      {"x,y\n1,2 m\n", ":2: \"y\" cannot be \"2 m\""},
      {"x,y\n1\n", ":2: this row has no \"y\""},
      {"x,y\n1,5,2,5\n", ":2: this row has 4 cells"},
      {"x,y\n\"1,234\",2\n", ":2: \"x\" cannot be \"1,234\""},
      {"x;y\n1,5;1.234\n", ":2: \"y\" cannot be \"1.234\""},
      {"x,y\n1,\"2\n", ":2: a quote is never closed"},
      {"x,y\n1,11\n", ":2: this agent is outside the walls"},
      {"x,y,vx\n1,1,1e30\n", ":2: \"vx\" cannot be 1e30"},
      {"id,x,y\n5,1,1\n5,2,2\n", ":3: id 5 is also on line 2"},
      {"id,x,y\n-1,1,1\n", ":2: \"id\" cannot be -1"},
      {"species,x,y\ncdo,1,1\n", ":2: the scene has no species \"cdo\"; did you mean \"cod\"?"},
      {"species,x,y\n2,1,1\n", ":2: \"species\" cannot be 2"}};
  for (const auto& bad : cases) {
    EXPECT_THAT(refusal([&] { read(bad.first); }), HasSubstr("t.csv" + bad.second));
  }
}

}  // namespace
}  // namespace shoal::core::test
