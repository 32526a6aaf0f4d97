// Built twice: with the build's own scheduler, and with that of plain threads.
#include "core/base/thread_pool.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <atomic>
#include <latch>
#include <stdexcept>
#include <thread>

namespace shoal::core::test {
namespace {

TEST(ThreadPool, CoversEachIndexOnceInRangesThatStartOnTheGrain) {
  std::vector<std::atomic<int>> visits(10007);
  ThreadPool(5).for_ranges(visits.size(), 16, [&](IndexRange range) {
    EXPECT_EQ(range.begin % 16, 0);
    for (std::size_t i = range.begin; i < range.end; ++i) ++visits[i];
  });
  EXPECT_TRUE(std::ranges::all_of(visits, [](int count) { return count == 1; }));
}

TEST(ThreadPool, KeepsOneGrainOnTheCallingThread) {
  std::vector<std::thread::id> threads;
  ThreadPool(4).for_ranges(300, 512,
                           [&](IndexRange) { threads.push_back(std::this_thread::get_id()); });
  EXPECT_THAT(threads, ::testing::ElementsAre(std::this_thread::get_id()));
}

TEST(ThreadPool, UsesSeveralThreadsAtOnce) {
  std::latch both(2);
  std::atomic<int> done = 0;
  ThreadPool(2).for_each(2, 1, [&](std::size_t) {
    both.arrive_and_wait();
    ++done;
  });
  EXPECT_EQ(done, 2);
}

TEST(ThreadPool, RunsNestedLoopsFromSeveralThreads) {
  const ThreadPool pool(3);
  std::atomic<std::size_t> sum = 0;
  const auto add_products = [&] {
    pool.for_each(100, 1, [&](std::size_t i) {
      pool.for_each(100, 7, [&](std::size_t j) { sum += i * j; });
    });
  };
  std::thread other(add_products);
  add_products();
  other.join();
  EXPECT_EQ(sum, 2 * 4950 * 4950);
}

TEST(ThreadPool, RethrowsAnExceptionAndStaysUsable) {
  const ThreadPool pool(4);
  const auto fail_midway = [](std::size_t i) {
    if (i == 500) throw std::runtime_error("at 500");
  };
  EXPECT_THROW(pool.for_each(1000, 1, fail_midway), std::runtime_error);
  std::atomic<int> count = 0;
  pool.for_each(1000, 1, [&](std::size_t) { ++count; });
  EXPECT_EQ(count, 1000);
}

}  // namespace
}  // namespace shoal::core::test
