#include "cli/explore/explore.hpp"

#include "api/native_host.hpp"
#include "cli/explore/contact_sheet.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/scene/overrides.hpp"
#include "core/scene/scene_writer.hpp"
#include "io/file_loader.hpp"
#include "io/image/png_writer.hpp"
#include "io/scene_file.hpp"
#include "platform/output_file.hpp"
#include "render/frame_renderer.hpp"

namespace shoal::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::int64_t kMaxResults = 99;
constexpr std::int64_t kMaxRuns = 1'000'000'000;
constexpr ImageSize kThumbnailSize{640, 360};
constexpr const char* kSheetFileName = "sheet.png";

fs::path result_file_name(std::size_t result) { return fmt::format("{:02}.toml", result + 1); }

RuleSearchConfig make_search_config(const ExploreRequest& request, const RuleSpace& space) {
  if (request.seed < 0) refuse("--seed", "use a number of 0 or more");
  if (request.result_count < 1 || request.result_count > kMaxResults)
    refuse("--finds", "use 1 to {}", kMaxResults);
  if (request.run_count < request.result_count || request.run_count > kMaxRuns) {
    refuse("--takes", "use {} to {}, as each result needs at least one run", request.result_count,
           format_count(kMaxRuns));
  }
  RuleSearchConfig config{static_cast<std::uint64_t>(request.seed), request.run_count,
                          request.result_count};
  if (request.like.empty()) return config;

  config.parent = request.scene.empty() ? space.base_rules()
                                        : RuleSpace(api::load_scene(request.like)).base_rules();
  const Matrix& like_radii = config.parent->radius;
  const Matrix& scene_radii = space.base_rules().radius;
  if (like_radii.rows() != scene_radii.rows() || like_radii.columns() != scene_radii.columns()) {
    refuse(request.like, "its matrix is {} by {}, and that of {} is {} by {}; leave the scene out",
           like_radii.rows(), like_radii.columns(), request.scene, scene_radii.rows(),
           scene_radii.columns());
  }
  return config;
}

/// Results are slow to compute, so existing ones are never overwritten.
void prepare_folder(const fs::path& folder) {
  std::error_code error;
  for (std::size_t k = 0; k <= kMaxResults; ++k) {
    const fs::path file = folder / (k < kMaxResults ? result_file_name(k) : kSheetFileName);
    if (!fs::exists(file, error)) continue;
    refuse(file.string(),
           "this file exists from an earlier search; name another folder with --out");
  }
  fs::create_directories(folder, error);
  if (error)
    refuse(folder.string(), "this folder cannot be made ({}); name another", error.message());
  platform::OutputFile::check_writable(folder / kSheetFileName);
}

Image render_thumbnail(const RuleSearchResult& result, int threads) {
  Simulation simulation(result.scene, {.threads = threads}, api::native_host());
  simulation.start(result.thumbnail_state);
  return render::FrameRenderer(simulation, io::file_loader(), kThumbnailSize)
      .render(simulation.clock().last_step());
}

std::string format_scores(const RuleSearchResult& result) {
  const Fitness& scores = result.fitness;
  return fmt::format("structure {:.2f}, motion {:.2f}, persistence {:.2f}", scores.structure,
                     scores.motion, scores.persistence);
}

void write_contact_sheet(const std::vector<RuleSearchResult>& results,
                         const ExploreRequest& request, ExploreReport& report) {
  std::vector<Image> thumbnails;
  try {
    for (const RuleSearchResult& result : results)
      thumbnails.push_back(render_thumbnail(result, request.threads));
  } catch (const Error& error) {
    report.warnings.push_back(fmt::format("there is no contact sheet. {}", error.what()));
    return;
  }
  io::write_png(request.out / kSheetFileName, contact_sheet(thumbnails), false);
  report.lines.push_back((request.out / kSheetFileName).string());
}

}  // namespace

ExploreReport explore(const ExploreRequest& request, const SearchProgress& progress) {
  if (request.scene.empty() && request.like.empty()) {
    refuse("explore", "name a scene, as in `shoal explore particle-life`");
  }
  Scene scene = api::load_scene(request.scene.empty() ? request.like : request.scene);
  apply({.assignments = request.assignments}, scene);
  scene.set_text("");  // its comments are about other rules
  const RuleSpace space(scene);
  const RuleSearchConfig config = make_search_config(request, space);
  const ThreadPool workers(request.threads);
  ExploreReport report{.warnings =
                           Simulation(scene, {.threads = 1}, api::native_host()).warnings()};
  prepare_folder(request.out);

  const std::vector<RuleSearchResult> results =
      search_rules(scene, space, config, workers, progress);
  for (std::size_t k = 0; k < results.size(); ++k) {
    const fs::path file = request.out / result_file_name(k);
    const std::string scores = format_scores(results[k]);
    io::write_scene(file, space.apply(results[k].rules, scene),
                    fmt::format("# Found by shoal explore: {}.\n", scores));
    report.lines.push_back(fmt::format("{}  {}", file.string(), scores));
  }
  if (!results.empty()) write_contact_sheet(results, request, report);
  if (std::ssize(results) < config.result_count) {
    report.warnings.push_back(
        fmt::format("found {} of {}; try more --takes, or a scene with more species or less drag",
                    results.size(), pluralize(config.result_count, "living world")));
  }
  return report;
}

}  // namespace shoal::cli
