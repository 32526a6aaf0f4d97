#pragma once

namespace shoal::cli {

/// Makes SIGINT, SIGTERM and SIGHUP request a stop after the current step. A second signal, at
/// least a second later, exits at once.
void catch_interrupts();

bool stop_is_wanted();

}  // namespace shoal::cli
