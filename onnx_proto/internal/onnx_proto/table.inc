// Written by scripts/generate_messages.py from ONNX's onnx.proto (Apache-2.0). Do not edit.

#define GC_ONNX_MESSAGES(MESSAGE) \
  MESSAGE(AttributeProto) \
  MESSAGE(DeviceConfigurationProto) \
  MESSAGE(FunctionProto) \
  MESSAGE(GraphProto) \
  MESSAGE(IntIntListEntryProto) \
  MESSAGE(ModelProto) \
  MESSAGE(NodeDeviceConfigurationProto) \
  MESSAGE(NodeProto) \
  MESSAGE(OperatorSetIdProto) \
  MESSAGE(ShardedDimProto) \
  MESSAGE(ShardingSpecProto) \
  MESSAGE(SimpleShardedDimProto) \
  MESSAGE(SparseTensorProto) \
  MESSAGE(StringStringEntryProto) \
  MESSAGE(TensorAnnotation) \
  MESSAGE(TensorProto) \
  MESSAGE(TensorProto_Segment) \
  MESSAGE(TensorShapeProto) \
  MESSAGE(TensorShapeProto_Dimension) \
  MESSAGE(TrainingInfoProto) \
  MESSAGE(TypeProto) \
  MESSAGE(TypeProto_Map) \
  MESSAGE(TypeProto_Opaque) \
  MESSAGE(TypeProto_Optional) \
  MESSAGE(TypeProto_Sequence) \
  MESSAGE(TypeProto_SparseTensor) \
  MESSAGE(TypeProto_Tensor) \
  MESSAGE(ValueInfoProto)

#define GC_ONNX_ENUMS(ENUM) \
  ENUM(AttributeType) \
  ENUM(DataType) \
  ENUM(DataLocation)

#define GC_ONNX_AttributeType(VALUE) \
  VALUE(UNDEFINED, 0) \
  VALUE(FLOAT, 1) \
  VALUE(INT, 2) \
  VALUE(STRING, 3) \
  VALUE(TENSOR, 4) \
  VALUE(GRAPH, 5) \
  VALUE(SPARSE_TENSOR, 11) \
  VALUE(TYPE_PROTO, 13) \
  VALUE(FLOATS, 6) \
  VALUE(INTS, 7) \
  VALUE(STRINGS, 8) \
  VALUE(TENSORS, 9) \
  VALUE(GRAPHS, 10) \
  VALUE(SPARSE_TENSORS, 12) \
  VALUE(TYPE_PROTOS, 14)

#define GC_ONNX_DataType(VALUE) \
  VALUE(UNDEFINED, 0) \
  VALUE(FLOAT, 1) \
  VALUE(UINT8, 2) \
  VALUE(INT8, 3) \
  VALUE(UINT16, 4) \
  VALUE(INT16, 5) \
  VALUE(INT32, 6) \
  VALUE(INT64, 7) \
  VALUE(STRING, 8) \
  VALUE(BOOL, 9) \
  VALUE(FLOAT16, 10) \
  VALUE(DOUBLE, 11) \
  VALUE(UINT32, 12) \
  VALUE(UINT64, 13) \
  VALUE(COMPLEX64, 14) \
  VALUE(COMPLEX128, 15) \
  VALUE(BFLOAT16, 16) \
  VALUE(FLOAT8E4M3FN, 17) \
  VALUE(FLOAT8E4M3FNUZ, 18) \
  VALUE(FLOAT8E5M2, 19) \
  VALUE(FLOAT8E5M2FNUZ, 20) \
  VALUE(UINT4, 21) \
  VALUE(INT4, 22) \
  VALUE(FLOAT4E2M1, 23) \
  VALUE(FLOAT8E8M0, 24) \
  VALUE(UINT2, 25) \
  VALUE(INT2, 26)

#define GC_ONNX_DataLocation(VALUE) \
  VALUE(DEFAULT, 0) \
  VALUE(EXTERNAL, 1)

