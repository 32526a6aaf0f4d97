#pragma once

#include <cstdint>
#include <string>
#include <utility>

namespace shoal {

/// One of the columns of `--measure`.
struct Measurement {
  std::string name;
  double value = 0;
  bool is_count = false;
};

/// The first and the last n for which n·interval lies between `from` and `to`, with the tolerance
/// by which Shoal rounds times to steps and frames. It serves to choose the steps to measure at.
std::pair<std::int64_t, std::int64_t> multiples_between(double from, double to, double interval);

}  // namespace shoal
