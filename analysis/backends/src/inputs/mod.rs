//! A step that finds nothing to generate from, as when a root lacks its first `include`.

use records::{Code, Records};

use crate::generator::Input;
use crate::rule::StepRule;
use crate::{Config, Step};

records::codes! {
    InputCode in Generators {
        MissingInput = "missing-generator-input",
    }
}

pub(crate) static RULES: &[StepRule] =
    &[StepRule::steps(missing_input).reports(&[&InputCode::MissingInput])];

fn missing_input(records: Records<'_>, config: &Config) -> Option<(Code, String)> {
    let lacking = |step: &Step| step.generator()?.input().filter(|it| !it.is_in(records));
    let steps = config.steps().iter().filter(|step| !config.is_doubtful(step));
    let steps = steps.filter_map(|step| Some((step, lacking(step)?)));
    let (step, input) = steps.min_by_key(|(step, _)| step.writes_documentation())?;
    let need = match input {
        Input::Def(class) if records.class(class).is_some() => format!("a `def` of `{class}`"),
        Input::Def(class) | Input::Class(class) => {
            format!("the class `{class}`; include the file that defines it")
        }
    };
    let message = format!("the build runs `-{step}` on this file, which needs {need}");
    records.is_complete().then(|| (config.code_for(step, InputCode::MissingInput), message))
}

#[cfg(test)]
mod tests {
    use records::Severity;

    use crate::fixture::Fixture;
    use crate::{BuildFacts, Config, Generator};

    fn message(steps: &[Generator], text: &str) -> Option<String> {
        let fixture = Fixture::new(text);
        let records = fixture.evaluation.records();
        let steps = steps.iter().map(|&it| it.into()).collect();
        let config = Config::new(records, &BuildFacts { steps, ..BuildFacts::default() });
        super::missing_input(records, &config).map(|(_, message)| message)
    }

    #[test]
    fn target_without_its_record() {
        let found = message(&[Generator::InstrInfo], "include \"prelude.td\"").unwrap();
        assert!(found.ends_with("which needs a `def` of `Target`"), "{found}");
        assert_eq!(message(&[Generator::InstrInfo], "include \"tiny.td\""), None);
    }

    #[test]
    fn documentation_is_optional() {
        let fixture = Fixture::new("class A;");
        let severity = |generator: Generator| {
            let (steps, records) = (vec![generator.into()], fixture.evaluation.records());
            let build = BuildFacts { steps, documents_on_request: true, ..BuildFacts::default() };
            super::missing_input(records, &Config::new(records, &build)).unwrap().0.severity()
        };
        assert_eq!(severity(Generator::OpDoc), Severity::Warning);
        assert_eq!(severity(Generator::OpDecls), Severity::Error);
    }

    #[test]
    fn silent_for_a_doubtful_step() {
        let fixture = Fixture::new("class A;");
        let (steps, records) = (vec![Generator::OpDecls.into()], fixture.evaluation.records());
        let build = BuildFacts { doubtful_steps: steps.clone(), steps, ..BuildFacts::default() };
        assert!(super::missing_input(records, &Config::new(records, &build)).is_none());
    }

    #[test]
    fn silent_without_a_step_or_after_an_error() {
        assert_eq!(message(&[], "class A;"), None);
        assert_eq!(message(&[Generator::InstrInfo], "include \"prelude.td\" def T : Targt;"), None);
    }
}
