#pragma once

#include <bit>
#include <iterator>
#include <utility>

#include "message.h"

namespace gradcast::detail::wire {

/// A field seen as numbers, strings or messages of the type T.
template <class T>
class Repeated : public Field {
  template <class List, class Reference>
  struct Iterator {
    using iterator_category = std::input_iterator_tag;
    using value_type = T;
    using difference_type = std::ptrdiff_t;
    using pointer = void;
    using reference = Reference;

    Reference operator*() const { return (*list)[index]; }
    Iterator& operator++() { return ++index, *this; }
    Iterator operator++(int) { return {list, index++}; }
    bool operator==(const Iterator&) const = default;

    List* list;
    int index;
  };

  static constexpr bool is_number = !std::is_class_v<T>, is_text = std::is_same_v<T, std::string>;
  using Bits = std::conditional_t<std::is_same_v<T, float>, uint32_t, uint64_t>;

 public:
  using Element = std::conditional_t<is_number, T, const T&>;
  using MutableElement = std::conditional_t<is_number, T, T&>;

  Element operator[](int index) const {
    if constexpr (std::is_floating_point_v<T>) {
      return std::bit_cast<T>(static_cast<Bits>(values().numbers[index]));
    } else if constexpr (is_number) {
      return static_cast<T>(values().numbers[index]);
    } else if constexpr (is_text) {
      return values().texts[index];
    } else {
      return static_cast<const T&>(*values().messages[index]);
    }
  }
  MutableElement operator[](int index) {
    if constexpr (is_number) {
      return std::as_const(*this)[index];
    } else {
      return const_cast<T&>(std::as_const(*this)[index]);
    }
  }

  Iterator<const Repeated, Element> begin() const { return {this, 0}; }
  Iterator<const Repeated, Element> end() const { return {this, size()}; }
  Iterator<Repeated, MutableElement> begin() { return {this, 0}; }
  Iterator<Repeated, MutableElement> end() { return {this, size()}; }

  /// An empty message.
  T* Add() { return static_cast<T*>(mutable_values().messages.emplace_back(make_message(T::type_schema)).get()); }
  /// A number or a string.
  void Add(Element value) {
    if constexpr (std::is_floating_point_v<T>) {
      mutable_values().numbers.push_back(std::bit_cast<Bits>(value));
    } else if constexpr (is_number) {
      mutable_values().numbers.push_back(static_cast<int64_t>(value));
    } else {
      mutable_values().texts.push_back(value);
    }
  }
  template <class Source>
  void Add(Source first, Source last) {
    for (; first != last; ++first) Add(*first);
  }

  // For a field that is not repeated.
  Element or_default() const {
    static const T absent{};
    return empty() ? absent : (*this)[0];
  }
  T* made_present() {
    if constexpr (is_text) {
      if (empty()) Add({});
    } else {
      if (empty()) Add();
    }
    return &(*this)[0];
  }
};

}  // namespace gradcast::detail::wire
