records::codes! {
    SchedulingCode in Scheduling {
        UnsetSchedulingField = "unset-scheduling-field",
        MissingSchedModel = "missing-sched-model",
        ModelWithoutProcessor = "model-without-processor",
        IncompleteModel = "incomplete-model",
        InvalidInstregex = "invalid-instregex",
        UnmatchedInstregex = "unmatched-instregex",
        InstregexLimit = "instregex-limit",
        InvalidInstrwMember = "invalid-instrw-member",
        EmptyInstrw = "empty-instrw",
        OverlappingInstrw = "overlapping-instrw",
        DuplicateItinrw = "duplicate-itinrw",
        UndescribedReadWrite = "undescribed-read-write",
        DuplicateDescription = "duplicate-description",
        UnusedValidWrite = "unused-valid-write",
        CycleListLength = "cycle-list-length",
        InvalidAcquireCycle = "invalid-acquire-cycle",
        ReadWriteMismatch = "read-write-mismatch",
        ChainedSchedAlias = "chained-sched-alias",
        DuplicateSchedAlias = "duplicate-sched-alias",
        PlainSchedAlias = "plain-sched-alias",
        InvalidVariant = "invalid-variant",
        ForeignVariant = "foreign-variant",
        EmptyWriteSequence = "empty-write-sequence",
        SchedulingCycle = "scheduling-cycle",
        ForeignResource = "foreign-resource",
        ResourceKindUnits = "resource-kind-units",
        InvalidSuperResource = "invalid-super-resource",
        OverlappingResourceGroups = "overlapping-resource-groups",
        ResourcesWithoutWrites = "resources-without-writes",
        EmptyRegisterFile = "empty-register-file",
        DuplicateModelPart = "duplicate-model-part",
        DuplicatePredicateFunction = "duplicate-predicate-function",
        InvalidSchedulingPredicate = "invalid-scheduling-predicate",
        InvalidEquivalenceClass = "invalid-equivalence-class",
    }
}

records::codes! {
    SchedulingLint in Lints {
        SchedWithoutWrite = "sched-without-write" as Warning,
        TooFewWrites = "too-few-writes" as Warning,
        NeedlessInstrw = "needless-instrw" as Warning,
    }
}
