//! Compiles values: literals, variables, operators, closures and conditions.

use super::function::{FunctionCompiler, NameMeaning, free_names};
use crate::syntax::{BinaryOp, ChainStepKind, Expr, ExprKind, Identifier, Literal, SourcePosition, UnaryOp};
use crate::value::{CallTarget, Callable, ScriptArray, ScriptMap, ScriptValue};
use crate::vm::bytecode::{Instruction, Operand, Register};
use weft_data::schema::Name;

impl FunctionCompiler<'_, '_> {
    /// Puts the value of `expr` into a register.
    pub(super) fn expr_into(&mut self, expr: &Expr, to: Register) {
        let position = expr.position;
        if let Some(value) = self.fold(expr) {
            return self.load_constant(position, value, to);
        }
        let mark = self.top;
        match &expr.kind {
            ExprKind::This => {
                self.emit(position, Instruction::Copy { to, from: 0 });
            }
            ExprKind::Variable { module, name } => self.name_into(position, module.as_ref(), name, to),
            ExprKind::Template(parts) => {
                let (first, count) = self.run_of(parts);
                self.emit(position, Instruction::MakeText { to, first, count });
            }
            ExprKind::Array(items) => {
                let (first, count) = self.run_of(items);
                self.emit(position, Instruction::MakeArray { to, first, count });
            }
            ExprKind::Map(members) => {
                for (key, value) in members {
                    let register = self.allocate();
                    self.load_constant(key.position, (&key.name).into(), register);
                    let register = self.allocate();
                    self.expr_into(value, register);
                }
                self.emit(position, Instruction::MakeMap { to, first: mark, count: self.top - mark });
            }
            ExprKind::Closure { params, body } => self.closure_into(position, params, body, to),
            ExprKind::Chain { root, steps } => self.chain_into(root, steps, to),
            ExprKind::Call { module, name, args } => self.call_into(position, module.as_ref(), name, args, to),
            ExprKind::Unary(op, operand) => {
                let operand = self.operand(operand);
                self.emit(position, Instruction::Unary { op: *op, to, operand });
            }
            ExprKind::Binary(op, left, right) => {
                // A sum of many terms adds up in its result, unless that is a variable which a later term may read.
                let is_free = self.variables.iter().all(|variable| variable.register != to);
                let left = if is_free && matches!(left.kind, ExprKind::Binary(..)) {
                    self.expr_into(left, to);
                    to
                } else {
                    self.operand_before(left, [&**right])
                };
                let right = self.operand(right);
                self.emit(position, binary(*op, to, left, right));
            }
            ExprKind::And(_) | ExprKind::Or(_) => {
                let if_false = self.branch(expr, false);
                self.load_constant(position, true.into(), to);
                let done = self.emit(position, Instruction::Jump { target: 0 });
                self.patch_here(if_false);
                self.load_constant(position, false.into(), to);
                self.patch_here([done]);
            }
            ExprKind::Coalesce(choices) => {
                let mut done = Vec::new();
                for choice in choices {
                    self.expr_into(choice, to);
                    done.push(self.emit(position, Instruction::JumpIfUnit { when: false, value: to, target: 0 }));
                }
                self.patch_here(done);
            }
            _ => self.statement(expr, Some(to)),
        }
        self.top = mark;
    }

    /// An operand for `expr`. It may take a register, which the caller frees.
    pub(super) fn operand(&mut self, expr: &Expr) -> Operand {
        if let Some(value) = self.fold(expr) {
            return self.constant(value);
        }
        match self.variable_of(expr) {
            Some(variable) if !variable.is_cell => variable.register,
            _ => self.temporary(expr),
        }
    }

