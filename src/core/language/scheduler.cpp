#include "core/language/scheduler.hpp"

#include <algorithm>
#include <utility>

#include "core/language/fusion.hpp"

namespace shoal::core::language {
namespace {

bool is_reduction(const Node& node) { return node.op == Op::kSum || node.op == Op::kLargest; }

class PassScheduler {
 public:
  PassScheduler(Graph& graph, Program& program)
      : is_neighbor_(graph.load(Op::kIsNeighbor)), nodes_(graph.nodes()), program_(program) {
    for (const Input& input : program.inputs) input_count_ += input.size;
  }

  void run(std::vector<Output> outputs) {
    const std::vector<NodeId> live =
        needed_by(roots_of(outputs), [](const Node&) { return false; });
    std::map<int, std::vector<NodeId>> reductions_by_stage;
    for (const NodeId id : live) {
      if (nodes_[id].is_uniform()) add_uniform(id);
      if (is_reduction(nodes_[id])) reductions_by_stage[nodes_[id].stage].push_back(id);
    }
    for (const auto& [stage, reductions] : reductions_by_stage) {
      Pass pairs = pair_pass(reductions);
      if (!hoisted_.empty()) program_.passes.push_back(agent_pass(std::exchange(hoisted_, {})));
      program_.passes.push_back(std::move(pairs));
    }
    program_.passes.push_back(agent_pass(std::move(outputs)));
    program_.temporaries = static_cast<int>(temporaries_.size());
  }

 private:
  using IsLoaded = bool (*)(const Node&);

  static std::vector<NodeId> roots_of(const std::vector<Output>& outputs) {
    std::vector<NodeId> roots = {Graph::kOne};
    for (const Output& output : outputs)
      roots.insert(roots.end(), {output.value, output.condition});
    return roots;
  }

  /// The roots and their operands in ascending order, as far down as the nodes that are loaded.
  [[nodiscard]] std::vector<NodeId> needed_by(const std::vector<NodeId>& roots,
                                              IsLoaded is_loaded) const {
    std::vector<bool> is_needed(nodes_.size());
    for (const NodeId root : roots) is_needed[root] = true;
    std::vector<NodeId> needed;
    for (auto id = static_cast<NodeId>(nodes_.size()); id-- > 0;) {
      if (!is_needed[id]) continue;
      needed.push_back(id);
      const Node& node = nodes_[id];
      for (int k = 0; k < operand_count(node.op) && !is_loaded(node); ++k)
        is_needed[node.operands[k]] = true;
    }
    std::ranges::reverse(needed);
    return needed;
  }

  [[nodiscard]] Instruction renumbered(NodeId id, const std::map<NodeId, int>& places) const {
    Instruction instruction = static_cast<const Instruction&>(nodes_[id]);
    for (int k = 0; k < operand_count(instruction.op); ++k)
      instruction.operands[k] = places.at(instruction.operands[k]);
    return instruction;
  }

  void add_uniform(NodeId id) {
    if (nodes_[id].op == Op::kInput) {
      constants_[id] = nodes_[id].index;
      return;
    }
    constants_[id] = input_count_ + static_cast<int>(program_.uniforms.size());
    program_.uniforms.push_back(renumbered(id, constants_));
  }

  /// The load of a value from outside a pass. If no column holds it, it is hoisted into one.
  Instruction load_of(NodeId id) {
    const Node& node = nodes_[id];
    if (node.is_uniform()) return {.op = Op::kConstant, .index = constants_.at(id)};
    if (node.op == Op::kOther) {
      Instruction load = load_of(node.operands[0]);
      load.is_of_neighbor = true;
      return load;
    }
    if (is_column(node.op)) return {.op = node.op, .index = node.index};
    const auto [entry, is_new] = temporaries_.try_emplace(id, temporaries_.size());
    if (is_new && !is_reduction(node))
      hoisted_.push_back({Target::kTemporary, entry->second, id, Graph::kOne});
    return {.op = Op::kTemporary, .index = entry->second};
  }

  /// Fills in a pass's instructions. Returns each node's place among them.
  std::map<NodeId, int> emit(const std::vector<NodeId>& roots, IsLoaded is_loaded, Pass& pass) {
    std::map<NodeId, int> places;
    for (const NodeId id : needed_by(roots, is_loaded)) {
      places[id] = static_cast<int>(pass.instructions.size());
      pass.instructions.push_back(is_loaded(nodes_[id]) ? load_of(id) : renumbered(id, places));
    }
    return places;
  }

  Pass agent_pass(std::vector<Output> outputs) {
    Pass pass{.outputs = std::move(outputs)};
    const auto places = emit(
        roots_of(pass.outputs),
        [](const Node& node) { return node.is_uniform() || is_reduction(node); }, pass);
    for (Output& output : pass.outputs) {
      output.value = places.at(output.value);
      output.condition = places.at(output.condition);
    }
    return pass;
  }

  Pass pair_pass(const std::vector<NodeId>& reductions) {
    std::vector<NodeId> roots = {is_neighbor_};
    for (const NodeId id : reductions)
      roots.insert(roots.end(), nodes_[id].operands.begin(), nodes_[id].operands.end());
    Pass pass;
    const auto places = emit(
        roots, [](const Node& node) { return !node.is_per_pair() || node.op == Op::kOther; }, pass);
    for (const NodeId id : reductions) {
      const auto [condition, scale, value, factor] = renumbered(id, places).operands;
      pass.reductions.push_back(
          {nodes_[id].op, condition, scale, factor, value, load_of(id).index});
    }
    std::ranges::sort(pass.reductions, {}, [](const Reduction& r) {
      return std::tuple(r.op, r.condition, r.scale, r.factor, r.temporary);
    });
    return pass;
  }

  NodeId is_neighbor_;  ///< every pair pass loads it
  const std::vector<Node>& nodes_;
  Program& program_;
  int input_count_ = 0;
  std::map<NodeId, int> constants_;
  std::map<NodeId, int> temporaries_;
  std::vector<Output> hoisted_;  ///< for the agent pass before the pair pass that is being built
};

}  // namespace

void schedule(Graph& graph, std::vector<Output> outputs, Program& program) {
  const std::vector<NodeId> fused = fuse_operations(graph);
  for (Output& output : outputs) {
    output.value = fused[output.value];
    output.condition = fused[output.condition];
  }
  PassScheduler(graph, program).run(std::move(outputs));
}

}  // namespace shoal::core::language
