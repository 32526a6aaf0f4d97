#pragma once

#include <array>
#include <span>

#include "gpu/backend/sorter.hpp"
#include "core/model/motion.hpp"
#include "core/model/state/snapshot.hpp"

namespace shoal::core::vulkan {

/// Agents on the device, in id order. Only the device knows how many are alive, as they die there.
/// The functions that change it only record the work.
class Herd {
 public:
  Herd() = default;
  explicit Herd(const Model& model);

  [[nodiscard]] std::size_t bytes_per_agent() const;
  /// There are no more agents than this.
  [[nodiscard]] std::size_t most() const { return most_; }
  [[nodiscard]] Columns columns(std::int64_t step = 0) const;

  /// Makes room for so many, and keeps what it holds.
  void expect(Dispatcher& dispatcher, std::size_t most);
  void upload(Dispatcher& dispatcher, const State& state, const Workers& workers);
  /// These have higher ids than any here.
  void append(Dispatcher& dispatcher, const State& born, const Workers& workers);
  void copy(Dispatcher& dispatcher, const Herd& other);
  /// Takes those of `other` for which the sorter has been given the key 0 and not 1.
  void copy_kept(Dispatcher& dispatcher, Sorter& sorter, const Herd& other);
  /// Takes those of `other` that are in the sample.
  void copy_sample(Dispatcher& dispatcher, Sorter& sorter, const Herd& other, const Sample& sample);

  /// Asks how many there are. The answer can be read once the dispatcher has finished.
  [[nodiscard]] const word& download_count(Dispatcher& dispatcher) const;
  /// This finishes the dispatcher. `state` gets all but its step and its next id.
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

/// The numbers of a law's struct, for a kernel.
template <class Struct>
void append_fields(std::vector<float>& floats, const Struct& value) {
  for (const double field : fields_of(value)) floats.push_back(static_cast<float>(field));
}

/// Puts the model's traits on the device. The columns are left for the caller to fill in.
Cast put_cast(Dispatcher& dispatcher, const Model& model);

}  // namespace shoal::core::vulkan
