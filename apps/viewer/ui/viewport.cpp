#include "viewer/ui/viewport.hpp"

#include <GLFW/glfw3.h>
#include <fmt/core.h>

#include <cmath>

#include "core/model/compile/obstacle_config.hpp"
#include "viewer/session/scene_edits.hpp"
#include "viewer/ui/probe.hpp"
#include "viewer/ui/theme.hpp"
#include "viewer/ui/window.hpp"

namespace shoal::viewer {
namespace {

bool mouse_moved() { return ImGui::GetIO().MouseDelta.x != 0 || ImGui::GetIO().MouseDelta.y != 0; }

bool has_hand(const Scene& scene) {
  return std::ranges::count(names_of(scene.targets()), kHandTarget) > 0;
}

double key_axis(std::initializer_list<int> positive, std::initializer_list<int> negative) {
  const auto is_down = [](std::initializer_list<int> keys) {
    return std::ranges::any_of(keys, Window::is_key_down);
  };
  return (is_down(positive) ? 1 : 0) - (is_down(negative) ? 1 : 0);
}

}  // namespace

void Viewport::resize(ImVec2 size) {
  if (size.x == size_.x && size.y == size_.y) return;
  ui_.sim_thread.render_thread().resize({static_cast<int>(size.x), static_cast<int>(size.y)});
  if (size_.x == 0) ui_.show_spiral(ui_.spiral);  // deferred until the size is known
  size_ = size;
}

void Viewport::draw() {
  const ImVec2 corner = ImGui::GetWindowPos();
  const ImVec2 size = ImGui::GetWindowSize();
  ImGui::SetCursorScreenPos(corner);
  ImGui::InvisibleButton("picture", size,
                         ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight |
                             ImGuiButtonFlags_MouseButtonMiddle);
  probe_mark("picture");
  const bool is_hovered = ImGui::IsItemHovered();
  const ImVec2 hint_position(corner.x + ems(0.8F), corner.y + size.y - ems(1.7F));
  if (!ui_.rendered) return draw_label(hint_position, "Getting ready...", kWhite);

  // An image of another size, just after a resize or while recording, is scaled to fit.
  const RenderedFrame& rendered = *ui_.rendered;
  const ImVec2 image_size(static_cast<float>(rendered.image.width),
                          static_cast<float>(rendered.image.height));
  const float fit = std::min(size.x / image_size.x, size.y / image_size.y);
  const float scale = std::abs(fit - 1) < 0.01F ? 1 : fit;
  const ImagePlacement placement{rendered.projection,
                                 {corner.x + std::floor((size.x - scale * image_size.x) / 2),
                                  corner.y + std::floor((size.y - scale * image_size.y) / 2)},
                                 scale};
  ui_.window.show_image(placement.corner, {placement.corner.x + scale * image_size.x,
                                           placement.corner.y + scale * image_size.y});
  if (rendered.packet->inspection) draw_inspection(*rendered.packet->inspection, placement);

  if (!ui_.spiral) {
    const std::optional<Handle> hovered = draw_handles(placement);
    if (hovered && ImGui::IsItemClicked()) {
      dragged_ = hovered;
      drag_start_ = placement.projection.unproject(placement.pixel_at(ImGui::GetMousePos()),
                                                   hovered->world_position);
    }
    if (dragged_) drag_handle(*dragged_, placement);
    use_tool(placement, is_hovered);
    if (is_hovered && !dragged_) select_agent(placement);
    steer_submarine();
  }
  if (!dragged_ && !rendered.packet->chase_camera) move_camera(placement, is_hovered);
  if (!ImGui::IsMouseDown(ImGuiMouseButton_Left)) dragged_.reset();
  draw_label(hint_position, hint(), kDim);
}

std::string Viewport::hint() const {
  const std::string moving =
      ui_.rendered->projection.is_2d ? "Drag to pan" : "Drag to orbit, right-drag to pan";
  if (ui_.spiral) return moving + ", scroll to zoom.";
  if (ui_.status->submarine)
    return "W and S: ahead and astern.   A and D: turn.   Up and Down: rise and dive.";
  if (ui_.tool != Tool::kLook)
    return "Hold the left button to use the tool. Right-drag to move the view.";
  return moving + ", scroll to zoom. Click an agent to inspect it.";
}

std::optional<Viewport::Handle> Viewport::draw_handles(const ImagePlacement& placement) {
  const RenderPacket& packet = *ui_.rendered->packet;
  if (!ui_.shows_handles || ui_.tool != Tool::kLook || packet.chase_camera) return std::nullopt;
  std::optional<Handle> hovered;
  const auto draw_one = [&](const Table& table, const Vec3d& position, ImU32 color) {
    const std::optional<ImVec2> at = placement.project(position);
    if (!at || table.name() == kHandTarget) return;
    const std::string path = fmt::format("{}.{}", table.section(), table.name());
    const ImVec2 mouse = ImGui::GetMousePos();
    const bool is_near = !hovered && ImGui::IsItemHovered() &&
                         std::hypot(mouse.x - at->x, mouse.y - at->y) < ems(0.8F);
    ImDrawList& draw_list = *ImGui::GetWindowDrawList();
    const float radius = ems(is_near ? 0.65F : 0.42F);
    draw_list.AddNgonFilled(*at, radius + 1.5F, IM_COL32(0, 0, 0, 130), 4);
    draw_list.AddNgonFilled(*at, radius, with_alpha(color, is_near ? 255 : 190), 4);
    probe_mark("handle " + path, *at);
    if (!is_near) return;
    draw_label({at->x + ems(1.2F), at->y - ems(0.5F)}, "Drag " + table.name(), color);
    const Key key = keys_of<TargetKeys>().position;
    const Vec3d default_position = is_a<TerrainKeys>(table)
                                       ? packet.model->world.origin + packet.model->world.center()
                                       : Vec3d();
    hovered = {path + ".position", position,
               table.is_set(key) ? table.value(key) : Value(default_position, 3)};
  };
  for (std::size_t k = 0; k < packet.frame.targets.size(); ++k) {
    draw_one(packet.scene->targets()[k], packet.frame.targets[k], kAmber);
  }
  for (const ObstacleInstance& obstacle : packet.frame.obstacles) {
    draw_one(packet.scene->obstacles()[obstacle.table], obstacle.transform.origin, kWhite);
  }
  return hovered;
}

void Viewport::drag_handle(const Handle& handle, const ImagePlacement& placement) {
  if (!mouse_moved() || ImGui::IsMouseClicked(ImGuiMouseButton_Left)) return;
  const Vec3d shift = placement.projection.unproject(placement.pixel_at(ImGui::GetMousePos()),
                                                     handle.world_position) -
                      drag_start_;
  ui_.edit(
      [handle, shift](Scene& scene, const Model& model) {
        scene.set(handle.path, translate_position(handle.key_value, shift, model.world.dimensions),
                  kEditOrigin);
      },
      handle.path);
}

void Viewport::use_tool(const ImagePlacement& placement, bool is_hovered) {
  const Projection& projection = placement.projection;
  const Vec3d position =
      projection.unproject(placement.pixel_at(ImGui::GetMousePos()), projection.pivot());
  const bool moves_hand =
      is_hovered && has_hand(*ui_.status->scene) && ui_.status->playback.is_playing;
  if (moves_hand != has_hand_ || (moves_hand && mouse_moved())) {
    const auto hand = moves_hand ? std::optional(position) : std::nullopt;
    ui_.send([hand](Session& session) { session.move_hand(hand); }, "hand");
    has_hand_ = moves_hand;
  }

  const bool is_brush_down =
      ui_.tool != Tool::kLook && ImGui::IsItemActive() && ImGui::IsMouseDown(ImGuiMouseButton_Left);
  const double pixels = ui_.brush_radius * static_cast<double>(projection.size.height);
  if (ui_.tool != Tool::kLook && is_hovered) {
    const float shown =
        placement.scale * static_cast<float>(ui_.tool == Tool::kEmit ? pixels / 4 : pixels);
    ImGui::GetWindowDrawList()->AddCircle(ImGui::GetMousePos(), shown,
                                          with_alpha(kWhite, is_brush_down ? 220 : 110), 0, 1.5F);
  }
  if (ui_.tool == Tool::kErase && !is_brushing_) {
    if (!is_brush_down) return;
    return ui_.send([projection, pixels, center = placement.pixel_at(ImGui::GetMousePos())](
                        Session& session) { session.erase(projection, center, pixels); },
                    "erase");
  }
  if (is_brush_down == is_brushing_ && !(is_brush_down && mouse_moved())) return;
  const bool acts = is_brush_down && ui_.tool != Tool::kErase;
  const Brush brush{acts ? ui_.tool : Tool::kLook, position,
                    pixels / projection.pixels_per_meter(projection.pivot()), ui_.emitted_species};
  ui_.send([brush](Session& session) { session.set_brush(brush); }, is_brush_down ? "touch" : "");
  is_brushing_ = acts;
}

void Viewport::move_camera(const ImagePlacement& placement, bool is_hovered) {
  const ImGuiIO& io = ImGui::GetIO();
  Projection projection = placement.projection;
  projection.pose = ui_.camera_override.value_or(projection.pose);
  const bool has_tool = ui_.tool != Tool::kLook && !ui_.spiral;
  const auto drags = [](ImGuiMouseButton mouse) {
    return ImGui::IsItemActive() && ImGui::IsMouseDragging(mouse) && mouse_moved();
  };
  const Pixel drag{io.MouseDelta.x / placement.scale, io.MouseDelta.y / placement.scale};
  if (drags(has_tool ? ImGuiMouseButton_Right : ImGuiMouseButton_Left)) {
    io.KeyShift ? projection.pan(drag) : projection.orbit(drag);
  } else if (drags(ImGuiMouseButton_Right) || drags(ImGuiMouseButton_Middle)) {
    projection.pan(drag);
  } else if (is_hovered && io.MouseWheel != 0) {
    projection.zoom(std::pow(1.15, io.MouseWheel), placement.pixel_at(io.MousePos));
  } else {
    return;
  }
  ui_.override_camera(projection.pose);
}

void Viewport::select_agent(const ImagePlacement& placement) {
  const bool is_click = ImGui::IsMouseReleased(ImGuiMouseButton_Left) &&
                        ImGui::GetIO().MouseDragMaxDistanceSqr[0] < 25;
  if (ui_.tool != Tool::kLook || !is_click || !ImGui::IsItemDeactivated()) return;
  ui_.requested_tab = "Agent";
  ui_.send([packet = ui_.rendered->packet, projection = placement.projection,
            pixel = placement.pixel_at(ImGui::GetMousePos())](Session& session) {
    Frame fetched;
    const Model& model = *packet->model;
    session.select(
        pick_agent(fetch(packet->frame, {}, model, session.simulation().workers(), fetched), model,
                   projection, pixel));
  });
}

void Viewport::steer_submarine() {
  SteerInput input;
  if (ui_.status->submarine && !ImGui::GetIO().WantTextInput && !ImGui::GetIO().KeyCtrl) {
    input = {key_axis({GLFW_KEY_W}, {GLFW_KEY_S}),
             key_axis({GLFW_KEY_A, GLFW_KEY_LEFT}, {GLFW_KEY_D, GLFW_KEY_RIGHT}),
             key_axis({GLFW_KEY_UP}, {GLFW_KEY_DOWN})};
  }
  if (std::exchange(steer_input_, input) == input) return;
  ui_.send([input](Session& session) { session.steer(input); });
}

}  // namespace shoal::viewer
