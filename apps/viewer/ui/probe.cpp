#include "viewer/ui/probe.hpp"

#include <fmt/core.h>

#include <cstdlib>

#include "core/base/text.hpp"
#include "platform/output_file.hpp"
#include "core/scene/scene_writer.hpp"
#include "viewer/ui/desk.hpp"

namespace shoal::viewer {
namespace {

using core::quote;

const char* probe_path() {
  static const char* const path = std::getenv("SHOAL_VIEW_PROBE");
  return path;
}

class Object {
 public:
  void add(std::string_view key, const auto& value) {
    text_ += fmt::format("{}{}: {}", text_.empty() ? "" : ",\n", quote(key), value);
  }
  [[nodiscard]] std::string json() const { return "{" + text_ + "}"; }

 private:
  std::string text_;
};

Object& marks() {
  static Object all;
  return all;
}

std::string json_of(const core::Point& point) {
  return fmt::format("[{}, {}, {}]", point.x, point.y, point.z);
}

void add_picture(const live::Picture& picture, Object& out) {
  out.add("picture", picture.number);
  out.add("picture_size", fmt::format("[{}, {}]", picture.image.width, picture.image.height));
  out.add("picture_revision", picture.showing->revision);
  out.add("forms_made", picture.forms_made);
  out.add("eye", json_of(picture.lens.shot.eye));
  if (const auto& inspection = picture.showing->inspection) {
    Object neighbors;
    for (const live::Influence& one : inspection->influences)
      neighbors.add(one.behavior, one.neighbor_count);
    out.add("selected", inspection->id);
    out.add("neighbors", neighbors.json());
  }
}

/// The number of rendered frames from the last click until its edit was visible.
std::uint64_t edit_latency(const Desk& desk) {
  static std::uint64_t revision = 0;
  static std::uint64_t clicked_at = 0;
  static std::uint64_t latency = 0;
  if (ImGui::IsMouseClicked(ImGuiMouseButton_Left)) {
    revision = desk.status->revision;
    clicked_at = desk.pictures_shown;
    latency = 0;
  }
  if (latency == 0 && desk.picture && desk.picture->showing->revision > revision) {
    latency = desk.pictures_shown - clicked_at;
  }
  return latency;
}

}  // namespace

void mark(const std::string& name, ImVec2 point) {
  if (probe_path() != nullptr) marks().add(name, fmt::format("[{:.0f}, {:.0f}]", point.x, point.y));
}

void mark(const std::string& name) {
  if (probe_path() == nullptr || !ImGui::IsItemVisible()) return;
  const ImVec2 low = ImGui::GetItemRectMin();
  const ImVec2 high = ImGui::GetItemRectMax();
  mark(name, {(low.x + high.x) / 2, (low.y + high.y) / 2});
}

void write_probe(const Desk& desk) {
  if (probe_path() == nullptr) return;
  const live::Status& status = *desk.status;
  static std::pair<std::shared_ptr<const core::Scene>, std::string> written;
  if (written.first != status.scene) written = {status.scene, core::scene_to_toml(*status.scene)};

  Object out;
  out.add("frame", ImGui::GetFrameCount());
  out.add("name", quote(status.name));
  out.add("scene", quote(written.second));
  out.add("revision", status.revision);
  out.add("step", status.tally.step);
  out.add("agents", status.tally.size);
  out.add("backend", quote(status.backend));
  out.add("playing", status.transport.is_playing);
  out.add("pictures_shown", desk.pictures_shown);
  out.add("edit_latency", edit_latency(desk));
  out.add("pace", status.pace);
  out.add("replays", status.replays);
  out.add("message", quote(desk.message.text));
  if (status.hash) out.add("hash", fmt::format("\"{:016x}\"", *status.hash));
  if (status.submarine) out.add("submarine", json_of(*status.submarine));
  if (desk.picture) add_picture(*desk.picture, out);
  out.add("marks", std::exchange(marks(), {}).json());
  core::OutputFile file(probe_path());
  file.write(out.json());
  file.commit();
}

}  // namespace shoal::viewer
