// Machine code. An instruction that is no pseudo declares a field `Inst`, of bits or a dag.

// Goes into `EncodingInfos`, in place of the instruction's own `Inst`.
class EncodingByHwMode<list<HwMode> modes, list<InstructionEncoding> encodings>
    : HwModeSelect<modes> {
  list<InstructionEncoding> Objects = encodings;
}

// Other bits that disassemble to the same instruction.
class AdditionalEncoding<Instruction instruction> : InstructionEncoding {
  Instruction AliasOf = instruction;
}

// The operators of an `Inst` of variable length: `(descend 0b0101, (operand "$rs", 4))`.
def ascend;
def descend;
def operand;
def slice;
def encoder;
def decoder;
