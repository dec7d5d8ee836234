#include <gradcast/data/safetensors.h>

#include "bytes.h"
#include "judges.h"

using namespace testing;

namespace {

std::string file_of(const std::string& header, const std::string& elements = "") {
  const uint64_t length = header.size();
  return std::string(reinterpret_cast<const char*>(&length), 8) + header + elements;
}

std::string entry(const std::string& name, const std::string& dtype, const std::string& shape,
                  const std::string& offsets) {
  return '"' + name + R"(":{"dtype":")" + dtype + R"(","shape":[)" + shape + R"(],"data_offsets":[)" + offsets + "]}";
}

data::TensorFile read_as_safetensors(const std::string& entries, const std::string& elements = "") {
  return data::from_safetensors_bytes(file_of("{" + entries + "}", elements));
}

data::TensorFile file_of_every_dtype() {
  return {{{"a.bool", tensor({true, false, true})},
           {"b.strided", arange(6, float32).reshape({2, 3}).t()},
           {"c \"é\"", scalar(0.1, float64)},
           {"d.empty", zeros({0, 3}, int32)},
           {"e.int", tensor({int64_t{1} << 60, int64_t{-1}})},
           {"f.bytes", tensor<uint8_t>({0, 255})},
           {"g.parameter", Parameter(ones({2}))},
           {"h.half", tensor({0.1, -65504.0, 1e-7}).to(float16)},
           {"i.int8", tensor<int8_t>({-128})},
           {"j.int16", tensor<int16_t>({-32768})},
           {"k.uint16", tensor<uint16_t>({65535})},
           {"l.uint32", tensor<uint32_t>({UINT32_MAX})},
           {"m.uint64", tensor<uint64_t>({UINT64_MAX})}},
          {{"format", "pt"}, {"note", "two\nlines"}}};
}

}  // namespace

TEST_CASE("safetensors files keep every dtype, shape and name, and the metadata") {
  const TempFolder folder;
  const data::TensorFile written = file_of_every_dtype();
  data::write_safetensors(folder / "file", written);
  CHECK(read_bytes(folder / "file") == data::to_safetensors_bytes(written));
  const data::TensorFile back = data::read_safetensors(folder / "file");
  CHECK(back.metadata == written.metadata);
  CHECK(back.tensors.size() == written.tensors.size());
  for (const auto& [name, tensor] : written.tensors) CHECK_SAME(back.tensors.at(name), tensor);
  CHECK(data::from_safetensors_bytes(data::to_safetensors_bytes({})).tensors.empty());

  CHECK_ERROR("'x' is undefined", data::write_safetensors(folder / "file", {{{"x", Tensor()}}}));
  CHECK_ERROR("reserves", data::write_safetensors(folder / "file", {{{"__metadata__", ones({})}}}));
  CHECK_ERROR("UTF-8", data::write_safetensors(folder / "file", {{{"\xFF", ones({})}}}));
  CHECK(read_bytes(folder / "file") == data::to_safetensors_bytes(written));
}

