#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <new>
#include <span>
#include <type_traits>
#include <utility>

namespace shoal::core {

/// An array for SIMD code. It is cache-line aligned, and `kPadding` elements before its start and
/// past its end are readable, so no loop needs a scalar tail.
template <class T>
class Column {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  static constexpr std::size_t kPadding = 64;

  Column() = default;
  explicit Column(std::size_t size) { resize(size); }
  Column(const Column& other) : Column(other.size_) { std::ranges::copy(other, begin()); }
  Column(Column&& other) noexcept { swap(other); }
  ~Column() = default;
  Column& operator=(Column other) noexcept {
    swap(other);
    return *this;
  }

  void swap(Column& other) noexcept {
    std::swap(block_, other.block_);
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
  }

  /// Keeps the elements that fit. New ones are zero if the column had to grow, and stale if not.
  void resize(std::size_t size) {
    if (size > capacity_) {
      const std::size_t capacity = std::max(size, capacity_ + capacity_ / 4);
      Block block(new (kAlignment) T[capacity + 2 * kPadding]());
      std::copy_n(data(), size_, block.get() + kPadding);
      block_ = std::move(block);
      capacity_ = capacity;
    }
    size_ = size;
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  T* data() { return block_ ? block_.get() + kPadding : nullptr; }
  [[nodiscard]] const T* data() const { return block_ ? block_.get() + kPadding : nullptr; }
  T& operator[](std::size_t i) { return block_.get()[kPadding + i]; }
  const T& operator[](std::size_t i) const { return block_.get()[kPadding + i]; }
  T* begin() { return data(); }
  T* end() { return data() + size_; }
  [[nodiscard]] const T* begin() const { return data(); }
  [[nodiscard]] const T* end() const { return data() + size_; }

 private:
  static constexpr std::align_val_t kAlignment{64};
  struct Free {
    void operator()(T* block) const { ::operator delete[](block, kAlignment); }
  };
  using Block = std::unique_ptr<T, Free>;

  Block block_;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

}  // namespace shoal::core
