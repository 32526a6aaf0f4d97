#include "api/native_host.hpp"
#include "io/points/agent_table_reader.hpp"
#include "run/outputs/frame_output.hpp"
#include "support/support.hpp"

namespace shoal::core::test {
namespace {

class AgentTable : public ::testing::Test {
 protected:
  Frame read(const std::string& bytes, const std::vector<std::string>& assignments = {}) {
    const Table world = scene_of("", assignments).world();
    AgentFile file =
        io::read_agent_table(folder_.write("t.csv", bytes), world, simulation_.model());
    warnings_ = file.warnings;
    simulation_.start(std::move(file.state));
    return after_steps(simulation_, 0);
  }

  std::vector<std::string> warnings_;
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

TEST_F(AgentTable, OpensAsTrackersSaveIt) {
  for (const char* bytes : {
           "LABEL,ID,TRACK_ID,POSITION_X,POSITION_Y,FRAME\nLabel,Spot ID,Track ID,X,Y,Frame\n"
           ",,,(pixel),(pixel),\nID1,1,0,9,9,0\nID2,2,1,9,9,0\nID3,3,0,1.5,2,1\nID4,4,1,3,4,1\n",
           "frame,X (cm),Y (cm),frame\n0.000,9,9,0.000\n1.000,1.5,2,1.000\n1.000,3,4,1.000\n",
           "frame,id,x,y\n0,1,9,9\n0,2,NA,NA\n1,1,1.5,2\n1,2,3,4\n",
           "frame,id,x,y\n1,1,1.5,2\n1,2,3,4\n2,1,NaN,NaN\n2,2,,\n",
           "time,track,x,y\n0,a,9,9\n0.5,a,1.5,2\n0,b,9,9\n0.5,b,3,4\n",
           "timestamp,x,y\n2024-05-01 09:59:59,9,9\n2024-05-01 10:00:00,1.5,2\n2024-05-01 "
           "10:00:00,3,4\n",
           "//X,Y,Z\n1.5,2,0\n3,4,0\n",
           "# x [m] y [m]\n 1.5   2\n# lost for a while\n 3   4\n",
           "Temp\xE9rature 20\xB0\nx_m;y_m;note\n1,5;2;\xE9t\xE9\n3;4\n",
       }) {
    EXPECT_THAT(read(bytes).position, ElementsAre(Vec3{1.5, 2}, Vec3{3, 4})) << bytes;
  }
}

TEST_F(AgentTable, NumbersIdsThatAreText) {
  EXPECT_THAT(read("id,x,y\nb,1,1\na,2,2\n").id, ElementsAre(0, 1));
  const Frame mixed = read("id,x,y\n982000123456789,1,1\n7,2,2\n");
  EXPECT_THAT(mixed.id, ElementsAre(7, 8));
  EXPECT_THAT(mixed.position, ElementsAre(Vec3{2, 2}, Vec3{1, 1}));
}

TEST_F(AgentTable, TakesTheUsersNamesForItsColumns) {
  const std::string table = "east,north,x,tag,time,u (m/s)\n1,2,9,5,0,6\n3,4,9,4,1,7\n";
  const Frame frame = read(
      table,
      {R"(world.agents.columns={ x = "East", y = "north", vx = "u", id = "tag", time = "" })"});
  EXPECT_THAT(frame.id, ElementsAre(4, 5));
  EXPECT_THAT(frame.position, ElementsAre(Vec3{3, 4}, Vec3{1, 2}));
  EXPECT_THAT(frame.velocity, ElementsAre(Vec3{7, 0}, Vec3{6, 0}));
  EXPECT_THAT(refusal([&] { read(table, {"world.agents.columns.y=nort"}); }),
              HasSubstr(R"(t.csv:1: there is no column "nort" for "y"; did you mean "north"?)"));
}

TEST_F(AgentTable, SaysWhatItLeftOutOrCouldNotConvert) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"x,y\n", "t.csv: this has no agents"},
      {"x,y\n1,2\nNA,NA\n", "t.csv:3: left out 1 row with no position"},
      {"x,y,vx\n1,2,NA\n", "t.csv:2: a missing velocity is read as 0"},
      {"x,y\ncm,cm\n1,2\n", "t.csv:1: the positions are in \"cm\""},
      {"x,y,vx (km/h)\n1,2,3\n", "t.csv:1: the velocities are in \"km/h\""},
      {"frame,x,y\n0,1,1\n0,2,2\n1,1,1\n", "the last frame has only 1 agent"},
      {"t,id,x,y\n0.1,a,1,1\n0.2,b,2,2\n", "the last time has only 1 agent"},
      {"frame,time,id,species,x,y,z,vx,vy,vz\n0,0,0,cod,1,2,0,3,4,0", "may be cut short"}};
  for (const auto& [bytes, warning] : cases) {
    read(bytes);
    EXPECT_THAT(warnings_, ElementsAre(HasSubstr(warning))) << bytes;
  }
  EXPECT_THAT(read("x (cm),y (cm),vx (cm/s)\n150,200,50\n", {"world.agents.units=cm"}).position,
              ElementsAre(Vec3{1.5, 2}));
  EXPECT_THAT(warnings_, ElementsAre());
}

