#pragma once

#include <memory>
#include <string>
#include <vector>

#include "onnx_proto/schema.h"

// Messages without protobuf's runtime. Every field is stored alike, so that one function can parse or write them all.
namespace gradcast::detail::wire {

class Message;

/// A field uses one of these lists, with at most one element unless it is repeated.
struct Values {
  std::vector<uint64_t> numbers;  ///< Integers with their sign extended, or the bits of a float or a double.
  std::vector<std::string> texts;
  std::vector<std::unique_ptr<Message>> messages;
};

/// It takes one pointer while it is absent, as most are.
class Field {
 public:
  int size() const;
  bool empty() const { return size() == 0; }
  void clear() { values_.reset(); }

  const Values& values() const;
  Values& mutable_values();

 private:
  struct Delete {
    void operator()(Values* values) const;
  };
  std::unique_ptr<Values, Delete> values_;
};

/// The names in capitals are protobuf's. Unlike protobuf, it drops the fields that it does not know.
class Message {
 public:
  virtual ~Message() = default;

  bool ParseFromString(std::string_view bytes);
  std::string SerializeAsString() const;
  size_t ByteSizeLong() const { return SerializeAsString().size(); }
  void MergeFrom(const Message& other);

  virtual const Type& schema() const = 0;
  /// The number must be in the schema.
  virtual Field& field(int number) = 0;
  const Field& field(int number) const { return const_cast<Message*>(this)->field(number); }
  /// Clears the alternatives other than this field.
  void choose(int number);

 protected:
  Message() = default;
  Message(Message&&) = default;
  Message& operator=(Message&&) = default;
};

std::unique_ptr<Message> make_message(const Type& type);

}  // namespace gradcast::detail::wire