#define GC_ONNX_AttributeProto(NESTED, ENUM, FIELD) \
  ENUM(AttributeType) \
  FIELD(Single, String, name, 1, "name", kNameFieldNumber) \
  FIELD(Single, Float, f, 2, "f", kFFieldNumber) \
  FIELD(Single, Int64, i, 3, "i", kIFieldNumber) \
  FIELD(Single, Bytes, s, 4, "s", kSFieldNumber) \
  FIELD(Single, TensorProto, t, 5, "t", kTFieldNumber) \
  FIELD(Single, GraphProto, g, 6, "g", kGFieldNumber) \
  FIELD(List, Float, floats, 7, "floats", kFloatsFieldNumber) \
  FIELD(List, Int64, ints, 8, "ints", kIntsFieldNumber) \
  FIELD(List, Bytes, strings, 9, "strings", kStringsFieldNumber) \
  FIELD(List, TensorProto, tensors, 10, "tensors", kTensorsFieldNumber) \
  FIELD(List, GraphProto, graphs, 11, "graphs", kGraphsFieldNumber) \
  FIELD(Single, String, doc_string, 13, "docString", kDocStringFieldNumber) \
  FIELD(Single, TypeProto, tp, 14, "tp", kTpFieldNumber) \
  FIELD(List, TypeProto, type_protos, 15, "typeProtos", kTypeProtosFieldNumber) \
  FIELD(Single, AttributeType, type, 20, "type", kTypeFieldNumber) \
  FIELD(Single, String, ref_attr_name, 21, "refAttrName", kRefAttrNameFieldNumber) \
  FIELD(Single, SparseTensorProto, sparse_tensor, 22, "sparseTensor", kSparseTensorFieldNumber) \
  FIELD(List, SparseTensorProto, sparse_tensors, 23, "sparseTensors", kSparseTensorsFieldNumber)

#define GC_ONNX_DeviceConfigurationProto(NESTED, ENUM, FIELD) \
  FIELD(Single, String, name, 1, "name", kNameFieldNumber) \
  FIELD(Single, Int32, num_devices, 2, "numDevices", kNumDevicesFieldNumber) \
  FIELD(List, String, device, 3, "device", kDeviceFieldNumber)

#define GC_ONNX_FunctionProto(NESTED, ENUM, FIELD) \
  FIELD(Single, String, name, 1, "name", kNameFieldNumber) \
  FIELD(List, String, input, 4, "input", kInputFieldNumber) \
  FIELD(List, String, output, 5, "output", kOutputFieldNumber) \
  FIELD(List, String, attribute, 6, "attribute", kAttributeFieldNumber) \
  FIELD(List, NodeProto, node, 7, "node", kNodeFieldNumber) \
  FIELD(Single, String, doc_string, 8, "docString", kDocStringFieldNumber) \
  FIELD(List, OperatorSetIdProto, opset_import, 9, "opsetImport", kOpsetImportFieldNumber) \
  FIELD(Single, String, domain, 10, "domain", kDomainFieldNumber) \
  FIELD(List, AttributeProto, attribute_proto, 11, "attributeProto", kAttributeProtoFieldNumber) \
  FIELD(List, ValueInfoProto, value_info, 12, "valueInfo", kValueInfoFieldNumber) \
  FIELD(Single, String, overload, 13, "overload", kOverloadFieldNumber) \
  FIELD(List, StringStringEntryProto, metadata_props, 14, "metadataProps", kMetadataPropsFieldNumber)

#define GC_ONNX_GraphProto(NESTED, ENUM, FIELD) \
  FIELD(List, NodeProto, node, 1, "node", kNodeFieldNumber) \
  FIELD(Single, String, name, 2, "name", kNameFieldNumber) \
  FIELD(List, TensorProto, initializer, 5, "initializer", kInitializerFieldNumber) \
  FIELD(Single, String, doc_string, 10, "docString", kDocStringFieldNumber) \
  FIELD(List, ValueInfoProto, input, 11, "input", kInputFieldNumber) \
  FIELD(List, ValueInfoProto, output, 12, "output", kOutputFieldNumber) \
  FIELD(List, ValueInfoProto, value_info, 13, "valueInfo", kValueInfoFieldNumber) \
  FIELD(List, TensorAnnotation, quantization_annotation, 14, "quantizationAnnotation", kQuantizationAnnotationFieldNumber) \
  FIELD(List, SparseTensorProto, sparse_initializer, 15, "sparseInitializer", kSparseInitializerFieldNumber) \
  FIELD(List, StringStringEntryProto, metadata_props, 16, "metadataProps", kMetadataPropsFieldNumber)

