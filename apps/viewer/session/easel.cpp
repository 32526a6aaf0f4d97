#include "viewer/session/easel.hpp"

#include <fmt/core.h>

#include "core/base/text.hpp"
#include "core/model/obstacle.hpp"
#include "render/renderer.hpp"
#include "visual/isosurface/mesher.hpp"
#include "io/file_loader.hpp"

namespace shoal::core::live {
namespace {

constexpr std::chrono::milliseconds kPatience{50};

std::string text_of(const Table& table, std::string_view start_of_keys = "") {
  std::string text;
  for (const Key key : table.schema().keys()) {
    const std::string& name = table.schema()[key].name;
    if (table.is_set(key) && name.starts_with(start_of_keys))
      text += name + table.value(key).to_toml();
  }
  return text + '\n';
}

bool starts_alike(const std::vector<std::string>& a, const std::vector<std::string>& b) {
  const auto [in_a, in_b] = std::ranges::mismatch(a, b);
  return in_a == a.end() || in_b == b.end();
}

/// Everything that a renderer bakes into its shaders and meshes. If the key changes, it is rebuilt.
std::string footing_of(const Showing& showing, ImageSize size) {
  const Scene& scene = *showing.scene;
  const Look look = look_of(scene, *showing.model);
  const bool has_rock = std::ranges::any_of(scene.obstacles(), [](const Table& table) {
    return is_a<TerrainKeys>(table) || text_of(table, "finish").find("rock") != std::string::npos;
  });
  std::string text =
      fmt::format("{} {} {} {} {} {} {} {}", size.width, size.height, showing.chase.has_value(),
                  scene.obstacles().empty(), has_rock, look.floor.has_value(),
                  showing.model->species.size(), scene.folder().string());
  for (const char* keys : {"dimensions", "size", "center", "boundary"})
    text += text_of(scene.world(), keys);
  for (const Table& species : scene.species()) {
    for (const char* keys : {"kinds", "model.f", "model.c", "model.u", "model.w"})
      text += text_of(species, keys);
  }
  for (const Table& surface : scene.surfaces()) text += text_of(surface, "species");
  return text + text_of(scene.look()) + text_of(scene.camera(), "motion");
}

}  // namespace

/// A renderer with its own copies of the scene and the model.
class Easel::Drawing {
 public:
  Drawing(const Showing& showing, ImageSize size, const Workers& workers, std::string_view device)
      : scene_(*showing.scene),
        model_(*showing.model),
        workers_(workers),
        scenery_(scenery_for(showing)),
        renderer_(scene_, model_, scenery_, size, workers, device),
        footing_(footing_of(showing, size)),
        size_(size),
        take_(showing.take),
        revision_(showing.revision) {}

  /// Applies any scene edits in place. Returns false if they need a new renderer.
  bool follow(const Showing& showing, ImageSize size) {
    if (size.width != size_.width || size.height != size_.height || showing.take != take_)
      return false;
    if (showing.revision == revision_) return true;
    if (footing_of(showing, size) != footing_) return false;
    // Tool objects are appended to the targets, so the camera's target indices stay valid.
    const bool has_new_camera =
        text_of(scene_.camera()) != text_of(showing.scene->camera()) ||
        !starts_alike(names_of(scene_.targets()), names_of(showing.scene->targets()));
    scene_ = *showing.scene;
    model_ = *showing.model;
    scenery_.recolor(scene_, model_);
    renderer_.refresh(has_new_camera);
    revision_ = showing.revision;
    return true;
  }

  Picture draw(const std::shared_ptr<const Showing>& showing, std::optional<Shot> shot) {
    if (showing->chase) shot = showing->chase;
    scenery_.first_shadowless = showing->first_prop;
    const Frame& frame = showing->frame;
    const Shot own = renderer_.watch(frame, shot);
    std::vector<Skin> skins;
    const Mesher mesher(scene_, model_, workers_);
    if (mesher.has_surfaces()) skins = mesher.mesh(fetch(frame, {}, model_, workers_, fetched_));
    Picture picture{.lens = {shot.value_or(own), size_, model_.world.dimensions == 2},
                    .showing = showing};
    renderer_.draw(frame, skins, picture.image);
    for (const Scenery::Costume& costume : scenery_.costumes)
      picture.colors.push_back(costume.color);
    picture.forms_made = renderer_.forms_made();
    return picture;
  }

  void inherit(Drawing& earlier) { renderer_.inherit(earlier.renderer_); }

 private:
  [[nodiscard]] Scenery scenery_for(const Showing& showing) const {
    Scenery scenery(scene_, model_, file_loader(), workers_);
    scenery.has_lamp = showing.chase.has_value();
    return scenery;
  }

