//! The formatter's edits as a unified diff, which `git apply` and `patch -p1` take.
//!
//! The edits say which lines change, so no texts are compared.

use std::ops::Range;
use std::path::Path;

use format::Edit;
use ide::TextSize;

use super::terminal;

const CONTEXT_LINES: usize = 3;

/// Adjacent lines of the old text, and what takes their place.
struct Change {
    lines: Range<usize>,
    new: Vec<u8>,
}

pub(super) fn unified(name: &Path, old: &[u8], edits: &[Edit]) -> Vec<u8> {
    let lines = Vec::from_iter(lines_of(old));
    let name = terminal::line(&name.to_string_lossy());
    let name = name.trim_start_matches('/');
    // The tab tells `patch` where a name with spaces ends.
    let end = if name.contains(' ') { "\t" } else { "" };
    let mut patch = format!("--- a/{name}{end}\n+++ b/{name}{end}\n").into_bytes();
    let (changes, mut growth) = (changes(old, &lines, edits), 0);
    for hunk in changes.chunk_by(|a, b| b.lines.start - a.lines.end <= 2 * CONTEXT_LINES) {
        let start = hunk[0].lines.start.saturating_sub(CONTEXT_LINES);
        let end = lines.len().min(hunk[hunk.len() - 1].lines.end + CONTEXT_LINES);
        let (mut body, mut next) = (Vec::new(), start);
        for change in hunk {
            body.extend(lines[next..change.lines.start].iter().map(|&it| (b' ', it)));
            body.extend(lines[change.lines.clone()].iter().map(|&it| (b'-', it)));
            body.extend(lines_of(&change.new).map(|it| (b'+', it)));
            next = change.lines.end;
        }
        body.extend(lines[next..end].iter().map(|&it| (b' ', it)));
        let (before, after) = (end - start, body.iter().filter(|it| it.0 != b'-').count());
        let new_start = start.saturating_add_signed(growth) + usize::from(after > 0);
        patch.extend(format!("@@ -{},{before} +{new_start},{after} @@\n", start + 1).bytes());
        growth += after as isize - before as isize;
        for (sign, line) in body {
            patch.push(sign);
            patch.extend(line);
            if !line.ends_with(b"\n") {
                patch.extend(b"\n\\ No newline at end of file\n");
            }
        }
    }
    patch
}

fn lines_of(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split_inclusive(|&byte| byte == b'\n')
}

fn changes(old: &[u8], lines: &[&[u8]], edits: &[Edit]) -> Vec<Change> {
    let mut starts = vec![0];
    for line in lines {
        starts.push(starts[starts.len() - 1] + line.len());
    }
    let line_of = |edit: &Edit| {
        starts[..lines.len()].partition_point(|&it| it <= edit.range.start().into()) - 1
    };
    let change = |edits: &[Edit]| {
        let lines = line_of(&edits[0])..line_of(&edits[edits.len() - 1]) + 1;
        let bytes = starts[lines.start]..starts[lines.end];
        let start = TextSize::new(bytes.start as u32);
        let moved = edits.iter().map(|it| Edit { range: it.range - start, text: it.text.clone() });
        Change { lines, new: format::apply(&old[bytes], &Vec::from_iter(moved)) }
    };
    edits.chunk_by(|a, b| line_of(b) <= line_of(a) + 1).map(change).collect()
}
