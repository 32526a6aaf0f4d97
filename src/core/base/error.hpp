#pragma once

#include <fmt/core.h>

#include <string_view>
#include <utility>

#include "shoal/error.hpp"

namespace shoal::core {

/// Throws InputError. `where` is a file and line, or the option that the user typed.
template <class... Args>
[[noreturn]] void refuse(std::string_view where, fmt::format_string<Args...> what, Args&&... args) {
  throw InputError(fmt::format("{}: {}", where, fmt::format(what, std::forward<Args>(args)...)));
}

}  // namespace shoal::core
