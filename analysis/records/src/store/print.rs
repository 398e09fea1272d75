//! Types, values and records as text, as `llvm-tblgen` prints them.

use std::fmt::Write;

use super::{Body, Kind, RecordId, Store, Ty, Type, ValueId};
use crate::hir::Operator;

/// Values share their parts, so one can be far longer in print than in memory. A printer stops
/// descending once it has written `limit` bytes.
pub struct Printer<'s> {
    store: &'s Store,
    pub text: String,
    limit: usize,
    /// Messages are for people, who know records by class and arguments by their short names.
    for_message: bool,
}

impl Store {
    pub fn type_text(&self, ty: Ty) -> String {
        let mut printer = Printer::new(self, usize::MAX);
        printer.ty(ty);
        printer.text
    }

    /// A value on one short line, fit for a message.
    pub fn excerpt(&self, value: ValueId) -> String {
        self.excerpt_of_length(value, 100)
    }

    pub fn excerpt_of_length(&self, value: ValueId, length: usize) -> String {
        let mut printer = Printer { for_message: true, ..Printer::new(self, length) };
        printer.value(value);
        let mut text = printer.text;
        if text.len() > length {
            text.truncate(text.floor_char_boundary(length));
            text.push('…');
        }
        text.replace('\n', "\\n").replace('\r', "").replace('\t', "\\t")
    }

    /// A record's name, or for an anonymous one its first class.
    pub fn record_label(&self, record: RecordId) -> String {
        if self.records[record].name.or(self.records[record].template).is_some() {
            return self.record_name(record).into_owned();
        }
        let class = self.body(record).and_then(|body| self.parents[body.parents].classes.first());
        class.map_or("def".to_owned(), |&class| format!("{}<…>", self.class_name(class)))
    }
}

impl<'s> Printer<'s> {
    pub fn new(store: &'s Store, limit: usize) -> Printer<'s> {
        Printer { store, text: String::new(), limit, for_message: false }
    }

    /// What `-print-records` writes after `def `.
    pub fn record(&mut self, record: RecordId, body: &Body) {
        let store = self.store;
        self.push(&store.record_name(record));
        self.push(" {");
        let mut classes = Vec::new();
        store.superclasses(body.parents, &mut classes);
        for (index, &class) in classes.iter().enumerate() {
            self.push(if index == 0 { "\t// " } else { " " });
            self.push(store.class_name(class));
        }
        self.push("\n");
        for (is_marked, prefix) in [(true, "  field "), (false, "  ")] {
            let fields = store.fields_of(body);
            for (field, value) in fields.filter(|(field, _)| field.may_stay_open == is_marked) {
                self.push(prefix);
                match value.is_code() {
                    true => self.push("code"),
                    false => self.ty(field.ty),
                }
                self.text.extend([" ", &store.symbols[field.name], " = "]);
                self.value(value);
                self.push(";\n");
            }
        }
        self.push("}\n");
    }

    fn ty(&mut self, ty: Ty) {
        match &self.store.types[ty] {
            Type::Unknown => self.push("?"),
            Type::Bit => self.push("bit"),
            Type::Int => self.push("int"),
            Type::String => self.push("string"),
            Type::Dag => self.push("dag"),
            Type::Bits(width) => _ = write!(self.text, "bits<{width}>"),
            &Type::List(element) => {
                self.push("list<");
                self.ty(element);
                self.push(">");
            }
            Type::Record(classes) => {
                let mut names: Vec<_> = classes.iter().map(|&c| self.store.class_name(c)).collect();
                names.sort_unstable();
                match names[..] {
                    [only] => self.push(only),
                    _ => _ = write!(self.text, "{{{}}}", names.join(", ")),
                }
            }
        }
    }

    pub fn value(&mut self, value: ValueId) {
        if self.text.len() > self.limit {
            return;
        }
        let store = self.store;
        let parts = store.values.parts(value);
        match store.values.kind(value) {
            Kind::Unset | Kind::Poison => self.push("?"),
            Kind::Bit(set) => self.push(if set { "1" } else { "0" }),
            Kind::Int => _ = write!(self.text, "{}", self.store.values.number(value)),
            Kind::Text(text) => {
                let (open, close) = if value.is_code() { ("[{", "}]") } else { ("\"", "\"") };
                self.text.extend([open, &store.symbols[text], close]);
            }
            Kind::Bits => self.enclosed("{ ", parts.iter().rev(), " }", |p, &bit| p.value(bit)),
            Kind::List => self.enclosed("[", parts.iter(), "]", |p, &element| p.value(element)),
            Kind::Dag => {
                self.push("(");
                self.named(&parts[..2]);
                let gap = if parts.len() > 2 { " " } else { "" };
                self.enclosed(gap, parts[2..].chunks(2), ")", Printer::named);
            }
            Kind::Record(record) if self.for_message => self.push(&store.record_label(record)),
            Kind::AnonymousName(_) if self.for_message => self.push("NAME"),
            Kind::Record(record) | Kind::AnonymousName(record) => {
                self.push(&store.record_name(record));
            }
            Kind::Variable(name) if self.for_message => {
                self.push(store.symbols[name].rsplit(':').next().unwrap_or_default());
            }
            Kind::Variable(name) => self.push(&store.symbols[name]),
            Kind::BitOf(index) => {
                self.value(parts[0]);
                _ = write!(self.text, "{{{index}}}");
            }
            Kind::Field(name) => {
                self.value(parts[0]);
                self.text.extend([".", &store.symbols[name]]);
            }
            Kind::Instance(class) => {
                self.push(store.class_name(class));
                self.enclosed("<", parts.chunks(2), ">", |p, pair| match p.for_message {
                    true => p.value(pair[1]),
                    false => p.pair(pair, ": "),
                });
            }
            Kind::Operation(operator, ty) => self.operation(operator, ty, parts),
            Kind::Element | Kind::Slice => {
                self.pair(parts, "[");
                self.push("]");
            }
            Kind::Span => self.pair(parts, "..."),
        }
    }

    fn operation(&mut self, operator: Operator, ty: Ty, operands: &[ValueId]) {
        use Operator::*;
        self.text.extend(["!", operator.word()]);
        if matches!(operator, Cast | IsA | Exists | Instances | GetDagArg) {
            self.push("<");
            self.ty(ty);
            self.push(">");
        }
        let bound = match operator {
            Cond => return self.enclosed("(", operands.chunks(2), ")", |p, arm| p.pair(arm, ": ")),
            Foreach | Filter | Sort => 0..1,
            Foldl => 2..4,
            _ => 0..0,
        };
        self.enclosed("(", operands.iter().zip(0..), ")", |p, (&it, index)| match it.symbol() {
            Some(variable) if bound.contains(&index) => p.push(&p.store.symbols[variable]),
            _ => p.value(it),
        });
    }

    fn named(&mut self, pair: &[ValueId]) {
        self.value(pair[0]);
        if let Some(name) = pair[1].symbol() {
            self.text.extend([":$", &self.store.symbols[name]]);
        }
    }

    fn pair(&mut self, pair: &[ValueId], between: &str) {
        self.value(pair[0]);
        self.push(between);
        self.value(pair[1]);
    }

    fn enclosed<T>(
        &mut self,
        open: &str,
        items: impl Iterator<Item = T>,
        close: &str,
        print: impl Fn(&mut Self, T),
    ) {
        self.push(open);
        for (index, item) in items.enumerate() {
            if index > 0 {
                self.push(", ");
            }
            print(self, item);
        }
        self.push(close);
    }

    fn push(&mut self, text: &str) {
        self.text.push_str(text);
    }
}
