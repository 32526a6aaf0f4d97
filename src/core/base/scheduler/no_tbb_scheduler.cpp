// For a build with SHOAL_TBB off.
#include <algorithm>
#include <thread>

#include "core/base/scheduler/scheduler.hpp"

namespace shoal::core {

std::unique_ptr<Scheduler> make_scheduler(int threads) { return make_thread_scheduler(threads); }

int available_cores() { return std::max<int>(1, std::thread::hardware_concurrency()); }

}  // namespace shoal::core
