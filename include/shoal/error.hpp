#pragma once

#include <stdexcept>

namespace shoal {

/// A failure while running, such as a full disk or a simulation that diverged.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Bad input. The message says where it is, what is wrong and how to fix it.
class InputError : public Error {
 public:
  using Error::Error;
};

}  // namespace shoal