#define GC_ONNX_IntIntListEntryProto(NESTED, ENUM, FIELD) \
  FIELD(Single, Int64, key, 1, "key", kKeyFieldNumber) \
  FIELD(List, Int64, value, 2, "value", kValueFieldNumber)

#define GC_ONNX_ModelProto(NESTED, ENUM, FIELD) \
  FIELD(Single, Int64, ir_version, 1, "irVersion", kIrVersionFieldNumber) \
  FIELD(Single, String, producer_name, 2, "producerName", kProducerNameFieldNumber) \
  FIELD(Single, String, producer_version, 3, "producerVersion", kProducerVersionFieldNumber) \
  FIELD(Single, String, domain, 4, "domain", kDomainFieldNumber) \
  FIELD(Single, Int64, model_version, 5, "modelVersion", kModelVersionFieldNumber) \
  FIELD(Single, String, doc_string, 6, "docString", kDocStringFieldNumber) \
  FIELD(Single, GraphProto, graph, 7, "graph", kGraphFieldNumber) \
  FIELD(List, OperatorSetIdProto, opset_import, 8, "opsetImport", kOpsetImportFieldNumber) \
  FIELD(List, StringStringEntryProto, metadata_props, 14, "metadataProps", kMetadataPropsFieldNumber) \
  FIELD(List, TrainingInfoProto, training_info, 20, "trainingInfo", kTrainingInfoFieldNumber) \
  FIELD(List, FunctionProto, functions, 25, "functions", kFunctionsFieldNumber) \
  FIELD(List, DeviceConfigurationProto, configuration, 26, "configuration", kConfigurationFieldNumber)

#define GC_ONNX_NodeDeviceConfigurationProto(NESTED, ENUM, FIELD) \
  FIELD(Single, String, configuration_id, 1, "configurationId", kConfigurationIdFieldNumber) \
  FIELD(List, ShardingSpecProto, sharding_spec, 2, "shardingSpec", kShardingSpecFieldNumber) \
  FIELD(Single, Int32, pipeline_stage, 3, "pipelineStage", kPipelineStageFieldNumber)

#define GC_ONNX_NodeProto(NESTED, ENUM, FIELD) \
  FIELD(List, String, input, 1, "input", kInputFieldNumber) \
  FIELD(List, String, output, 2, "output", kOutputFieldNumber) \
  FIELD(Single, String, name, 3, "name", kNameFieldNumber) \
  FIELD(Single, String, op_type, 4, "opType", kOpTypeFieldNumber) \
  FIELD(List, AttributeProto, attribute, 5, "attribute", kAttributeFieldNumber) \
  FIELD(Single, String, doc_string, 6, "docString", kDocStringFieldNumber) \
  FIELD(Single, String, domain, 7, "domain", kDomainFieldNumber) \
  FIELD(Single, String, overload, 8, "overload", kOverloadFieldNumber) \
  FIELD(List, StringStringEntryProto, metadata_props, 9, "metadataProps", kMetadataPropsFieldNumber) \
  FIELD(List, NodeDeviceConfigurationProto, device_configurations, 10, "deviceConfigurations", kDeviceConfigurationsFieldNumber)

#define GC_ONNX_OperatorSetIdProto(NESTED, ENUM, FIELD) \
  FIELD(Single, String, domain, 1, "domain", kDomainFieldNumber) \
  FIELD(Single, Int64, version, 2, "version", kVersionFieldNumber)

#define GC_ONNX_ShardedDimProto(NESTED, ENUM, FIELD) \
  FIELD(Single, Int64, axis, 1, "axis", kAxisFieldNumber) \
  FIELD(List, SimpleShardedDimProto, simple_sharding, 2, "simpleSharding", kSimpleShardingFieldNumber)

