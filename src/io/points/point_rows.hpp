#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "io/points/agent_rows.hpp"

namespace shoal::core {

/// One point of a cloud, as its file has it.
struct PointRecord {
  std::array<double, 6> motion{};  ///< x, y, z, and the velocity in a second of output
  std::optional<double> id;
  std::optional<double> species;
};

/// What a cloud's header says of all its points.
struct PointHeader {
  std::uint64_t count = 0;
  FileSpace space;
  double speed = 1;  ///< simulated seconds in a second of output
  std::map<std::uint32_t, std::string> species_names;
};

/// Checks the points of a cloud, whatever its format, and makes them agents.
class PointRows {
 public:
  /// Refuses a header that makes no sense, or that has more points than memory holds.
  PointRows(PointHeader header, const std::string& source, const AgentLayout& layout);

  void add(const PointRecord& point);
  [[nodiscard]] AgentRows finish() &&;

 private:
  [[nodiscard]] std::uint32_t whole_number(double number, std::string_view what,
                                           const AgentRow& row) const;
  SpeciesId species_of(std::uint32_t index, const AgentRow& row);

  PointHeader header_;
  const AgentLayout& layout_;
  AgentRows agents_;
  std::map<std::uint32_t, SpeciesId> species_met_;
};

}  // namespace shoal::core
