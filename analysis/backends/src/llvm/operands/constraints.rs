//! Reads `Constraints` and `DisableEncoding`, which refer to operands by name.

use records::{Finding, Place, Value, wording};
use smallvec::SmallVec;

use super::Instruction;
use crate::llvm::operands::OperandCode;
use crate::{Checked, ReadError, Version, required_str};

const BLANKS: [char; 2] = [' ', '\t'];
const EARLY_CLOBBER: &str = "@earlyclobber";

/// One part of one operand. An operand without parts has only part 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slot {
    pub operand: usize,
    pub part: usize,
}

/// An input that shares its register with an output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tie {
    pub output: Slot,
    pub input: Slot,
}

pub(super) fn read(instruction: &Instruction<'_>, version: Version) -> Checked<SmallVec<[Tie; 1]>> {
    let code = OperandCode::UnsetInstructionField;
    let text = required_str(instruction.record, "Constraints", code, Value::as_str)?;
    let field = Field { instruction, name: "Constraints", text };
    let mut reader = Reader { field, version, ties: SmallVec::new(), claims: SmallVec::new() };
    text.split(',').filter(|piece| !piece.is_empty()).try_for_each(|piece| reader.add(piece))?;
    Ok(reader.ties)
}

pub(super) fn check_disabled_encodings(instruction: &Instruction<'_>) -> Checked<()> {
    let text = instruction.record.str("DisableEncoding").unwrap_or_default();
    let field = Field { instruction, name: "DisableEncoding", text };
    let mut references = text.split([' ', '\t', ',']).filter(|reference| !reference.is_empty());
    references.try_for_each(|reference| field.resolve(reference).map(drop))
}

/// A string field of an instruction. Its methods take slices of `text`.
#[derive(Clone, Copy)]
struct Field<'i, 'w> {
    instruction: &'i Instruction<'w>,
    name: &'static str,
    text: &'w str,
}

