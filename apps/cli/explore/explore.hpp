#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "cli/explore/rule_search.hpp"

namespace shoal::cli {

/// The options of `shoal explore`.
struct ExploreRequest {
  std::string scene;  ///< a file or a built-in name; if empty, `like`
  std::string like;
  std::vector<std::string> assignments;
  std::filesystem::path out = "finds";
  std::int64_t seed = 1;
  std::int64_t run_count = RuleSearchConfig().run_count;
  std::int64_t result_count = RuleSearchConfig().result_count;
  int threads = 0;
};

/// The text that `shoal explore` prints.
struct ExploreReport {
  std::vector<std::string> lines;  ///< one for each file that was written
  std::vector<std::string> warnings;
};

/// Searches for rules, and writes those that it finds as scenes, with a contact sheet. Bad input
/// throws `InputError` before the search starts.
ExploreReport explore(const ExploreRequest& request, const SearchProgress& progress);

}  // namespace shoal::cli
