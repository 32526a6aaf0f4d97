#include "io/assets/gltf/gltf_depth_check.hpp"

#include <nlohmann/json.hpp>
#include <utility>
#include <vector>

#include "core/base/error.hpp"
#include "io/assets/model_sanitizer.hpp"

namespace shoal::io {
namespace {

bool values_nest_too_deep(std::string_view json) {
  std::ptrdiff_t depth = 0;
  bool is_in_string = false;
  for (std::size_t i = 0; i < json.size() && depth <= kMaxNodeDepth; ++i) {
    const char c = json[i];
    if (c == '\\') ++i;
    if (c == '"') is_in_string = !is_in_string;
    if (!is_in_string && (c == '[' || c == '{')) ++depth;
    if (!is_in_string && (c == ']' || c == '}')) --depth;
  }
  return depth > kMaxNodeDepth;
}

/// The child indices of each node, omitting those out of range.
std::vector<std::vector<std::size_t>> children_of(std::string_view json) {
  const auto root = nlohmann::json::parse(json, nullptr, false);
  if (!root.contains("nodes")) return {};
  const nlohmann::json& nodes = root["nodes"];
  std::vector<std::vector<std::size_t>> lists;
  for (const nlohmann::json& node : nodes) {
    std::vector<std::size_t>& list = lists.emplace_back();
    if (!node.contains("children")) continue;
    for (const nlohmann::json& child : node["children"]) {
      if (child.is_number_unsigned() && child < nodes.size()) list.push_back(child);
    }
  }
  return lists;
}

/// Kahn's topological sort, one level per iteration. Nodes in a cycle are never removed.
bool nodes_nest_too_deep(const std::vector<std::vector<std::size_t>>& children) {
  std::vector<std::size_t> parents(children.size());
  for (const auto& list : children) {
    for (const std::size_t child : list) ++parents[child];
  }
  std::vector<std::size_t> generation;
  for (std::size_t node = 0; node < children.size(); ++node) {
    if (parents[node] == 0) generation.push_back(node);
  }
  std::size_t remaining = children.size();
  for (int depth = 0; depth < kMaxNodeDepth; ++depth) {
    remaining -= generation.size();
    for (const std::size_t node : std::exchange(generation, {})) {
      for (const std::size_t child : children[node]) {
        if (--parents[child] == 0) generation.push_back(child);
      }
    }
  }
  return remaining > 0;
}

}  // namespace

void check_gltf_depth(std::string_view json, const std::string& name) {
  if (values_nest_too_deep(json)) {
    refuse(name, "its JSON nests more than {} deep; export it again", kMaxNodeDepth);
  }
  if (nodes_nest_too_deep(children_of(json))) {
    refuse(name, "its nodes nest without end, or more than {} deep; flatten them", kMaxNodeDepth);
  }
}

}  // namespace shoal::io
