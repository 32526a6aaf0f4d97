#pragma once

#include "shoal/error.hpp"

namespace shoal::core {

/// A GPU has run out of memory, or has been lost.
class DeviceError : public Error {
 public:
  using Error::Error;
};

}  // namespace shoal::core
