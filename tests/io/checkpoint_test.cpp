#include "io/checkpoint/checkpoint_file.hpp"

#include <cstring>

#include "core/base/hash.hpp"
#include "core/model/compile/compile.hpp"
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
  std::string intact_ = contents(fixture("checkpoint-v1.shoal"));
};

TEST_F(CheckpointFile, Version1OpensWithAllItsColumns) {
  Checkpoint checkpoint = io::read_checkpoint(fixture("checkpoint-v1.shoal"));
  EXPECT_EQ(checkpoint.state.step, 10);
  EXPECT_EQ(checkpoint.state.size(), 9);
  EXPECT_EQ(checkpoint.state.heading[2].size(), 9);
  EXPECT_EQ(checkpoint.state.smoothed[2].size(), 9);
  EXPECT_EQ(checkpoint.scene.behaviors().at(0).name(), "school");
  // As printed by the run that saved it.
  EXPECT_EQ(state_hash(checkpoint.state, ThreadPool()), 0x5b8406e6eeb329e7U);
}

TEST_F(CheckpointFile, Version1OpensWithItsOrientations) {
  const Checkpoint checkpoint = io::read_checkpoint(fixture("checkpoint-v1-posed.shoal"));
  Frame frame;
  capture(checkpoint.state, compile(checkpoint.scene), ThreadPool(), frame);
  // As written to a table by the run that saved it.
  EXPECT_EQ(frame.orientation.at(0), (Quat{-0.44980472F, -0.21425775F, 0.032720122F, 0.86642873F}));
  EXPECT_EQ(frame.phase.at(0), 0.08701107F);
}

TEST_F(CheckpointFile, Version2OpensWithItsAgesAndItsNextId) {
  const Checkpoint checkpoint = io::read_checkpoint(fixture("checkpoint-v2.shoal"));
  Frame frame;
  capture(checkpoint.state, compile(checkpoint.scene), ThreadPool(), frame);
  // Two were there at the start, and two were born in each of the first five of its seven steps.
  EXPECT_EQ(checkpoint.state.next_id, 12);
  EXPECT_THAT(frame.id, ElementsAre(8, 9, 10, 11));
  EXPECT_THAT(frame.scale, ElementsAre(0.25, 0.25, 0.5, 0.5));
  EXPECT_EQ(state_hash(checkpoint.state, ThreadPool()), 0xccedb1942c589ca0U);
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
  intact_[8] = 4;
  EXPECT_THAT(refusal_of(with_checksum(intact_)), HasSubstr("version 4; update Shoal"));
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
