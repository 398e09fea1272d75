//! `(sequence "R%u", first, last, stride)`: the records with numbered names.

use records::{Dag, Finding, Place, Value};

use super::{SetDomain, Sets, without_repeats};
use crate::llvm::registers::RegisterCode;
use crate::{Checked, ReadError};

const BOUNDS: std::ops::Range<i64> = 0..1 << 30;

impl<'w, D: SetDomain<'w>> Sets<'w, D> {
    pub(super) fn sequence(&mut self, dag: Dag<'w>, place: &Place) -> Checked<Vec<D::Member>> {
        let sequence = Sequence::read(dag, place)?;
        let mut members = Vec::new();
        for number in sequence.numbers() {
            let name = sequence.format.name(number);
            match self.records.def(&name) {
                Some(record) => members.extend(self.members_of(record)?),
                None if self.records.is_complete() => {
                    return Err(self.unknown_member(&sequence, number, place).into());
                }
                None => return Err(ReadError::Inherited),
            }
        }
        self.count(members.len(), place)?;
        Ok(without_repeats(members))
    }

    /// Points at the format if it names nothing, and otherwise at the bound that reaches too far.
    fn unknown_member(&self, sequence: &Sequence<'_>, number: i64, place: &Place) -> Finding {
        let exists = |number| self.records.def(&sequence.format.name(number)).is_some();
        let (argument, advice) = match (exists(sequence.first), exists(sequence.last)) {
            (true, false) => (2, "; the last number is included"),
            (false, true) => (1, ""),
            _ => (0, ""),
        };
        let name = sequence.format.name(number);
        let message = format!("this sequence includes `{name}`, which is not defined{advice}");
        Finding::new(RegisterCode::UnknownSequenceMember, place.argument(argument), message)
    }
}

struct Sequence<'w> {
    format: NameFormat<'w>,
    first: i64,
    last: i64,
    stride: i64,
}

impl<'w> Sequence<'w> {
    fn read(dag: Dag<'w>, place: &Place) -> Checked<Sequence<'w>> {
        let argument = |index| dag.argument(index).map_or(Value::Int(1), |argument| argument.value);
        let wrong = |index, what: &str, expected: &str| {
            let given = argument(index);
            let message = format!("the {what} of a sequence is {expected}, not `{given}`");
            ReadError::from(Finding::new(
                RegisterCode::SetOperatorArguments,
                place.argument(index),
                message,
            ))
        };
        let bound = |index, what| match argument(index) {
            Value::Int(bound) if BOUNDS.contains(&bound) => Ok(bound),
            _ => Err(wrong(index, what, "a number from 0 to 2^30 - 1")),
        };
        let format = argument(0).as_str().and_then(NameFormat::parse);
        Ok(Sequence {
            format: format.ok_or_else(|| wrong(0, "format", "a string such as `\"R%u\"`"))?,
            first: bound(1, "start")?,
            last: bound(2, "end")?,
            stride: match argument(3) {
                Value::Int(stride) if stride != 0 => stride,
                _ => return Err(wrong(3, "stride", "a positive number")),
            },
        })
    }

    /// Counts up or down towards `last`. A negative stride leads away from it, and so ends at once.
    fn numbers(&self) -> impl Iterator<Item = i64> {
        let length = match self.format.radix {
            _ if self.stride < 0 => i64::from(self.first == self.last),
            None => 1,
            Some(_) => (self.last - self.first).abs() + 1,
        };
        let direction = (self.last - self.first).signum();
        let distances = (0..length).step_by(self.stride.unsigned_abs() as usize);
        distances.map(move |distance| self.first + direction * distance)
    }
}

/// A `printf` format with at most one number in it.
struct NameFormat<'w> {
    prefix: &'w str,
    width: usize,
    radix: Option<Radix>,
    suffix: &'w str,
}

#[derive(Clone, Copy)]
enum Radix {
    Decimal,
    Octal,
    LowerHex,
    UpperHex,
}

impl<'w> NameFormat<'w> {
    fn parse(text: &'w str) -> Option<NameFormat<'w>> {
        let Some((prefix, rest)) = text.split_once('%') else {
            return Some(NameFormat { prefix: text, width: 0, radix: None, suffix: "" });
        };
        let (width, rest) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit() && c != '.')?);
        let rest = rest.trim_start_matches(['h', 'l']);
        let radix = match rest.chars().next()? {
            'u' | 'd' | 'i' => Radix::Decimal,
            'o' => Radix::Octal,
            'x' => Radix::LowerHex,
            'X' => Radix::UpperHex,
            _ => return None,
        };
        // Only padding with zeros can give a record's name.
        let width = width.rsplit('.').next()?.parse::<u8>().map_or(0, usize::from);
        Some(NameFormat { prefix, width, radix: Some(radix), suffix: &rest[1..] })
    }

    fn name(&self, number: i64) -> String {
        let NameFormat { prefix, width, suffix, .. } = self;
        match self.radix {
            None => prefix.to_string(),
            Some(Radix::Decimal) => format!("{prefix}{number:0width$}{suffix}"),
            Some(Radix::Octal) => format!("{prefix}{number:0width$o}{suffix}"),
            Some(Radix::LowerHex) => format!("{prefix}{number:0width$x}{suffix}"),
            Some(Radix::UpperHex) => format!("{prefix}{number:0width$X}{suffix}"),
        }
    }
}
