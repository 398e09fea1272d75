//! The kinds of tokens and nodes.

macro_rules! kinds {
    (
        punctuation { $($mark:ident = $mark_text:literal,)* }
        keywords { $($keyword:ident = $word:literal,)* }
        others { $($(#[$doc:meta])* $other:ident,)* }
    ) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[non_exhaustive]
        pub enum SyntaxKind {
            $($mark,)*
            $($keyword,)*
            $($(#[$doc])* $other,)*
        }

        impl SyntaxKind {
            pub(crate) const ALL: &[SyntaxKind] =
                &[$(SyntaxKind::$mark,)* $(SyntaxKind::$keyword,)* $(SyntaxKind::$other,)*];

            pub(crate) fn from_keyword(word: &str) -> Option<SyntaxKind> {
                match word {
                    $($word => Some(SyntaxKind::$keyword),)*
                    _ => None,
                }
            }

            pub(crate) fn is_keyword(self) -> bool {
                matches!(self, $(SyntaxKind::$keyword)|*)
            }

            /// The only text that a token of this kind can have.
            pub fn spelling(self) -> Option<&'static str> {
                match self {
                    $(SyntaxKind::$mark => Some($mark_text),)*
                    $(SyntaxKind::$keyword => Some($word),)*
                    _ => None,
                }
            }
        }
    };
}

kinds! {
    punctuation {
        LParen = "(",
        RParen = ")",
        LBracket = "[",
        RBracket = "]",
        LBrace = "{",
        RBrace = "}",
        LAngle = "<",
        RAngle = ">",
        Colon = ":",
        Semicolon = ";",
        Comma = ",",
        Dot = ".",
        Ellipsis = "...",
        Equals = "=",
        Question = "?",
        Hash = "#",
        Minus = "-",
        Plus = "+",
    }
    keywords {
        AssertKw = "assert",
        BitKw = "bit",
        BitsKw = "bits",
        ClassKw = "class",
        CodeKw = "code",
        DagKw = "dag",
        DefKw = "def",
        DefmKw = "defm",
        DefsetKw = "defset",
        DefvarKw = "defvar",
        ElseKw = "else",
        FalseKw = "false",
        FieldKw = "field",
        ForeachKw = "foreach",
        IfKw = "if",
        InKw = "in",
        IncludeKw = "include",
        IntKw = "int",
        LetKw = "let",
        ListKw = "list",
        MulticlassKw = "multiclass",
        StringKw = "string",
        ThenKw = "then",
        TrueKw = "true",
    }
    others {
        // Keywords only where the parser expects them. Older trees use these words as names.
        AppendKw,
        DeftypeKw,
        DumpKw,
        PrependKw,

        Identifier,
        /// `$name`
        DollarName,
        /// `!name`
        BangName,
        Integer,
        Binary,
        Quoted,
        /// `[{ … }]`
        Code,
        Stray,
        /// Never in a tree.
        EndOfFile,

        Whitespace,
        Comment,
        /// `#ifdef`, `#define` and so on.
        DirectiveWord,
        MacroName,
        /// Text that the preprocessor skips.
        Inactive,

        File,
        /// Skipped tokens. A statement or member that holds an error has one as a direct child,
        /// possibly empty. So has the block of a `let` that may be unclosed.
        Error,

        Include,
        Class,
        Def,
        Multiclass,
        Defm,
        Defset,
        Deftype,
        Defvar,
        Let,
        Foreach,
        If,
        Assert,
        Dump,
        /// Text that is neither a statement nor a member.
        Unparsed,
        /// A statement that a [`Reader`](crate::Reader) skips. Also the kind of its single token.
        Known,

        /// Statements in braces, or a single one without.
        Block,
        Body,
        FieldDeclaration,
        FieldLet,
        Assignment,
        ParameterList,
        Parameter,
        ParentList,
        ClassRef,
        ArgumentList,
        NamedArgument,
        NamedDagArgument,
        RangeList,
        RangePiece,
        Type,

        /// An empty node where a value was expected.
        Missing,
        Literal,
        NameRef,
        Bits,
        List,
        Dag,
        Operation,
        Paste,
        FieldAccess,
        BitSelection,
        Subscript,
    }
}

impl SyntaxKind {
    /// Whether the parser skips tokens of this kind.
    #[inline]
    pub fn is_trivia(self) -> bool {
        use SyntaxKind::{Comment, DirectiveWord, Inactive, MacroName, Whitespace};
        matches!(self, Whitespace | Comment | DirectiveWord | MacroName | Inactive)
    }

    #[inline]
    pub(crate) fn from_raw(raw: rowan::SyntaxKind) -> SyntaxKind {
        SyntaxKind::ALL[usize::from(raw.0)]
    }

    pub(crate) fn raw(self) -> rowan::SyntaxKind {
        rowan::SyntaxKind(self as u16)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum TableGen {}

impl rowan::Language for TableGen {
    type Kind = SyntaxKind;

    fn kind_from_raw(raw: rowan::SyntaxKind) -> SyntaxKind {
        SyntaxKind::from_raw(raw)
    }

    fn kind_to_raw(kind: SyntaxKind) -> rowan::SyntaxKind {
        kind.raw()
    }
}

pub type SyntaxNode = rowan::SyntaxNode<TableGen>;
pub type SyntaxToken = rowan::SyntaxToken<TableGen>;
