//! Tells from the text of a root whether it may generate a name, so that most C++ evaluates none.

use std::hash::BuildHasher;
use std::sync::LazyLock;

use backends::cpp_names::stems;
use project::{Db, File, Supplier};
use regex::Regex;
use rustc_hash::{FxBuildHasher, FxHashSet};

/// Whether it spells a word that `identifier` may be made from.
pub(super) fn spells_stem(db: &dyn Db, supplier: Supplier, identifier: &str) -> bool {
    let stems = Vec::from_iter(stems(identifier).map(hash));
    let mut all = supplier.sources(db).iter().map(|&file| words(db, file));
    all.any(|it| stems.iter().any(|stem| it.of_defs.contains(stem) || it.of_strings.contains(stem)))
}

pub(super) fn spells_namespace(db: &dyn Db, supplier: Supplier, namespace: &str) -> bool {
    supplier.sources(db).iter().any(|&file| words(db, file).of_strings.contains(&hash(namespace)))
}

#[derive(Default, PartialEq, Eq)]
struct Words {
    of_defs: FxHashSet<u64>,
    /// Of those that hold one name, without its qualifiers.
    of_strings: FxHashSet<u64>,
}

#[salsa::tracked]
fn words(db: &dyn Db, file: File) -> Words {
    static WORD: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"(?-u)defm?\s+\w+|"[\w:]+""#).expect("a valid regex"));
    let mut words = Words::default();
    for found in WORD.find_iter(file.text(db)).map(|it| it.as_str()) {
        if found.starts_with('"') {
            let last = found.trim_matches('"').rsplit(':').next();
            if let Some(word) = last.filter(|it| !it.is_empty()) {
                let getter = word[..1].to_ascii_lowercase() + &word[1..];
                words.of_strings.extend([word, getter.as_str()].map(hash));
            }
        } else if let Some(name) = found.split_whitespace().last() {
            let op = name.split_once('_').map_or(name, |(_, tail)| tail);
            let (dialect, pass) = (name.replace('_', ""), name.to_ascii_uppercase());
            words.of_defs.extend([name, op, dialect.as_str(), pass.as_str()].map(hash));
        }
    }
    words
}

fn hash(word: &str) -> u64 {
    FxBuildHasher.hash_one(word)
}
