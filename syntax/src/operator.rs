//! The bang operators.

macro_rules! operators {
    ($($variant:ident = $word:literal $(| $old_word:literal)?,)*) => {
        /// A bang operator of any LLVM version from 16 on.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Operator {
            $($variant,)*
        }

        impl Operator {
            pub const ALL: &[Operator] = &[$(Operator::$variant,)*];

            /// The operator that `word` spells, without its `!`.
            pub fn from_name(word: &str) -> Option<Operator> {
                match word {
                    $($word $(| $old_word)? => Some(Operator::$variant),)*
                    _ => None,
                }
            }

            /// The current spelling, without the `!`.
            pub fn word(self) -> &'static str {
                match self {
                    $(Operator::$variant => $word,)*
                }
            }
        }
    };
}

operators! {
    Add = "add",
    And = "and",
    Cast = "cast",
    Con = "con",
    Cond = "cond",
    Dag = "dag",
    Div = "div",
    Empty = "empty",
    Eq = "eq",
    Exists = "exists",
    Filter = "filter",
    Find = "find",
    Foldl = "foldl",
    Foreach = "foreach",
    Ge = "ge",
    GetDagArg = "getdagarg",
    GetDagName = "getdagname",
    GetDagOp = "getdagop" | "getop",
    GetDagOpName = "getdagopname",
    Gt = "gt",
    Head = "head",
    If = "if",
    Initialized = "initialized",
    Instances = "instances",
    Interleave = "interleave",
    IsA = "isa",
    Le = "le",
    ListConcat = "listconcat",
    ListFlatten = "listflatten",
    ListRemove = "listremove",
    ListSplat = "listsplat",
    LogTwo = "logtwo",
    Lt = "lt",
    Match = "match",
    Mul = "mul",
    Ne = "ne",
    Not = "not",
    Or = "or",
    Range = "range",
    Repr = "repr",
    SetDagArg = "setdagarg",
    SetDagName = "setdagname",
    SetDagOp = "setdagop" | "setop",
    SetDagOpName = "setdagopname",
    Shl = "shl",
    Size = "size",
    Sort = "sort",
    Sra = "sra",
    Srl = "srl",
    StrConcat = "strconcat",
    Sub = "sub",
    Subst = "subst",
    Substr = "substr",
    Switch = "switch",
    Tail = "tail",
    ToLower = "tolower",
    ToUpper = "toupper",
    Xor = "xor",
}
