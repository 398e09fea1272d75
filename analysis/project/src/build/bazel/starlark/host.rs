//! What the evaluator asks of Bazel, and what it gives back.

use smol_str::SmolStr;

use super::ast::Module;
use super::heap::Data;

/// The world outside the language.
pub(crate) trait Host<'a> {
    /// Tells modules apart, and is where their labels start.
    type Origin: Clone + PartialEq;

    /// The attributes of rules that are worth evaluating.
    const ATTRIBUTES: &'static [&'static str];

    /// `None` leaves the module's symbols known only by name.
    fn load(&mut self, from: &Self::Origin, label: &str) -> Option<(Self::Origin, &'a Module)>;

    /// `None` if the answer is unknown.
    fn glob(&mut self, include: &[&str], exclude: &[&str]) -> Option<Vec<String>>;

    fn package_name(&self) -> &str;
}

/// A call, with named arguments, of something that has no definition here.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct RuleCall {
    /// Empty if unknown.
    pub(crate) rule: SmolStr,
    pub(super) attributes: Vec<(SmolStr, Data)>,
    pub(super) has_unknown_attributes: bool,
}

impl RuleCall {
    pub(crate) fn get(&self, name: &str) -> &Data {
        let absent = if self.has_unknown_attributes { &Data::Unknown } else { &Data::None };
        self.attributes.iter().find(|it| it.0 == name).map_or(absent, |it| &it.1)
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.attributes.iter().any(|it| it.0 == name)
    }
}
