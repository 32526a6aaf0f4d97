// Barnes-Hut stays within its tolerance of a direct sum in double precision.
#include <fmt/core.h>

#include <cmath>
#include <map>
#include <random>

#include "core/cpu/simd.hpp"
#include "support/support.hpp"
#include "api/host.hpp"

namespace shoal::core::test {
namespace {

class Dice {
 public:
  double even() { return static_cast<double>(random_()) / 0x1p31 - 1; }
  Point in_box() { return {even(), even(), even()}; }
  /// Roughly normal.
  Point in_clump() { return in_box() + in_box() + in_box(); }

 private:
  std::mt19937 random_{7};  // NOLINT(cert-msc32-c, cert-msc51-cpp): a test must repeat
};

/// Each gives the position of the `i`-th agent.
const std::map<std::string, Point (*)(Dice&, int)>& layouts() {
  static const std::map<std::string, Point (*)(Dice&, int)> all = {
      {"uniform", [](Dice& dice, int) { return 50 * dice.in_box(); }},
      {"clumped",
       [](Dice& dice, int i) {
         const int clump = i % 7;
         const Point center(13 * clump, 11 * (clump * clump % 7), 5 * (clump % 3));
         return center + std::pow(0.4, clump) * dice.in_clump();
       }},
      {"cusp",
       [](Dice& dice, int) {
         return Point(1, 1, 1) + 50 * std::pow(dice.even(), 4) * dice.in_clump();
       }},
      {"line", [](Dice& dice, int) { return dice.even() * Point(30, 40, 20); }},
      {"coincident",
       [](Dice& dice, int i) {
         return i % 2 == 0 ? Point(i % 10, i % 14, i % 6) : 20 * dice.in_box();
       }},
      {"lattice",
       [](Dice&, int i) {
         const std::div_t rows = std::div(i, 100);
         return Point(rows.rem, rows.quot, 0);
       }},
      {"shell",
       [](Dice& dice, int) {
         const Point way = dice.in_clump();
         return (30 / length(way)) * way;
       }},
      {"strays", [](Dice& dice, int i) { return (i % 500 == 0 ? 1e4 : 1) * dice.in_box(); }}};
  return all;
}

struct Cloud {
  std::string layout = "uniform";
  int dimensions = 3;
  double softening = 0;
  double power = 2;
  bool has_two_species = false;  ///< one is pushed by the other
  int count = static_cast<int>(sized(8000, 16000));

  [[nodiscard]] std::vector<Agent> agents() const {
    Dice dice;
    std::vector<Agent> agents(count);
    for (int i = 0; i < count; ++i) {
      const Vec3 place = to_vec3(layouts().at(layout)(dice, i));
      agents[i] = {.position = {place.x, place.y, dimensions == 3 ? place.z : 0},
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

  [[nodiscard]] std::vector<Point> exact_forces() const {
    const std::vector<Agent> all = agents();
    std::vector<Point> forces(all.size());
    Workers().for_each(all.size(), 64, [&](std::size_t i) {
      for (std::size_t j = 0; j < all.size() && all[i].species == 0; ++j) {
        const Point away = all[i].position - all[j].position;
        const double squared = dot(away, away) + softening * softening;
        if (squared == 0 || (has_two_species && all[j].species == 0)) continue;
        const double divisor =
            power == 2 ? squared * std::sqrt(squared) : std::pow(squared, (power + 1) / 2);
        forces[i] = forces[i] + (1 / divisor) * away;
      }
    });
    return forces;
  }

  void expect_within_each_tolerance(const std::string& backend) const {
    const std::vector<Point> exact = exact_forces();
    for (const double tolerance : {0.01, 0.001, 0.0001}) {
      const Frame frame =
          after_steps(*started(scene(tolerance), agents(), {.backend = backend}), 1);
      double errors = 0;
      double forces = 0;
      for (std::size_t i = 0; i < exact.size(); ++i) {
        const Point error = 1e6 * to_point(frame.velocity[i]) - exact[i];
        errors += dot(error, error);
        forces += dot(exact[i], exact[i]);
      }
      const double share = std::sqrt(errors / forces) / tolerance;
      const std::string name =
          fmt::format("{}D_softened_{}_power_{}_at_{}", dimensions, softening, power, tolerance);
      EXPECT_LT(share, 1) << name;
      ::testing::Test::RecordProperty(name, fmt::format("{:.2f}", share));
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
        for_each_column([](std::string_view, auto& column) { std::ranges::reverse(column); },
                        state);
      }
      Simulation simulation(cloud.scene(0.01), options, native_host());
      simulation.start(std::move(state));
      after_steps(simulation, 2);
      return simulation.hash();
    };
    const std::uint64_t plain = hash_with({.threads = 1}, false);
    EXPECT_EQ(hash_with({.threads = 5}, true), plain) << layout;
    for (const std::string& simd : cpu::available_simd()) {
      EXPECT_EQ(hash_with({.simd = simd}, false), plain) << layout << " " << simd;
    }
  }
}

}  // namespace
}  // namespace shoal::core::test
