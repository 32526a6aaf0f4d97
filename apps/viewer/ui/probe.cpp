#include "viewer/ui/probe.hpp"

#include <fmt/core.h>

#include <cstdlib>

#include "core/base/text.hpp"
#include "core/scene/scene_writer.hpp"
#include "platform/output_file.hpp"
#include "viewer/ui/ui_state.hpp"

namespace shoal::viewer {
namespace {

const char* probe_path() {
  static const char* const path = std::getenv("SHOAL_VIEW_PROBE");
  return path;
}

class JsonObject {
 public:
  void add(std::string_view key, const auto& value) {
    text_ += fmt::format("{}{}: {}", text_.empty() ? "" : ",\n", quote(key), value);
  }
  [[nodiscard]] std::string json() const { return "{" + text_ + "}"; }

 private:
  std::string text_;
};

JsonObject& marks() {
  static JsonObject all;
  return all;
}

JsonObject& values() {
  static JsonObject all;
  return all;
}

std::string to_json(const Vec3d& point) {
  return fmt::format("[{}, {}, {}]", point.x, point.y, point.z);
}

void add_rendered_frame(const RenderedFrame& rendered, JsonObject& out) {
  out.add("picture", rendered.number);
  out.add("picture_size", fmt::format("[{}, {}]", rendered.image.width, rendered.image.height));
  out.add("picture_revision", rendered.packet->revision);
  out.add("forms_made", rendered.meshes_built);
  out.add("draft", rendered.is_draft);
  out.add("eye", to_json(rendered.projection.pose.eye));
  if (const auto& inspection = rendered.packet->inspection) {
    JsonObject neighbors;
    for (const BehaviorInfluence& influence : inspection->influences)
      neighbors.add(influence.behavior, influence.neighbor_count);
    out.add("selected", inspection->id);
    out.add("neighbors", neighbors.json());
  }
}

/// The number of rendered frames from the last click until its edit was visible.
std::uint64_t edit_latency(const UiState& ui) {
  static std::uint64_t revision = 0;
  static std::uint64_t clicked_at = 0;
  static std::uint64_t latency = 0;
  if (ImGui::IsMouseClicked(ImGuiMouseButton_Left)) {
    revision = ui.status->revision;
    clicked_at = ui.frames_shown;
    latency = 0;
  }
  if (latency == 0 && ui.rendered && ui.rendered->packet->revision > revision) {
    latency = ui.frames_shown - clicked_at;
  }
  return latency;
}

}  // namespace

void probe_mark(const std::string& name, ImVec2 point) {
  if (probe_path() != nullptr) marks().add(name, fmt::format("[{:.0f}, {:.0f}]", point.x, point.y));
}

void probe_value(const std::string& name, const std::string& json) {
  if (probe_path() != nullptr) values().add(name, json);
}

void probe_mark(const std::string& name) {
  if (probe_path() == nullptr || !ImGui::IsItemVisible()) return;
  const ImVec2 low = ImGui::GetItemRectMin();
  const ImVec2 high = ImGui::GetItemRectMax();
  probe_mark(name, {(low.x + high.x) / 2, (low.y + high.y) / 2});
}

void write_probe(const UiState& ui) {
  if (probe_path() == nullptr) return;
  const SessionStatus& status = *ui.status;
  static std::pair<std::shared_ptr<const Scene>, std::string> written;
  if (written.first != status.scene) written = {status.scene, scene_to_toml(*status.scene)};

  JsonObject out;
  out.add("frame", ImGui::GetFrameCount());
  out.add("name", quote(status.name));
  out.add("scene", quote(written.second));
  out.add("revision", status.revision);
  out.add("step", status.state_info.step);
  out.add("agents", status.state_info.size);
  out.add("backend", quote(status.backend));
  out.add("playing", status.playback.is_playing);
  out.add("pictures_shown", ui.frames_shown);
  out.add("edit_latency", edit_latency(ui));
  out.add("pace", status.speed_fraction);
  out.add("replays", status.is_reproducible);
  out.add("message", quote(ui.message.text));
  if (status.hash) out.add("hash", fmt::format("\"{:016x}\"", *status.hash));
  if (status.submarine) out.add("submarine", to_json(*status.submarine));
  if (ui.rendered) add_rendered_frame(*ui.rendered, out);
  out.add("values", std::exchange(values(), {}).json());
  out.add("marks", std::exchange(marks(), {}).json());
  platform::OutputFile file(probe_path());
  file.write(out.json());
  file.commit();
}

}  // namespace shoal::viewer
