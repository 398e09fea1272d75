//! Calls of functions, of rules and of the host.

use smol_str::SmolStr;

use super::ast::{Argument, Expr};
use super::builtins::Arguments;
use super::eval::{Evaluator, Flow, Frame, Scope};
use super::heap::{Result, Value};
use super::host::{Host, RuleCall};

/// What a question to the host costs.
const FILE_STEPS: usize = 200;

impl<'a, H: Host<'a>> Evaluator<'a, '_, H> {
    pub(super) fn call(&mut self, callee: &'a Expr, arguments: &'a [Argument]) -> Result<Value> {
        let callee = match callee {
            Expr::Attribute(object, name) => {
                let object = self.expr(object)?;
                match self.attribute(&object, name)? {
                    Some(callee @ (Value::Function(_) | Value::Opaque(_))) => callee,
                    _ => {
                        let arguments = self.arguments(arguments)?;
                        return self.heap.method(&object, name, &arguments);
                    }
                }
            }
            _ => self.expr(callee)?,
        };
        let arguments = self.arguments(arguments)?;
        let name = match callee {
            Value::Function(function) => return self.call_function(function, arguments),
            Value::Opaque(name) => name,
            _ => SmolStr::default(),
        };
        match name.as_str() {
            "load" => self.load(arguments).map(|()| Value::None),
            "glob" => self.glob(&arguments),
            "package_name" => Ok(Value::Str(self.host.package_name().into())),
            _ => match self.heap.function(&name, &arguments)? {
                Some(value) => Ok(value),
                None => self.call_rule(name, arguments).map(|()| Value::Unknown),
            },
        }
    }

    fn arguments(&mut self, arguments: &'a [Argument]) -> Result<Arguments> {
        let mut values = Arguments::default();
        for argument in arguments {
            match argument {
                Argument::Positional(value) => values.positional.push(self.expr(value)?),
                Argument::Named(name, value) => {
                    values.named.push((Value::Str(name.clone()), self.expr(value)?));
                }
                Argument::AllPositional(list) => values.positional.extend(self.items(list)?),
                Argument::AllNamed(dict) => values.named.extend(self.entries(dict)?),
            }
        }
        Ok(values)
    }

    fn call_function(&mut self, function: usize, arguments: Arguments) -> Result<Value> {
        let (function, module) = self.functions[function];
        let Arguments { positional, mut named } = arguments;
        self.heap.spend(function.parameters.len() * (1 + named.len() / 8))?;
        let has_unknown_names = named.iter().any(|(name, _)| *name == Value::Unknown);
        let (mut positional, mut scope) = (positional.into_iter(), Scope::default());
        // Defaults belong to the function's module.
        let caller = std::mem::replace(&mut self.frame, Frame::new(module, Vec::new()));
        for (name, default) in &function.parameters {
            let key = Value::Str(name.clone());
            let given = named.iter().position(|it| it.0 == key).map(|index| named.remove(index).1);
            let value = match given.or_else(|| positional.next()) {
                Some(value) => value,
                None if has_unknown_names => Value::Unknown,
                None => self.expr(default)?,
            };
            scope.insert(name.clone(), value);
        }
        self.frame = caller;
        if let Some(name) = &function.more_positional {
            scope.insert(name.clone(), self.heap.list(positional.collect())?);
        }
        if let Some(name) = &function.more_named {
            scope.insert(name.clone(), self.heap.dict(named)?);
        }
        match self.run(Frame::new(module, vec![scope]), &function.body)? {
            Flow::Return(value) => Ok(value),
            _ => Ok(Value::None),
        }
    }

    fn call_rule(&mut self, rule: SmolStr, arguments: Arguments) -> Result<()> {
        let mut call = RuleCall { rule, attributes: Vec::new(), has_unknown_attributes: false };
        for (name, value) in arguments.named {
            match name {
                Value::Str(name) if H::ATTRIBUTES.contains(&name.as_str()) => {
                    call.attributes.push((name, self.heap.freeze(&value)?));
                }
                Value::Str(_) => {}
                _ => call.has_unknown_attributes = true,
            }
        }
        if !call.attributes.is_empty() {
            self.calls.push(call);
        }
        Ok(())
    }

    fn load(&mut self, arguments: Arguments) -> Result<()> {
        let [Value::Str(label), symbols @ ..] = &arguments.positional[..] else { return Ok(()) };
        self.heap.spend(FILE_STEPS)?;
        let loaded = self.host.load(&self.modules[self.frame.module].0, label);
        let module = loaded.map(|(origin, module)| self.module(origin, module)).transpose()?;
        for pair in symbols.iter().map(|it| (it.clone(), it.clone())).chain(arguments.named) {
            let (Value::Str(alias), Value::Str(symbol)) = pair else { continue };
            let value = module.and_then(|module| self.modules[module].1.get(&symbol).cloned());
            self.scope().insert(alias, value.unwrap_or(Value::Opaque(symbol)));
        }
        Ok(())
    }

    fn glob(&mut self, arguments: &Arguments) -> Result<Value> {
        self.heap.spend(FILE_STEPS)?;
        let mut argument = |index: usize, name| {
            let value = arguments.positional.get(index).or(arguments.named(name));
            self.heap.freeze(value.unwrap_or(&Value::None))
        };
        let (include, exclude) = (argument(0, "include")?, argument(1, "exclude")?);
        let [include, exclude] =
            [&include, &exclude].map(|it| it.strings().into_iter().collect::<Option<Vec<_>>>());
        match include.zip(exclude).and_then(|(include, exclude)| self.host.glob(&include, &exclude))
        {
            Some(paths) => self.heap.list(paths.iter().map(|it| Value::Str(it.into())).collect()),
            None => Ok(Value::Unknown),
        }
    }
}
