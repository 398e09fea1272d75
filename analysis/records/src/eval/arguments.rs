//! Template arguments: their declarations, and the values that a use gives them.

use smallvec::SmallVec;

use super::EvaluationCode::*;
use super::limits::PARAMETERS;
use super::{Cause, EvalError, Evaluator, Parts};
use crate::hir::{self, Name, Operator};
use crate::store::{Binding, Kind, Parameter, Referent, Signature, Site, Ty, ValueId};

/// A value that a use gives, after its cast to the parameter's type.
#[derive(Clone, Copy)]
pub(super) struct Argument {
    pub(super) parameter: usize,
    pub(super) is_named: bool,
    pub(super) value: ValueId,
    pub(super) written: Site,
}

/// Up to LLVM 22, what a multiclass gives its parents is left as it is, unchecked.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Conversion {
    Cast,
    AsWritten,
}

pub(super) type Arguments = SmallVec<[Argument; 8]>;

impl Evaluator<'_> {
    /// `separator` qualifies the names: `Class:name`, but `Multiclass::name`.
    pub(super) fn signature(&mut self, name: &Name, separator: &str, is_broken: bool) -> Signature {
        Signature {
            name: self.symbol(&name.text),
            site: self.site_of(name.node),
            own_name: self.symbol(&format!("{}{separator}NAME", name.text)),
            parameters: Vec::new(),
            is_incomplete: is_broken,
        }
    }

    /// Adds to the signature that is being read, one by one, as a default sees those before it.
    pub(super) fn declare_parameters(&mut self, parameters: &[hir::Parameter]) {
        if !self.allow_count(parameters.len(), PARAMETERS, "template arguments") {
            return self.open_signature().into_iter().for_each(|it| it.is_incomplete = true);
        }
        for hir::Parameter { ty, name, default } in parameters {
            let (ty, symbol) = (self.resolve_type(ty), self.symbol(&name.text));
            let Some(signature) = self.open_signature() else { return };
            let (own_name, site) = (signature.own_name, signature.site);
            match signature.parameters.iter().find(|parameter| parameter.name == symbol) {
                Some(&earlier) => self.report_duplicate(name, site.sibling(earlier.node)),
                None => _ = self.is_not_reserved(name),
            }
            let prefix = self.name(own_name).trim_end_matches("NAME");
            let qualified = self.symbol(&format!("{prefix}{}", name.text));
            let default = default.and_then(|node| {
                let value = self.initial_value(node, ty);
                let written = self.site_of(node);
                let value = self.checked_for_field(value, (symbol, qualified), ty, written);
                self.is_valid_default(value).then_some((value, node))
            });
            let parameter = Parameter { name: symbol, qualified, ty, node: name.node, default };
            if let Some(signature) = self.open_signature() {
                signature.parameters.push(parameter);
            }
        }
    }

    fn open_signature(&mut self) -> Option<&mut Signature> {
        let of_class = self.class.as_mut().map(|(_, signature)| signature);
        of_class.or(self.multiclass.as_mut().map(|multiclass| &mut multiclass.signature))
    }

    pub(super) fn is_not_reserved(&mut self, name: &Name) -> bool {
        if name.text == "NAME" {
            let message = "`NAME` is the record's own name, and cannot be declared".to_owned();
            self.fail_at(name.node, ReservedName, message);
        }
        name.text != "NAME"
    }

    /// Whether `llvm-tblgen` accepts a value as a default. It looks for `?` in few operators.
    fn is_valid_default(&mut self, value: ValueId) -> bool {
        use Operator::*;
        match self.kind(value) {
            Kind::Unset | Kind::Operation(Foldl | IsA | Exists | Instances, _) => false,
            Kind::Bits
            | Kind::List
            | Kind::Operation(Cond | If | Dag | SetDagArg | SetDagName | Range, _)
            | Kind::Operation(Foreach | Filter | Subst | Substr | Find, _) => {
                let parts = Parts::from_slice(self.store.values.parts(value));
                !self.spend(parts.len()) || parts.iter().all(|&part| self.is_valid_default(part))
            }
            _ => true,
        }
    }

    /// Evaluates the arguments of a use. One that is left out or added shifts all that follow, so
    /// only the first error is reported, and then neither the values nor the choice of template is
    /// trusted.
    pub(super) fn arguments(
        &mut self,
        signature: &Signature,
        reference: &hir::ClassRef,
        conversion: Conversion,
    ) -> Option<Arguments> {
        let mut given = Arguments::new();
        let mut is_in_order = !signature.is_incomplete;
        for (position, argument) in reference.arguments.iter().enumerate() {
            if !is_in_order {
                self.value(argument.value, Some(Ty::UNKNOWN));
                continue;
            }
            match self.argument_at(signature, position, argument, &given, conversion) {
                Some(argument) => given.push(argument),
                None => is_in_order = false,
            }
        }
        (is_in_order && self.has_required_arguments(signature, reference, &given)).then_some(given)
    }

    /// Reports the errors in arguments whose class is unknown.
    pub(super) fn check_arguments_alone(&mut self, reference: &hir::ClassRef) {
        for argument in &reference.arguments {
            self.value(argument.value, Some(Ty::UNKNOWN));
        }
    }

    fn argument_at(
        &mut self,
        signature: &Signature,
        position: usize,
        argument: &hir::Argument,
        given: &[Argument],
        conversion: Conversion,
    ) -> Option<Argument> {
        let index = self.parameter_for(signature, position, argument, given)?;
        let parameter = signature.parameters[index];
        let declared = signature.site.sibling(parameter.node);
        let errors = self.outcome.side_effects.errors.len();
        let value = self.value(argument.value, Some(parameter.ty));
        let written = self.site_of(argument.value);
        // A literal of the wrong type has been reported already.
        let is_mismatch = |error: &EvalError| error.code == TypeMismatch;
        if self.outcome.side_effects.errors[errors..].iter().any(is_mismatch) {
            return None;
        }
        let is_named = argument.name.is_some();
        if is_named && value == ValueId::UNSET {
            let message = "an argument that is given by name cannot be `?`".to_owned();
            self.fail_at(argument.value, UntypedValue, message);
            return None;
        }
        let as_written = Argument { parameter: index, is_named, value, written };
        match (self.cast(value, parameter.ty), conversion) {
            (Some(value), Conversion::Cast) => return Some(Argument { value, ..as_written }),
            (Some(_), Conversion::AsWritten) => return Some(as_written),
            (None, _) => {}
        }
        let (name, owner) = (self.name(parameter.name), self.name(signature.name));
        let mismatch = self.mismatch(parameter.ty, value);
        let message = format!("argument `{name}` of `{owner}` must be {mismatch}");
        if conversion == Conversion::AsWritten {
            self.fail_outside(0..=22, (argument.value, TypeMismatch), message);
            return Some(as_written);
        }
        let error = self.error_at(argument.value, TypeMismatch, message);
        let note = format!("`{name}` is declared here");
        self.report(error.caused_by(Cause::Parameter(declared)).with_note(declared, note));
        None
    }

    fn parameter_for(
        &mut self,
        signature: &Signature,
        position: usize,
        argument: &hir::Argument,
        given: &[Argument],
    ) -> Option<usize> {
        let (owner, count) = (self.name(signature.name), signature.parameters.len());
        let message = match &argument.name {
            None if position < count => return Some(position),
            None => {
                let (takes, number) = (counted_arguments(count), position + 1);
                format!("`{owner}` takes {takes}, so argument {number} is one too many")
            }
            Some(name) => {
                match signature.parameters.iter().position(|p| self.name(p.name) == name.text) {
                    Some(index) if given.iter().all(|earlier| earlier.parameter != index) => {
                        let declared = signature.site.sibling(signature.parameters[index].node);
                        self.note_referent(name.node, Referent::declared_at(declared));
                        return Some(index);
                    }
                    Some(_) => format!("argument `{}` of `{owner}` is given twice", name.text),
                    None => format!("`{owner}` has no argument named `{}`", name.text),
                }
            }
        };
        let node = argument.name.as_ref().map_or(argument.value, |name| name.node);
        let note = format!("`{owner}` is declared here");
        let error =
            self.error_at(node, UnexpectedArgument, message).with_note(signature.site, note);
        self.report(error.caused_by(Cause::Parameter(signature.site)));
        None
    }

    fn has_required_arguments(
        &mut self,
        signature: &Signature,
        reference: &hir::ClassRef,
        given: &[Argument],
    ) -> bool {
        let is_missing = |&(index, parameter): &(usize, &Parameter)| {
            parameter.default.is_none() && given.iter().all(|argument| argument.parameter != index)
        };
        let Some((_, missing)) = signature.parameters.iter().enumerate().find(is_missing) else {
            return true;
        };
        let (name, ty) = (self.name(missing.name), self.describe_type(missing.ty));
        let message =
            format!("`{}` needs a value for its argument `{name}`, {ty}", reference.name.text);
        let declared = signature.site.sibling(missing.node);
        let note = format!("`{name}` has no default");
        let error = self.error_at(reference.name.node, MissingArgument, message);
        self.report(error.caused_by(Cause::Parameter(declared)).with_note(declared, note));
        false
    }
}

impl Signature {
    /// Stands in for arguments that did not fit.
    pub(super) fn poisoned(&self, written: Site) -> Arguments {
        let poison =
            |parameter| Argument { parameter, is_named: false, value: ValueId::POISON, written };
        (0..self.parameters.len()).map(poison).collect()
    }

    /// A binding for every parameter, and then that of a multiclass's `NAME`.
    pub(super) fn bind(&self, given: &[Argument], name: Option<Binding>) -> Box<[Binding]> {
        let default = |parameter: &Parameter| {
            let (value, node) = parameter.default.unwrap_or((ValueId::UNSET, parameter.node));
            let written = self.site.sibling(node);
            Binding { name: parameter.qualified, value, written, is_default: true }
        };
        let mut bindings = Vec::with_capacity(self.parameters.len() + usize::from(name.is_some()));
        bindings.extend(self.parameters.iter().map(default).chain(name));
        for &Argument { parameter, value, written, .. } in given {
            bindings[parameter] = Binding::given(bindings[parameter].name, value, written);
        }
        bindings.into()
    }
}

fn counted_arguments(count: usize) -> String {
    match count {
        0 => "no arguments".to_owned(),
        1 => "one argument".to_owned(),
        _ => format!("{count} arguments"),
    }
}
