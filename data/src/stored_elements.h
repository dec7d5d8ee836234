#pragma once

#include <gradcast/tensor.h>

#include "data/input_file.h"

// The raw elements of a tensor, as NPY and safetensors files hold them.
namespace gradcast::detail {

enum class StoredType : uint8_t { Bool, U8, I8, U16, I16, U32, I32, U64, I64, F16, BF16, F32, F64 };

struct StoredTensor {
  std::string description;  ///< For messages, such as "tensor 'weight'".
  StoredType type = StoredType::F32;
  std::vector<uint64_t> sizes{};
  bool big_endian = false;
};

StoredType stored_type_of(DType dtype);

/// How many bytes the elements take. Fails if no tensor can have these sizes.
uint64_t stored_bytes(const InputFile& file, const StoredTensor& stored);

/// Reads row-major elements in their own type; bfloat16 becomes float32.
Tensor read_stored(InputFile& file, const StoredTensor& stored);

/// The memory of a tensor made by `host_copy`: row-major and little-endian.
std::string_view bytes_of(const Tensor& on_host);

}  // namespace gradcast::detail
