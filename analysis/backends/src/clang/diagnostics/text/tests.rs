use super::{TextError, parse};

/// The text up to the blamed part, which is put in brackets.
fn fault(text: &str) -> Option<String> {
    let (TextError::UnknownModifier(span)
    | TextError::Malformed(span, _)
    | TextError::TooDeep(span)) = parse(text).err()?;
    Some(format!("{}[{span}]", &text[..span.start]))
}

#[test]
fn odd_but_valid() {
    for text in [
        "",
        "{a|b} $a 50%% é",
        "%select{'%|'|}0 %q1 %ordinal2 tile%s3",
        "%plural{0:none|[1,3]:%0|%100=11,12:odd|:many}0",
        "%enum_select<Axis>{%Row{row}|column|{%0}}1",
        "%diff{$ to $ for $1|%select{a|b}2}0,1",
        "%sub{a} %sub{b}0,1",
    ] {
        assert_eq!(fault(text), None);
    }
}

#[test]
fn blame() {
    for (text, expected) in [
        ("50% of", "50[%]"),
        ("a %", "a [%]"),
        ("%selct{a}0", "%[selct]"),
        ("%select {a}0", "%[select]"),
        ("%select<A>{a}0", "%select[<]"),
        ("%select{a|%select{b}1", "[%select]"),
        ("%select{a|b} c", "%select{a|b[}]"),
        ("%plural{1:a|b}0", "%plural{1:a|[b]"),
        ("%diff{$|b}0,1", "%diff{$[|]"),
        ("%diff{$ $|b}0 c", "%diff{$ $|b}0[ ]"),
        ("%enum_select{a}0", "%enum_select[{]"),
        ("%enum_select<A>{%B{a|b}}0", "%enum_select<A>{%B{a[|]"),
        ("%sub{a", "[%sub]"),
    ] {
        assert_eq!(fault(text).as_deref(), Some(expected));
    }
}

#[test]
fn nesting_is_bounded() {
    assert!(matches!(parse(&"%select{".repeat(100_000)), Err(TextError::TooDeep(_))));
}

#[test]
fn fuzz() {
    let tokens = "% %select %plural %diff %sub %enum_select<E> %q { { } }0 | $ : , 1 < > é a";
    let (tokens, mut rng) = (Vec::from_iter(tokens.split(' ')), fastrand::Rng::with_seed(17));
    for _ in 0..20_000 {
        let text: String =
            (0..rng.usize(..12)).map(|_| tokens[rng.usize(..tokens.len())]).collect();
        match parse(&text) {
            Ok(parsed) => {
                parsed
                    .directives()
                    .iter()
                    .for_each(|it| assert_eq!(&text[it.span.range()], it.span.text));
            }
            Err(_) => assert!(!fault(&text).unwrap().ends_with("[]"), "{text}"),
        }
    }
}
