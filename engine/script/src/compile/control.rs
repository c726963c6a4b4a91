//! Compiles statements: blocks, variables, choices, loops and `try`.

use super::function::{FunctionCompiler, LocalVariable, OpenLoop};
use crate::syntax::{BinaryOp, CasePattern, Expr, ExprKind, Identifier, SourcePosition, SwitchArm, SwitchCase};
use crate::value::{ScriptRange, ScriptValue};
use crate::vm::bytecode::{Instruction, Operand, Register, TryBlock, WatchSource};

impl FunctionCompiler<'_, '_> {
    /// Compiles any expression, and puts its value into `to`, if there is one. Only a `let` keeps a register.
    pub(super) fn statement(&mut self, expr: &Expr, to: Option<Register>) {
        let position = expr.position;
        let mut mark = self.top;
        match &expr.kind {
            ExprKind::Block(statements) => {
                let variable_count = self.variables.len();
                for (index, statement) in statements.iter().enumerate() {
                    self.statement(statement, to.filter(|_| index + 1 == statements.len()));
                }
                if statements.is_empty() {
                    self.unit_into(position, to);
                }
                self.variables.truncate(variable_count);
            }
            ExprKind::Let { name, is_constant, value } => {
                let register = self.temporary(value);
                self.watch(position, &name.name, WatchSource::Value(register));
                self.declare(name, register, *is_constant);
                self.unit_into(position, to);
                mark = self.top;
            }
            ExprKind::Assign { target, op, value } => {
                self.assignment(position, target, *op, value);
                self.unit_into(position, to);
            }
            ExprKind::If { condition, then, otherwise } => self.choice(condition, then, otherwise.as_deref(), to),
            ExprKind::Switch { subject, cases, arms, default } => self.switch(subject, cases, arms, *default, to),
            ExprKind::While { condition, body } => self.while_loop(position, condition.as_deref(), body, to),
            ExprKind::DoWhile { body, condition, is_until } => {
                let start = self.here();
                let open = self.loop_body(body, to);
                let repeats = self.branch(condition, !is_until);
                self.patch(repeats, start);
                self.close_loop(position, open);
            }
            ExprKind::For { item, counter, source, body } => self.for_loop(item, counter.as_ref(), source, body, to),
            ExprKind::Break(value) => {
                let result = self.loops.last().and_then(|open| open.result);
                match value {
                    Some(value) => self.statement(value, result),
                    None => self.unit_into(position, result),
                }
                self.leave_loop(position, |open| &mut open.breaks);
            }
            ExprKind::Continue => self.leave_loop(position, |open| &mut open.continues),
            ExprKind::Return(value) => {
                let operand = self.optional_operand(value.as_deref());
                if value.is_some() {
                    self.watch(position, "", WatchSource::Value(operand));
                }
                self.emit(position, Instruction::Return { value: operand });
            }
            ExprKind::Throw(value) => {
                // In a `catch` block, a bare `throw` passes the error on.
                let caught = self.caught_errors.last().copied().filter(|_| value.is_none());
                let value = caught.unwrap_or_else(|| self.optional_operand(value.as_deref()));
                self.emit(position, Instruction::Throw { value });
            }
            ExprKind::Try { body, error, handler } => self.try_block(position, body, error.as_ref(), handler, to),
            _ => {
                let to = to.unwrap_or_else(|| self.allocate());
                self.expr_into(expr, to);
            }
        }
        self.top = mark;
    }

    fn unit_into(&mut self, position: SourcePosition, to: Option<Register>) {
        if let Some(to) = to {
            self.load_constant(position, ScriptValue::Unit, to);
        }
    }

    fn optional_operand(&mut self, value: Option<&Expr>) -> Operand {
        match value {
            Some(value) => self.operand(value),
            None => self.constant(ScriptValue::Unit),
        }
    }

