// Command-line parsing and dispatch. CLI11 is slow to compile, so only this file includes it.
#include <fcntl.h>
#include <malloc.h>

#include <CLI/CLI.hpp>

#include <cmath>
#include <csignal>
#include <cstdio>
#include <exception>
#include <new>

#include "cli/commands.hpp"
#include "cli/completion.hpp"
#include "cli/device_check.hpp"
#include "cli/spiral.hpp"
#include "core/base/error.hpp"
#include "core/base/system.hpp"
#include "core/base/text.hpp"
#include "core/scene/overrides.hpp"
#include "shoal/version.hpp"

namespace shoal::cli {
namespace {

constexpr const char* kExamples = R"(
Examples:
  shoal view reef
  shoal run birds --seconds 5 --out birds.mp4
  shoal run gulls --seconds 2 --size 1920x1080 --set camera.follow=17 --out gull.png
  shoal run birds --seconds 5 --units cm --up z --first-frame 1001 --out birds.usda
  shoal run boids-3d --seconds 5 --out boids.csv
  shoal run bench-life-2d --agents 1000000 --seconds 1 --out life.####.ply
  shoal run bench-flock-3d --agents 1000000 --steps 100 --backend gpu
  shoal new boids-2d > mine.toml && shoal check mine.toml
  shoal import save.zip > mine.toml
  shoal explore particle-life --out finds
  shoal run mine.toml --set behavior.flock.cohesion=2 --measure order.csv
  shoal run mine.toml --seconds 600 --checkpoint run.shoal
  shoal run mine.toml --seconds 900 --resume run.shoal --final end.csv

Exit status: 0 done, 1 failed while running, 2 bad input or usage, 130 interrupted.)";

constexpr const char* kSceneHelp = "A scene file, or the name of a built-in scene";
constexpr const char* kImportHelp =
    "A save of Tom Mohr's, a preset of Hunar Ahmad's, or a matrix; - is standard input";

/// CLI11 would treat "" as an absent option, which hides an unset shell variable.
std::string require_nonempty(const std::string& text) {
  return text.empty() ? "the value is empty; give one, or leave the option out" : "";
}

/// Normalizes an integer, as CLI11 would read 010 as octal and reject 1e6.
std::string to_decimal(std::string& text) {
  const double number = parse_double(text).value_or(NAN);
  if (number != std::floor(number) || std::abs(number) > 1e18) {
    return quote(text) + " is not valid; use a whole number";
  }
  text = std::to_string(static_cast<std::int64_t>(number));
  return "";
}

template <class Value>
void add_option(CLI::App& command, const char* name, Value& value, std::string_view type,
                const char* help) {
  CLI::Option& option = *command.add_option(name, value, help);
  option.type_name(std::string(type))->allow_extra_args(false)->check(require_nonempty);
  if (type == "N") option.transform(CLI::Validator(to_decimal, ""));
}

void add_set_option(CLI::App& command, std::vector<std::string>& assignments) {
  add_option(command, "--set", assignments, "PATH=VALUE",
             "Override a key, such as world.size=40 or 'species.*.drag=5'. Repeatable");
}

void add_threads_option(CLI::App& command, int& threads) {
  add_option(command, "--threads", threads, "N", "Default: one for each core");
}

void add_override_options(CLI::App& command, Overrides& overrides) {
  add_set_option(command, overrides.assignments);
  add_option(command, "--seed", overrides.seed, "SEED", "Short for --set world.seed=SEED");
  add_option(command, "--agents", overrides.agents, "N",
             "Scale all counts to this total, and the world with them, at the same density");
  add_option(command, "--from", overrides.from, "FILE",
             "Start from the agents in this CSV, GSD, PLY or PRT file");
}

void add_hardware_options(CLI::App& command, Options& options, const char* backends) {
  add_option(command, "--backend", options.backend, "NAME", backends);
  add_option(command, "--device", options.device, "DEVICE",
             "The GPU that steps and draws: its number in `shoal devices`, or a part of its name");
  add_threads_option(command, options.threads);
  add_option(command, "--simd", options.simd, "NAME",
             "avx512, avx2, neon or scalar; default: the best");
}

void add_export_options(CLI::App& run, ExportOptions& exports) {
  const auto add = [&](const char* name, auto& value, const char* type, const char* help) {
    add_option(run, name, value, type, help);
  };
  add("--units", exports.units, "UNIT",
      "Of exports: m (the default), cm, mm, km, in, ft, yd, or a number of meters");
  add("--up", exports.up, "y|z", "The axis that points up in exports; default: y");
  add("--first-frame", exports.first_frame, "N",
      "The number of the frame at time 0; default: time.first_frame");
  add("--frames", exports.frames, "A-B", "Write only these frames, by those numbers");
  add("--every", exports.every, "N", "Write only every N-th frame");
  add("--species", exports.species, "NAME,...", "Write only these species");
  add("--hide", exports.hide, "ID,...", "Leave these agents out, as in 3,17,40-49");
  add("--poses", exports.poses, "N", "Of each wingbeat or stroke, in .usda and .glb; default: 16");
}

void add_run_options(CLI::App& run, run::RunRequest& request) {
  const auto add = [&](const char* name, auto& value, const char* type, const char* help) {
    add_option(run, name, value, type, help);
  };
  add("scene", request.scene, "", kSceneHelp);
  add("--seconds", request.seconds, "S", "Length in simulated seconds; default: time.duration");
  add("--steps", request.steps, "N", "Length in steps");
  add("--out", request.out, "FILE",
      "Write every frame: as .mp4, .gif or .png; as a scene in .usda or .glb; or as data in .csv, "
      ".gsd, .ply, .prt, .vtp, .pvd or .obj. #### makes a file for each frame; a .png without it "
      "gets "
      "the last. An .obj holds the scene's surfaces, and so does a .ply if it has any. Repeatable");
  add("--size", request.size, "WxH", "Of pictures and films; default: 1280x720");
  add("--final", request.final, "FILE", "Write the state after the last step, as a scene or data");
  add_export_options(run, request.exports);
  add("--measure", request.measure, "FILE", "Write the swarm's order at each frame, as CSV");
  add("--report", request.report, "FILE", "Write the run's speed and state hash, as JSON");
  add("--checkpoint", request.checkpoint, "FILE",
      "Save the whole state at intervals, at the end and on Ctrl-C");
  add("--checkpoint-every", request.checkpoint_interval, "S",
      "That interval, in wall-clock seconds; default: 60");
  add("--resume", request.resume, "FILE",
      "Resume from a checkpoint, with its scene unless one is named");
  add_override_options(run, request.overrides);
  add_hardware_options(run, request.options, "cpu (the default), gpu or reference");
  run.footer(kExamples);
}

void add_view_options(CLI::App& view, viewer::ViewRequest& request,
                      std::optional<std::string>& size) {
  add_option(view, "scene", request.scene, "",
             "A scene file, a checkpoint, or the name of a built-in scene");
  add_option(view, "--resume", request.scene, "FILE",
             "The same as naming a checkpoint as the scene");
  add_option(view, "--size", size, "WxH", "Of the window; default: 1280x720");
  add_override_options(view, request.overrides);
  add_hardware_options(view, request.options,
                       "cpu, gpu or reference; default: a GPU for a scene too large for the CPU");
}

void add_explore_options(CLI::App& command, ExploreRequest& request) {
  const auto add = [&](const char* name, auto& value, const char* type, const std::string& help) {
    add_option(command, name, value, type, help.c_str());
  };
  add("scene", request.scene, "", kSceneHelp);
  add("--like", request.like, "FILE",
      "Breed variations of this scene's rules; it then serves as the scene, if none is named");
  add("--out", request.out, "FOLDER",
      "For the scenes and their contact sheet; default: " + request.out.string());
  add("--finds", request.result_count, "N",
      fmt::format("How many worlds to keep; default: {}", request.result_count));
  add("--takes", request.run_count, "N",
      fmt::format("How many rules to try; default: {}", request.run_count));
  add("--seed", request.seed, "N",
      fmt::format("Of the search, and not of the world; default: {}", request.seed));
  add_set_option(command, request.assignments);
  add_threads_option(command, request.threads);
}

void add_spiral_options(CLI::App& spiral, SpiralRequest& request) {
  const Schema& schema = keys_of<SpiralKeys>();
  for (const Key key : schema.keys()) {
    const Parameter& parameter = schema[key];
    const std::string help =
        fmt::format("{} Default: {}", parameter.help, parameter.default_value.value_or("").brief());
    const char* type = parameter.kinds == kChoice    ? "disc|sphere"
                       : parameter.kinds == kInteger ? "N"
                                                     : "X";
    add_option(spiral, ("--" + parameter.name).c_str(), request.keys[parameter.name], type,
               help.c_str());
  }
  add_option(
      spiral, "--out", request.out, "FILE",
      "Write it as .png or .csv, or film it as .mp4 or .gif, and open no window. Repeatable");
  add_option(spiral, "--from-turn", request.from_turn, "X",
             "A film eases from this turn to --turn; default: 0.02 less");
  add_option(spiral, "--seconds", request.seconds, "S", "The length of a film; default: 10");
  add_option(spiral, "--size", request.size, "WxH",
             "Of the picture or the window; default: 1280x720");
}

[[noreturn]] void reject_unknown_argument(const CLI::App& app) {
  const std::string word = app.remaining(true).at(0);
  const CLI::App& command = app.get_subcommands().empty() ? app : *app.get_subcommands()[0];
  std::vector<std::string> known;
  if (word.starts_with('-')) {
    for (const CLI::Option* option : command.get_options()) {
      if (option->nonpositional()) known.push_back(option->get_name());
    }
    refuse(word, "there is no such option; {}", suggest(word, known));
  }
  if (&command != &app)
    refuse(word, "unexpected argument; see `shoal {} --help`", command.get_name());
  for (const CLI::App* other : app.get_subcommands({})) known.push_back(other->get_name());
  refuse(word, "there is no such command; {}", suggest(word, known));
}

CompletionTable make_completion_table(const CLI::App& app) {
  CompletionTable table;
  const auto add = [&](const std::string& name, const CLI::App& command) {
    auto& options = table[name];
    for (const CLI::Option* option : command.get_options())
      options[option->get_name()] = option->get_type_name();
  };
  add("", app);
  for (const CLI::App* command : app.get_subcommands({})) add(command->get_name(), *command);
  return table;
}

int dispatch(int argc, char** argv) {
  CLI::App app("Shoal simulates swarms: flocks, schools and Particle Life.", "shoal");
  app.set_version_flag("--version", "shoal " + std::string(kVersion));
  app.footer(kExamples);
  app.require_subcommand(0, 1);

  run::RunRequest request;
  CLI::App& run_command =
      *app.add_subcommand("run", "Simulate a scene, and write data, pictures or a film");
  add_run_options(run_command, request);
  viewer::ViewRequest view_request;
  CLI::App& view_command =
      *app.add_subcommand("view", "Watch a scene in a window, and edit it as it runs");
  add_view_options(view_command, view_request, request.size);
  ExploreRequest explore_request;
  CLI::App& explore_command =
      *app.add_subcommand("explore", "Search for rules of Particle Life that make living worlds");
  add_explore_options(explore_command, explore_request);
  SpiralRequest spiral_request;
  CLI::App& spiral_command =
      *app.add_subcommand("spiral", "Draw golden-spiral points on a disc or a sphere");
  add_spiral_options(spiral_command, spiral_request);
  const CLI::App& scenes_command = *app.add_subcommand("scenes", "List the built-in scenes");
  CLI::App& new_command = *app.add_subcommand("new", "Print a built-in scene, to start from");
  new_command.add_option("name", request.scene, "A built-in scene")->type_name("")->required();
  CLI::App& check_command = *app.add_subcommand("check", "Validate a scene without running it");
  check_command.add_option("scene", request.scene, kSceneHelp)->type_name("")->required();
  add_override_options(check_command, request.overrides);
  const CLI::App& devices_command = *app.add_subcommand("devices", "List the GPUs, the best first");
  CLI::App& check_gpu_command =
      *app.add_subcommand("check-gpu", "Check a GPU against the cpu back end, and time each pass");
  add_option(check_gpu_command, "--device", request.options.device, "DEVICE",
             "Its number in `shoal devices`, or a part of its name; default: the best");
  CLI::App& import_command =
      *app.add_subcommand("import", "Print another program's Particle Life preset as a scene");
  import_command.add_option("file", request.scene, kImportHelp)->type_name("")->required();
  std::string shell;
  CLI::App& completion_command = *app.add_subcommand(
      "completion", "Print a script that completes shoal's commands in a shell");
  completion_command.add_option("shell", shell, "bash, zsh or fish")->type_name("")->required();

  // The completion scripts pass a partly typed command line, which need not parse.
  if (argc > 1 && argv[1] == kCompleteFlag)
    return complete(make_completion_table(app), {argv + 2, argv + argc});
  try {
    app.parse(argc, argv);
  } catch (const CLI::ExtrasError&) {
    reject_unknown_argument(app);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? kSuccess : kBadInput;
  }
  if (run_command.parsed()) return run(request);
  if (view_command.parsed()) return view(std::move(view_request), request.size);
  if (explore_command.parsed()) return cli::explore(explore_request);
  if (completion_command.parsed()) return print_completion_script(shell);
  if (spiral_command.parsed()) return draw_spiral(spiral_request);
  if (scenes_command.parsed()) return list_scenes();
  if (devices_command.parsed()) return list_devices();
  if (check_gpu_command.parsed()) return check_device(request.options.device) ? kSuccess : kFailure;
  if (new_command.parsed()) return print_scene(request.scene);
  if (check_command.parsed()) return check(request.scene, request.overrides);
  if (import_command.parsed()) return print_imported(request.scene);
  print_message(app.help());
  return kBadInput;
}

/// A software Vulkan driver frees and reallocates tens of megabytes for each pass. Returning them
/// to the OS each time would cost a tenth of a frame.
void keep_freed_memory() {
#ifdef __GLIBC__
  if (std::isfinite(free_address_space())) {
    mallopt(M_ARENA_MAX, 1);  // each further heap would reserve 64 MB of what `ulimit -v` allows
    return;
  }
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TOP_PAD, 64 << 20);
#endif
}

}  // namespace
}  // namespace shoal::cli

int main(int argc, char** argv) {
  using namespace shoal::cli;  // NOLINT(google-build-using-namespace)
  keep_freed_memory();
  // A write past the file-size limit, or to a closed pipe, then fails and is reported, like a write
  // to a full disk.
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  // If the parent ignored this, the exit status of ffmpeg would be lost.
  static_cast<void>(std::signal(SIGCHLD, SIG_DFL));
  // If a standard stream is closed, an output file would reuse its descriptor and receive its text.
  for (int stream = 0; stream <= 2; ++stream) {
    if (fcntl(stream, F_GETFD) == -1) open("/dev/null", O_RDWR);
  }
  try {
    const int status = dispatch(argc, argv);
    if (std::fflush(stdout) != 0) throw shoal::Error("standard output cannot be written");
    return status;
  } catch (const shoal::InputError& error) {
    print_message(error.what());
    return kBadInput;
  } catch (const std::bad_alloc&) {
    print_message("out of memory; use fewer agents or fewer outputs");
  } catch (const std::exception& error) {
    print_message(error.what());
  }
  return kFailure;
}
