//! The hand-written C++ functions that records name, and that generated code calls.

mod calls;

use records::{ClassName, Field, Place, Record, RecordId, Records, grouped, kind};
use smol_str::SmolStr;

pub use self::calls::called;
use crate::Generator::{self, *};
use crate::td;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Method {
    /// Without a qualifier and template arguments.
    pub name: SmolStr,
    pub record: RecordId,
    /// Its row in [`HOOKS`].
    hook: usize,
    spelling: Spelling,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Spelling {
    /// At this offset in the hook's field.
    Written(usize),
    /// By the hook's [`Pattern`].
    Derived,
}

impl Method {
    /// The one whose output calls it.
    pub fn generator(&self) -> Generator {
        HOOKS[self.hook].generator
    }

    /// A name that the hand-written half of that output has, which tells the files of that half.
    pub fn landmark(&self) -> &'static str {
        match self.generator() {
            AsmWriter => "printInstruction",
            AsmMatcher => "MatchInstructionImpl",
            Emitter => "getBinaryCodeForInstr",
            Disassembler => "decodeInstruction",
            DagIsel => "SelectCode",
            GlobalIsel => "selectImpl",
            CallingConv => "CCState",
            _ => "GET_INSTRINFO_MC_DESC",
        }
    }

    /// What the generator puts before and after the word that the record gives.
    pub fn affixes(&self) -> (&'static str, &'static str) {
        self.pattern().map_or(("", ""), |it| (it.prefix, it.suffix))
    }

    /// The word that the record gives.
    pub fn stem(&self) -> &str {
        let (prefix, suffix) = self.affixes();
        &self.name[prefix.len()..self.name.len() - suffix.len()]
    }

    /// Of the stem.
    pub fn place(&self) -> Place {
        self.place_of(self.stem()).unwrap_or_else(|| Place::new(self.record))
    }

    /// Of a part of the stem, if a field has that.
    pub fn place_of(&self, part: &str) -> Option<Place> {
        let (field, offset) = match self.spelling {
            Spelling::Written(offset) => (HOOKS[self.hook].field?, offset),
            Spelling::Derived => (self.pattern()?.stem?, 0),
        };
        let start = offset + self.stem().find(part)?;
        Some(Place::new(self.record).field(field).text(start..start + part.len()))
    }

    fn pattern(&self) -> Option<&'static Pattern> {
        HOOKS[self.hook].default.as_ref().filter(|_| self.spelling == Spelling::Derived)
    }
}

/// All that error-free records name, whether anything calls them or not.
pub fn named(records: Records<'_>) -> Vec<Method> {
    let mut methods = Vec::new();
    for (class, hooks) in grouped(HOOKS.iter().enumerate(), |(_, hook)| hook.class) {
        for record in records.derived_from(class).into_iter().filter(|it| !it.is_broken()) {
            methods.extend(hooks.iter().filter_map(|&(index, hook)| {
                let (name, spelling) = hook.read(record)?;
                Some(Method { name, record: record.id(), hook: index, spelling })
            }));
        }
    }
    methods.sort_by_key(|it| it.hook);
    methods
}

/// A way for the records of a class to name a function.
struct Hook {
    class: ClassName<'static>,
    field: Option<Field<kind::string>>,
    /// The name, if the field is unset or empty.
    default: Option<Pattern>,
    generator: Generator,
    call: Call,
}

struct Pattern {
    prefix: &'static str,
    /// `None` for the record's own name.
    stem: Option<Field<kind::string>>,
    suffix: &'static str,
}

/// When the generator writes a call.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Call {
    Always,
    /// For an instruction, or an operand of one, that is printed, parsed, encoded or decoded.
    Print,
    Parse,
    Encode,
    Decode,
    /// For a leaf of a pattern.
    Select,
}

impl Hook {
    const fn new(
        class: ClassName<'static>,
        field: Field<kind::string>,
        generator: Generator,
        call: Call,
    ) -> Hook {
        Hook { class, field: Some(field), default: None, generator, call }
    }

