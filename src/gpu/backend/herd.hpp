#pragma once

#include <array>
#include <span>

#include "gpu/backend/sorter.hpp"
#include "core/model/motion.hpp"
#include "core/model/state/snapshot.hpp"

namespace shoal::core::vulkan {

/// The agents on the device, in id order. They die there, so only the device knows their exact
/// count. Mutating functions only record commands.
class Herd {
 public:
  Herd() = default;
  explicit Herd(const Model& model);

  [[nodiscard]] std::size_t bytes_per_agent() const;
  /// An upper bound on the number of agents.
  [[nodiscard]] std::size_t most() const { return most_; }
  [[nodiscard]] Columns columns(std::int64_t step = 0) const;

  /// Sets the upper bound, growing the buffers if needed and keeping their contents.
  void expect(Dispatcher& dispatcher, std::size_t most);
  void upload(Dispatcher& dispatcher, const State& state, const Workers& workers);
  /// The new agents must have higher ids than all existing ones.
  void append(Dispatcher& dispatcher, const State& born, const Workers& workers);
  void copy(Dispatcher& dispatcher, const Herd& other);
  /// Copies the agents of `other` whose key in the sorter is 0, and drops those with key 1.
  void copy_kept(Dispatcher& dispatcher, Sorter& sorter, const Herd& other);
  /// Copies the agents of `other` that are in the subset.
  void copy_sample(Dispatcher& dispatcher, Sorter& sorter, const Herd& other, const Sample& sample);

  /// Records a download of the agent count. It is readable after `Dispatcher::finish`.
  [[nodiscard]] const word& download_count(Dispatcher& dispatcher) const;
  /// Calls `Dispatcher::finish`. Fills all of `state` except its step and next id.
  void download(Dispatcher& dispatcher, const Model& model, const Workers& workers,
                State& state) const;

 private:
  static constexpr std::size_t kColumns = 6;

  [[nodiscard]] bool has(std::size_t column) const;

  word present_ = 0;
  std::size_t most_ = 0;
  gpu::Buffer count_;
  std::array<gpu::Buffer, kColumns> columns_;
};

/// Appends the fields of a law's struct as floats, for a kernel.
template <class Struct>
void append_fields(std::vector<float>& floats, const Struct& value) {
  for (const double field : fields_of(value)) floats.push_back(static_cast<float>(field));
}

/// Uploads the model's per-species agent parameters. The caller fills in the columns.
Cast put_cast(Dispatcher& dispatcher, const Model& model);

}  // namespace shoal::core::vulkan
