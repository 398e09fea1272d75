//! The steps of a build: the generators of `llvm-tblgen` and `mlir-tblgen`, and their options.

macro_rules! generators {
    ($($variant:ident = $name:literal,)*) => {
        /// A generator whose rules we know.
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
    // Those of `mlir-tblgen` come last, which `is_of_mlir` relies on.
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
}

impl Generator {
    pub(crate) fn is_of_mlir(self) -> bool {
        self >= Generator::DialectDecls
    }
}

/// A flag that changes what a generator accepts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum StepOption {
    IgnoreNonDecodableOperands,
    SuppressAllHwModeDuplicates,
}

/// One run of a generator on a root.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Step {
    pub generator: Generator,
    pub options: Vec<StepOption>,
}

impl Step {
    /// From the arguments of a command line. `None` if they name no generator that we know.
    pub fn parse(arguments: &[&str]) -> Option<Step> {
        let flags = arguments.iter().filter(|it| it.starts_with('-'));
        let flags = flags.map(|flag| flag.trim_start_matches('-'));
        let named = |flag| Generator::ALL.iter().copied().find(|it| it.name() == flag);
        let options = flags.clone().filter_map(|flag| match flag {
            "ignore-non-decodable-operands" => Some(StepOption::IgnoreNonDecodableOperands),
            "suppress-per-hwmode-duplicates=O2" => Some(StepOption::SuppressAllHwModeDuplicates),
            _ => None,
        });
        Some(Step { generator: flags.clone().find_map(named)?, options: options.collect() })
    }
}

impl From<Generator> for Step {
    fn from(generator: Generator) -> Step {
        Step { generator, options: Vec::new() }
    }
}
