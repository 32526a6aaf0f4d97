#include "run/run_report.hpp"

#include <fmt/core.h>

#include "core/base/text.hpp"
#include "shoal/version.hpp"

namespace shoal::run {

std::string to_json(const RunReport& report) {
  std::string out;
  const auto add = [&](std::string_view key, const auto& value) {
    out += fmt::format("{}\n  \"{}\": {}", out.empty() ? "{" : ",", key, value);
  };
  add("version", quote(kVersion));
  add("agents", report.agents);
  add("steps", report.steps);
  add("steps_run", report.steps_run);
  add("agent_steps", report.agent_steps);
  add("frames", report.frames);
  add("time", fmt::format("{:.15g}", report.time));
  add("interrupted", report.interrupted);
  add("backend", quote(report.backend));
  add("simd", quote(report.simd));
  add("threads", report.threads);
  add("step_seconds", report.step_seconds);
  std::string passes;
  for (const auto& [name, seconds] : report.pass_seconds) {
    passes += fmt::format("{}{}: {}", passes.empty() ? "" : ", ", quote(name), seconds);
  }
  add("pass_seconds", "{" + passes + "}");
  add("pairs_examined", report.pairs_examined);
  add("state_hash", fmt::format("\"{:016x}\"", report.state_hash));
  add("frames_meshed", report.frames_meshed);
  add("mesh_seconds", report.mesh_seconds);
  add("pictures", report.pictures);
  add("draw_seconds", report.draw_seconds);
  add("draw_device", quote(report.draw_device));
  return out + "\n}\n";
}

}  // namespace shoal::run
