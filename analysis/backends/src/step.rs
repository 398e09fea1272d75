//! A step of a build: a generator with its options.

use std::fmt;

use records::wording::nearest;

use crate::generator::Generator;

/// A flag that changes what a generator accepts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum StepOption {
    AsmParserNumber,
    AsmWriterNumber,
    MatchPrefix,
    IgnoreNonDecodableOperands,
    SpecializeDecodersPerBitwidth,
    SuppressPerHwModeDuplicates,
    SdNodeNamespace,
    WarnOnSkippedNodes,
    IntrinsicPrefix,
    Combiners,
    CombinerStopsAfterParsing,
    ExtendedLowLevelTypes,
    Dialect,
    DirectivesDialect,
    TypeDefsDialect,
    AttrDefsDialect,
    BindDialect,
    BytecodeDialect,
    FormatErrorIsFatal,
    OnDeprecated,
    OpIncludeRegex,
    OpExcludeRegex,
    ClangComponent,
    AllowUnusedArguments,
}

impl StepOption {
    pub(crate) fn name(self) -> &'static str {
        match self {
            StepOption::AsmParserNumber => "asmparsernum",
            StepOption::AsmWriterNumber => "asmwriternum",
            StepOption::MatchPrefix => "match-prefix",
            StepOption::IgnoreNonDecodableOperands => "ignore-non-decodable-operands",
            StepOption::SpecializeDecodersPerBitwidth => "specialize-decoders-per-bitwidth",
            StepOption::SuppressPerHwModeDuplicates => "suppress-per-hwmode-duplicates",
            StepOption::SdNodeNamespace => "sdnode-namespace",
            StepOption::WarnOnSkippedNodes => "warn-on-skipped-nodes",
            StepOption::IntrinsicPrefix => "intrinsic-prefix",
            StepOption::Combiners => "combiners",
            StepOption::CombinerStopsAfterParsing => "gicombiner-stop-after-parse",
            StepOption::ExtendedLowLevelTypes => "gisel-extended-llt",
            StepOption::Dialect => "dialect",
            StepOption::DirectivesDialect => "directives-dialect",
            StepOption::TypeDefsDialect => "typedefs-dialect",
            StepOption::AttrDefsDialect => "attrdefs-dialect",
            StepOption::BindDialect => "bind-dialect",
            StepOption::BytecodeDialect => "bytecode-dialect",
            StepOption::FormatErrorIsFatal => "asmformat-error-is-fatal",
            StepOption::OnDeprecated => "on-deprecated",
            StepOption::OpIncludeRegex => "op-include-regex",
            StepOption::OpExcludeRegex => "op-exclude-regex",
            StepOption::ClangComponent => "clang-component",
            StepOption::AllowUnusedArguments => "no-warn-on-unused-template-args",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Step {
    /// Such as `gen-asm-writer`. It may be a generator whose rules we do not know.
    name: String,
    generator: Option<Generator>,
    /// As they were written.
    options: Vec<String>,
}

impl Step {
    /// The known generator that an unknown one is nearly spelt as.
    pub fn likely_meant(&self) -> Option<&'static str> {
        let known = Generator::ALL.iter().map(|it| it.name());
        let is_unknown = known.clone().all(|it| it != self.name);
        nearest(&self.name, known).first().copied().filter(|_| is_unknown)
    }

    /// From a command line without its paths and macros. The generator is the first `-gen-…` flag,
    /// or else the first argument, and needs no dash. `None` if there are no arguments.
    pub fn parse(arguments: &[&str]) -> Option<Step> {
        let is_generator = |it: &&str| it.trim_start_matches('-').starts_with("gen-");
        let position = arguments.iter().position(is_generator).unwrap_or(0);
        let name = arguments.get(position)?.trim_start_matches('-').to_owned();
        let options = [&arguments[..position], &arguments[position + 1..]].concat();
        let generator = Generator::ALL.iter().copied().find(|it| it.name() == name);
        let step =
            Step { name, generator, options: options.into_iter().map(String::from).collect() };
        // MLIR has a `-gen-directive-decl` of its own, which needs this option and accepts more.
        let is_namesake = step.option(StepOption::DirectivesDialect).is_some();
        Some(Step { generator: generator.filter(|_| !is_namesake), ..step })
    }

    /// `None` if we know none of its rules.
    pub fn generator(&self) -> Option<Generator> {
        self.generator
    }

    /// Whether it turns off TableGen's warning of unused template arguments.
    pub fn allows_unused_arguments(&self) -> bool {
        self.has_flag(StepOption::AllowUnusedArguments)
    }

    /// The generator's flag, without the dash.
    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    /// The words in its options' values, which commas may separate.
    pub(crate) fn values(&self) -> impl Iterator<Item = &str> {
        let values = self.options.iter().filter_map(|it| it.rsplit('=').next());
        values.flat_map(|value| value.split([',', '"']))
    }

    pub(crate) fn runs(&self, generator: Generator) -> bool {
        self.generator == Some(generator)
    }

    pub(crate) fn writes_documentation(&self) -> bool {
        self.name.ends_with("-doc") || self.name.ends_with("-docs")
    }

    pub(crate) fn has_flag(&self, option: StepOption) -> bool {
        self.option(option).is_some_and(|it| it != "0" && !it.eq_ignore_ascii_case("false"))
    }

    /// Of a flag that is on by default.
    pub(crate) fn turns_off(&self, option: StepOption) -> bool {
        self.text(option).is_some() && !self.has_flag(option)
    }

    /// The value of a numeric option, which is 0 by default.
    pub(crate) fn number(&self, option: StepOption) -> usize {
        self.option(option).and_then(|value| value.parse().ok()).unwrap_or(0)
    }

    /// The value of a textual option. An empty one counts as absent.
    pub(crate) fn text(&self, option: StepOption) -> Option<&str> {
        self.option(option).filter(|value| !value.is_empty())
    }

    /// The items of an option that may hold commas, and may be repeated.
    pub(crate) fn list(&self, option: StepOption) -> impl Iterator<Item = &str> {
        self.values_of(option).flat_map(|value| value.split(',')).filter(|item| !item.is_empty())
    }

    fn option(&self, option: StepOption) -> Option<&str> {
        self.values_of(option).next()
    }

    /// The value of each `-name=value` or `-name value`. It is empty for a plain `-name`.
    fn values_of(&self, option: StepOption) -> impl Iterator<Item = &str> {
        self.options.iter().enumerate().filter_map(move |(index, flag)| {
            let rest =
                flag.strip_prefix('-')?.trim_start_matches('-').strip_prefix(option.name())?;
            let next = self.options.get(index + 1).filter(|next| !next.starts_with('-'));
            let value = if rest.is_empty() {
                next.map_or("", String::as_str)
            } else {
                rest.strip_prefix('=')?
            };
            Some(value.trim_matches('"'))
        })
    }
}

impl From<Generator> for Step {
    fn from(generator: Generator) -> Step {
        Step { name: generator.name().to_owned(), generator: Some(generator), options: Vec::new() }
    }
}

/// As `check --backend` takes it.
impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)?;
        self.options.iter().try_for_each(|option| write!(f, " {option}"))
    }
}