  Scene scene_;
  Model model_;
  const Workers& workers_;
  Scenery scenery_;
  Renderer renderer_;
  std::string footing_;
  ImageSize size_;
  std::uint64_t take_;
  std::uint64_t revision_;
  Frame fetched_;
};

Easel::Easel(const Options& options, Listener listener, std::function<void()> on_room)
    : options_(options),
      listener_(std::move(listener)),
      on_room_(std::move(on_room)),
      thread_([this] { serve(); }) {}

Easel::~Easel() {
  wish([](Wishes& wishes) {
    wishes.is_closing = true;
    wishes.film.reset();
  });
  thread_.join();
}

void Easel::wish(const std::function<void(Wishes&)>& change) {
  {
    const std::scoped_lock lock(mutex_);
    change(wishes_);
    wishes_.has_changed = true;
  }
  changed_.notify_all();
}

void Easel::show(Showing showing) {
  wish([&](Wishes& wishes) {
    showing.is_filmed = showing.is_filmed || (wishes.has_new_frame && wishes.showing->is_filmed);
    wishes.showing = std::make_shared<Showing>(std::move(showing));
    wishes.has_new_frame = true;
    wishes.is_outdated = false;
  });
}

void Easel::expect_another() {
  const std::scoped_lock lock(mutex_);
  wishes_.is_outdated = wishes_.has_new_frame && !wishes_.showing->is_filmed;
}

bool Easel::has_room() const {
  const std::scoped_lock lock(mutex_);
  return !wishes_.has_new_frame;
}

/// Rounds down to even dimensions, which video encoding requires.
void Easel::resize(ImageSize size) {
  wish([&](Wishes& wishes) {
    wishes.size = {std::max(size.width / 2 * 2, 2), std::max(size.height / 2 * 2, 2)};
  });
}

void Easel::aim(const std::optional<Shot>& shot) {
  wish([&](Wishes& wishes) { wishes.shot = shot; });
}

void Easel::record(const std::optional<std::filesystem::path>& path) {
  wish([&](Wishes& wishes) { wishes.film = path; });
}

bool Easel::is_recording() const {
  const std::scoped_lock lock(mutex_);
  return wishes_.film.has_value();
}

std::shared_ptr<const Picture> Easel::picture() const {
  const std::scoped_lock lock(mutex_);
  return picture_;
}

void Easel::keep_film(const Wishes& wishes) {
  if (wishes.film && !film_ && wishes.showing) {
    film_path_ = *wishes.film;
    film_size_ = wishes.size;
    frames_filmed_ = 0;
    film_ = std::make_unique<FilmWriter>(
        film_path_, FilmSettings{film_size_, wishes.showing->model->timing.fps});
  }
  if (wishes.film || !film_) return;
  const std::unique_ptr<FilmWriter> film = std::move(film_);
  if (frames_filmed_ == 0) return listener_.tell({"Nothing was recorded, as nothing played"});
  film->commit();
  listener_.tell(
      {fmt::format("Saved {}, of {}", film_path_.string(), counted(frames_filmed_, "frame"))});
}

void Easel::draw(const Wishes& wishes, const Workers& workers, std::unique_ptr<Drawing>& drawing) {
  const ImageSize size = film_ ? film_size_ : wishes.size;
  if (!drawing || !drawing->follow(*wishes.showing, size)) {
    auto fresh = std::make_unique<Drawing>(*wishes.showing, size, workers, options_.device);
    if (drawing) fresh->inherit(*drawing);
    drawing = std::move(fresh);
  }
  auto picture = std::make_shared<Picture>(drawing->draw(wishes.showing, wishes.shot));
  picture->number = ++drawn_;
  {
    const std::scoped_lock relock(mutex_);
    picture_ = picture;
  }
  listener_.wake();
}

void Easel::serve() {
  const Workers workers(options_.threads);
  std::unique_ptr<Drawing> drawing;
  std::tuple<std::uint64_t, int, int> failed;  // so each failure is reported once
  while (true) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return wishes_.has_changed; });
    changed_.wait_for(lock, kPatience, [&] { return !wishes_.is_outdated; });
    const Wishes wishes = wishes_;
    wishes_.has_changed = wishes_.has_new_frame = wishes_.is_outdated = false;
    lock.unlock();
    if (!listener_.attempt([&] { keep_film(wishes); })) record(std::nullopt);
    if (wishes.is_closing) return;
    if (!wishes.showing) continue;
    const std::tuple attempted(wishes.showing->revision, wishes.size.width, wishes.size.height);
    if (attempted == failed) continue;
    on_room_();

    const bool is_drawn = listener_.attempt([&] { draw(wishes, workers, drawing); });
    if (!is_drawn) {
      failed = attempted;
      drawing.reset();
    }
    const bool is_wanted = film_ && wishes.has_new_frame && wishes.showing->is_filmed;
    if (!is_drawn || (is_wanted && !listener_.attempt([&] { film(); }))) record(std::nullopt);
  }
}

void Easel::film() {
  // If the write throws, the writer is destroyed without finalizing the file.
  std::unique_ptr<FilmWriter> writer = std::move(film_);
  writer->write(picture()->image);
  film_ = std::move(writer);
  ++frames_filmed_;
}

}  // namespace shoal::core::live
