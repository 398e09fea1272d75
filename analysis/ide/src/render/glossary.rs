//! What each bang operator and keyword means, for hover, completion and signature help.

use syntax::Operator;

use super::code_block;

#[derive(Clone, Copy)]
pub(crate) struct Entry {
    /// An operator's operands stand in its only parentheses, with `, ` between them. `?` ends one
    /// that may be left out, and `…` stands for more like the one before it.
    pub(crate) signature: &'static str,
    /// Markdown.
    pub(crate) description: &'static str,
    /// A use, and the value that it has.
    example: Option<(&'static str, &'static str)>,
}

impl Entry {
    pub(crate) fn markdown(self) -> String {
        let mut text = format!("{}\n\n{}", code_block(self.signature), self.description);
        text.extend(self.example.map(|(code, value)| format!("\n\n`{code}` is `{value}`.")));
        text
    }
}

pub(crate) fn keyword(word: &str) -> Option<Entry> {
    keywords().find(|&(known, _)| known == word).map(|(_, entry)| entry)
}

/// With the preprocessor's directives, which start with `#`, and `NAME`.
pub(crate) fn keywords() -> impl Iterator<Item = (&'static str, Entry)> {
    KEYWORDS.iter().map(|&(word, signature, description)| {
        (word, Entry { signature, description, example: None })
    })
}

