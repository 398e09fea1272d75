use super::Grammar::{self, Extended, Plain};
use super::{Prototype, base};

/// The part of the text that takes the blame.
fn fault(text: &str, grammar: Grammar) -> Option<&str> {
    let error = match Prototype::parse(text, grammar) {
        Ok(prototype) => {
            let Prototype { result, parameters } = prototype?;
            [result].into_iter().chain(parameters).find_map(|it| base(it, grammar).err())?
        }
        Err(error) => error,
    };
    assert_eq!(&text[error.span.range()], error.span.text);
    Some(error.span.text)
}

#[test]
fn odd_but_valid() {
    for text in [
        " ",
        "void(...)",
        "char const* volatile*(void* restrict,, int&)",
        "int address_space<3>*(unsigned T const*)",
        "_ExtVector<2, bool>(_Vector<8, short *> _Constant unsignedint)",
    ] {
        assert_eq!(fault(text, Plain), None);
    }
}

#[test]
fn blame() {
    for (text, expected) in [
        ("int", "int"),
        ("int(char", "r"),
        ("int(const char*)", "const char"),
        ("int(int x)", "int x"),
        ("unsigned(int)", "unsigned"),
        ("int(_Vector<float, 4>)", "f"),
        ("int(_Vector<4>)", ">"),
        ("int(int space<1>*)", "int space<1>"),
    ] {
        assert_eq!(fault(text, Extended), Some(expected));
    }
}

#[test]
fn newer_grammar() {
    for text in ["int(_Vector<4, int> const*)", "int(int address_space<0>*)"] {
        assert!(fault(text, Plain).is_some());
        assert_eq!(fault(text, Extended), None);
    }
}

#[test]
fn fuzz() {
    let tokens = "int|long|T|const|*|&|(|)|,| |<|>|4|_Vector<4,|_Vector|address_space<|é";
    let (tokens, mut rng) = (Vec::from_iter(tokens.split('|')), fastrand::Rng::with_seed(17));
    for _ in 0..20_000 {
        let list: String = (0..rng.usize(..9)).map(|_| tokens[rng.usize(..tokens.len())]).collect();
        for text in [format!("int({list})"), list] {
            fault(&text, if rng.bool() { Plain } else { Extended });
        }
    }
    assert_eq!(fault(&format!("int{}()", "*".repeat(100_000)), Plain), None);
}