impl<'w> Field<'_, 'w> {
    /// `$operand`, `$operand.part`, or the name that the instruction gives a part.
    fn resolve(self, reference: &'w str) -> Checked<Slot> {
        let instruction = self.instruction;
        let Some(path) = reference.strip_prefix('$') else {
            let message = format!("`{reference}` lacks its dollar sign; write `${reference}`");
            return Err(self.fault(OperandCode::MalformedConstraint, reference, message));
        };
        if let Some((word, rest)) = reference.split_once(char::is_whitespace) {
            let message = match rest.trim() {
                "" => {
                    format!("the white space after `{word}` counts as part of the name; remove it")
                }
                _ => format!("the constraint ends with `{word}`; put a comma before the next one"),
            };
            return Err(self.fault(OperandCode::MalformedConstraint, reference, message));
        }
        let (name, part) =
            path.split_once('.').map_or((path, None), |(name, part)| (name, Some(part)));
        match (instruction.part_named(name), instruction.operand_named(name)) {
            (Some(slot), _) if part.is_none() => Ok(slot),
            (Some(_), _) => {
                let message =
                    format!("`${name}` is one part of an operand already, and takes no dot");
                Err(self.fault(OperandCode::InvalidPartReference, reference, message))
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
        let found = match wanted {
            Some(_) => parts.iter().position(|part| part.declared_name == wanted),
            None => (parts.len() <= 1).then_some(0),
        };
        found.ok_or_else(|| {
            let problem = match wanted {
                None => format!(
                    "`${name}` has {} parts, and `{}` takes only one",
                    parts.len(),
                    self.name
                ),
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
            let finding =
                Finding::new(OperandCode::InvalidPartReference, self.place(reference), message);
            let note = format!("`${name}` is declared here, as `{}`", operand.record);
            finding.with_note(self.instruction.place_of(index), note).into()
        })
    }

    fn fault(self, code: OperandCode, piece: &'w str, message: impl Into<String>) -> ReadError {
        Finding::new(code, self.place(piece), message).into()
    }

    fn place(self, piece: &'w str) -> Place {
        let start = piece.as_ptr().addr() - self.text.as_ptr().addr();
        self.instruction.record.place().field(self.name).text(start..start + piece.len())
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    EarlyClobber,
    TiedInput,
    TiedOutput,
}

struct Reader<'i, 'w> {
    field: Field<'i, 'w>,
    version: Version,
    ties: SmallVec<[Tie; 1]>,
    claims: SmallVec<[(Slot, Role, &'w str); 4]>,
}

impl<'w> Reader<'_, 'w> {
    fn add(&mut self, constraint: &'w str) -> Checked<()> {
        let trimmed = constraint.trim_start_matches(BLANKS);
        let (first_word, rest) = trimmed.split_once(BLANKS).unwrap_or((trimmed, ""));
        let malformed =
            |message| Err(self.field.fault(OperandCode::MalformedConstraint, constraint, message));
        match (first_word, rest.trim_start_matches(BLANKS)) {
            ("", _) => malformed("white space alone is not a constraint; remove it"),
            (EARLY_CLOBBER, _) if trimmed.len() < constraint.len() => malformed(
                "`@earlyclobber` is not recognised after white space; remove the space before it",
            ),
            (EARLY_CLOBBER, "") => {
                malformed("`@earlyclobber` needs an operand, as in `@earlyclobber $result`")
            }
            (EARLY_CLOBBER, reference) => {
                self.claim(self.field.resolve(reference)?, Role::EarlyClobber, reference)
            }
            _ => self.add_tie(trimmed),
        }
    }

    fn add_tie(&mut self, tie: &'w str) -> Checked<()> {
        let [left, right] = self.sides(tie)?;
        let mut ends = [(self.field.resolve(left)?, left), (self.field.resolve(right)?, right)];
        ends.sort();
        let [(output, output_text), (input, input_text)] = ends;

        let Instruction { record, output_count, .. } = *self.field.instruction;
        let (code, kind, wanted) =
            match (output.operand < output_count, input.operand < output_count) {
                (true, false) => {
                    self.claim(input, Role::TiedInput, input_text)?;
                    self.claim(output, Role::TiedOutput, output_text)?;
                    self.ties.push(Tie { output, input });
                    return Ok(());
                }
                (false, _) => (OperandCode::TiedInputs, "input", "an output"),
                (true, true) => (OperandCode::TiedOutputs, "output", "an input"),
            };
        let problem = if output == input {
            format!("`{record}` ties its {kind} `{left}` to itself")
        } else {
            format!("`{left}` and `{right}` are both {kind}s of `{record}`")
        };
        let message = format!("{problem}; one side of a tie must be {wanted}");
        let declared = self.field.instruction.name_place_of(input.operand);
        let finding = Finding::new(code, self.field.place(tie), message);
        Err(finding.with_note(declared, format!("`{input_text}` is an {kind}")).into())
    }

    /// Words between the first and the equals sign are ignored, as they are by the backends.
    fn sides(&self, tie: &'w str) -> Checked<[&'w str; 2]> {
        let malformed =
            |message| Err(self.field.fault(OperandCode::MalformedConstraint, tie, message));
        let Some((before, after)) = tie.split_once('=') else {
            return malformed(format!(
                "`{tie}` is not a constraint; expected `$input = $output` or `@earlyclobber $output`"
            ));
        };
        let left = before.split(BLANKS).next().unwrap_or(before);
        let right = after.trim_start_matches(BLANKS);
        let is_spaced = if self.version < Version::Llvm21 {
            before.contains(BLANKS)
        } else {
            before.ends_with(BLANKS) && after.starts_with(BLANKS)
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
    fn claim(&mut self, slot: Slot, role: Role, reference: &'w str) -> Checked<()> {
        let earlier = self.claims.iter().find(|&&(other, other_role, _)| {
            other == slot && (other_role == Role::TiedOutput) == (role == Role::TiedOutput)
        });
        let Some(&(_, earlier_role, earlier)) = earlier else {
            self.claims.push((slot, role, reference));
            return Ok(());
        };
        let state = match earlier_role {
            Role::EarlyClobber => {
                "is marked `@earlyclobber` already, and can have only one constraint"
            }
            Role::TiedInput => "is tied to an output already, and can have only one constraint",
            Role::TiedOutput => "has an input tied to it already, and can have only one",
        };
        let message = format!("`{reference}` of `{}` {state}", self.field.instruction.record);
        let finding =
            Finding::new(OperandCode::ConflictingConstraints, self.field.place(reference), message);
        Err(finding.with_note(self.field.place(earlier), "the first constraint is here").into())
    }
}
