#include "core/model/compile/compile_attributes.hpp"

#include <algorithm>

#include "core/base/text.hpp"
#include "core/language/scope.hpp"
#include "core/model/compile/resolve_names.hpp"

namespace shoal::core {
namespace {

/// PRT holds no longer name.
constexpr std::size_t kMaxAttributeName = 31;

/// The columns of agent files, of measurements and of sweeps that are no names of the language.
constexpr std::array<std::string_view, 41> kOutputColumns = {"frame",
                                                             "clip_glide",
                                                             "clip_rest",
                                                             "clip_walk",
                                                             "x",
                                                             "y",
                                                             "z",
                                                             "vx",
                                                             "vy",
                                                             "vz",
                                                             "qx",
                                                             "qy",
                                                             "qz",
                                                             "qw",
                                                             "phase",
                                                             "scale",
                                                             "radius",
                                                             "red",
                                                             "green",
                                                             "blue",
                                                             "color",
                                                             "orientation",
                                                             "image",
                                                             "displaycolor",
                                                             "displayopacity",
                                                             "widths",
                                                             "normals",
                                                             "points",
                                                             "agents",
                                                             "polarization",
                                                             "rotation",
                                                             "mean_speed",
                                                             "nearest_distance",
                                                             "groups",
                                                             "largest_group",
                                                             "thickness",
                                                             "width",
                                                             "tilt",
                                                             "seed",
                                                             "state_hash",
                                                             "error"};

/// Files and other programs ignore the case of a column's name.
std::string_view conflict_of(const std::string& name, const language::Scope& earlier) {
  const std::string lower = lower_case(name);
  if (std::ranges::count(kOutputColumns, lower) > 0 || lower.starts_with(kSpeciesCountPrefix))
    return "a column of the outputs";
  if (const std::string_view meaning = earlier.meaning_of(name); !meaning.empty()) return meaning;
  const auto differs_in_case = [&](const std::string& other) { return lower_case(other) == lower; };
  const bool is_column =
      lower == "time" || std::ranges::any_of(language::agent_names(), differs_in_case) ||
      std::ranges::any_of(earlier.attributes, differs_in_case, &language::Scope::Attribute::name);
  return is_column ? "a column of the outputs in all but its case" : "";
}

}  // namespace

std::vector<AttributeConfig> compile_attributes(const Scene& scene) {
  const auto& keys = keys_of<AttributeKeys>();
  std::vector<AttributeConfig> attributes;
  language::Scope earlier{.has_states = has_states(scene)};
  for (const Table& table : scene.attributes()) {
    const std::string& name = table.name();
    if (attributes.size() == kMaxAttributes)
      table.reject(keys.name,
                   fmt::format("makes more than {} attributes; use fewer", kMaxAttributes));
    if (!is_identifier(name) || name[0] == '_' || name.size() > kMaxAttributeName) {
      table.reject(keys.name, fmt::format("is not a name for code; use a letter, and then up to {} "
                                          "letters, digits and underscores",
                                          kMaxAttributeName - 1));
    }
    if (const std::string_view conflict = conflict_of(name, earlier); !conflict.empty()) {
      table.reject(keys.name, fmt::format("is already {}; choose a free name, such as {}", conflict,
                                          quote(earlier.free_name(name))));
    }
    AttributeConfig& attribute =
        attributes.emplace_back(AttributeConfig{name, table.range(keys.initial)});
    if (table.is_set(keys.period)) attribute.period = static_cast<float>(table.number(keys.period));
    earlier.attributes.push_back({name});
  }
  return attributes;
}

}  // namespace shoal::core
