// The C API's own duties: refusing bad arguments, filling buffers, and running on the host's
// threads.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <atomic>
#include <cmath>
#include <functional>
#include <random>
#include <set>
#include <thread>

#include "shoal/shoal.h"

namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Bytes = std::vector<char>;
using Float3 = std::array<float, 3>;

constexpr const char* kScene = R"(
  world = { size = 10, boundary = "wrap" }
  attribute = [{ name = "mood" }]
  species = [{ name = "fish", count = 60, model = "fish", min_speed = 1, max_speed = 3, lifespan = [1, 9] },
             { name = "shark", count = 3, max_speed = 5 }]
  target = [{ name = "lure" }]
  obstacle = [{ name = "rock", position = [3, 0, 0] }]
  emitter = [{ species = "fish", rate = 40 }]
  behavior = [{ type = "flock", species = "fish" }, { type = "seek", target = "lure" },
              { type = "seek", name = "hunt", species = "shark", target = "fish", catch_radius = 0.5 }])";
constexpr const char* kOtherScene =
    "world.dimensions = 2\nspecies = [{ name = 'fish', count = 9 }]";
constexpr Float3 kZero{};
constexpr Float3 kNan{0, NAN, 0};

Bytes snapshot_of(const shoal_simulation* simulation) {
  size_t size = 0;
  EXPECT_EQ(shoal_snapshot(simulation, nullptr, 0, &size), SHOAL_SHORT_BUFFER);
  Bytes bytes(size);
  EXPECT_EQ(shoal_snapshot(simulation, bytes.data(), bytes.size(), &size), SHOAL_OK);
  return bytes;
}

std::vector<uint32_t> ids_of(const shoal_simulation* simulation) {
  shoal_info info{};
  EXPECT_EQ(shoal_get_info(simulation, &info), SHOAL_OK);
  std::vector<uint32_t> ids(info.agents);
  EXPECT_EQ(shoal_read(simulation, "id", nullptr, 0, ids.data(), 4 * ids.size()), SHOAL_OK);
  return ids;
}

class CApi : public ::testing::Test {
 protected:
  void SetUp() override {
    const shoal_options options{.threads = 1};
    ASSERT_EQ(shoal_create(kScene, &options, &sim_), SHOAL_OK) << shoal_last_error();
    ASSERT_EQ(shoal_record_events(sim_, SHOAL_ALL_EVENTS), SHOAL_OK);
  }
  void TearDown() override { shoal_destroy(sim_); }

  /// Remembers the state, which `expect_refused` compares with.
  void mark() { marked_ = snapshot_of(sim_); }
  void expect_refused(shoal_status status, const char* cause,
                      shoal_status expected = SHOAL_BAD_INPUT) const {
    EXPECT_EQ(status, expected) << cause;
    EXPECT_THAT(shoal_last_error(), HasSubstr(cause));
    EXPECT_TRUE(snapshot_of(sim_) == marked_) << cause;
  }

  shoal_simulation* sim_ = nullptr;
  size_t count_ = 0;

 private:
  Bytes marked_;
};

TEST_F(CApi, RefusesNullPointers) {
  mark();
  const uint32_t id = 0;
  shoal_simulation* made = sim_;
  expect_refused(shoal_create(nullptr, nullptr, &made), "shoal_create: toml is NULL");
  EXPECT_EQ(made, nullptr);
  expect_refused(shoal_create(kScene, nullptr, nullptr), "simulation is NULL");
  expect_refused(shoal_step(nullptr, 1), "shoal_step: simulation is NULL");
  expect_refused(shoal_set(sim_, "world.seed", nullptr), "value is NULL");
  expect_refused(shoal_move_obstacle(sim_, "rock", nullptr, nullptr), "position is NULL");
  expect_refused(shoal_spawn_at(sim_, "fish", 1, nullptr, nullptr, nullptr), "positions is NULL");
  expect_refused(shoal_remove(sim_, nullptr, 1), "ids is NULL");
  expect_refused(shoal_write(sim_, "mood", &id, 1, nullptr), "values is NULL");
  expect_refused(shoal_read(sim_, "id", &id, 1, nullptr, 4), "out is NULL");
  expect_refused(shoal_take_events(sim_, nullptr, 0, nullptr), "count is NULL");
  expect_refused(shoal_write_instances(sim_, nullptr, nullptr, 99, &count_), "out is NULL");
  expect_refused(shoal_restore(sim_, nullptr, 99), "snapshot is NULL");
  expect_refused(shoal_schema(nullptr), "NULL");
  expect_refused(shoal_assets_add_points(nullptr, "a", kZero.data(), 1), "assets is NULL");
  EXPECT_EQ(shoal_state_hash(nullptr), 0);
  shoal_destroy(nullptr);
}

