//! A diff for people: plain text, and Markdown for a pull request.

use std::fmt::Write;
use std::path::{MAIN_SEPARATOR, Path};

use records::grouped;
use records::wording::count;
use rustc_hash::FxHashSet;

use super::report::{Aspect, Cause, ChangeKind, Diff, Event, Failure, Group, Line};
use super::summary::{Entry, sections};
use crate::render::{code_span, escaped, printable, prose, text_block};

const MAX_ROOTS: usize = 3;
const MAX_ERRORS: usize = 10;
const MAX_CAUSES: usize = 3;
/// Of records with a line each, and of those that are only examples.
const MAX_LINES: usize = 12;
const MAX_EXAMPLES: usize = 3;
/// Names fill up to this many bytes of a line.
const MAX_WIDTH: usize = 90;
/// A path that needs more `..` is shown whole.
const MAX_CLIMB: usize = 4;
/// GitHub refuses a comment of more than 65,536 characters.
const MAX_MARKDOWN_BYTES: usize = 60_000;

/// A part of a headline.
enum Span {
    Words(String),
    Code(String),
    /// Code that is quoted in plain text too.
    Quoted(String),
}

/// Headlines, and lines of code below them.
struct Paragraph {
    headlines: Vec<Vec<Span>>,
    details: Vec<String>,
}

/// In all of these, paths near `folder` are given relative to it.
impl Diff {
    /// Empty if there is nothing to say but [`Diff::problems`].
    pub fn plain_text(&self, folder: &Path) -> String {
        let mut text = String::new();
        for section in sections(&self.groups) {
            _ = writeln!(text, "{}\n", plain(&root_list(&section.roots, folder)));
            for Paragraph { headlines, details } in
                section.entries.iter().map(|it| paragraph(it, folder))
            {
                headlines.iter().for_each(|it| _ = writeln!(text, "  {}", plain(it)));
                details.iter().for_each(|it| _ = writeln!(text, "      {}", one_line(it)));
                text.push('\n');
            }
        }
        if self.is_complete() || self.has_changes() { text + &self.verdict() + "\n" } else { text }
    }

    pub fn markdown(&self, folder: &Path) -> String {
        let mut blocks = vec![format!("**TableGen records: {}**", escaped(&self.verdict()))];
        for (message, errors) in self.problem_list(folder) {
            blocks.push(prose(&message));
            blocks.extend((!errors.is_empty()).then(|| lines_block(&errors)));
        }
        for section in sections(&self.groups) {
            blocks.push(format!("#### {}", markdown(&root_list(&section.roots, folder))));
            for Paragraph { headlines, details } in
                section.entries.iter().map(|it| paragraph(it, folder))
            {
                let mut item = Vec::from_iter(headlines.iter().map(|it| markdown(it))).join("\\\n");
                item.extend((!details.is_empty()).then(|| format!("\n{}", lines_block(&details))));
                blocks.push(format!("- {}", item.replace('\n', "\n  ")));
            }
        }
        let (mut text, mut blocks) = (String::new(), blocks.into_iter().peekable());
        while let Some(block) = blocks.next_if(|it| text.len() + it.len() < MAX_MARKDOWN_BYTES) {
            _ = writeln!(text, "{block}\n");
        }
        if blocks.len() > 0 {
            _ = writeln!(
                text,
                "… and {} more, which `tablegen-analyzer diff` prints.",
                blocks.len()
            );
        }
        format!("{}\n", text.trim_end())
    }

    /// What could not be compared, and the changed files that no root reads.
    pub fn problems(&self, folder: &Path) -> String {
        let mut text = String::new();
        for (message, errors) in self.problem_list(folder) {
            _ = writeln!(text, "{}", one_line(&message));
            errors.iter().for_each(|it| _ = writeln!(text, "  {}", one_line(it)));
        }
        text
    }

    fn problem_list(&self, folder: &Path) -> Vec<(String, Vec<String>)> {
        let alike = grouped(&self.failures, |it| (&it.reason, &it.errors)).into_iter();
        let failures = alike.map(|((reason, errors), all): (_, Vec<&Failure>)| {
            let (first, others) =
                (&all[0].path, FxHashSet::from_iter(all.iter().map(|it| &it.path)).len() - 1);
            let others = if others == 0 { String::new() } else { format!(" (and {others} more)") };
            let message =
                format!("error: cannot compare `{}`{others}: {reason}", shown(first, folder));
            (message, abridged(errors.iter().map(|it| located(it, folder)), MAX_ERRORS))
        });
        let skipped = self.skipped.iter().map(|(path, reason)| {
            (
                format!(
                    "warning: `{}` has changed, but is not compared: {reason}",
                    shown(path, folder)
                ),
                Vec::new(),
            )
        });
        failures.chain(skipped).collect()
    }

