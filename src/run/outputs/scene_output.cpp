#include "run/outputs/scene_output.hpp"

#include <algorithm>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "io/export/baked_material.hpp"
#include "io/file_loader.hpp"
#include "platform/output_file.hpp"
#include "run/outputs/frame_journal.hpp"
#include "visual/mesh/pose_set.hpp"

namespace shoal::run {
namespace {

/// An `ExportFrame` refers to species and surfaces by index, so a resumed run must keep their
/// order.
std::string journal_kind(const io::SceneFormat& format, const Simulation& simulation) {
  const Model& model = simulation.model();
  std::string kind = fmt::format("{} {} {}", format.extension, model.needs_pose(),
                                 surface_configs(simulation.scene(), model).size());
  for (const std::string& name : model.species_names()) kind += ' ' + quote(name);
  for (const std::string& name : model.attribute_names()) kind += ' ' + name;
  if (&format == &io::kGsdFormat && model.world.counts_images) kind += " with images";
  return kind;
}

/// A USD, GLB or GSD file. Frames go to a journal, from which `finish` builds the file.
class SceneOutput final : public Output {
 public:
  SceneOutput(const std::filesystem::path& path, const io::SceneFormat& format,
              const OutputContext& context, bool is_final)
      : path_(path),
        format_(format),
        context_(context),
        simulation_(context.simulation),
        assets_(simulation_.scene(), simulation_.model(), io::file_loader(), simulation_.workers()),
        obstacles_(io::visible_obstacles(simulation_.scene(),
                                         simulation_.animator().interpolated_obstacles(0))),
        camera_(simulation_.scene(), simulation_.model(), assets_, aspect()) {
    for (visual::AnimatedMesh& mesh : assets_.meshes) mesh = io::finest_lod(mesh);
    if (is_final) return;
    if (platform::is_stream(path))
      refuse(path.string(), "this format needs a file, and not a pipe or a device");
    journal_.emplace(path, journal_kind(format, simulation_), context);
  }

  void resume(const ResumeContext& resumed, Warnings& warnings) override {
    if (journal_) journal_->resume(resumed, warnings);
    if (const auto chunk = resumed.chunks.find("camera"); chunk != resumed.chunks.end()) {
      BinaryReader in(chunk->second);
      camera_.restore(in);
    }
  }

  [[nodiscard]] std::vector<DiskNeed> disk_needs(const ExpectedCounts& counts) const override {
    // The file is rebuilt from all its frames, including those from before a checkpoint.
    const std::int64_t first =
        journal_ && journal_->part_file.size() > 0 ? 0 : context_.first_frame;
    const auto frames = static_cast<double>(journal_ ? context_.selection.count_from(first) : 1);
    const io::BytesPerItem& bytes_per = format_.bytes_per;
    // GLB stores keyframes only for living agents. USD has a slot for each at their peak.
    const bool is_glb = &format_ == &io::kGlbFormat;
    const double dots = counts.dots + (is_glb ? counts.in_surfaces : 0);
    const double mesh_agents = is_glb ? counts.agents - dots : counts.meshes;
    const double deforming = &format_ != &io::kUsdFormat ? 0 : bytes_of_deforming_obstacles();
    const double surfaces = counts.surface_vertices * bytes_per.surface_vertex;
    const double bytes =
        bytes_of_meshes() + counts.total * format_.entry_bytes +
        frames * (dots * bytes_per.agent + mesh_agents * (bytes_per.agent + bytes_per.pose) +
                  surfaces + deforming);
    if (is_glb) require_fit_in_glb(counts.total, bytes);
    const double part =
        frames * (counts.agents * static_cast<double>(frame_bytes_per_agent(simulation_.model())) +
                  surfaces / 3);
    return {{path_, bytes, part + 2 * bytes}};
  }

  [[nodiscard]] const visual::RenderAssets* assets() const override { return &assets_; }

  [[nodiscard]] bool needs_surfaces(std::int64_t frame) const override {
    return format_.bytes_per.surface_vertex > 0 &&
           (!journal_ || context_.selection.has_frame(frame));
  }

  void write(const OutputFrame& output_frame) override {
    const auto& [full_frame, frame, surfaces] = output_frame;
    const visual::CameraPose pose = camera_.update(full_frame);
    if (journal_ &&
        !(context_.selection.has_frame(frame.number) && journal_->accept_frame(frame.number)))
      return;
    last_record_ = io::serialize_export_frame(
        simulation_.scene(), frame, pose,
        surfaces.first(needs_surfaces(frame.number) ? surfaces.size() : 0));
    if (journal_) journal_->part_file.add_record(last_record_);
  }

  void save(Chunks& chunks) override {
    if (journal_) journal_->save(chunks);
    BinaryWriter out;
    camera_.save(out);
    chunks["camera"] = out.bytes;
  }

