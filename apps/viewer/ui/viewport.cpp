#include "viewer/ui/viewport.hpp"

#include <GLFW/glfw3.h>
#include <fmt/core.h>

#include <cmath>

#include "viewer/session/edits.hpp"
#include "core/model/obstacle.hpp"
#include "viewer/ui/probe.hpp"
#include "viewer/ui/theme.hpp"

namespace shoal::viewer {
namespace {

using core::Point;
using live::Session;
using live::Tool;

bool has_moved() { return ImGui::GetIO().MouseDelta.x != 0 || ImGui::GetIO().MouseDelta.y != 0; }

bool has_hand(const core::Scene& scene) {
  return std::ranges::count(names_of(scene.targets()), live::kHand) > 0;
}

double axis_of(std::initializer_list<int> more, std::initializer_list<int> less) {
  const auto is_down = [](std::initializer_list<int> keys) {
    return std::ranges::any_of(keys, ImGui::IsKeyDown);
  };
  return (is_down(more) ? 1 : 0) - (is_down(less) ? 1 : 0);
}

}  // namespace

void Viewport::draw() {
  const ImVec2 corner = ImGui::GetWindowPos();
  const ImVec2 size = ImGui::GetWindowSize();
  if (size.x != size_.x || size.y != size_.y) {
    desk_.player.easel().resize({static_cast<int>(size.x), static_cast<int>(size.y)});
    if (size_.x == 0) desk_.show_spiral(desk_.spiral);  // deferred until the size is known
    size_ = size;
  }
  ImGui::SetCursorScreenPos(corner);
  ImGui::InvisibleButton("picture", size,
                         ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight |
                             ImGuiButtonFlags_MouseButtonMiddle);
  mark("picture");
  const bool is_hovered = ImGui::IsItemHovered();
  const ImVec2 hint_place(corner.x + ems(0.8F), corner.y + size.y - ems(1.7F));
  if (!desk_.picture) return draw_label(hint_place, "Getting ready...", kWhite);

  // An image of another size, just after a resize or while recording, is scaled to fit.
  const live::Picture& picture = *desk_.picture;
  const ImVec2 own(static_cast<float>(picture.image.width),
                   static_cast<float>(picture.image.height));
  const float fit = std::min(size.x / own.x, size.y / own.y);
  const float scale = std::abs(fit - 1) < 0.01F ? 1 : fit;
  const Framing framing{picture.lens,
                        {corner.x + std::floor((size.x - scale * own.x) / 2),
                         corner.y + std::floor((size.y - scale * own.y) / 2)},
                        scale};
  desk_.window.show_image(framing.corner,
                          {framing.corner.x + scale * own.x, framing.corner.y + scale * own.y});
  if (picture.showing->inspection) draw_inspection(*picture.showing->inspection, framing);

  if (!desk_.spiral) {
    const std::optional<Handle> hovered = draw_handles(framing);
    if (hovered && ImGui::IsItemClicked()) {
      held_ = hovered;
      grip_ = framing.lens.unproject(framing.pixel_at(ImGui::GetMousePos()), hovered->place);
    }
    if (held_) drag_handle(*held_, framing);
    use_tool(framing, is_hovered);
    if (is_hovered && !held_) select(framing);
    steer();
  }
  if (!held_ && !picture.showing->chase) move_view(framing, is_hovered);
  if (!ImGui::IsMouseDown(ImGuiMouseButton_Left)) held_.reset();
  draw_label(hint_place, hint(), kDim);
}

std::string Viewport::hint() const {
  const std::string moving =
      desk_.picture->lens.is_flat ? "Drag to pan" : "Drag to orbit, right-drag to pan";
  if (desk_.spiral) return moving + ", scroll to zoom.";
  if (desk_.status->submarine)
    return "W and S: ahead and astern.   A and D: turn.   Up and Down: rise and dive.";
  if (desk_.tool != Tool::kLook)
    return "Hold the left button to use the tool. Right-drag to move the view.";
  return moving + ", scroll to zoom. Click an agent to inspect it.";
}

std::optional<Viewport::Handle> Viewport::draw_handles(const Framing& framing) {
  const live::Showing& showing = *desk_.picture->showing;
  if (!desk_.shows_handles || desk_.tool != Tool::kLook || showing.chase) return std::nullopt;
  std::optional<Handle> hovered;
  const auto draw_one = [&](const core::Table& table, const Point& place, ImU32 color) {
    const std::optional<ImVec2> at = framing.project(place);
    if (!at || table.name() == live::kHand) return;
    const std::string path = fmt::format("{}.{}", table.section(), table.name());
    const ImVec2 mouse = ImGui::GetMousePos();
    const bool is_near = !hovered && ImGui::IsItemHovered() &&
                         std::hypot(mouse.x - at->x, mouse.y - at->y) < ems(0.8F);
    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    const float radius = ems(is_near ? 0.65F : 0.42F);
    canvas.AddNgonFilled(*at, radius + 1.5F, IM_COL32(0, 0, 0, 130), 4);
    canvas.AddNgonFilled(*at, radius, faded(color, is_near ? 255 : 190), 4);
    mark("handle " + path, *at);
    if (!is_near) return;
    draw_label({at->x + ems(1.2F), at->y - ems(0.5F)}, "Drag " + table.name(), color);
    const core::Key key = core::keys_of<core::PropKeys>().position;
    const Point usual =
        core::is_a<core::TerrainKeys>(table) ? showing.model->world.center() : Point();
    hovered = {path + ".position", place,
               table.is_set(key) ? table.value(key) : core::Value(usual, 3)};
  };
  for (std::size_t k = 0; k < showing.frame.targets.size(); ++k) {
    draw_one(showing.scene->targets()[k], showing.frame.targets[k], kAmber);
  }
  for (const core::Standing& standing : showing.frame.obstacles) {
    draw_one(showing.scene->obstacles()[standing.table], standing.transform.origin, kWhite);
  }
  return hovered;
}

void Viewport::drag_handle(const Handle& handle, const Framing& framing) {
  if (!has_moved() || ImGui::IsMouseClicked(ImGuiMouseButton_Left)) return;
  const Point shift =
      framing.lens.unproject(framing.pixel_at(ImGui::GetMousePos()), handle.place) - grip_;
  desk_.edit(
      [handle, shift](core::Scene& scene, const core::Model& model) {
        scene.set(handle.path, live::shifted(handle.position, shift, model.world.dimensions),
                  live::kOrigin);
      },
      handle.path);
}

void Viewport::use_tool(const Framing& framing, bool is_hovered) {
  const live::Lens& lens = framing.lens;
  const Point place = lens.unproject(framing.pixel_at(ImGui::GetMousePos()), lens.pivot());
  const bool leads =
      is_hovered && has_hand(*desk_.status->scene) && desk_.status->transport.is_playing;
  if (leads != has_hand_ || (leads && has_moved())) {
    const auto hand = leads ? std::optional(place) : std::nullopt;
    desk_.send([hand](Session& session) { session.move_hand(hand); }, "hand");
    has_hand_ = leads;
  }

  const bool touches = desk_.tool != Tool::kLook && ImGui::IsItemActive() &&
                       ImGui::IsMouseDown(ImGuiMouseButton_Left);
  const double pixels = desk_.brush * static_cast<double>(lens.size.height);
  if (desk_.tool != Tool::kLook && is_hovered) {
    const float shown =
        framing.scale * static_cast<float>(desk_.tool == Tool::kEmit ? pixels / 4 : pixels);
    ImGui::GetWindowDrawList()->AddCircle(ImGui::GetMousePos(), shown,
                                          faded(kWhite, touches ? 220 : 110), 0, 1.5F);
  }
  if (touches == is_touching_ && !(touches && has_moved())) return;
  const live::Touch touch{touches ? desk_.tool : Tool::kLook, place,
                          pixels / lens.pixels_per_meter(lens.pivot()), desk_.emitted_species};
  desk_.send([touch](Session& session) { session.touch(touch); }, touches ? "touch" : "");
  is_touching_ = touches;
}

void Viewport::move_view(const Framing& framing, bool is_hovered) {
  const ImGuiIO& io = ImGui::GetIO();
  live::Lens lens = framing.lens;
  lens.shot = desk_.own_shot.value_or(lens.shot);
  const bool has_tool = desk_.tool != Tool::kLook && !desk_.spiral;
  const auto drags = [](ImGuiMouseButton mouse) {
    return ImGui::IsItemActive() && ImGui::IsMouseDragging(mouse) && has_moved();
  };
  const live::Pixel drag{io.MouseDelta.x / framing.scale, io.MouseDelta.y / framing.scale};
  if (drags(has_tool ? ImGuiMouseButton_Right : ImGuiMouseButton_Left)) {
    io.KeyShift ? lens.pan(drag) : lens.orbit(drag);
  } else if (drags(ImGuiMouseButton_Right) || drags(ImGuiMouseButton_Middle)) {
    lens.pan(drag);
  } else if (is_hovered && io.MouseWheel != 0) {
    lens.zoom(std::pow(1.15, io.MouseWheel), framing.pixel_at(io.MousePos));
  } else {
    return;
  }
  desk_.aim(lens.shot);
}

void Viewport::select(const Framing& framing) {
  const bool is_click = ImGui::IsMouseReleased(ImGuiMouseButton_Left) &&
                        ImGui::GetIO().MouseDragMaxDistanceSqr[0] < 25;
  if (desk_.tool != Tool::kLook || !is_click || !ImGui::IsItemDeactivated()) return;
  desk_.wanted_tab = "Agent";
  desk_.send([showing = desk_.picture->showing, lens = framing.lens,
              pixel = framing.pixel_at(ImGui::GetMousePos())](Session& session) {
    core::Frame fetched;
    const core::Model& model = *showing->model;
    session.select(pick(fetch(showing->frame, {}, model, session.simulation().workers(), fetched),
                        model, lens, pixel));
  });
}

void Viewport::steer() {
  live::Helm helm;
  if (desk_.status->submarine && !ImGui::GetIO().WantTextInput && !ImGui::GetIO().KeyCtrl) {
    helm = {axis_of({GLFW_KEY_W}, {GLFW_KEY_S}),
            axis_of({GLFW_KEY_A, GLFW_KEY_LEFT}, {GLFW_KEY_D, GLFW_KEY_RIGHT}),
            axis_of({GLFW_KEY_UP}, {GLFW_KEY_DOWN})};
  }
  if (std::exchange(helm_, helm) == helm) return;
  desk_.send([helm](Session& session) { session.steer(helm); });
}

}  // namespace shoal::viewer
