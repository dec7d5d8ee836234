#include <gradcast/data/npy.h>

#include "bytes.h"
#include "judges.h"

using namespace testing;
using namespace std::string_literals;

namespace {

Tensor read_as_npy(const std::string& bytes) {
  const TempFolder folder;
  write_bytes(folder / "file", bytes);
  return data::read_npy(folder / "file");
}

std::string written(const Tensor& tensor) {
  const TempFolder folder;
  data::write_npy(folder / "file", tensor);
  return read_bytes(folder / "file");
}

/// A file of version 1 or 2 as NumPy writes it, with a header of 128 bytes.
std::string file_of(const std::string& type, const std::string& shape, const std::string& elements,
                    const std::string& fortran_order = "False", int version = 1) {
  std::string header = version == 1 ? "\x93NUMPY\1\0\x76\0"s : "\x93NUMPY\2\0\x74\0\0\0"s;
  header += "{'descr': " + type + ", 'fortran_order': " + fortran_order + ", 'shape': " + shape + ", }";
  header.resize(127, ' ');
  return header + "\n" + elements;
}

Tensors every_dtype() {
  return {tensor({true, false}),
          tensor<uint8_t>({0, 255}),
          zeros({0, 3}, int32),
          tensor({-1, 2}),
          arange(6, float32).reshape({2, 3}).t(),
          scalar(0.1, float64),
          tensor<int8_t>({-128, 127}),
          tensor<int16_t>({-32768}),
          tensor<uint16_t>({65535}),
          tensor<uint32_t>({UINT32_MAX}),
          tensor<uint64_t>({UINT64_MAX}),
          scalar(0.1, float16)};
}

}  // namespace

TEST_CASE("NPY files keep every dtype and shape") {
  for (const Tensor& tensor : every_dtype()) CHECK_SAME(read_as_npy(written(tensor)), tensor);
  CHECK(written(ones({2})).size() == 128 + 8);
  CHECK_SAME(read_as_npy(file_of("'>i2'", "(2L, 2L)", "\0\1\0\2\0\3\xFF\xFE"s, "True")),
             tensor({1, 3, 2, -2}, {2, 2}).to(int16));
}

TEST_CASE("damaged NPY files are refused with the cause") {
  CHECK_ERROR("not an NPY file", read_as_npy("a,b\n1,2\n"));
  CHECK_ERROR(".npz", read_as_npy("PK\x03\x04"));
  CHECK_ERROR("version 4.0", read_as_npy("\x93NUMPY\4\0"s));
  CHECK_ERROR("header of 4294967295 bytes", read_as_npy("\x93NUMPY\2\0\xFF\xFF\xFF\xFF"s));
  CHECK_ERROR("pickled", read_as_npy(file_of("'|O'", "(1,)", "")));
  CHECK_ERROR("'<c8'", read_as_npy(file_of("'<c8'", "(1,)", "")));
  CHECK_ERROR("records", read_as_npy(file_of("[('a', '<f4')]", "(1,)", "")));
  CHECK_ERROR("expected a size", read_as_npy(file_of("'|u1'", "(-1,)", "")));
  CHECK_ERROR("expected True or False", read_as_npy(file_of("'|u1'", "(1,)", "a", "0")));
  CHECK_ERROR("repeated key 'shape'", read_as_npy(file_of("'|u1'", "(1,), 'shape': ()", "a")));
  CHECK_ERROR("9 axes", read_as_npy(file_of("'|u1'", "(1,1,1,1,1,1,1,1,1)", "a")));
  CHECK_ERROR("exceed", read_as_npy(file_of("'|u1'", "(4294967296, 4294967296)", "")));
  CHECK_ERROR("ends after 1 of the 99999999999 bytes", read_as_npy(file_of("'|u1'", "(99999999999,)", "a")));
  CHECK_ERROR("goes on after", read_as_npy(file_of("'|u1'", "(1,)", "ab")));
  const std::string whole = written(ones({2}));
  for (size_t length = 0; length < whole.size(); length += 3)
    CHECK_ERROR("the file ends", read_as_npy(whole.substr(0, length)));
}

JUDGED_CASE("NumPy reads what is written") {
  for (const Tensor& tensor : every_dtype()) {
    claim(TorchClaim{"NPY, written " + to_string(tensor.dtype()),
                     "import io, numpy\ntorch.from_numpy(numpy.load(io.BytesIO(file.numpy().tobytes())))",
                     {{"file", tensor_of_bytes(written(tensor))}},
                     {tensor},
                     {},
                     0});
  }
}

JUDGED_CASE("files from NumPy read as in NumPy, in each type, order and byte order") {
  // The claim first shows that each file has the very bytes that NumPy writes.
  TorchClaim read_back{"NPY, read", R"(
import io, numpy
arrays = []
for name, file in sorted((name, file) for name, file in state.items()):
    original = file.numpy().tobytes()
    array, again = numpy.load(io.BytesIO(original)), io.BytesIO()
    numpy.lib.format.write_array(again, array, version=(original[6], 0))
    assert again.getvalue() == original, name
    arrays.append(torch.from_numpy(array.astype(array.dtype.newbyteorder("="))))
arrays)"};
  read_back.tolerance = 0;
  const Generator generator(1);
  for (const std::string type : {"<f2", "<f4", "<i2", "<i8", "<u4", ">f2", ">f4", ">f8", ">i4", ">u2", ">u8", "|i1"}) {
    for (const bool fortran : {false, true}) {
      const auto bytes = randint(0, 256, {24 * (type[2] - '0')}, {generator}).to_vector<uint8_t>();
      const std::string file = file_of("'" + type + "'", "(2, 3, 4)", {bytes.begin(), bytes.end()},
                                       fortran ? "True" : "False", fortran ? 2 : 1);
      read_back.state[type + (fortran ? " Fortran" : " C")] = tensor_of_bytes(file);
      read_back.expected.push_back(read_as_npy(file));
    }
  }
  claim(read_back);
}

TEST_CASE("to_npy_bytes gives the file's bytes") {
  const TempFolder folder;
  const Tensor turned = arange(6).reshape({2, 3}).t();
  data::write_npy(folder / "file", turned);
  CHECK(data::to_npy_bytes(turned) == read_bytes(folder / "file"));
  CHECK_ERROR("undefined", data::to_npy_bytes(Tensor()));
}
