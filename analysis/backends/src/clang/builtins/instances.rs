//! The functions that one `Builtin` declares.

use records::Record;

use super::prototype::{Grammar, Prototype};
use crate::read::strings;
use crate::schema::clang::builtins::{
    AtomicBuiltin, Builtin, LangBuiltin, LibBuiltin, NamePrefix, TargetBuiltin, Template,
};

pub struct Instance<'w> {
    pub name: String,
    /// Its position in `Spellings`.
    pub(crate) spelling: usize,
    /// What `T` stands for.
    substitution: Option<&'w str>,
    builtin: Record<'w>,
}

/// One for each type of its template and each spelling, and then for each `__builtin_` alias.
pub fn instances(builtin: Record<'_>) -> impl Iterator<Item = Instance<'_>> {
    let variants = match builtin.is_a(Template) {
        true => {
            let types = strings(builtin, Template::Substitutions).map(Some);
            types.zip(strings(builtin, Template::Affixes)).collect()
        }
        false => vec![(None, "")],
    };
    let prefix =
        builtin.get(Builtin::RequiredNamePrefix).and_then(|it| it.get(NamePrefix::Spelling));
    let has_alias =
        is_library(builtin) && builtin.get(LibBuiltin::AddBuiltinPrefixedAlias) == Some(true);
    let is_prefix = builtin.get(Template::AsPrefix) == Some(true);
    let aliases = [""].into_iter().chain(has_alias.then_some("__builtin_"));
    let variants =
        aliases.flat_map(move |alias| variants.clone().into_iter().map(move |it| (alias, it)));
    variants.flat_map(move |(alias, (substitution, affix))| {
        let spellings = strings(builtin, Builtin::Spellings).enumerate();
        spellings.map(move |(spelling, stem)| {
            let [first, second] = if is_prefix { [affix, stem] } else { [stem, affix] };
            let name = [prefix.unwrap_or_default(), alias, first, second].concat();
            Instance { name, spelling, substitution, builtin }
        })
    })
}

impl Instance<'_> {
    /// As C would write it. `None` if the prototype is empty or has a fault.
    pub fn declaration(&self) -> Option<String> {
        let prototype = self.builtin.get(Builtin::Prototype)?;
        let Prototype { result, parameters } =
            Prototype::parse(prototype, Grammar::Extended).ok()??;
        let spell = |written: &str| {
            let words =
                written.split_inclusive(|it: char| !it.is_ascii_alphanumeric() && it != '_');
            let words = words.map(|word| match (word.strip_prefix('T'), self.substitution) {
                (Some(rest), Some(substitution)) => [substitution, rest].concat(),
                _ => word.to_owned(),
            });
            words.collect::<String>()
        };
        let mut names = strings(self.builtin, Builtin::ArgNames);
        let mut list = String::new();
        for (index, parameter) in parameters.iter().enumerate() {
            // What qualifies a vector is read as a parameter of its own.
            let is_continued = parameters.get(index + 1).is_some_and(|it| continues(it.text));
            list += &spell(parameter.text);
            if is_continued {
                list += " ";
            } else {
                list.extend(names.next().map(|name| format!(" {name}")));
                list += if index + 1 < parameters.len() { ", " } else { "" };
            }
        }
        Some(format!("{} {}({list})", spell(result.text), self.name))
    }
}

pub(super) fn continues(parameter: &str) -> bool {
    ["*", "&", "const ", "const*", "volatile", "restrict"]
        .iter()
        .any(|it| parameter.starts_with(it))
        || parameter == "const"
}

/// The generator takes a record of several kinds for one of the others.
pub(super) fn is_library(builtin: Record<'_>) -> bool {
    builtin.is_a(LibBuiltin)
        && ![AtomicBuiltin, LangBuiltin, TargetBuiltin].into_iter().any(|it| builtin.is_a(it))
}
