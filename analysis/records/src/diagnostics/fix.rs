//! A fix, in terms of names. It becomes text edits only when the editor asks for them.

use super::Location;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fix {
    /// Write another name in the blamed token.
    Rename {
        wrong: String,
        right: String,
    },
    /// Put a cast to this type around the blamed node of a pattern.
    Cast(String),
    /// Give each model a `WriteRes` for each write, and a `ReadAdvance` for each read.
    AddSchedInfo {
        models: Vec<String>,
        accesses: Vec<String>,
    },
    SetFlag {
        instructions: Vec<String>,
        field: &'static str,
        value: bool,
    },
    /// Delete the blamed assignment or declaration of this field.
    RemoveAssignment(String),
    /// Turn the blamed declaration into a `let` of this field.
    DeclarationToLet(String),
    /// Replace the blamed parent with a `let` of a list of these records around its statement.
    ParentToLet {
        field: String,
        elements: Vec<String>,
    },
    /// Put the names at the start of each list.
    ExtendLists(Vec<(Location, Vec<String>)>),
}

impl Fix {
    pub fn renames<'a>(wrong: &str, rights: impl IntoIterator<Item = &'a str>) -> Vec<Fix> {
        let respell = |right: &str| Fix::Rename { wrong: wrong.into(), right: right.into() };
        rights.into_iter().map(respell).collect()
    }

    /// The fixes that solve all of several problems, each of which offers its own.
    pub fn common<'a>(mut problems: impl Iterator<Item = &'a [Fix]>) -> Vec<Fix> {
        let mut common = problems.next().unwrap_or_default().to_vec();
        for choices in problems {
            common.retain_mut(|fix| choices.iter().any(|other| fix.merge(other)));
        }
        common
    }

    fn merge(&mut self, other: &Fix) -> bool {
        match (self, other) {
            (
                Fix::SetFlag { instructions, field, value },
                Fix::SetFlag { instructions: more, field: other_field, value: other_value },
            ) if (*field, *value) == (*other_field, *other_value) => {
                instructions.extend(more.iter().cloned());
                true
            }
            (own, other) => own == other,
        }
    }
}
