//! Checks the fields that the schema lists as required.

use records::{Code, Finding, Record, Value};
use rustc_hash::FxHashSet;

use crate::read::unset_fields;
use crate::schema::{Required, RequiredFields};

/// A finding for each of these fields that has no value, in the record and in those that it leads to.
pub(crate) fn unset(record: Record<'_>, fields: RequiredFields, code: Code) -> Vec<Finding> {
    let (mut findings, mut seen) = (Vec::new(), FxHashSet::default());
    let mut pending = vec![(record, fields)];
    while let Some((record, fields)) = pending.pop() {
        if record.is_broken() || !seen.insert((record, fields.as_ptr())) {
            continue;
        }
        let names = Vec::from_iter(fields.iter().filter(|it| !it.is_optional).map(|it| it.field));
        findings.extend(unset_fields(record, &names, code));
        for &Required { field, within, .. } in fields.iter().filter(|it| !it.within.is_empty()) {
            let values = match record.value(field) {
                Some(Value::List(list)) => Vec::from_iter(list.iter()),
                value => Vec::from_iter(value),
            };
            pending.extend(values.into_iter().filter_map(Value::as_record).map(|it| (it, *within)));
        }
    }
    findings
}

#[cfg(test)]
mod tests {
    use super::RequiredFields;
    use crate::fixture::Fixture;
    use crate::inputs::InputCode;
    use crate::{required_fields, td};

    static FEATURE: RequiredFields =
        required_fields![td::SubtargetFeature: Desc, Implies => FEATURE];
    static PROCESSOR: RequiredFields =
        required_fields![td::Processor: Name, [SchedModel] => FEATURE, Features => FEATURE];

    #[test]
    fn follows_lists_and_cycles() {
        let fixture = Fixture::new(
            r#"class F<list<F> implies> { string Desc; list<F> Implies = implies; }
            def A : F<[!cast<F>("A")]>;
            def B : F<[A]> { let Desc = ""; }
            def Unused : F<[]>;
            def P { string Name = "p"; F SchedModel; list<F> Features = [B, A]; }"#,
        );
        let processor = fixture.evaluation.records().def("P").unwrap();
        let found = super::unset(processor, PROCESSOR, InputCode::MissingInput.into());
        let messages = Vec::from_iter(found.iter().map(|it| &it.message));
        assert_eq!(messages, ["`Desc` of `A` is not set; expected a value of type `string`"]);
    }
}
