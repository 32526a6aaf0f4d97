#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>

namespace shoal {

class Assets;

/// The host's job system. It must call `task` on ranges that cover [0, count) once, on any threads,
/// and return when all are done. A task never throws, and never calls the job system.
using ParallelFor = std::function<void(
    std::size_t count, const std::function<void(std::size_t begin, std::size_t end)>& task)>;

/// How a simulation is computed. On the `cpu` back end, results are bit-identical for any thread
/// count and instruction set.
struct Options {
  /// "cpu", "gpu", or "reference": all pairs in double precision, to check the others against.
  std::string backend = "cpu";
  /// 0 means one for each core.
  int threads = 0;
  /// "avx512", "avx2", "neon" or "scalar". Empty means the best that the machine has.
  std::string simd;
  /// The GPU, by its number in `shoal devices` or a part of its name. Empty means the best.
  std::string device;
  /// If set, Shoal starts no thread, and `threads` is how many the job system has.
  ParallelFor parallel_for;
  /// Data in memory, which takes the place of the scene's files of the same names.
  std::shared_ptr<const Assets> assets;
};

}  // namespace shoal
