#pragma once

#include "layers.hpp"

namespace shoal::cli {

/// Makes SIGINT, SIGTERM and SIGHUP request a stop after the current step. A second signal, at
/// least a second later, exits at once.
void install_interrupt_handlers();

bool stop_requested();

}  // namespace shoal::cli
