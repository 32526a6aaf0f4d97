// Barnes-Hut stays within its tolerance of a direct sum in double precision.
#include <fmt/core.h>

#include <cmath>
#include <map>
#include <random>

#include "api/native_host.hpp"
#include "core/cpu/simd.hpp"
#include "support/support.hpp"

namespace shoal::core::test {
namespace {

class TestRandom {
 public:
  double uniform() { return static_cast<double>(random_()) / 0x1p31 - 1; }
  Vec3d in_box() { return {uniform(), uniform(), uniform()}; }
  /// Roughly normal.
  Vec3d in_clump() { return in_box() + in_box() + in_box(); }

 private:
  std::mt19937 random_{7};  // NOLINT(cert-msc32-c, cert-msc51-cpp): a test must repeat
};

/// Each gives the position of the `i`-th agent.
const std::map<std::string, Vec3d (*)(TestRandom&, int)>& layouts() {
  static const std::map<std::string, Vec3d (*)(TestRandom&, int)> all = {
      {"uniform", [](TestRandom& rng, int) { return 50 * rng.in_box(); }},
      {"clumped",
       [](TestRandom& rng, int i) {
         const int clump = i % 7;
         const Vec3d center(13 * clump, 11 * (clump * clump % 7), 5 * (clump % 3));
         return center + std::pow(0.4, clump) * rng.in_clump();
       }},
      {"cusp",
       [](TestRandom& rng, int) {
         return Vec3d(1, 1, 1) + 50 * std::pow(rng.uniform(), 4) * rng.in_clump();
       }},
      {"line", [](TestRandom& rng, int) { return rng.uniform() * Vec3d(30, 40, 20); }},
      {"coincident",
       [](TestRandom& rng, int i) {
         return i % 2 == 0 ? Vec3d(i % 10, i % 14, i % 6) : 20 * rng.in_box();
       }},
      {"lattice",
       [](TestRandom&, int i) {
         const std::div_t rows = std::div(i, 100);
         return Vec3d(rows.rem, rows.quot, 0);
       }},
      {"shell",
       [](TestRandom& rng, int) {
         const Vec3d direction = rng.in_clump();
         return (30 / length(direction)) * direction;
       }},
      {"strays", [](TestRandom& rng, int i) { return (i % 500 == 0 ? 1e4 : 1) * rng.in_box(); }}};
  return all;
}

struct Cloud {
  std::string layout = "uniform";
  int dimensions = 3;
  double softening = 0;
  double power = 2;
  bool has_two_species = false;  ///< one is pushed by the other
  int count = static_cast<int>(test_size(8000, 16000));

  [[nodiscard]] std::vector<Agent> agents() const {
    TestRandom rng;
    std::vector<Agent> agents(count);
    for (int i = 0; i < count; ++i) {
      const Vec3 position = to_vec3(layouts().at(layout)(rng, i));
      agents[i] = {.position = {position.x, position.y, dimensions == 3 ? position.z : 0},
                   .species = static_cast<SpeciesId>(has_two_species && i % 3 != 0)};
    }
    return agents;
  }

  [[nodiscard]] Scene scene(double tolerance) const {
    return scene_of(fmt::format(
        R"(
        world = {{ dimensions = {}, boundary = "open" }}
        time.step = 1e-6
        species = [{{ name = "a" }}, {{ name = "b" }}]
        behavior = [{{ type = "repel", tolerance = {}, softening = {}, power = {} {} }}])",
        dimensions, tolerance, softening, power,
        has_two_species ? ", species = 'a', with = 'b'" : ""));
  }

  [[nodiscard]] std::vector<Vec3d> exact_forces() const {
    const std::vector<Agent> all = agents();
    std::vector<Vec3d> forces(all.size());
    const double core = std::pow(4 * 1e-6 * 1e-6, 1 / (power + 1));  // as equations.md gives it
    ThreadPool().for_each(all.size(), 64, [&](std::size_t i) {
      for (std::size_t j = 0; j < all.size() && all[i].species == 0; ++j) {
        const Vec3d away = all[i].position - all[j].position;
        const double squared = std::max(dot(away, away) + softening * softening, core * core);
        if (has_two_species && all[j].species == 0) continue;
        const double divisor =
            power == 2 ? squared * std::sqrt(squared) : std::pow(squared, (power + 1) / 2);
        forces[i] = forces[i] + (1 / divisor) * away;
      }
    });
    return forces;
  }

