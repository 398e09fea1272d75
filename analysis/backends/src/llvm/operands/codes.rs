records::codes! {
    OperandCode in Operands {
        OperandListOperator = "operand-list-operator",
        OperandLimit = "operand-limit",
        InvalidOperandType = "invalid-operand-type",
        UnnamedOperand = "unnamed-operand",
        DuplicateOperandName = "duplicate-operand-name",
        InvalidPartNames = "invalid-part-names",
        UnknownOperand = "unknown-operand",
        InvalidPartReference = "invalid-part-reference",
        MalformedConstraint = "malformed-constraint",
        TiedInputs = "tied-inputs",
        TiedOutputs = "tied-outputs",
        ConflictingConstraints = "conflicting-constraints",
        MalformedAsmString = "malformed-asm-string",
        UnsetInstructionField = "unset-instruction-field",
        UnsetTargetFlag = "unset-target-flag",
        MissingNamespace = "missing-namespace",
        NoInstructions = "no-instructions",
        UnmappedPointerOperand = "unmapped-pointer-operand",
        DuplicatePseudoOverride = "duplicate-pseudo-override",
    }
}
