//! Finds the occurrences of names in one text.

mod nesting;
mod role;
mod tokens;

use line_index::TextSize;
use rustc_hash::FxHashSet;

use self::nesting::Nesting;
pub use self::tokens::Tokens;
use crate::directive::{Define, Directive};
use crate::lexer::{Token, TokenKind, looks_like_macro, tokenize};
use crate::occurrence::{InMacro, Occurrence, Role};

/// Within deeper `#if`s, the branches count as one run of code.
const MAX_CONDITIONALS: usize = 64;

/// In order of position. A macro's parameters are no occurrences.
pub fn occurrences(text: &str, is_wanted: impl Fn(&str) -> bool) -> Vec<Occurrence> {
    scan(text, &|token| is_wanted(&text[token.range]))
}

/// The identifier that holds or ends at `offset`.
pub fn occurrence_at(text: &str, offset: TextSize) -> Option<Occurrence> {
    scan(text, &|token| token.range.contains_inclusive(offset)).pop()
}

fn scan(text: &str, is_wanted: &dyn Fn(Token) -> bool) -> Vec<Occurrence> {
    // A directive can stand in the middle of a declaration, so it is kept apart.
    let (mut code, mut directives) = (Vec::with_capacity(text.len() / 8), Vec::new());
    let mut tokens = tokenize(text);
    while let Some(token) = tokens.next() {
        match token.kind {
            TokenKind::Directive => {
                directives.push((code.len(), Directive::parse(text, token, &mut tokens)));
            }
            _ => code.push(token),
        }
    }
    let mut scanner = Scanner { text, is_wanted, macros: FxHashSet::default(), found: Vec::new() };
    let mut run = Run::new(text, &code, Nesting::new(Default::default()), None);
    let mut conditionals = Conditionals::default();
    for (position, directive) in &directives {
        scanner.scan_until(&mut run, *position);
        conditionals.follow(directive, &mut run.nesting);
        scanner.directive(directive, &run.nesting);
    }
    scanner.scan_until(&mut run, code.len());
    scanner.found
}

/// Each branch of an `#if` starts where the first did, as all may open the same block.
#[derive(Default)]
struct Conditionals(Vec<Option<Box<Nesting>>>);

impl Conditionals {
    fn follow(&mut self, directive: &Directive<'_>, nesting: &mut Nesting) {
        match (directive, self.0.last()) {
            (Directive::If(_), _) => {
                self.0.push((self.0.len() < MAX_CONDITIONALS).then(|| nesting.clone().into()));
            }
            (Directive::Else(_), Some(Some(start))) => nesting.clone_from(start),
            (Directive::EndIf, _) => _ = self.0.pop(),
            _ => {}
        }
    }
}

struct Scanner<'a> {
    text: &'a str,
    is_wanted: &'a dyn Fn(Token) -> bool,
    /// Those with parameters that the text has defined so far.
    macros: FxHashSet<&'a str>,
    found: Vec<Occurrence>,
}

/// The code of a file, or of a directive.
struct Run<'a> {
    tokens: Tokens<'a>,
    next: usize,
    nesting: Nesting,
    /// The macro whose body this is.
    define: Option<&'a Define<'a>>,
    /// The open calls of macros, each with the index of its `)`.
    calls: Vec<(&'a str, usize)>,
}

impl<'a> Run<'a> {
    fn new(
        text: &'a str,
        tokens: &'a [Token],
        nesting: Nesting,
        define: Option<&'a Define<'a>>,
    ) -> Run<'a> {
        Run { tokens: Tokens::new(text, tokens), next: 0, nesting, define, calls: Vec::new() }
    }
}

impl<'a> Scanner<'a> {
    fn directive(&mut self, directive: &'a Directive<'a>, around: &Nesting) {
        let (tokens, define) = match directive {
            Directive::Define(define) => (&define.body, Some(define)),
            Directive::If(condition) | Directive::Else(condition) => (condition, None),
            _ => return,
        };
        let start = |tokens, define| {
            Run::new(self.text, tokens, Nesting::new(around.scope().clone()), define)
        };
        let mut run = start(tokens, define);
        if let Some(Define { name, parameters, .. }) = define {
            if (self.is_wanted)(*name) {
                let name = self.occurrence(&start(std::slice::from_ref(name), None), 0);
                self.found.push(Occurrence { role: Role::Definition, ..name });
            }
            self.macros.extend(parameters.as_ref().map(|_| &self.text[name.range]));
        }
        self.scan_until(&mut run, tokens.len());
    }

    fn scan_until(&mut self, run: &mut Run<'a>, end: usize) {
        for index in run.next..end {
            let token = run.tokens.all[index];
            if token.kind == TokenKind::Identifier {
                while run.calls.pop_if(|(_, close)| *close < index).is_some() {}
                let name = &self.text[token.range];
                if (self.is_wanted)(token) && !run.define.is_some_and(|it| it.has_parameter(name)) {
                    self.found.push(self.occurrence(run, index));
                }
                let close = run.tokens.partner(index + 1).filter(|&close| close > index + 1);
                let close = close.filter(|_| looks_like_macro(name) || self.macros.contains(name));
                run.calls.extend(close.map(|close| (name, close)));
            }
            run.nesting.advance(&run.tokens, index);
        }
        run.next = end;
    }

    fn occurrence(&self, run: &Run<'_>, index: usize) -> Occurrence {
        let tokens = &run.tokens;
        let (qualifier, start) = tokens.qualifier(index);
        // As in `x.template get<T>()`.
        let start = start - usize::from(tokens.before(start) == "template");
        let is_member_access = matches!(tokens.before(start), "." | "->");
        let body = run.define.map(|define| self.text[define.name.range].into());
        let is_pasted = tokens.before(index) == "##" || tokens.at(index + 1) == "##";
        let in_macro = match (body, run.calls.last()) {
            (Some(name), _) if is_pasted => Some(InMacro::Pasted(name)),
            (_, Some(&(name, _))) => Some(InMacro::Argument(name.into())),
            (body, None) => body.map(InMacro::Body),
        };
        let (context, is_call) = (run.nesting.context(), tokens.at(index + 1) == "(");
        let role = role::role(tokens, start, index, context);
        Occurrence {
            name: tokens.at(index).into(),
            range: tokens.all[index].range,
            qualifier,
            is_member_access,
            receiver: is_member_access.then(|| tokens.receiver(start - 1)).flatten(),
            is_call,
            role,
            is_variable: role == Role::Definition
                && role::is_variable(tokens, start, index, context),
            in_macro,
            scope: run.nesting.scope().clone(),
        }
    }
}
