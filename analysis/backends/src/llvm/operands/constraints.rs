//! Reads `Constraints` and `DisableEncoding`, which refer to operands by name.

use records::{Field, Finding, Place, kind, wording};
use smallvec::SmallVec;

use self::Constraint::*;
use super::Instruction;
use super::OperandCode::*;
use crate::{Checked, ReadError, Release, release, required, td};

const BLANKS: [char; 2] = [' ', '\t'];
const EARLY_CLOBBER: &str = "@earlyclobber";

/// One part of one operand. An operand without parts has only part 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Slot {
    pub(crate) operand: usize,
    pub(crate) part: usize,
}

/// An input that shares its register with an output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Tie {
    pub(crate) output: Slot,
    pub(crate) input: Slot,
}

/// The ties, and the slots that are clobbered early.
pub(super) fn read(
    instruction: &Instruction<'_>,
    release: Release,
) -> Checked<(SmallVec<[Tie; 1]>, Vec<Slot>)> {
    let field = td::Instruction::Constraints;
    let text = required(instruction.record, field, UnsetInstructionField)?;
    let resolver = Resolver { instruction, field };
    let (ties, seen) = Default::default();
    let mut parser = ConstraintParser { resolver, release, ties, seen };
    text.split(',').filter(|piece| !piece.is_empty()).try_for_each(|piece| parser.add(piece))?;
    let clobbered = parser.seen.iter().filter(|&&(_, kind, _)| kind == EarlyClobber);
    Ok((parser.ties, clobbered.map(|&(slot, ..)| slot).collect()))
}

pub(super) fn check_disabled_encodings(instruction: &Instruction<'_>) -> Checked<()> {
    let field = td::Instruction::DisableEncoding;
    let text = instruction.record.get(field).unwrap_or_default();
    let mut references = text.split([' ', '\t', ',']).filter(|reference| !reference.is_empty());
    references.try_for_each(|it| Resolver { instruction, field }.resolve(it).map(drop))
}

/// Resolves the operand names in a string field. Its methods take slices of that string.
#[derive(Clone, Copy)]
struct Resolver<'i, 'w> {
    instruction: &'i Instruction<'w>,
    field: Field<kind::string>,
}

