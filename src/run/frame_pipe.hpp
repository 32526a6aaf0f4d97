#pragma once

#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>

#include "core/model/state/frame.hpp"
#include "layers.hpp"

namespace shoal::run {

/// A one-slot queue to a writer thread, so that one frame is written while the next is simulated. A
/// slow disk stalls the run instead of filling memory.
class FramePipe {
 public:
  explicit FramePipe(std::function<void(const Frame&)> consume);
  FramePipe(const FramePipe&) = delete;
  FramePipe& operator=(const FramePipe&) = delete;
  ~FramePipe();

  /// Swaps `frame` with the last consumed one, so that its storage is reused.
  void push(Frame& frame);
  /// Waits until all frames are consumed.
  void wait();
  /// The same, but this and `push` throw what the consumer threw.
  void drain();

 private:
  void thread_main();

  std::function<void(const Frame&)> consume_;
  std::mutex mutex_;
  std::condition_variable changed_;
  Frame frame_;
  bool full_ = false;
  bool closing_ = false;
  std::exception_ptr failure_;
  std::thread thread_;
};

}  // namespace shoal::run
