//! How the releases of Clang's generators of vector intrinsics differ.

differences! {
    llvm:

    LACKS_VECTOR_LETTERS_OF_20: 16..=19,
    LACKS_VECTOR_LETTERS_OF_22: 16..=21,
    LACKS_VECTOR_LETTERS_OF_24: 16..=22,
    /// In an SVE name, `{2}` is the third type of the prototype. It used to be the third character.
    PLACEHOLDERS_COUNT_TYPES: 21.. => Stricter,
    /// An SVE or SME intrinsic has `VerifyRuntimeMode` exactly if it has a guard for each mode.
    GUARDS_MATCH_RUNTIME_MODE: 21.. => Stricter,
}
