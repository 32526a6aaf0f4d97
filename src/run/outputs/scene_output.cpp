#include "run/outputs/scene_output.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "io/export/outfit.hpp"
#include "platform/output_file.hpp"
#include "run/outputs/reel.hpp"
#include "io/file_loader.hpp"

namespace shoal::core {
namespace {

/// An `ExportFrame` refers to species and surfaces by index, so a resumed run must keep their
/// order.
std::string kind_of(const SceneFormat& format, const Simulation& simulation) {
  const Model& model = simulation.model();
  std::string kind = fmt::format("{} {} {}", format.extension, model.needs_pose(),
                                 skin_plans(simulation.scene(), model).size());
  for (const std::string& name : model.species_names()) kind += ' ' + quote(name);
  return kind;
}

/// A USD or GLB file. Frames go to a journal, from which `finish` builds the file.
class SceneOutput final : public Output {
 public:
  SceneOutput(const std::filesystem::path& path, const SceneFormat& format,
              const Production& production, bool is_final)
      : path_(path),
        format_(format),
        production_(production),
        simulation_(production.simulation),
        scenery_(simulation_.scene(), simulation_.model(), file_loader(), simulation_.workers()),
        props_(props_of(simulation_.scene(), simulation_.stage().obstacles_before(0))),
        camera_(simulation_.scene(), simulation_.model(), scenery_, aspect()) {
    for (Figure& figure : scenery_.figures) figure = finest_of(figure);
    if (is_final) return;
    if (is_stream(path))
      refuse(path.string(), "this format needs a file, and not a pipe or a device");
    reel_.emplace(path, kind_of(format, simulation_), production);
  }

  void go_on(const Resumption& resumption, Warnings& warnings) override {
    if (reel_) reel_->go_on_or_refuse(resumption, warnings);
    if (const auto note = resumption.notes.find("camera"); note != resumption.notes.end()) {
      Unpacker in(note->second);
      camera_.restore(in);
    }
  }

  [[nodiscard]] std::vector<Claim> claims(const Crowd& crowd) const override {
    // The file is rebuilt from all its frames, including those from before a checkpoint.
    const std::int64_t first = reel_ && reel_->draft.size() > 0 ? 0 : production_.first_frame;
    const auto frames = static_cast<double>(reel_ ? production_.selection.count_from(first) : 1);
    const Bulk& bulk = format_.bulk;
    // GLB stores keyframes only for living agents. USD has a slot for each one that ever lives.
    const bool is_glb = &format_ == &kGlbFormat;
    const double animals = is_glb ? crowd.agents - crowd.dots : crowd.animals;
    const double skins = crowd.skin_vertices * bulk.skin_vertex;
    const double bytes =
        bytes_of_meshes() + crowd.ever * format_.entry_bytes +
        frames * (crowd.dots * bulk.agent + animals * (bulk.agent + bulk.pose) + skins);
    if (is_glb) require_fit_in_glb(crowd.ever, bytes);
    const double draft =
        frames * (crowd.agents * static_cast<double>(frame_bytes_per_agent(simulation_.model())) +
                  skins / 3);
    return {{path_, bytes, draft + 2 * bytes}};
  }

  [[nodiscard]] bool needs_skins(std::int64_t frame) const override {
    return format_.bulk.skin_vertex > 0 && (!reel_ || production_.selection.has_frame(frame));
  }

  void write(const Excerpt& excerpt) override {
    const auto& [whole, frame, skins] = excerpt;
    const Shot shot = camera_.watch(whole);
    if (reel_ && !(production_.selection.has_frame(frame.number) && reel_->admits(frame.number)))
      return;
    moment_ = pack_moment(simulation_.scene(), frame, shot,
                          skins.first(needs_skins(frame.number) ? skins.size() : 0));
    if (reel_) reel_->draft.add_record(moment_);
  }

  void save(Notes& notes) override {
    if (reel_) reel_->save(notes);
    Packer out;
    camera_.save(out);
    notes["camera"] = out.bytes;
  }

  void finish(Warnings& warnings) override {
    if (reel_ ? reel_->draft.size() == 0 : moment_.empty()) return;
    const Selection& selection = production_.selection;
    const FilePattern textures = textures_of(FilePattern(path_));
    OutputFile file(path_);
    format_.write(
        file, {simulation_.scene(), simulation_.model(), simulation_.workers(), scenery_, props_,
               selection.convention(), selection.poses(), aspect(), path_,
               [&](std::size_t number) { return textures.at(static_cast<std::int64_t>(number)); },
               [&](const auto& visit) { play(visit); }});
    file.commit();

    if (&format_ != &kGlbFormat) return;
    if (selection.convention().meters_per_unit != 1 || selection.convention().is_z_up) {
      warnings.push_back(path_.string() +
                         " is in meters with y up, as glTF must be; importers convert it");
    }
    if (scenery_.has_skins) {
      warnings.push_back(path_.string() +
                         " has balls in place of surfaces, which need .usda, .ply or .obj");
    }
  }

 private:
  [[nodiscard]] double aspect() const {
    return static_cast<double>(production_.size.width) / production_.size.height;
  }

  [[nodiscard]] double bytes_of_meshes() const {
    double bytes = 0;
    for (const Figure& figure : scenery_.figures) {
      bytes += format_.figure_vertex_bytes *
               static_cast<double>(figure.paints.size() *
                                   (1 + pose_count(figure, production_.selection.poses())));
    }
    for (const Prop& prop : props_) {
      constexpr std::size_t kInAShape = 2000;
      bytes +=
          format_.set_triangle_bytes *
          static_cast<double>(prop.shape.mesh ? prop.shape.mesh->triangles().size() : kInAShape);
    }
    return bytes;
  }

  void require_fit_in_glb(double agents, double bytes) const {
    if (agents > kMostGlbAgents) {
      refuse(path_.string(),
             "a GLB holds up to {} agents, and this run has {}; use fewer, choose some with "
             "--species, or write .usda",
             format_count(kMostGlbAgents), format_count(static_cast<std::uint64_t>(agents)));
    }
    if (bytes > kLargestGlb) {
      refuse(path_.string(),
             "a GLB holds up to 4 GB, and this would take about {}; choose fewer frames with "
             "--frames or --every, or write .usda",
             format_bytes(bytes));
    }
  }

  void play(const std::function<void(const Moment&)>& visit) {
    Moment moment;
    const auto show = [&](std::string_view bytes) {
      unpack_moment(bytes, moment);
      visit(moment);
    };
    reel_ ? reel_->draft.for_each_record(show) : show(moment_);
  }

  std::filesystem::path path_;
  const SceneFormat& format_;
  const Production& production_;
  const Simulation& simulation_;
  Scenery scenery_;
  std::vector<Prop> props_;
  Camera camera_;
  std::optional<Reel> reel_;  ///< none for the final frame
  std::string moment_;        ///< the last frame, serialized
};

}  // namespace

std::unique_ptr<Output> make_scene_output(const std::filesystem::path& path,
                                          const SceneFormat& format, const Production& production,
                                          bool is_final) {
  return std::make_unique<SceneOutput>(path, format, production, is_final);
}

}  // namespace shoal::core
