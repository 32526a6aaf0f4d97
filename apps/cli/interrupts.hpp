#pragma once

namespace shoal::cli {

/// From now on, Ctrl-C, SIGTERM or the loss of the terminal asks the take to end after the present
/// step. Asking again, a second or more later, ends the program at once.
void catch_interrupts();

bool stop_is_wanted();

}  // namespace shoal::cli
