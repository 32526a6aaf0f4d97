#include "io/points/point_cloud_builder.hpp"

#include <cmath>

#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace shoal::io {

PointCloudBuilder::PointCloudBuilder(PointHeader header, const std::string& source,
                                     const AgentReadOptions& options)
    : header_(std::move(header)),
      options_(options),
      agents_{.source = source,
              .location_kind = AgentRows::LocationKind::kPoints,
              .space = header_.space} {
  for (const auto& [what, number] :
       {std::pair("unit", header_.space.meters_per_unit), std::pair("speed", header_.speed)}) {
    if (number >= kPositive.low && number <= kPositive.high) continue;
    refuse(source, "its header gives a {} of {:g}; export it with one from {:g} to {:g}", what,
           number, kPositive.low, kPositive.high);
  }
  options.require_species(source);
  check_row_count(header_.count, source);
}

void PointCloudBuilder::add(const PointRecord& point) {
  const auto index = static_cast<std::uint32_t>(agents_.rows.size());
  AgentRow row{.id = index, .index = index, .location = index};
  if (point[kId]) row.id = read_integer(*point[kId], "id", row);
  if (point[kSpecies] && !options_.reads_positions_only)
    row.species = species_of(read_integer(*point[kSpecies], "species", row), row);
  const auto bounded = [&](std::size_t field, double number) {
    const double limit = AgentReadOptions::largest_value(field);
    if (std::abs(number) <= limit) return number;
    refuse(agents_.origin(row), "{} cannot be {:g}; keep it within {:g}",
           quote(options_.field_name(field)), number, limit);
  };
  for (std::size_t field = kX; field <= kVz; ++field) {
    row.motion[field] =
        bounded(field, point[field].value_or(0) / (field < kVx ? 1 : header_.speed));
  }
  for (std::size_t field = kAttributes; field < point.size(); ++field) {
    if (!point[field]) continue;
    agents_.attributes[options_.attributes[field - kAttributes]].push_back(
        static_cast<float>(bounded(field, *point[field])));
  }
  agents_.rows.push_back(row);
}

AgentRows PointCloudBuilder::finish() && {
  agents_.sort_by_id();
  return std::move(agents_);
}

std::uint32_t PointCloudBuilder::read_integer(double number, std::string_view what,
                                              const AgentRow& row) const {
  if (number >= 0 && number <= UINT32_MAX && number == std::floor(number)) {
    return static_cast<std::uint32_t>(number);
  }
  refuse(agents_.origin(row), "{} cannot be {}; use a whole number from 0 to {}", quote(what),
         number, UINT32_MAX);
}

/// Resolved lazily, so the scene need not have species that the header names but no point uses.
SpeciesId PointCloudBuilder::species_of(std::uint32_t index, const AgentRow& row) {
  if (const auto cached = species_cache_.find(index); cached != species_cache_.end())
    return cached->second;
  const auto name = header_.species_names.find(index);
  if (name != header_.species_names.end()) {
    return species_cache_[index] = options_.species_named(name->second, agents_.origin(row));
  }
  if (index >= options_.species.size()) {
    refuse(agents_.origin(row),
           "\"species\" cannot be {}; use a whole number from 0 to {}, or add a [[species]]", index,
           options_.species.size() - 1);
  }
  return species_cache_[index] = static_cast<SpeciesId>(index);
}

}  // namespace shoal::io
