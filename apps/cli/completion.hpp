#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "cli/commands.hpp"

/// Shell completion. The scripts hold no list of commands, and call `shoal --complete` at each Tab.
namespace shoal::cli {

inline constexpr std::string_view kCompleteFlag = "--complete";

/// Maps command name ("" for the top level) to argument name to the name of its value's type.
using CompletionTable = std::map<std::string, std::map<std::string, std::string>>;

ExitStatus print_completion_script(const std::string& shell);

/// Prints the completions of the last word. Returns `kSuccess` if the shell should also offer file
/// names, and `kFailure` otherwise.
ExitStatus complete(const CompletionTable& commands, const std::vector<std::string>& words);

}  // namespace shoal::cli
