#include <google/protobuf/dynamic_message.h>
#include <google/protobuf/util/json_util.h>

#include <nlohmann/json.hpp>

#include "onnx_proto/codec.h"
#include "random_model.h"
#include "small/generated_classes.h"
#include "small/json.h"
#include "testing.h"

using namespace testing;
namespace proto = detail::proto;
namespace wire = detail::wire;

namespace {

#if GOOGLE_PROTOBUF_VERSION < 4022000
const google::protobuf::LogSilencer silence;  // Protobuf would print a line for each string that is not UTF-8.
#endif

/// Without unknown fields, which the small classes drop.
std::unique_ptr<google::protobuf::Message> by_protobuf(const std::string& bytes) {
  static auto* const factory = new google::protobuf::DynamicMessageFactory;
  std::unique_ptr<google::protobuf::Message> model(factory->GetPrototype(&model_descriptor())->New());
  REQUIRE(model->ParseFromString(bytes));
  model->DiscardUnknownFields();
  return model;
}

std::string canonical(const std::string& bytes) { return by_protobuf(bytes)->SerializeAsString(); }

wire::ModelProto by_small_classes(const std::string& bytes) {
  wire::ModelProto model;
  REQUIRE(model.ParseFromString(bytes));
  return model;
}

std::string read_small(const std::string& json) { return wire::bytes_of_json(wire::types::ModelProto, json); }

bool writes_same_json(const std::string& bytes) {
  proto::ModelProto model;
  REQUIRE(model.ParseFromString(canonical(bytes)));
  return nlohmann::json::parse(wire::json_of(by_small_classes(bytes))) ==
         nlohmann::json::parse(proto::model_to_json(model));
}

std::string damaged(std::string bytes, std::mt19937_64& random) {
  const size_t place = random() % (bytes.size() + 1);
  if (place == bytes.size() || random() % 4 == 0) return bytes.substr(0, place);
  if (random() % 4 == 0) return bytes.erase(place, 1);
  bytes[place] ^= static_cast<char>(1 << random() % 8);
  return bytes;
}

std::string json_of_tensor(const std::string& fields) { return R"({"graph": {"initializer": [{)" + fields + "}]}}"; }

}  // namespace

TEST_CASE("both write the same bytes and the same JSON") {
  std::mt19937_64 random(1);
  size_t total = 0;
  for (int round = 0; round < 300; ++round) {
    CAPTURE(round);
    const std::string bytes = random_model(random);
    REQUIRE((by_small_classes(bytes).SerializeAsString() == canonical(bytes)));
    REQUIRE(writes_same_json(bytes));
    total += bytes.size();
  }
  CHECK(total > 50000);
}

TEST_CASE("floats get protobuf's digits") {
  std::mt19937_64 random(2);
  wire::ModelProto model;
  wire::TensorProto& tensor = *model.mutable_graph()->add_initializer();
  for (int i = 0; i < 5000; ++i) {
    const uint64_t bits = random();
    tensor.add_float_data(std::bit_cast<float>(static_cast<uint32_t>(bits) >> i % 32));
    tensor.add_double_data(std::bit_cast<double>(bits >> i % 64));
  }
  CHECK(writes_same_json(model.SerializeAsString()));
}

TEST_CASE("the small classes read protobuf's JSON in each style") {
  std::mt19937_64 random(3);
  for (int round = 0; round < 200; ++round) {
    CAPTURE(round);
    const auto model = by_protobuf(random_model(random));
    google::protobuf::util::JsonPrintOptions options;
    options.preserve_proto_field_names = round & 1;
    options.always_print_enums_as_ints = round & 2;
    options.add_whitespace = round & 4;
    std::string json;
    REQUIRE(google::protobuf::util::MessageToJsonString(*model, &json, options).ok());
    REQUIRE((canonical(read_small(json)) == model->SerializeAsString()));
  }
}

TEST_CASE("both take the same spellings in JSON") {
  for (const char* fields : {R"("dims": [1, "2", 3.0, 4e1], "data_type": "7")", R"("dims": 5, "name": null)",
                             R"("floatData": [1, "2.5", -3, "1e-3", "NaN", "-Infinity"])", R"("rawData": "-_8")",
                             R"("rawData": "+/8=")", R"("dataLocation": 1)", R"("dataLocation": "ELSEWHERE")",
                             R"("uint64Data": [18446744073709551615], "int64Data": [-9223372036854775808])",
                             R"("new": {"dims": [1, {"name": [null]}]}, "newer": [[], true], "name": "\ud83d\ude00")",
                             R"("name": "a", "name": "b", "segment": {})"}) {
    CAPTURE(std::string(fields));
    const std::string json = json_of_tensor(fields);
    CHECK(canonical(read_small(json)) == canonical(proto::model_bytes_from_json(json)));
  }
}

