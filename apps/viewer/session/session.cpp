#include "viewer/session/session.hpp"

#include <algorithm>

#include "core/base/error.hpp"
#include "gpu/device/catalog.hpp"
#include "io/checkpoint/checkpoint.hpp"
#include "core/scene/scene_writer.hpp"
#include "viewer/session/edits.hpp"
#include "core/model/compile.hpp"
#include "api/host.hpp"
#include "io/scene_file.hpp"
#include "core/scene/overrides.hpp"

namespace shoal::core::live {
namespace {

namespace fs = std::filesystem;

/// Roughly how many agents one core can step in real time.
constexpr std::int64_t kAgentsPerCore = 25'000;
constexpr std::size_t kMostUndos = 1000;

std::optional<fs::file_time_type> written_at(const fs::path& path) {
  std::error_code error;
  const fs::file_time_type time = fs::last_write_time(path, error);
  return error || fs::is_directory(path, error) ? std::nullopt : std::optional(time);
}

std::string backend_for(std::int64_t agents, const Options& options) {
  const bool is_many = agents > kAgentsPerCore * Workers(options.threads).threads();
  return is_many && !gpu::choose_device(options.device).is_software ? "gpu" : "cpu";
}

bool any_starts(const std::vector<std::string>& changes, std::initializer_list<const char*> paths) {
  return std::ranges::any_of(changes, [&](const std::string& change) {
    return std::ranges::any_of(paths, [&](const char* path) { return change.starts_with(path); });
  });
}

/// Like `differences`, but also reports reordered tables.
std::vector<std::string> changes_between(const Scene& before, const Scene& after) {
  std::vector<std::string> changes = differences(before, after);
  for (std::size_t k = 0; k < before.sections().size(); ++k) {
    if (names_of(before.sections()[k].tables) == names_of(after.sections()[k].tables)) continue;
    changes.push_back(fmt::format("{}: other tables", before.sections()[k].name));
  }
  return changes;
}

/// `change` is an entry from `changes_between`.
bool moves_agents(const std::string& change) {
  const std::string path = change.substr(0, change.find(':'));
  return !path.ends_with("color") && !path.ends_with(".finish") &&
         !any_starts({path}, {"camera", "look", "measure", "surface", "time.duration", "time.fps",
                              "time.speed"});
}

void require_extension(const fs::path& path, std::string_view extension) {
  if (path.extension() != extension) refuse(path.string(), "end its name in {}", extension);
}

}  // namespace

Session::Session(const std::string& name, Overrides overrides, Options options)
    : name_(name), overrides_(std::move(overrides)) {
  std::optional<Checkpoint> moment;
  if (fs::path(name).extension() == ".shoal") moment = read_checkpoint(name);
  if (!moment) written_ = written_at(name);
  Scene scene = moment ? moment->scene : load_scene(name);
  apply(overrides_, scene);
  const Model model = compile(scene);
  std::optional<State> state;
  if (moment) {
    state = std::move(moment->state);
    carry_over(*state, compile(moment->scene), model, name);
  }
  if (options.backend.empty()) {
    options.backend = backend_for(state ? std::ssize(state->id) : model.most_agents(), options);
  }
  start(scene, std::move(state), options);
  opened_at_ = std::max(time(), 0.0);
  saved_ = scene_ = std::make_shared<Scene>(std::move(scene));
}

void Session::start(const Scene& scene, std::optional<State> state, const Options& options) {
  auto simulation = std::make_unique<Simulation>(scene, options, native_host());
  const std::size_t frames = 5 * frame_bytes_per_agent(simulation->model());
  const bool is_fresh = !state;
  if (is_fresh) {
    simulation->start(frames);
  } else {
    simulation->require_room(state->size(), frames, name_);
    simulation->start(std::move(*state));
  }
  playhead_ = std::make_unique<Playhead>(*simulation);
  simulation_ = std::move(simulation);
  props_ = {};
  replays_ = is_fresh;
  running_.take = next_serial();
  note_running();
}

void Session::note_running() {
  running_.scene = std::make_shared<Scene>(simulation_->scene());
  running_.model = simulation_->shared_model();
  running_.revision = next_serial();
}

void Session::run(const Scene& scene, const Props& props) {
  Scene running = scene;
  if (props.hand && std::ranges::count(names_of(scene.targets()), kHand) > 0) {
    running.set(fmt::format("target.{}.position", kHand), Value(*props.hand, 3), kOrigin);
  }
  if (props.submarine) props.submarine->add_to(running);
  add_touch(running, simulation_->model(), props.touch);

  const std::shared_ptr<const Model> before = simulation_->shared_model();
  simulation_->recast(std::move(running));
  // The previous step cannot be interpolated if the species, columns or step length changed.
  const auto form_of = [](const Model& model) {
    return std::tuple(model.timing.step, model.species_names(), model.needs_pose(),
                      model.needs_age());
  };
  if (form_of(simulation_->model()) != form_of(*before)) {
    playhead_->catch_up();
  }
  props_ = props;
  note_running();
}

void Session::adopt(std::shared_ptr<const Scene> scene) {
  const std::vector<std::string> changes =
      changes_between(spelled_out(*scene_), spelled_out(*scene));
  if (any_starts(changes, {"world.dimensions", "world.seed", "world.agents"})) {
    start(*scene, std::nullopt, simulation_->options());
  } else {
    run(*scene, props_);
    replays_ = replays_ && std::ranges::none_of(changes, moves_agents);
  }
  scene_ = std::move(scene);
}

void Session::edit(const std::function<void(Scene&)>& change, std::uint64_t gesture) {
  auto scene = std::make_shared<Scene>(*scene_);
  change(*scene);
  if (changes_between(*scene_, *scene).empty()) return;
  std::shared_ptr<const Scene> before = scene_;
  adopt(std::move(scene));
  if (gesture == 0 || gesture != gesture_) undone_.push_back(std::move(before));
  if (undone_.size() > kMostUndos) undone_.erase(undone_.begin());
  gesture_ = gesture;
  redone_.clear();
}

void Session::travel(History& from, History& to) {
  if (from.empty()) return;
  std::shared_ptr<const Scene> before = scene_;
  adopt(from.back());
  from.pop_back();
  to.push_back(std::move(before));
  gesture_ = 0;
}

bool Session::reload() {
  // An editor may briefly remove the file while saving.
  const std::optional<fs::file_time_type> now = written_ ? written_at(name_) : std::nullopt;
  if (!now || now == std::exchange(written_, now)) return false;
  Scene scene = load_scene(name_);
  apply(overrides_, scene);
  if (scene.species().empty()) refuse(name_, "has no [[species]] now, so it was not reloaded");
  edit([&](Scene& edited) { edited = scene; });
  saved_ = scene_;
  return true;
}

void Session::switch_backend(const std::string& backend) {
  Options options = simulation_->options();
  if (std::exchange(options.backend, backend) == backend) return;
  const Props props = props_;
  start(simulation_->scene(), simulation_->state(), options);
  props_ = props;
}

void Session::advance(double seconds) {
  if (props_.submarine && seconds > 0) {
    props_.submarine->steer(*simulation_, helm_, seconds / simulation_->model().timing.speed);
  }
  playhead_->advance(seconds);
}

void Session::settle() {
  playhead_->catch_up();
  simulation_->cut();
}

void Session::touch(const Touch& touch) {
  if (touch.tool == props_.touch.tool) {
    props_.touch.place = touch.place;
    if (touch.tool != Tool::kLook && !scene_->species().empty())
      simulation_->move_target(kCursor, touch.place);
    return;
  }
  Props props = props_;
  props.touch = touch;
  run(*scene_, props);
  replays_ = false;
}

void Session::move_hand(const std::optional<Point>& place) {
  if (std::ranges::count(names_of(scene_->targets()), kHand) == 0) return;
  if (place) {
    simulation_->move_target(kHand, *place);
    props_.hand = place;
    replays_ = false;
  } else if (std::exchange(props_.hand, std::nullopt)) {
    run(*scene_, props_);
  }
}

void Session::launch_submarine(const std::optional<Shot>& along) {
  Props props = props_;
  props.submarine.reset();
  if (along) props.submarine.emplace(*simulation_, *along);
  run(*scene_, props);
  simulation_->cut();
  replays_ = false;
}

void Session::save_scene(const fs::path& path) {
  require_extension(path, ".toml");
  write_scene(path, *scene_);
  name_ = path.string();
  overrides_ = {};
  written_ = written_at(path);
  saved_ = scene_;
}

void Session::save_moment(const fs::path& path) {
  require_extension(path, ".shoal");
  if (props_.submarine) props_.submarine->stop();
  settle();
  const double end =
      std::max(time(), 0.0) + std::max(simulation_->model().timing.duration - opened_at_, 0.0);
  write_checkpoint(path, scene_for_checkpoint(simulation_->scene(), end), simulation_->state(),
                   simulation_->workers());
}

Showing Session::showing() const {
  Showing showing = running_;
  playhead_->hold(showing.frame);
  if (props_.submarine) showing.chase = props_.submarine->chase(*simulation_);
  showing.first_prop = scene_->obstacles().size();
  if (selected_) showing.inspection = inspect(*simulation_, *selected_, time());
  return showing;
}

}  // namespace shoal::core::live
