// Written by scripts/generate_schemas.py from ONNX's operator definitions (Apache-2.0). Do not edit.
static_assert(min_opset == 13 && max_opset == 23);
static_assert(most_type_variables >= 5);
constexpr std::string_view type_names[] = {"undefined", "float", "uint8", "int8", "uint16", "int16", "int32", "int64", "string", "bool", "float16", "double", "uint32", "uint64", "complex64", "complex128", "bfloat16", "float8e4m3fn", "float8e4m3fnuz", "float8e5m2", "float8e5m2fnuz", "uint4", "int4", "float4e2m1", "float8e8m0", "uint2", "int2"};
constexpr ParameterSchema p0[] = {{"X", Single, 0, 0x13cfe}};
constexpr ParameterSchema p1[] = {{"Y", Single, 0, 0x13cfe}};
constexpr ParameterSchema p2[] = {{"input", Single, 0, 0xc02}};
constexpr ParameterSchema p3[] = {{"output", Single, 0, 0xc02}};
constexpr ParameterSchema p4[] = {{"input", Single, 0, 0x10c02}};
constexpr ParameterSchema p5[] = {{"output", Single, 0, 0x10c02}};
constexpr ParameterSchema p6[] = {{"A", Single, 0, 0x13cc2}, {"B", Single, 0, 0x13cc2}};
constexpr ParameterSchema p7[] = {{"C", Single, 0, 0x13cc2}};
constexpr ParameterSchema p8[] = {{"A", Single, 0, 0x13cfe}, {"B", Single, 0, 0x13cfe}};
constexpr ParameterSchema p9[] = {{"C", Single, 0, 0x13cfe}};
constexpr ParameterSchema p10[] = {{"theta", Single, 0, 0x10c02}, {"size", Single, 1, 0x80}};
constexpr ParameterSchema p11[] = {{"grid", Single, 0, 0x10c02}};
constexpr ParameterSchema p12[] = {{"A", Single, 0, 0x200}, {"B", Single, 0, 0x200}};
constexpr ParameterSchema p13[] = {{"C", Single, 1, 0x200}};
constexpr ParameterSchema p14[] = {{"data", Single, 0, 0x13cfe}};
constexpr ParameterSchema p15[] = {{"reduced", Single, 1, 0x80}};
constexpr ParameterSchema p16[] = {{"Q", Single, 0, 0x10c02}, {"K", Single, 0, 0x10c02}, {"V", Single, 1, 0x10c02}, {"attn_mask", Optional, 2, 0x13efe}, {"past_key", Optional, 0, 0x10c02}, {"past_value", Optional, 1, 0x10c02}};
constexpr ParameterSchema p17[] = {{"Y", Single, 0, 0x10c02}, {"present_key", Optional, 0, 0x10c02}, {"present_value", Optional, 1, 0x10c02}, {"qk_matmul_output", Optional, 0, 0x10c02}};
constexpr ParameterSchema p18[] = {{"X", Single, 0, 0xc02}};
constexpr ParameterSchema p19[] = {{"Y", Single, 0, 0xc02}};
constexpr ParameterSchema p20[] = {{"X", Single, 0, 0x10c02}};
constexpr ParameterSchema p21[] = {{"Y", Single, 0, 0x10c02}};
constexpr ParameterSchema p22[] = {{"X", Single, 0, 0xc02}, {"scale", Single, 0, 0xc02}, {"B", Single, 0, 0xc02}, {"mean", Single, 0, 0xc02}, {"var", Single, 0, 0xc02}};
constexpr ParameterSchema p23[] = {{"Y", Single, 0, 0xc02}, {"mean", Optional, 0, 0xc02}, {"var", Optional, 0, 0xc02}, {"saved_mean", Optional, 0, 0xc02}, {"saved_var", Optional, 0, 0xc02}};
constexpr ParameterSchema p24[] = {{"X", Single, 0, 0x10c02}, {"scale", Single, 0, 0x10c02}, {"B", Single, 0, 0x10c02}, {"input_mean", Single, 1, 0x10c02}, {"input_var", Single, 1, 0x10c02}};
constexpr ParameterSchema p25[] = {{"Y", Single, 0, 0x10c02}, {"running_mean", Optional, 1, 0x10c02}, {"running_var", Optional, 1, 0x10c02}};
constexpr ParameterSchema p26[] = {{"X", Single, 0, 0x10c02}, {"scale", Single, 1, 0x10c02}, {"B", Single, 1, 0x10c02}, {"input_mean", Single, 2, 0x10c02}, {"input_var", Single, 2, 0x10c02}};
constexpr ParameterSchema p27[] = {{"Y", Single, 0, 0x10c02}, {"running_mean", Optional, 2, 0x10c02}, {"running_var", Optional, 2, 0x10c02}};
constexpr ParameterSchema p28[] = {{"output", Single, 1, 0x13efe}};
constexpr ParameterSchema p29[] = {{"X", Single, 0, 0x3014}, {"Y", Single, 0, 0x3014}};
constexpr ParameterSchema p30[] = {{"Z", Single, 0, 0x3014}};
constexpr ParameterSchema p31[] = {{"A", Single, 0, 0x30fc}, {"B", Single, 0, 0x30fc}};
constexpr ParameterSchema p32[] = {{"C", Single, 0, 0x30fc}};
constexpr ParameterSchema p33[] = {{"X", Single, 0, 0x30fc}};
constexpr ParameterSchema p34[] = {{"Y", Single, 0, 0x30fc}};
constexpr ParameterSchema p35[] = {{"size", Single, 0, 0xc0}};
constexpr ParameterSchema p36[] = {{"output", Single, 1, 0x13cfe}};
constexpr ParameterSchema p37[] = {{"input", Single, 0, 0x13ffe}};
constexpr ParameterSchema p38[] = {{"output", Single, 1, 0x13ffe}};
constexpr ParameterSchema p39[] = {{"input", Single, 0, 0x1f3ffe}};
constexpr ParameterSchema p40[] = {{"output", Single, 1, 0x1f3ffe}};
constexpr ParameterSchema p41[] = {{"input", Single, 0, 0x7f3ffe}};
constexpr ParameterSchema p42[] = {{"output", Single, 1, 0x7f3ffe}};
constexpr ParameterSchema p43[] = {{"input", Single, 0, 0xff3ffe}};
constexpr ParameterSchema p44[] = {{"output", Single, 1, 0xff3ffe}};
constexpr ParameterSchema p45[] = {{"input", Single, 0, 0x13ffe}, {"target_type", Single, 1, 0x13ffe}};
constexpr ParameterSchema p46[] = {{"input", Single, 0, 0x1f3ffe}, {"target_type", Single, 1, 0x1f3ffe}};
constexpr ParameterSchema p47[] = {{"input", Single, 0, 0x7f3ffe}, {"target_type", Single, 1, 0x7f3ffe}};
constexpr ParameterSchema p48[] = {{"input", Single, 0, 0xff3ffe}, {"target_type", Single, 1, 0xff3ffe}};
constexpr ParameterSchema p49[] = {{"X", Single, 0, 0x2}};
constexpr ParameterSchema p50[] = {{"Y", Single, 0, 0x2}};
constexpr ParameterSchema p51[] = {{"input_data", Single, 0, 0x1fffe}, {"shape", Single, 1, 0xc0}};
constexpr ParameterSchema p52[] = {{"output_data", Single, 0, 0x1fffe}};
constexpr ParameterSchema p53[] = {{"input", Single, 0, 0x13cfe}, {"min", Optional, 0, 0x13cfe}, {"max", Optional, 0, 0x13cfe}};
constexpr ParameterSchema p54[] = {{"output", Single, 0, 0x13cfe}};
constexpr ParameterSchema p55[] = {{"input", Single, 0, 0x1fffe}, {"image_shape", Single, 1, 0x80}, {"block_shape", Single, 1, 0x80}};
constexpr ParameterSchema p56[] = {{"output", Single, 0, 0x1fffe}};
constexpr ParameterSchema p57[] = {{"input", Single, 0, 0xfffe}, {"condition", Single, 1, 0x200}};
constexpr ParameterSchema p58[] = {{"output", Single, 0, 0xfffe}};
constexpr ParameterSchema p59[] = {{"inputs", Variadic, 0, 0x1fffe}};
constexpr ParameterSchema p60[] = {{"concat_result", Single, 0, 0x1fffe}};
constexpr ParameterSchema p61[] = {{"output", Single, 0, 0x1ffffe}};
constexpr ParameterSchema p62[] = {{"output", Single, 0, 0x7ffffe}};
constexpr ParameterSchema p63[] = {{"output", Single, 0, 0xfffffe}};
constexpr ParameterSchema p64[] = {{"input", Single, 0, 0x80}};
constexpr ParameterSchema p65[] = {{"output", Single, 1, 0x3efe}};
constexpr ParameterSchema p66[] = {{"output", Single, 1, 0x1f3efe}};
constexpr ParameterSchema p67[] = {{"output", Single, 1, 0x7f3efe}};
constexpr ParameterSchema p68[] = {{"output", Single, 1, 0xff3efe}};
constexpr ParameterSchema p69[] = {{"X", Single, 0, 0xc02}, {"W", Single, 0, 0xc02}, {"B", Optional, 0, 0xc02}};
constexpr ParameterSchema p70[] = {{"X", Single, 0, 0x10c02}, {"W", Single, 0, 0x10c02}, {"B", Optional, 0, 0x10c02}};
constexpr ParameterSchema p71[] = {{"x", Single, 0, 0xc}, {"w", Single, 1, 0xc}, {"x_zero_point", Optional, 0, 0xc}, {"w_zero_point", Optional, 1, 0xc}};
constexpr ParameterSchema p72[] = {{"y", Single, 2, 0x40}};
constexpr ParameterSchema p73[] = {{"x", Single, 0, 0x38c2}, {"axis", Single, 1, 0xc0}};
constexpr ParameterSchema p74[] = {{"y", Single, 0, 0x38c2}};
constexpr ParameterSchema p75[] = {{"x", Single, 0, 0x13cc2}, {"axis", Single, 1, 0xc0}};
constexpr ParameterSchema p76[] = {{"y", Single, 0, 0x13cc2}};
constexpr ParameterSchema p77[] = {{"input", Single, 0, 0x10c02}, {"dft_length", Optional, 1, 0xc0}};
constexpr ParameterSchema p78[] = {{"input", Single, 0, 0x10c02}, {"dft_length", Optional, 1, 0xc0}, {"axis", Optional, 2, 0x80}};
constexpr ParameterSchema p79[] = {{"X", Single, 0, 0xc02}, {"W", Single, 0, 0xc02}, {"offset", Single, 0, 0xc02}, {"B", Optional, 0, 0xc02}, {"mask", Optional, 0, 0xc02}};
constexpr ParameterSchema p80[] = {{"X", Single, 0, 0x10c02}, {"W", Single, 0, 0x10c02}, {"offset", Single, 0, 0x10c02}, {"B", Optional, 0, 0x10c02}, {"mask", Optional, 0, 0x10c02}};
constexpr ParameterSchema p81[] = {{"input", Single, 0, 0x1fffe}};
constexpr ParameterSchema p82[] = {{"x", Single, 0, 0x4c}, {"x_scale", Single, 1, 0x2}, {"x_zero_point", Optional, 0, 0x4c}};
constexpr ParameterSchema p83[] = {{"y", Single, 1, 0x2}};
constexpr ParameterSchema p84[] = {{"x", Single, 0, 0x1e004c}, {"x_scale", Single, 1, 0x10402}, {"x_zero_point", Optional, 0, 0x1e004c}};
constexpr ParameterSchema p85[] = {{"y", Single, 1, 0x10402}};
constexpr ParameterSchema p86[] = {{"x", Single, 0, 0x7e007c}, {"x_scale", Single, 1, 0x10402}, {"x_zero_point", Optional, 0, 0x7e007c}};
constexpr ParameterSchema p87[] = {{"x", Single, 0, 0xfe007c}, {"x_scale", Single, 1, 0x10402}, {"x_zero_point", Optional, 0, 0xfe007c}};
constexpr ParameterSchema p88[] = {{"y", Single, 2, 0x10402}};
constexpr ParameterSchema p89[] = {{"data", Single, 0, 0x10c02}, {"ratio", Optional, 1, 0xc02}, {"training_mode", Optional, 2, 0x200}};
constexpr ParameterSchema p90[] = {{"output", Single, 0, 0x10c02}, {"mask", Optional, 2, 0x200}};
constexpr ParameterSchema p91[] = {{"data", Single, 0, 0x1f0c02}, {"ratio", Optional, 1, 0x1f0c02}, {"training_mode", Optional, 2, 0x200}};
constexpr ParameterSchema p92[] = {{"output", Single, 0, 0x1f0c02}, {"mask", Optional, 2, 0x200}};
constexpr ParameterSchema p93[] = {{"x", Single, 0, 0x2}};
constexpr ParameterSchema p94[] = {{"y", Single, 1, 0x4}, {"y_scale", Single, 2, 0x2}, {"y_zero_point", Single, 1, 0x4}};
constexpr ParameterSchema p95[] = {{"Inputs", Variadic, 0, 0x3cfe}};
constexpr ParameterSchema p96[] = {{"Output", Single, 0, 0x3cfe}};
constexpr ParameterSchema p97[] = {{"A", Single, 0, 0x13efe}, {"B", Single, 0, 0x13efe}};
constexpr ParameterSchema p98[] = {{"A", Single, 0, 0x13ffe}, {"B", Single, 0, 0x13ffe}};
constexpr ParameterSchema p99[] = {{"input", Single, 0, 0x1fffe}, {"shape", Single, 1, 0x80}};
constexpr ParameterSchema p100[] = {{"input", Single, 0, 0x3efe}};
constexpr ParameterSchema p101[] = {{"input", Single, 0, 0x13efe}};
constexpr ParameterSchema p102[] = {{"input", Single, 0, 0x7ffffe}};
constexpr ParameterSchema p103[] = {{"input", Single, 0, 0xfffffe}};
constexpr ParameterSchema p104[] = {{"X", Single, 0, 0xc02}, {"W", Single, 0, 0xc02}, {"R", Single, 0, 0xc02}, {"B", Optional, 0, 0xc02}, {"sequence_lens", Optional, 1, 0x40}, {"initial_h", Optional, 0, 0xc02}};
constexpr ParameterSchema p105[] = {{"Y", Optional, 0, 0xc02}, {"Y_h", Optional, 0, 0xc02}};
constexpr ParameterSchema p106[] = {{"X", Single, 0, 0x10c02}, {"W", Single, 0, 0x10c02}, {"R", Single, 0, 0x10c02}, {"B", Optional, 0, 0x10c02}, {"sequence_lens", Optional, 1, 0x40}, {"initial_h", Optional, 0, 0x10c02}};
constexpr ParameterSchema p107[] = {{"Y", Optional, 0, 0x10c02}, {"Y_h", Optional, 0, 0x10c02}};
constexpr ParameterSchema p108[] = {{"data", Single, 0, 0x1fffe}, {"indices", Single, 1, 0xc0}};
constexpr ParameterSchema p109[] = {{"data", Single, 0, 0x1fffe}, {"indices", Single, 1, 0x80}};
constexpr ParameterSchema p110[] = {{"A", Single, 0, 0x13cc2}, {"B", Single, 0, 0x13cc2}, {"C", Optional, 0, 0x13cc2}};
constexpr ParameterSchema p111[] = {{"Y", Single, 0, 0x13cc2}};
constexpr ParameterSchema p112[] = {{"A", Single, 0, 0x3cfe}, {"B", Single, 0, 0x3cfe}};
constexpr ParameterSchema p113[] = {{"X", Single, 0, 0xfffe}, {"grid", Single, 1, 0xc02}};
constexpr ParameterSchema p114[] = {{"Y", Single, 0, 0xfffe}};
constexpr ParameterSchema p115[] = {{"X", Single, 0, 0x1fffe}, {"grid", Single, 1, 0x10c02}};
constexpr ParameterSchema p116[] = {{"Y", Single, 0, 0x1fffe}};
constexpr ParameterSchema p117[] = {{"X", Single, 0, 0x10c02}, {"scale", Single, 0, 0x10c02}, {"bias", Single, 0, 0x10c02}};
constexpr ParameterSchema p118[] = {{"input", Single, 0, 0x1ffffe}};
constexpr ParameterSchema p119[] = {{"encoded_stream", Single, 0, 0x4}};
constexpr ParameterSchema p120[] = {{"image", Single, 1, 0x4}};
constexpr ParameterSchema p121[] = {{"input", Single, 0, 0xc02}, {"scale", Single, 0, 0xc02}, {"B", Single, 0, 0xc02}};
constexpr ParameterSchema p122[] = {{"input", Single, 0, 0x10c02}, {"scale", Single, 0, 0x10c02}, {"B", Single, 0, 0x10c02}};
constexpr ParameterSchema p123[] = {{"X", Single, 0, 0x802}};
constexpr ParameterSchema p124[] = {{"Y", Single, 1, 0x200}};
constexpr ParameterSchema p125[] = {{"X", Single, 0, 0x1f0c02}};
constexpr ParameterSchema p126[] = {{"X", Single, 0, 0xc02}, {"W", Single, 0, 0xc02}, {"R", Single, 0, 0xc02}, {"B", Optional, 0, 0xc02}, {"sequence_lens", Optional, 1, 0x40}, {"initial_h", Optional, 0, 0xc02}, {"initial_c", Optional, 0, 0xc02}, {"P", Optional, 0, 0xc02}};
constexpr ParameterSchema p127[] = {{"Y", Optional, 0, 0xc02}, {"Y_h", Optional, 0, 0xc02}, {"Y_c", Optional, 0, 0xc02}};
constexpr ParameterSchema p128[] = {{"X", Single, 0, 0x10c02}, {"W", Single, 0, 0x10c02}, {"R", Single, 0, 0x10c02}, {"B", Optional, 0, 0x10c02}, {"sequence_lens", Optional, 1, 0x40}, {"initial_h", Optional, 0, 0x10c02}, {"initial_c", Optional, 0, 0x10c02}, {"P", Optional, 0, 0x10c02}};
constexpr ParameterSchema p129[] = {{"Y", Optional, 0, 0x10c02}, {"Y_h", Optional, 0, 0x10c02}, {"Y_c", Optional, 0, 0x10c02}};
constexpr ParameterSchema p130[] = {{"X", Single, 0, 0x10c02}, {"Scale", Single, 0, 0x10c02}, {"B", Optional, 0, 0x10c02}};
constexpr ParameterSchema p131[] = {{"Y", Single, 0, 0x10c02}, {"Mean", Optional, 1, 0x10002}, {"InvStdDev", Optional, 1, 0x10002}};
constexpr ParameterSchema p132[] = {{"A", Single, 0, 0xc}, {"B", Single, 1, 0xc}, {"a_zero_point", Optional, 0, 0xc}, {"b_zero_point", Optional, 1, 0xc}};
constexpr ParameterSchema p133[] = {{"Y", Single, 2, 0x40}};
constexpr ParameterSchema p134[] = {{"data_0", Variadic, 0, 0x13cfe}};
constexpr ParameterSchema p135[] = {{"max", Single, 0, 0x13cfe}};
constexpr ParameterSchema p136[] = {{"X", Single, 0, 0xc0e}};
constexpr ParameterSchema p137[] = {{"Y", Single, 0, 0xc0e}, {"Indices", Optional, 1, 0x80}};
constexpr ParameterSchema p138[] = {{"X", Single, 0, 0x10c0e}};
constexpr ParameterSchema p139[] = {{"Y", Single, 0, 0x10c0e}, {"Indices", Optional, 1, 0x80}};
constexpr ParameterSchema p140[] = {{"X", Single, 0, 0xc02}, {"rois", Single, 0, 0xc02}};
constexpr ParameterSchema p141[] = {{"X", Single, 0, 0x10c02}, {"rois", Single, 0, 0x10c02}};
constexpr ParameterSchema p142[] = {{"X", Single, 0, 0xc02}, {"I", Single, 1, 0x80}, {"output_shape", Optional, 1, 0x80}};
constexpr ParameterSchema p143[] = {{"X", Single, 0, 0x10c02}, {"I", Single, 1, 0x80}, {"output_shape", Optional, 1, 0x80}};
constexpr ParameterSchema p144[] = {{"data_0", Variadic, 0, 0x10c02}};
constexpr ParameterSchema p145[] = {{"mean", Single, 0, 0x10c02}};
constexpr ParameterSchema p146[] = {{"num_mel_bins", Single, 0, 0xc0}, {"dft_length", Single, 0, 0xc0}, {"sample_rate", Single, 0, 0xc0}, {"lower_edge_hertz", Single, 1, 0x10c02}, {"upper_edge_hertz", Single, 1, 0x10c02}};
constexpr ParameterSchema p147[] = {{"output", Single, 2, 0x13cfe}};
constexpr ParameterSchema p148[] = {{"min", Single, 0, 0x13cfe}};
constexpr ParameterSchema p149[] = {{"output", Single, 1, 0xc0}};
constexpr ParameterSchema p150[] = {{"X", Single, 0, 0x10cea}};
constexpr ParameterSchema p151[] = {{"Y", Single, 0, 0x10cea}};
constexpr ParameterSchema p152[] = {{"input", Single, 0, 0xc02}, {"target", Single, 1, 0xc0}, {"weight", Optional, 0, 0xc02}};
constexpr ParameterSchema p153[] = {{"loss", Single, 0, 0xc02}};
constexpr ParameterSchema p154[] = {{"input", Single, 0, 0x10c02}, {"target", Single, 1, 0xc0}, {"weight", Optional, 0, 0x10c02}};
constexpr ParameterSchema p155[] = {{"loss", Single, 0, 0x10c02}};
constexpr ParameterSchema p156[] = {{"boxes", Single, 0, 0x2}, {"scores", Single, 0, 0x2}, {"max_output_boxes_per_class", Optional, 1, 0x80}, {"iou_threshold", Optional, 0, 0x2}, {"score_threshold", Optional, 0, 0x2}};
constexpr ParameterSchema p157[] = {{"selected_indices", Single, 1, 0x80}};
constexpr ParameterSchema p158[] = {{"X", Single, 0, 0x1fffe}};
constexpr ParameterSchema p159[] = {{"Y", Single, 1, 0x80}};
constexpr ParameterSchema p160[] = {{"X", Single, 0, 0x200}};
constexpr ParameterSchema p161[] = {{"Y", Single, 0, 0x200}};
constexpr ParameterSchema p162[] = {{"indices", Single, 0, 0x3cfe}, {"depth", Single, 1, 0x3cfe}, {"values", Single, 2, 0xfffe}};
constexpr ParameterSchema p163[] = {{"output", Single, 2, 0xfffe}};
constexpr ParameterSchema p164[] = {{"input", Single, 0, 0xfffe}};
constexpr ParameterSchema p165[] = {{"output", Single, 1, 0xfffe}};
constexpr ParameterSchema p166[] = {{"input", Optional, 0, 0xfffe}};
constexpr ParameterSchema p167[] = {{"output", Single, 1, 0x200}};
constexpr ParameterSchema p168[] = {{"X", Single, 0, 0x3cc2}, {"slope", Single, 0, 0x3cc2}};
constexpr ParameterSchema p169[] = {{"Y", Single, 0, 0x3cc2}};
constexpr ParameterSchema p170[] = {{"X", Single, 0, 0x13cc2}, {"slope", Single, 0, 0x13cc2}};
constexpr ParameterSchema p171[] = {{"data", Single, 0, 0x1fffe}, {"pads", Single, 1, 0x80}, {"constant_value", Optional, 0, 0x1fffe}};
constexpr ParameterSchema p172[] = {{"data", Single, 0, 0x1fffe}, {"pads", Single, 1, 0x80}, {"constant_value", Optional, 0, 0x1fffe}, {"axes", Optional, 2, 0xc0}};
constexpr ParameterSchema p173[] = {{"data", Single, 0, 0x7ffffe}, {"pads", Single, 1, 0x80}, {"constant_value", Optional, 0, 0x7ffffe}, {"axes", Optional, 2, 0xc0}};
constexpr ParameterSchema p174[] = {{"data", Single, 0, 0xfffffe}, {"pads", Single, 1, 0x80}, {"constant_value", Optional, 0, 0xfffffe}, {"axes", Optional, 2, 0xc0}};
constexpr ParameterSchema p175[] = {{"X", Single, 0, 0x10cc2}, {"Y", Single, 1, 0x3cfe}};
constexpr ParameterSchema p176[] = {{"Z", Single, 0, 0x10cc2}};
constexpr ParameterSchema p177[] = {{"X", Single, 0, 0x10cc2}, {"Y", Single, 1, 0x13cfe}};
constexpr ParameterSchema p178[] = {{"x", Single, 0, 0xc}, {"x_scale", Single, 1, 0x2}, {"x_zero_point", Single, 0, 0xc}, {"w", Single, 2, 0xc}, {"w_scale", Single, 1, 0x2}, {"w_zero_point", Single, 2, 0xc}, {"y_scale", Single, 1, 0x2}, {"y_zero_point", Single, 3, 0xc}, {"B", Optional, 4, 0x40}};
constexpr ParameterSchema p179[] = {{"y", Single, 3, 0xc}};
constexpr ParameterSchema p180[] = {{"a", Single, 0, 0xc}, {"a_scale", Single, 1, 0x2}, {"a_zero_point", Single, 0, 0xc}, {"b", Single, 2, 0xc}, {"b_scale", Single, 1, 0x2}, {"b_zero_point", Single, 2, 0xc}, {"y_scale", Single, 1, 0x2}, {"y_zero_point", Single, 3, 0xc}};
constexpr ParameterSchema p181[] = {{"a", Single, 0, 0x1e000c}, {"a_scale", Single, 1, 0x10402}, {"a_zero_point", Single, 0, 0x1e000c}, {"b", Single, 2, 0x1e000c}, {"b_scale", Single, 1, 0x10402}, {"b_zero_point", Single, 2, 0x1e000c}, {"y_scale", Single, 1, 0x10402}, {"y_zero_point", Single, 3, 0x1e000c}};
constexpr ParameterSchema p182[] = {{"y", Single, 3, 0x1e000c}};
constexpr ParameterSchema p183[] = {{"x", Single, 0, 0x42}, {"y_scale", Single, 1, 0x2}, {"y_zero_point", Optional, 2, 0xc}};
constexpr ParameterSchema p184[] = {{"y", Single, 2, 0xc}};
constexpr ParameterSchema p185[] = {{"x", Single, 0, 0x10442}, {"y_scale", Single, 0, 0x10442}, {"y_zero_point", Optional, 1, 0x1e000c}};
constexpr ParameterSchema p186[] = {{"y", Single, 1, 0x1e000c}};
constexpr ParameterSchema p187[] = {{"x", Single, 0, 0x10442}, {"y_scale", Single, 0, 0x10442}, {"y_zero_point", Optional, 1, 0x7e003c}};
constexpr ParameterSchema p188[] = {{"y", Single, 1, 0x7e003c}};
constexpr ParameterSchema p189[] = {{"x", Single, 0, 0x10442}, {"y_scale", Single, 1, 0x10442}, {"y_zero_point", Optional, 2, 0xfe003c}};
constexpr ParameterSchema p190[] = {{"y", Single, 2, 0xfe003c}};
constexpr ParameterSchema p191[] = {{"X", Single, 0, 0x10c02}, {"scale", Single, 1, 0x10c02}};
constexpr ParameterSchema p192[] = {{"Y", Single, 1, 0x10c02}};
constexpr ParameterSchema p193[] = {{"output", Single, 1, 0xc02}};
constexpr ParameterSchema p194[] = {{"output", Single, 1, 0x10c02}};
constexpr ParameterSchema p195[] = {{"start", Single, 0, 0x8e2}, {"limit", Single, 0, 0x8e2}, {"delta", Single, 0, 0x8e2}};
constexpr ParameterSchema p196[] = {{"output", Single, 0, 0x8e2}};
constexpr ParameterSchema p197[] = {{"data", Single, 0, 0x13cc2}};
constexpr ParameterSchema p198[] = {{"reduced", Single, 0, 0x13cc2}};
constexpr ParameterSchema p199[] = {{"data", Single, 0, 0x13cc2}, {"axes", Optional, 1, 0x80}};
constexpr ParameterSchema p200[] = {{"data", Single, 0, 0x13cce}};
constexpr ParameterSchema p201[] = {{"reduced", Single, 0, 0x13cce}};
constexpr ParameterSchema p202[] = {{"data", Single, 0, 0x13cce}, {"axes", Optional, 1, 0x80}};
constexpr ParameterSchema p203[] = {{"data", Single, 0, 0x13ece}, {"axes", Optional, 1, 0x80}};
constexpr ParameterSchema p204[] = {{"reduced", Single, 0, 0x13ece}};
constexpr ParameterSchema p205[] = {{"X", Single, 0, 0x100}};
constexpr ParameterSchema p206[] = {{"data", Single, 0, 0x1fffe}, {"shape", Single, 1, 0x80}};
constexpr ParameterSchema p207[] = {{"reshaped", Single, 0, 0x1fffe}};
constexpr ParameterSchema p208[] = {{"data", Single, 0, 0x1ffffe}, {"shape", Single, 1, 0x80}};
constexpr ParameterSchema p209[] = {{"reshaped", Single, 0, 0x1ffffe}};
constexpr ParameterSchema p210[] = {{"data", Single, 0, 0x7ffffe}, {"shape", Single, 1, 0x80}};
constexpr ParameterSchema p211[] = {{"reshaped", Single, 0, 0x7ffffe}};
constexpr ParameterSchema p212[] = {{"data", Single, 0, 0xfffffe}, {"shape", Single, 1, 0x80}};
constexpr ParameterSchema p213[] = {{"reshaped", Single, 0, 0xfffffe}};
constexpr ParameterSchema p214[] = {{"X", Single, 0, 0x1fffe}, {"roi", Optional, 1, 0xc02}, {"scales", Optional, 2, 0x2}, {"sizes", Optional, 3, 0x80}};
constexpr ParameterSchema p215[] = {{"input", Single, 0, 0xfffe}, {"sequence_lens", Single, 1, 0x80}};
constexpr ParameterSchema p216[] = {{"X", Single, 0, 0xc02}, {"rois", Single, 0, 0xc02}, {"batch_indices", Single, 1, 0x80}};
constexpr ParameterSchema p217[] = {{"X", Single, 0, 0x10c02}, {"rois", Single, 0, 0x10c02}, {"batch_indices", Single, 1, 0x80}};
constexpr ParameterSchema p218[] = {{"X", Single, 0, 0x10402}, {"cos_cache", Single, 0, 0x10402}, {"sin_cache", Single, 0, 0x10402}, {"position_ids", Optional, 1, 0x80}};
constexpr ParameterSchema p219[] = {{"Y", Single, 0, 0x10402}};
constexpr ParameterSchema p220[] = {{"signal", Single, 0, 0x10c02}, {"frame_step", Single, 1, 0xc0}, {"window", Optional, 0, 0x10c02}, {"frame_length", Optional, 1, 0xc0}};
constexpr ParameterSchema p221[] = {{"data", Single, 0, 0x1fffe}, {"indices", Single, 1, 0xc0}, {"updates", Single, 0, 0x1fffe}};
constexpr ParameterSchema p222[] = {{"data", Single, 0, 0x1fffe}, {"indices", Single, 1, 0x80}, {"updates", Single, 0, 0x1fffe}};
constexpr ParameterSchema p223[] = {{"data", Single, 0, 0x1fffe}};
constexpr ParameterSchema p224[] = {{"shape", Single, 1, 0x80}};
constexpr ParameterSchema p225[] = {{"data", Single, 0, 0x1ffffe}};
constexpr ParameterSchema p226[] = {{"data", Single, 0, 0x7ffffe}};
constexpr ParameterSchema p227[] = {{"data", Single, 0, 0xfffffe}};
constexpr ParameterSchema p228[] = {{"input", Single, 0, 0x3cfe}};
constexpr ParameterSchema p229[] = {{"output", Single, 0, 0x3cfe}};
constexpr ParameterSchema p230[] = {{"input", Single, 0, 0x13cfe}};
constexpr ParameterSchema p231[] = {{"size", Single, 1, 0x80}};
constexpr ParameterSchema p232[] = {{"data", Single, 0, 0x1fffe}, {"starts", Single, 1, 0xc0}, {"ends", Single, 1, 0xc0}, {"axes", Optional, 1, 0xc0}, {"steps", Optional, 1, 0xc0}};
constexpr ParameterSchema p233[] = {{"scores", Single, 0, 0x10c02}, {"labels", Single, 1, 0xc0}, {"weights", Optional, 0, 0x10c02}};
constexpr ParameterSchema p234[] = {{"output", Single, 0, 0x10c02}, {"log_prob", Optional, 0, 0x10c02}};
constexpr ParameterSchema p235[] = {{"input", Single, 0, 0x1fffe}, {"split", Optional, 1, 0x80}};
constexpr ParameterSchema p236[] = {{"outputs", Variadic, 0, 0x1fffe}};
constexpr ParameterSchema p237[] = {{"data", Single, 0, 0x1fffe}, {"axes", Optional, 1, 0x80}};
constexpr ParameterSchema p238[] = {{"squeezed", Single, 0, 0x1fffe}};
constexpr ParameterSchema p239[] = {{"data", Single, 0, 0x7ffffe}, {"axes", Optional, 1, 0x80}};
constexpr ParameterSchema p240[] = {{"squeezed", Single, 0, 0x7ffffe}};
constexpr ParameterSchema p241[] = {{"data", Single, 0, 0xfffffe}, {"axes", Optional, 1, 0x80}};
constexpr ParameterSchema p242[] = {{"squeezed", Single, 0, 0xfffffe}};
constexpr ParameterSchema p243[] = {{"X", Single, 0, 0x100}, {"Y", Single, 0, 0x100}};
constexpr ParameterSchema p244[] = {{"Z", Single, 0, 0x100}};
constexpr ParameterSchema p245[] = {{"Y", Single, 0, 0x100}};
constexpr ParameterSchema p246[] = {{"Y", Single, 1, 0x100}, {"Z", Single, 2, 0x80}};
constexpr ParameterSchema p247[] = {{"sum", Single, 0, 0x10c02}};
constexpr ParameterSchema p248[] = {{"X", Single, 0, 0x1c0}};
constexpr ParameterSchema p249[] = {{"Y", Single, 1, 0x2}};
constexpr ParameterSchema p250[] = {{"input", Single, 0, 0x1fffe}, {"repeats", Single, 1, 0x80}};
constexpr ParameterSchema p251[] = {{"X", Single, 0, 0x3cfe}, {"K", Single, 1, 0x80}};
constexpr ParameterSchema p252[] = {{"Values", Single, 0, 0x3cfe}, {"Indices", Single, 2, 0x80}};
constexpr ParameterSchema p253[] = {{"transposed", Single, 0, 0x1fffe}};
constexpr ParameterSchema p254[] = {{"transposed", Single, 0, 0x7ffffe}};
constexpr ParameterSchema p255[] = {{"transposed", Single, 0, 0xfffffe}};
constexpr ParameterSchema p256[] = {{"input", Single, 0, 0x1fffe}, {"k", Optional, 1, 0x80}};
constexpr ParameterSchema p257[] = {{"X", Single, 0, 0xfffe}};
constexpr ParameterSchema p258[] = {{"Y", Single, 0, 0xfffe}, {"indices", Optional, 1, 0x80}, {"inverse_indices", Optional, 1, 0x80}, {"counts", Optional, 1, 0x80}};
constexpr ParameterSchema p259[] = {{"data", Single, 0, 0x1fffe}, {"axes", Single, 1, 0x80}};
constexpr ParameterSchema p260[] = {{"expanded", Single, 0, 0x1fffe}};
constexpr ParameterSchema p261[] = {{"data", Single, 0, 0x7ffffe}, {"axes", Single, 1, 0x80}};
constexpr ParameterSchema p262[] = {{"expanded", Single, 0, 0x7ffffe}};
constexpr ParameterSchema p263[] = {{"data", Single, 0, 0xfffffe}, {"axes", Single, 1, 0x80}};
constexpr ParameterSchema p264[] = {{"expanded", Single, 0, 0xfffffe}};
constexpr ParameterSchema p265[] = {{"condition", Single, 0, 0x200}, {"X", Single, 1, 0xfffe}, {"Y", Single, 1, 0xfffe}};
constexpr ParameterSchema p266[] = {{"condition", Single, 0, 0x200}, {"X", Single, 1, 0x1fffe}, {"Y", Single, 1, 0x1fffe}};
constexpr ParameterSchema p267[] = {{"output", Single, 1, 0x1fffe}};
constexpr AttributeSchema a0[] = {{"align_corners", AttributeType::Int, false, 0}};
constexpr AttributeSchema a1[] = {{"axis", AttributeType::Int, false, 0}, {"keepdims", AttributeType::Int, false, 1}, {"select_last_index", AttributeType::Int, false, 0}};
constexpr AttributeSchema a2[] = {{"is_causal", AttributeType::Int, false, 0}, {"kv_num_heads", AttributeType::Int, false}, {"q_num_heads", AttributeType::Int, false}, {"qk_matmul_output_mode", AttributeType::Int, false, 0}, {"scale", AttributeType::Float, false}, {"softcap", AttributeType::Float, false}, {"softmax_precision", AttributeType::Int, false}};
constexpr AttributeSchema a3[] = {{"auto_pad", AttributeType::String, false}, {"ceil_mode", AttributeType::Int, false, 0}, {"count_include_pad", AttributeType::Int, false, 0}, {"kernel_shape", AttributeType::Ints, true}, {"pads", AttributeType::Ints, false}, {"strides", AttributeType::Ints, false}};
constexpr AttributeSchema a4[] = {{"auto_pad", AttributeType::String, false}, {"ceil_mode", AttributeType::Int, false, 0}, {"count_include_pad", AttributeType::Int, false, 0}, {"dilations", AttributeType::Ints, false}, {"kernel_shape", AttributeType::Ints, true}, {"pads", AttributeType::Ints, false}, {"strides", AttributeType::Ints, false}};
constexpr AttributeSchema a5[] = {{"epsilon", AttributeType::Float, false}, {"momentum", AttributeType::Float, false}};
constexpr AttributeSchema a6[] = {{"epsilon", AttributeType::Float, false}, {"momentum", AttributeType::Float, false}, {"training_mode", AttributeType::Int, false, 0}};
constexpr AttributeSchema a7[] = {{"dtype", AttributeType::Int, false}, {"seed", AttributeType::Float, false}};
constexpr AttributeSchema a8[] = {{"direction", AttributeType::String, true}};
constexpr AttributeSchema a9[] = {{"output_datatype", AttributeType::Int, false, 1}, {"periodic", AttributeType::Int, false, 1}};
constexpr AttributeSchema a10[] = {{"to", AttributeType::Int, true}};
constexpr AttributeSchema a11[] = {{"saturate", AttributeType::Int, false, 1}, {"to", AttributeType::Int, true}};
constexpr AttributeSchema a12[] = {{"saturate", AttributeType::Int, false, 1}};
constexpr AttributeSchema a13[] = {{"alpha", AttributeType::Float, false}};
constexpr AttributeSchema a14[] = {{"axes", AttributeType::Ints, false}};
constexpr AttributeSchema a15[] = {{"dilations", AttributeType::Ints, false}, {"pads", AttributeType::Ints, false}, {"strides", AttributeType::Ints, false}};
constexpr AttributeSchema a16[] = {{"axis", AttributeType::Int, false}};
constexpr AttributeSchema a17[] = {{"axis", AttributeType::Int, true}};
constexpr AttributeSchema a18[] = {{"sparse_value", AttributeType::SparseTensor, false}, {"value", AttributeType::Tensor, false}, {"value_float", AttributeType::Float, false}, {"value_floats", AttributeType::Floats, false}, {"value_int", AttributeType::Int, false}, {"value_ints", AttributeType::Ints, false}, {"value_string", AttributeType::String, false}, {"value_strings", AttributeType::Strings, false}};
constexpr AttributeSchema a19[] = {{"value", AttributeType::Tensor, false}};
constexpr AttributeSchema a20[] = {{"auto_pad", AttributeType::String, false}, {"dilations", AttributeType::Ints, false}, {"group", AttributeType::Int, false, 1}, {"kernel_shape", AttributeType::Ints, false}, {"pads", AttributeType::Ints, false}, {"strides", AttributeType::Ints, false}};
constexpr AttributeSchema a21[] = {{"auto_pad", AttributeType::String, false}, {"dilations", AttributeType::Ints, false}, {"group", AttributeType::Int, false, 1}, {"kernel_shape", AttributeType::Ints, false}, {"output_padding", AttributeType::Ints, false}, {"output_shape", AttributeType::Ints, false}, {"pads", AttributeType::Ints, false}, {"strides", AttributeType::Ints, false}};
constexpr AttributeSchema a22[] = {{"exclusive", AttributeType::Int, false, 0}, {"reverse", AttributeType::Int, false, 0}};
constexpr AttributeSchema a23[] = {{"axis", AttributeType::Int, false, 1}, {"inverse", AttributeType::Int, false, 0}, {"onesided", AttributeType::Int, false, 0}};
constexpr AttributeSchema a24[] = {{"inverse", AttributeType::Int, false, 0}, {"onesided", AttributeType::Int, false, 0}};
constexpr AttributeSchema a25[] = {{"dilations", AttributeType::Ints, false}, {"group", AttributeType::Int, false, 1}, {"kernel_shape", AttributeType::Ints, false}, {"offset_group", AttributeType::Int, false, 1}, {"pads", AttributeType::Ints, false}, {"strides", AttributeType::Ints, false}};
constexpr AttributeSchema a26[] = {{"blocksize", AttributeType::Int, true}, {"mode", AttributeType::String, false}};
constexpr AttributeSchema a27[] = {{"axis", AttributeType::Int, false, 1}};
constexpr AttributeSchema a28[] = {{"axis", AttributeType::Int, false, 1}, {"block_size", AttributeType::Int, false, 0}};
constexpr AttributeSchema a29[] = {{"axis", AttributeType::Int, false, 1}, {"block_size", AttributeType::Int, false, 0}, {"output_dtype", AttributeType::Int, false, 0}};
constexpr AttributeSchema a30[] = {{"seed", AttributeType::Int, false}};
constexpr AttributeSchema a31[] = {{"equation", AttributeType::String, true}};
constexpr AttributeSchema a32[] = {{"dtype", AttributeType::Int, false}, {"k", AttributeType::Int, false, 0}};
constexpr AttributeSchema a33[] = {{"activation_alpha", AttributeType::Floats, false}, {"activation_beta", AttributeType::Floats, false}, {"activations", AttributeType::Strings, false}, {"clip", AttributeType::Float, false}, {"direction", AttributeType::String, false}, {"hidden_size", AttributeType::Int, false}, {"linear_before_reset", AttributeType::Int, false, 0}};
constexpr AttributeSchema a34[] = {{"activation_alpha", AttributeType::Floats, false}, {"activation_beta", AttributeType::Floats, false}, {"activations", AttributeType::Strings, false}, {"clip", AttributeType::Float, false}, {"direction", AttributeType::String, false}, {"hidden_size", AttributeType::Int, false}, {"layout", AttributeType::Int, false, 0}, {"linear_before_reset", AttributeType::Int, false, 0}};
constexpr AttributeSchema a35[] = {{"axis", AttributeType::Int, false, 0}};
constexpr AttributeSchema a36[] = {{"batch_dims", AttributeType::Int, false, 0}};
constexpr AttributeSchema a37[] = {{"approximate", AttributeType::String, false}};
constexpr AttributeSchema a38[] = {{"alpha", AttributeType::Float, false}, {"beta", AttributeType::Float, false}, {"transA", AttributeType::Int, false, 0}, {"transB", AttributeType::Int, false, 0}};
constexpr AttributeSchema a39[] = {{"p", AttributeType::Int, false, 2}};
constexpr AttributeSchema a40[] = {{"align_corners", AttributeType::Int, false, 0}, {"mode", AttributeType::String, false}, {"padding_mode", AttributeType::String, false}};
constexpr AttributeSchema a41[] = {{"epsilon", AttributeType::Float, false}, {"num_groups", AttributeType::Int, true}, {"stash_type", AttributeType::Int, false, 1}};
constexpr AttributeSchema a42[] = {{"alpha", AttributeType::Float, false}, {"beta", AttributeType::Float, false}};
constexpr AttributeSchema a43[] = {{"axis", AttributeType::Int, false, -1}};
constexpr AttributeSchema a44[] = {{"pixel_format", AttributeType::String, false}};
constexpr AttributeSchema a45[] = {{"epsilon", AttributeType::Float, false}};
constexpr AttributeSchema a46[] = {{"detect_negative", AttributeType::Int, false, 1}, {"detect_positive", AttributeType::Int, false, 1}};
constexpr AttributeSchema a47[] = {{"alpha", AttributeType::Float, false}, {"beta", AttributeType::Float, false}, {"bias", AttributeType::Float, false}, {"size", AttributeType::Int, true}};
constexpr AttributeSchema a48[] = {{"activation_alpha", AttributeType::Floats, false}, {"activation_beta", AttributeType::Floats, false}, {"activations", AttributeType::Strings, false}, {"clip", AttributeType::Float, false}, {"direction", AttributeType::String, false}, {"hidden_size", AttributeType::Int, false}, {"input_forget", AttributeType::Int, false, 0}};
constexpr AttributeSchema a49[] = {{"activation_alpha", AttributeType::Floats, false}, {"activation_beta", AttributeType::Floats, false}, {"activations", AttributeType::Strings, false}, {"clip", AttributeType::Float, false}, {"direction", AttributeType::String, false}, {"hidden_size", AttributeType::Int, false}, {"input_forget", AttributeType::Int, false, 0}, {"layout", AttributeType::Int, false, 0}};
constexpr AttributeSchema a50[] = {{"axis", AttributeType::Int, false, -1}, {"epsilon", AttributeType::Float, false}, {"stash_type", AttributeType::Int, false, 1}};
constexpr AttributeSchema a51[] = {{"axis", AttributeType::Int, false, -1}, {"p", AttributeType::Int, false, 2}};
constexpr AttributeSchema a52[] = {{"auto_pad", AttributeType::String, false}, {"kernel_shape", AttributeType::Ints, true}, {"p", AttributeType::Int, false, 2}, {"pads", AttributeType::Ints, false}, {"strides", AttributeType::Ints, false}};
constexpr AttributeSchema a53[] = {{"auto_pad", AttributeType::String, false}, {"ceil_mode", AttributeType::Int, false, 0}, {"dilations", AttributeType::Ints, false}, {"kernel_shape", AttributeType::Ints, true}, {"p", AttributeType::Int, false, 2}, {"pads", AttributeType::Ints, false}, {"strides", AttributeType::Ints, false}};
constexpr AttributeSchema a54[] = {{"auto_pad", AttributeType::String, false}, {"ceil_mode", AttributeType::Int, false, 0}, {"dilations", AttributeType::Ints, false}, {"kernel_shape", AttributeType::Ints, true}, {"pads", AttributeType::Ints, false}, {"storage_order", AttributeType::Int, false, 0}, {"strides", AttributeType::Ints, false}};
constexpr AttributeSchema a55[] = {{"pooled_shape", AttributeType::Ints, true}, {"spatial_scale", AttributeType::Float, false}};
constexpr AttributeSchema a56[] = {{"kernel_shape", AttributeType::Ints, true}, {"pads", AttributeType::Ints, false}, {"strides", AttributeType::Ints, false}};
constexpr AttributeSchema a57[] = {{"output_datatype", AttributeType::Int, false, 1}};
constexpr AttributeSchema a58[] = {{"fmod", AttributeType::Int, false, 0}};
constexpr AttributeSchema a59[] = {{"dtype", AttributeType::Int, false, 6}, {"sample_size", AttributeType::Int, false, 1}, {"seed", AttributeType::Float, false}};
constexpr AttributeSchema a60[] = {{"ignore_index", AttributeType::Int, false}, {"reduction", AttributeType::String, false}};
constexpr AttributeSchema a61[] = {{"center_point_box", AttributeType::Int, false, 0}};
constexpr AttributeSchema a62[] = {{"mode", AttributeType::String, false}};
constexpr AttributeSchema a63[] = {{"axis", AttributeType::Int, false, 1}, {"saturate", AttributeType::Int, false, 1}};
constexpr AttributeSchema a64[] = {{"axis", AttributeType::Int, false, 1}, {"block_size", AttributeType::Int, false, 0}, {"output_dtype", AttributeType::Int, false, 0}, {"saturate", AttributeType::Int, false, 1}};
constexpr AttributeSchema a65[] = {{"axis", AttributeType::Int, false, 1}, {"block_size", AttributeType::Int, false, 0}, {"output_dtype", AttributeType::Int, false, 0}, {"precision", AttributeType::Int, false, 0}, {"saturate", AttributeType::Int, false, 1}};
constexpr AttributeSchema a66[] = {{"activation_alpha", AttributeType::Floats, false}, {"activation_beta", AttributeType::Floats, false}, {"activations", AttributeType::Strings, false}, {"clip", AttributeType::Float, false}, {"direction", AttributeType::String, false}, {"hidden_size", AttributeType::Int, false}};
constexpr AttributeSchema a67[] = {{"activation_alpha", AttributeType::Floats, false}, {"activation_beta", AttributeType::Floats, false}, {"activations", AttributeType::Strings, false}, {"clip", AttributeType::Float, false}, {"direction", AttributeType::String, false}, {"hidden_size", AttributeType::Int, false}, {"layout", AttributeType::Int, false, 0}};
constexpr AttributeSchema a68[] = {{"dtype", AttributeType::Int, false, 1}, {"mean", AttributeType::Float, false}, {"scale", AttributeType::Float, false}, {"seed", AttributeType::Float, false}, {"shape", AttributeType::Ints, true}};
constexpr AttributeSchema a69[] = {{"dtype", AttributeType::Int, false}, {"mean", AttributeType::Float, false}, {"scale", AttributeType::Float, false}, {"seed", AttributeType::Float, false}};
constexpr AttributeSchema a70[] = {{"dtype", AttributeType::Int, false, 1}, {"high", AttributeType::Float, false}, {"low", AttributeType::Float, false}, {"seed", AttributeType::Float, false}, {"shape", AttributeType::Ints, true}};
constexpr AttributeSchema a71[] = {{"dtype", AttributeType::Int, false}, {"high", AttributeType::Float, false}, {"low", AttributeType::Float, false}, {"seed", AttributeType::Float, false}};
constexpr AttributeSchema a72[] = {{"axes", AttributeType::Ints, false}, {"keepdims", AttributeType::Int, false, 1}};
constexpr AttributeSchema a73[] = {{"keepdims", AttributeType::Int, false, 1}, {"noop_with_empty_axes", AttributeType::Int, false, 0}};
constexpr AttributeSchema a74[] = {{"pattern", AttributeType::String, false}};
constexpr AttributeSchema a75[] = {{"allowzero", AttributeType::Int, false, 0}};
constexpr AttributeSchema a76[] = {{"coordinate_transformation_mode", AttributeType::String, false}, {"cubic_coeff_a", AttributeType::Float, false}, {"exclude_outside", AttributeType::Int, false, 0}, {"extrapolation_value", AttributeType::Float, false}, {"mode", AttributeType::String, false}, {"nearest_mode", AttributeType::String, false}};
constexpr AttributeSchema a77[] = {{"antialias", AttributeType::Int, false, 0}, {"axes", AttributeType::Ints, false}, {"coordinate_transformation_mode", AttributeType::String, false}, {"cubic_coeff_a", AttributeType::Float, false}, {"exclude_outside", AttributeType::Int, false, 0}, {"extrapolation_value", AttributeType::Float, false}, {"keep_aspect_ratio_policy", AttributeType::String, false}, {"mode", AttributeType::String, false}, {"nearest_mode", AttributeType::String, false}};
constexpr AttributeSchema a78[] = {{"batch_axis", AttributeType::Int, false, 1}, {"time_axis", AttributeType::Int, false, 0}};
constexpr AttributeSchema a79[] = {{"mode", AttributeType::String, false}, {"output_height", AttributeType::Int, false, 1}, {"output_width", AttributeType::Int, false, 1}, {"sampling_ratio", AttributeType::Int, false, 0}, {"spatial_scale", AttributeType::Float, false}};
constexpr AttributeSchema a80[] = {{"coordinate_transformation_mode", AttributeType::String, false}, {"mode", AttributeType::String, false}, {"output_height", AttributeType::Int, false, 1}, {"output_width", AttributeType::Int, false, 1}, {"sampling_ratio", AttributeType::Int, false, 0}, {"spatial_scale", AttributeType::Float, false}};
constexpr AttributeSchema a81[] = {{"interleaved", AttributeType::Int, false, 0}, {"num_heads", AttributeType::Int, false}, {"rotary_embedding_dim", AttributeType::Int, false, 0}};
constexpr AttributeSchema a82[] = {{"onesided", AttributeType::Int, false, 1}};
constexpr AttributeSchema a83[] = {{"axis", AttributeType::Int, false, 0}, {"reduction", AttributeType::String, false}};
constexpr AttributeSchema a84[] = {{"reduction", AttributeType::String, false}};
constexpr AttributeSchema a85[] = {{"alpha", AttributeType::Float, false}, {"gamma", AttributeType::Float, false}};
constexpr AttributeSchema a86[] = {{"end", AttributeType::Int, false}, {"start", AttributeType::Int, false, 0}};
constexpr AttributeSchema a87[] = {{"bias", AttributeType::Float, false}, {"lambd", AttributeType::Float, false}};
constexpr AttributeSchema a88[] = {{"blocksize", AttributeType::Int, true}};
constexpr AttributeSchema a89[] = {{"axis", AttributeType::Int, false, 0}, {"num_outputs", AttributeType::Int, false}};
constexpr AttributeSchema a90[] = {{"case_change_action", AttributeType::String, false}, {"is_case_sensitive", AttributeType::Int, false, 0}, {"locale", AttributeType::String, false}, {"stopwords", AttributeType::Strings, false}};
constexpr AttributeSchema a91[] = {{"delimiter", AttributeType::String, false}, {"maxsplit", AttributeType::Int, false}};
constexpr AttributeSchema a92[] = {{"max_gram_length", AttributeType::Int, true}, {"max_skip_count", AttributeType::Int, true}, {"min_gram_length", AttributeType::Int, true}, {"mode", AttributeType::String, true}, {"ngram_counts", AttributeType::Ints, true}, {"ngram_indexes", AttributeType::Ints, true}, {"pool_int64s", AttributeType::Ints, false}, {"pool_strings", AttributeType::Strings, false}, {"weights", AttributeType::Floats, false}};
constexpr AttributeSchema a93[] = {{"axis", AttributeType::Int, false, -1}, {"largest", AttributeType::Int, false, 1}, {"sorted", AttributeType::Int, false, 1}};
constexpr AttributeSchema a94[] = {{"perm", AttributeType::Ints, false}};
constexpr AttributeSchema a95[] = {{"upper", AttributeType::Int, false, 1}};
constexpr AttributeSchema a96[] = {{"axis", AttributeType::Int, false}, {"sorted", AttributeType::Int, false, 1}};
constexpr Schema schemas[] = {
    {"Abs", 13, 23, p0, 1, p1, 1, {}},
    {"Acos", 13, 21, p2, 1, p3, 1, {}},
    {"Acos", 22, 23, p4, 1, p5, 1, {}},
    {"Acosh", 13, 21, p2, 1, p3, 1, {}},
    {"Acosh", 22, 23, p4, 1, p5, 1, {}},
    {"Add", 13, 13, p6, 2, p7, 1, {}},
    {"Add", 14, 23, p8, 2, p9, 1, {}},
    {"AffineGrid", 20, 23, p10, 2, p11, 1, a0},
    {"And", 13, 23, p12, 2, p13, 1, {}},
    {"ArgMax", 13, 23, p14, 1, p15, 1, a1},
    {"ArgMin", 13, 23, p14, 1, p15, 1, a1},
    {"Asin", 13, 21, p2, 1, p3, 1, {}},
    {"Asin", 22, 23, p4, 1, p5, 1, {}},
    {"Asinh", 13, 21, p2, 1, p3, 1, {}},
    {"Asinh", 22, 23, p4, 1, p5, 1, {}},
    {"Atan", 13, 21, p2, 1, p3, 1, {}},
    {"Atan", 22, 23, p4, 1, p5, 1, {}},
    {"Atanh", 13, 21, p2, 1, p3, 1, {}},
    {"Atanh", 22, 23, p4, 1, p5, 1, {}},
    {"Attention", 23, 23, p16, 3, p17, 1, a2},
    {"AveragePool", 13, 18, p18, 1, p19, 1, a3},
    {"AveragePool", 19, 21, p18, 1, p19, 1, a4},
    {"AveragePool", 22, 23, p20, 1, p21, 1, a4},
    {"BatchNormalization", 13, 13, p22, 5, p23, 1, a5},
    {"BatchNormalization", 14, 14, p24, 5, p25, 1, a6},
    {"BatchNormalization", 15, 23, p26, 5, p27, 1, a6},
    {"Bernoulli", 15, 21, p2, 1, p28, 1, a7},
    {"Bernoulli", 22, 23, p4, 1, p28, 1, a7},
    {"BitShift", 13, 23, p29, 2, p30, 1, a8},
    {"BitwiseAnd", 18, 23, p31, 2, p32, 1, {}},
    {"BitwiseNot", 18, 23, p33, 1, p34, 1, {}},
    {"BitwiseOr", 18, 23, p31, 2, p32, 1, {}},
    {"BitwiseXor", 18, 23, p31, 2, p32, 1, {}},
    {"BlackmanWindow", 17, 23, p35, 1, p36, 1, a9},
    {"Cast", 13, 18, p37, 1, p38, 1, a10},
    {"Cast", 19, 20, p39, 1, p40, 1, a11},
    {"Cast", 21, 22, p41, 1, p42, 1, a11},
    {"Cast", 23, 23, p43, 1, p44, 1, a11},
    {"CastLike", 15, 18, p45, 2, p38, 1, {}},
    {"CastLike", 19, 20, p46, 2, p40, 1, a12},
    {"CastLike", 21, 22, p47, 2, p42, 1, a12},
    {"CastLike", 23, 23, p48, 2, p44, 1, a12},
    {"Ceil", 13, 23, p20, 1, p21, 1, {}},
    {"Celu", 13, 23, p49, 1, p50, 1, a13},
    {"CenterCropPad", 18, 23, p51, 2, p52, 1, a14},
    {"Clip", 13, 23, p53, 1, p54, 1, {}},
    {"Col2Im", 18, 23, p55, 3, p56, 1, a15},
    {"Compress", 13, 23, p57, 2, p58, 1, a16},
    {"Concat", 13, 23, p59, 1, p60, 1, a17},
    {"Constant", 13, 18, {}, 0, p56, 1, a18},
    {"Constant", 19, 20, {}, 0, p61, 1, a18},
    {"Constant", 21, 22, {}, 0, p62, 1, a18},
    {"Constant", 23, 23, {}, 0, p63, 1, a18},
    {"ConstantOfShape", 13, 19, p64, 1, p65, 1, a19},
    {"ConstantOfShape", 20, 20, p64, 1, p66, 1, a19},
    {"ConstantOfShape", 21, 22, p64, 1, p67, 1, a19},
    {"ConstantOfShape", 23, 23, p64, 1, p68, 1, a19},
    {"Conv", 13, 21, p69, 2, p19, 1, a20},
    {"Conv", 22, 23, p70, 2, p21, 1, a20},
    {"ConvInteger", 13, 23, p71, 2, p72, 1, a20},
    {"ConvTranspose", 13, 21, p69, 2, p19, 1, a21},
    {"ConvTranspose", 22, 23, p70, 2, p21, 1, a21},
    {"Cos", 13, 21, p2, 1, p3, 1, {}},
    {"Cos", 22, 23, p4, 1, p5, 1, {}},
    {"Cosh", 13, 21, p2, 1, p3, 1, {}},
    {"Cosh", 22, 23, p4, 1, p5, 1, {}},
    {"CumSum", 13, 13, p73, 2, p74, 1, a22},
    {"CumSum", 14, 23, p75, 2, p76, 1, a22},
    {"DFT", 17, 19, p77, 1, p5, 1, a23},
    {"DFT", 20, 23, p78, 1, p5, 1, a24},
    {"DeformConv", 19, 21, p79, 3, p19, 1, a25},
    {"DeformConv", 22, 23, p80, 3, p21, 1, a25},
    {"DepthToSpace", 13, 23, p81, 1, p56, 1, a26},
    {"DequantizeLinear", 13, 18, p82, 2, p83, 1, a27},
    {"DequantizeLinear", 19, 20, p84, 2, p85, 1, a27},
    {"DequantizeLinear", 21, 22, p86, 2, p85, 1, a28},
    {"DequantizeLinear", 23, 23, p87, 2, p88, 1, a29},
    {"Det", 13, 21, p18, 1, p19, 1, {}},
    {"Det", 22, 23, p20, 1, p21, 1, {}},
    {"Div", 13, 13, p6, 2, p7, 1, {}},
    {"Div", 14, 23, p8, 2, p9, 1, {}},
    {"Dropout", 13, 21, p89, 1, p90, 1, a30},
    {"Dropout", 22, 23, p91, 1, p92, 1, a30},
    {"DynamicQuantizeLinear", 13, 23, p93, 1, p94, 3, {}},
    {"Einsum", 13, 23, p95, 1, p96, 1, a31},
    {"Elu", 13, 21, p18, 1, p19, 1, a13},
    {"Elu", 22, 23, p20, 1, p21, 1, a13},
    {"Equal", 13, 18, p97, 2, p13, 1, {}},
    {"Equal", 19, 23, p98, 2, p13, 1, {}},
    {"Erf", 13, 23, p4, 1, p5, 1, {}},
    {"Exp", 13, 23, p4, 1, p5, 1, {}},
    {"Expand", 13, 23, p99, 2, p56, 1, {}},
    {"EyeLike", 13, 21, p100, 1, p65, 1, a32},
    {"EyeLike", 22, 23, p101, 1, p28, 1, a32},
    {"Flatten", 13, 20, p81, 1, p56, 1, a27},
    {"Flatten", 21, 22, p102, 1, p62, 1, a27},
    {"Flatten", 23, 23, p103, 1, p63, 1, a27},
    {"Floor", 13, 23, p20, 1, p21, 1, {}},
    {"GRU", 13, 13, p104, 3, p105, 0, a33},
    {"GRU", 14, 21, p104, 3, p105, 0, a34},
    {"GRU", 22, 23, p106, 3, p107, 0, a34},
    {"Gather", 13, 23, p108, 2, p56, 1, a35},
    {"GatherElements", 13, 23, p108, 2, p56, 1, a35},
    {"GatherND", 13, 23, p109, 2, p56, 1, a36},
    {"Gelu", 20, 23, p20, 1, p21, 1, a37},
    {"Gemm", 13, 23, p110, 2, p111, 1, a38},
    {"GlobalAveragePool", 13, 21, p18, 1, p19, 1, {}},
    {"GlobalAveragePool", 22, 23, p20, 1, p21, 1, {}},
    {"GlobalLpPool", 13, 21, p18, 1, p19, 1, a39},
    {"GlobalLpPool", 22, 23, p20, 1, p21, 1, a39},
    {"GlobalMaxPool", 13, 21, p18, 1, p19, 1, {}},
    {"GlobalMaxPool", 22, 23, p20, 1, p21, 1, {}},
    {"Greater", 13, 23, p8, 2, p13, 1, {}},
    {"GreaterOrEqual", 13, 15, p112, 2, p13, 1, {}},
    {"GreaterOrEqual", 16, 23, p8, 2, p13, 1, {}},
    {"GridSample", 16, 19, p113, 2, p114, 1, a40},
    {"GridSample", 20, 21, p113, 2, p114, 1, a40},
    {"GridSample", 22, 23, p115, 2, p116, 1, a40},
    {"GroupNormalization", 21, 23, p117, 3, p21, 1, a41},
    {"HammingWindow", 17, 23, p35, 1, p36, 1, a9},
    {"HannWindow", 17, 23, p35, 1, p36, 1, a9},
    {"HardSigmoid", 13, 21, p18, 1, p19, 1, a42},
    {"HardSigmoid", 22, 23, p20, 1, p21, 1, a42},
    {"HardSwish", 14, 21, p18, 1, p19, 1, {}},
    {"HardSwish", 22, 23, p20, 1, p21, 1, {}},
    {"Hardmax", 13, 23, p4, 1, p5, 1, a43},
    {"Identity", 13, 13, p81, 1, p56, 1, {}},
    {"Identity", 14, 15, p81, 1, p56, 1, {}},
    {"Identity", 16, 18, p81, 1, p56, 1, {}},
    {"Identity", 19, 20, p118, 1, p61, 1, {}},
    {"Identity", 21, 22, p102, 1, p62, 1, {}},
    {"Identity", 23, 23, p103, 1, p63, 1, {}},
    {"ImageDecoder", 20, 23, p119, 1, p120, 1, a44},
    {"InstanceNormalization", 13, 21, p121, 3, p3, 1, a45},
    {"InstanceNormalization", 22, 23, p122, 3, p5, 1, a45},
    {"IsInf", 13, 19, p123, 1, p124, 1, a46},
    {"IsInf", 20, 23, p125, 1, p124, 1, a46},
    {"IsNaN", 13, 19, p20, 1, p124, 1, {}},
    {"IsNaN", 20, 23, p125, 1, p124, 1, {}},
    {"LRN", 13, 23, p20, 1, p21, 1, a47},
    {"LSTM", 13, 13, p126, 3, p127, 0, a48},
    {"LSTM", 14, 21, p126, 3, p127, 0, a49},
    {"LSTM", 22, 23, p128, 3, p129, 0, a49},
    {"LayerNormalization", 17, 23, p130, 2, p131, 1, a50},
    {"LeakyRelu", 13, 15, p18, 1, p19, 1, a13},
    {"LeakyRelu", 16, 23, p20, 1, p21, 1, a13},
    {"Less", 13, 23, p8, 2, p13, 1, {}},
    {"LessOrEqual", 13, 15, p112, 2, p13, 1, {}},
    {"LessOrEqual", 16, 23, p8, 2, p13, 1, {}},
    {"Log", 13, 23, p4, 1, p5, 1, {}},
    {"LogSoftmax", 13, 23, p4, 1, p5, 1, a43},
    {"LpNormalization", 13, 21, p2, 1, p3, 1, a51},
    {"LpNormalization", 22, 23, p4, 1, p5, 1, a51},
    {"LpPool", 13, 17, p18, 1, p19, 1, a52},
    {"LpPool", 18, 21, p18, 1, p19, 1, a53},
    {"LpPool", 22, 23, p20, 1, p21, 1, a53},
    {"MatMul", 13, 23, p6, 2, p111, 1, {}},
    {"MatMulInteger", 13, 23, p132, 2, p133, 1, {}},
    {"Max", 13, 23, p134, 1, p135, 1, {}},
    {"MaxPool", 13, 21, p136, 1, p137, 1, a54},
    {"MaxPool", 22, 23, p138, 1, p139, 1, a54},
    {"MaxRoiPool", 13, 21, p140, 2, p19, 1, a55},
    {"MaxRoiPool", 22, 23, p141, 2, p21, 1, a55},
    {"MaxUnpool", 13, 21, p142, 2, p3, 1, a56},
    {"MaxUnpool", 22, 23, p143, 2, p5, 1, a56},
    {"Mean", 13, 23, p144, 1, p145, 1, {}},
    {"MeanVarianceNormalization", 13, 23, p20, 1, p21, 1, a14},
    {"MelWeightMatrix", 17, 23, p146, 5, p147, 1, a57},
    {"Min", 13, 23, p134, 1, p148, 1, {}},
    {"Mish", 18, 21, p18, 1, p19, 1, {}},
    {"Mish", 22, 23, p20, 1, p21, 1, {}},
    {"Mod", 13, 23, p8, 2, p9, 1, a58},
    {"Mul", 13, 13, p6, 2, p7, 1, {}},
    {"Mul", 14, 23, p8, 2, p9, 1, {}},
    {"Multinomial", 13, 21, p2, 1, p149, 1, a59},
    {"Multinomial", 22, 23, p4, 1, p149, 1, a59},
    {"Neg", 13, 23, p150, 1, p151, 1, {}},
    {"NegativeLogLikelihoodLoss", 13, 21, p152, 2, p153, 1, a60},
    {"NegativeLogLikelihoodLoss", 22, 23, p154, 2, p155, 1, a60},
    {"NonMaxSuppression", 13, 23, p156, 2, p157, 1, a61},
    {"NonZero", 13, 23, p158, 1, p159, 1, {}},
    {"Not", 13, 23, p160, 1, p161, 1, {}},
    {"OneHot", 13, 23, p162, 3, p163, 1, a43},
    {"OptionalGetElement", 18, 23, p164, 1, p165, 1, {}},
    {"OptionalHasElement", 18, 23, p166, 0, p167, 1, {}},
    {"Or", 13, 23, p12, 2, p13, 1, {}},
    {"PRelu", 13, 15, p168, 2, p169, 1, {}},
    {"PRelu", 16, 23, p170, 2, p111, 1, {}},
    {"Pad", 13, 17, p171, 2, p56, 1, a62},
    {"Pad", 18, 18, p172, 2, p56, 1, a62},
    {"Pad", 19, 20, p172, 2, p56, 1, a62},
    {"Pad", 21, 22, p173, 2, p62, 1, a62},
    {"Pad", 23, 23, p174, 2, p63, 1, a62},
    {"Pow", 13, 14, p175, 2, p176, 1, {}},
    {"Pow", 15, 23, p177, 2, p176, 1, {}},
    {"QLinearConv", 13, 23, p178, 8, p179, 1, a20},
    {"QLinearMatMul", 13, 20, p180, 8, p179, 1, {}},
    {"QLinearMatMul", 21, 23, p181, 8, p182, 1, {}},
    {"QuantizeLinear", 13, 18, p183, 2, p184, 1, a27},
    {"QuantizeLinear", 19, 20, p185, 2, p186, 1, a63},
    {"QuantizeLinear", 21, 22, p187, 2, p188, 1, a64},
    {"QuantizeLinear", 23, 23, p189, 2, p190, 1, a65},
    {"RMSNormalization", 23, 23, p191, 2, p192, 1, a50},
    {"RNN", 13, 13, p104, 3, p105, 0, a66},
    {"RNN", 14, 21, p104, 3, p105, 0, a67},
    {"RNN", 22, 23, p106, 3, p107, 0, a67},
    {"RandomNormal", 13, 21, {}, 0, p3, 1, a68},
    {"RandomNormal", 22, 23, {}, 0, p5, 1, a68},
    {"RandomNormalLike", 13, 21, p164, 1, p193, 1, a69},
    {"RandomNormalLike", 22, 23, p81, 1, p194, 1, a69},
    {"RandomUniform", 13, 21, {}, 0, p3, 1, a70},
    {"RandomUniform", 22, 23, {}, 0, p5, 1, a70},
    {"RandomUniformLike", 13, 21, p164, 1, p193, 1, a71},
    {"RandomUniformLike", 22, 23, p81, 1, p194, 1, a71},
    {"Range", 13, 23, p195, 3, p196, 1, {}},
    {"Reciprocal", 13, 23, p20, 1, p21, 1, {}},
    {"ReduceL1", 13, 17, p197, 1, p198, 1, a72},
    {"ReduceL1", 18, 23, p199, 1, p198, 1, a73},
    {"ReduceL2", 13, 17, p197, 1, p198, 1, a72},
    {"ReduceL2", 18, 23, p199, 1, p198, 1, a73},
    {"ReduceLogSum", 13, 17, p197, 1, p198, 1, a72},
    {"ReduceLogSum", 18, 23, p199, 1, p198, 1, a73},
    {"ReduceLogSumExp", 13, 17, p197, 1, p198, 1, a72},
    {"ReduceLogSumExp", 18, 23, p199, 1, p198, 1, a73},
    {"ReduceMax", 13, 17, p200, 1, p201, 1, a72},
    {"ReduceMax", 18, 19, p202, 1, p201, 1, a73},
    {"ReduceMax", 20, 23, p203, 1, p204, 1, a73},
    {"ReduceMean", 13, 17, p197, 1, p198, 1, a72},
    {"ReduceMean", 18, 23, p199, 1, p198, 1, a73},
    {"ReduceMin", 13, 17, p200, 1, p201, 1, a72},
    {"ReduceMin", 18, 19, p202, 1, p201, 1, a73},
    {"ReduceMin", 20, 23, p203, 1, p204, 1, a73},
    {"ReduceProd", 13, 17, p197, 1, p198, 1, a72},
    {"ReduceProd", 18, 23, p199, 1, p198, 1, a73},
    {"ReduceSum", 13, 23, p199, 1, p198, 1, a73},
    {"ReduceSumSquare", 13, 17, p197, 1, p198, 1, a72},
    {"ReduceSumSquare", 18, 23, p199, 1, p198, 1, a73},
    {"RegexFullMatch", 20, 23, p205, 1, p124, 1, a74},
    {"Relu", 13, 13, p20, 1, p21, 1, {}},
    {"Relu", 14, 23, p150, 1, p151, 1, {}},
    {"Reshape", 13, 13, p206, 2, p207, 1, {}},
    {"Reshape", 14, 18, p206, 2, p207, 1, a75},
    {"Reshape", 19, 20, p208, 2, p209, 1, a75},
    {"Reshape", 21, 22, p210, 2, p211, 1, a75},
    {"Reshape", 23, 23, p212, 2, p213, 1, a75},
    {"Resize", 13, 17, p214, 1, p116, 1, a76},
    {"Resize", 18, 18, p214, 1, p116, 1, a77},
    {"Resize", 19, 23, p214, 1, p116, 1, a77},
    {"ReverseSequence", 13, 23, p215, 2, p114, 1, a78},
    {"RoiAlign", 13, 15, p216, 3, p19, 1, a79},
    {"RoiAlign", 16, 21, p216, 3, p19, 1, a80},
    {"RoiAlign", 22, 23, p217, 3, p21, 1, a80},
    {"RotaryEmbedding", 23, 23, p218, 3, p219, 1, a81},
    {"Round", 13, 21, p18, 1, p19, 1, {}},
    {"Round", 22, 23, p20, 1, p21, 1, {}},
    {"STFT", 17, 23, p220, 2, p5, 1, a82},
    {"ScatterElements", 13, 15, p221, 3, p56, 1, a35},
    {"ScatterElements", 16, 17, p221, 3, p56, 1, a83},
    {"ScatterElements", 18, 23, p221, 3, p56, 1, a83},
    {"ScatterND", 13, 15, p222, 3, p56, 1, {}},
    {"ScatterND", 16, 17, p222, 3, p56, 1, a84},
    {"ScatterND", 18, 23, p222, 3, p56, 1, a84},
    {"Selu", 13, 21, p18, 1, p19, 1, a85},
    {"Selu", 22, 23, p20, 1, p21, 1, a85},
    {"Shape", 13, 14, p223, 1, p224, 1, {}},
    {"Shape", 15, 18, p223, 1, p224, 1, a86},
    {"Shape", 19, 20, p225, 1, p224, 1, a86},
    {"Shape", 21, 22, p226, 1, p224, 1, a86},
    {"Shape", 23, 23, p227, 1, p224, 1, a86},
    {"Shrink", 13, 23, p228, 1, p229, 1, a87},
    {"Sigmoid", 13, 23, p20, 1, p21, 1, {}},
    {"Sign", 13, 23, p230, 1, p54, 1, {}},
    {"Sin", 13, 21, p2, 1, p3, 1, {}},
    {"Sin", 22, 23, p4, 1, p5, 1, {}},
    {"Sinh", 13, 21, p2, 1, p3, 1, {}},
    {"Sinh", 22, 23, p4, 1, p5, 1, {}},
    {"Size", 13, 18, p223, 1, p231, 1, {}},
    {"Size", 19, 20, p225, 1, p231, 1, {}},
    {"Size", 21, 22, p226, 1, p231, 1, {}},
    {"Size", 23, 23, p227, 1, p231, 1, {}},
    {"Slice", 13, 23, p232, 3, p56, 1, {}},
    {"Softmax", 13, 23, p4, 1, p5, 1, a43},
    {"SoftmaxCrossEntropyLoss", 13, 23, p233, 2, p234, 1, a60},
    {"Softplus", 13, 21, p18, 1, p19, 1, {}},
    {"Softplus", 22, 23, p20, 1, p21, 1, {}},
    {"Softsign", 13, 21, p2, 1, p3, 1, {}},
    {"Softsign", 22, 23, p4, 1, p5, 1, {}},
    {"SpaceToDepth", 13, 23, p81, 1, p56, 1, a88},
    {"Split", 13, 17, p235, 1, p236, 1, a35},
    {"Split", 18, 23, p235, 1, p236, 1, a89},
    {"Sqrt", 13, 23, p20, 1, p21, 1, {}},
    {"Squeeze", 13, 20, p237, 1, p238, 1, {}},
    {"Squeeze", 21, 22, p239, 1, p240, 1, {}},
    {"Squeeze", 23, 23, p241, 1, p242, 1, {}},
    {"StringConcat", 20, 23, p243, 2, p244, 1, {}},
    {"StringNormalizer", 13, 23, p205, 1, p245, 1, a90},
    {"StringSplit", 20, 23, p205, 1, p246, 2, a91},
    {"Sub", 13, 13, p6, 2, p7, 1, {}},
    {"Sub", 14, 23, p8, 2, p9, 1, {}},
    {"Sum", 13, 23, p144, 1, p247, 1, {}},
    {"Tan", 13, 21, p2, 1, p3, 1, {}},
    {"Tan", 22, 23, p4, 1, p5, 1, {}},
    {"Tanh", 13, 23, p4, 1, p5, 1, {}},
    {"TfIdfVectorizer", 13, 23, p248, 1, p249, 1, a92},
    {"ThresholdedRelu", 13, 21, p18, 1, p19, 1, a13},
    {"ThresholdedRelu", 22, 23, p20, 1, p21, 1, a13},
    {"Tile", 13, 23, p250, 2, p56, 1, {}},
    {"TopK", 13, 23, p251, 2, p252, 2, a93},
    {"Transpose", 13, 20, p223, 1, p253, 1, a94},
    {"Transpose", 21, 22, p226, 1, p254, 1, a94},
    {"Transpose", 23, 23, p227, 1, p255, 1, a94},
    {"Trilu", 14, 23, p256, 1, p56, 1, a95},
    {"Unique", 13, 23, p257, 1, p258, 1, a96},
    {"Unsqueeze", 13, 20, p259, 2, p260, 1, {}},
    {"Unsqueeze", 21, 22, p261, 2, p262, 1, {}},
    {"Unsqueeze", 23, 23, p263, 2, p264, 1, {}},
    {"Where", 13, 15, p265, 3, p165, 1, {}},
    {"Where", 16, 23, p266, 3, p267, 1, {}},
    {"Xor", 13, 23, p12, 2, p13, 1, {}},
};
