#include "random_model.h"

#include <protozero/pbf_writer.hpp>

#include <bit>
#include <cmath>

#include "descriptors.h"

namespace testing {
namespace {

using google::protobuf::FieldDescriptor;

class RandomFields {
 public:
  explicit RandomFields(std::mt19937_64& random) : random_(random) {}

  std::string message(const google::protobuf::Descriptor& type, int depth) {
    std::string bytes;
    protozero::pbf_writer writer(bytes);
    for (int count = depth > 7 ? 0 : below(type.field_count() + 2) / (1 + depth / 3); count > 0; --count) {
      const FieldDescriptor& field = *type.field(below(type.field_count()));
      if (below(20) == 0) writer.add_bytes(100 + below(1000), text());
      if (below(20) == 0 && field.type() != FieldDescriptor::TYPE_DOUBLE) writer.add_fixed64(field.number(), random_());
      add(writer, field, depth);
    }
    return bytes;
  }

 private:
  int below(int limit) { return static_cast<int>(random_() % limit); }

  void add(protozero::pbf_writer& writer, const FieldDescriptor& field, int depth) {
    const int number = field.number();
    switch (field.type()) {
      case FieldDescriptor::TYPE_MESSAGE: return writer.add_bytes(number, message(*field.message_type(), depth + 1));
      case FieldDescriptor::TYPE_STRING: return writer.add_bytes(number, text());
      case FieldDescriptor::TYPE_BYTES: return writer.add_bytes(number, bytes());
      case FieldDescriptor::TYPE_ENUM: return writer.add_enum(number, below(17) - 1);
      default: break;
    }
    const bool packed = field.is_repeated() && below(2) == 0;
    if (field.type() == FieldDescriptor::TYPE_FLOAT) {
      const float reals[] = {real<float, uint32_t>(), real<float, uint32_t>()};
      return packed ? writer.add_packed_float(number, reals, reals + 2) : writer.add_float(number, reals[0]);
    }
    if (field.type() == FieldDescriptor::TYPE_DOUBLE) {
      const double reals[] = {real<double, uint64_t>(), real<double, uint64_t>()};
      return packed ? writer.add_packed_double(number, reals, reals + 2) : writer.add_double(number, reals[0]);
    }
    const int64_t integers[] = {integer(), integer()};
    packed ? writer.add_packed_int64(number, integers, integers + 2) : writer.add_int64(number, integers[0]);
  }

  int64_t integer() {
    const int shift = below(64);
    return static_cast<int64_t>(random_()) >> shift;
  }

  template <class Real, class Bits>
  Real real() {
    using Limits = std::numeric_limits<Real>;
    constexpr Real edges[] = {0,
                              Limits::quiet_NaN(),
                              Limits::infinity(),
                              -Limits::infinity(),
                              Limits::denorm_min(),
                              Limits::min(),
                              Limits::max(),
                              Limits::lowest()};
    if (below(4) == 0) return edges[below(std::size(edges))];
    if (below(2) == 0) return static_cast<Real>(below(20000) - 10000) / 100;
    const Real any = std::bit_cast<Real>(static_cast<Bits>(random_()));
    return std::isnan(any) ? 1 : any;
  }

  std::string text() {
    constexpr std::string_view pieces[] = {"a", "12", "\"", "\\", "\n",     "\x1F", {"\0", 1},
                                           "<", ":",  "[",  "é",  "\u2028", "😀"};
    std::string text;
    for (int count = below(5); count > 0; --count) text += pieces[below(std::size(pieces))];
    return text;
  }

  std::string bytes() {
    std::string bytes(below(8), '\0');
    for (char& byte : bytes) byte = static_cast<char>(random_());
    return bytes;
  }

  std::mt19937_64& random_;
};

}  // namespace

const google::protobuf::Descriptor& model_descriptor() {
  static auto* const pool = new google::protobuf::DescriptorPool;
  static const auto* const file = pool->BuildFile(gradcast::detail::proto::onnx_definitions());
  return *file->FindMessageTypeByName("ModelProto");
}

std::string random_model(std::mt19937_64& random) { return RandomFields(random).message(model_descriptor(), 0); }

}  // namespace testing
