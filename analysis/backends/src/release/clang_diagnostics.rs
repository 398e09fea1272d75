//! How the releases of `clang-tblgen` differ for diagnostics and builtins.

differences! {
    llvm:

    // Diagnostics
    CHECKS_DIAGNOSTIC_WORDING: 19.. => Stricter,
    /// We know all the modifiers, proper names, types and vector operators that these releases do.
    HAS_NO_OTHER_CLANG_WORDS: 16..=23,
    /// `%enum_select`, `%human` and `%quoted`.
    LACKS_NEWER_MODIFIERS: 16..=18,
    /// The proper name `Itanium`, and the type `__hlsl_resource_t`.
    LACKS_CLANG_WORDS_OF_22: 16..=21,

    // Builtins
    /// The 8-bit and 16-bit typedefs, `__uint128_t` and AMDGPU's types.
    LACKS_CLANG_WORDS_OF_23: 16..=22,
    /// No qualifier or `*` follows a vector, which ends at its first `>`. No address space is 0.
    HAS_PLAIN_PROTOTYPES: 16..=22,
}
