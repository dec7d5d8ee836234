#pragma once

#include <gradcast/api.h>

#include <cstddef>
#include <initializer_list>
#include <new>
#include <type_traits>
#include <utility>

namespace gradcast {

/// The most axes that a tensor can have.
inline constexpr int max_rank = 8;

namespace detail {
[[noreturn]] GC_API void fail_too_many_axes(int capacity);
}

/// A list with one entry per axis. It lives in place, so shapes never touch the heap.
template <class T, int Capacity = max_rank>
class InlineVector {
 public:
  InlineVector() {}  // NOLINT(modernize-use-equals-default): the union deletes the defaulted one
  InlineVector(std::initializer_list<T> items) : InlineVector(items.begin(), items.end()) {}
  InlineVector(const T* first, const T* last) : InlineVector() {
    for (; first != last; ++first) push_back(*first);
  }
  InlineVector(const InlineVector& other) : InlineVector() { copy_from(other); }
  InlineVector& operator=(const InlineVector& other) {
    if (this != &other) {
      clear();
      copy_from(other);
    }
    return *this;
  }
  ~InlineVector() { clear(); }

  static InlineVector filled(int count, const T& item) {
    InlineVector items;
    for (int i = 0; i < count; ++i) items.push_back(item);
    return items;
  }

  int size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T* begin() { return items_; }
  T* end() { return items_ + size_; }
  const T* begin() const { return items_; }
  const T* end() const { return items_ + size_; }
  T& operator[](int index) { return items_[index]; }
  const T& operator[](int index) const { return items_[index]; }
  T& back() { return items_[size_ - 1]; }
  const T& back() const { return items_[size_ - 1]; }

  void push_back(const T& item) {
    if (size_ == Capacity) detail::fail_too_many_axes(Capacity);
    new (items_ + size_++) T(item);
  }
  void pop_back() { items_[--size_].~T(); }
  void insert(int index, const T& item) {
    push_back(item);
    for (int i = size_ - 1; i > index; --i) std::swap(items_[i], items_[i - 1]);
  }
  void erase(int index) {
    for (int i = index; i + 1 < size_; ++i) items_[i] = std::move(items_[i + 1]);
    pop_back();
  }
  void clear() {
    while (size_ > 0) pop_back();
  }

  friend bool operator==(const InlineVector& a, const InlineVector& b) requires std::is_arithmetic_v<T> {
    if (a.size_ != b.size_) return false;
    for (int i = 0; i < a.size_; ++i) {
      if (!(a[i] == b[i])) return false;
    }
    return true;
  }

 private:
  void copy_from(const InlineVector& other) {
    // The constant bound lets compilers unroll this instead of calling memcpy for a few words.
    for (int i = 0; i < Capacity && i < other.size_; ++i) new (items_ + i) T(other[i]);
    size_ = other.size_;
  }

  int size_ = 0;
  union {
    T items_[Capacity];
  };
};

}  // namespace gradcast
