#pragma once

#include <string>

namespace shoal {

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
};

}  // namespace shoal
