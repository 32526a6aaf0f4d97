#include "run/outputs/outputs.hpp"

#include <algorithm>
#include <chrono>

#include "core/base/error.hpp"
#include "core/sim/showing.hpp"
#include "run/outputs/forecast.hpp"
#include "run/outputs/formats.hpp"
#include "run/outputs/frame_output.hpp"
#include "run/outputs/scene_output.hpp"

namespace shoal::core {

Outputs::Outputs(const TakeRequest& request, const Simulation& simulation, const Mesher& mesher,
                 std::int64_t last_step, Warnings& warnings)
    : request_(request),
      simulation_(simulation),
      mesher_(mesher),
      last_step_(last_step),
      selection_(request.exports, simulation.scene(), simulation.model(),
                 simulation.model().timing.last_frame_by(last_step)),
      production_{simulation, selection_,
                  simulation.model().timing.first_frame_from(simulation.tally().step),
                  !request.checkpoint.empty(),
                  request.size ? parse_size(*request.size) : ImageSize()} {
  std::vector<std::filesystem::path> pictures;
  bool has_camera = false;
  for (const std::filesystem::path& path : request.out) {
    open(path, pictures);
    has_camera = has_camera || format_of(path, mesher.has_surfaces(), false).frames == nullptr;
  }
  if (!pictures.empty()) {
    auto owned = std::make_unique<PictureOutputs>(pictures, production_);
    pictures_ = owned.get();
    chosen_.push_back(std::move(owned));
  }
  if (!request.measure.empty()) {
    measurements_ = make_table_output(request.measure, kMeasurementsFormat, production_, true);
  }
  if (!request.final.empty()) {
    const Format format = format_of(request.final, mesher.has_surfaces(), true);
    final_format_ = format.frames;
    if (format.scene != nullptr)
      final_scene_ = make_scene_output(request.final, *format.scene, production_, true);
  }

  if (request.size && !has_camera && !final_scene_) {
    warnings.emplace_back("--size has no effect, as no output is a picture or a video");
  }
  if (!request.options.device.empty() && request.options.backend != "gpu" && pictures_ == nullptr) {
    warnings.emplace_back(
        "--device has no effect, as nothing is drawn; add --backend gpu to step on it");
  }
}

void Outputs::open(const std::filesystem::path& path,
                   std::vector<std::filesystem::path>& pictures) {
  const FilePattern name(path);
  const Format format = format_of(path, mesher_.has_surfaces(), false);
  if (format.scene != nullptr) {
    chosen_.push_back(make_scene_output(path, *format.scene, production_, false));
  } else if (format.frames == nullptr) {
    pictures.push_back(path);
  } else if (format.is_collection) {
    chosen_.push_back(make_sequence_output(collected_by(name), *format.frames, production_, path));
  } else if (name.is_sequence()) {
    chosen_.push_back(make_sequence_output(name, *format.frames, production_));
  } else {
    chosen_.push_back(make_table_output(path, *format.frames, production_, false));
  }
}

std::vector<Output*> Outputs::all() const {
  std::vector<Output*> outputs;
  outputs.reserve(chosen_.size() + 1);
  for (const auto& output : chosen_) outputs.push_back(output.get());
  if (measurements_) outputs.push_back(measurements_.get());
  return outputs;
}

void Outputs::go_on(const Model& before, const Notes& notes, Warnings& warnings) {
  const auto selection = notes.find("selection");
  const Resumption resumption{
      before, notes, selection == notes.end() || selection->second == selection_.signature()};
  for (Output* output : all()) output->go_on(resumption, warnings);
}

bool Outputs::needs_skins(std::int64_t frame) const {
  return mesher_.has_surfaces() && std::ranges::any_of(chosen_, [&](const auto& output) {
           return output->needs_skins(frame);
         });
}

bool Outputs::final_needs_skins() const {
  return final_scene_ ? final_scene_->needs_skins(0)
                      : final_format_ != nullptr && final_format_->holds_skins();
}

std::string Outputs::require_room() const {
  if (!wants_frames() && request_.final.empty()) return "";
  const bool meshes_all = needs_skins(selection_.from(production_.first_frame));
  if (meshes_all || final_needs_skins() || pictures_ != nullptr)
    mesher_.require_room(simulation_.state());

  const Model& model = simulation_.model();
  const double end = request_.final.empty() ? model.timing.time_of_frame(selection_.last())
                                            : model.timing.time_of_step(last_step_);
  Crowd crowd = expected_crowd(simulation_, selection_, std::max(end, simulation_.time()));
  if (meshes_all && chosen_.size() > (pictures_ != nullptr ? 1 : 0)) {
    Frame spare;
    for (const Skin& skin : mesher_.mesh(selection_.agents_of(present_frame(), spare))) {
      crowd.skin_vertices += static_cast<double>(skin.vertices.size());
    }
  }
  std::vector<Claim> claims;
  const auto add = [&](const Output& output) {
    std::ranges::copy(output.claims(crowd), std::back_inserter(claims));
  };
  for (const auto& output : chosen_) add(*output);
  if (final_scene_) add(*final_scene_);
  return require_disk(claims, model.has_turnover() || meshes_all || pictures_ != nullptr);
}

std::vector<Skin> Outputs::skins_of(const Frame& frame, bool are_needed) {
  if (!are_needed || !mesher_.has_surfaces()) return {};
  const auto start = std::chrono::steady_clock::now();
  std::vector<Skin> skins = mesher_.mesh(frame);
  mesh_seconds_ += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  ++frames_meshed_;
  return skins;
}

void Outputs::write(const Frame& frame) {
  // Only the renderer can use agents that are still on the GPU.
  const bool are_meshed = needs_skins(frame.number);
  const bool needs_columns = are_meshed || measurements_ || !selection_.has_all_agents() ||
                             chosen_.size() > (pictures_ != nullptr ? 1 : 0);
  const Frame& whole = needs_columns
                           ? fetch(frame, {}, simulation_.model(), simulation_.workers(), fetched_)
                           : frame;
  if (measurements_) measurements_->write({whole, whole, {}});

  const Frame& thinned = selection_.agents_of(whole, thinned_);
  const std::vector<Skin> skins = skins_of(thinned, are_meshed);
  for (const auto& output : chosen_) {
    const bool takes_it_as_it_is = output.get() == pictures_ && selection_.has_all_agents();
    output->write(
        {output.get() == pictures_ ? frame : whole, takes_it_as_it_is ? frame : thinned, skins});
  }
}

void Outputs::save(Notes& notes) {
  if (wants_frames()) notes["selection"] = selection_.signature();
  for (Output* output : all()) output->save(notes);
}

void Outputs::finish(Warnings& warnings) {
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

Frame Outputs::present_frame() const {
  Frame frame;
  capture(simulation_.state(), simulation_.model(), simulation_.workers(), frame);
  frame.number = simulation_.model().timing.last_frame_by(simulation_.tally().step);
  frame.time = simulation_.time();
  show_set(simulation_, 0, frame);
  return frame;
}

void Outputs::write_final(Warnings& warnings) {
  if (request_.final.empty()) return;
  const Frame whole = present_frame();
  const Frame& frame = selection_.agents_of(whole, thinned_);
  const std::vector<Skin> skins = skins_of(frame, final_needs_skins());
  if (final_scene_) {
    final_scene_->write({whole, frame, skins});
    final_scene_->finish(warnings);
    return;
  }
  const Convention& convention = selection_.convention();
  write_frame(FilePattern(request_.final).at(convention.number(frame.number)), *final_format_,
              frame, {simulation_.model(), simulation_.workers(), skins, convention});
}

void Outputs::add_to(Report& report) const {
  report.frames_meshed = frames_meshed_;
  report.mesh_seconds = mesh_seconds_;
  if (pictures_ == nullptr) return;
  report.pictures = pictures_->pictures();
  report.draw_seconds = pictures_->draw_seconds();
  report.draw_device = pictures_->device_name();
}

}  // namespace shoal::core
