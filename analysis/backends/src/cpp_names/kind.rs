//! The kinds of generated names: who makes each, and how C++ gets at it.

use crate::Generator;

/// How C++ refers to a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CppLookup {
    /// In the namespace or enumeration that is its scope.
    Scoped,
    /// In whichever namespace includes the generated file.
    Unscoped,
    /// As a member of the class that is its scope.
    Member,
    /// As a member of the hand-written class of a subtarget.
    SubtargetMember,
}

macro_rules! kinds {
    ($($kind:ident = $name:literal, $lookup:ident, by $($generator:ident)+;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum CppKind {
            $($kind,)*
        }

        impl CppKind {
            pub const ALL: &[CppKind] = &[$(CppKind::$kind,)*];

            pub fn name(self) -> &'static str {
                match self {
                    $(CppKind::$kind => $name,)*
                }
            }

            pub fn lookup(self) -> CppLookup {
                match self {
                    $(CppKind::$kind => CppLookup::$lookup,)*
                }
            }

            /// Those whose output has the names.
            pub fn generators(self) -> &'static [Generator] {
                match self {
                    $(CppKind::$kind => &[$(Generator::$generator),+],)*
                }
            }
        }
    };
}

kinds! {
    Instruction = "instruction", Scoped, by InstrInfo;
    NamedOperand = "named-operand", Scoped, by InstrInfo;
    Register = "register", Scoped, by RegisterInfo;
    RegisterClass = "register-class", Scoped, by RegisterInfo;
    SubRegIndex = "sub-register-index", Scoped, by RegisterInfo;
    CalleeSaved = "callee-saved", Unscoped, by RegisterInfo;
    RegisterBank = "register-bank", Scoped, by RegisterBank;
    Feature = "feature", Scoped, by Subtarget;
    FeatureMember = "feature-member", SubtargetMember, by Subtarget;
    Node = "node", Scoped, by SdNodeInfo DagIsel;
    Intrinsic = "intrinsic", Scoped, by IntrinsicEnums;
    CallingConvention = "calling-convention", Unscoped, by CallingConv;
    Option = "option", Unscoped, by OptParserDefs;

    Diagnostic = "diagnostic", Scoped, by ClangDiagsDefs ClangDiagsCompatIds ClangDiagGroups;
    AttributeClass = "attribute-class", Scoped, by AttrClasses;
    AttributeKind = "attribute-kind", Scoped, by AttrList;
    AttributeVisitor = "attribute-visitor", Unscoped, by AttrClasses;
    ParsedAttribute = "parsed-attribute", Unscoped, by ParsedAttrList;
    Builtin = "builtin", Unscoped, by ClangBuiltins;

    Dialect = "dialect", Scoped, by DialectDecls;
    Op = "op", Scoped, by OpDecls;
    TypeOrAttribute = "type-or-attribute", Scoped, by TypeDefDecls AttrDefDecls;
    Accessor = "accessor", Member, by OpDecls TypeDefDecls AttrDefDecls;
    Enum = "enum", Scoped, by EnumDecls;
    EnumCase = "enum-case", Scoped, by EnumDecls;
    Interface = "interface", Scoped, by OpInterfaceDecls TypeInterfaceDecls AttrInterfaceDecls;
    Pass = "pass", Unscoped, by PassDecls;
}
