records::codes! {
    EncodingCode in Encodings {
        MissingEncoding = "missing-encoding",
        UnsetEncodingField = "unset-encoding-field",
        FieldWithoutOperand = "field-without-operand",
        OperandWithoutField = "operand-without-field",
        DisabledOperandEncoded = "disabled-operand-encoded",
        MissingOperandDecoder = "missing-operand-decoder",
        DecoderWithNamedParts = "decoder-with-named-parts",
        EncodingSize = "encoding-size",
        InvalidSoftFail = "invalid-soft-fail",
        MalformedSegment = "malformed-segment",
        DecodingConflict = "decoding-conflict",
        OperandFormMismatch = "operand-form-mismatch",
        InvalidVectorPrefix = "invalid-vector-prefix",
        UndecodableOpcode = "undecodable-opcode",
        EncodingLimit = "encoding-limit" as Warning,
    }
}

records::codes! {
    EncodingLint in Lints {
        OperandNotEncoded = "operand-not-encoded" as Warning,
        NarrowRegisterField = "narrow-register-field" as Warning,
        OperandBitsLeftOut = "operand-bits-left-out" as Warning,
        UnsetEncodingBits = "unset-encoding-bits" as Warning,
        OperandNotPrinted = "operand-not-printed" as Warning,
    }
}