    fn choice(&mut self, condition: &Expr, then: &Expr, otherwise: Option<&Expr>, to: Option<Register>) {
        let position = condition.position;
        self.watch(position, "", WatchSource::Condition);
        let if_false = self.branch(condition, false);
        self.watch(position, "", WatchSource::ConditionHeld);
        self.statement(then, to);
        if otherwise.is_none() && to.is_none() {
            return self.patch_here(if_false);
        }
        let done = self.emit(position, Instruction::Jump { target: 0 });
        self.patch_here(if_false);
        match otherwise {
            Some(otherwise) => self.statement(otherwise, to),
            None => self.unit_into(position, to),
        }
        self.patch_here([done]);
    }

    fn switch(
        &mut self,
        subject: &Expr,
        cases: &[SwitchCase],
        arms: &[SwitchArm],
        default: Option<usize>,
        to: Option<Register>,
    ) {
        let position = subject.position;
        let subject = self.operand_before(subject, arms.iter().filter_map(|arm| arm.guard.as_ref()));
        self.watch(position, "", WatchSource::Value(subject));
        let mut patterns = vec![Vec::new(); arms.len()];
        for case in cases {
            patterns[case.arm].extend(match case.pattern {
                CasePattern::Value(ref value) => self.fold(value),
                CasePattern::Range(start, end, is_inclusive) => {
                    Some(ScriptRange::Ints { start, end, is_inclusive }.into())
                }
            });
        }
        let mut done = Vec::new();
        for (arm, patterns) in arms.iter().zip(patterns).filter(|(_, patterns)| !patterns.is_empty()) {
            // Each pattern but the last jumps to the arm if it matches. The last jumps past the arm if it does not.
            let last = patterns.len() - 1;
            let mut tests = Vec::new();
            for (index, pattern) in patterns.into_iter().enumerate() {
                let pattern = self.constant(pattern);
                tests.push(
                    self.emit(position, Instruction::JumpIfMatched { when: index < last, subject, pattern, target: 0 }),
                );
            }
            let mut misses = tests.split_off(last);
            self.patch_here(tests);
            if let Some(guard) = &arm.guard {
                misses.extend(self.branch(guard, false));
            }
            self.scoped(&arm.body, to);
            done.push(self.emit(position, Instruction::Jump { target: 0 }));
            self.patch_here(misses);
        }
        match default {
            Some(default) => self.scoped(&arms[default].body, to),
            None => self.unit_into(position, to),
        }
        self.patch_here(done);
    }

    /// A statement whose variable, if it is a `let`, ends with it.
    fn scoped(&mut self, body: &Expr, to: Option<Register>) {
        let variable_count = self.variables.len();
        self.statement(body, to);
        self.variables.truncate(variable_count);
    }

    /// The condition stands after the body, so that a round takes one jump.
    fn while_loop(&mut self, position: SourcePosition, condition: Option<&Expr>, body: &Expr, to: Option<Register>) {
        let entry = condition.map(|_| self.emit(position, Instruction::Jump { target: 0 }));
        let start = self.here();
        if let Some(condition) = condition {
            self.watch(condition.position, "", WatchSource::ConditionHeld);
        }
        let open = self.loop_body(body, to);
        self.patch_here(entry);
        let repeats = match condition {
            Some(condition) => {
                self.watch(condition.position, "", WatchSource::Condition);
                self.branch(condition, true)
            }
            None => vec![self.emit(position, Instruction::Jump { target: 0 })],
        };
        self.patch(repeats, start);
        self.close_loop(position, open);
    }