#[rustfmt::skip]
pub(crate) fn operator(operator: Operator) -> Entry {
    use Operator::*;
    let (signature, code, value, description) = match operator {
        Add => ("!add(a, b, …) → int", "!add(1, 2, 3)", "6", "The sum."),
        And => ("!and(a, b, …) → int", "!and(6, 3)", "2",
            "The bits that are set in every operand. For bits, whether all are true."),
        Cast => ("!cast<Type>(value) → Type", r#"!cast<Reg>("R" # 1)"#, "R1",
            "Converts a value. A string becomes the record of that name, and a record or a number \
             becomes a string."),
        Con => ("!con(a, b, …) → dag", "!con((ins R0), (ins R1))", "(ins R0, R1)",
            "One dag with the arguments of all. Their operators must be the same, or `?`."),
        Cond => ("!cond(test: value, …)", r#"!cond(!lt(5, 0): "low", true: "high")"#, r#""high""#,
            "The value after the first test that holds. It is an error if none does, so end with \
             `true: value`."),
        Dag => ("!dag(operator, arguments, names) → dag",
            r#"!dag(ins, [R0, R1], ["a", "b"])"#, "(ins R0:$a, R1:$b)",
            "Builds a dag from a list of arguments and a list of their names, without `$`. Either \
             list may be `?`."),
        Div => ("!div(a, b) → int", "!div(-7, 2)", "-3",
            "The quotient, rounded towards zero. Dividing by 0 is an error."),
        Empty => ("!empty(value) → int", "!empty((ins))", "1",
            "Whether a string has no characters, a list no elements or a dag no arguments."),
        Eq => ("!eq(a, b) → bit", r#"!eq("a", "b")"#, "0",
            "Whether two numbers or strings are equal, or two records are the same one."),
        Exists => ("!exists<Class>(name) → int", r#"!exists<Reg>("R0")"#, "1",
            "Whether a record of this name and class is defined."),
        Filter => ("!filter(variable, list, test) → list",
            "!filter(n, [1, 5, 9], !gt(n, 3))", "[5, 9]",
            "The elements for which the test holds. In the test, the variable is each element in \
             turn."),
        Find => ("!find(text, part, start?) → int", r#"!find("addi", "d")"#, "1",
            "The position at which a string first holds another, from `start` on, or -1. \
             Positions count from 0."),
        Foldl => ("!foldl(first, list, result, element, next)",
            "!foldl(0, [1, 2, 3], sum, n, !add(sum, n))", "6",
            "Reduces a list from the left. `result` starts as `first`, and becomes `next` for \
             each `element`. You choose those two names."),
        Foreach => ("!foreach(variable, sequence, value)",
            "!foreach(n, [1, 2], !mul(n, 8))", "[8, 16]",
            "Replaces each element of a list with the value, in which the variable is that \
             element. In a dag, it replaces the operator and the arguments, at any depth."),
        Ge => ("!ge(a, b) → bit", "!ge(2, 2)", "1",
            "Whether `a` is at least `b`. Both are numbers, or both are strings."),
        GetDagArg => ("!getdagarg<Type>(dag, key) → Type",
            r#"!getdagarg<Reg>((ins R0:$a, R1:$b), "b")"#, "R1",
            "The argument with this position, from 0, or this name. It is `?` if the argument has \
             another type."),
        GetDagName => ("!getdagname(dag, position) → string",
            "!getdagname((ins R0:$a), 0)", r#""a""#,
            "The name of an argument, without its `$`, or `?` if it has none. Positions count \
             from 0."),
        GetDagOp => ("!getdagop<Class>(dag)", "!getdagop((ins R0))", "ins",
            "The record that is a dag's operator. Without `<Class>`, its fields cannot be read."),
        GetDagOpName => ("!getdagopname(dag) → string", "!getdagopname((ins:$all R0))", r#""all""#,
            "The name of a dag's operator, without its `$`."),
        Gt => ("!gt(a, b) → bit", r#"!gt("b", "a")"#, "1",
            "Whether `a` is greater than `b`. Both are numbers, or both are strings."),
        Head => ("!head(list)", "!head([4, 5])", "4", "The first element. The list must have one."),
        If => ("!if(test, then, otherwise)", "!if(false, 32, 64)", "64",
            "The second operand if the test is not 0, and else the third."),
        Initialized => ("!initialized(value) → int", "!initialized(?)", "0",
            "Whether the value is anything but `?`."),
        Instances => ("!instances<Class>(pattern?) → list<Class>", "!instances<Reg>()", "[R0, R1]",
            "The records of a class so far, in the order of their names. A POSIX regular \
             expression keeps only those whose names it matches."),
        Interleave => ("!interleave(list, separator) → string",
            r#"!interleave([1, 2, 3], "-")"#, r#""1-2-3""#,
            "Joins strings or numbers, with the separator between them."),
        IsA => ("!isa<Type>(value) → int", "!isa<Reg>(R0)", "1",
            "Whether a value has the type, or a record derives from the class."),
        Le => ("!le(a, b) → bit", "!le(3, 2)", "0",
            "Whether `a` is at most `b`. Both are numbers, or both are strings."),
        ListConcat => ("!listconcat(a, b, …) → list", "!listconcat([1], [2, 3])", "[1, 2, 3]",
            "The elements of all lists, in order."),
        ListFlatten => ("!listflatten(lists) → list", "!listflatten([[1], [2, 3]])", "[1, 2, 3]",
            "Joins the lists in a list, one level deep. A list of anything else stays as it is."),
        ListRemove => ("!listremove(list, unwanted) → list",
            "!listremove([1, 2, 1, 3], [1])", "[2, 3]",
            "The elements of the first list that are not in the second."),
        ListSplat => ("!listsplat(value, count) → list", "!listsplat(7, 3)", "[7, 7, 7]",
            "A list that repeats one value."),
        LogTwo => ("!logtwo(number) → int", "!logtwo(40)", "5",
            "The position of the highest set bit. The number must be above 0."),
        Lt => ("!lt(a, b) → bit", "!lt(1, 2)", "1",
            "Whether `a` is less than `b`. Both are numbers, or both are strings."),
        Match => ("!match(text, pattern) → bit", r#"!match("ADDri", "r[ri]$")"#, "1",
            "Whether a POSIX regular expression matches anywhere in the text."),
        Mul => ("!mul(a, b, …) → int", "!mul(4, 8)", "32", "The product."),
        Ne => ("!ne(a, b) → bit", "!ne(R0, R1)", "1",
            "Whether two numbers, strings or records differ."),
        Not => ("!not(number) → int", "!not(6)", "0",
            "1 for 0, and 0 for any other number. To flip each bit, use `!xor`."),
        Or => ("!or(a, b, …) → int", "!or(4, 1)", "5",
            "The bits that are set in any operand. For bits, whether any is true."),
        Range => ("!range(start?, end, step?) → list<int>", "!range(0, 6, 2)", "[0, 2, 4]",
            "The numbers from `start`, or 0, up to but without `end`. Given a list, its \
             positions."),
        Repr => ("!repr(value) → string", "!repr([1, 2])", r#""[1, 2]""#,
            "Any value as text, for a `dump` or an `assert`. The form may change between LLVM \
             versions."),
        SetDagArg => ("!setdagarg(dag, key, value) → dag",
            r#"!setdagarg((ins R0:$a), "a", R1)"#, "(ins R1:$a)",
            "The dag with another value for the argument of this position, from 0, or this name."),
        SetDagName => ("!setdagname(dag, key, name) → dag",
            r#"!setdagname((ins R0:$a), 0, "b")"#, "(ins R0:$b)",
            "The dag with another name for the argument of this position, from 0, or this name."),
        SetDagOp => ("!setdagop(dag, operator) → dag", "!setdagop((ins R0), outs)", "(outs R0)",
            "The dag's arguments under another operator."),
        SetDagOpName => ("!setdagopname(dag, name) → dag",
            r#"!setdagopname((ins R0), "all")"#, "(ins:$all R0)",
            "The dag with another name for its operator."),
        Shl => ("!shl(number, count) → int", "!shl(1, 4)", "16", "Shifts left, by 0 to 63 bits."),
        Size => ("!size(value) → int", "!size((ins R0, R1))", "2",
            "How many bytes a string has, elements a list, or arguments a dag."),
        Sort => ("!sort(variable, list, key) → list",
            "!sort(n, [1, 3, 2], !sub(0, n))", "[3, 2, 1]",
            "The elements in the order of their keys, which are all numbers or all strings. Equal \
             keys keep their order."),
        Sra => ("!sra(number, count) → int", "!sra(-8, 1)", "-4",
            "Shifts right, by 0 to 63 bits, and keeps the sign."),
        Srl => ("!srl(number, count) → int", "!srl(-1, 60)", "15",
            "Shifts a 64-bit number right, by 0 to 63 bits, and fills up with zeros."),
        StrConcat => ("!strconcat(a, b, …) → string", r#"!strconcat("add", ".w")"#, r#""add.w""#,
            "Joins strings. `a # b` does too, and also takes numbers and records."),
        Sub => ("!sub(a, b) → int", "!sub(5, 7)", "-2", "`a` minus `b`."),
        Subst => ("!subst(old, new, value)", r#"!subst("_", ".", "fadd_s")"#, r#""fadd.s""#,
            "In a string, replaces each `old` with `new`. A record becomes `new` if it is `old`."),
        Substr => ("!substr(text, start, length?) → string", r#"!substr("vadd", 1)"#, r#""add""#,
            "The part of a string from `start`, which counts from 0. Without a length, all the \
             rest."),
        Switch => ("!switch(key, case: value, …, default)",
            r#"!switch(16, 8: "b", 16: "h", "w")"#, r#""h""#,
            "The value after the first case that equals the key, or else the default."),
        Tail => ("!tail(list) → list", "!tail([4, 5, 6])", "[5, 6]",
            "All elements but the first. The list must have one."),
        ToLower => ("!tolower(text) → string", r#"!tolower("ADD")"#, r#""add""#,
            "The string with its ASCII letters in lower case."),
        ToUpper => ("!toupper(text) → string", r#"!toupper("add")"#, r#""ADD""#,
            "The string with its ASCII letters in upper case."),
        Xor => ("!xor(a, b, …) → int", "!xor(6, 3)", "5",
            "The bits that are set in an odd number of operands."),
    };
    Entry { signature, description, example: Some((code, value)) }
}

