//! The patterns of a `def` or `defm`: which rivals come first, and whether GlobalISel imports them.

use backends::llvm::Target;
use backends::llvm::patterns::{Rival, Rivals, Selection};
use backends::td;
use records::Record;
use records::store::Site;
use records::wording::count;

use super::HoverContext;
use super::renderer::{Renderer, code_list, paragraphs};
use crate::render::{code_span, prose};
use crate::semantics::imports::{ImportStatus, import_status, importing_root};
use crate::semantics::patterns::has_patterns;
use crate::semantics::records_defined_at;

const MAX_STANDINGS: usize = 3;
const MAX_RIVALS: usize = 6;
const MAX_NAMES: usize = 4;

/// `is_on_keyword` if the cursor is on `def` or `defm`, and not on the name.
pub(super) fn text(cx: &HoverContext<'_>, name: Site, is_on_keyword: bool) -> Option<String> {
    let config = cx.cursor.config();
    let (rank, is_instruction) = cx.render(|renderer| {
        let mut records = records_defined_at(renderer.view, name);
        let is_instruction = records.iter().any(|it| it.is_a(td::Instruction));
        records.retain(|&it| has_patterns(it));
        let &first = records.first()?;
        let owned = renderer.view.context(cx.cursor.db, config);
        let groups = Selection::new(&Target::new(owned.context())?)?.rivals_of(first);
        Some((rank_text(renderer, &groups, first, records.len()), is_instruction))
    })?;
    let import = importing_root(cx.cursor, name).and_then(|root| {
        let file = root.root(cx.cursor.db).path().file_name().filter(|_| root != cx.cursor.root);
        let Some(file) = file else {
            return Some(import_text(&import_status(cx.cursor, root, name)?, "**GlobalISel**"));
        };
        let heading = format!("**GlobalISel** (in {})", code_span(&file.to_string_lossy()));
        // The facts of an instruction must not wait for another root.
        Some(match is_instruction && !is_on_keyword {
            true => format!("{heading}: hover the keyword before this name."),
            false => import_text(&import_status(cx.cursor, root, name)?, &heading),
        })
    });
    Some(paragraphs([rank, import.unwrap_or_default()])).filter(|text| !text.is_empty())
}

fn rank_text(
    renderer: &Renderer<'_>,
    groups: &[Rivals],
    record: Record<'_>,
    records: usize,
) -> String {
    let mut parts = Vec::new();
    if records > 1 && !groups.is_empty() {
        let name = if record.is_anonymous() {
            String::new()
        } else {
            format!(", {}", code_span(&record.label()))
        };
        parts.push(format!("The first of its {records} patterns{name}:"));
    }
    // The types of one pattern often differ in nothing else.
    let mut standings = Vec::<(_, Vec<&str>)>::new();
    for group in groups {
        let Some(standing) = standing(renderer, group) else { continue };
        match standings.iter_mut().find(|it| it.0 == standing) {
            Some((_, types)) => types.extend(group.ty.as_deref()),
            None => standings.push((standing, Vec::from_iter(group.ty.as_deref()))),
        }
    }
    for ([place, rivals], types) in standings.iter().take(MAX_STANDINGS) {
        let of = if types.is_empty() { "" } else { " of " };
        parts.push(format!("{place}{of}{}. {rivals}", prose(&types.join(" or "))));
    }
    if standings.len() > MAX_STANDINGS {
        parts.push("`patterns --produces` shows its other nodes and types.".to_owned());
    }
    paragraphs(parts)
}

/// The pattern's place in a group, and the rivals before it.
fn standing(
    renderer: &Renderer<'_>,
    Rivals { node, total, patterns, .. }: &Rivals,
) -> Option<[String; 2]> {
    let at = patterns.iter().position(|it| it.is_wanted)?;
    let (Rival { complexity, cost, position, .. }, earlier) = (&patterns[at], &patterns[..at]);
    let node = code_span(node);
    let place = format!(
        "**Complexity** {complexity}, cost {cost}: number {position} of {total} for {node}"
    );
    let mut rivals = String::from(match earlier {
        [] => "No earlier pattern can match the same code.",
        _ => "Tried first, and may match the same code:",
    });
    rivals.extend(earlier.iter().take(MAX_RIVALS).filter_map(|it| rival_row(renderer, it)));
    if let more @ 1.. = earlier.len().saturating_sub(MAX_RIVALS) {
        rivals += &format!("\n- and {more} more, which `patterns --node` shows");
    }
    Some([place, rivals])
}

fn rival_row(renderer: &Renderer<'_>, rival: &Rival) -> Option<String> {
    let (view, Rival { complexity, predicates, .. }) = (renderer.view, rival);
    let result = match &rival.instructions[..] {
        [] => "no instruction".to_owned(),
        ids => code_list(ids.iter().map(|&id| view.records().record(id)), MAX_NAMES),
    };
    let with = if predicates.is_empty() { "" } else { ", with " };
    let predicates = code_list(predicates, MAX_NAMES);
    let link = renderer.link(view.outermost_site(rival.record)?);
    Some(format!("\n- {result}, complexity {complexity}{with}{predicates} ({link})"))
}

fn import_text(status: &ImportStatus, heading: &str) -> String {
    let &ImportStatus { imported, partly_imported, skipped, ignored, .. } = status;
    if let Some(failure) = &status.failure {
        return format!("{heading} fails the build here: {}.", prose(failure));
    }
    let total = imported + partly_imported + skipped + ignored;
    let because = prose(status.ignored_because.unwrap_or_default());
    let this = if total == 1 { "this".to_owned() } else { format!("all {total} patterns") };
    let verdict = match total {
        0 => return String::new(),
        _ if imported == total => format!("imports {this}"),
        _ if skipped == total => format!("skips {this}"),
        _ if ignored == total => format!("ignores {this}, because {because}"),
        1 => "imports this only in some of its alternatives, modes or operand orders".to_owned(),
        _ => {
            let mut text = format!("imports {imported} of {}", count(total, "pattern"));
            text.extend((partly_imported > 0).then(|| format!(", and {partly_imported} in part")));
            text.extend(
                (ignored > 0).then(|| format!(", and ignores {ignored} because {because}")),
            );
            text
        }
    };
    let mut obstacles =
        status.obstacles.iter().map(|it| prose(&format!("{}; {}.", it.cause, it.advice)));
    let Some(first) = obstacles.next() else { return format!("{heading} {verdict}.") };
    let others: String = obstacles.map(|it| format!("\n- {it}")).collect();
    let titles = Vec::from_iter(status.additions.iter().map(|it| prose(&it.title)));
    paragraphs([
        format!("{heading} {verdict}: {first}"),
        if others.is_empty() { others } else { format!("Also in the way:{others}") },
        if titles.is_empty() {
            String::new()
        } else {
            format!("A quick fix here writes {}.", titles.join(", or "))
        },
    ])
}
