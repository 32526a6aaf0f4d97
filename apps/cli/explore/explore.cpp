#include "cli/explore/explore.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "cli/explore/contact_sheet.hpp"
#include "platform/output_file.hpp"
#include "io/image/png_writer.hpp"
#include "core/scene/scene_writer.hpp"
#include "render/photographer.hpp"
#include "api/host.hpp"
#include "io/scene_file.hpp"
#include "io/file_loader.hpp"
#include "core/scene/overrides.hpp"

namespace shoal::core {
namespace {

namespace fs = std::filesystem;

constexpr std::int64_t kMostFinds = 99;
constexpr std::int64_t kMostTakes = 1'000'000'000;
constexpr ImageSize kPortraitSize{640, 360};
constexpr const char* kSheet = "sheet.png";

fs::path file_of(std::size_t find) { return fmt::format("{:02}.toml", find + 1); }

SearchPlan plan_of(const ExploreRequest& request, const RuleSpace& space) {
  if (request.seed < 0) refuse("--seed", "use a number of 0 or more");
  if (request.finds < 1 || request.finds > kMostFinds) refuse("--finds", "use 1 to {}", kMostFinds);
  if (request.takes < request.finds || request.takes > kMostTakes) {
    refuse("--takes", "use {} to {}, as each result needs at least one run", request.finds,
           format_count(kMostTakes));
  }
  SearchPlan plan{static_cast<std::uint64_t>(request.seed), request.takes, request.finds};
  if (request.like.empty()) return plan;

  plan.favorite = request.scene.empty() ? space.own() : RuleSpace(load_scene(request.like)).own();
  const Matrix& theirs = plan.favorite->radius;
  const Matrix& ours = space.own().radius;
  if (theirs.rows() != ours.rows() || theirs.columns() != ours.columns()) {
    refuse(request.like, "its matrix is {} by {}, and that of {} is {} by {}; leave the scene out",
           theirs.rows(), theirs.columns(), request.scene, ours.rows(), ours.columns());
  }
  return plan;
}

/// Results are slow to compute, so existing ones are never overwritten.
void prepare_folder(const fs::path& folder) {
  std::error_code error;
  for (std::size_t k = 0; k <= kMostFinds; ++k) {
    const fs::path file = folder / (k < kMostFinds ? file_of(k) : kSheet);
    if (!fs::exists(file, error)) continue;
    refuse(file.string(), "this file exists from an earlier search; name another folder with --out");
  }
  fs::create_directories(folder, error);
  if (error)
    refuse(folder.string(), "this folder cannot be made ({}); name another", error.message());
  OutputFile::probe(folder / kSheet);
}

Image portrait_of(const Find& find, int threads) {
  Simulation simulation(find.shown, {.threads = threads}, native_host());
  simulation.start(find.portrait);
  return Photographer(simulation, file_loader(), kPortraitSize).shoot(Playhead(simulation));
}

std::string scores_of(const Find& find) {
  const Appraisal& scores = find.appraisal;
  return fmt::format("structure {:.2f}, motion {:.2f}, persistence {:.2f}", scores.structure,
                     scores.motion, scores.persistence);
}

void write_sheet(const std::vector<Find>& finds, const ExploreRequest& request, Exploration& done) {
  std::vector<Image> portraits;
  try {
    for (const Find& find : finds) portraits.push_back(portrait_of(find, request.threads));
  } catch (const Error& error) {
    done.warnings.push_back(fmt::format("there is no contact sheet. {}", error.what()));
    return;
  }
  write_png(request.out / kSheet, contact_sheet(portraits), false);
  done.lines.push_back((request.out / kSheet).string());
}

}  // namespace

Exploration explore(const ExploreRequest& request, const SearchProgress& progress) {
  if (request.scene.empty() && request.like.empty()) {
    refuse("explore", "name a scene, as in `shoal explore particle-life`");
  }
  Scene scene = load_scene(request.scene.empty() ? request.like : request.scene);
  apply({.assignments = request.assignments}, scene);
  const RuleSpace space(scene);
  const SearchPlan plan = plan_of(request, space);
  const Workers workers(request.threads);
  Exploration done{.warnings = Simulation(scene, {.threads = 1}, native_host()).warnings()};
  prepare_folder(request.out);

  const std::vector<Find> finds = search(scene, space, plan, workers, progress);
  for (std::size_t k = 0; k < finds.size(); ++k) {
    const fs::path file = request.out / file_of(k);
    const std::string scores = scores_of(finds[k]);
    write_scene(file, space.with(finds[k].rules, scene),
                fmt::format("# Found by shoal explore: {}.\n", scores));
    done.lines.push_back(fmt::format("{}  {}", file.string(), scores));
  }
  if (!finds.empty()) write_sheet(finds, request, done);
  if (std::ssize(finds) < plan.finds) {
    done.warnings.push_back(
        fmt::format("found {} of {}; try more --takes, or a scene with more species or less drag",
                    finds.size(), counted(plan.finds, "living world")));
  }
  return done;
}

}  // namespace shoal::core
