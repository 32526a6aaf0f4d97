#pragma once

#include <string>
#include <vector>

#include "io/points/agent_rows.hpp"
#include "io/stream/table_reader.hpp"

namespace shoal::io {

/// The header of an agent table: which column holds each field, and in what unit.
class TableHeader {
 public:
  /// Returns a reader that stands on the header, or throws InputError.
  static TableReader find(std::string_view text, const std::string& source,
                          const AgentReadOptions& options);

  /// Reads the row that `rows` stands on. Throws InputError if a needed column is not there.
  TableHeader(const TableReader& rows, const AgentReadOptions& options);

  [[nodiscard]] const TableReader::Cells& cells() const { return cells_; }
  [[nodiscard]] bool has(std::size_t field) const { return !columns_[field].empty(); }
  /// There are several if they have the same name.
  [[nodiscard]] const std::vector<std::size_t>& columns(std::size_t field) const {
    return columns_[field];
  }
  /// Whether it starts as those that Shoal writes do.
  [[nodiscard]] bool is_shoals() const;

  /// Takes a row below the header that holds more names, or units.
  void add_row(const TableReader::Cells& cells);
  /// Numbers are read as they stand, so this warns of units other than meters and seconds. Throws
  /// InputError if the axes differ in their units.
  void check_units(std::vector<std::string>& warnings) const;

 private:
  [[nodiscard]] std::string unit_of(std::size_t field) const;

  const AgentReadOptions& options_;
  std::string origin_;
  TableReader::Cells cells_;
  std::vector<Heading> headings_;
  std::vector<std::vector<std::size_t>> columns_;  ///< by field
};

}  // namespace shoal::io
