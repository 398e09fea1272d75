codes! {
    OperandCode in Operands {
        TiedInputs = "tied-inputs",
    }
}
