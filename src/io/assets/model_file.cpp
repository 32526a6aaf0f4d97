#include "io/assets/model_file.hpp"

#include <algorithm>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/model/asset_cache.hpp"

namespace shoal::io {

visual::Rig::Vertex MeshPrimitive::vertex(std::size_t index) const {
  visual::Rig::Vertex vertex{.rest = {positions[index]}};
  if (!normals.empty()) vertex.rest.normal = normals[index];
  if (!attributes.empty()) vertex.attributes = attributes[index];
  if (!influences.empty()) vertex.influences = influences[index];
  for (const auto& target : morph_targets) vertex.morphs.push_back(target[index]);
  return vertex;
}

int ModelFile::node_named(const std::string& name) const {
  std::vector<std::string> names;
  for (const Node& node : nodes_) {
    if (node.name == name) return static_cast<int>(&node - nodes_.data());
    if (!node.name.empty()) names.push_back(node.name);
  }
  refuse(name_, "has no node named {}; {}", quote(name), suggest(name, names));
}

std::vector<int> ModelFile::subtrees(std::span<const int> tops) const {
  std::vector<int> order;
  std::vector<bool> is_visited(nodes_.size());
  for (std::vector<int> stack(tops.rbegin(), tops.rend()); !stack.empty();) {
    const int node = stack.back();
    stack.pop_back();
    if (is_visited[node]) continue;
    is_visited[node] = true;
    order.push_back(node);
    stack.insert(stack.end(), nodes_[node].children.rbegin(), nodes_[node].children.rend());
  }
  return order;
}

std::vector<visual::Rig::Node> ModelFile::read_hierarchy(Clip clip) const {
  std::vector<visual::Rig::Node> hierarchy;
  for (int node = 0; node < std::ssize(nodes_); ++node) {
    hierarchy.push_back({nodes_[node].parent, read_link(node, clip)});
  }
  return hierarchy;
}

std::size_t ModelFile::check_triangles(std::span<const int> nodes) const {
  double count = 0;
  for (const int node : nodes) count += count_triangles(node);
  const auto triangles = static_cast<std::size_t>(std::min(count, kMaxTriangles + 1.0));
  require_memory_for_mesh(triangles, name_);
  return triangles;
}

}  // namespace shoal::io
