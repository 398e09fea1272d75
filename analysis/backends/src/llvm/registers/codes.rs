records::codes! {
    RegisterCode in Registers {
        DuplicateTarget = "duplicate-target",
        IncompleteTarget = "incomplete-target",
        UnsetRegisterField = "unset-register-field",
        ModeCount = "mode-count",
        DuplicateMode = "duplicate-mode",
        InvalidSetElement = "invalid-set-element",
        UnknownSetOperator = "unknown-set-operator",
        SetOperatorArguments = "set-operator-arguments",
        UnknownSequenceMember = "unknown-sequence-member",
        SetSizeLimit = "set-size-limit",
        NotARegister = "not-a-register",
        InvalidClassTypes = "invalid-class-types",
        UnknownRegisterSize = "unknown-register-size",
        ClassFieldRange = "class-field-range",
        OrderOutsideClass = "order-outside-class",
        RegisterOutsideClass = "register-outside-class",
        HollowClass = "hollow-register-class",
        RunawayWeights = "runaway-register-weights" as Warning,
        EmptyRegisterGroup = "empty-register-group",
        TupleShape = "tuple-shape",
        DuplicateTuple = "duplicate-tuple",
        UnnamedTuple = "unnamed-tuple",
        SubregisterCount = "subregister-count",
        DuplicateSubregisterIndex = "duplicate-subregister-index",
        SubregisterCycle = "subregister-cycle",
        AmbiguousSubregister = "ambiguous-subregister",
        InvalidIndexComposition = "invalid-index-composition",
        SubregisterOverflow = "subregister-overflow",
        TooManyLanes = "too-many-lanes",
        MissingAlternativeName = "missing-alternative-name",
        DuplicateRegisterName = "duplicate-register-name",
        SubregisterLimit = "subregister-limit" as Warning,
    }
}

records::codes! {
    RegisterLint in Lints {
        AmbiguousIndexComposition = "ambiguous-index-composition" as Warning,
        IndexPastRegister = "index-past-register" as Warning,
        RegisterNamedLikeTuple = "register-named-like-tuple" as Warning,
    }
}
