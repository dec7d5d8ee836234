#pragma once

#include "convert.h"

// Lists, maps, tuples, structs and functions in JavaScript.
namespace gradcast::js {

template <class T>
struct Js<std::optional<T>> {
  static std::optional<T> from(const val& value, const Place& place) {
    if (is_missing(value)) return std::nullopt;
    return Js<T>::from(value, place);
  }
  static val to(const std::optional<T>& value) { return value ? to_js(*value) : val::null(); }
  static std::string type(Direction direction) { return "(" + Js<T>::type(direction) + ") | null"; }
};

/// With `TakesOne`, a single item stands for a list of it.
template <class List, class Item, bool TakesOne = false>
struct JsList {
  static List from(const val& value, const Place& place) {
    List list;
    if (TakesOne && !value.isArray()) {
      list.push_back(Js<Item>::from(value, place));
      return list;
    }
    for (size_t i = 0, count = length_from(value, place); i < count; ++i)
      list.push_back(Js<Item>::from(value[i], {&place, {}, i}));
    return list;
  }
  static val to(const List& list) {
    val array = val::array();
    for (const Item& item : list) array.call<void>("push", to_js(item));
    return array;
  }
  static std::string type(Direction direction) {
    const std::string item = Js<Item>::type(direction);
    return (TakesOne ? item + " | " : "") + (direction == Direction::In ? "ReadonlyArray<" : "Array<") + item + ">";
  }
};

template <class Map, class Item>
struct JsRecord {
  static Map from(const val& value, const Place& place) {
    const val entries = entries_from(value, place);
    Map map;
    for (size_t i = 0, count = length_from(entries, place); i < count; ++i) {
      const auto key = entries[i][0].as<std::string>();
      map.insert(map.end(), {key, Js<Item>::from(entries[i][1], {&place, key})});
    }
    return map;
  }
  static val to(const Map& map) {
    val entries = val::array();
    for (const auto& [key, item] : map) entries.call<void>("push", val::array(std::vector{val(key), to_js(item)}));
    return val::global("Object").call<val>("fromEntries", entries);
  }
  static std::string type(Direction direction) { return "Record<string, " + Js<Item>::type(direction) + ">"; }
};

template <class Tuple, class... Items>
struct JsTuple {
  static Tuple from(const val& value, const Place& place) {
    if (length_from(value, place) != sizeof...(Items)) place.reject(value, type(Direction::In));
    return [&]<size_t... I>(std::index_sequence<I...>) { return Tuple{Js<Items>::from(value[I], {&place, {}, I})...}; }
    (std::index_sequence_for<Items...>());
  }
  static val to(const Tuple& tuple) {
    return std::apply([](const auto&... items) { return val::array(std::vector{to_js(items)...}); }, tuple);
  }
  static std::string type(Direction direction) {
    return (std::string("[") + ... + (Js<Items>::type(direction) + ", ")) + "]";
  }
};

// clang-format off
template <class T> struct Js<std::vector<T>> : JsList<std::vector<T>, T> {};
template <class T> struct Js<std::map<std::string, T>> : JsRecord<std::map<std::string, T>, T> {};
template <> struct Js<NamedTensors> : JsRecord<NamedTensors, Tensor> {};
template <class... T> struct Js<std::tuple<T...>> : JsTuple<std::tuple<T...>, T...> {};
template <class A, class B> struct Js<std::pair<A, B>> : JsTuple<std::pair<A, B>, A, B> {};
template <> struct Js<Shape> : JsList<Shape, Dim> {};
template <> struct Js<Axes> : JsList<Axes, int, true> {};
template <> struct Js<PerAxis> : JsList<PerAxis, int64_t, true> {};
// clang-format on

/// Whatever a callback makes is disposed when it returns.
template <class Result, class... Arguments>
struct Js<std::function<Result(Arguments...)>> {
  static std::function<Result(Arguments...)> from(const val& function, const Place& place) {
    if (function.typeOf() != val("function")) place.reject(function, "a function");
    return [function, name = place.text() + "'s result"](Arguments... arguments) {
      const Scope scope;
      return Js<Result>::from(attempt(function, val::array(std::vector<val>{to_js(arguments)...})), {nullptr, name});
    };
  }
  static std::string type(Direction /*direction*/) {
    return "(...args: " + Js<std::tuple<std::decay_t<Arguments>...>>::type(Direction::Out) + ") => " +
           Js<Result>::type(Direction::In);
  }
};

/// A member of a struct. Without `read`, JavaScript does not see it.
struct Field {
  std::string name;
  void* address;
  void (*read)(void* address, const val& value, const Place& place) = nullptr;
  std::string (*type)(Direction) = nullptr;
};

void read_fields(const val& object, const Place& place, std::span<const Field> fields);
std::string fields_type(std::span<const Field> fields, Direction direction);

/// Types that mean nothing here.
template <class T>
constexpr bool is_hidden = std::same_as<T, Device> || std::same_as<T, SaveOptions>;

template <class T>
Field field_at(std::string name, T& member) {
  if constexpr (is_hidden<T>) {
    return {std::move(name), &member};
  } else {
    const auto read = [](void* address, const val& value, const Place& place) {
      *static_cast<T*>(address) = Js<T>::from(value, place);
    };
    return {std::move(name), &member, read, Js<T>::type};
  }
}

/// A struct as a plain object. A key that is left out keeps the struct's default, and an unknown key is an error.
template <class Struct>
struct JsStruct {
  static Struct from(const val& value, const Place& place) {
    Struct fields{};
    read_fields(value, place, fields_of(fields));
    return fields;
  }
  static val to(Struct fields) {
    const std::vector<std::string> names = camel_case_names(Js<Struct>::names);
    val object = val::object();
    size_t next = 0;
    std::apply([&](const auto&... members) { (object.set(names[next++], to_js(members)), ...); },
               Js<Struct>::members(fields));
    return object;
  }
  static std::string type(Direction direction) {
    Struct fields{};
    return fields_type(fields_of(fields), direction);
  }

 private:
  static auto fields_of(Struct& fields) {
    const std::vector<std::string> names = camel_case_names(Js<Struct>::names);
    size_t next = 0;
    return std::apply([&](auto&... members) { return std::array{field_at(names[next++], members)...}; },
                      Js<Struct>::members(fields));
  }
};

}  // namespace gradcast::js

/// Names every field of a struct, in order. One that is forgotten does not compile.
#define GC_JS_STRUCT(Struct, ...)                      \
  template <>                                          \
  struct Js<Struct> : JsStruct<Struct> {               \
    static constexpr const char* names = #__VA_ARGS__; \
    static auto members(Struct& whole) {               \
      auto& [__VA_ARGS__] = whole;                     \
      return std::tie(__VA_ARGS__);                    \
    }                                                  \
  }
