protobuf = dependency('protobuf', include_type: 'system')

onnx_proto_file = get_option('onnx_proto')
if not import('fs').is_file(onnx_proto_file)
  error('@0@ is missing: install libonnx-dev, or set -Donnx_proto to a copy of onnx.proto'.format(onnx_proto_file))
endif

# Under a package and file name of their own, the messages can share a program with libonnx or ONNX Runtime. The full
# runtime is needed for JSON.
private_proto = custom_target(
  input: onnx_proto_file,
  output: 'gradcast_onnx.proto',
  command: [find_program('sed'), '-e', 's/^package onnx;/package gradcast_onnx;/', '-e', '/LITE_RUNTIME/d', '@INPUT@'],
  capture: true,
)
generated = custom_target(
  input: private_proto,
  output: ['gradcast_onnx.pb.cc', 'gradcast_onnx.pb.h'],
  command: [find_program('protoc'), '--proto_path=@OUTDIR@', '--cpp_out=@OUTDIR@', '@INPUT@'],
)

layers += static_library('gradcast_onnx_proto', generated, dependencies: protobuf, override_options: ['warning_level=0'])
onnx_proto = declare_dependency(sources: generated[1], include_directories: '.', dependencies: protobuf)
external_deps += protobuf
