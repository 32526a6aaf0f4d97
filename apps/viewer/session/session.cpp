#include "viewer/session/session.hpp"

#include <algorithm>

#include "api/native_host.hpp"
#include "core/base/error.hpp"
#include "core/model/compile/compile.hpp"
#include "core/scene/overrides.hpp"
#include "core/scene/scene_writer.hpp"
#include "gpu/device/enumerate.hpp"
#include "io/checkpoint/checkpoint_file.hpp"
#include "io/scene_file.hpp"
#include "viewer/session/scene_edits.hpp"

namespace shoal::viewer {
namespace {

namespace fs = std::filesystem;

/// Roughly how many agents one core can step in real time.
constexpr std::int64_t kAgentsPerCore = 25'000;
constexpr std::size_t kMaxUndos = 1000;

std::optional<fs::file_time_type> modified_time(const fs::path& path) {
  std::error_code error;
  const fs::file_time_type time = fs::last_write_time(path, error);
  return error || fs::is_directory(path, error) ? std::nullopt : std::optional(time);
}

std::string choose_backend(std::int64_t agents, const Options& options) {
  const bool is_large = agents > kAgentsPerCore * ThreadPool(options.threads).threads();
  return is_large && !gpu::choose_device(options.device, gpu::DeviceUse::kCompute).is_software
             ? "gpu"
             : "cpu";
}

bool any_starts_with(const std::vector<std::string>& changes,
                     std::initializer_list<const char*> paths) {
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
bool affects_motion(const std::string& change) {
  const std::string path = change.substr(0, change.find(':'));
  return !path.ends_with("color") && !path.ends_with(".finish") && !path.ends_with(".growth") &&
         !any_starts_with({path}, {"camera", "look", "measure", "surface", "time.duration",
                                   "time.fps", "time.speed"});
}

void require_extension(const fs::path& path, std::string_view extension) {
  if (path.extension() != extension) refuse(path.string(), "end its name in {}", extension);
}

}  // namespace

Session::Session(const std::string& name, Overrides overrides, Options options)
    : name_(name), overrides_(std::move(overrides)) {
  std::optional<Checkpoint> checkpoint;
  if (fs::path(name).extension() == ".shoal") checkpoint = io::read_checkpoint(name);
  if (!checkpoint) modified_time_ = modified_time(name);
  Scene scene = checkpoint ? checkpoint->scene : api::load_scene(name);
  apply(overrides_, scene);
  if (options.backend.empty()) {
    options.backend = choose_backend(
        checkpoint ? std::ssize(checkpoint->state.id) : compile(scene).peak_agents(), options);
  }
  if (checkpoint) opened_chunks_ = checkpoint->chunks;
  start(scene, checkpoint ? &*checkpoint : nullptr, options);
  opened_at_ = std::max(time(), 0.0);
  text_ = scene.text();
  saved_ = scene_ = std::make_shared<Scene>(std::move(scene));
}

void Session::start(const Scene& scene, Checkpoint* checkpoint, const Options& options) {
  auto simulation =
      std::make_unique<Simulation>(scene, options, api::native_host(), opened_chunks_);
  const std::size_t frames = 5 * frame_bytes_per_agent(simulation->model());
  if (checkpoint != nullptr) {
    simulation->restore(*checkpoint, frames, name_);
  } else {
    simulation->start(frames);
  }
  simulation_ = std::move(simulation);
  tool_objects_ = {};
  is_reproducible_ = checkpoint == nullptr;
  packet_.run_id = next_serial();
  update_packet();
}

void Session::update_packet() {
  packet_.scene = std::make_shared<Scene>(simulation_->scene());
  packet_.model = simulation_->shared_model();
  packet_.revision = next_serial();
}

void Session::update_simulation(const Scene& scene, const ToolObjects& objects) {
  Scene running = scene;
  if (objects.hand && std::ranges::count(names_of(scene.targets()), kHandTarget) > 0) {
    running.set(fmt::format("target.{}.position", kHandTarget),
                simulation_->model().world.to_value(*objects.hand), kEditOrigin);
  }
  if (objects.submarine) objects.submarine->add_to(running, simulation_->model().world);
  add_brush(running, simulation_->model(), objects.brush);

  simulation_->edit(std::move(running), Simulation::Counts::kFollowScene);
  tool_objects_ = objects;
  update_packet();
}

void Session::apply_scene(std::shared_ptr<const Scene> scene) {
  const std::vector<std::string> changes = changes_between(resolved(*scene_), resolved(*scene));
  if (any_starts_with(changes, {"world.dimensions", "world.seed", "world.agents"})) {
    start(*scene, nullptr, simulation_->options());
  } else {
    update_simulation(*scene, tool_objects_);
    is_reproducible_ = is_reproducible_ && std::ranges::none_of(changes, affects_motion);
  }
  scene_ = std::move(scene);
}

void Session::edit(const std::function<void(Scene&)>& change, std::uint64_t gesture) {
  auto scene = std::make_shared<Scene>(*scene_);
  change(*scene);
  if (changes_between(*scene_, *scene).empty()) return;
  std::shared_ptr<const Scene> before = scene_;
  apply_scene(std::move(scene));
  if (gesture == 0 || gesture != gesture_) undo_stack_.push_back(std::move(before));
  if (undo_stack_.size() > kMaxUndos) undo_stack_.erase(undo_stack_.begin());
  gesture_ = gesture;
  redo_stack_.clear();
}

void Session::step_history(History& from, History& to) {
  if (from.empty()) return;
  std::shared_ptr<const Scene> before = scene_;
  apply_scene(from.back());
  from.pop_back();
  to.push_back(std::move(before));
  gesture_ = 0;
}

bool Session::reload() {
  // An editor may briefly remove the file while saving.
  const std::optional<fs::file_time_type> now =
      modified_time_ ? modified_time(name_) : std::nullopt;
  if (!now || now == std::exchange(modified_time_, now)) return false;
  Scene scene = api::load_scene(name_);
  apply(overrides_, scene);
  if (scene.species().empty()) refuse(name_, "has no [[species]] now, so it was not reloaded");
  edit([&](Scene& edited) { edited = scene; });
  text_ = scene.text();
  saved_ = scene_;
  return true;
}

void Session::switch_backend(const std::string& backend) {
  Options options = simulation_->options();
  if (std::exchange(options.backend, backend) == backend) return;
  const ToolObjects objects = tool_objects_;
  CheckpointView saved = simulation_->save(0);
  Checkpoint checkpoint{std::move(saved.scene), saved.state, std::move(saved.chunks)};
  start(simulation_->scene(), &checkpoint, options);
  tool_objects_ = objects;
}

void Session::advance(double seconds) {
  if (tool_objects_.submarine && seconds > 0) {
    tool_objects_.submarine->steer(*simulation_, steer_input_,
                                   seconds / simulation_->model().timing.speed);
  }
  simulation_->clock().advance(seconds);
}

void Session::snap_to_step() {
  simulation_->clock().snap_to_step();
  simulation_->teleport();
}

void Session::set_brush(const Brush& brush) {
  if (brush.tool == tool_objects_.brush.tool) {
    tool_objects_.brush.position = brush.position;
    if (brush.tool != Tool::kLook && !scene_->species().empty())
      simulation_->move_target(kCursorTarget, brush.position);
    return;
  }
  ToolObjects objects = tool_objects_;
  objects.brush = brush;
  update_simulation(*scene_, objects);
  is_reproducible_ = false;
}

void Session::erase(const Projection& projection, Pixel center, double radius) {
  const Frame& frame = simulation_->clock().frame();
  std::vector<std::uint32_t> ids;
  for (std::size_t i = 0; i < frame.size(); ++i) {
    const std::optional<Pixel> at = projection.project(to_vec3d(frame.position[i]));
    if (at && std::hypot(at->x - center.x, at->y - center.y) < radius) ids.push_back(frame.id[i]);
  }
  if (ids.empty()) return;
  simulation_->remove(ids);
  is_reproducible_ = false;
}

void Session::move_hand(const std::optional<Vec3d>& position) {
  if (std::ranges::count(names_of(scene_->targets()), kHandTarget) == 0) return;
  if (position) {
    simulation_->move_target(kHandTarget, *position);
    tool_objects_.hand = position;
    is_reproducible_ = false;
  } else if (std::exchange(tool_objects_.hand, std::nullopt)) {
    update_simulation(*scene_, tool_objects_);
  }
}

void Session::launch_submarine(const std::optional<visual::CameraPose>& view) {
  ToolObjects objects = tool_objects_;
  objects.submarine.reset();
  if (view) objects.submarine.emplace(*simulation_, *view);
  update_simulation(*scene_, objects);
  simulation_->teleport();
  is_reproducible_ = false;
}

void Session::save_scene(const fs::path& path) {
  require_extension(path, ".toml");
  Scene scene = *scene_;
  scene.set_text(text_);
  io::write_scene(path, scene);
  name_ = path.string();
  overrides_ = {};
  modified_time_ = modified_time(path);
  saved_ = scene_;
}

std::optional<std::string> Session::save_checkpoint(const fs::path& path) {
  require_extension(path, ".shoal");
  if (tool_objects_.submarine) tool_objects_.submarine->stop();
  snap_to_step();
  const double end =
      std::max(time(), 0.0) + std::max(simulation_->model().timing.duration - opened_at_, 0.0);
  return io::write_checkpoint(path, *simulation_, end);
}

Measurements Session::measurements() const {
  return measure(simulation_->clock().whole_step(), simulation_->model(), simulation_->workers());
}

RenderPacket Session::render_packet(bool is_paused) const {
  RenderPacket packet = packet_;
  simulation_->clock().capture_now(packet.frame);
  // An edited obstacle moves at the next step, which a paused user should not have to wait for.
  if (is_paused)
    packet.frame.obstacles = simulation_->animator().obstacles_at(simulation_->scene(), time());
  if (tool_objects_.submarine)
    packet.chase_camera = tool_objects_.submarine->chase_camera(*simulation_);
  packet.first_tool_object = scene_->obstacles().size();
  if (selected_) packet.inspection = inspect(*simulation_, *selected_, time());
  return packet;
}

}  // namespace shoal::viewer