    fn verdict(&self) -> String {
        let groups = || self.groups.iter().flat_map(|(_, groups)| groups);
        let defs = groups().filter(|it| it.event != Event::Values).flat_map(|it| &it.members);
        let defs = FxHashSet::from_iter(defs.map(|it| it.0.id)).len();
        let roots = count(self.groups.len(), "root");
        let is_slight =
            |it: &Group| matches!(it.event, Event::Values | Event::Edited(Aspect::Classes, _));
        let mut verdict = match defs {
            _ if !self.has_changes() && !self.is_complete() => return "cannot compare".to_owned(),
            _ if !self.has_changes() && self.skipped.is_empty() => "no change".to_owned(),
            _ if self.compared_roots == 0 => "no root is compared".to_owned(),
            _ if !self.has_changes() => {
                format!("no change in {}", count(self.compared_roots, "root"))
            }
            0 => format!("no def changes in {roots}; only helper values differ"),
            _ if groups().all(is_slight) => {
                format!("no field changes in {roots}; the classes of {} do", count(defs, "record"))
            }
            _ => format!("changes to {} in {roots}", count(defs, "record")),
        };
        if !self.skipped.is_empty() {
            verdict += &format!("; {} not compared", count(self.skipped.len(), "changed file"));
        }
        if self.is_complete() { verdict } else { verdict + "; other roots cannot be compared" }
    }
}

fn paragraph(Entry { groups, causes }: &Entry, folder: &Path) -> Paragraph {
    let Group { event, members, .. } = &groups[0];
    let (subject, is_single) = (&members[0].0, members.len() == 1);
    let nouns = match members.iter().all(|it| it.0.noun == subject.noun) {
        true if !is_single && subject.noun.ends_with('s') => {
            format!("{} {}es", members.len(), subject.noun)
        }
        true => count(members.len(), &subject.noun),
        false => count(members.len(), "record"),
    };
    let words = |text: String| vec![vec![Span::Words(text)]];
    let (headlines, mut details) = match event {
        Event::Root(kind) => {
            let verb = if *kind == ChangeKind::Added { "added" } else { "removed" };
            (words(format!("the root is {verb}, with {nouns}")), Vec::new())
        }
        Event::Renamed => (words(format!("{nouns} renamed")), remarks(&groups[0], MAX_LINES)),
        Event::Removed(_) => (words(format!("{nouns} removed")), listing(&groups[0], 3)),
        Event::Added(_) => (words(format!("{nouns} added")), listing(&groups[0], 3)),
        Event::Values => {
            let classes = grouped(members.iter().filter_map(|it| it.1.as_deref()), |&it| it);
            let classes =
                Vec::from_iter(classes.into_iter().map(|(class, _)| format!("{class}<…>")));
            let values = count(members.len(), "helper value");
            (words(format!("{values} added, removed or changed")), names(&classes, 1))
        }
        Event::Edited(..) => {
            let headlines = groups.iter().enumerate().map(|(index, group)| {
                let edit = edit_spans(&group.event, !is_single);
                match (index, is_single) {
                    (0, true) => {
                        [Span::Code(subject.line.text.clone()), Span::Words(": ".to_owned())]
                            .into_iter()
                            .chain(edit)
                            .collect()
                    }
                    (0, false) => {
                        edit.into_iter().chain([Span::Words(format!(" in {nouns}"))]).collect()
                    }
                    _ => [Span::Words("  and ".to_owned())].into_iter().chain(edit).collect(),
                }
            });
            (headlines.collect(), edit_details(groups, folder, causes))
        }
    };
    // The names say more of records that come or go than their lines do.
    let most = if matches!(event, Event::Edited(..)) { MAX_CAUSES } else { 1 };
    details.extend(causes.iter().take(most).map(|Cause { kind, line }| {
        let sign = kind.map_or("at", |it| if it == ChangeKind::Added { "+" } else { "-" });
        format!("{sign} {}", located(line, folder))
    }));
    details.extend((causes.len() > most).then(|| "… and other lines".to_owned()));
    Paragraph { headlines, details }
}

fn edit_spans(event: &Event, is_quoted: bool) -> Vec<Span> {
    let Event::Edited(aspect, edit) = event else { return Vec::new() };
    let name = match aspect {
        Aspect::Order if edit.is_some() => None,
        Aspect::Field(name) if is_quoted => Some(Span::Quoted(name.clone())),
        Aspect::Field(name) => Some(Span::Code(name.clone())),
        _ => Some(Span::Words(aspect.name().to_owned())),
    };
    let gap = name.as_ref().map(|_| Span::Words(" ".to_owned()));
    let varies =
        if aspect.is_classes() { "change in several ways" } else { "changes in several ways" };
    name.into_iter()
        .chain(gap)
        .chain([edit.clone().map_or(Span::Words(varies.to_owned()), Span::Code)])
        .collect()
}