TEST_F(CApi, RefusesBadNumbersAndBrokenScenes) {
  mark();
  const uint32_t id = 0;
  shoal_hit hit{};
  expect_refused(shoal_advance(sim_, NAN), "nan");
  expect_refused(shoal_step(sim_, -1), "-1 steps");
  expect_refused(shoal_write(sim_, "velocity", &id, 1, kNan.data()), "finite");
  expect_refused(shoal_write(sim_, "mood", &id, 1, &kNan[1]), "finite");
  expect_refused(shoal_write(sim_, "position", &id, 1, Float3{3, 0, 0}.data()), "solid side");
  expect_refused(shoal_accelerate(sim_, &id, 1, kZero.data(), NAN), "nan seconds");
  expect_refused(shoal_teleport_obstacle(sim_, "rock", kNan.data(), nullptr), "finite");
  expect_refused(shoal_query_ball(sim_, kZero.data(), NAN, nullptr, nullptr, 0, &count_), "radius");
  expect_refused(shoal_raycast(sim_, kZero.data(), kZero.data(), 1, SHOAL_HIT_AGENT, nullptr, &hit),
                 "direction is zero");
  expect_refused(shoal_spawn(sim_, "fish", SIZE_MAX, nullptr, nullptr), "more than");
  expect_refused(shoal_remove(sim_, &id, SIZE_MAX), "impossible length");
  expect_refused(shoal_record_events(sim_, 64), "not a valid set");
  expect_refused(shoal_edit(sim_, "[world"), "scene:1");
  expect_refused(shoal_edit(sim_, kOtherScene), "2D");
  expect_refused(shoal_add_table(sim_, "behavior", "type = 'flok'"), R"(did you mean "flock")");
  expect_refused(shoal_remove_table(sim_, "target", "lure"), "lure");
}

TEST_F(CApi, TellsDeadIdsFromThoseNeverGivenOut) {
  const std::array<uint32_t, 2> dead = {5, 5};
  const std::array<uint32_t, 2> unknown = {6, 63};
  ASSERT_EQ(shoal_remove(sim_, dead.data(), 2), SHOAL_OK);
  mark();
  EXPECT_EQ(shoal_remove(sim_, dead.data(), 2), SHOAL_OK);
  Float3 out{};
  expect_refused(shoal_read(sim_, "position", dead.data(), 1, out.data(), sizeof out),
                 "5 is not alive");
  expect_refused(shoal_write(sim_, "velocity", dead.data(), 1, out.data()), "5 is not alive");
  expect_refused(shoal_remove(sim_, unknown.data(), 2), "ever had the id 63");
  EXPECT_EQ(ids_of(sim_).size(), 62);
}

TEST_F(CApi, AShortBufferGetsTheCountAndLosesNothing) {
  ASSERT_EQ(shoal_spawn(sim_, "fish", 2, nullptr, nullptr), SHOAL_OK);
  mark();
  std::array<shoal_event, 2> events{};
  expect_refused(shoal_take_events(sim_, events.data(), 1, &count_), "room for 1, and needs 2",
                 SHOAL_SHORT_BUFFER);
  EXPECT_EQ(count_, 2);
  EXPECT_EQ(events[0].kind, 0);
  ASSERT_EQ(shoal_take_events(sim_, events.data(), 2, &count_), SHOAL_OK);
  EXPECT_THAT((std::array{events[0].id, events[1].id}), ElementsAre(63, 64));

  std::array<uint32_t, 64> ids{};
  const shoal_instances instances{.id = {ids.data()}};
  expect_refused(shoal_write_instances(sim_, nullptr, &instances, 64, &count_), "needs 65",
                 SHOAL_SHORT_BUFFER);
  expect_refused(shoal_read(sim_, "species", nullptr, 0, ids.data(), sizeof ids), "needs 260",
                 SHOAL_SHORT_BUFFER);
  EXPECT_THAT(ids, ::testing::Each(0));
}

TEST_F(CApi, WritesInstancesAtTheCallersStride) {
  struct Instance {
    uint32_t own = 7;
    std::array<float, 12> transform;
    uint32_t id;
  };
  std::array<Instance, 3> sharks{};
  const shoal_instances arrays{.transform = {sharks[0].transform.data(), sizeof(Instance)},
                               .id = {&sharks[0].id, sizeof(Instance)}};
  ASSERT_EQ(shoal_write_instances(sim_, "shark", &arrays, 3, &count_), SHOAL_OK);
  for (uint32_t k = 0; k < 3; ++k) {
    const auto& [own, transform, id] = sharks[k];
    Float3 position{};
    ASSERT_EQ(shoal_read(sim_, "position", &id, 1, position.data(), sizeof position), SHOAL_OK);
    EXPECT_THAT((std::array{own, id}), ElementsAre(7, 60 + k));
    EXPECT_THAT(position, ElementsAre(transform[3], transform[7], transform[11]));
  }
}

