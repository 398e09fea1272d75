//! The class whose member a name is, as far as the declarations before it tell without a compiler.

use cpp::{Occurrence, Token, TokenKind};

/// How far back the declaration of a variable is looked for, in tokens.
const MAX_DISTANCE: usize = 4_000;
/// The names by which an op's class, or a pattern for it, knows its adaptor.
const OWN_ADAPTORS: [&str; 5] =
    ["Adaptor", "FoldAdaptor", "GenericAdaptor", "OneToNOpAdaptor", "OpAdaptor"];

pub(super) enum Receiver<'t> {
    /// The object of the function that the name stands in.
    This,
    /// A class, after its qualifiers.
    Class(Vec<&'t str>),
    Unknown,
}

pub(super) struct Tokens<'t> {
    text: &'t str,
    tokens: Vec<Token>,
}

impl<'t> Tokens<'t> {
    pub(super) fn new(text: &'t str) -> Tokens<'t> {
        Tokens { text, tokens: cpp::tokenize(text).collect() }
    }

    pub(super) fn receiver(&self, member: &Occurrence) -> Receiver<'t> {
        let at = self.tokens.partition_point(|it| it.range.start() < member.range.start());
        let found = at.checked_sub(2).and_then(|last| match self.word(at - 1) {
            "::" => self.class(last),
            "." | "->" => self.of_expression(last),
            _ => None,
        });
        let is_bare = !member.is_member_access && member.qualifier.is_empty();
        found.unwrap_or(if is_bare { Receiver::This } else { Receiver::Unknown })
    }

    /// Of the expression that ends at `last`.
    fn of_expression(&self, last: usize) -> Option<Receiver<'t>> {
        match self.word(last) {
            ")" => self.of_call(last),
            // MLIR's generator puts the op in the place of `$_op`.
            "this" | "$_op" | "_op" => Some(Receiver::This),
            _ if [".", "->", "::"].contains(&self.before(last)) => None,
            name => self.of_variable(self.earlier(last).find(|&it| self.declares(it, name))?),
        }
    }

    /// `cast<Class>(…)` or `Class::create(…)`
    fn of_call(&self, last: usize) -> Option<Receiver<'t>> {
        let mut depth = 1;
        let open = self.earlier(last).find(|&it| {
            depth += self.nesting(it);
            depth == 0
        })?;
        let callee = open.checked_sub(1)?;
        match (self.before(callee), self.word(callee)) {
            (_, ">") => self.class(callee.checked_sub(1)?),
            ("::", "create" | "get") => self.class(callee.checked_sub(2)?),
            _ => None,
        }
    }

    fn declares(&self, at: usize, name: &str) -> bool {
        self.word(at) == name
            && ["=", ",", ")", ";", ":", "(", "{"].contains(&self.word(at + 1))
            && self.type_before(at).is_some()
    }

    /// The last token of the type in a declaration of the name at `at`.
    fn type_before(&self, at: usize) -> Option<usize> {
        let last = self.earlier(at).find(|&it| !["&", "*", "const"].contains(&self.word(it)))?;
        let is_name = self.tokens[last].kind == TokenKind::Identifier
            && !["case", "delete", "else", "return"].contains(&self.word(last));
        (is_name || self.word(last) == ">").then_some(last)
    }

    fn of_variable(&self, declaration: usize) -> Option<Receiver<'t>> {
        let last = self.type_before(declaration)?;
        match self.word(last) {
            // A smart pointer, or an optional.
            ">" => self.class(last.checked_sub(1)?),
            "auto" => {
                let mut depth = 0;
                let end = (declaration + 1..self.tokens.len()).take(MAX_DISTANCE).find(|&it| {
                    depth -= self.nesting(it);
                    depth < 0 || depth == 0 && [";", ","].contains(&self.word(it))
                })?;
                self.of_call(Some(end - 1).filter(|&it| self.word(it) == ")")?)
            }
            name if OWN_ADAPTORS.contains(&name) => match self.before(last) {
                "::" => self.class(last.checked_sub(2)?),
                // A pattern is given the op, and then its adaptor.
                "," => self.class(self.type_before(last.checked_sub(2)?)?),
                _ => Some(Receiver::This),
            },
            _ => self.class(last),
        }
    }

    /// The qualified name that ends at `last`, unless it only stands for some class.
    fn class(&self, last: usize) -> Option<Receiver<'t>> {
        let name = self.word(last);
        let introduces = |at| match (self.before(at), self.word(at + 1)) {
            ("typename" | "class", "," | ">" | "=") | ("using", "=") => self.word(at) == name,
            _ => false,
        };
        if self.tokens[last].kind != TokenKind::Identifier || self.earlier(last).any(introduces) {
            return None;
        }
        let class = ["GenericAdaptor", "Adaptor"].iter().find_map(|it| name.strip_suffix(it));
        let (mut path, mut first) = (vec![class.unwrap_or(name)], last);
        while first >= 2
            && self.before(first) == "::"
            && self.tokens[first - 2].kind == TokenKind::Identifier
        {
            first -= 2;
            path.insert(0, self.word(first));
        }
        Some(Receiver::Class(path))
    }

    /// What a token adds to the depth, on the way back.
    fn nesting(&self, at: usize) -> i32 {
        i32::from(self.word(at) == ")") - i32::from(self.word(at) == "(")
    }

    fn earlier(&self, at: usize) -> impl Iterator<Item = usize> + use<> {
        (0..at).rev().take(MAX_DISTANCE)
    }

    fn word(&self, at: usize) -> &'t str {
        self.tokens.get(at).map_or("", |token| &self.text[token.range])
    }

    fn before(&self, at: usize) -> &'t str {
        at.checked_sub(1).map_or("", |it| self.word(it))
    }
}
