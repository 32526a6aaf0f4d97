"""web_unfuse.py IN.wasm OUT.wasm: derives the engine for browsers that lack relaxed SIMD.

It replaces each multiply-add with a multiplication and an addition, which takes seconds where
compiling again would take minutes. See "Binary Format" in the WebAssembly specification.
"""

import sys
from pathlib import Path

TYPE_SECTION, FUNCTION_SECTION, CODE_SECTION = 1, 3, 10
BULK, VECTOR, ATOMIC = 0xFC, 0xFD, 0xFE  # prefixes
BR_TABLE, TYPED_SELECT, LOCAL_GET, LOCAL_SET, V128 = 0x0E, 0x1C, 0x20, 0x21, 0x7B
FIRST_RELAXED, MADD, NMADD = 0x100, 0x105, 0x106
MUL, NEG, ADD = b"\xfd\xe6\x01", b"\xfd\xe1\x01", b"\xfd\xe4\x01"  # of f32x4

#: How many LEB128 numbers follow an opcode, by its prefix or 0. The default is none.
NUMBERS = {
    0: dict.fromkeys([2, 3, 4, 6, 7, 8, 9, 12, 13, 16, 18, 24, *range(0x20, 0x27)], 1)
    | dict.fromkeys([0x3F, 0x40, 0x41, 0x42, 0xD0, 0xD2], 1)
    | dict.fromkeys([0x11, 0x13, *range(0x28, 0x3F)], 2),
    BULK: dict.fromkeys([9, 11, 13, 15, 16, 17], 1) | dict.fromkeys([8, 10, 12, 14], 2),
    VECTOR: dict.fromkeys(range(21, 35), 1)
    | dict.fromkeys([*range(12), 92, 93], 2)
    | dict.fromkeys(range(84, 92), 3),
    ATOMIC: dict.fromkeys(range(0x4F), 2) | {3: 1},
}
#: How many plain bytes follow the constants and the shuffle.
BYTES = {(0, 0x43): 4, (0, 0x44): 8, (VECTOR, 12): 16, (VECTOR, 13): 16}


def leb128(value: int) -> bytes:
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + leb128(value >> 7)


def sized(data: bytes) -> bytes:
    return leb128(len(data)) + data


class Reader:
    def __init__(self, data: bytes) -> None:
        self.data = data
        self.at = 0

    def has_more(self) -> bool:
        return self.at < len(self.data)

    def take(self, count: int) -> bytes:
        self.at += count
        return self.data[self.at - count : self.at]

    def number(self) -> int:
        byte = self.data[self.at]
        self.at += 1
        return byte if byte < 128 else byte & 127 | self.number() << 7

    def instruction(self) -> tuple[int, int]:
        """Skips one, and returns its prefix and its opcode."""
        (first,) = self.take(1)
        prefix, opcode = (first, self.number()) if first in (BULK, VECTOR, ATOMIC) else (0, first)
        count = NUMBERS[prefix].get(opcode, 0)
        if first in (BR_TABLE, TYPED_SELECT):
            count = self.number() + (first == BR_TABLE)
        for _ in range(count):
            self.number()
        self.at += BYTES.get((prefix, opcode), 0)
        return prefix, opcode


def unfuse_function(body: bytes, parameters: int) -> bytes:
    """The addend is on top of the stack, so it waits in one more local."""
    code = Reader(body)
    groups = [(code.number(), code.take(1)) for _ in range(code.number())]
    addend = leb128(parameters + sum(count for count, _ in groups))
    groups.append((1, bytes([V128])))
    parts = [leb128(len(groups)), *(leb128(count) + kind for count, kind in groups)]
    while code.has_more():
        start = code.at
        prefix, opcode = code.instruction()
        if prefix != VECTOR or opcode < FIRST_RELAXED:
            parts.append(body[start : code.at])
        elif opcode in (MADD, NMADD):
            product = MUL + NEG if opcode == NMADD else MUL
            parts += [bytes([LOCAL_SET]), addend, product, bytes([LOCAL_GET]), addend, ADD]
        else:
            raise SystemExit(f"cannot replace the relaxed instruction {opcode:#x}")
    return b"".join(parts)


def parameter_count(types: Reader) -> int:
    """Of the next function type."""
    types.take(1)
    parameters, _ = (types.take(types.number()) for _ in range(2))
    return len(parameters)


def unfuse(module: bytes) -> bytes:
    sections = Reader(module)
    parts = [sections.take(8)]
    by_type: list[int] = []
    by_function: list[int] = []
    while sections.has_more():
        kind = sections.number()
        content = sections.take(sections.number())
        items = Reader(content)
        if kind == TYPE_SECTION:
            by_type = [parameter_count(items) for _ in range(items.number())]
        elif kind == FUNCTION_SECTION:
            by_function = [by_type[items.number()] for _ in range(items.number())]
        elif kind == CODE_SECTION:
            content = leb128(items.number()) + b"".join(
                sized(unfuse_function(items.take(items.number()), count)) for count in by_function
            )
        parts += [leb128(kind), sized(content)]
    return b"".join(parts)


if __name__ == "__main__":
    Path(sys.argv[2]).write_bytes(unfuse(Path(sys.argv[1]).read_bytes()))
