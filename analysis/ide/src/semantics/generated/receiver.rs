//! The class whose member a name is, as far as the declarations before it tell without a compiler.

use cpp::Occurrence;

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
    tokens: cpp::Tokens<'t>,
}

impl<'t> Tokens<'t> {
    pub(super) fn new(text: &'t str) -> Tokens<'t> {
        Tokens { tokens: cpp::Tokens::new(text, Vec::from_iter(cpp::tokenize(text))) }
    }

    pub(super) fn receiver(&self, member: &Occurrence) -> Receiver<'t> {
        let at = self.tokens.all.partition_point(|it| it.range.start() < member.range.start());
        let found = at.checked_sub(2).and_then(|last| match self.tokens.at(at - 1) {
            "::" => self.class(last),
            "." | "->" => self.of_expression(last),
            _ => None,
        });
        let is_bare = !member.is_member_access && member.qualifier.is_empty();
        found.unwrap_or(if is_bare { Receiver::This } else { Receiver::Unknown })
    }

    /// Of the expression that ends at `last`.
    fn of_expression(&self, last: usize) -> Option<Receiver<'t>> {
        match self.tokens.at(last) {
            ")" => self.of_call(last),
            // MLIR's generator puts the op in the place of `$_op`.
            "this" | "$_op" | "_op" => Some(Receiver::This),
            _ if [".", "->", "::"].contains(&self.tokens.before(last)) => None,
            name => self.of_variable(self.earlier(last).find(|&it| self.declares(it, name))?),
        }
    }

    /// `cast<Class>(…)` or `Class::create(…)`
    fn of_call(&self, last: usize) -> Option<Receiver<'t>> {
        let callee = self.tokens.partner(last)?.checked_sub(1)?;
        match (self.tokens.before(callee), self.tokens.at(callee)) {
            (_, ">") => self.class(callee.checked_sub(1)?),
            ("::", "create" | "get") => self.class(callee.checked_sub(2)?),
            _ => None,
        }
    }

    fn declares(&self, at: usize, name: &str) -> bool {
        self.tokens.at(at) == name
            && ["=", ",", ")", ";", ":", "(", "{"].contains(&self.tokens.at(at + 1))
            && self.end_of_type(at).is_some()
    }

    /// The last token of the type in a declaration of the name at `at`.
    fn end_of_type(&self, at: usize) -> Option<usize> {
        // In a function, `a && b` is far commoner than a reference to a temporary.
        Some(self.tokens.type_before(at).filter(|_| self.tokens.before(at) != "&&")?.end - 1)
    }

    fn of_variable(&self, declaration: usize) -> Option<Receiver<'t>> {
        let last = self.end_of_type(declaration)?;
        match self.tokens.at(last) {
            // A smart pointer, or an optional.
            ">" => self.class(last.checked_sub(1)?),
            "auto" => {
                let mut depth = 0;
                let end =
                    (declaration + 1..self.tokens.all.len()).take(MAX_DISTANCE).find(|&it| {
                        depth -= self.nesting(it);
                        depth < 0 || depth == 0 && [";", ","].contains(&self.tokens.at(it))
                    })?;
                self.of_call(Some(end - 1).filter(|&it| self.tokens.at(it) == ")")?)
            }
            name if OWN_ADAPTORS.contains(&name) => match self.tokens.before(last) {
                "::" => self.class(last.checked_sub(2)?),
                // A pattern is given the op, and then its adaptor.
                "," => self.class(self.end_of_type(last.checked_sub(2)?)?),
                _ => Some(Receiver::This),
            },
            _ => self.class(last),
        }
    }

    /// The qualified name that ends at `last`, unless it only stands for some class.
    fn class(&self, last: usize) -> Option<Receiver<'t>> {
        let name = self.tokens.at(last);
        let introduces = |at| match (self.tokens.before(at), self.tokens.at(at + 1)) {
            ("typename" | "class", "," | ">" | "=") | ("using", "=") => self.tokens.at(at) == name,
            _ => false,
        };
        if !self.tokens.is_identifier(last) || self.earlier(last).any(introduces) {
            return None;
        }
        let class = ["GenericAdaptor", "Adaptor"].iter().find_map(|it| name.strip_suffix(it));
        let (mut path, mut first) = (vec![class.unwrap_or(name)], last);
        while first >= 2
            && self.tokens.before(first) == "::"
            && self.tokens.is_identifier(first - 2)
        {
            first -= 2;
            path.insert(0, self.tokens.at(first));
        }
        Some(Receiver::Class(path))
    }

    /// What a token adds to the depth, on the way back.
    fn nesting(&self, at: usize) -> i32 {
        i32::from(self.tokens.at(at) == ")") - i32::from(self.tokens.at(at) == "(")
    }

    fn earlier(&self, at: usize) -> impl Iterator<Item = usize> + use<> {
        (0..at).rev().take(MAX_DISTANCE)
    }
}