fn edit_details(groups: &[Group], folder: &Path, causes: &[Cause]) -> Vec<String> {
    if let [(subject, _)] = &groups[0].members[..] {
        let [Some(old), Some(new)] = &subject.forms else { return Vec::new() };
        let forms = if old == new {
            vec![new.clone()]
        } else {
            vec![format!("was {old}"), format!("now {new}")]
        };
        let Line { path, number, .. } = &subject.line;
        let is_shown = causes.iter().any(|it| (&it.line.path, it.line.number) == (path, *number));
        return forms
            .into_iter()
            .chain((!is_shown).then(|| format!("at {}:{number}", shown(path, folder))))
            .collect();
    }
    let varied =
        Vec::from_iter(groups.iter().filter(|it| matches!(it.event, Event::Edited(_, None))));
    match varied[..] {
        [] => listing(&groups[0], 1),
        [only] => remarks(only, MAX_EXAMPLES),
        _ => varied.iter().filter_map(|it| first_example(it)).collect(),
    }
}

fn first_example(group: &Group) -> Option<String> {
    let Event::Edited(aspect, _) = &group.event else { return None };
    Some(format!("{} of {}", aspect.name(), group.members[0].1.as_ref()?))
}

/// The records of a group, of which those with names fill at most `rows`.
fn listing(group: &Group, rows: usize) -> Vec<String> {
    let subjects = group.members.iter().map(|it| &it.0);
    let (nameless, named): (Vec<_>, Vec<_>) =
        subjects.partition(|it| it.forms.iter().any(Option::is_some));
    let forms = nameless
        .iter()
        .map(|it| it.forms.iter().flatten().next_back().cloned().unwrap_or_default());
    let most = if rows > 1 && nameless.len() <= MAX_LINES { MAX_LINES } else { MAX_EXAMPLES };
    let named = Vec::from_iter(named.iter().map(|it| it.line.text.clone()));
    [names(&named, rows), abridged(forms, most)].concat()
}

fn names(names: &[String], most_rows: usize) -> Vec<String> {
    let mut rows = Vec::<String>::new();
    for (index, name) in names.iter().enumerate() {
        let is_last = rows.len() == most_rows;
        match rows.last_mut() {
            Some(row) if row.len() + name.len() < MAX_WIDTH => row.extend([", ", name]),
            Some(row) if is_last => {
                _ = write!(row, " and {} more", names.len() - index);
                break;
            }
            _ => rows.push(name.clone()),
        }
    }
    rows
}

fn remarks(group: &Group, most: usize) -> Vec<String> {
    abridged(group.members.iter().map(|it| it.1.clone().unwrap_or_default()), most)
}

fn abridged(lines: impl ExactSizeIterator<Item = String>, most: usize) -> Vec<String> {
    let rest = lines.len().saturating_sub(most);
    lines.take(most).chain((rest > 0).then(|| format!("… and {rest} more"))).collect()
}

fn root_list(roots: &[&Path], folder: &Path) -> Vec<Span> {
    let mut names = Vec::from_iter(roots.iter().map(|it| shown(it, folder)));
    // The nearest first.
    names.sort_by_key(|it| it.matches(MAIN_SEPARATOR).count());
    let names = names.into_iter().take(MAX_ROOTS).map(Span::Code);
    let mut spans = Vec::from_iter(names.flat_map(|it| [Span::Words(", ".to_owned()), it]).skip(1));
    let rest = roots.len().saturating_sub(MAX_ROOTS);
    spans.extend((rest > 0).then(|| Span::Words(format!(" and {}", count(rest, "more root")))));
    spans
}

fn located(Line { path, number, text }: &Line, folder: &Path) -> String {
    format!("{}:{number}: {text}", shown(path, folder))
}

fn shown(path: &Path, folder: &Path) -> String {
    let mut above =
        folder.ancestors().filter(|it| it.parent().is_some()).take(MAX_CLIMB + 1).enumerate();
    let near = above.find_map(|(steps, it)| Some((steps, path.strip_prefix(it).ok()?)));
    let (steps, rest) = near.unwrap_or((0, path));
    let rest = if path == folder { Path::new(".") } else { rest };
    format!("{}{}", format!("..{MAIN_SEPARATOR}").repeat(steps), rest.display())
}

fn one_line(text: &str) -> String {
    printable(text).replace('\n', "\\n")
}

fn lines_block(lines: &[String]) -> String {
    text_block(&Vec::from_iter(lines.iter().map(|it| one_line(it))).join("\n"))
}

fn plain(spans: &[Span]) -> String {
    let span = |span: &Span| match span {
        Span::Words(text) | Span::Code(text) => one_line(text),
        Span::Quoted(code) => format!("`{}`", one_line(code)),
    };
    spans.iter().map(span).collect()
}

fn markdown(spans: &[Span]) -> String {
    let span = |span: &Span| match span {
        Span::Words(text) => escaped(text),
        Span::Code(code) | Span::Quoted(code) => code_span(code),
    };
    spans.iter().map(span).collect()
}
