// gradcast, ONNX Runtime and libonnx_proto in one program, each reading the same file.
#include <onnx/onnx_pb.h>
#include <onnxruntime_cxx_api.h>

#include <array>
#include <cmath>
#include <fstream>

#include "train_and_export.h"

int main() {
  train_and_export();

  onnx::ModelProto model;
  std::ifstream file("xor.onnx", std::ios::binary);
  expect(model.ParseFromIstream(&file) && model.producer_name() == "gradcast", "libonnx_proto reads the file");
  const char* input = model.graph().input(0).name().c_str();
  const char* output = model.graph().output(0).name().c_str();

  const Ort::Env environment;
  Ort::Session session(environment, "xor.onnx", Ort::SessionOptions());
  std::array<float, 4> points{0, 1, 1, 1};
  const std::array<int64_t, 2> shape{2, 2};
  const auto memory = Ort::MemoryInfo::CreateCpu(OrtDeviceAllocator, OrtMemTypeDefault);
  const auto value = Ort::Value::CreateTensor(memory, points.data(), points.size(), shape.data(), shape.size());
  const auto results = session.Run(Ort::RunOptions(), &input, &value, 1, &output, 1);
  const auto* found = results[0].GetTensorData<float>();
  expect(std::abs(found[0] - 1) < 0.05F && std::abs(found[1]) < 0.05F, "ONNX Runtime computes XOR");
}
