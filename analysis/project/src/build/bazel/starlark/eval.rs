//! Runs a module, and collects its calls of rules.

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::ast::{Clause, Expr, Function, Module, Operator, Statement};
use super::builtins::MUTATING_METHODS;
use super::heap::{Exhausted, Heap, Result, Value};
use super::host::{Host, RuleCall};

/// For expressions, blocks, calls and loads together.
const MAX_DEPTH: usize = 200;

/// The calls, and whether the module ran to its end within the limits.
pub(crate) fn evaluate<'a, H: Host<'a>>(
    host: &mut H,
    origin: H::Origin,
    module: &'a Module,
    check_cancelled: &dyn Fn(),
) -> (Vec<RuleCall>, bool) {
    let (heap, modules, functions, frame, calls) = Default::default();
    let mut evaluator =
        Evaluator { host, heap, modules, functions, frame, calls, check_cancelled, depth: 0 };
    let is_finished = evaluator.module(origin, module).is_ok();
    (evaluator.calls, is_finished)
}

pub(super) type Scope = FxHashMap<SmolStr, Value>;

pub(super) struct Evaluator<'a, 'h, H: Host<'a>> {
    pub(super) host: &'h mut H,
    pub(super) heap: Heap,
    /// With their global variables.
    pub(super) modules: Vec<(H::Origin, Scope)>,
    /// With the module that defines each.
    pub(super) functions: Vec<(&'a Function, usize)>,
    pub(super) frame: Frame,
    pub(super) calls: Vec<RuleCall>,
    check_cancelled: &'h dyn Fn(),
    depth: usize,
}

#[derive(Default)]
pub(super) struct Frame {
    pub(super) module: usize,
    /// That of the function, if any, and then those of comprehensions.
    pub(super) scopes: Vec<Scope>,
    /// Whether a `return` was passed under an unknown condition.
    may_have_returned: bool,
}

impl Frame {
    pub(super) fn new(module: usize, scopes: Vec<Scope>) -> Frame {
        Frame { module, scopes, may_have_returned: false }
    }
}

#[derive(PartialEq)]
pub(super) enum Flow {
    Next,
    Break,
    Continue,
    Return(Value),
}

impl<'a, H: Host<'a>> Evaluator<'a, '_, H> {
    pub(super) fn module(&mut self, origin: H::Origin, module: &'a Module) -> Result<usize> {
        self.heap.spend(self.modules.len())?;
        if let Some(index) = self.modules.iter().position(|it| it.0 == origin) {
            return Ok(index);
        }
        let index = self.modules.len();
        self.modules.push((origin, Scope::default()));
        self.run(Frame::new(index, Vec::new()), &module.statements)?;
        Ok(index)
    }

    pub(super) fn run(&mut self, frame: Frame, body: &'a [Statement]) -> Result<Flow> {
        let caller = std::mem::replace(&mut self.frame, frame);
        let flow = self.block(body)?;
        let frame = std::mem::replace(&mut self.frame, caller);
        Ok(if frame.may_have_returned { Flow::Return(Value::Unknown) } else { flow })
    }

    fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == MAX_DEPTH {
            return Err(Exhausted);
        }
        (self.check_cancelled)();
        self.heap.spend(1)?;
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        result
    }

    pub(super) fn scope(&mut self) -> &mut Scope {
        self.frame.scopes.last_mut().unwrap_or(&mut self.modules[self.frame.module].1)
    }

    fn block(&mut self, statements: &'a [Statement]) -> Result<Flow> {
        for statement in statements {
            match self.nested(|this| this.statement(statement))? {
                Flow::Next => {}
                flow => return Ok(flow),
            }
        }
        Ok(Flow::Next)
    }

    fn statement(&mut self, statement: &'a Statement) -> Result<Flow> {
        match statement {
            Statement::Expr(expr) => _ = self.expr(expr)?,
            Statement::Assign { target, value } => {
                let value = self.expr(value)?;
                self.assign(target, value)?;
            }
            Statement::Update { target, operator, value } => {
                let (old, operand) = (self.expr(target)?, self.expr(value)?);
                let value = self.heap.binary(*operator, &old, &operand)?;
                // `+=` and `|=` work in place, so the other names no longer hold what we know.
                self.heap.add_unknown(&old);
                self.assign(target, value)?;
            }
            Statement::If(arms) => return self.branch(arms),
            Statement::For { target, items, body } => {
                for item in self.items(items)? {
                    self.assign(target, item)?;
                    match self.block(body)? {
                        Flow::Next | Flow::Continue => {}
                        Flow::Break => break,
                        flow @ Flow::Return(_) => return Ok(flow),
                    }
                }
            }
            Statement::Def(function) => {
                let value = Value::Function(self.functions.len());
                self.functions.push((function, self.frame.module));
                self.scope().insert(function.name.clone(), value);
            }
            Statement::Return(value) => return self.expr(value).map(Flow::Return),
            Statement::Break => return Ok(Flow::Break),
            Statement::Continue => return Ok(Flow::Continue),
        }
        Ok(Flow::Next)
    }

    fn branch(&mut self, arms: &'a [(Expr, Vec<Statement>)]) -> Result<Flow> {
        for (index, (condition, body)) in arms.iter().enumerate() {
            match self.truth(condition)? {
                Some(true) => return self.block(body),
                Some(false) => {}
                None => return self.both_branches(body, &arms[index + 1..]),
            }
        }
        Ok(Flow::Next)
    }

    /// The variables on which the two disagree become unknown.
    fn both_branches(
        &mut self,
        body: &'a [Statement],
        others: &'a [(Expr, Vec<Statement>)],
    ) -> Result<Flow> {
        let before = self.scope().clone();
        self.heap.spend(before.len())?;
        let earlier_changes = self.heap.changed.len();
        let first = self.block(body)?;
        let after_first = std::mem::replace(self.scope(), before);
        let second = self.nested(|this| this.branch(others))?;
        // Containers are shared, so they now hold the changes of both.
        let changed = self.heap.changed.split_off(earlier_changes);
        changed.iter().for_each(|container| self.heap.add_unknown(container));
        for (name, value) in after_first {
            let merged = self.scope().entry(name).or_insert_with(|| value.clone());
            if *merged != value {
                *merged = Value::Unknown;
            }
        }
        Ok(match (first, second) {
            (first, second) if first == second => first,
            (Flow::Return(_), Flow::Return(_)) => Flow::Return(Value::Unknown),
            (Flow::Return(_), _) | (_, Flow::Return(_)) => {
                self.frame.may_have_returned = true;
                Flow::Next
            }
            _ => Flow::Next,
        })
    }

    fn assign(&mut self, target: &'a Expr, value: Value) -> Result<()> {
        self.heap.spend(1)?;
        match target {
            Expr::Name(name) => _ = self.scope().insert(name.clone(), value),
            Expr::List(targets) => {
                let mut items = self.heap.items(&value)?.into_iter();
                for target in targets {
                    self.assign(target, items.next().unwrap_or(Value::Unknown))?;
                }
            }
            Expr::Binary(Operator::Index, operands) => match self.all(operands)? {
                [Value::Dict(dict), key] => {
                    self.heap.changed.push(Value::Dict(dict));
                    self.heap.insert(dict, key, value)?;
                }
                [container, _] => self.heap.forget(&container),
            },
            _ => {}
        }
        Ok(())
    }

    fn all<const N: usize>(&mut self, exprs: &'a [Expr; N]) -> Result<[Value; N]> {
        let mut values = [const { Value::Unknown }; N];
        for (value, expr) in values.iter_mut().zip(exprs) {
            *value = self.expr(expr)?;
        }
        Ok(values)
    }

    pub(super) fn items(&mut self, expr: &'a Expr) -> Result<Vec<Value>> {
        self.expr(expr).and_then(|value| self.heap.items(&value))
    }

    pub(super) fn entries(&mut self, expr: &'a Expr) -> Result<Vec<(Value, Value)>> {
        self.expr(expr).and_then(|value| self.heap.entries(&value))
    }

    fn truth(&mut self, expr: &'a Expr) -> Result<Option<bool>> {
        self.expr(expr).map(|value| self.heap.truth(&value))
    }

    pub(super) fn expr(&mut self, expr: &'a Expr) -> Result<Value> {
        self.nested(|this| this.value_of(expr))
    }

    fn value_of(&mut self, expr: &'a Expr) -> Result<Value> {
        Ok(match expr {
            Expr::Unknown => Value::Unknown,
            Expr::None => Value::None,
            Expr::Bool(truth) => Value::Bool(*truth),
            Expr::Int(number) => Value::Int(*number),
            Expr::Str(text) => Value::Str(text.clone()),
            Expr::Name(name) => {
                let scopes = self.frame.scopes.iter().rev();
                let mut scopes = scopes.chain([&self.modules[self.frame.module].1]);
                let value = scopes.find_map(|scope| scope.get(name)).cloned();
                value.unwrap_or_else(|| Value::Opaque(name.clone()))
            }
            Expr::List(items) => {
                let items = items.iter().map(|item| self.expr(item)).collect::<Result<_>>()?;
                self.heap.list(items)?
            }
            Expr::Dict(pairs) => self.entries(pairs).and_then(|entries| self.heap.dict(entries))?,
            Expr::Comprehension(body, clauses) => {
                let mut items = Vec::new();
                self.frame.scopes.push(Scope::default());
                self.comprehension(body, clauses, &mut items)?;
                self.frame.scopes.pop();
                self.heap.list(items)?
            }
            Expr::Attribute(object, name) => {
                let object = self.expr(object)?;
                let field = self.attribute(&object, name)?;
                // It is a method, which may be called under another name.
                if field.is_none() && MUTATING_METHODS.contains(&name.as_str()) {
                    self.heap.forget(&object);
                }
                field.unwrap_or(Value::Unknown)
            }
            Expr::Slice(parts) => {
                let [value, start, end] = self.all(parts)?;
                self.heap.slice(&value, &start, &end)?
            }
            Expr::Call(callee, arguments) => self.call(callee, arguments)?,
            Expr::Not(operand) => {
                self.truth(operand)?.map_or(Value::Unknown, |it| Value::Bool(!it))
            }
            Expr::Binary(operator @ (Operator::And | Operator::Or), operands) => {
                let left = self.expr(&operands[0])?;
                match self.heap.truth(&left) {
                    Some(truth) if truth == (*operator == Operator::Or) => left,
                    Some(_) => self.expr(&operands[1])?,
                    None => Value::Unknown,
                }
            }
            Expr::Binary(operator, operands) => {
                let [left, right] = self.all(operands)?;
                self.heap.binary(*operator, &left, &right)?
            }
            Expr::Conditional(parts) => match self.truth(&parts[1])? {
                Some(truth) => self.expr(&parts[if truth { 0 } else { 2 }])?,
                None => {
                    let (then, otherwise) = (self.expr(&parts[0])?, self.expr(&parts[2])?);
                    self.heap
                        .select([self.heap.arms(&then), self.heap.arms(&otherwise)].concat())?
                }
            },
        })
    }

    fn comprehension(
        &mut self,
        body: &'a Expr,
        clauses: &'a [Clause],
        items: &mut Vec<Value>,
    ) -> Result<()> {
        let Some((clause, rest)) = clauses.split_first() else {
            items.push(self.expr(body)?);
            return Ok(());
        };
        self.nested(|this| match clause {
            Clause::If(condition) if this.truth(condition)? == Some(false) => Ok(()),
            Clause::If(_) => this.comprehension(body, rest, items),
            Clause::For { target, items: source } => {
                this.items(source)?.into_iter().try_for_each(|item| {
                    this.assign(target, item)?;
                    this.comprehension(body, rest, items)
                })
            }
        })
    }

    /// A field of a struct, or a member of a module that is not loaded.
    pub(super) fn attribute(&mut self, object: &Value, name: &SmolStr) -> Result<Option<Value>> {
        Ok(match object {
            Value::Opaque(module) if module == "native" => Some(Value::Opaque(name.clone())),
            Value::Opaque(module) => {
                self.heap.spend_bytes(module.len() + name.len())?;
                Some(Value::Opaque(format!("{module}.{name}").into()))
            }
            Value::Dict(dict) => {
                let position = self.heap.position(*dict, &Value::Str(name.clone()))?;
                position.map(|index| self.heap.dicts[*dict][index].1.clone())
            }
            _ => None,
        })
    }
}
