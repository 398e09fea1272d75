//! How the releases of `clang-tblgen` differ for attributes, AST nodes and the small tables.

differences! {
    llvm:

    /// We have read its lists of syntaxes, kinds of argument and kinds of late parsing.
    HAS_KNOWN_ATTRIBUTE_LISTS: 21..=22,
    HLSL_ANNOTATIONS_ARE_LOWER_CASE: 21.. => Stricter,
    GROUPED_OPCODES_NEED_TYPES: 24.. => StricterEarly,
    CIR_OPS_HAVE_ONE_LOWERING: 24.. => StricterEarly,
}
