#include "cli/completion.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "api/native_host.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/scene/builtin_scenes.hpp"

namespace shoal::cli {
namespace {

using Words = std::vector<std::string>;

const std::map<std::string, const char*> kScripts = {
#include <completion.inl>
};

Words map_keys(const auto& map) {
  Words names;
  names.reserve(map.size());
  for (const auto& entry : map) names.push_back(entry.first);
  return names;
}

Words scene_names() {
  Words names;
  for (const BuiltinScene& scene : builtin_scenes()) names.emplace_back(scene.name);
  return names;
}

/// The `--set` paths of the scene that is named in `words`, if any.
Words key_paths(const Words& words) {
  Words paths;
  for (std::size_t k = 1; k + 1 < words.size() && paths.empty(); ++k) {
    if (words[k].starts_with('-') || words[k - 1].starts_with('-')) continue;
    const Scene scene = api::load_scene(words[k]);
    for (const Section& section : scene.sections()) {
      for (const Table& table : section.tables) {
        for (const std::string& key : table.schema().names())
          paths.push_back(fmt::format("{}.{}=", section.path_of(table), key));
      }
    }
  }
  return paths;
}

struct Completions {
  Words words;
  bool accepts_files = false;
};

Completions complete_option_value(const std::string& option, const std::string& type,
                                  const Words& words) {
  if (option == "--set") return {key_paths(words)};
  if (option == "--like") return {scene_names(), true};
  if (option == "--backend") return {{"cpu", "gpu", "reference"}};
  if (option == "--simd") return {{"avx512", "avx2", "neon", "scalar"}};
  if (const std::size_t bar = type.find('|'); bar != std::string::npos) {
    return {{type.substr(0, bar), type.substr(bar + 1)}};
  }
  return {{}, type == "FILE" || type == "FOLDER"};
}

Completions find_completions(const CompletionTable& commands, const Words& words) {
  const std::string command = words.size() > 1 ? words[0] : "";
  if (!commands.contains(command)) return {};
  const auto& arguments = commands.at(command);
  if (words.size() > 2) {
    const auto option = arguments.find(words.end()[-2]);
    if (option != arguments.end() && option->first.starts_with('-') && !option->second.empty()) {
      return complete_option_value(option->first, option->second, words);
    }
  }
  if (words.back().starts_with('-')) return {map_keys(arguments)};
  if (command.empty()) return {map_keys(commands)};
  if (arguments.contains("shell")) return {map_keys(kScripts)};
  if (arguments.contains("name")) return {scene_names()};
  if (arguments.contains("scene")) return {scene_names(), true};
  return {{}, arguments.contains("file")};
}

}  // namespace

ExitStatus print_completion_script(const std::string& shell) {
  if (!kScripts.contains(shell)) {
    refuse(shell, "there is no script for this shell; {}", suggest(shell, map_keys(kScripts)));
  }
  fmt::print("{}", kScripts.at(shell));
  return kSuccess;
}

ExitStatus complete(const CompletionTable& commands, const Words& words) {
  if (words.empty()) return kFailure;
  const Completions completions = find_completions(commands, words);
  for (const std::string& word : completions.words) {
    if (!word.empty() && word.starts_with(words.back())) fmt::print("{}\n", word);
  }
  return completions.accepts_files ? kSuccess : kFailure;
}

}  // namespace shoal::cli
