records::codes! {
    OpcodeCode in Generators {
        InconsistentNodeOpcode = "inconsistent-node-opcode" as Warning,
        InvalidX86Mnemonic = "invalid-x86-mnemonic" as Warning,
        InconsistentFlagVariant = "inconsistent-flag-variant" as Warning,
    }
}

records::codes! {
    OpcodeLint in Lints {
        UnqualifiedNodeOpcode = "unqualified-node-opcode" as Warning,
    }
}
