"""Writes the table of ONNX's messages from the installed onnx package. Usage: python scripts/generate_messages.py"""

from pathlib import Path
from typing import Any

import onnx

TABLE = Path(__file__).resolve().parents[1] / "onnx_proto/internal/onnx_proto/table.inc"
SCALARS = ["Int32", "Int64", "UInt64", "Float", "Double", "String", "Bytes"]

Descriptor = Any  # Of a message, an enum or a field. They come from an extension module.


def messages_in_a_model() -> list[Descriptor]:
    found = [onnx.ModelProto.DESCRIPTOR]
    for message in found:
        found.extend({field.message_type for field in message.fields} - {None, *found})
    return sorted(found, key=class_name)


def class_name(message: Descriptor) -> str:
    return str(message.full_name).removeprefix("onnx.").replace(".", "_")


def type_name(field: Descriptor) -> str:
    if field.message_type:
        return class_name(field.message_type)
    if field.enum_type:
        return str(field.enum_type.name)
    return next(name for name in SCALARS if field.type == getattr(field, f"TYPE_{name.upper()}"))


def field_row(field: Descriptor) -> str:
    assert not field.has_default_value and len(field.containing_type.oneofs) <= 1
    if field.is_repeated:
        form = "Packed" if field.is_packed else "List"
    else:
        form = "Alternative" if field.containing_oneof else "Single"
    constant = f"k{field.json_name[0].upper()}{field.json_name[1:]}FieldNumber"
    return f'FIELD({form}, {type_name(field)}, {field.name}, {field.number}, "{field.json_name}", {constant})'


def macro(head: str, rows: list[str]) -> str:
    return " \\\n  ".join([f"#define GC_ONNX_{head}", *rows])


def table() -> str:
    messages = messages_in_a_model()
    enums = [enum for message in messages for enum in message.enum_types]
    macros = [
        macro("MESSAGES(MESSAGE)", [f"MESSAGE({class_name(message)})" for message in messages]),
        macro("ENUMS(ENUM)", [f"ENUM({enum.name})" for enum in enums]),
    ]
    for enum in enums:
        macros.append(macro(f"{enum.name}(VALUE)", [f"VALUE({value.name}, {value.number})" for value in enum.values]))
    for message in messages:
        rows = [f"NESTED({nested.name}, {class_name(nested)})" for nested in message.nested_types]
        rows += [f"ENUM({enum.name})" for enum in message.enum_types]
        rows += [field_row(field) for field in sorted(message.fields, key=lambda field: field.number)]
        macros.append(macro(f"{class_name(message)}(NESTED, ENUM, FIELD)", rows))
    heading = "// Written by scripts/generate_messages.py from ONNX's onnx.proto (Apache-2.0). Do not edit."
    return "\n\n".join([heading, *macros]) + "\n"


if __name__ == "__main__":
    TABLE.write_text(table())