  void finish(Warnings& warnings) override {
    if (journal_ ? journal_->part_file.size() == 0 : last_record_.empty()) return;
    if (journal_ && !journal_->may_replace_output(warnings)) return;
    const OutputSelection& selection = context_.selection;
    const FilePattern textures = texture_files(FilePattern(path_));
    platform::OutputFile file(path_);
    format_.write(
        file, {simulation_.scene(), simulation_.model(), simulation_.workers(), assets_, obstacles_,
               selection.space(), selection.poses(), aspect(), path_,
               [&](std::size_t number) { return textures.at(static_cast<std::int64_t>(number)); },
               [&](const auto& visit) { replay_frames(visit); }});
    file.commit();

    const World& world = simulation_.model().world;
    if (&format_ == &io::kGsdFormat && world.boundary == Boundary::kWrap && !world.counts_images) {
      warnings.push_back(path_.string() +
                         " has no image counts; for those, set world.unwrap = true from the start");
    }
    if (&format_ != &io::kGlbFormat) return;
    if (selection.space().meters_per_unit != 1 || selection.space().is_z_up) {
      warnings.push_back(path_.string() +
                         " is in meters with y up, as glTF must be; importers convert it");
    }
    if (assets_.has_isosurfaces) {
      warnings.push_back(path_.string() +
                         " has balls in place of surfaces, which need .usda, .ply or .obj");
    }
  }

 private:
  [[nodiscard]] double aspect() const {
    return static_cast<double>(context_.size.width) / context_.size.height;
  }

  [[nodiscard]] double bytes_of_meshes() const {
    double bytes = 0;
    for (const visual::AnimatedMesh& mesh : assets_.meshes) {
      bytes += format_.mesh_vertex_bytes *
               static_cast<double>(mesh.attributes.size() *
                                   (1 + visual::PoseSet(mesh, context_.selection.poses(),
                                                        visual::PoseSet::Blending::kOnePose)
                                            .size()));
    }
    for (const io::ExportObstacle& obstacle : obstacles_) {
      constexpr std::size_t kPrimitiveTriangles = 2000;
      bytes += format_.obstacle_triangle_bytes *
               static_cast<double>(obstacle.shape.mesh ? obstacle.shape.mesh->triangles().size()
                                                       : kPrimitiveTriangles);
    }
    return bytes;
  }

  /// In each frame of a USD file, which repeats the points of a torus or capsule that changes size.
  [[nodiscard]] double bytes_of_deforming_obstacles() const {
    constexpr double kTorusBytes = 33'000;
    constexpr double kCapsuleBytes = 16'000;
    const auto& torus = keys_of<TorusKeys>();
    const auto& capsule = keys_of<CapsuleKeys>();
    double bytes = 0;
    for (const Table& table : simulation_.scene().obstacles()) {
      const auto varies = [&](Key a, Key b) {
        return table.is_keyframed(a) || table.is_keyframed(b);
      };
      if (std::ranges::count(obstacles_, table.name(), &io::ExportObstacle::name) == 0) continue;
      if (is_a<TorusKeys>(table) && varies(torus.radius, torus.thickness)) bytes += kTorusBytes;
      if (is_a<CapsuleKeys>(table) && varies(capsule.radius, capsule.length))
        bytes += kCapsuleBytes;
    }
    return bytes;
  }

  void require_fit_in_glb(double agents, double bytes) const {
    if (agents > io::kMaxGlbAgents) {
      refuse(path_.string(),
             "a GLB holds up to {} agents, and this run has {}; use fewer, choose some with "
             "--species, or write .usda",
             format_count(io::kMaxGlbAgents), format_count(static_cast<std::uint64_t>(agents)));
    }
    if (bytes > io::kMaxGlbBytes) {
      refuse(path_.string(),
             "a GLB holds up to 4 GB, and this would take about {}; choose fewer frames with "
             "--frames or --every, or write .usda",
             format_bytes(bytes));
    }
  }

  void replay_frames(const std::function<void(const io::ExportFrame&)>& visit) {
    io::ExportFrame export_frame;
    const auto decode = [&](std::string_view bytes) {
      io::deserialize_export_frame(bytes, export_frame);
      visit(export_frame);
    };
    journal_ ? journal_->part_file.for_each_record(decode) : decode(last_record_);
  }

  std::filesystem::path path_;
  const io::SceneFormat& format_;
  const OutputContext& context_;
  const Simulation& simulation_;
  visual::RenderAssets assets_;
  std::vector<io::ExportObstacle> obstacles_;
  visual::Camera camera_;
  std::optional<FrameJournal> journal_;  ///< none for the final frame
  std::string last_record_;              ///< the last frame, serialized
};

}  // namespace

FilePattern texture_files(const FilePattern& name) {
  constexpr std::string_view kSpecial = "@\\<>[]`\x7F";
  const std::string stem = name.path().stem().string();
  const auto is_c1_control = [](unsigned char lead, unsigned char next) {
    return lead == 0xC2 && next < 0xA0;
  };
  const bool is_text =
      is_utf8(stem) && std::ranges::adjacent_find(stem, is_c1_control) == stem.end();
  std::string safe;
  for (const char c : stem) {
    const auto byte = static_cast<unsigned char>(c);
    const bool is_plain =
        byte >= 0x80 ? is_text : byte >= ' ' && kSpecial.find(c) == std::string_view::npos;
    safe += is_plain ? std::string(1, c) : fmt::format("_{:02X}", byte);
  }
  return FilePattern(name.path().parent_path() / (safe + ".texture##.png"));
}

std::unique_ptr<Output> make_scene_output(const std::filesystem::path& path,
                                          const io::SceneFormat& format,
                                          const OutputContext& context, bool is_final) {
  return std::make_unique<SceneOutput>(path, format, context, is_final);
}

}  // namespace shoal::run