TEST_CASE("both refuse the same faults in JSON") {
  const auto check_refused = [](const char* reason, const std::string& json) {
    CAPTURE(json);
    CHECK_ERROR(reason, read_small(json));
    CHECK_THROWS_AS(proto::model_bytes_from_json(json), Error);
  };
  check_refused("found '1.5' for dims, expected an integer of 64 bits", json_of_tensor(R"("dims": [1.5])"));
  check_refused("found 9223372036854775808 for dims", json_of_tensor(R"("dims": ["9223372036854775808"])"));
  check_refused("found '-9223372036854775809' for dims", json_of_tensor(R"("dims": ["-9223372036854775809"])"));
  check_refused("found 2147483648 for dataType", json_of_tensor(R"("dataType": 2147483648)"));
  check_refused("found 'FLOAT' for dataType", json_of_tensor(R"("dataType": "FLOAT")"));
  check_refused("found -1 for uint64Data", json_of_tensor(R"("uint64Data": [-1])"));
  check_refused("found '1e39' for floatData, expected a float", json_of_tensor(R"("floatData": [1e39])"));
  check_refused("found true for floatData", json_of_tensor(R"("floatData": [true])"));
  check_refused("found 'A' for rawData, expected base64", json_of_tensor(R"("rawData": "A")"));
  check_refused("found 'AA*A' for rawData", json_of_tensor(R"("rawData": "AA*A")"));
  check_refused("found 1 for name, expected a string", json_of_tensor(R"("name": 1)"));
  check_refused("found a list for name", json_of_tensor(R"("name": ["a"])"));
  check_refused("found an object for name", json_of_tensor(R"("name": {})"));
  check_refused("found 3 for graph, expected an object", R"({"graph": 3})");
  check_refused("found both tensorType and mapType",
                R"({"graph": {"input": [{"type": {"tensorType": {}, "mapType": {}}}]}})");
  check_refused("parse error at line 1", "{} {}");
}

TEST_CASE("damage is an error, or else both read the same") {
  std::mt19937_64 random(4);
  int refused_bytes = 0, refused_texts = 0;
  constexpr int models = 100, tries = 10;
  for (int round = 0; round < models; ++round) {
    CAPTURE(round);
    const std::string whole = random_model(random), json = wire::json_of(by_small_classes(whole));
    for (int i = 0; i < tries; ++i) {
      const std::string bytes = damaged(whole, random);
      if (wire::ModelProto model; model.ParseFromString(bytes)) {
        REQUIRE((canonical(model.SerializeAsString()) == canonical(bytes)));
      } else {
        ++refused_bytes;
      }
      try {
        by_small_classes(read_small(damaged(json, random)));
      } catch (const Error&) {
        ++refused_texts;
      }
    }
  }
  for (const int refused : {refused_bytes, refused_texts}) {
    CHECK(refused > models * tries / 4);
    CHECK(refused < models * tries * 9 / 10);
  }
}

TEST_CASE("the small classes limit nesting and lengths") {
  wire::ModelProto model;
  wire::TypeProto* type = model.mutable_graph()->add_input()->mutable_type();
  for (int depth = 3; depth < 99; depth += 2) type = type->mutable_sequence_type()->mutable_elem_type();
  wire::TypeProto::Sequence& at_limit = *type->mutable_sequence_type();
  CHECK(wire::ModelProto().ParseFromString(model.SerializeAsString()));
  at_limit.mutable_elem_type();
  CHECK_FALSE(wire::ModelProto().ParseFromString(model.SerializeAsString()));
  CHECK_ERROR("nested more than 100 deep", read_small(wire::json_of(model)));
  for (const uint64_t length : {uint64_t{2}, uint64_t{1} << 31, (uint64_t{1} << 32) + 1})
    CHECK_FALSE(model.ParseFromString(proto::field_start(wire::ModelProto::kDocStringFieldNumber, length) + "a"));
}
