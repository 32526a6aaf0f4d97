#include "core/cpu/far_field.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <numeric>

namespace shoal::core::cpu {
namespace {

/// This many actors are also summed directly, to measure the tree's error.
constexpr std::size_t kSampleSize = 64;
/// The target and the limit for the sample's error, as fractions of the tolerance. The margin
/// covers the sampling error of so small a sample.
constexpr double kTargetFraction = 0.45;
constexpr double kMaxFraction = 0.6;
/// The error budget that meets that target in a uniform cloud, as a fraction of the tolerance.
constexpr double kInitialBudget = 0.3;
/// Rounding error alone approaches this, so smaller tolerances use the direct sum.
constexpr double kMinTolerance = 1e-5;

/// One step's summation, over trees that are already built.
class Summation {
 public:
  Summation(const LongRangeKernels& kernels, const LawData& law, const ClusterTree& actors,
            const ClusterTree& sources, VectorColumn& field, const ThreadPool& workers)
      : kernels_(kernels),
        law_(law),
        actors_(actors),
        sources_(sources),
        field_(field),
        workers_(workers) {}

  std::uint64_t run() {
    const bool has_few = sources_.size() <= 1024 || actors_.size() <= 4 * kSampleSize;
    if (has_few || *law_.tolerance < kMinTolerance || !sum_within_tolerance()) sum_directly();
    return terms_;
  }

 private:
  void sum_directly() {
    const std::size_t grain = 16 * (1 + 4096 / sources_.size());
    workers_.for_ranges(actors_.size(), grain, [&](IndexRange range) {
      kernels_.sum_directly(law_, {actors_.positions(), range},
                            {sources_.positions(), {0, sources_.size()}}, field_, range.begin);
    });
    terms_ += actors_.size() * sources_.size();
  }

  void sum_by_tree(std::span<const std::uint32_t> groups, double budget) {
    workers_.for_ranges(groups.size(), 16, [&](IndexRange range) {
      terms_ += kernels_.sum_by_tree(law_, actors_, groups.subspan(range.begin, range.size()),
                                     sources_, static_cast<float>(budget), field_);
    });
  }

  /// The error is nearly proportional to the budget, which is first tuned on the sample's groups
  /// alone. The full sum is then checked against the RMS field that it produces.
  bool sum_within_tolerance() {
    take_sample();
    const double tolerance = *law_.tolerance;
    const double typical = trimmed_rms_field();
    double budget = kInitialBudget * tolerance * typical;
    for (int round = 0; round < 2 && actors_.groups().size() > 16 * kSampleSize; ++round) {
      sum_by_tree(sample_groups_, budget);
      budget *= budget_factor(kTargetFraction * tolerance * typical);
    }
    for (int round = 0; round < 4; ++round) {
      sum_by_tree(actors_.groups(), budget);
      const double allowed = tolerance * rms_field();
      if (sample_error() <= kMaxFraction * allowed) return true;
      budget *= 0.7 * budget_factor(kTargetFraction * allowed);
    }
    return false;
  }

  /// Stratified sampling along the Hilbert curve covers the actors evenly. Golden-ratio offsets
  /// avoid aliasing with a lattice.
  void take_sample() {
    const int dimensions = actors_.positions()[2].empty() ? 2 : 3;
    VectorColumn positions;
    positions.resize(kSampleSize, dimensions);
    for (std::size_t k = 0; k < kSampleSize; ++k) {
      const std::uint64_t fraction = (k + 1) * 40503 % 65536;
      sample_[k] = (k * 65536 + fraction) * actors_.size() / (kSampleSize * 65536);
      positions.set(k, actors_.positions().get(sample_[k]));
      const std::uint32_t group =
          *std::ranges::upper_bound(actors_.groups(), sample_[k], {},
                                    [&](std::uint32_t n) { return actors_.nodes()[n].end; });
      if (k == 0 || group != sample_groups_.back()) sample_groups_.push_back(group);
    }

    const std::size_t blocks = (sources_.size() + kLightGrain - 1) / kLightGrain;
    VectorColumn partial_sums;
    partial_sums.resize(blocks * kSampleSize, dimensions);
    workers_.for_each(blocks, 1, [&](std::size_t block) {
      kernels_.sum_directly(law_, {positions, {0, kSampleSize}},
                            {sources_.positions(), block_of(block, sources_.size())}, partial_sums,
                            block * kSampleSize);
    });
    for (std::size_t k = 0; k < blocks * kSampleSize; ++k) {
      exact_[k % kSampleSize] = exact_[k % kSampleSize] + partial_sums.get(k);
    }
    terms_ += kSampleSize * sources_.size();
  }

