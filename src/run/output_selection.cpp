#include "run/output_selection.hpp"

#include <algorithm>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/model/compile/obstacle_config.hpp"
#include "core/scene/scene_keys.hpp"
#include "core/scene/scene_reader.hpp"

namespace shoal::run {
namespace {

std::int64_t checked_option(std::int64_t value, std::int64_t low, std::int64_t high,
                            std::string_view option) {
  if (value < low || value > high) {
    refuse(fmt::format("{} {}", option, value), "use a number from {} to {}", low,
           format_count(high));
  }
  return value;
}

std::vector<std::string_view> split_at_commas(std::string_view text) {
  std::vector<std::string_view> items;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(',', start), text.size());
    items.push_back(trim(text.substr(start, end - start)));
    start = end + 1;
  }
  return items;
}

struct SpaceKeys : Schema {
  Key units = add(units_key());
  Key up = add(up_key());
};

io::ExportSpace export_space_of(const ExportOptions& options, const Scene& scene,
                                const World& world) {
  const auto& keys = keys_of<SpaceKeys>();
  Table table(keys, "run", "--units");
  if (options.units) {
    const std::string origin = "--units " + *options.units;
    table.set(keys.units, value_from_text(lower_case(*options.units), "units", origin), origin);
  }
  const std::string up = lower_case(options.up.value_or("y"));
  if (up != "y" && up != "z") refuse("--up " + *options.up, "use y or z");
  const std::int64_t first_frame =
      options.first_frame.value_or(scene.time().integer(keys_of<TimeKeys>().first_frame));
  return {import_transform(table, keys.units, keys.up, {}).axes[0].x, up == "z",
          checked_option(first_frame, 0, 1'000'000, "--first-frame"), world.origin};
}

}  // namespace

OutputSelection::OutputSelection(const ExportOptions& options, const Scene& scene,
                                 const Model& model, std::int64_t last_frame)
    : space_(export_space_of(options, scene, model.world)),
      poses_(checked_option(options.poses, 1, 64, "--poses")),
      last_(last_frame),
      every_(checked_option(options.every, 1, 1'000'000, "--every")),
      has_species_(model.species.size(), options.species.empty()) {
  select_frames(options);
  select_species(options.species, scene, model);
  for (const std::string& list : options.hide) {
    for (const std::string_view item : split_at_commas(list)) {
      hidden_.push_back(
          parse_range(item, "--hide " + list, "list ids and ranges, such as 3,17,40-49"));
    }
  }
  std::ranges::sort(hidden_, {}, &Range::first);
}

/// "A", "A-B", or "A-" for all from A on.
OutputSelection::Range OutputSelection::parse_range(std::string_view text, const std::string& where,
                                                    std::string_view remedy) {
  const auto number = [&](std::string_view digits) {
    const std::int64_t value = parse_integer(trim(digits)).value_or(-1);
    if (value < 0) refuse(where, "{}", remedy);
    return value;
  };
  const std::size_t dash = text.find('-');
  const std::int64_t first = number(text.substr(0, dash));
  if (dash == std::string_view::npos) return {first, first};
  const std::int64_t last = dash + 1 == text.size() ? INT64_MAX : number(text.substr(dash + 1));
  if (last < first) refuse(where, "this range runs backwards; write {}-{}", last, first);
  return {first, last};
}

void OutputSelection::select_frames(const ExportOptions& options) {
  if (!options.frames) return;
  const std::string where = "--frames " + *options.frames;
  const auto [first, last] =
      parse_range(trim(*options.frames), where, "write the first and the last, such as 24-120");
  if (first < space_.first_frame || first > space_.frame_number(last_)) {
    refuse(where, "the run has frames {} to {}; choose among them, or change its length",
           space_.first_frame, space_.frame_number(last_));
  }
  first_ = first - space_.first_frame;
  last_ = std::min(last_, last - space_.first_frame);
}

void OutputSelection::select_species(const std::vector<std::string>& names, const Scene& scene,
                                     const Model& model) {
  const auto choose = [&](std::string_view name) {
    bool is_known = false;
    for (std::size_t k = 0; k < model.species.size(); ++k) {
      const Species& species = model.species[k];
      if (species.name != name && scene.species()[species.table].name() != name) continue;
      has_species_[k] = is_known = true;
    }
    return is_known;
  };
  for (const std::string& list : names) {
    if (choose(list)) continue;  // a name may itself hold a comma
    for (const std::string_view name : split_at_commas(list)) {
      if (choose(name)) continue;
      refuse("--species " + list, "the scene has no species {}; {}", quote(name),
             suggest(name, model.species_names()));
    }
  }
}

std::int64_t OutputSelection::next_selected(std::int64_t frame) const {
  return first_ + (std::max<std::int64_t>(frame - first_, 0) + every_ - 1) / every_ * every_;
}

std::int64_t OutputSelection::count_from(std::int64_t frame) const {
  return next_selected(frame) > last_ ? 0 : (last_ - next_selected(frame)) / every_ + 1;
}

bool OutputSelection::has_all_agents() const {
  return hidden_.empty() && std::ranges::count(has_species_, false) == 0;
}

std::int64_t OutputSelection::count_hidden(std::int64_t first, std::int64_t end) const {
  std::int64_t count = 0;
  for (const Range& range : hidden_) {
    first = std::max(first, range.first);
    const std::int64_t more = std::max<std::int64_t>(std::min(range.last, end - 1) + 1 - first, 0);
    count += more;
    first += more;
  }
  return count;
}

const Frame& OutputSelection::filter_agents(const Frame& frame, Frame& scratch) const {
  if (has_all_agents()) return frame;
  std::vector<std::uint32_t> kept;
  auto range = hidden_.begin();
  for (std::uint32_t i = 0; i < frame.size(); ++i) {
    while (range != hidden_.end() && range->last < frame.id[i]) ++range;
    const bool is_hidden = range != hidden_.end() && range->first <= frame.id[i];
    if (!is_hidden && has_species_[frame.species[i]]) kept.push_back(i);
  }
  scratch = frame;
  const auto compact = [&](const ColumnInfo&, auto& column) {
    if (column.empty()) return;
    for (std::size_t k = 0; k < kept.size(); ++k) column[k] = column[kept[k]];
    column.resize(kept.size());
  };
  for_each_column(compact, scratch);
  return scratch;
}

std::string OutputSelection::signature() const {
  std::string text = fmt::format("{} {} {} {} {};", space_.meters_per_unit, space_.up(),
                                 space_.first_frame, first_, every_);
  for (std::size_t k = 0; k < has_species_.size(); ++k) {
    if (!has_species_[k]) text += fmt::format(" {}", k);
  }
  for (const Range& range : hidden_) text += fmt::format(" {}-{}", range.first, range.last);
  return text;
}

}  // namespace shoal::run
