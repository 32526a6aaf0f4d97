#include "run/run.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>

#include "api/native_host.hpp"
#include "core/base/device_error.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/model/compile/compile.hpp"
#include "core/scene/overrides.hpp"
#include "core/sim/measure/measure.hpp"
#include "io/checkpoint/checkpoint_file.hpp"
#include "io/checkpoint/fingerprints.hpp"
#include "io/export/scene_format.hpp"
#include "platform/output_file.hpp"
#include "run/frame_pipe.hpp"
#include "run/outputs/output_group.hpp"

namespace shoal::run {
namespace {

using Clock = std::chrono::steady_clock;

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

/// Moves the run length from a resumed scene to the request, and restores the original duration.
void restore_duration(const Checkpoint& resumed, Scene& scene, RunRequest& request) {
  const std::optional<double> duration = original_duration(resumed);
  const double length = compile(scene).timing.duration;
  if (!duration || length != compile(resumed.scene).timing.duration) return;
  if (!request.steps && !request.seconds) request.seconds = length;
  scene.set("time.duration", *duration, scene.source());
}

/// A GSD file holds image counts, so its run keeps them unless the scene says otherwise. Returns
/// whether that changed the scene.
bool unwrap_for_outputs(const RunRequest& request, Scene& scene) {
  const auto is_gsd = [](const std::filesystem::path& path) {
    return lower_case(path.extension().string()) == io::kGsdFormat.extension;
  };
  const Key key = keys_of<WorldKeys>().unwrap;
  if (scene.world().is_set(key) ||
      !(std::ranges::any_of(request.out, is_gsd) || is_gsd(request.final)))
    return false;
  scene.world().set(key, true, "--out");
  return true;
}

Scene scene_for(RunRequest& request, const std::optional<Checkpoint>& resumed) {
  if (request.scene.empty() && !resumed) {
    refuse("run", "name a scene, as in `shoal run boids-3d`; `shoal scenes` lists them");
  }
  Scene scene = request.scene.empty() ? resumed->scene : api::load_scene(request.scene);
  apply(request.overrides, scene);
  unwrap_for_outputs(request, scene);
  if (request.scene.empty()) restore_duration(*resumed, scene, request);
  return scene;
}

std::int64_t last_step_of(const RunRequest& request, const Timing& timing) {
  if (request.steps && request.seconds) refuse("--steps", "use --steps or --seconds, not both");
  const double seconds = request.seconds.value_or(timing.duration);
  if (!std::isfinite(seconds) || seconds < 0) refuse("--seconds", "use a number of 0 or more");
  const std::int64_t steps = request.steps.value_or(timing.steps_in(seconds));
  if (steps < 0 || static_cast<double>(steps) > kMaxSteps) {
    refuse(request.steps ? "--steps" : "--seconds", "use 0 to {:.0e} steps", kMaxSteps);
  }
  return steps;
}

/// Three frames can be live at once: one being filled, one written and one interpolated from.
std::size_t output_bytes_per_agent(const RunRequest& request, const Model& model) {
  const bool measured = !request.measure.empty();
  const std::size_t frames = !request.out.empty() || measured ? 3 : (request.final.empty() ? 0 : 1);
  return frames * frame_bytes_per_agent(model) + (measured ? kMeasureBytesPerAgent : 0) +
         (request.checkpoint.empty() ? 0 : 4 * sizeof(float)) +
         (std::ranges::any_of(request.out, is_image_or_video)
              ? render::FrameRenderer::bytes_per_agent()
              : 0);
}

/// One execution of a request: steps the simulation, feeds the outputs and saves checkpoints.
class Run {
 public:
  /// All input validation happens here, in `start` and in `open_outputs`.
  Run(Simulation& simulation, const RunRequest& request, const RunObserver& observer,
      bool is_resumed)
      : request_(request),
        observer_(observer),
        simulation_(simulation),
        last_step_(last_step_of(request, simulation_.model().timing)) {
    if (!(request.checkpoint_interval >= 0))
      refuse("--checkpoint-every", "use a number of 0 or more");
    check_files(request, simulation_.scene(), make_mesher()->has_surfaces());
    if (is_resumed || !request.checkpoint.empty())
      fingerprints_ = io::input_fingerprints(simulation_);
  }

  void start() { simulation_.start(output_bytes_per_agent(request_, simulation_.model())); }

