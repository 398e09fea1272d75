records::codes! {
    AliasCode in Aliases {
        AliasResultNotInstruction = "alias-result-not-instruction",
        AliasArgumentCount = "alias-argument-count",
        AliasArgumentMismatch = "alias-argument-mismatch",
        AliasArgumentName = "alias-argument-name",
        AliasNameConflict = "alias-name-conflict",
        UnnamedOperandParts = "unnamed-operand-parts",
        UnknownTextOperand = "unknown-text-operand",
        AliasOperandNotInText = "alias-operand-not-in-text",
        RepeatedAliasOperand = "repeated-alias-operand",
        UnprintableAliasNumber = "unprintable-alias-number",
        MissingMnemonic = "missing-mnemonic",
        UnmatchableAsmString = "unmatchable-asm-string",
        UnparsableOperand = "unparsable-operand",
        InvalidTwoOperandForm = "invalid-two-operand-form",
        ConflictingMnemonicAliases = "conflicting-mnemonic-aliases",
        CircularAlias = "circular-alias",
        CircularParserClass = "circular-parser-class",
        NotAnAssemblerPredicate = "not-an-assembler-predicate",
        InvalidAssemblerCondition = "invalid-assembler-condition",
        UnsetAssemblyField = "unset-assembly-field",
    }
}
