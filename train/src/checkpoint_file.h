#pragma once

#include <gradcast/data/safetensors.h>
#include <gradcast/nn/module.h>

// The layout of a checkpoint inside a safetensors file. docs/training.md describes it.
namespace gradcast::detail {

struct CheckpointFile {
  std::map<std::string, StateDict> parts;
  Tensor generator;
};

bool is_checkpoint(const data::TensorFile& file);
void write_checkpoint_file(const std::filesystem::path& path, const CheckpointFile& checkpoint);
CheckpointFile read_checkpoint_file(const std::filesystem::path& path);

}  // namespace gradcast::detail
