//! The types of a prototype, and those that its template puts for `T`.

use records::{Finding, Place, Record};
use rustc_hash::FxHashSet;

use super::functions::declares_nothing;
use crate::clang::builtins::BuiltinCode::*;
use crate::clang::builtins::prototype::{Base, Grammar, Prototype, PrototypeError, base};
use crate::clang::span::Span;
use crate::clang::unlisted::{established, unlisted};
use crate::read::strings;
use crate::release::{HAS_PLAIN_PROTOTYPES, LACKS_CLANG_WORDS_OF_22, LACKS_CLANG_WORDS_OF_23};
use crate::schema::clang::builtins::{Builtin, Template};
use crate::suggestions::with_nearest;
use crate::{Checked, Context, Model, findings_of};

const TYPES: &str = "void bool char short int float double ... _Float16 __fp16 __bf16 __float128 \
    __int128_t int32_t uint32_t int64_t uint64_t msint32_t msuint32_t size_t ptrdiff_t wchar_t pid_t \
    FILE jmp_buf sigjmp_buf ucontext_t __builtin_va_list __builtin_va_list_ref \
    id SEL objc_super constant_CFString";
const TYPES_OF_22: &str = "__hlsl_resource_t";
const TYPES_OF_23: &str = "int8_t uint8_t int16_t uint16_t __uint128_t \
    __amdgpu_buffer_rsrc_t __amdgpu_feature_predicate_t __amdgpu_texture_t";

pub(super) fn check<'w>(cx: &Context<'w>, builtin: Record<'w>) -> Vec<Finding> {
    let substitutions =
        builtin.is_a(Template).then(|| Vec::from_iter(strings(builtin, Template::Substitutions)));
    let Some(text) = builtin.get(Builtin::Prototype).filter(|_| !declares_nothing(builtin)) else {
        return Vec::new();
    };
    let reader = Reader::new(cx, builtin.place().field(Builtin::Prototype));
    let placeholder = match reader.first_placeholder(text) {
        Ok(Some(placeholder)) => placeholder,
        other => return findings_of([other]),
    };
    let Some(substitutions) = substitutions else {
        let message = format!("`T` stands for no type, as `{builtin}` derives from no `Template`");
        return vec![Finding::new(InvalidPrototype, reader.place(placeholder), message)];
    };
    findings_of(substitutions.into_iter().enumerate().map(|(index, substitution)| {
        let reader = Reader::new(cx, builtin.place().field(Template::Substitutions).element(index));
        let Some(again) = reader.placeholder(Span::new(substitution))? else { return Ok(()) };
        Err(Finding::new(InvalidPrototype, reader.place(again), "`T` cannot stand for itself")
            .into())
    }))
}

fn usual_words<'w>(cx: &Context<'w>) -> &'w FxHashSet<String> {
    cx.once_with(&(), |cx, ()| {
        let texts =
            cx.records.error_free_members(Builtin).into_iter().flat_map(|it| {
                strings(it, Template::Substitutions).chain(it.get(Builtin::Prototype))
            });
        established(cx.release(), texts, |text| {
            text.split(|it: char| !it.is_ascii_alphanumeric() && it != '_')
        })
    })
}

/// Reads the types in one string.
struct Reader<'w> {
    cx: Context<'w>,
    grammar: Grammar,
    string: Place,
}

impl<'w> Reader<'w> {
    fn new(cx: &Context<'w>, string: Place) -> Reader<'w> {
        let is_plain = cx.release().surely_has(HAS_PLAIN_PROTOTYPES);
        Reader {
            cx: *cx,
            string,
            grammar: if is_plain { Grammar::Plain } else { Grammar::Extended },
        }
    }

    fn first_placeholder<'t>(&self, text: &'t str) -> Checked<Option<Span<'t>>> {
        let prototype = Prototype::parse(text, self.grammar).map_err(|it| self.finding(it))?;
        let mut types =
            prototype.into_iter().flat_map(|it| [it.result].into_iter().chain(it.parameters));
        types.try_fold(None, |first, written| Ok(first.or(self.placeholder(written)?)))
    }

    /// The `T` of a valid type, if it has one.
    fn placeholder<'t>(&self, written: Span<'t>) -> Checked<Option<Span<'t>>> {
        match base(written, self.grammar).map_err(|it| self.finding(it))? {
            Base::Placeholder(span) => Ok(Some(span)),
            Base::Name(name) if !self.is_type(name.text) => {
                let message = format!("a prototype cannot use the type `{name}` in this release");
                let code = unlisted(self.cx.release(), UnknownType);
                Err(with_nearest(
                    Finding::new(code, self.place(name), message),
                    "",
                    name.text,
                    self.known_types(),
                )
                .into())
            }
            Base::Name(_) | Base::Absent => Ok(None),
        }
    }

    fn is_type(&self, name: &str) -> bool {
        self.known_types().any(|it| it == name) || usual_words(&self.cx).contains(name)
    }

    fn known_types(&self) -> impl Iterator<Item = &'static str> {
        let newer =
            [(LACKS_CLANG_WORDS_OF_22, TYPES_OF_22), (LACKS_CLANG_WORDS_OF_23, TYPES_OF_23)];
        let newer =
            newer.into_iter().filter(|it| !self.cx.release().surely_has(it.0)).map(|it| it.1);
        [TYPES].into_iter().chain(newer).flat_map(|it| it.split(' '))
    }

    fn finding(&self, error: PrototypeError<'_>) -> Finding {
        Finding::new(InvalidPrototype, self.place(error.span), error.message)
    }

    fn place(&self, span: Span<'_>) -> Place {
        if span.is_empty() { self.string.clone() } else { self.string.text(span.range()) }
    }
}