    const fn or(
        self,
        prefix: &'static str,
        stem: Option<Field<kind::string>>,
        suffix: &'static str,
    ) -> Hook {
        Hook { default: Some(Pattern { prefix, stem, suffix }), ..self }
    }

    fn read(&self, record: Record<'_>) -> Option<(SmolStr, Spelling)> {
        if let Some(text) = self.field.and_then(|it| record.get(it)).filter(|it| !it.is_empty()) {
            let (start, name) = callee(text)?;
            return Some((name.into(), Spelling::Written(start)));
        }
        let Pattern { prefix, stem, suffix } = *self.default.as_ref()?;
        let stem = stem.map_or(Some(record.given_name()), |field| record.get(field))?;
        is_word(stem).then(|| (SmolStr::from_iter([prefix, stem, suffix]), Spelling::Derived))
    }
}

const HOOKS: &[Hook] = {
    use td::{AsmOperandClass as Class, Instruction, Operand, RegisterOperand};
    const NAME: Option<Field<kind::string>> = Some(Class::Name);
    const DEPRECATION: Field<kind::string> =
        td::ComplexDeprecationPredicate::ComplexDeprecationPredicate;
    &[
        Hook::new(Operand, Operand::PrintMethod, AsmWriter, Call::Print),
        Hook::new(RegisterOperand, RegisterOperand::PrintMethod, AsmWriter, Call::Print),
        Hook::new(Operand, Operand::EncoderMethod, Emitter, Call::Encode),
        Hook::new(RegisterOperand, RegisterOperand::EncoderMethod, Emitter, Call::Encode),
        Hook::new(Instruction, Instruction::PostEncoderMethod, Emitter, Call::Encode),
        Hook::new(Operand, td::DAGOperand::DecoderMethod, Disassembler, Call::Decode),
        Hook::new(RegisterOperand, td::DAGOperand::DecoderMethod, Disassembler, Call::Decode),
        Hook::new(td::RegisterClass, td::DAGOperand::DecoderMethod, Disassembler, Call::Decode).or(
            "Decode",
            None,
            "RegisterClass",
        ),
        Hook::new(Instruction, td::InstructionEncoding::DecoderMethod, Disassembler, Call::Decode),
        Hook::new(Class, Class::ParserMethod, AsmMatcher, Call::Always),
        Hook::new(Class, Class::PredicateMethod, AsmMatcher, Call::Always).or("is", NAME, ""),
        Hook::new(Class, Class::RenderMethod, AsmMatcher, Call::Parse).or("add", NAME, "Operands"),
        Hook::new(Class, Class::DefaultMethod, AsmMatcher, Call::Parse),
        Hook::new(Instruction, Instruction::AsmMatchConverter, AsmMatcher, Call::Parse),
        Hook::new(td::AsmParser, td::AsmParser::AsmParserInstCleanup, AsmMatcher, Call::Always),
        Hook::new(td::ComplexPattern, td::ComplexPattern::SelectFunc, DagIsel, Call::Select),
        Hook::new(td::CCCustom, td::CCCustom::FuncName, CallingConv, Call::Always),
        Hook::new(
            td::GIComplexOperandMatcher,
            td::GIComplexOperandMatcher::MatcherFn,
            GlobalIsel,
            Call::Always,
        ),
        Hook::new(
            td::GICustomOperandRenderer,
            td::GICustomOperandRenderer::RendererFn,
            GlobalIsel,
            Call::Always,
        ),
        Hook {
            class: td::ComplexDeprecationPredicate,
            field: None,
            default: Some(Pattern {
                prefix: "get",
                stem: Some(DEPRECATION),
                suffix: "DeprecationInfo",
            }),
            generator: InstrInfo,
            call: Call::Always,
        },
    ]
};

/// `decode` and its offset in `Foo::decode<8>`. `None` for any other expression.
fn callee(text: &str) -> Option<(usize, &str)> {
    let path = text.split('<').next()?.trim_end();
    let name = path.rsplit("::").next()?.trim_start();
    let is_whole = !text.contains('<') || text.trim_end().ends_with('>');
    (is_word(name) && is_whole).then(|| (path.len() - name.len(), name))
}

fn is_word(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}
