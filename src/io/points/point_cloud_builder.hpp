#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "io/points/agent_rows.hpp"

namespace shoal::io {

/// One point of a point cloud, as stored in the file: a value for each field that the file has.
/// Velocities are per second of output.
using PointRecord = std::vector<std::optional<double>>;

/// The metadata in a point cloud's header.
struct PointHeader {
  std::uint64_t count = 0;
  FileSpace space;
  double speed = 1;  ///< simulated seconds per second of output
  std::map<std::uint32_t, std::string> species_names;
};

/// Validates the points of a PLY or PRT cloud and converts them to AgentRows.
class PointCloudBuilder {
 public:
  /// Throws InputError if the header is invalid or declares more points than fit in memory.
  PointCloudBuilder(PointHeader header, const std::string& source, const AgentReadOptions& options);

  void add(const PointRecord& point);
  [[nodiscard]] AgentRows finish() &&;

 private:
  [[nodiscard]] std::uint32_t read_integer(double number, std::string_view what,
                                           const AgentRow& row) const;
  SpeciesId species_of(std::uint32_t index, const AgentRow& row);

  PointHeader header_;
  const AgentReadOptions& options_;
  AgentRows agents_;
  std::map<std::uint32_t, SpeciesId> species_cache_;
};

}  // namespace shoal::io
