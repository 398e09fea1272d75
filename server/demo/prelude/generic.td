// GlobalISel's instructions, before they are selected.

// Operands of one type index, such as `type0`, have the same type.
class TypedOperand<string index> : Operand<untyped> {
  let OperandType = index;
  bit IsPointer = false;
  bit IsImmediate = false;
}

class GenericInstruction<dag outputs = (outs), dag inputs = (ins)>
    : StandardPseudoInstruction<inputs> {
  let OutOperandList = outputs;
  TypedOperand variadicOpsType = ?;
}
