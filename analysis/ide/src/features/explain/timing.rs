//! How long an instruction takes on one processor, and the records that decide it.

use std::path::Path;

use backends::llvm::Target;
use backends::llvm::scheduling::{
    Case, ProcessorModel, Resolution, Resolver, Timing, Timings, Usage,
};
use backends::schema::llvm::aarch64::ProcessorAlias;
use backends::td::{self, ProcReadAdvance, SchedVar};
use project::{Root, RootId};
use records::wording::abridged_list;
use records::{Record, Records};
use rustc_hash::FxHashSet;

use super::Explanation;
use super::table::{MAX_ROWS, Table};
use super::unknown::{UnknownName, no_record, no_target, spelling_hint};
use crate::render::timing::{self, amount};
use crate::render::{Row, label};
use crate::semantics::RootView;
use crate::{Analysis, Cancellable, queries};

impl Analysis {
    /// `cpu` is a name that `-mcpu` takes. Paths under `base` are given relative to it.
    pub fn explain_timing(
        &self,
        root: &Root,
        name: &str,
        cpu: &str,
        base: &Path,
    ) -> Cancellable<Result<Explanation, UnknownName>> {
        self.run(|db| {
            let id = RootId::new(db, root.clone());
            let config = queries::config(db, id);
            RootView::read(db, id, |view| {
                let owned = view.context(db, config);
                let target = Target::new(owned.context()).ok_or_else(|| no_target(root))?;
                explain(view, &target, name, cpu, base)
            })
        })
    }
}

/// The processor that `-mcpu` knows by this name, and its model.
pub(crate) fn find_cpu<'w>(
    records: Records<'w>,
    cpu: &str,
) -> Result<(Record<'w>, ProcessorModel<'w>), UnknownName> {
    let aliases = records.derived_unordered(ProcessorAlias);
    let alias = aliases.iter().find(|it| it.get(ProcessorAlias::Name) == Some(cpu));
    let cpu = alias.and_then(|it| it.get(ProcessorAlias::Alias)).unwrap_or(cpu);
    let mut known = Vec::from_iter(aliases.iter().filter_map(|it| it.get(ProcessorAlias::Name)));
    for model in ProcessorModel::all(records) {
        let is_meant = |it: &Record<'w>| it.get(td::Processor::Name) == Some(cpu);
        if let Some(processor) = model.processors.iter().copied().find(is_meant) {
            return Ok((processor, model));
        }
        known.extend(model.cpus());
    }
    known.sort_unstable();
    let longer = Vec::from_iter(known.iter().copied().filter(|it| it.contains(cpu)));
    let hint = match spelling_hint(cpu, known.clone()) {
        _ if !longer.is_empty() => format!("; names that contain it: {}", abridged_list(longer)),
        hint if hint.is_empty() && !known.is_empty() => {
            format!("; the target has {}", abridged_list(known))
        }
        hint => hint,
    };
    Err(UnknownName(format!("there is no CPU `{cpu}`{hint}")))
}

fn explain<'w>(
    view: &RootView<'w>,
    target: &Target<'w>,
    name: &str,
    cpu: &str,
    base: &Path,
) -> Result<Explanation, UnknownName> {
    let instruction = target.records.def(name).ok_or_else(|| no_record(view.evaluation, name))?;
    if !instruction.is_a(td::Instruction) {
        return Err(UnknownName(format!("`{name}` is not an instruction, so it has no timing")));
    }
    let (processor, model) = find_cpu(target.records, cpu)?;
    let timings = Timings::of_one(target, instruction);
    let timing = timings.get(&model, instruction);

    let (rows, seen) = Default::default();
    let mut trail = Trail { view, resolver: &timings.resolver, model: model.record, rows, seen };
    trail.add(0, cpu, format!("has the model `{}`", label(model.record)), processor);
    trail.timing(instruction, &timing);

    let title = format!("{name} on {cpu}");
    let summary = timing::lines(&timing).join("\n  ");
    let table = Table::new(view, "Decided by", &trail.rows);
    Ok(Explanation::new(&title, &format!("{title}\n  {summary}\n"), vec![table], base))
}

/// The way from an instruction to the descriptions of its reads and writes.
struct Trail<'a, 'w> {
    view: &'a RootView<'w>,
    resolver: &'a Resolver<'w>,
    model: Record<'w>,
    rows: Vec<Row>,
    /// Those that stand for others, which are followed only once.
    seen: FxHashSet<Record<'w>>,
}