TEST(CApiThreads, TheHostsJobSystemGivesTheSameRun) {
  constexpr const char* kLarge =
      "world.size = 30\nspecies = [{ count = 20000, max_speed = 2 }]\nbehavior = [{ type = 'flock' "
      "}]";
  std::atomic<int> loops = 0;
  const auto split_in_two = [](void* user, shoal_task* task, void* context, size_t count) {
    ++*static_cast<std::atomic<int>*>(user);
    std::thread other(task, context, 0, count / 2);
    task(context, count / 2, count);
    other.join();
  };
  std::vector<uint64_t> hashes;
  for (const shoal_options options :
       {shoal_options{.threads = 1},
        {.parallel_for = split_in_two, .user = &loops, .threads = 2}}) {
    shoal_simulation* simulation = nullptr;
    ASSERT_EQ(shoal_create(kLarge, &options, &simulation), SHOAL_OK);
    ASSERT_EQ(shoal_step(simulation, 5), SHOAL_OK);
    hashes.push_back(shoal_state_hash(simulation));
    shoal_destroy(simulation);
  }
  EXPECT_EQ(hashes[0], hashes[1]);
  EXPECT_GT(loops, 10);
}

/// Makes calls whose arguments are mostly good, and sometimes bad.
class RandomCalls {
 public:
  RandomCalls(shoal_simulation*& simulation, unsigned seed) : sim_(simulation), random_(seed) {}

  shoal_status next() { return calls_[below(calls_.size())](); }

  /// The agents that should be alive, as of the events taken so far.
  std::set<uint32_t> alive;

  void take_events() {
    shoal_take_events(sim_, nullptr, 0, &count_);
    std::vector<shoal_event> events(count_);
    ASSERT_EQ(shoal_take_events(sim_, events.data(), events.size(), &count_), SHOAL_OK);
    for (const shoal_event& event : events) {
      ASSERT_TRUE(event.kind != SHOAL_BORN || alive.insert(event.id).second);
      ASSERT_TRUE(event.kind != SHOAL_DIED || alive.erase(event.id) == 1);
    }
  }

 private:
  size_t below(size_t limit) { return random_() % limit; }
  template <class T>
  T any_of(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }
  float number() {
    return below(40) > 0 ? static_cast<float>(below(1000)) / 100 - 5
                         : any_of({NAN, INFINITY, 1e30F, -9e8F, 1e-40F, 0.0F});
  }
  const float* numbers() {
    std::vector<float>& list = numbers_[++turn_ % numbers_.size()];
    list.resize(12);
    std::ranges::generate(list, [&] { return number(); });
    return below(40) > 0 ? list.data() : nullptr;
  }
  const uint32_t* ids() {
    for (uint32_t& id : ids_)
      id = static_cast<uint32_t>(below(alive.empty() ? 9 : *alive.rbegin() + 3));
    return ids_.data();
  }
  const char* species() { return any_of<const char*>({"fish", "shark", "eel", nullptr}); }
  const char* name() { return any_of({"rock", "rock", "lure", "a", "b", "eel", ""}); }
  const char* column() {
    return any_of({"position", "velocity", "mood", "orientation", "species", "state"});
  }
  template <class T>
  T* buffer(size_t count) {
    buffer_ = std::vector<double>((count * sizeof(T) + 7) / 8);  // exactly, for the sanitizer
    return reinterpret_cast<T*>(buffer_.data());
  }

  shoal_status add_table() {
    const auto [section, keys] = any_of<std::pair<const char*, const char*>>(
        {{"behavior", "name = 'a'\ntype = 'collide'"},
         {"behavior", "name = 'b'\ntype = 'perch'\non = 'rock'\nspecies = 'shark'"},
         {"obstacle", "name = 'a'\nshape = 'box'"},
         {"species", "name = 'eel'\ncount = 4\nmodel = 'bird'"},
         {"attribute", "name = 'a'"},
         {"target", "name = 'b'"}});
    return shoal_add_table(sim_, section, keys);
  }

  shoal_status restore() {
    Bytes bytes = saved_[below(saved_.size())];
    if (!bytes.empty() && below(4) == 0) bytes[below(bytes.size())] ^= 1;
    const shoal_status status = shoal_restore(sim_, bytes.data(), bytes.size());
    if (status != SHOAL_OK) return status;
    shoal_step(sim_, 1);  // a snapshot between two steps may hide the newborn
    shoal_take_events(sim_, buffer<shoal_event>(9999), 9999, &count_);
    const std::vector<uint32_t> now = ids_of(sim_);
    alive = {now.begin(), now.end()};
    return status;
  }