impl<'w> Resolver<'_, 'w> {
    /// `$operand`, `$operand.part`, or the name that the instruction gives a part.
    fn resolve(self, reference: &'w str) -> Checked<Slot> {
        let instruction = self.instruction;
        let Some(path) = reference.strip_prefix('$') else {
            let message = format!("`{reference}` lacks its dollar sign; write `${reference}`");
            return Err(self.malformed(reference, message));
        };
        if let Some((word, rest)) = reference.split_once(char::is_whitespace) {
            let message = match rest.trim() {
                "" => {
                    format!("the white space after `{word}` counts as part of the name; remove it")
                }
                _ => format!("the constraint ends with `{word}`; put a comma before the next one"),
            };
            return Err(self.malformed(reference, message));
        }
        let (name, part) =
            path.split_once('.').map_or((path, None), |(name, part)| (name, Some(part)));
        match (instruction.part_named(name), instruction.operand_named(name)) {
            (Some(slot), _) if part.is_none() => Ok(slot),
            (Some(_), _) => {
                let message =
                    format!("`${name}` is one part of an operand already, and takes no dot");
                Err(Finding::new(InvalidPartReference, self.place(reference), message).into())
            }
            (None, Some(operand)) => {
                Ok(Slot { operand, part: self.part(operand, part, reference)? })
            }
            (None, None) => {
                let place = self.place(&reference[..=name.len()]);
                Err(instruction.unknown_operand(name, place).into())
            }
        }
    }

    fn part(self, index: usize, wanted: Option<&str>, reference: &'w str) -> Checked<usize> {
        let operand = &self.instruction.operands[index];
        let (name, parts) = (operand.name, &operand.parts);
        let (count, field) = (parts.len(), self.field);
        let found = match wanted {
            Some(_) => parts.iter().position(|part| part.declared_name == wanted),
            None => (count <= 1).then_some(0),
        };
        found.ok_or_else(|| {
            let problem = match wanted {
                None => format!("`${name}` has {count} parts, and `{field}` takes only one"),
                Some(_) if parts.is_empty() => format!("`${name}` has no parts"),
                Some("") => format!("the name of a part is missing after `${name}.`"),
                Some(wanted) => format!("`${name}` has no part `{wanted}`"),
            };
            let choices = parts.iter().filter_map(|part| match (part.name, part.declared_name) {
                (Some(own), _) => Some(format!("${own}")),
                (None, declared) => Some(format!("${name}.{}", declared?)),
            });
            let advice = match wording::quoted_list(choices, "or") {
                _ if parts.is_empty() => format!("write `${name}`"),
                none if none.is_empty() => {
                    format!("name the parts of `{}` in its `MIOperandInfo`", operand.record)
                }
                choices => format!("write {choices}"),
            };
            let message = format!("{problem}; {advice}");
            let finding = Finding::new(InvalidPartReference, self.place(reference), message);
            let note = format!("`${name}` is declared here, as `{}`", operand.record);
            finding.with_note(self.instruction.place_of(index), note).into()
        })
    }

    fn malformed(self, piece: &'w str, message: impl Into<String>) -> ReadError {
        Finding::new(MalformedConstraint, self.place(piece), message).into()
    }

    fn place(self, piece: &'w str) -> Place {
        self.instruction.text_place(self.field, piece)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Constraint {
    EarlyClobber,
    TiedInput,
    TiedOutput,
}

struct ConstraintParser<'i, 'w> {
    resolver: Resolver<'i, 'w>,
    release: Release,
    ties: SmallVec<[Tie; 1]>,
    seen: SmallVec<[(Slot, Constraint, &'w str); 4]>,
}

impl<'w> ConstraintParser<'_, 'w> {
    fn add(&mut self, constraint: &'w str) -> Checked<()> {
        let trimmed = constraint.trim_start_matches(BLANKS);
        let (first_word, rest) = trimmed.split_once(BLANKS).unwrap_or((trimmed, ""));
        let malformed = |message| Err(self.resolver.malformed(constraint, message));
        match (first_word, rest.trim_start_matches(BLANKS)) {
            ("", _) => malformed("white space alone is not a constraint; remove it"),
            (EARLY_CLOBBER, _) if trimmed.len() < constraint.len() => malformed(
                "`@earlyclobber` is not recognised after white space; remove the space before it",
            ),
            (EARLY_CLOBBER, "") => {
                malformed("`@earlyclobber` needs an operand, as in `@earlyclobber $result`")
            }
            (EARLY_CLOBBER, reference) => {
                self.constrain(self.resolver.resolve(reference)?, EarlyClobber, reference)
            }
            _ => self.add_tie(trimmed),
        }
    }

    fn add_tie(&mut self, tie: &'w str) -> Checked<()> {
        let [left, right] = self.sides(tie)?;
        let mut ends =
            [(self.resolver.resolve(left)?, left), (self.resolver.resolve(right)?, right)];
        ends.sort();
        let [(output, output_text), (input, input_text)] = ends;

        if self.release.has(release::CRASHES_ON_TIED_PART_AFTER_VARIADIC) {
            ends.into_iter().try_for_each(|(slot, text)| self.check_reachable(slot, text))?;
        }

        let Instruction { record, output_count, .. } = *self.resolver.instruction;
        let is_output = |slot: Slot| slot.operand < output_count;
        let (code, kind, wanted) = match (is_output(output), is_output(input)) {
            (true, false) => {
                self.constrain(input, TiedInput, input_text)?;
                self.constrain(output, TiedOutput, output_text)?;
                self.ties.push(Tie { output, input });
                return Ok(());
            }
            (false, _) => (TiedInputs, "input", "an output"),
            (true, true) => (TiedOutputs, "output", "an input"),
        };
        let problem = if output == input {
            format!("`{record}` ties its {kind} `{left}` to itself")
        } else {
            format!("`{left}` and `{right}` are both {kind}s of `{record}`")
        };
        let message = format!("{problem}; one side of a tie must be {wanted}");
        let declared = self.resolver.instruction.name_place_of(input.operand);
        let finding = Finding::new(code, self.resolver.place(tie), message);
        Err(finding.with_note(declared, format!("`{input_text}` is an {kind}")).into())
    }

    /// A named part is looked for one operand further on for each `variable_ops` before it.
    fn check_reachable(&self, slot: Slot, reference: &'w str) -> Checked<()> {
        let instruction = self.resolver.instruction;
        let operand = &instruction.operands[slot.operand];
        let outputs = instruction.record.get(td::Instruction::OutOperandList);
        let skipped = outputs.filter(|_| slot.operand >= instruction.output_count);
        let position = skipped.map_or(0, |it| it.len()) + operand.position;
        if position < instruction.operands.len()
            || instruction.part_named(&reference[1..]).is_none()
        {
            return Ok(());
        }
        let message = format!(
            "`llvm-tblgen` crashes on a tie to `{reference}`, a named part after `variable_ops`; \
             name it as in `${}.{}`",
            operand.name,
            operand.parts[slot.part].declared_name.unwrap_or("part"),
        );
        Err(Finding::new(InvalidPartReference, self.resolver.place(reference), message).into())
    }

    /// Words between the first and the equals sign are ignored, as they are by the backends.
    fn sides(&self, tie: &'w str) -> Checked<[&'w str; 2]> {
        let malformed = |message| Err(self.resolver.malformed(tie, message));
        let Some((before, after)) = tie.split_once('=') else {
            return malformed(format!(
                "`{tie}` is not a constraint; expected `$input = $output` or `@earlyclobber $output`"
            ));
        };
        let left = before.split(BLANKS).next().unwrap_or(before);
        let right = after.trim_start_matches(BLANKS);
        let is_spaced = if self.release.has(release::TIES_NEED_SPACES_AROUND_EQUALS) {
            before.ends_with(BLANKS) && after.starts_with(BLANKS)
        } else {
            before.contains(BLANKS)
        };
        if left.is_empty() || right.is_empty() {
            malformed("a tie needs an operand on each side of `=`".to_owned())
        } else if is_spaced {
            Ok([left, right])
        } else {
            malformed(format!("`=` needs a space on each side: `{left} = {right}`"))
        }
    }

    /// An output may be both tied and clobbered early. Nothing else goes together.
    fn constrain(&mut self, slot: Slot, kind: Constraint, reference: &'w str) -> Checked<()> {
        let conflicts = |other| (other == TiedOutput) == (kind == TiedOutput);
        let earlier = self.seen.iter().find(|&&(at, other, _)| at == slot && conflicts(other));
        let Some(&(_, earlier_kind, earlier)) = earlier else {
            self.seen.push((slot, kind, reference));
            return Ok(());
        };
        let state = match earlier_kind {
            EarlyClobber => "is marked `@earlyclobber` already, and can have only one constraint",
            TiedInput => "is tied to an output already, and can have only one constraint",
            TiedOutput => "has an input tied to it already, and can have only one",
        };
        let message = format!("`{reference}` of `{}` {state}", self.resolver.instruction.record);
        let finding = Finding::new(ConflictingConstraints, self.resolver.place(reference), message);
        Err(finding.with_note(self.resolver.place(earlier), "the first constraint is here").into())
    }
}
