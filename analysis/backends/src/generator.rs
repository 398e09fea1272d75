//! The generators of `llvm-tblgen` and `mlir-tblgen`.

macro_rules! generators {
    ($($variant:ident = $name:literal,)*) => {
        /// A generator that enforces some of the rules that we know.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum Generator {
            $($variant,)*
        }

        impl Generator {
            pub const ALL: &[Generator] = &[$(Generator::$variant,)*];

            /// Its flag, without the dash.
            pub fn name(self) -> &'static str {
                match self {
                    $(Generator::$variant => $name,)*
                }
            }
        }
    };
}

generators! {
    RegisterInfo = "gen-register-info",
    RegisterBank = "gen-register-bank",
    InstrInfo = "gen-instr-info",
    DagIsel = "gen-dag-isel",
    Subtarget = "gen-subtarget",
    AsmWriter = "gen-asm-writer",
    AsmMatcher = "gen-asm-matcher",
    Emitter = "gen-emitter",
    Disassembler = "gen-disassembler",
    CallingConv = "gen-callingconv",
    PseudoLowering = "gen-pseudo-lowering",
    CompressInst = "gen-compress-inst-emitter",
    MacroFusion = "gen-macro-fusion-pred",
    SearchableTables = "gen-searchable-tables",
    IntrinsicEnums = "gen-intrinsic-enums",
    IntrinsicImpl = "gen-intrinsic-impl",
    FastIsel = "gen-fast-isel",
    GlobalIsel = "gen-global-isel",
    GlobalIselCombiner = "gen-global-isel-combiner",
    SdNodeInfo = "gen-sd-node-info",
    DfaPacketizer = "gen-dfa-packetizer",
    Exegesis = "gen-exegesis",
    InstrDocs = "gen-instr-docs",
    X86FoldTables = "gen-x86-fold-tables",
    X86InstrMapping = "gen-x86-instr-mapping",
    X86MnemonicTables = "gen-x86-mnemonic-tables",

    DialectDecls = "gen-dialect-decls",
    DialectDefs = "gen-dialect-defs",
    OpDecls = "gen-op-decls",
    OpDefs = "gen-op-defs",
    TypeDefDecls = "gen-typedef-decls",
    TypeDefDefs = "gen-typedef-defs",
    AttrDefDecls = "gen-attrdef-decls",
    AttrDefDefs = "gen-attrdef-defs",
    EnumDecls = "gen-enum-decls",
    EnumDefs = "gen-enum-defs",
    OpInterfaceDecls = "gen-op-interface-decls",
    OpInterfaceDefs = "gen-op-interface-defs",
    TypeInterfaceDecls = "gen-type-interface-decls",
    TypeInterfaceDefs = "gen-type-interface-defs",
    AttrInterfaceDecls = "gen-attr-interface-decls",
    AttrInterfaceDefs = "gen-attr-interface-defs",
    DialectInterfaceDecls = "gen-dialect-interface-decls",
    Rewriters = "gen-rewriters",
    DialectDoc = "gen-dialect-doc",
    OpDoc = "gen-op-doc",
    TypeDefDoc = "gen-typedef-doc",
    AttrDefDoc = "gen-attrdef-doc",
    EnumDoc = "gen-enum-doc",
    OpInterfaceDocs = "gen-op-interface-docs",
    TypeInterfaceDocs = "gen-type-interface-docs",
    AttrInterfaceDocs = "gen-attr-interface-docs",
    PythonOpBindings = "gen-python-op-bindings",
    PythonEnumBindings = "gen-python-enum-bindings",
}