/// The word, its signature and its description.
#[rustfmt::skip]
const KEYWORDS: &[(&str, &str, &str)] = &[
    ("append", "let append Field = value;",
        "Adds to the end of a list, a string or a dag, instead of replacing it. An unset field \
         simply takes the value."),
    ("assert", r#"assert test, "message";"#,
        "Fails the build with the message unless the test holds. In a class, it is tested for \
         each finished record."),
    ("bit", "bit", "0 or 1, which may be written `false` and `true`."),
    ("bits", "bits<width>",
        "A fixed number of bits, of which bit 0 is the lowest. `let Inst{7...4} = …` sets some of \
         them, and others may stay unset."),
    ("class", "class Name<type argument = default, …> : Parent<…>, … { … }",
        "A set of fields for records and other classes to inherit. It makes no record itself."),
    ("code", "code", "A string, mostly of C++ and written `[{ … }]`, which may span lines."),
    ("dag", "dag",
        "A tree, written `(operator value:$name, …)`. The backend that reads it decides what it \
         means."),
    ("def", "def Name : Class<…>, … { … }",
        "Makes one record, with or without a name. Its fields come from its classes in order, \
         then from the `let`s around it, then from its body."),
    ("defm", "defm Name : Multiclass<…>, …, Class<…>, …;",
        "Makes every record of the multiclasses, with `NAME` set to this name. The trailing \
         classes and the `let`s around it apply last, so they win over the body of each `def`."),
    ("defset", "defset list<Class> Name = { … }",
        "Makes a global list of the records that are defined between the braces."),
    ("deftype", "deftype Name = type;", "Another name for a type that is not a class."),
    ("defvar", "defvar name = value;",
        "Names a value for the rest of its block. It cannot change, and it is no field of any \
         record."),
    ("dump", r#"dump "message";"#,
        "Prints the message as a note while the file is read. `!repr` turns any value into text \
         for it."),
    ("else", "if test then … else …", "The statements that count if the test is 0."),
    ("false", "false", "The number 0."),
    ("field", "field type Name = value;",
        "Declares a field that may keep a value which never resolves, such as one that refers to \
         an unset field."),
    ("foreach", "foreach variable = list in { … }",
        "Repeats the statements for each element of a list, or of a range such as `0...7`, which \
         includes its end."),
    ("if", "if test then … else …",
        "Keeps the first statements if the test is not 0, and else the others. To choose between \
         values, use `!if`."),
    ("in", "let Field = value in …\nforeach variable = list in …",
        "Starts the statement, or the block, that a `let` or a `foreach` covers."),
    ("include", r#"include "path""#,
        "Reads another file here. It is looked for from the current folder and then in each `-I` \
         folder."),
    ("int", "int", "A signed number of 64 bits."),
    ("let", "let Field = value;\nlet Field = value, … in { … }",
        "Sets a field that is already declared, in one body or in all that it covers. The last \
         `let` wins, and fields that refer to this one see its final value."),
    ("list", "list<type>",
        "Any number of values of one type, written `[a, b]`. `values[0]` is the first."),
    ("multiclass", "multiclass Name<type argument = default, …> : Parent<…>, … { … }",
        "A group of `def`s and `defm`s that each `defm` of it makes anew. A name in it that does \
         not mention `NAME` starts with it."),
    ("prepend", "let prepend Field = value;",
        "Adds to the start of a list, a string or a dag, instead of replacing it. An unset field \
         simply takes the value."),
    ("string", "string", "Text in double quotes. `#` joins strings."),
    ("then", "if test then … else …", "The statements that count if the test is not 0."),
    ("true", "true", "The number 1."),
    ("NAME", "string NAME",
        "In a multiclass, the name that the `defm` gives. In a class, the name of the record that \
         inherits it."),
    ("#define", "#define MACRO",
        "Defines a macro for `#ifdef` to test, as `-D` does. It has no value."),
    ("#else", "#else", "Starts the lines that are read if those before it were skipped."),
    ("#endif", "#endif", "Ends an `#ifdef` or an `#ifndef`."),
    ("#ifdef", "#ifdef MACRO",
        "Skips the lines up to `#else` or `#endif` unless the macro is defined."),
    ("#ifndef", "#ifndef MACRO",
        "Skips the lines up to `#else` or `#endif` if the macro is defined."),
];

#[cfg(test)]
mod tests {
    use syntax::Operator;

    use super::operator;
    use crate::fixture::Fixture;

    #[test]
    fn operator_examples_are_correct() {
        let mut text = String::from("class Reg; def R0 : Reg; def R1 : Reg; def ins; def outs;\n");
        for &it in Operator::ALL {
            let entry = operator(it);
            let (code, value) = entry.example.unwrap();
            let word = format!("!{}", it.word());
            assert!(entry.signature.starts_with(&word) && code.starts_with(&word), "{word}");
            text += &format!("assert !eq(!repr({code}), !repr({value})), \"{word}\";\n");
        }
        assert_eq!(Fixture::new(&text).render(), "");
    }
}