  void start(Checkpoint& checkpoint) {
    const std::string name = request_.resume.string();
    simulation_.restore(checkpoint, output_bytes_per_agent(request_, simulation_.model()), name);
    simulation_.clock().snap_to_step();
    if (step() <= last_step_) return;
    refuse(name,
           "this checkpoint is at step {}, and the run ends at step {}; length counts "
           "from the start, so ask for more with --seconds or --steps",
           step(), last_step_);
  }

  void open_outputs(const Checkpoint* resumed) {
    simulation_.plan_end(end_time());
    Warnings warnings = simulation_.new_warnings();
    mesher_ = make_mesher();
    outputs_ = std::make_unique<OutputGroup>(request_, simulation_, *mesher_, last_step_, warnings);
    // Again, as the outputs have now read their models, with materials and textures.
    check_files(request_, simulation_.scene(), mesher_->has_surfaces());
    if (resumed != nullptr) resume_from(*resumed, warnings);
    const std::string sizes = outputs_->require_space();
    warn(warnings);
    if (!sizes.empty()) observer_.on_size_estimate(sizes);
  }

  RunReport execute() {
    std::exception_ptr failure;
    try {
      failure = step_loop();
    } catch (const DeviceError&) {
      failure = std::current_exception();
      pipe_.wait();
    }
    // Save first, so that a crash while finalizing the outputs loses no steps.
    if (!failure && !request_.checkpoint.empty()) save_checkpoint();
    report_.interrupted = step() < last_step_;
    Warnings warnings = simulation_.new_warnings(true);
    outputs_->finish(warnings);
    if (!failure && !report_.interrupted) outputs_->write_final(warnings);
    warn(warnings);
    if (failure) std::rethrow_exception(failure);
    if (hook_failure_) std::rethrow_exception(hook_failure_);
    return finish_report();
  }

 private:
  [[nodiscard]] std::int64_t step() const { return simulation_.state_info().step; }

  /// Returns a step's exception instead of throwing it, so that the earlier frames are kept.
  std::exception_ptr step_loop() {
    std::exception_ptr failure;
    FrameClock& clock = simulation_.clock();
    std::int64_t next_frame = simulation_.model().timing.first_frame_from(step());
    const std::int64_t total = last_step_ - step();
    const bool has_outputs = outputs_->wants_frames();
    Clock::time_point saved = Clock::now();
    while (!failure) {
      for (; has_outputs && clock.has_reached(next_frame); ++report_.frames) {
        if (!request_.measure.empty())
          frame_.step_before = is_measured(simulation_.model().timing, next_frame)
                                   ? clock.step_before(next_frame)
                                   : nullptr;
        if (next_frame == 0 && report_.steps_run > 0 && outputs_->exports_surfaces())
          observer_.on_size_estimate(outputs_->require_space());
        clock.capture(next_frame++, frame_);
        pipe_.push(frame_);
        frame_.on_device = {};
      }
      if (!observer_.on_progress(report_.steps_run, total) || step() == last_step_) break;
      if (!request_.checkpoint.empty() && seconds_since(saved) >= request_.checkpoint_interval) {
        pipe_.drain();  // a checkpoint must never be ahead of the frames on the disk
        save_checkpoint();
        saved = Clock::now();
      }
      const std::int64_t batch = has_outputs ? clock.approach(next_frame) : INT64_MAX;
      if (!call_before_step()) break;
      failure = timed_steps(std::min(last_step_ - step(), batch));
    }
    pipe_.drain();
    return failure;
  }

  void warn(const Warnings& warnings) const {
    for (const std::string& text : warnings) observer_.on_message("warning: " + text);
  }

  [[nodiscard]] double end_time() const {
    return simulation_.model().timing.time_of_step(last_step_);
  }

  void resume_from(const Checkpoint& checkpoint, Warnings& warnings) {
    outputs_->resume(compile(checkpoint.scene), checkpoint.chunks, warnings);
    std::vector<std::string> changes = differences(
        checkpoint.scene, resolved(scene_for_checkpoint(simulation_.scene(), end_time())));
    std::ranges::copy(io::changed_inputs(checkpoint.chunks, fingerprints_),
                      std::back_inserter(changes));
    for (const std::string& line : changes) {
      if (!line.starts_with("time.duration"))
        observer_.on_message("changed since the checkpoint: " + line);
    }
  }

  bool call_before_step() {
    try {
      if (observer_.before_step) observer_.before_step();
    } catch (const std::exception&) {
      hook_failure_ = std::current_exception();
    }
    return !hook_failure_;
  }

