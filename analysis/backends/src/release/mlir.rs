//! How the releases of `mlir-tblgen` differ.

differences! {
    mlir:

    // Operations
    /// An operation may store its attributes in a struct named `Properties`.
    HAS_PROPERTIES: 17..,
    /// Older releases take any record for a region or a successor.
    CHECKS_REGION_AND_SUCCESSOR_CONSTRAINTS: 19.. => Stricter,
    REJECTS_RESULT_TYPES_FROM_PROPERTIES: 22.. => Stricter,
    REJECTS_DUPLICATE_OP_BUILDERS: 21.. => Stricter,
    /// `summary` and `description` cannot be `?`.
    REJECTS_UNSET_DOCUMENTATION: 21.. => Stricter,

    // Attributes, types and enums
    /// The predicate of an op's attribute becomes a function that is given no op.
    VERIFIES_ATTRIBUTES_WITHOUT_OP: 17.. => Stricter,
    REJECTS_BARE_APINT_PARAMETERS: 21.. => Stricter,
    REJECTS_DUPLICATE_DEFINITION_BUILDERS: 22.. => Stricter,
    DEFINITIONS_TAKE_PREDICATE_TRAITS: 23.. => Laxer,
    /// Enums derive from `EnumInfo`, not from `EnumAttrInfo`.
    HAS_ENUM_INFO: 21..,
    ENUMS_ARE_ATTRIBUTES: 16..=20,

    // Assembly formats
    HAS_PROP_DICT_DIRECTIVE: 17.. => Laxer,
    CUSTOM_DIRECTIVES_MAY_BE_ANCHORS: 18.. => Laxer,
    STRUCT_TAKES_CUSTOM_DIRECTIVES: 21.. => Laxer,
    REF_TAKES_REGIONS_AND_SUCCESSORS: 21.. => Laxer,
    HAS_MINUS_LITERAL: 22.. => Laxer,
    /// `ref(operands)`, `ref(regions)` and `ref(successors)`.
    REF_TAKES_ALL_OF_A_KIND: 22.. => Laxer,
    /// A `custom` that anchors the group of a type or an attribute cannot take a C++ string.
    CUSTOM_ANCHORS_TAKE_ONLY_PARAMETERS: 21..=24 => Stricter,

    // Rewrite patterns
    /// An operation that makes a variadic operand must stand in `(variadic …)`.
    VARIADIC_OPERANDS_NEED_VARIADIC_DAG: 19.. => Stricter,
    /// Older releases take a property for an operand.
    REWRITES_KNOW_PROPERTIES: 21..,
    /// After an `either`, an attribute is matched with what the pattern has for a later argument.
    EITHER_SHIFTS_ATTRIBUTES: 17..=24 => Stricter,

    // Other generators
    /// A newer generator of LLVM IR conversions may know more `$_keywords`.
    BUILDER_KEYWORDS_ARE_KNOWN: 16..=24 => Stricter,
    /// A newer generator of Python bindings may know more formats of an enum.
    PYTHON_ENUM_FORMATS_ARE_KNOWN: 16..=24 => Stricter,
    /// Newer releases add attributes by name.
    SPIRV_ATTRIBUTES_ARE_KNOWN: 16..=22 => Stricter,
}