    /// Like [`Self::operand`], but a variable is copied if the expressions that run `later` may change it.
    pub(super) fn operand_before<'e>(&mut self, expr: &Expr, later: impl IntoIterator<Item = &'e Expr>) -> Operand {
        let is_at_risk =
            expr.variable_name().is_some_and(|name| later.into_iter().any(|later| may_change(later, name)));
        if is_at_risk { self.temporary(expr) } else { self.operand(expr) }
    }

    /// A new register with the value of `expr`.
    pub(super) fn temporary(&mut self, expr: &Expr) -> Register {
        let register = self.allocate();
        self.expr_into(expr, register);
        register
    }

    /// Puts the values into registers that follow each other. Returns the first, and their number.
    fn run_of(&mut self, exprs: &[Expr]) -> (Register, u16) {
        let first = self.top;
        for expr in exprs {
            self.temporary(expr);
        }
        (first, self.top - first)
    }

    /// The value of a literal, of an array or map of literals, or of a top-level constant that is a literal.
    pub(super) fn fold(&self, expr: &Expr) -> Option<ScriptValue> {
        Some(match &expr.kind {
            ExprKind::Literal(literal) => match literal {
                Literal::Unit => ScriptValue::Unit,
                Literal::Bool(value) => (*value).into(),
                Literal::Int(number) => (*number).into(),
                Literal::Float(number) => (*number).into(),
                Literal::Char(letter) => (*letter).into(),
                Literal::Text(text) => text.into(),
            },
            ExprKind::Array(items) => items.iter().map(|item| self.fold(item)).collect::<Option<_>>()?,
            ExprKind::Map(members) => {
                let members = members.iter().map(|(key, value)| Some((key.name.clone(), self.fold(value)?)));
                ScriptMap(members.collect::<Option<_>>()?).into()
            }
            ExprKind::Variable { module, name } => match self.resolve(module.as_ref(), name) {
                NameMeaning::Global(_, constant) if matches!(constant.value.kind, ExprKind::Literal(_)) => {
                    self.fold(&constant.value)?
                }
                _ => return None,
            },
            _ => return None,
        })
    }

    fn name_into(&mut self, position: SourcePosition, module: Option<&Identifier>, name: &Name, to: Register) {
        let instruction = match self.resolve(module, name) {
            NameMeaning::Variable(variable) if variable.is_cell => {
                Instruction::LoadCell { to, cell: variable.register }
            }
            NameMeaning::Variable(variable) => Instruction::Copy { to, from: variable.register },
            NameMeaning::Global(global, _) => Instruction::LoadGlobal { to, global },
            NameMeaning::Game => Instruction::LoadGame { to },
            NameMeaning::Function(unit) => {
                let function = Callable {
                    target: CallTarget::Named { name: name.clone(), unit },
                    curried: ScriptArray::default(),
                };
                return self.load_constant(position, function.into(), to);
            }
            // A call of what the shared script lacks fails when it is reached, and says so.
            NameMeaning::Unknown if module.is_some() => return self.call_into(position, module, name, &[], to),
            NameMeaning::Unknown => return self.report_unknown_variable(position, name),
        };
        self.emit(position, instruction);
    }

    fn closure_into(&mut self, position: SourcePosition, params: &[Name], body: &Expr, to: Register) {
        let captures: Vec<_> =
            free_names(params, body).iter().filter_map(|name| self.variable(name).cloned()).collect();
        let first = self.top;
        for capture in &captures {
            let to = self.allocate();
            self.emit(position, Instruction::Copy { to, from: capture.register });
        }
        let function = self.closure_function(&captures, params, body);
        self.emit(position, Instruction::MakeClosure { to, first, count: self.top - first, function });
    }

    /// Compiles a condition. Returns the jumps that are taken if its value is `when`; otherwise it falls through.
    pub(super) fn branch(&mut self, condition: &Expr, when: bool) -> Vec<usize> {
        let position = condition.position;
        let mark = self.top;
        let jumps = match &condition.kind {
            ExprKind::Unary(UnaryOp::Not, operand) => self.branch(operand, !when),
            ExprKind::And(parts) | ExprKind::Or(parts) => {
                // One false part decides an `&&`, and one true part an `||`.
                let deciding = matches!(condition.kind, ExprKind::Or(_));
                let mut jumps = Vec::new();
                let mut skips = Vec::new();
                for (index, part) in parts.iter().enumerate() {
                    if deciding == when || index + 1 == parts.len() {
                        jumps.extend(self.branch(part, when));
                    } else {
                        skips.extend(self.branch(part, deciding));
                    }
                }
                self.patch_here(skips);
                jumps
            }
            ExprKind::Binary(BinaryOp::Compare(op), left, right) => {
                let left = self.operand_before(left, [&**right]);
                let right = self.operand(right);
                vec![self.emit(position, Instruction::JumpIfCompared { when, op: *op, left, right, target: 0 })]
            }
            _ => {
                let condition = self.operand(condition);
                vec![self.emit(position, Instruction::JumpIf { when, condition, target: 0 })]
            }
        };
        self.top = mark;
        jumps
    }
}

pub(super) fn binary(op: BinaryOp, to: Register, left: Operand, right: Operand) -> Instruction {
    match op {
        BinaryOp::Add => Instruction::Add { to, left, right },
        BinaryOp::Subtract => Instruction::Subtract { to, left, right },
        BinaryOp::Multiply => Instruction::Multiply { to, left, right },
        BinaryOp::Divide => Instruction::Divide { to, left, right },
        BinaryOp::Remainder => Instruction::Remainder { to, left, right },
        _ => Instruction::Binary { op, to, left, right },
    }
}

/// Whether `expr` assigns to the variable, or passes it to a function that could change it.
fn may_change(expr: &Expr, name: &str) -> bool {
    let is_variable = |expr: &Expr| expr.variable_name() == Some(name);
    let mut found = false;
    expr.walk(&mut |expr| {
        found |= match &expr.kind {
            ExprKind::Assign { target, .. } => {
                is_variable(target) || matches!(&target.kind, ExprKind::Chain { root, .. } if is_variable(root))
            }
            ExprKind::Chain { root, steps } => {
                is_variable(root) && steps.iter().any(|step| matches!(step.kind, ChainStepKind::Method(..)))
            }
            ExprKind::Call { args, .. } => args.first().is_some_and(is_variable),
            _ => false,
        };
    });
    found
}
