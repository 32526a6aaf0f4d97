#pragma once

#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>

#include "core/model/state/frame.hpp"

namespace shoal::core {

/// Hands frames to a thread of their own, so that one is written while the next is simulated.
/// It holds one frame, so a slow disk slows the take down and never fills the memory.
class FramePipe {
 public:
  explicit FramePipe(std::function<void(const Frame&)> consume);
  FramePipe(const FramePipe&) = delete;
  FramePipe& operator=(const FramePipe&) = delete;
  ~FramePipe();

  /// Takes the frame, and leaves an old one in its place to be filled again.
  void push(Frame& frame);
  /// Waits until all frames are consumed. This and `push` throw what the consumer threw.
  void drain();

 private:
  void serve();

  std::function<void(const Frame&)> consume_;
  std::mutex mutex_;
  std::condition_variable changed_;
  Frame frame_;
  bool full_ = false;
  bool closing_ = false;
  std::exception_ptr failure_;
  std::thread thread_;
};

}  // namespace shoal::core
