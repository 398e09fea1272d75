//! Lists and links in Markdown.

use std::fmt::{Display, Write};
use std::path::Path;

use records::store::{RecordId, Site};
use records::wording::count;

use super::spelling::spelling;
use crate::render::{Excerpt, Row, code_block, code_span, escaped, excerpt, link, one_line, prose};
use crate::semantics::{RootView, Share, Tally};

/// The URI by which the client knows a file.
pub(super) type Uris<'a> = dyn Fn(&Path) -> Option<String> + Sync + 'a;

const MAX_ROWS: usize = 12;
const MAX_SHARES: usize = 8;
const MAX_LABEL_LENGTH: usize = 80;
const MAX_ITEM_LENGTH: usize = 300;

pub(super) struct Renderer<'a> {
    pub(super) view: &'a RootView<'a>,
    pub(super) uris: &'a Uris<'a>,
}

impl Renderer<'_> {
    /// `File.td:12`
    pub(super) fn link(&self, site: Site) -> String {
        let (path, line, _) = self.view.position(site);
        self.linked(&format!("{}:{line}", path.file_name().unwrap_or_default().display()), site)
    }

    pub(super) fn linked(&self, text: &str, site: Site) -> String {
        let (path, line, _) = self.view.position(site);
        (self.uris)(path).map_or_else(|| escaped(text), |uri| link(text, &format!("{uri}#L{line}")))
    }

    /// A link to the statement that made it.
    pub(super) fn record(&self, record: RecordId) -> Option<String> {
        let (store, site) = (self.view.store, self.view.outermost_site(record)?);
        let label = one_line(&spelling(store, record), MAX_LABEL_LENGTH);
        Some(match store.records[record].name {
            Some(_) => self.linked(&label, site),
            None => format!("{} ({})", code_span(&label), self.link(site)),
        })
    }

    /// What `subject` is in how many records. It and the items are Markdown. `None` without items.
    pub(super) fn tally(&self, subject: &str, tally: &Tally<impl Display>) -> Option<String> {
        let &Tally { ref shares, holders, examined, total } = tally;
        if let ([only], 1) = (&shares[..], total) {
            return Some(format!("{subject} is {}", only.item));
        }
        let records = match count(total, "record") {
            all if examined < total => format!("a sample of {examined} of its {all}"),
            all if holders < total => format!("{holders} of its {all}"),
            all => format!("its {all}"),
        };
        let mut text = format!("In {records}, {subject} is:");
        let (shown, rest) = shares.split_at(shares.len().min(MAX_SHARES));
        for Share { item, example, count } in shown {
            _ = write!(text, "\n- {item} in {}", self.record(*example)?);
            text.extend((*count > 1).then(|| format!(" and {} more", count - 1)));
        }
        text.extend((!rest.is_empty()).then(|| format!("\n- and {}", count(rest.len(), "other"))));
        (!shares.is_empty()).then_some(text)
    }

    /// With its comment.
    pub(super) fn declaration(&self, name: Site) -> Option<String> {
        let Excerpt { comment, header } = excerpt(self.view, name)?;
        Some(code_block(&(comment + &header)))
    }

    pub(super) fn rows(&self, rows: &[Row]) -> String {
        let mut text = String::new();
        for row in rows.iter().take(MAX_ROWS) {
            _ = writeln!(text, "{}- {}", "  ".repeat(row.depth), self.row(row));
        }
        if rows.len() > MAX_ROWS {
            _ = write!(text, "- and {} more, which `explain` shows", rows.len() - MAX_ROWS);
        }
        text.trim_end().to_owned()
    }

    pub(super) fn row(&self, Row { code, remark, site, .. }: &Row) -> String {
        let gap = if remark.is_empty() { "" } else { " " };
        format!("{}{gap}{} ({})", code_span(code), prose(remark), self.link(*site))
    }
}

/// Labelled lines, of which those with nothing to say are left out.
#[derive(Default)]
pub(super) struct Facts(Vec<String>);

impl Facts {
    pub(super) fn add(&mut self, label: &str, markdown: impl AsRef<str>) {
        let markdown = markdown.as_ref();
        self.0.extend((!markdown.is_empty()).then(|| format!("- **{label}** {markdown}")));
    }

    pub(super) fn finish(self) -> String {
        self.0.join("\n")
    }
}

/// `` `a`, `b` and 3 more ``
pub(super) fn code_list(items: impl IntoIterator<Item: Display>, most: usize) -> String {
    let mut items = items.into_iter();
    let shown = items.by_ref().take(most).map(|it| one_line(&it.to_string(), MAX_ITEM_LENGTH));
    let shown: Vec<_> = shown.map(|it| code_span(&it)).collect();
    match items.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// Leaves out the empty ones.
pub(super) fn paragraphs(parts: impl IntoIterator<Item = String>) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n")
}
