//! Which definitions the build's steps take up. A root also sees those of the dialects that it
//! includes, which other roots generate.

use records::{ClassName, Finding, Record, Severity};
use regex::Regex;

use crate::Generator::{self, *};
use crate::mlir::full_name;
use crate::schema::mlir::llvm_ops::{LLVM_IntrOpBase, LLVM_OpBase};
use crate::schema::mlir::spirv::SPIRV_Op;
use crate::schema::mlir::tosa::Tosa_Op;
use crate::{Config, Step, StepOption, ods};

/// How far the steps go with a definition.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Treatment {
    Ignored,
    /// Its structure must be sound, though no C++ is written for it.
    Read,
    Generated,
}

/// Types or attributes, with the generators of their C++.
pub(super) struct Definitions {
    pub(super) class: ClassName<'static>,
    pub(super) generators: &'static [Generator],
    /// It names the dialect to generate.
    pub(super) option: StepOption,
    documenter: Generator,
}

pub(super) const DEFINITIONS: [Definitions; 2] = [
    Definitions {
        class: ods::TypeDef,
        generators: &[TypeDefDecls, TypeDefDefs],
        option: StepOption::TypeDefsDialect,
        documenter: TypeDefDoc,
    },
    Definitions {
        class: ods::AttrDef,
        generators: &[AttrDefDecls, AttrDefDefs],
        option: StepOption::AttrDefsDialect,
        documenter: AttrDefDoc,
    },
];

/// The generators that read every op of one class.
const READERS: [(ClassName<'_>, &[Generator]); 4] = [
    (LLVM_OpBase, &[OpToLlvmIr, OpFromLlvmIr]),
    (LLVM_IntrOpBase, &[IntrinsicFromLlvmIr, ConvertibleIntrinsics]),
    (SPIRV_Op, &[SpirvSerialization, SpirvAvailImpls]),
    (Tosa_Op, &[TosaAvailImpls]),
];

pub(super) struct Selection<'w> {
    config: &'w Config,
    generated_ops: Vec<OpFilter>,
    read_ops: Vec<OpFilter>,
}

impl<'w> Selection<'w> {
    pub(super) fn new(config: &'w Config) -> Selection<'w> {
        let filters = |generators| config.steps_of(generators).map(OpFilter::of).collect();
        Selection {
            config,
            generated_ops: filters(&[OpDecls, OpDefs]),
            read_ops: filters(&[OpDoc, DialectDoc, PythonOpBindings]),
        }
    }

    /// Of an operation, a type or an attribute.
    pub(super) fn treatment(&self, record: Record<'_>) -> Treatment {
        let config = self.config;
        let (is_generated, is_read) = match DEFINITIONS.iter().find(|it| record.is_a(it.class)) {
            Some(kind) => {
                let dialect = record.get(ods::TypeDef::dialect);
                (
                    config
                        .steps_of(kind.generators)
                        .any(|step| selects(step, kind.option, dialect)),
                    config.runs_any(kind.generators)
                        || config.runs_any(&[kind.documenter, DialectDoc]),
                )
            }
            None => {
                let passes = |filters: &[OpFilter]| filters.iter().any(|it| it.passes(record));
                let has_reader = (READERS.iter())
                    .any(|&(class, readers)| config.runs_any(readers) && record.is_a(class));
                (passes(&self.generated_ops), has_reader || passes(&self.read_ops))
            }
        };
        match (is_generated, is_read) {
            (true, _) => Treatment::Generated,
            (false, true) => Treatment::Read,
            (false, false) => Treatment::Ignored,
        }
    }

    pub(super) fn generates(&self, record: Record<'_>) -> bool {
        self.treatment(record) == Treatment::Generated
    }

    pub(super) fn generates_dialect(&self, dialect: Record<'_>) -> bool {
        let mut steps = self.config.steps_of(&[DialectDecls, DialectDefs]);
        steps.any(|step| selects(step, StepOption::Dialect, Some(dialect)))
    }

    /// An error in a format is a warning if each step that reads formats is told to go on.
    pub(super) fn judge_format(&self, finding: Finding) -> Finding {
        let readers = [OpDecls, OpDefs, TypeDefDecls, TypeDefDefs, AttrDefDecls, AttrDefDefs];
        let goes_on = |step: &Step| step.turns_off(StepOption::FormatErrorIsFatal);
        if !self.config.steps_of(&readers).all(goes_on) {
            return finding;
        }
        Finding { code: finding.code.with_severity(Severity::Warning), ..finding }
    }

    /// The step that shows the op on its dialect's page.
    pub(super) fn dialect_documenter(&self, op: Record<'_>) -> Option<&'w Step> {
        self.config.steps_of(&[DialectDoc]).find(|step| {
            selects(step, StepOption::Dialect, op.get(ods::Op::opDialect))
                && OpFilter::of(step).passes(op)
        })
    }

    pub(super) fn binds_to_python(&self, op: Record<'_>) -> bool {
        let mut steps = self.config.steps_of(&[PythonOpBindings]);
        steps.any(|step| selects(step, StepOption::BindDialect, op.get(ods::Op::opDialect)))
    }
}

/// A step that names no dialect takes any. A dialect without a name is taken, so as to be reported.
pub(super) fn selects(step: &Step, option: StepOption, dialect: Option<Record<'_>>) -> bool {
    let name = dialect.and_then(|dialect| dialect.get(ods::Dialect::name));
    step.text(option).zip(name).is_none_or(|(wanted, name)| wanted == name)
}

/// `-op-include-regex` and `-op-exclude-regex`, which look for a match in an op's full name.
struct OpFilter {
    include: Option<Regex>,
    exclude: Option<Regex>,
}

impl OpFilter {
    fn of(step: &Step) -> OpFilter {
        let regex = |option| Regex::new(step.text(option)?).ok();
        OpFilter {
            include: regex(StepOption::OpIncludeRegex),
            exclude: regex(StepOption::OpExcludeRegex),
        }
    }

    fn passes(&self, op: Record<'_>) -> bool {
        let matches = |regex: &Option<Regex>| Some(regex.as_ref()?.is_match(&full_name(op)?));
        matches(&self.include) != Some(false) && matches(&self.exclude) != Some(true)
    }
}
