#include "core/model/compile/compile_code.hpp"

#include <algorithm>

#include "core/base/parameters/keyframes.hpp"
#include "core/base/text.hpp"
#include "core/behaviors/custom/keys.hpp"
#include "core/language/compiler.hpp"
#include "core/model/compile/resolve_names.hpp"

namespace shoal::core {
namespace {

using language::Input;
using language::Scope;
using ParameterShape = Scope::Parameter::Shape;

const CustomKeys& custom_keys() { return keys_of<CustomKeys>(); }

/// The keys of the parameters that are set, in the order of `Scope::parameters`.
std::vector<Key> parameter_keys(const Table& table) {
  std::vector<Key> keys = table.schema().keys();
  std::erase_if(keys, [&](Key key) {
    return !table.is_set(key) || table.schema().user_name(table.schema()[key].name).empty();
  });
  return keys;
}

ParameterShape shape_of(const Value& value) {
  if (value.is<Value::Keyframes>()) {
    const Value::List& values = value.as<Value::Keyframes>().values;
    return shape_of(std::ranges::max(values, {}, [](const Value& v) { return shape_of(v); }));
  }
  if (value.is_number()) return ParameterShape::kNumber;
  const auto& items = value.as<Value::List>();
  return !items.empty() && items[0].is_number() ? ParameterShape::kVector : ParameterShape::kMatrix;
}

/// Like a matrix's rows, the numbers follow the behavior's `species`. Or they follow all species.
std::vector<double> numbers_by_species(const Table& table, Key key, const Model& model,
                                       const Behavior& behavior) {
  const auto& given = table.value(key).as<Value::List>();
  const bool is_by_actor = given.size() == behavior.actors.size();
  if (!is_by_actor && given.size() != model.species.size()) {
    table.reject(key, fmt::format("has {}; give it {}, one for each acting species",
                                  pluralize(given.size(), "number"), behavior.actors.size()));
  }
  std::vector<double> numbers(model.species.size());
  for (std::size_t k = 0; k < given.size(); ++k)
    numbers[is_by_actor ? behavior.actors[k] : k] = given[k].number();
  return numbers;
}

void add_parameter(const Table& table, Key key, const Model& model, const Behavior& behavior,
                   Scope& scope) {
  Scope::Parameter parameter{std::string(table.schema().user_name(table.schema()[key].name)),
                             shape_of(table.value(key))};
  if (const std::string_view meaning = scope.meaning_of(parameter.name); !meaning.empty()) {
    table.reject(key, fmt::format("would hide {}; choose a free name, such as {}", meaning,
                                  quote(scope.free_name(parameter.name))));
  }
  if (table.schema()[key].kinds == kNumbers) {
    const auto is_actor = [&](SpeciesId s) { return std::ranges::count(behavior.actors, s) > 0; };
    parameter.shape = ParameterShape::kBySpecies;
    parameter.covers_neighbors =
        table.at(0).value(key).as<Value::List>().size() == model.species.size() ||
        std::ranges::all_of(behavior.neighbors, is_actor);
  }
  scope.parameters.push_back(std::move(parameter));
}

Scope scope_of(const Scene& scene, const Model& model, const Behavior& behavior) {
  Scope scope{.dimensions = model.world.dimensions,
              .origin = model.world.origin,
              .species_count = static_cast<int>(model.species.size()),
              .targets = names_of(scene.targets()),
              .acts_on_all = behavior.actors.size() == model.species.size(),
              .fades = behavior.time_range.fade > 0,
              .is_staggered = behavior.stagger.has_value(),
              .has_states = has_states(scene),
              .is_heading_rule = behavior.type->is_heading_rule};
  for (int id = 0; id < scope.species_count; ++id) {
    const std::size_t table = model.species[id].table;
    const std::string& family = scene.species()[table].name();
    if (family != model.species[id].name && (id == 0 || model.species[id - 1].table != table)) {
      const auto kinds = std::ranges::count(model.species, table, &Species::table);
      scope.species.push_back({family, id, static_cast<int>(kinds)});
    }
    scope.species.push_back({model.species[id].name, id});
  }
  for (const AttributeConfig& attribute : model.attributes)
    scope.attributes.push_back({attribute.name, attribute.period});
  const Table& table = scene.behaviors()[behavior.table];
  for (const Key key : parameter_keys(table)) add_parameter(table, key, model, behavior, scope);
  return scope;
}

std::string message_for(const Table& table, const language::CodeError& error) {
  return table.message_at(error.is_in_when ? custom_keys().when : custom_keys().code, error.offset,
                          error.what());
}

void warn_of_unused_keys(const Table& table, const language::Program& program,
                         std::vector<std::string>& warnings) {
  const std::vector<Key> keys = parameter_keys(table);
  for (std::size_t k = 0; k < keys.size(); ++k) {
    const auto is_it = [&](const Input& in) {
      return in.kind == Input::Kind::kParameter && in.index == k;
    };
    if (std::ranges::none_of(program.inputs, is_it) && std::ranges::count(program.matrices, k) == 0)
      warnings.push_back(table.message(keys[k], "has no effect, as the code never reads it"));
  }
  for (const Key key : {custom_keys().radius, custom_keys().with, custom_keys().neighbors}) {
    if (table.is_set(key) && program.passes.size() == 1)
      warnings.push_back(table.message(key, "has no effect, as the code uses no reduction"));
  }
}

std::vector<double> coordinates_of(const Vec3d& v) { return {v.x, v.y, v.z}; }

/// A float holds 24 bits exactly.
std::vector<double> words_of(RandomKey key) {
  return {static_cast<double>(key.first >> 8U), static_cast<double>(key.second >> 8U)};
}

}  // namespace

std::vector<std::string> compile_code(const Scene& scene, const Model& model, Behavior& behavior) {
  const Table& table = scene.behaviors()[behavior.table];
  language::Source source;
  if (table.is_set(custom_keys().when)) source.when = table.text(custom_keys().when);
  if (behavior.type->kind == LawKind::kCode) source.code = table.text(custom_keys().code);
  behavior.has_code = source.when || source.code;
  if (!behavior.has_code && !behavior.stagger) return {};
  std::vector<language::CodeError> doubts;
  try {
    behavior.program = std::make_shared<language::Program>(
        language::compile(source, scope_of(scene, model, behavior), doubts));
  } catch (const language::CodeError& error) {
    throw InputError(message_for(table, error));
  }
  behavior.is_weighted = !source.code;
  std::vector<std::string> warnings;
  for (const language::CodeError& doubt : doubts) warnings.push_back(message_for(table, doubt));
  if (source.code) warn_of_unused_keys(table, *behavior.program, warnings);
  if (source.code && behavior.program->passes.size() == 1) behavior.neighbors.clear();
  return warnings;
}

void prepare_code(const Table& table, const Model& model, const Behavior& behavior, double time,
                  const TargetFinder& find_target, LawData& law) {
  const language::Program& program = *behavior.program;
  const std::vector<Key> keys = parameter_keys(table);
  const auto values_of = [&](const Input& input) -> std::vector<double> {
    using enum Input::Kind;
    law.reads_time |= input.kind == kTime || input.kind == kFade || input.kind == kStagger ||
                      input.kind == kTarget;
    switch (input.kind) {
      case kRandomKey:
        return words_of({model.world.seed, "code of " + behavior.name});
      case kNoiseKey:
        return {words_of({model.world.seed, "noise in code"})[0]};
      case kTime:
        return {time};
      case kTimeStep:
        return {model.timing.step};
      case kFade:
        return {behavior.time_range.weight(time)};
      case kStagger: {
        const auto& [start, end, fade] = behavior.stagger.value();
        const double now = nudged_later(time);
        return {now - start.low, start.high - start.low, end.low - now, end.high - end.low,
                fade > 0 ? 1 / fade : 1e20};
      }
      case kIsActor: {
        std::vector<double> is_actor(model.species.size());
        for (const SpeciesId species : behavior.actors) is_actor[species] = 1;
        return is_actor;
      }
      case kTarget:
        return coordinates_of(model.world.origin + find_target(input.index, time));
      case kParameter:
        break;
    }
    const Key key = keys[input.index];
    if (table.schema()[key].kinds == kNumbers)
      return numbers_by_species(table, key, model, behavior);
    if (input.size == 1) return {table.number(key)};
    return coordinates_of(table.point(key, model.world.dimensions));
  };
  std::vector<double> inputs;
  for (const Input& input : program.inputs)
    std::ranges::copy(values_of(input), std::back_inserter(inputs));
  law.code_constants = program.constants(std::move(inputs));
  law.reads_heading = law.reads_heading || program.reads(language::Op::kHeading);
  for (std::size_t k = 0; k < program.matrices.size() && !behavior.neighbors.empty(); ++k) {
    law.pair_fields.push_back(
        table.matrix(keys[program.matrices[k]], behavior.actors.size(), behavior.neighbors.size()));
  }
}

}  // namespace shoal::core