#define GC_ONNX_ShardingSpecProto(NESTED, ENUM, FIELD) \
  FIELD(Single, String, tensor_name, 1, "tensorName", kTensorNameFieldNumber) \
  FIELD(List, Int64, device, 2, "device", kDeviceFieldNumber) \
  FIELD(List, IntIntListEntryProto, index_to_device_group_map, 3, "indexToDeviceGroupMap", kIndexToDeviceGroupMapFieldNumber) \
  FIELD(List, ShardedDimProto, sharded_dim, 4, "shardedDim", kShardedDimFieldNumber)

#define GC_ONNX_SimpleShardedDimProto(NESTED, ENUM, FIELD) \
  FIELD(Alternative, Int64, dim_value, 1, "dimValue", kDimValueFieldNumber) \
  FIELD(Alternative, String, dim_param, 2, "dimParam", kDimParamFieldNumber) \
  FIELD(Single, Int64, num_shards, 3, "numShards", kNumShardsFieldNumber)

#define GC_ONNX_SparseTensorProto(NESTED, ENUM, FIELD) \
  FIELD(Single, TensorProto, values, 1, "values", kValuesFieldNumber) \
  FIELD(Single, TensorProto, indices, 2, "indices", kIndicesFieldNumber) \
  FIELD(List, Int64, dims, 3, "dims", kDimsFieldNumber)

#define GC_ONNX_StringStringEntryProto(NESTED, ENUM, FIELD) \
  FIELD(Single, String, key, 1, "key", kKeyFieldNumber) \
  FIELD(Single, String, value, 2, "value", kValueFieldNumber)

#define GC_ONNX_TensorAnnotation(NESTED, ENUM, FIELD) \
  FIELD(Single, String, tensor_name, 1, "tensorName", kTensorNameFieldNumber) \
  FIELD(List, StringStringEntryProto, quant_parameter_tensor_names, 2, "quantParameterTensorNames", kQuantParameterTensorNamesFieldNumber)

#define GC_ONNX_TensorProto(NESTED, ENUM, FIELD) \
  NESTED(Segment, TensorProto_Segment) \
  ENUM(DataType) \
  ENUM(DataLocation) \
  FIELD(List, Int64, dims, 1, "dims", kDimsFieldNumber) \
  FIELD(Single, Int32, data_type, 2, "dataType", kDataTypeFieldNumber) \
  FIELD(Single, TensorProto_Segment, segment, 3, "segment", kSegmentFieldNumber) \
  FIELD(Packed, Float, float_data, 4, "floatData", kFloatDataFieldNumber) \
  FIELD(Packed, Int32, int32_data, 5, "int32Data", kInt32DataFieldNumber) \
  FIELD(List, Bytes, string_data, 6, "stringData", kStringDataFieldNumber) \
  FIELD(Packed, Int64, int64_data, 7, "int64Data", kInt64DataFieldNumber) \
  FIELD(Single, String, name, 8, "name", kNameFieldNumber) \
  FIELD(Single, Bytes, raw_data, 9, "rawData", kRawDataFieldNumber) \
  FIELD(Packed, Double, double_data, 10, "doubleData", kDoubleDataFieldNumber) \
  FIELD(Packed, UInt64, uint64_data, 11, "uint64Data", kUint64DataFieldNumber) \
  FIELD(Single, String, doc_string, 12, "docString", kDocStringFieldNumber) \
  FIELD(List, StringStringEntryProto, external_data, 13, "externalData", kExternalDataFieldNumber) \
  FIELD(Single, DataLocation, data_location, 14, "dataLocation", kDataLocationFieldNumber) \
  FIELD(List, StringStringEntryProto, metadata_props, 16, "metadataProps", kMetadataPropsFieldNumber)

#define GC_ONNX_TensorProto_Segment(NESTED, ENUM, FIELD) \
  FIELD(Single, Int64, begin, 1, "begin", kBeginFieldNumber) \
  FIELD(Single, Int64, end, 2, "end", kEndFieldNumber)

#define GC_ONNX_TensorShapeProto(NESTED, ENUM, FIELD) \
  NESTED(Dimension, TensorShapeProto_Dimension) \
  FIELD(List, TensorShapeProto_Dimension, dim, 1, "dim", kDimFieldNumber)

