//! How the releases of `llvm-tblgen` differ.

differences! {
    llvm:

    // The language
    SHIFTS_STAY_BELOW_64: 22.. => Stricter,

    // What generators read
    CONVENTIONS_READ_REGISTERS: 21.. => Stricter,
    TABLES_READ_THE_TARGET: 19.. => Stricter,

    // Registers
    COPY_COST_FITS_A_BYTE: 22.. => Stricter,
    SPILL_STACK_ID_FITS_A_BYTE: 23.. => Stricter,
    /// Older releases write a file with no bank in it.
    NEEDS_A_REGISTER_BANK: 20.. => Stricter,
    /// Sub-registers that cover a register cannot be wider than it, taken together.
    SUBREGISTERS_MUST_FIT: 24.. => StricterEarly,
    /// A register class cannot take its size from `untyped`, `OtherVT` or `isVoid`.
    UNTYPED_IS_SIZELESS: 16 => Stricter,
    /// A register class cannot take its size from `iPTR` or an overloaded type.
    PLACEHOLDER_TYPES_ARE_SIZELESS: 16 | 18..=19 | 21 => Stricter,
    /// A register class cannot take its size from a type that depends on the hardware mode.
    MODE_TYPES_ARE_SIZELESS: 22.. => Stricter,

    // Hardware modes
    CLASS_TYPES_NEED_DEFAULT_MODE: 16 => Stricter,
    REJECTS_NESTED_MODE_TYPES: 16 | 22 => Stricter,
    REJECTS_REPEATED_MODES: 22.. => Stricter,

    // Instructions
    /// Older releases want only some white space before the `=` of a tie.
    TIES_NEED_SPACES_AROUND_EQUALS: 19.. => Stricter,
    /// `variable_ops` counts as an operand when a named part is looked up.
    CRASHES_ON_TIED_PART_AFTER_VARIADIC: 18..=22 => Stricter,

    // Patterns
    /// A release build leaves out a pattern whose types conflict, and goes on.
    DROPS_PATTERNS_WITH_TYPE_CONFLICTS: 16 => Laxer,
    /// Older releases check that a constant fits its type only below 32 bits.
    CHECKS_CONSTANTS_UP_TO_63_BITS: 20.. => Stricter,
    /// A `bitconvert` that changes nothing is left out, so it cannot carry a predicate.
    REJECTS_PREDICATE_ON_TRIVIAL_BITCONVERT: 19.. => Stricter,
    HAS_IMPLICIT_OPERATOR: 16..=19 => Laxer,
    POINTER_CLASSES_ARE_PATTERN_LEAVES: 16..=21 => Laxer,
    /// The matcher has a copy of a pattern for each hardware mode, which loses ties to the others.
    MATCHER_COPIES_PATTERNS_BY_MODE: 16..=22,

    // Pattern fragments
    /// Older releases compare the flags of extension only where `IsLoad` is set.
    ATOMIC_EXTENSIONS_ARE_EXCLUSIVE: 21.. => Stricter,
    /// `IsNonExtLoad` and `IsAnyExtLoad` go with `IsAtomic` as well as with `IsLoad`.
    ATOMICS_MAY_BE_NON_OR_ANY_EXTENDING: 21.. => Laxer,

    // GlobalISel's importer
    IMPORTS_SOURCES_WITH_SEVERAL_RESULTS: 17..,
    /// A result may have a `$name` alone. Before 20, it must be an operand of the source's root.
    IMPORTS_BARE_NAMES: 17..,
    ATOMIC_STORES_TAKE_THE_ADDRESS_FIRST: 16..=17,
    IMPORTS_NESTED_INSTRUCTIONS_WITH_SEVERAL_RESULTS: 19..,
    IMPORTS_TARGET_FRAME_INDICES: 19..,
    FRAME_INDICES_ARE_OPERANDS: 19 => Laxer,
    /// As the `i8` in `(sext_inreg GPR:$x, i8)`, also where the opcode takes no immediate.
    IMPORTS_NAMES_OF_TYPES: 20..,
    /// Older releases look at what a node of the result is before they look at its name. They
    /// also count no implicit results, and infer fewer register classes.
    IMPORTS_RESULTS_BY_NAME: 20..,
    IMPORT_IGNORES_BFLOAT: 20.. => Laxer,
    IMPORTS_STORES_OF_A_MEMORY_TYPE: 21..,
    /// At times, 16 takes another instruction for one that the source does not name.
    IMPORT_CRASHES_ON_UNKNOWN_INSTRUCTIONS: 17.. => Stricter,
    SKIPS_SEQUENCES_WITH_MISSING_SUBREGISTERS: 23..,
    IMPORTS_BLOCK_ADDRESSES_AND_SATURATION: 23..,

    // Aliases
    /// In an alias's result, the parts of an operand stand in a dag of their own.
    ALIASES_NEST_OPERAND_PARTS: 22..,
    /// Older releases check only the conditions that the disassembler tests.
    CHECKS_EVERY_ASSEMBLER_CONDITION: 22.. => Stricter,
    /// Older releases ignore what precedes a `$`, and keep white space after a name.
    TRIMS_TWO_OPERAND_CONSTRAINTS: 22..,

    // Encodings
    /// Older releases print a conflict and go on.
    DECODING_CONFLICTS_ARE_FATAL: 21.. => Stricter,
    HAS_DISABLE_ENCODING: 16..=21,
    DECODES_ADDITIONAL_ENCODINGS_OF_PSEUDOS: 22.. => Stricter,
    DECODER_CRASHES_WITHOUT_INST: 16..=21 => Stricter,
    /// `Inst` and `SoftFail` must agree with `Size`.
    CHECKS_ENCODING_WIDTHS: 22.. => Stricter,
    /// Older releases read its `Size` and `SoftFail`, and skip it if no bit is fixed.
    VARIABLE_ENCODINGS_NEED_ONLY_INST: 22..,
    /// Encodings of variable length are told apart only by the bits that all of them have.
    DECODER_STOPS_AT_SHORTEST_ENCODING: 22.. => Stricter,
    /// Older releases treat an operand with a single part as a simple one.
    SINGLE_PART_OPERANDS_ARE_COMPLEX: 22..,
    DECODED_OPERANDS_NEED_FIELDS: 22.. => Stricter,
    /// We know all the types of operand that X86's disassembler does in these releases.
    HAS_NO_OTHER_X86_OPERANDS: 16..=23,

    // Scheduling
    REJECTS_DUPLICATE_DESCRIPTIONS: 20.. => Stricter,
    /// A second `WriteRes` or `ReadAdvance` is an error only if the first is in use.
    REJECTS_DUPLICATES_OF_USED_DESCRIPTIONS: 16..=18 => Stricter,
    VALID_WRITES_MUST_BE_USED: 19.. => Stricter,
    /// The literal prefix of an `instregex` starts after a `^`.
    INSTREGEX_PREFIX_SKIPS_ANCHOR: 18..,
    /// The literal prefix of an `instregex` ends before a character that `*` or `+` repeats.
    INSTREGEX_PREFIX_OMITS_REPEATED_CHARACTER: 18.. => Laxer,

    // Subtargets
    REJECTS_DUPLICATE_FEATURE_NAMES: 19.. => Stricter,
    NAMELESS_FEATURES_NEED_DESCRIPTIONS: 16..=19 => Stricter,
    /// A newer generator may know more of them.
    FUSION_PREDICATES_ARE_KNOWN: 16..=24 => Stricter,

    // FastISel
    /// A predicate that a pattern lists twice is tested once.
    DROPS_REPEATED_PREDICATES: 17.. => Stricter,
    /// `P9` is read before `P10`. Older releases compare the names byte by byte.
    SORTS_NAMES_BY_NUMBER: 17.. => Stricter,

    // Processors
    FEATURE_SETS_HAVE_256_BITS: 17 => Stricter,
    FEATURE_SETS_HAVE_320_BITS: 18..=20 => Stricter,
    FEATURE_SETS_HAVE_384_BITS: 21..=22 => Stricter,
    /// Older releases take a processor for 32 bits wide unless it says otherwise.
    RISCV_HAS_NO_DEFAULT_WIDTH: 19.. => Stricter,

    // Directives
    /// A newer generator may know more of them.
    ASSOCIATIONS_ARE_KNOWN: 19..=22 => Stricter,
    /// A release build of the older ones goes on with one of the two.
    REJECTS_CLASHING_ASSOCIATIONS: 22.. => Stricter,

    // Calling conventions
    /// A newer generator may know more of them.
    CONVENTION_ACTIONS_ARE_KNOWN: 16..=24 => Stricter,
    /// The other releases write a meaningless type, but do not fail.
    CONVENTIONS_REJECT_MODE_TYPES: 16 | 22 => Stricter,

    // Compression
    /// Older releases let a fixed register or a surplus argument bind a name too.
    COMPRESSION_IGNORES_NAMES_OF_REGISTERS: 21..,
    COMPRESSION_IGNORES_NAMES_OF_CONSTANTS: 22..,
    COMPRESSION_SOURCE_MAY_OMIT_TIED_OPERAND: 21.. => Laxer,
    COMPRESSION_MAY_LIST_TIED_OPERANDS: 16..=21 => Laxer,
    /// The compressed instruction may be given another type than it declares.
    COMPRESSION_RESULT_MAY_NARROW_TYPES: 21.. => Laxer,
    /// Each part of a complex operand takes an argument.
    COMPRESSION_FLATTENS_OPERAND_PARTS: 21..,
    /// A release build takes whatever it finds in memory for an immediate.
    COMPRESSION_MISREADS_IMMEDIATES: 17.. => Laxer,
    /// The type in the pattern needs a predicate, as well as the type that is declared.
    COMPRESSION_TESTS_WRITTEN_TYPES: 22.. => Stricter,
    /// Older releases take a number for anything but a `RegisterClass`.
    COMPRESSION_NUMBERS_NEED_OPERAND_TYPE: 22.. => Stricter,
    COMPRESSION_FINDS_REGISTERS_BY_ASM_NAME: 16..=21,

    // Pseudo expansions
    /// Older releases flatten a nested dag without comparing it with anything.
    EXPANSIONS_CHECK_NESTED_PARTS: 21.. => Stricter,
    /// An operand has as many parts in the pseudo as in the real instruction.
    EXPANSIONS_COMPARE_PART_COUNTS: 21.. => Stricter,
    /// A release build takes whatever it finds in memory for an immediate.
    EXPANSIONS_MISREAD_UNSET_VALUES: 21.. => Laxer,
    /// A release build takes whatever it finds in memory for an immediate.
    EXPANSIONS_MISREAD_STRINGS_AND_DAGS: 22.. => Laxer,

    // Intrinsics
    REJECTS_CONFLICTING_INTRINSIC_NAMES: 20.. => Stricter,
    /// Older releases allow nine.
    INTRINSICS_MAY_HAVE_257_RESULTS: 22.. => Laxer,
    /// `isVoid` ends the list of types, so it can only be the last parameter.
    VOID_ENDS_INTRINSIC_SIGNATURES: 16 => Stricter,
    VARARG_MUST_BE_LAST: 23.. => Stricter,
    BUILTIN_NAMES_MUST_BE_SET: 16..=19 => Stricter,
    /// The generator goes by the names of properties and memory locations.
    INTRINSIC_PROPERTIES_ARE_KNOWN: 16..=24 => Stricter,
    /// Older releases only assert it, and newer ones widen the number.
    ATTRIBUTE_SETS_ARE_NUMBERED_IN_A_BYTE: 20..=21 => Stricter,

    // Combiners
    /// In older releases `-gen-global-isel-combiner` is another generator, which we do not check.
    COMBINE_RULES_HAVE_MIR_PATTERNS: 18.. => Stricter,
    /// A pattern has only a name for each declared operand, and `apply` is one piece of C++ code.
    COMBINE_PATTERNS_ONLY_NAME_OPERANDS: 17 => Stricter,
    COMBINE_PATTERNS_TAKE_INTRINSICS: 19.. => Laxer,
    /// `apply` cannot mix C++ code with instructions, and match data exist only in a rule's own code.
    COMBINE_CODE_RUNS_AS_ONE_ACTION: 19.. => Stricter,

    // Searchable tables
    /// Newer release builds make up a number where there is none.
    ENUM_VALUES_MUST_BE_NUMBERS: 16..=19 => Stricter,
    TABLE_KEYS_MAY_BE_SINGLE_BITS: 17.. => Laxer,
    /// A class whose only parent is a `SearchableTable` is one too.
    SUBCLASSES_OF_TABLES_ARE_TABLES: 21.. => Stricter,
}