  shoal_status draw() {
    const size_t capacity = below(300);
    const shoal_instances arrays{
        .transform = {buffer<std::array<float, 16>>(capacity), 64},
        .color = {capacity > 0 ? &buffer_[6] : nullptr, 64},
        .pose = {capacity > 0 ? reinterpret_cast<char*>(&buffer_[7]) + 4 : nullptr, 64}};
    return shoal_write_instances(sim_, species(), &arrays, capacity, &count_);
  }

  shoal_simulation*& sim_;
  std::mt19937 random_;
  std::array<std::vector<float>, 3> numbers_;
  size_t turn_ = 0;
  std::array<uint32_t, 4> ids_{};
  std::vector<double> buffer_;
  std::array<Bytes, 3> saved_;
  size_t count_ = 0;

  std::vector<std::function<shoal_status()>> calls_ = {
      [&] { return shoal_step(sim_, static_cast<int64_t>(below(6)) - 1); },
      [&] { return shoal_advance(sim_, std::min(number() / 100, 0.05F)); },
      [&] { return shoal_spawn(sim_, species(), below(4), numbers(), nullptr); },
      [&] { return shoal_spawn_at(sim_, species(), below(4), numbers(), numbers(), nullptr); },
      [&] { return shoal_remove(sim_, ids(), below(4)); },
      [&] { return shoal_write(sim_, column(), ids(), below(3), numbers()); },
      [&] { return shoal_read(sim_, column(), ids(), below(4), buffer<char>(32), 32); },
      [&] { return shoal_accelerate(sim_, ids(), below(4), numbers(), number()); },
      [&] { return shoal_move_target(sim_, name(), numbers()); },
      [&] { return shoal_move_obstacle(sim_, name(), numbers(), numbers()); },
      [&] { return shoal_teleport_obstacle(sim_, name(), numbers(), numbers()); },
      [&] { return add_table(); },
      [&] {
        return shoal_remove_table(sim_, any_of({"behavior", "obstacle", "species", "attribute"}),
                                  name());
      },
      [&] {
        return shoal_set(sim_,
                         any_of({"world.boundary", "time.step", "look.color_by", "camera.follow"}),
                         any_of({"open", "wrap", "0.02", "speed", "mood", "fish"}));
      },
      [&] {
        return shoal_edit(sim_, any_of({kScene, kOtherScene}));
      },
      [&] {
        return shoal_query_ball(sim_, numbers(), number(), species(), buffer<shoal_neighbor>(8), 8,
                                &count_);
      },
      [&] {
        return shoal_query_nearest(sim_, numbers(), 6, species(), buffer<shoal_neighbor>(6),
                                   &count_);
      },
      [&] {
        return shoal_raycast(sim_, numbers(), numbers(), 9 * number(),
                             static_cast<int32_t>(below(4)), species(), buffer<shoal_hit>(1));
      },
      [&] { return draw(); },
      [&] {
        return shoal_get_species(sim_, static_cast<uint32_t>(below(3)), buffer<shoal_species>(1));
      },
      [&] { return shoal_get_obstacles(sim_, buffer<shoal_obstacle>(3), 3, &count_); },
      [&] { return shoal_get_camera(sim_, number(), buffer<shoal_camera>(1)); },
      [&] {
        return shoal_measure(sim_, any_of({"groups", "mood", "x"}), buffer<double>(1));
      },
      [&] {
        return (saved_[below(saved_.size())] = snapshot_of(sim_)).empty() ? SHOAL_FAILED : SHOAL_OK;
      },
      [&] { return restore(); },
  };
};

TEST_F(CApi, RandomCallsChangeNothingWhenRefusedAndReportEachBirthAndDeathOnce) {
  int refused = 0;
  for (unsigned seed = 0; seed < 12; ++seed) {
    shoal_destroy(sim_);
    SetUp();
    RandomCalls calls(sim_, seed);
    for (const uint32_t id : ids_of(sim_)) calls.alive.insert(id);
    for (int call = 0; call < 500; ++call) {
      const Bytes before =
          call % 2 == 0 ? snapshot_of(sim_) : Bytes();  // else changes stay pending
      const shoal_status status = calls.next();
      if (before.empty() || status == SHOAL_OK || status == SHOAL_FAILED) continue;
      ++refused;
      const std::string error = shoal_last_error();
      ASSERT_TRUE(snapshot_of(sim_) == before) << seed << ' ' << call << ' ' << error;
      calls.take_events();
    }
    shoal_step(sim_, 1);
    calls.take_events();
    EXPECT_THAT(ids_of(sim_), ::testing::ElementsAreArray(calls.alive)) << seed;
  }
  EXPECT_THAT(refused, ::testing::AllOf(::testing::Gt(600), ::testing::Lt(2400)));
}

}  // namespace
