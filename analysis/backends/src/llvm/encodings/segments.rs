//! Reads an encoding of variable length: `(descend 0b0101, (operand "$rs", 4))`.

use std::iter::repeat_n;

use records::{Bit, Dag, Finding, Place, Value};
use smallvec::SmallVec;

use super::{BitPattern, Encoding, EncodingCode};
use crate::{Checked, ReadError, td};

/// An encoding with more bits, or more nested dags, is not checked.
const MAX_LENGTH: usize = 1 << 16;

/// The argument to take at each level of `Inst`.
type Path = SmallVec<[usize; 4]>;

pub(super) struct Segments<'w> {
    encoding: Encoding<'w>,
    pub(super) pattern: BitPattern,
    /// Each operand's name as it is written, such as `$address.base`.
    references: Vec<(&'w str, Path)>,
    path: Path,
    visits: usize,
}

impl<'w> Segments<'w> {
    pub(super) fn read(encoding: Encoding<'w>, inst: Dag<'w>) -> Checked<Segments<'w>> {
        let (pattern, references, path) = Default::default();
        let mut segments = Segments { encoding, pattern, references, path, visits: 0 };
        segments.add_dag(inst)?;
        Ok(segments)
    }

    pub(super) fn references(&self) -> impl Iterator<Item = &'w str> {
        self.references.iter().map(|&(reference, _)| reference)
    }

    pub(super) fn place_of_reference(&self, index: usize) -> Place {
        self.place(&self.references[index].1).argument(0)
    }

    fn add_dag(&mut self, dag: Dag<'w>) -> Checked<()> {
        self.visits += 1;
        if self.visits > MAX_LENGTH {
            return Err(self.too_long());
        }
        let mut arguments = dag.arguments().map(|argument| argument.value).enumerate();
        match dag.operator().as_record().map(|operator| operator.given_name()) {
            Some("ascend") => arguments.try_for_each(|(index, value)| self.add(index, value)),
            Some("descend") => {
                arguments.rev().try_for_each(|(index, value)| self.add(index, value))
            }
            Some("operand") => {
                let [width] = self.numbers(dag, r#"(operand "$name", width)"#, 1)?;
                self.add_operand(dag, width, 2)
            }
            Some("slice") => {
                let [high, low] = self.numbers(dag, r#"(slice "$name", high, low)"#, 0)?;
                self.add_operand(dag, high.abs_diff(low) + 1, 3)
            }
            // The backends pass over any other operator.
            _ => Ok(()),
        }
    }

    fn add(&mut self, index: usize, value: Value<'w>) -> Checked<()> {
        let problem = match value {
            Value::Dag(dag) => {
                self.path.push(index);
                self.add_dag(dag)?;
                self.path.pop();
                return Ok(());
            }
            Value::Bit(set) => return self.push([Some(set)].into_iter()),
            Value::Bits(bits) if bits.iter().all(|bit| bit != Bit::Unset) => {
                return self.push(bits.iter().map(Bit::known));
            }
            Value::Bits(_) => "has a bit that is not set; expected 0 or 1 for each",
            Value::Int(_) => "has no width; expected bits, as in `0b0101`",
            _ => "is not a segment; expected bits, `(operand …)` or `(slice …)`",
        };
        let message = format!("`{value}` in the `Inst` of {} {problem}", self.encoding);
        Err(self.malformed(self.place(&self.path).argument(index), message))
    }

    /// The numbers that follow an operand's name.
    fn numbers<const N: usize>(&self, dag: Dag<'w>, form: &str, least: i64) -> Checked<[usize; N]> {
        let misshapen = |place| {
            let message = format!(
                "`{}` in the `Inst` of {} does not have the form `{form}`",
                Value::Dag(dag),
                self.encoding
            );
            self.malformed(place, message)
        };
        let mut numbers = [0; N];
        for index in 0..=N {
            let place = || self.place(&self.path).argument(index);
            match (index, dag.argument(index).map(|argument| argument.value)) {
                (_, None) => return Err(misshapen(self.place(&self.path))),
                (0, Some(Value::Str(_))) => {}
                (1.., Some(Value::Int(number))) if number >= least => {
                    numbers[index - 1] = number as usize;
                }
                (1.., Some(Value::Int(number))) => {
                    let message = format!(
                        "`{}` in the `Inst` of {} has the number {number}; expected {least} or more",
                        dag.operator(),
                        self.encoding
                    );
                    return Err(self.malformed(place(), message));
                }
                _ => return Err(misshapen(place())),
            }
        }
        Ok(numbers)
    }

    /// From `first_option` on, the arguments may name an `encoder` and a `decoder`.
    fn add_operand(&mut self, dag: Dag<'w>, width: usize, first_option: usize) -> Checked<()> {
        for (index, option) in dag.arguments().enumerate().skip(first_option) {
            if let Value::Dag(option) = option.value
                && let Value::Record(kind) = option.operator()
                && matches!(kind.given_name(), "encoder" | "decoder")
                && option.argument(0).and_then(|name| name.value.as_str()).is_none()
            {
                let message = format!(
                    "`{kind}` in the `Inst` of {} needs a function, as in `({kind} \"name\")`",
                    self.encoding
                );
                return Err(self.malformed(self.place(&self.path).argument(index), message));
            }
        }
        let name = dag.argument(0).and_then(|name| name.value.as_str()).unwrap_or_default();
        self.references.push((name, self.path.clone()));
        self.push(repeat_n(None, width))
    }

    fn push(&mut self, bits: impl ExactSizeIterator<Item = Option<bool>>) -> Checked<()> {
        if bits.len() > MAX_LENGTH - self.pattern.width {
            return Err(self.too_long());
        }
        self.pattern.extend(bits);
        Ok(())
    }

    fn too_long(&self) -> ReadError {
        let message = format!(
            "this encoding has more than {MAX_LENGTH} bits or dags, which is past \
             tablegen-analyzer's limit, so it is not checked"
        );
        Finding::new(EncodingCode::EncodingLimit, self.place(&[]), message).into()
    }

    fn place(&self, path: &[usize]) -> Place {
        path.iter().fold(self.encoding.place_of(td::InstructionEncoding::Inst), |place, &index| {
            place.argument(index)
        })
    }

    fn malformed(&self, place: Place, message: String) -> ReadError {
        Finding::new(EncodingCode::MalformedSegment, place, message).into()
    }
}
