#include "run/frame_pipe.hpp"

#include <system_error>

#include "core/base/error.hpp"

namespace shoal::run {

FramePipe::FramePipe(std::function<void(const Frame&)> consume) : consume_(std::move(consume)) {
  try {
    thread_ = std::thread([this] { thread_main(); });
  } catch (const std::system_error& error) {
    refuse("run", "no thread can be started ({}); raise the limits on memory and on processes",
           error.what());
  }
}

FramePipe::~FramePipe() {
  {
    const std::scoped_lock lock(mutex_);
    closing_ = true;
  }
  changed_.notify_all();
  thread_.join();
}

void FramePipe::push(Frame& frame) {
  drain();
  {
    const std::scoped_lock lock(mutex_);
    std::swap(frame_, frame);
    full_ = true;
  }
  changed_.notify_all();
}

void FramePipe::wait() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return !full_; });
}

void FramePipe::drain() {
  wait();
  if (failure_) std::rethrow_exception(failure_);
}

void FramePipe::thread_main() {
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [&] { return full_ || closing_; });
    if (!full_) return;
    lock.unlock();
    std::exception_ptr failure;
    try {
      consume_(frame_);
    } catch (...) {
      failure = std::current_exception();
    }
    lock.lock();
    failure_ = failure;
    full_ = false;
    changed_.notify_all();
  }
}

}  // namespace shoal::run
