//! How the generators turn names into C++.

use records::Record;

use crate::ods;

const KEYWORDS: &str = "alignas alignof and and_eq asm auto bitand bitor bool break case catch char \
    class compl const const_cast constexpr continue decltype default delete do double dynamic_cast \
    else enum explicit export extern false float for friend goto if inline int long mutable \
    namespace new noexcept not not_eq nullptr operator or or_eq private protected public register \
    reinterpret_cast return short signed sizeof static static_assert static_cast struct switch \
    template this thread_local throw true try typedef typeid typename union unsigned using virtual \
    void volatile wchar_t while xor xor_eq";

/// The namespace and the name of the class of an op, a type or an attribute.
pub fn cpp_class(record: Record<'_>) -> Option<(&str, &str)> {
    if let Some(name) = record.get(ods::TypeDef::cppClassName) {
        return Some((record.get(ods::TypeDef::dialect)?.get(ods::Dialect::cppNamespace)?, name));
    }
    // An op's class is named after its record, less any `Dialect_`.
    let name = Some(record.given_name()).filter(|name| !name.is_empty())?;
    let parts = name.split_once('_').filter(|(a, b)| !a.is_empty() && !b.is_empty());
    Some((record.get(ods::Op::cppNamespace)?, parts.map_or(name, |it| it.1)))
}

/// What follows `get` in the accessor of a name: `byte_offset` gives `ByteOffset`.
pub(crate) fn accessor_stem(name: &str) -> String {
    let mut characters = name.chars().peekable();
    let mut result: String = characters.next().iter().map(char::to_ascii_uppercase).collect();
    while let Some(character) = characters.next() {
        let capital = characters.next_if(|next| character == '_' && next.is_ascii_lowercase());
        result.push(capital.map_or(character, |letter| letter.to_ascii_uppercase()));
    }
    result
}

pub fn is_cpp_keyword(word: &str) -> bool {
    KEYWORDS.split(' ').any(|keyword| keyword == word)
}
