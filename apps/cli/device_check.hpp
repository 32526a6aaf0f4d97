#pragma once

#include <string>

#include "layers.hpp"

namespace shoal::cli {

/// Runs several scenes on a device, as `gpu::choose_device` names it. Prints whether each agrees
/// with the cpu back end and repeats itself, and how long each pass takes. Returns whether all do.
bool check_device(const std::string& device);

}  // namespace shoal::cli
