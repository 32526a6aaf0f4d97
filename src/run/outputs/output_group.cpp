#include "run/outputs/output_group.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>

#include "core/base/error.hpp"
#include "run/outputs/frame_output.hpp"
#include "run/outputs/output_format.hpp"
#include "run/outputs/scene_output.hpp"
#include "run/outputs/size_estimate.hpp"

namespace shoal::run {
namespace {

/// Formats that hold true coordinates as floats lose the detail of a world far from zero.
void warn_if_too_coarse(const std::filesystem::path& path, const OutputFormat& format,
                        const Model& model, Warnings& warnings) {
  if (format.frames == nullptr || format.frames == &io::kAgentTableFormat) return;
  const auto distance = static_cast<float>(max_component(abs(model.world.origin)));
  const double spacing = std::nextafter(distance, HUGE_VALF) - distance;
  const auto is_unresolved = [&](const Species& species) {
    return spacing > species.radius.low / 10;
  };
  if (distance == 0 || std::ranges::none_of(model.species, is_unresolved)) return;
  warnings.push_back(fmt::format(
      "{}: this format's floats round positions to {:.2g} m so far from zero, which is coarse for "
      "these agents; write .csv, .usda or .glb",
      path.string(), spacing));
}

}  // namespace

OutputGroup::OutputGroup(const RunRequest& request, const Simulation& simulation,
                         const visual::IsosurfaceMesher& mesher, std::int64_t last_step,
                         Warnings& warnings)
    : request_(request),
      simulation_(simulation),
      mesher_(mesher),
      last_step_(last_step),
      selection_(request.exports, simulation.scene(), simulation.model(),
                 simulation.model().timing.last_frame_by(last_step)),
      context_{simulation,
               selection_,
               simulation.model().timing.first_frame_from(simulation.state_info().step),
               simulation.model().timing.last_frame_by(last_step),
               !request.checkpoint.empty(),
               request.size ? parse_size(*request.size) : ImageSize()} {
  std::vector<std::filesystem::path> image_paths;
  bool has_camera = false;
  for (const std::filesystem::path& path : request.out) {
    open(path, image_paths);
    const OutputFormat format = format_of(path, mesher.has_surfaces(), false);
    has_camera = has_camera || format.frames == nullptr;
    warn_if_too_coarse(path, format, simulation.model(), warnings);
  }
  if (!image_paths.empty()) {
    auto owned = std::make_unique<ImageOutputs>(image_paths, context_);
    images_ = owned.get();
    selected_outputs_.push_back(std::move(owned));
  }
  if (!request.measure.empty()) {
    measurements_ = make_table_output(request.measure, io::kMeasurementsFormat, context_, true);
  }
  if (!request.final.empty()) {
    const OutputFormat format = format_of(request.final, mesher.has_surfaces(), true);
    final_format_ = format.frames;
    warn_if_too_coarse(request.final, format, simulation.model(), warnings);
    if (format.scene != nullptr)
      final_scene_ = make_scene_output(request.final, *format.scene, context_, true);
  }

  const visual::RenderAssets* assets = final_scene_ ? final_scene_->assets() : nullptr;
  for (const auto& output : selected_outputs_) {
    if (assets == nullptr) assets = output->assets();
  }
  if (assets != nullptr) {
    const Model& model = simulation.model();
    std::ranges::copy(
        assets->warnings(simulation.scene(), model, model.timing.time_of_step(last_step)),
        std::back_inserter(warnings));
  }
  if (request.size && !has_camera && !final_scene_) {
    warnings.emplace_back("--size has no effect, as no output is a picture or a video");
  }
  if (!request.options.device.empty() && request.options.backend != "gpu" && images_ == nullptr) {
    warnings.emplace_back(
        "--device has no effect, as nothing is drawn; add --backend gpu to step on it");
  }
}

void OutputGroup::open(const std::filesystem::path& path,
                       std::vector<std::filesystem::path>& image_paths) {
  const FilePattern name(path);
  const OutputFormat format = format_of(path, mesher_.has_surfaces(), false);
  if (format.scene != nullptr) {
    selected_outputs_.push_back(make_scene_output(path, *format.scene, context_, false));
  } else if (format.frames == nullptr) {
    image_paths.push_back(path);
  } else if (format.is_collection) {
    selected_outputs_.push_back(
        make_sequence_output(collection_frames(name), *format.frames, context_, path));
  } else if (name.is_sequence()) {
    selected_outputs_.push_back(make_sequence_output(name, *format.frames, context_));
  } else {
    selected_outputs_.push_back(make_table_output(path, *format.frames, context_, false));
  }
}

std::vector<Output*> OutputGroup::all() const {
  std::vector<Output*> outputs;
  outputs.reserve(selected_outputs_.size() + 1);
  for (const auto& output : selected_outputs_) outputs.push_back(output.get());
  if (measurements_) outputs.push_back(measurements_.get());
  return outputs;
}

void OutputGroup::resume(const Model& saved_model, const Chunks& chunks, Warnings& warnings) {
  const auto selection = chunks.find("selection");
  const ResumeContext resumed{
      saved_model, chunks,
      selection == chunks.end() || selection->second == selection_.signature()};
  for (Output* output : all()) output->resume(resumed, warnings);
}

bool OutputGroup::needs_surfaces(std::int64_t frame) const {
  return mesher_.has_surfaces() && std::ranges::any_of(selected_outputs_, [&](const auto& output) {
           return output->needs_surfaces(frame);
         });
}

bool OutputGroup::final_needs_surfaces() const {
  return final_scene_ ? final_scene_->needs_surfaces(0)
                      : final_format_ != nullptr && final_format_->holds_surfaces();
}

bool OutputGroup::exports_surfaces() const {
  return needs_surfaces(selection_.next_selected(context_.first_frame)) &&
         selected_outputs_.size() > (images_ != nullptr ? 1 : 0);
}

std::string OutputGroup::require_space() const {
  if (!wants_frames() && request_.final.empty()) return "";
  const bool meshes_all = needs_surfaces(selection_.next_selected(context_.first_frame));
  if (meshes_all || final_needs_surfaces() || images_ != nullptr)
    mesher_.check_limits(simulation_.state());

  const Model& model = simulation_.model();
  const double end = request_.final.empty() ? model.timing.time_of_frame(selection_.last())
                                            : model.timing.time_of_step(last_step_);
  ExpectedCounts counts =
      estimate_counts(simulation_, selection_, std::max(end, simulation_.time()));
  const bool awaits_warmup = exports_surfaces() && simulation_.time() < 0;
  if (exports_surfaces() && !awaits_warmup) {
    Frame scratch;
    for (const visual::Isosurface& surface :
         mesher_.mesh(selection_.filter_agents(simulation_.clock().last_step(), scratch))) {
      counts.surface_vertices += static_cast<double>(surface.vertices.size());
    }
  }
  std::vector<DiskNeed> disk_estimates;
  const auto add = [&](const Output& output) {
    std::ranges::copy(output.disk_needs(counts), std::back_inserter(disk_estimates));
  };
  for (const auto& output : selected_outputs_) add(*output);
  if (final_scene_) add(*final_scene_);
  const std::string sizes = require_disk_space(
      disk_estimates, model.has_births_or_deaths() || meshes_all || images_ != nullptr);
  return awaits_warmup ? "" : sizes;
}

std::vector<visual::Isosurface> OutputGroup::mesh_surfaces(const Frame& frame, bool are_needed) {
  if (!are_needed || !mesher_.has_surfaces()) return {};
  const auto start = std::chrono::steady_clock::now();
  std::vector<visual::Isosurface> surfaces = mesher_.mesh(frame);
  mesh_seconds_ += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  ++frames_meshed_;
  return surfaces;
}

void OutputGroup::write(const Frame& frame) {
  // Only the renderer can use agents that are still on the GPU.
  const bool are_meshed = needs_surfaces(frame.number);
  const bool needs_columns = are_meshed || measurements_ || !selection_.has_all_agents() ||
                             selected_outputs_.size() > (images_ != nullptr ? 1 : 0);
  const AgentSubset all;
  const Frame& full_frame =
      needs_columns ? fetch(frame, all, simulation_.model(), simulation_.workers(), fetched_)
                    : frame;
  if (measurements_) measurements_->write({full_frame, full_frame, {}});

  const Frame& filtered = selection_.filter_agents(full_frame, filtered_);
  const std::vector<visual::Isosurface> surfaces = mesh_surfaces(filtered, are_meshed);
  for (const auto& output : selected_outputs_) {
    const bool stays_on_device = output.get() == images_ && selection_.has_all_agents();
    output->write({output.get() == images_ ? frame : full_frame, stays_on_device ? frame : filtered,
                   surfaces});
  }
}

void OutputGroup::save(Chunks& chunks) {
  if (wants_frames()) chunks["selection"] = selection_.signature();
  for (Output* output : all()) output->save(chunks);
}

void OutputGroup::finish(Warnings& warnings) {
  std::exception_ptr failure;
  for (Output* output : all()) {
    try {
      output->finish(warnings);
    } catch (const Error&) {  // the others may still have disk space
      if (!failure) failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
}

void OutputGroup::write_final(Warnings& warnings) {
  if (request_.final.empty()) return;
  const Frame full_frame = simulation_.clock().last_step();
  const Frame& frame = selection_.filter_agents(full_frame, filtered_);
  const std::vector<visual::Isosurface> surfaces = mesh_surfaces(frame, final_needs_surfaces());
  if (final_scene_) {
    final_scene_->write({full_frame, frame, surfaces});
    final_scene_->finish(warnings);
    return;
  }
  const io::ExportSpace& export_space = selection_.space();
  write_frame(FilePattern(request_.final).at(export_space.frame_number(frame.number)),
              *final_format_, frame,
              {simulation_.model(), simulation_.workers(), surfaces, export_space});
}

void OutputGroup::add_to(RunReport& report) const {
  report.frames_meshed = frames_meshed_;
  report.mesh_seconds = mesh_seconds_;
  if (images_ == nullptr) return;
  report.pictures = images_->image_count();
  report.draw_seconds = images_->draw_seconds();
  report.draw_device = images_->device_name();
}

}  // namespace shoal::run
