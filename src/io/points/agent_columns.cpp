#include "io/points/agent_columns.hpp"

#include <algorithm>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/geometry/transform_keys.hpp"

namespace shoal::io {
namespace {

/// The best first, in the form of `Heading::name`.
std::vector<std::string> usual_names(const std::string& field) {
  if (field == "id") return {"id", "trackid", "track", "individual", "particle"};
  if (field == "frame") return {"frame", "frameidx", "frameindex", "framenumber"};
  if (field == "time") return {"time", "t", "timestamp", "positiont"};
  const std::string axis = field.substr(field.size() - 1);
  if (field == axis) {
    return {axis, "position" + axis, "pos" + axis, axis + "position", axis + "pos"};
  }
  if (field == 'v' + axis) {
    return {field, "velocity" + axis, "vel" + axis, axis + "velocity", axis + "vel"};
  }
  return {Heading(field).name};
}

/// Whether `word` is a length, or a length per second, as in "x_cm" and "vx m/s".
bool is_unit_word(std::string_view word) {
  static const std::vector<std::string> lengths = units_key().choices;
  if (word.ends_with("/s")) word.remove_suffix(2);
  return word == "px" || word == "um" || std::ranges::count(lengths, word) > 0;
}

}  // namespace

Heading::Heading(std::string_view cell) : text(lower_case(cell)) {
  std::string_view words = text;
  if (const std::size_t open = words.find_first_of("(["); open != std::string_view::npos) {
    unit = trim(words.substr(open + 1, words.find_first_of(")]", open) - open - 1));
    words = words.substr(0, open);
  } else if (const std::size_t gap = words.find_last_of("_ ");
             gap != std::string_view::npos && is_unit_word(words.substr(gap + 1))) {
    unit = words.substr(gap + 1);
    words = words.substr(0, gap);
  }
  // The marks that join words, and those that make a header a comment.
  std::ranges::copy_if(words, std::back_inserter(name), [](char c) {
    return std::string_view(" _-.#/%").find(c) == std::string_view::npos;
  });
}

std::vector<std::size_t> find_columns(std::span<const Heading> headings, std::string_view field,
                                      const ColumnNames& names) {
  const auto given = names.find(field);
  const Heading wanted(given == names.end() ? field : given->second);
  std::vector<std::size_t> columns;
  const auto match = [&](const std::string Heading::*part, const std::string& value) {
    if (!columns.empty() || value.empty()) return;
    for (std::size_t k = 0; k < headings.size(); ++k) {
      if (headings[k].*part == value) columns.push_back(k);
    }
  };
  match(&Heading::text, wanted.text);
  if (given == names.end()) {
    for (const std::string& name : usual_names(wanted.text)) match(&Heading::name, name);
  } else if (wanted.unit.empty()) {
    match(&Heading::name, wanted.name);
  }
  return columns;
}

void require_named_columns(std::span<const Heading> headings, const ColumnNames& names,
                           std::string_view where) {
  for (const auto& [field, name] : names) {
    if (name.empty() || !find_columns(headings, field, names).empty()) continue;
    std::vector<std::string> known(headings.size());
    std::ranges::transform(headings, known.begin(), &Heading::text);
    const bool is_readable = std::ranges::all_of(known, is_utf8);
    refuse(where, "there is no column {} for {}; {}", quote(name), quote(field),
           is_readable ? suggest(name, known) : std::string(kSaveAsUtf8));
  }
}

}  // namespace shoal::io