  static IndexRange block_of(std::size_t block, std::size_t size) {
    return {block * kLightGrain, std::min((block + 1) * kLightGrain, size)};
  }

  /// The sample's RMS field without its two largest values, which a close pair could inflate.
  [[nodiscard]] double trimmed_rms_field() const {
    std::array<double, kSampleSize> squares{};
    std::ranges::transform(exact_, squares.begin(), [](const Vec3d& f) { return dot(f, f); });
    std::ranges::sort(squares);
    return std::sqrt(std::accumulate(squares.begin(), squares.end() - 2, 0.0) / kSampleSize);
  }

  [[nodiscard]] double rms_field() const {
    std::vector<double> partial_sums((actors_.size() + kLightGrain - 1) / kLightGrain);
    workers_.for_each(partial_sums.size(), 1, [&](std::size_t block) {
      const IndexRange range = block_of(block, actors_.size());
      double sum = 0;
      for (std::size_t i = range.begin; i < range.end; ++i)
        sum += dot(field_.get(i), field_.get(i));
      partial_sums[block] = sum;
    });
    return std::sqrt(std::accumulate(partial_sums.begin(), partial_sums.end(), 0.0) /
                     static_cast<double>(actors_.size()));
  }

  [[nodiscard]] double sample_error() const {
    double sum = 0;
    for (std::size_t k = 0; k < kSampleSize; ++k) {
      const Vec3d error = field_.get(sample_[k]) - exact_[k];
      sum += dot(error, error);
    }
    return std::sqrt(sum / kSampleSize);
  }

  /// The factor on the budget that should give the sample this error.
  [[nodiscard]] double budget_factor(double target_error) const {
    const double error = sample_error();
    return error < 0.25 * target_error
               ? 4
               : (error < 64 * target_error ? target_error / error : 1.0 / 64);
  }

  const LongRangeKernels& kernels_;
  const LawData& law_;
  const ClusterTree& actors_;
  const ClusterTree& sources_;
  VectorColumn& field_;
  const ThreadPool& workers_;
  std::array<std::size_t, kSampleSize> sample_{};  ///< indices into the actors' tree
  std::array<Vec3d, kSampleSize> exact_;
  std::vector<std::uint32_t> sample_groups_;
  std::atomic<std::uint64_t> terms_ = 0;
};

}  // namespace

std::size_t FarField::bytes_per_agent(int dimensions) {
  const std::size_t order = 4 * sizeof(std::uint32_t);
  const std::size_t nodes = sizeof(ClusterNode) / 2;  // 1/4 node per agent, stored twice
  return order + nodes + 3 * dimensions * sizeof(float);
}

std::uint64_t FarField::sum(const LongRangeKernels& kernels, const LawData& law, const Pass& pass,
                            const State& state, Column<std::uint8_t>& flags,
                            const ThreadPool& workers) {
  const bool are_same = pass.actors == pass.sources;
  actors_.build(state, pass.actors, workers);
  if (!are_same) sources_.build(state, pass.sources, workers);
  flag_coincident(pass, state, flags, workers);

  sorted_.resize(actors_.size(), state.dimensions);
  const std::uint64_t terms =
      Summation(kernels, law, actors_, are_same ? actors_ : sources_, sorted_, workers).run();
  field_.resize(state.size(), state.dimensions);
  for (int axis = 0; axis < state.dimensions; ++axis) {
    workers.for_each(actors_.size(), kLightGrain, [&](std::size_t i) {
      field_[axis][actors_.state_index(i)] = sorted_[axis][i];
    });
  }
  return terms;
}

void FarField::flag_coincident(const Pass& pass, const State& state, Column<std::uint8_t>& flags,
                               const ThreadPool& workers) const {
  const VectorColumn& positions = actors_.positions();
  if (pass.actors != pass.sources) {
    workers.for_each(actors_.size(), kLightGrain / 16, [&](std::size_t i) {
      const std::uint32_t index = actors_.state_index(i);
      const int self_count = pass.sources[state.species[index]];
      if (sources_.count_at(positions.get(i)) > self_count)
        flags[index] |= Accumulators::kCoincident;
    });
    return;
  }
  const auto coincide = [&](std::size_t i, std::size_t j) {
    return j < actors_.size() && positions[0][i] == positions[0][j] &&
           max_component(abs(positions.get(i) - positions.get(j))) == 0;
  };
  workers.for_each(actors_.size(), kLightGrain, [&](std::size_t i) {
    if (coincide(i, i - 1) || coincide(i, i + 1))
      flags[actors_.state_index(i)] |= Accumulators::kCoincident;
  });
}

}  // namespace shoal::core::cpu
