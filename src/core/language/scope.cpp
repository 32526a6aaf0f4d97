#include "core/language/scope.hpp"

#include <algorithm>

#include "core/language/functions.hpp"

namespace shoal::core::language {
namespace {

const std::vector<std::string>& built_in_names() {
  static const std::vector<std::string> names = [] {
    std::vector<std::string> all = agent_names();
    all.insert(all.end(), {"offset", "distance", "direction", "other", "time", "dt", "pi",
                           "targets", "acceleration", "dead", "offspring", "True", "False"});
    return all;
  }();
  return names;
}

}  // namespace

const std::vector<std::string>& agent_names() {
  static const std::vector<std::string> names = {
      "position", "velocity", "heading", "speed", "age", "mass", "body_radius", "id", "species"};
  return names;
}

std::string_view Scope::meaning_of(std::string_view name) const {
  if (is_keyword(name)) return "a keyword";
  if (std::ranges::count(built_in_names(), name) > 0) return "a built-in name";
  if (has_states && (name == "state" || std::ranges::count(kStateNames, name) > 0))
    return "a built-in name";
  if (find_function(name) != nullptr) return "a function";
  if (std::ranges::count(attributes, name, &Attribute::name) > 0) return "an attribute";
  return std::ranges::count(parameters, name, &Parameter::name) > 0 ? "a parameter" : "";
}

std::string Scope::free_name(const std::string& taken) const {
  std::string name = "my_" + taken;
  for (int n = 2; !meaning_of(name).empty(); ++n) name = fmt::format("my_{}{}", taken, n);
  return name;
}

std::vector<std::string> Scope::readable_names() const {
  std::vector<std::string> names;
  for (const Attribute& attribute : attributes) names.push_back(attribute.name);
  for (const Parameter& parameter : parameters) names.push_back(parameter.name);
  std::ranges::copy(built_in_names(), std::back_inserter(names));
  if (has_states) {
    names.emplace_back("state");
    names.insert(names.end(), kStateNames.begin(), kStateNames.end());
  }
  for (const SpeciesName& entry : species) names.push_back(entry.name);
  return names;
}

}  // namespace shoal::core::language
