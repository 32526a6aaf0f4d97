#include "io/checkpoint/checkpoint_file.hpp"

#include <cstring>
#include <map>

#include "api/native_host.hpp"
#include "core/base/hash.hpp"
#include "support/support.hpp"

namespace shoal::core::test {
namespace {

class CheckpointFile : public ::testing::Test {
 protected:
  std::string refusal_of(const std::string& bytes) {
    return refusal([&] { io::read_checkpoint(folder_.write("bad.shoal", bytes)); });
  }
  /// Recomputes the checksum, as a later release or another program would.
  static std::string with_checksum(std::string bytes) {
    Hasher hasher;
    hasher.add(bytes.data(), bytes.size() - 8);
    const std::uint64_t checksum = hasher.value();
    std::memcpy(&bytes[bytes.size() - 8], &checksum, 8);
    return bytes;
  }

  ScratchDir folder_;
  std::string intact_ = contents(fixture("checkpoint-v3-columns.shoal"));
};

TEST_F(CheckpointFile, Versions1And2AreRefusedByName) {
  EXPECT_THAT(refusal_of(contents(fixture("checkpoint-v1.shoal"))), HasSubstr("has version 1,"));
  EXPECT_THAT(refusal_of(contents(fixture("checkpoint-v2.shoal"))), HasSubstr("has version 2,"));
}

// The expected values are those that release 0.1.0 printed, when it saved the files.
TEST_F(CheckpointFile, Version3ResumesWithEveryColumn) {
  Checkpoint checkpoint = io::read_checkpoint(fixture("checkpoint-v3-columns.shoal"));
  std::size_t stored = 0;
  for_each_array([&](const ArrayInfo&, const auto& array) { stored += array.size(); },
                 checkpoint.state);
  EXPECT_EQ(stored, 12 * 22);
  Simulation simulation(checkpoint.scene, {}, api::native_host());
  simulation.restore(checkpoint, 0, "fixture");
  EXPECT_EQ(simulation.hash(), 0x1c1d62eb53aa050dU);

  // The last agent, as a separate decoder of the documented format reads it.
  const std::map<std::string, float> expected = {
      {"id", 11},           {"species", 0},       {"x", -0.26499227F},  {"y", -1.7520543F},
      {"z", 0.086131535F},  {"vx", -0.9919456F},  {"vy", -1.519696F},   {"vz", -0.8405757F},
      {"hx", -0.49597287F}, {"hy", -0.7598481F},  {"hz", -0.4202879F},  {"ax", 0.0F},
      {"ay", 0.0F},         {"az", 0.0F},         {"qx", -0.17943086F}, {"qy", 0.8233763F},
      {"qz", -0.37784454F}, {"qw", -0.38352257F}, {"sway", 0.6234436F}, {"phase", 0.5617567F},
      {"birth", 0},         {"bank", 1.6571898F}};
  std::map<std::string, float> found;
  for_each_array(
      [&](const ArrayInfo& info, const auto& array) {
        if (!array.empty()) found[info.stored_as()] = static_cast<float>(array[11]);
      },
      simulation.state());
  EXPECT_EQ(found, expected);

  const Frame frame = after_steps(simulation, 30);
  EXPECT_EQ(frame.scale.at(0), 0.9230377F);
}

TEST_F(CheckpointFile, Version3OpensBetweenTwoSteps) {
  Checkpoint checkpoint = io::read_checkpoint(fixture("checkpoint-v3-python.shoal"));
  Simulation simulation(checkpoint.scene, {}, api::native_host(), checkpoint.chunks);
  simulation.restore(checkpoint, 0, "fixture");
  EXPECT_EQ(simulation.clock().time(), 0.25);
  EXPECT_THAT(simulation.clock().frame().position, ElementsAre(Vec3{0, 2.662F, 0}));
}

TEST_F(CheckpointFile, Version3OpensWithItsChunks) {
  Checkpoint checkpoint = io::read_checkpoint(fixture("checkpoint-v3.shoal"));
  EXPECT_EQ(state_hash(checkpoint.state, ThreadPool()), 0xd316c8175dda0c05U);
  EXPECT_EQ(checkpoint.chunks.at("selection"), "0.01 z 1001 0 1;");
}

TEST_F(CheckpointFile, EveryTruncationAndEveryFlippedByteIsRefused) {
  for (const std::string& intact : {intact_, contents(fixture("checkpoint-v3.shoal"))}) {
    for (std::size_t at = 0; at < intact.size(); ++at) {
      ASSERT_THAT(refusal_of(intact.substr(0, at)), HasSubstr("damaged")) << at;
      std::string flipped = intact;
      flipped[at] = static_cast<char>(flipped[at] ^ 0x10);
      ASSERT_THAT(refusal_of(flipped), HasSubstr("damaged")) << at;
    }
  }
}

TEST_F(CheckpointFile, OneFromALaterReleaseSaysSo) {
  intact_[8] = 5;
  EXPECT_THAT(refusal_of(with_checksum(intact_)),
              HasSubstr("version 5, and this release reads versions 3 and 4; update Shoal"));
}

TEST_F(CheckpointFile, NonsenseUnderAGoodChecksumIsRefused) {
  const auto column = [&](const std::string& name) {
    return intact_.rfind(name + std::string(8 - name.size(), '\0')) + 8;
  };
  const std::size_t agents = 24;
  const std::size_t scene_size = 32;
  for (const std::size_t at : {agents, agents + 4, scene_size + 4, column("id"), column("species"),
                               column("vy"), column("hz") - 8}) {
    std::string bad = intact_;
    bad.replace(at, 4, "\xFF\xFF\xFF\x7F");
    EXPECT_THAT(refusal_of(with_checksum(bad)), HasSubstr("damaged")) << at;
  }
}

}  // namespace
}  // namespace shoal::core::test