#define GC_ONNX_TensorShapeProto_Dimension(NESTED, ENUM, FIELD) \
  FIELD(Alternative, Int64, dim_value, 1, "dimValue", kDimValueFieldNumber) \
  FIELD(Alternative, String, dim_param, 2, "dimParam", kDimParamFieldNumber) \
  FIELD(Single, String, denotation, 3, "denotation", kDenotationFieldNumber)

#define GC_ONNX_TrainingInfoProto(NESTED, ENUM, FIELD) \
  FIELD(Single, GraphProto, initialization, 1, "initialization", kInitializationFieldNumber) \
  FIELD(Single, GraphProto, algorithm, 2, "algorithm", kAlgorithmFieldNumber) \
  FIELD(List, StringStringEntryProto, initialization_binding, 3, "initializationBinding", kInitializationBindingFieldNumber) \
  FIELD(List, StringStringEntryProto, update_binding, 4, "updateBinding", kUpdateBindingFieldNumber)

#define GC_ONNX_TypeProto(NESTED, ENUM, FIELD) \
  NESTED(Tensor, TypeProto_Tensor) \
  NESTED(Sequence, TypeProto_Sequence) \
  NESTED(Map, TypeProto_Map) \
  NESTED(Optional, TypeProto_Optional) \
  NESTED(SparseTensor, TypeProto_SparseTensor) \
  NESTED(Opaque, TypeProto_Opaque) \
  FIELD(Alternative, TypeProto_Tensor, tensor_type, 1, "tensorType", kTensorTypeFieldNumber) \
  FIELD(Alternative, TypeProto_Sequence, sequence_type, 4, "sequenceType", kSequenceTypeFieldNumber) \
  FIELD(Alternative, TypeProto_Map, map_type, 5, "mapType", kMapTypeFieldNumber) \
  FIELD(Single, String, denotation, 6, "denotation", kDenotationFieldNumber) \
  FIELD(Alternative, TypeProto_Opaque, opaque_type, 7, "opaqueType", kOpaqueTypeFieldNumber) \
  FIELD(Alternative, TypeProto_SparseTensor, sparse_tensor_type, 8, "sparseTensorType", kSparseTensorTypeFieldNumber) \
  FIELD(Alternative, TypeProto_Optional, optional_type, 9, "optionalType", kOptionalTypeFieldNumber)

#define GC_ONNX_TypeProto_Map(NESTED, ENUM, FIELD) \
  FIELD(Single, Int32, key_type, 1, "keyType", kKeyTypeFieldNumber) \
  FIELD(Single, TypeProto, value_type, 2, "valueType", kValueTypeFieldNumber)

#define GC_ONNX_TypeProto_Opaque(NESTED, ENUM, FIELD) \
  FIELD(Single, String, domain, 1, "domain", kDomainFieldNumber) \
  FIELD(Single, String, name, 2, "name", kNameFieldNumber)

#define GC_ONNX_TypeProto_Optional(NESTED, ENUM, FIELD) \
  FIELD(Single, TypeProto, elem_type, 1, "elemType", kElemTypeFieldNumber)

#define GC_ONNX_TypeProto_Sequence(NESTED, ENUM, FIELD) \
  FIELD(Single, TypeProto, elem_type, 1, "elemType", kElemTypeFieldNumber)

#define GC_ONNX_TypeProto_SparseTensor(NESTED, ENUM, FIELD) \
  FIELD(Single, Int32, elem_type, 1, "elemType", kElemTypeFieldNumber) \
  FIELD(Single, TensorShapeProto, shape, 2, "shape", kShapeFieldNumber)

#define GC_ONNX_TypeProto_Tensor(NESTED, ENUM, FIELD) \
  FIELD(Single, Int32, elem_type, 1, "elemType", kElemTypeFieldNumber) \
  FIELD(Single, TensorShapeProto, shape, 2, "shape", kShapeFieldNumber)

#define GC_ONNX_ValueInfoProto(NESTED, ENUM, FIELD) \
  FIELD(Single, String, name, 1, "name", kNameFieldNumber) \
  FIELD(Single, TypeProto, type, 2, "type", kTypeFieldNumber) \
  FIELD(Single, String, doc_string, 3, "docString", kDocStringFieldNumber) \
  FIELD(List, StringStringEntryProto, metadata_props, 4, "metadataProps", kMetadataPropsFieldNumber)