TEST_F(AgentTable, NoCutWithinTheLastFrameGoesUnnoticed) {
  const std::string first =
      "frame,time,id,species,x,y,z,vx,vy,vz\n0,0,0,cod,1,1,0,1,1,0\n0,0,1,cod,2,2,0,1,1,0\n";
  const std::string whole = first + "1,1,0,cod,3,3,0,1,1,0.25\n1,1,1,cod,4,4,0,1,1,0.25\n";
  for (std::size_t size = first.size() + 1; size < whole.size(); ++size) {
    EXPECT_TRUE(!refusal([&] { read(whole.substr(0, size)); }).empty() || !warnings_.empty())
        << size;
  }
  EXPECT_THAT(refusal([&] { read(first + "1,1,0,cod,3,3,0,1,1,0.2"); }),
              HasSubstr("t.csv:4: the file is cut short, with 1 of 2 agents"));
}

TEST_F(AgentTable, BadRowsAreReportedWithTheirLine) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", ":1: no row names the columns x and y"},
      {"1,2\n", ":1: no row names"},
      {"x,y,X\n1,2,1\n1,2,3\n", ":3: two columns"},
      {"x,y\n1,2\n\n1,two\n", ":4: \"y\" cannot be \"two\""},
      {"x,y\n1,\n", ":2: this row has no \"y\""},
      {"x,y\n1 m,2 m\n", ":2: \"x\" cannot be \"1 m\""},
      {"x,y\n1,2\xA0\n", ":2: \"y\" cannot be \"2\xA0\"; this is not UTF-8"},
      {"x (cm),y (m)\n1,2\n", ":1: the positions are in both \"cm\" and \"m\""},
      {"x y z\n1 2\n", ":2: this row has 2 cells"},
      {"time,x,y\n1/2/24,1,2\n", ":2: \"time\" cannot be \"1/2/24\""},
      {"x,y\n1,2 m\n", ":2: \"y\" cannot be \"2 m\""},
      {"x,y\n1\n", ":2: this row has no \"y\""},
      {"x,y\n1,5,2,5\n", ":2: this row has 4 cells"},
      {"x,y\n\"1,234\",2\n", ":2: \"x\" cannot be \"1,234\""},
      {"x;y\n1,5;1.234\n", ":2: \"y\" cannot be \"1.234\""},
      {"x,y\n1,\"2\n", ":2: a quote is never closed"},
      {"x,y\n1,11\n", ":2: this agent is outside the walls"},
      {"x,y,vx\n1,1,1e30\n", ":2: \"vx\" cannot be 1e30"},
      {"id,x,y\n5,1,1\n5,2,2\n", ":3: id 5 is also on line 2"},
      {"id,x,y\na,1,1\na,2,2\n", ":3: id \"a\" is also on line 2"},
      {"species,x,y\ncdo,1,1\n", ":2: the scene has no species \"cdo\"; did you mean \"cod\"?"},
      {"species,x,y\n2,1,1\n", ":2: \"species\" cannot be 2"}};
  for (const auto& bad : cases) {
    EXPECT_THAT(refusal([&] { read(bad.first); }), HasSubstr("t.csv" + bad.second));
  }
}

}  // namespace
}  // namespace shoal::core::test