impl<'w> Trail<'_, 'w> {
    fn timing(&mut self, instruction: Record<'w>, timing: &Timing<'w>) {
        if let Some(predicate) = timing.excluded_by {
            let remark = format!("has `{}`", label(predicate));
            self.add(0, "UnsupportedFeatures", remark, self.model);
        }
        let class = instruction.get(td::Instruction::Itinerary).map(label).unwrap_or_default();
        if let Usage::Itinerary(entry) = timing.usage {
            let list = self.model.get(td::SchedMachineModel::Itineraries).unwrap_or(self.model);
            let entry = self.as_written_in(list, entry);
            return self.add(0, "InstrItinData", format!("wins, for `{class}`"), entry);
        }
        match timing.overridden_by {
            Some(it) if it.is_a(td::InstRW) => self.add(0, "InstRW", "wins".to_owned(), it),
            Some(it) => self.add(0, "ItinRW", format!("wins, for `{class}`"), it),
            None if timing.accesses.is_empty() => {
                self.add(0, "SchedRW", "is empty, and nothing replaces it".to_owned(), instruction);
            }
            None => self.add(0, "SchedRW", "wins".to_owned(), instruction),
        }
        self.accesses(1, timing.accesses.iter().copied());
        if let Some((by_name, accesses)) = &timing.fallback {
            let (code, holder) = by_name.map_or(("SchedRW", instruction), |it| ("InstRW", it));
            self.add(0, code, "decides if no predicate above holds".to_owned(), holder);
            self.accesses(1, accesses.iter().copied());
        }
    }

    fn accesses(&mut self, depth: usize, accesses: impl IntoIterator<Item = Record<'w>>) {
        for access in accesses {
            // One more than is shown makes the table say that it is cut.
            if self.rows.len() <= MAX_ROWS {
                self.access(depth, access);
            }
        }
    }

    fn access(&mut self, depth: usize, access: Record<'w>) {
        let name = &label(access);
        match self.resolver.resolve(self.model, access) {
            Resolution::Described(it) => self.add(depth, name, description_text(it), it),
            Resolution::Undescribed if access.given_name() == "ReadDefault" => {}
            Resolution::Undescribed => self.add(depth, name, "not described".to_owned(), access),
            _ if !self.seen.insert(access) => self.add(depth, name, "as above".to_owned(), access),
            Resolution::Alias { alias, target } => {
                self.add(depth, name, "has a `SchedAlias`".to_owned(), alias);
                self.accesses(depth + 1, [target]);
            }
            Resolution::Sequence { steps, repeat } => {
                let times = if repeat == 1 { String::new() } else { format!(", {repeat} times") };
                self.add(depth, name, format!("is a sequence{times}"), access);
                self.accesses(depth + 1, steps);
            }
            Resolution::Variant(alternatives) => {
                self.add(depth, name, "is a variant".to_owned(), access);
                for alternative in alternatives {
                    let condition = Resolver::condition(alternative).map(timing::predicate);
                    let code = condition.map_or("otherwise".to_owned(), |it| format!("if {it}"));
                    self.add(
                        depth + 1,
                        &code,
                        String::new(),
                        self.as_written_in(access, alternative),
                    );
                    self.accesses(depth + 2, alternative.records(SchedVar::Selected));
                }
            }
        }
    }

    /// Equal `Class<…>` values are one record, placed at the first of them, which may be in another
    /// model. Then the holder's line is the closest.
    fn as_written_in(&self, holder: Record<'w>, part: Record<'w>) -> Record<'w> {
        let item = |it: Record<'w>| self.view.outermost_site(it.id()).map(|site| site.item);
        if part.is_anonymous() && item(part) != item(holder) { holder } else { part }
    }

    fn add(&mut self, depth: usize, code: &str, remark: String, record: Record<'w>) {
        let site = self.view.outermost_site(record.id());
        self.rows.extend(site.map(|site| Row { depth, remark, ..Row::new(code, site) }));
    }
}

fn description_text(description: Record<'_>) -> String {
    if description.is_a(td::ProcWriteResources) {
        return timing::case(&Case::of(description));
    }
    match description.get(ProcReadAdvance::Cycles).unwrap_or(0) {
        _ if description.get(ProcReadAdvance::Unsupported) == Some(true) => {
            "not supported".to_owned()
        }
        cycles => {
            let writes =
                Vec::from_iter(description.records(ProcReadAdvance::ValidWrites).map(label));
            let after = if writes.is_empty() { "" } else { " after " };
            format!("advance of {}{after}{}", amount(cycles, "cycle"), abridged_list(writes))
        }
    }
}
