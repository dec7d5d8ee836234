# Under a package name of their own, the messages can share a program with libonnx or ONNX Runtime.
s/^package onnx;/package gradcast_onnx;/

# Messages of the full runtime register themselves, and protobuf aborts when a second plugin brings them again.
/^option optimize_for/d
/^package /a\
option optimize_for = LITE_RUNTIME;

# The fields of newer_fields.h, so that they are unknown ones with any version of ONNX.
/ (overload = (8|13)|attribute_proto = 11|metadata_props = (4|9|16));/d