  std::exception_ptr timed_steps(std::int64_t max_steps) {
    const Clock::time_point start = Clock::now();
    try {
      report_.steps_run += simulation_.run_batch(observer_.before_step ? 1 : max_steps);
    } catch (const std::exception&) {
      return std::current_exception();
    }
    report_.step_seconds += seconds_since(start);
    return nullptr;
  }

  [[nodiscard]] std::unique_ptr<visual::IsosurfaceMesher> make_mesher() const {
    return std::make_unique<visual::IsosurfaceMesher>(simulation_.scene(), simulation_.model(),
                                                      simulation_.workers());
  }

  void save_checkpoint() const {
    Chunks chunks = fingerprints_;
    outputs_->save(chunks);
    const std::optional<std::string> warning =
        io::write_checkpoint(request_.checkpoint, simulation_, end_time(), std::move(chunks));
    if (warning) warn({*warning});
  }

  RunReport finish_report() {
    outputs_->add_to(report_);
    report_.agents = simulation_.state().size();
    report_.steps = step();
    report_.time = simulation_.time();
    report_.backend = request_.options.backend;
    report_.simd = simulation_.backend().hardware();
    report_.threads = simulation_.workers().threads();
    report_.pairs_examined = simulation_.backend().pairs_examined();
    report_.agent_steps = simulation_.backend().agent_steps();
    report_.pass_seconds = simulation_.backend().pass_seconds();
    report_.state_hash = simulation_.hash();
    if (!request_.report.empty()) {
      platform::OutputFile file(request_.report);
      file.write(to_json(report_));
      file.commit();
    }
    return report_;
  }

  const RunRequest& request_;
  const RunObserver& observer_;
  Simulation& simulation_;
  std::unique_ptr<visual::IsosurfaceMesher> mesher_;
  std::int64_t last_step_;
  Chunks fingerprints_;
  std::unique_ptr<OutputGroup> outputs_;
  std::exception_ptr hook_failure_;  ///< from the observer's `before_step`
  Frame frame_;
  RunReport report_;
  /// Its thread starts before the memory is checked, and ends before the outputs do.
  FramePipe pipe_{[this](const Frame& frame) { outputs_->write(frame); }};
};

/// Classifies failures: `InputError` before the first step, and `Error` after it.
RunReport prepare_and_run(const std::function<Run&()>& prepare) {
  Run* run = nullptr;
  try {
    run = &prepare();
  } catch (const DeviceError& error) {
    throw InputError(error.what());  // the request is too much for the device
  } catch (const std::bad_alloc&) {
    refuse("run", "the scene does not fit in memory; use fewer agents, or simpler meshes");
  }
  try {
    return run->execute();
  } catch (const InputError& error) {
    throw Error(error.what());  // the input was accepted, so something has changed since
  }
}

}  // namespace

RunReport run_scene(RunRequest request, const RunObserver& observer) {
  std::optional<Simulation> simulation;
  std::optional<Run> run;
  return prepare_and_run([&]() -> Run& {
    std::optional<Checkpoint> resumed;
    if (!request.resume.empty()) resumed = io::read_checkpoint(request.resume);
    simulation.emplace(scene_for(request, resumed), request.options, api::native_host(),
                       resumed ? resumed->chunks : Chunks());
    run.emplace(*simulation, request, observer, resumed.has_value());
    if (resumed) {
      run->start(*resumed);
    } else {
      run->start();
    }
    run->open_outputs(resumed ? &*resumed : nullptr);
    return *run;
  });
}

RunReport run_scene(Simulation& simulation, const Checkpoint* resumed, const RunRequest& request,
                    const RunObserver& observer) {
  if (last_step_of(request, simulation.model().timing) < simulation.state_info().step) {
    refuse("run",
           "the simulation is already at {:g} s; length counts from the start, so ask for more",
           simulation.time());
  }
  std::optional<Run> run;
  return prepare_and_run([&]() -> Run& {
    const bool has_steps_left =
        last_step_of(request, simulation.model().timing) > simulation.state_info().step;
    if (Scene scene = simulation.scene();
        (has_steps_left || simulation.time() == 0) && unwrap_for_outputs(request, scene))
      simulation.edit(std::move(scene));
    run.emplace(simulation, request, observer, resumed != nullptr);
    run->open_outputs(resumed);
    return *run;
  });
}

}  // namespace shoal::run
