#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "layers.hpp"

namespace shoal::run {

/// What a run did, and how fast. docs/reference/file-formats.md describes each field.
struct RunReport {
  std::uint64_t agents = 0;
  std::int64_t steps = 0;
  std::int64_t steps_run = 0;
  std::uint64_t agent_steps = 0;
  std::int64_t frames = 0;
  double time = 0;
  bool interrupted = false;
  std::string backend;
  std::string simd;
  int threads = 0;
  double step_seconds = 0;
  std::map<std::string, double> pass_seconds;
  std::uint64_t pairs_examined = 0;
  std::uint64_t state_hash = 0;
  std::int64_t frames_meshed = 0;
  double mesh_seconds = 0;
  std::int64_t pictures = 0;
  double draw_seconds = 0;
  std::string draw_device;
};

std::string to_json(const RunReport& report);

}  // namespace shoal::run