    fn for_loop(
        &mut self,
        item: &Identifier,
        counter: Option<&Identifier>,
        source: &Expr,
        body: &Expr,
        to: Option<Register>,
    ) {
        let position = source.position;
        let variable_count = self.variables.len();
        let first = self.top;
        let is_inclusive = match &source.kind {
            ExprKind::Binary(op @ (BinaryOp::Range | BinaryOp::RangeInclusive), start, end) => {
                self.temporary(start);
                self.temporary(end);
                Some(*op == BinaryOp::RangeInclusive)
            }
            _ => {
                self.temporary(source);
                let cursor = self.allocate();
                self.unit_into(position, Some(cursor));
                None
            }
        };
        // The loop counts in registers of its own, since its body may change the variables.
        let counter = counter.map(|name| {
            let rounds = self.allocate();
            self.load_constant(position, ScriptValue::Int(0), rounds);
            (self.loop_variable(name), rounds)
        });
        let variable = self.loop_variable(item);
        let next = if variable.is_cell { self.allocate() } else { variable.register };

        let entry = match is_inclusive {
            Some(is_inclusive) => {
                let entry = self.emit(position, Instruction::StartCount { counter: first, is_inclusive, exit: 0 });
                self.emit(position, Instruction::Copy { to: next, from: first });
                entry
            }
            None => self.emit(position, Instruction::Jump { target: 0 }),
        };
        let target = self.here() as u32;
        self.watch(item.position, &item.name, WatchSource::Value(next));
        self.set_variable(position, &variable, next);
        if let Some((counter, rounds)) = counter {
            self.set_variable(position, &counter, rounds);
            let right = self.constant(ScriptValue::Int(1));
            self.emit(position, Instruction::AddAssign { to: rounds, right });
        }
        let open = self.loop_body(body, to);
        if is_inclusive.is_some() {
            self.emit(position, Instruction::NextCount { counter: first, item: next, target });
            self.patch_here([entry]);
        } else {
            self.patch_here([entry]);
            self.emit(position, Instruction::NextItem { source: first, item: next, target });
        }
        self.close_loop(position, open);
        self.variables.truncate(variable_count);
    }

    /// As in Rhai, all rounds share one variable.
    fn loop_variable(&mut self, name: &Identifier) -> LocalVariable {
        let register = self.allocate();
        self.declare(name, register, false)
    }

    fn set_variable(&mut self, position: SourcePosition, variable: &LocalVariable, from: Register) {
        if variable.is_cell {
            self.assign_place(position, variable.place(), None, from);
        } else if variable.register != from {
            self.emit(position, Instruction::Copy { to: variable.register, from });
        }
    }

    /// Compiles a loop's body. `continue` leads to the instruction after it.
    fn loop_body(&mut self, body: &Expr, result: Option<Register>) -> OpenLoop {
        self.loops.push(OpenLoop { result, ..OpenLoop::default() });
        self.statement(body, None);
        let mut open = self.loops.pop().unwrap_or_default();
        self.patch_here(std::mem::take(&mut open.continues));
        open
    }

    fn close_loop(&mut self, position: SourcePosition, open: OpenLoop) {
        self.unit_into(position, open.result);
        self.patch_here(open.breaks);
    }

    fn leave_loop(&mut self, position: SourcePosition, jumps: impl FnOnce(&mut OpenLoop) -> &mut Vec<usize>) {
        let jump = self.emit(position, Instruction::Jump { target: 0 });
        match self.loops.last_mut() {
            Some(open) => jumps(open).push(jump),
            None => self.error(position, "`break` and `continue` belong into the body of a loop".into()),
        }
    }

    fn try_block(
        &mut self,
        position: SourcePosition,
        body: &Expr,
        name: Option<&Identifier>,
        handler: &Expr,
        to: Option<Register>,
    ) {
        let error = self.allocate();
        let start = self.here();
        self.open_tries += 1;
        self.statement(body, to);
        self.open_tries -= 1;
        let end = self.emit(position, Instruction::Jump { target: 0 });
        self.output.try_blocks.push(TryBlock { start, end, error, handler: self.here() });

        let variable_count = self.variables.len();
        if let Some(name) = name {
            let register = self.allocate();
            self.emit(position, Instruction::Copy { to: register, from: error });
            self.watch(name.position, &name.name, WatchSource::Value(register));
            self.declare(name, register, false);
        }
        self.caught_errors.push(error);
        self.statement(handler, None);
        self.caught_errors.pop();
        self.variables.truncate(variable_count);
        self.unit_into(position, to);
        self.patch_here([end]);
    }
}