TEST_CASE("damaged safetensors files are refused with the cause") {
  const std::string x = entry("x", "U8", "2", "0,2");
  CHECK_SAME(read_as_safetensors(x, "ab").tensors.at("x"), tensor<uint8_t>({97, 98}));
  CHECK_ERROR("'missing': No such file", data::read_safetensors("missing"));
  CHECK_ERROR("found a folder", data::read_safetensors("."));
  CHECK_ERROR("git lfs pull", data::from_safetensors_bytes("version https://git-lfs.github.com/spec/v1\noid sha"));
  CHECK_ERROR("torch.save", data::from_safetensors_bytes("PK\x03\x04 and so on"));
  CHECK_ERROR("not a safetensors file", data::from_safetensors_bytes("<!DOCTYPE html>"));
  CHECK_ERROR("not valid JSON", read_as_safetensors(x + ","));
  CHECK_ERROR("'x' twice", read_as_safetensors(x + "," + x, "ab"));
  CHECK_ERROR("overlaps", read_as_safetensors(x + "," + entry("y", "U8", "2", "1,3"), "abc"));
  CHECK_ERROR("follows a gap", read_as_safetensors(entry("x", "U8", "2", "1,3"), "abc"));
  CHECK_ERROR("goes on after", read_as_safetensors(x, "abc"));
  CHECK_ERROR("has 2 bytes, expected 8", read_as_safetensors(entry("x", "F32", "2", "0,2"), "ab"));
  CHECK_ERROR("offsets [2, 0]", read_as_safetensors(entry("x", "U8", "2", "2,0"), "ab"));
  CHECK_ERROR("ends after 0 of the 99999999999 bytes",
              read_as_safetensors(entry("x", "U8", "99999999999", "0,99999999999")));
  CHECK_ERROR("exceed", read_as_safetensors(entry("x", "U8", "0,4294967296,4294967296", "0,0")));
  CHECK_ERROR("found -2 in 'shape' of 'x'", read_as_safetensors(entry("x", "U8", "-2", "0,2"), "ab"));
  CHECK_ERROR("more than 8", read_as_safetensors(entry("x", "U8", "1,1,1,1,1,1,1,1,1", "0,1"), "a"));
  CHECK_ERROR("found a list", read_as_safetensors(entry("x", "U8", std::string(1000, '['), "0,1")));
  CHECK_ERROR("found 'F8_E4M3' in 'dtype'", read_as_safetensors(entry("x", "F8_E4M3", "", "0,1"), "a"));
  CHECK_ERROR("has no 'shape'", read_as_safetensors(R"("x":{"dtype":"U8"})"));
  CHECK_ERROR("expected a string", read_as_safetensors(R"("__metadata__":{"step":1})"));
  const std::string whole = file_of("{" + x + "}", "ab");
  for (size_t length = 0; length < whole.size(); ++length)
    CHECK_ERROR("the file ends", data::from_safetensors_bytes(whole.substr(0, length)));
}

JUDGED_CASE("the safetensors library reads what is written") {
  const data::TensorFile written = file_of_every_dtype();
  Tensors expected;
  for (const auto& [name, tensor] : written.tensors) expected.push_back(tensor);
  claim(TorchClaim{"safetensors, written",
                   R"(
import safetensors, tempfile
with tempfile.NamedTemporaryFile(buffering=0) as copy:
    copy.write(file.numpy().tobytes())
    with safetensors.safe_open(copy.name, "pt") as opened:
        assert opened.metadata() == {"format": "pt", "note": "two\nlines"}
        tensors = [opened.get_tensor(name).clone() for name in sorted(opened.keys())]
tensors)",
                   {{"file", tensor_of_bytes(data::to_safetensors_bytes(written))}},
                   expected,
                   {},
                   0});
}

JUDGED_CASE("a file from the safetensors library reads as in PyTorch, for every 16-bit pattern") {
  std::string patterns;
  for (int bits = 0; bits < 1 << 16; ++bits) patterns += {static_cast<char>(bits), static_cast<char>(bits >> 8)};
  const std::vector<std::tuple<std::string, int, std::string>> types = {{"F16", 2, "float16"}, {"BF16", 2, "bfloat16"},
                                                                        {"I8", 1, "int8"},     {"I16", 2, "int16"},
                                                                        {"U16", 2, "uint16"},  {"U32", 4, "uint32"}};
  for (const auto& [stored, width, dtype] : types) {
    // The claim first shows that these are the very bytes that the library writes.
    std::string header = "{" + entry("x", stored, std::to_string(patterns.size() / width), "0,131072") + "}";
    header.resize((header.size() + 7) / 8 * 8, ' ');
    const std::string file = file_of(header, patterns);
    const Tensor found = data::from_safetensors_bytes(file).tensors.at("x");
    claim(TorchClaim{"safetensors, read " + dtype,
                     "import safetensors.torch\nx = patterns.view(torch." + dtype + ")\n" +
                         "assert safetensors.torch.save({'x': x}) == file.numpy().tobytes()\n" +
                         "x.float() if x.dtype == torch.bfloat16 else x",
                     {{"patterns", tensor_of_bytes(patterns)}, {"file", tensor_of_bytes(file)}},
                     {found},
                     {},
                     0});
  }
}
