#include "gpu/backend/stepper.hpp"

#include "core/model/pose.hpp"

namespace shoal::core::vulkan {
namespace {

template <class Struct>
Address put_fields(Dispatcher& dispatcher, const std::vector<Struct>& values) {
  std::vector<float> floats;
  for (const Struct& value : values) append_fields(floats, value);
  return dispatcher.put(floats);
}

}  // namespace

Stepper::Stepper(Dispatcher& dispatcher, Sorter& sorter, std::shared_ptr<const Model> model)
    : dispatcher_(dispatcher), sorter_(sorter), model_(std::move(model)) {}

std::size_t Stepper::bytes_per_agent(const Model& model) {
  const Plan plan(model, all_acts(model));
  const Census census = expected_census(model);
  double bytes = Sorter::kBytesPerItem + (plan.has_heading_rules ? 2 : 1) * kQuadBytes;
  for (const IndexPlan& index : plan.indexes) {
    bytes += static_cast<double>(DeviceIndex::bytes_per_agent(index)) *
             (population(index.members, census) + 1) / static_cast<double>(model.most_agents() + 1);
  }
  return static_cast<std::size_t>(bytes);
}

void Stepper::begin(word rounds) {
  const MotionData motion(*model_);
  const PoseData poses(*model_);
  rounds_ = rounds;
  placed_ = nullptr;
  move_ = {.agents = put_cast(dispatcher_, *model_),
           .box = put_fields(dispatcher_, std::vector{motion.box}),
           .pose_rule = put_fields(dispatcher_, std::vector{poses.rule}),
           .gaits = put_fields(dispatcher_, poses.gaits),
           .smooths = model_->needs_smoothing() ? 1U : 0U,
           .first_parting_key = motion.parting_key.first,
           .second_parting_key = motion.parting_key.second,
           .dt = static_cast<float>(motion.dt),
           .three = 3};
}

Effects Stepper::clear_effects(const Plan& plan, std::size_t agents) {
  const auto cleared = [&](gpu::Buffer& buffer) {
    dispatcher_.room(buffer, agents * kQuadBytes);
    dispatcher_.commands().clear(buffer, agents * kQuadBytes);
    return buffer.address();
  };
  dispatcher_.time_as("move");
  return {cleared(accelerations_), plan.has_heading_rules ? cleared(unsmoothed_) : 0};
}

void Stepper::record(const StepOrder& order, const Crowd& crowd, Herd& next) {
  const Plan& plan = *order.plan;
  if (std::exchange(placed_, &plan) != &plan) tables_ = dispatcher_.put(plan.tables);
  const SetView set = order.set.put(dispatcher_);
  move_.agents.columns = crowd.columns;
  move_.effects = clear_effects(plan, crowd.most);

  // Never shrink: earlier steps in this submission may use the extra indexes.
  indexes_.resize(std::max(indexes_.size(), plan.indexes.size()));
  for (std::size_t k = 0; k < plan.indexes.size(); ++k) {
    indexes_[k].build(dispatcher_, sorter_, model_->world, plan.indexes[k], tables_, crowd);
  }
  for (const Pass& pass : plan.passes) {
    runner_.run({*model_, crowd, indexes_, move_.agents, move_.effects, set, tables_, rounds_},
                pass, order.laws[pass.act]);
  }

  dispatcher_.time_as("move");
  next.expect(dispatcher_, crowd.most);
  move_.next = next.columns();
  move_.has_heading_rules = plan.has_heading_rules ? 1 : 0;
  move_.has_deaths = plan.has_deaths ? 1 : 0;
  if (plan.has_deaths) move_.fates = sorter_.start(move_.next.count, crowd.most);
  const Kernel move{.shader = shader("move.comp"),
                    .dimensions = model_->world.dimensions,
                    .flag = set.node_count > 0};
  dispatcher_.run(move, WithSet<MoveJob>{move_, set}, crowd.most);
}

}  // namespace shoal::core::vulkan
