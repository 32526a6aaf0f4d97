#include "viewer/ui/ui_state.hpp"

#include "cli/spiral.hpp"
#include "core/model/compile/compile.hpp"

namespace shoal::viewer {

void UiState::send(std::function<void(Session&)> command, std::string coalesce_key) {
  sim_thread.send([command = std::move(command)](Session& session, Playback&) { command(session); },
                  std::move(coalesce_key));
}

void UiState::edit(std::function<void(Scene&, const Model&)> change, std::string coalesce_key) {
  const bool is_by_mouse = ImGui::IsAnyMouseDown() || ImGui::IsMouseReleased(ImGuiMouseButton_Left);
  if (message.is_error) message = {};
  send(
      [change = std::move(change), id = is_by_mouse ? gesture : 0](Session& session) {
        session.edit([&](Scene& scene) { change(scene, session.simulation().model()); }, id);
      },
      std::move(coalesce_key));
}

void UiState::set_playing(bool is_playing) {
  sim_thread.send([=](Session&, Playback& playback) { playback.is_playing = is_playing; });
}

void UiState::open(const std::string& name) {
  show_gallery(false);
  sim_thread.open(name);
  show_spiral(std::nullopt);
  override_camera(std::nullopt);
  slider_ranges.clear();
  code_drafts.clear();
}

void UiState::show_gallery(bool is_shown) {
  if (std::exchange(shows_gallery, is_shown) == is_shown) return;
  if (is_shown && status) resumes_after_gallery = status->playback.is_playing;
  set_playing(!is_shown && resumes_after_gallery);
}

void UiState::set_draft(bool is_now_draft) {
  is_draft = is_now_draft;
  sim_thread.render_thread().set_draft(is_draft);
}

void UiState::show_spiral(std::optional<Table> keys) {
  const auto shape_of = [](const std::optional<Table>& table) {
    return table ? table->text(keys_of<cli::SpiralKeys>().shape) : "";
  };
  if (shape_of(keys) != shape_of(spiral)) override_camera(std::nullopt);
  spiral = keys;
  sim_thread.send(
      [keys = std::move(keys), &render_thread = sim_thread.render_thread()](Session&,
                                                                            Playback& playback) {
        playback.is_shown = !keys;
        if (!keys) return;
        cli::SpiralDiagram diagram(*keys);
        render_thread.submit({.scene = std::make_shared<Scene>(diagram.scene),
                              .model = std::make_shared<Model>(compile(diagram.scene)),
                              .frame = std::move(diagram.frame),
                              .revision = next_serial()});
      },
      "spiral");
}

Color UiState::species_color(std::size_t species) const {
  const bool is_drawn =
      rendered && !spiral && rendered->colors.size() == status->model->species.size();
  return is_drawn ? rendered->colors[species] : status->model->species[species].color;
}

void UiState::override_camera(const std::optional<visual::CameraPose>& pose) {
  camera_override = pose;
  sim_thread.render_thread().override_camera(pose);
}

}  // namespace shoal::viewer
