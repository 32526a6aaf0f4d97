#include "gpu/backend/step_recorder.hpp"

#include "core/model/step/pose_data.hpp"

namespace shoal::gpu::backend {
namespace {

template <class Struct>
Address put_fields(Dispatcher& dispatcher, const std::vector<Struct>& values) {
  std::vector<float> floats;
  for (const Struct& value : values) append_fields(floats, value);
  return dispatcher.put(floats);
}

}  // namespace

StepRecorder::StepRecorder(Dispatcher& dispatcher, std::shared_ptr<const Model> model)
    : dispatcher_(dispatcher), model_(std::move(model)) {}

std::size_t StepRecorder::bytes_per_agent(const Model& model) {
  const Plan plan(model, activate_all(model));
  const SpeciesCounts species_counts = expected_counts(model);
  auto bytes = static_cast<double>(
      std::min<std::size_t>(plan.indexes.size(), MAX_JOBS) * RadixSorter::kBytesPerItem +
      (plan.has_heading_rules ? 2 : 1) * kQuadBytes +
      (plan.temporaries + model.attributes.size() + std::popcount(model.guidance_fields()) +
       (plan.has_weights ? 1 : 0)) *
          sizeof(float) +
      (plan.has_parents ? DeviceState(model).bytes_per_agent() : 0));
  for (const IndexPlan& index : plan.indexes) {
    bytes += static_cast<double>(SpatialIndex::bytes_per_agent(index)) *
             (population(index.members, species_counts) + 1) /
             static_cast<double>(model.peak_agents() + 1);
  }
  return static_cast<std::size_t>(bytes);
}

void StepRecorder::begin(word rounds) {
  const SpeciesData species(*model_);
  const MotionData& motion = species.motion;
  rounds_ = rounds;
  uploaded_plan_ = nullptr;
  integrate_job_ = {.box = put_fields(dispatcher_, std::vector{motion.box}),
                    .pose_rule = put_fields(dispatcher_, std::vector{species.poses.rule}),
                    .smooths = model_->needs_smoothing() ? 1U : 0U,
                    .first_jitter_key = motion.jitter_key.first,
                    .second_jitter_key = motion.jitter_key.second,
                    .dt = static_cast<float>(motion.dt)};
  put_species(species);
}

void StepRecorder::put_species(const SpeciesData& species) {
  integrate_job_.agents = put_agent_inputs(dispatcher_, *model_, species.motion);
  integrate_job_.gaits = put_fields(dispatcher_, species.poses.gaits);
}

void StepRecorder::put_locomotion(const LocomotionInput& locomotion) {
  LocomotionView& view = integrate_job_.locomotion = locomotion.view();
  point_at(dispatcher_.put(locomotion.rules), view.rules);
  point_at(dispatcher_.put(locomotion.supports), view.supports);
  point_at(dispatcher_.put(locomotion.obstacles), view.obstacles);
}

Accumulators StepRecorder::clear_accumulators(const Plan& plan, std::size_t agents) {
  const auto cleared = [&](Buffer& buffer) {
    return dispatcher_.reserve_zeros(buffer, agents * kQuadBytes);
  };
  const std::size_t column = agents * sizeof(float);
  const word guides = model_->guidance_fields();
  const std::size_t attributes = plan.changes_attributes ? model_->attributes.size() : 0;
  return {
      .accelerations = cleared(accelerations_),
      .unsmoothed = plan.has_heading_rules ? cleared(unsmoothed_) : 0,
      .progress = model_->needs_progress() ? cleared(progress_) : 0,
      .weights = plan.has_weights ? dispatcher_.reserve(weights_, column) : 0,
      .temporaries =
          plan.temporaries > 0 ? dispatcher_.reserve(temporaries_, plan.temporaries * column) : 0,
      .attributes =
          attributes > 0 ? dispatcher_.reserve_zeros(attributes_, attributes * column) : 0,
      .guidance =
          guides != 0 ? dispatcher_.reserve_zeros(guidance_, std::popcount(guides) * column) : 0,
      .stride = static_cast<word>(agents),
      .attribute_count = static_cast<word>(attributes),
      .guidance_fields = guides};
}

void StepRecorder::build_indexes(const Plan& plan, const StateView& view) {
  // Never shrink: earlier steps in this submission may use the extra indexes.
  indexes_.resize(std::max(indexes_.size(), plan.indexes.size()));
  std::vector<IndexRange> batches = split_range(plan.indexes.size(), MAX_JOBS);
  // The largest comes last, so that its sorter still holds its order for the integrator.
  if (!batches.empty()) std::swap(batches[plan.largest_index / MAX_JOBS], batches.back());
  for (const IndexRange batch : batches) {
    for (std::size_t k = batch.begin; k < batch.end; ++k) {
      indexes_[k].prepare(dispatcher_, sorters_[k - batch.begin], model_->world, plan.indexes[k],
                          tables_, view);
    }
    SpatialIndex::build(dispatcher_, std::span(indexes_).subspan(batch.begin, batch.size()),
                        sorters_, model_->world.dimensions, view.max_count);
  }
  integrate_job_.is_ordered = batches.empty() ? 0 : 1;
  if (!batches.empty()) integrate_job_.order = indexes_[plan.largest_index].order();
}

void StepRecorder::put_forces(const ExternalForces* forces) {
  struct Entry {
    Vec3 acceleration;
    word id;
  };
  integrate_job_.force_count = 0;
  if (forces == nullptr || forces->ids.empty()) return;
  std::vector<Entry> entries(forces->ids.size());
  for (std::size_t k = 0; k < entries.size(); ++k)
    entries[k] = {forces->accelerations[k], forces->ids[k]};
  integrate_job_.force_count = static_cast<word>(entries.size());
  integrate_job_.forces = dispatcher_.put(entries);
}

Contacts StepRecorder::contacts() {
  const auto read = [&](std::size_t words) {
    const std::span list = dispatcher_.commands().download<word>(contacts_, words);
    dispatcher_.finish();
    return list;
  };
  const word count = contacts_.size() == 0 ? 0 : read(1)[0];
  if (count == 0) return {};
  const std::span list = read(1 + 2 * std::size_t{count});
  Contacts contacts;
  for (std::size_t at = 1; at < list.size(); at += 2) {
    if ((list[at + 1] & CONTACT_PINCHED) != 0) contacts.pinched.push_back(list[at]);
    if ((list[at + 1] & CONTACT_TOUCHED) != 0) contacts.touched.push_back(list[at]);
  }
  return contacts;
}

void StepRecorder::record(const StepCommand& command, const StateView& view, DeviceState& next,
                          AgentMarks& dead, AgentMarks& parents) {
  const Plan& plan = *command.plan;
  if (std::exchange(uploaded_plan_, &plan) != &plan) tables_ = dispatcher_.put(plan.tables);
  const CollisionWorldView collision_world = command.collision_world.put(dispatcher_);
  if (command.species) put_species(*command.species);
  if (command.locomotion) put_locomotion(*command.locomotion);
  integrate_job_.agents.columns = view.columns;

  // All that must start as zeros is cleared together, behind one barrier.
  dispatcher_.begin_timer("move");
  next.set_max_count(dispatcher_, view.max_count);
  integrate_job_.accumulators = clear_accumulators(plan, view.max_count);
  if (plan.has_deaths) integrate_job_.dead = dead.clear(dispatcher_, view.max_count);
  if (plan.has_parents) integrate_job_.parents = parents.clear(dispatcher_, view.max_count);
  if (command.reported_contacts != 0) {
    integrate_job_.contacts =
        dispatcher_.reserve(contacts_, (1 + 2 * std::size_t{view.max_count}) * sizeof(word));
    dispatcher_.commands().clear(contacts_, sizeof(word));
  }
  build_indexes(plan, view);
  for (const Pass& pass : plan.passes) {
    runner_.run({*model_, view, indexes_, integrate_job_.agents, integrate_job_.accumulators,
                 collision_world, tables_, rounds_},
                pass, command.laws[pass.behavior_index]);
  }

  dispatcher_.begin_timer("move");
  integrate_job_.next = next.columns();
  integrate_job_.has_heading_rules = plan.has_heading_rules ? 1 : 0;
  integrate_job_.has_deaths = plan.has_deaths ? 1 : 0;
  integrate_job_.has_parents = plan.has_parents ? 1 : 0;
  integrate_job_.reported_contacts = command.reported_contacts;
  put_forces(command.forces.get());

  const bool has_obstacles = collision_world.node_count > 0;
  const Kernel integrate{.shader = shader("integrate.comp"),
                         .dimensions = model_->world.dimensions,
                         .options = command.locomotion ? INTEGRATE_LOCOMOTION : 0,
                         .flag = has_obstacles};
  WithObstacles<IntegrateJob> data{integrate_job_, collision_world};
  if (!has_obstacles) return dispatcher_.run(integrate, data, view.max_count);
  dispatcher_.run_in_rounds(integrate, data, view.max_count, rounds_, carry_, SWEEP_CARRY_BYTES);
}

}  // namespace shoal::gpu::backend