  void expect_within_each_tolerance(const std::string& backend) const {
    const std::vector<Vec3d> exact = exact_forces();
    for (const double tolerance : {0.01, 0.001, 0.0001}) {
      const Frame frame =
          after_steps(*started(scene(tolerance), agents(), {.backend = backend}), 1);
      double errors = 0;
      double forces = 0;
      for (std::size_t i = 0; i < exact.size(); ++i) {
        const Vec3d error = 1e6 * to_vec3d(frame.velocity[i]) - exact[i];
        errors += dot(error, error);
        forces += dot(exact[i], exact[i]);
      }
      const double fraction = std::sqrt(errors / forces) / tolerance;
      const std::string name =
          fmt::format("{}D_softened_{}_power_{}_at_{}", dimensions, softening, power, tolerance);
      EXPECT_LT(fraction, 1) << name;
      ::testing::Test::RecordProperty(name, fmt::format("{:.2f}", fraction));
    }
  }
};

SHOAL_ON_FAST_BACKENDS(FarField);
using FarFieldOf = ::testing::TestWithParam<std::tuple<std::string, std::string>>;
INSTANTIATE_TEST_SUITE_P(
    , FarFieldOf,
    ::testing::Combine(::testing::Values("uniform", "clumped", "cusp", "line", "coincident",
                                         "lattice", "shell", "strays"),
                       fast_backends()),
    [](const auto& test) { return std::get<0>(test.param) + "_" + std::get<1>(test.param); });

// With no softening the closest pairs make up most of the RMS force, which is the easier case.
TEST_P(FarFieldOf, KeepsWithinItsTolerance) {
  const auto& [layout, backend] = GetParam();
  for (const int dimensions : {2, 3}) {
    for (const double softening : {0.0, 0.25}) {
      Cloud{layout, dimensions, softening}.expect_within_each_tolerance(backend);
    }
  }
}

TEST_P(FarField, KeepsWithinItsToleranceAtOtherPowers) {
  for (const double power : {0.0, 1.0, 3.5, 8.0}) {
    Cloud{.dimensions = 2, .softening = 1, .power = power, .count = 5000}
        .expect_within_each_tolerance(GetParam());
  }
}

TEST_P(FarField, KeepsWithinItsToleranceBetweenSpecies) {
  Cloud{.layout = "clumped", .softening = 0.1, .has_two_species = true}
      .expect_within_each_tolerance(GetParam());
}

TEST_P(FarField, SumsFewTermsUnlessAskedForTheDirectSum) {
  const Cloud cloud{.softening = 0.25, .count = 30000};
  const auto terms_for_each = [&](double tolerance) {
    const auto simulation = started(cloud.scene(tolerance), cloud.agents(), options());
    simulation->step();
    return simulation->backend().pairs_examined() / cloud.count;
  };
  EXPECT_EQ(terms_for_each(0), cloud.count);
  EXPECT_LT(terms_for_each(0.001), cloud.count / 10);
  EXPECT_LT(terms_for_each(0.01), terms_for_each(0.001));
}

TEST(FarFieldDeterminism, HoldsAcrossThreadsStorageOrderAndInstructionSets) {
  for (const char* layout : {"uniform", "coincident", "lattice"}) {
    const Cloud cloud{.layout = layout, .softening = 0.25, .count = 70000};
    const auto hash_with = [&](const Options& options, bool is_reversed) {
      State state = started(cloud.scene(0.01), cloud.agents())->state();
      if (is_reversed) {
        for_each_array([](const ArrayInfo&, auto& column) { std::ranges::reverse(column); }, state);
      }
      Simulation simulation(cloud.scene(0.01), options, api::native_host());
      simulation.start(std::move(state));
      after_steps(simulation, 2);
      return simulation.hash();
    };
    const std::uint64_t baseline = hash_with({.threads = 1}, false);
    EXPECT_EQ(hash_with({.threads = 5}, true), baseline) << layout;
    for (const std::string& simd : cpu::available_simd()) {
      EXPECT_EQ(hash_with({.simd = simd}, false), baseline) << layout << " " << simd;
    }
  }
}

}  // namespace
}  // namespace shoal::core::test
