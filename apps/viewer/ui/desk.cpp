#include "viewer/ui/desk.hpp"

#include "core/model/compile.hpp"
#include "cli/spiral.hpp"

namespace shoal::viewer {

void Desk::send(std::function<void(Session&)> command, std::string topic) {
  player.send(
      [command = std::move(command)](Session& session, live::Transport&) { command(session); },
      std::move(topic));
}

void Desk::edit(std::function<void(core::Scene&, const core::Model&)> change, std::string topic) {
  const bool is_by_mouse = ImGui::IsAnyMouseDown() || ImGui::IsMouseReleased(ImGuiMouseButton_Left);
  if (message.is_error) message = {};
  send(
      [change = std::move(change), id = is_by_mouse ? gesture : 0](Session& session) {
        session.edit([&](core::Scene& scene) { change(scene, session.simulation().model()); }, id);
      },
      std::move(topic));
}

void Desk::play(bool is_playing) {
  player.send([=](Session&, live::Transport& transport) { transport.is_playing = is_playing; });
}

void Desk::open(const std::string& name) {
  player.open(name);
  show_spiral(std::nullopt);
  aim(std::nullopt);
  slider_ranges.clear();
}

void Desk::show_spiral(std::optional<core::Table> keys) {
  const auto shape_of = [](const std::optional<core::Table>& table) {
    return table ? table->text(core::keys_of<core::SpiralKeys>().shape) : "";
  };
  if (shape_of(keys) != shape_of(spiral)) aim(std::nullopt);
  spiral = keys;
  player.send(
      [keys = std::move(keys), &easel = player.easel()](Session&, live::Transport& transport) {
        transport.is_shown = !keys;
        if (!keys) return;
        core::SpiralDiagram diagram(*keys);
        easel.show({.scene = std::make_shared<core::Scene>(diagram.scene),
                    .model = std::make_shared<core::Model>(compile(diagram.scene)),
                    .frame = std::move(diagram.frame),
                    .revision = live::next_serial()});
      },
      "spiral");
}

core::Color Desk::color_of(std::size_t species) const {
  const bool is_drawn =
      picture && !spiral && picture->colors.size() == status->model->species.size();
  return is_drawn ? picture->colors[species] : status->model->species[species].color;
}

void Desk::aim(const std::optional<core::Shot>& shot) {
  own_shot = shot;
  player.easel().aim(shot);
}

}  // namespace shoal::viewer
