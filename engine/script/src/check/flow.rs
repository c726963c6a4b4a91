//! Infers the type of an expression, and follows variables, branches and loops.

use weft_content::{asset_path, suggestion};
use weft_data::schema::Name;
use weft_data::template::icons_in;

use super::inference::{FlowSlot, Inference, InferredVariable};
use super::inferred::{FieldHolder, Inferred, IntFacts, TextOrigin};
use super::report::{ReferenceRole, ScriptName};
use crate::syntax::{
    CasePattern, ChainStepKind, Expr, ExprKind, Identifier, Literal, SourcePosition, SwitchArm, SwitchCase, UnaryOp,
};

/// The undefined components that `has` has found, for each outcome of a condition.
#[derive(Default)]
struct BranchGuards {
    if_true: Vec<Name>,
    if_false: Vec<Name>,
}

impl<'a> Inference<'a> {
    pub(super) fn infer(&mut self, expr: &'a Expr) -> Inferred<'a> {
        match &expr.kind {
            ExprKind::Literal(literal) => self.literal(literal, expr.position),
            ExprKind::Template(parts) => self.template(parts, expr.position),
            ExprKind::Array(items) => Inferred::array_of(self.infer_any_of(items)),
            ExprKind::Map(members) => self.map(members),
            ExprKind::This | ExprKind::Variable { .. } => self.variable(expr).0,
            ExprKind::Chain { root, steps } => self.chain(root, steps, false).value.read(),
            ExprKind::Call { module, name, args } => self.call(module.as_ref(), name, args, expr.position),
            ExprKind::Unary(UnaryOp::Not, _) | ExprKind::And(_) | ExprKind::Or(_) => {
                let BranchGuards { if_true, if_false } = self.condition(expr);
                self.findings.loose_tests.extend(if_true.into_iter().chain(if_false));
                Inferred::Bool
            }
            ExprKind::Unary(op, operand) => self.sign(*op, operand),
            ExprKind::Binary(op, left, right) => self.binary(*op, left, right, expr.position),
            ExprKind::Coalesce(parts) => {
                let mut value = Inferred::Never;
                for (index, part) in parts.iter().enumerate() {
                    value = value.join(&self.infer_as_probe(part, index + 1 < parts.len()));
                }
                value
            }
            ExprKind::Closure { params, body } => self.closure(params, body, &[]),
            ExprKind::Block(statements) => {
                self.scoped(|this| statements.iter().fold(Inferred::Unit, |_, statement| this.infer(statement)))
            }
            ExprKind::Let { name, is_constant, value } => {
                let value = self.infer(value);
                let is_renamable = *is_constant && value.only_text().is_some();
                self.declare(&name.name, if is_renamable { value } else { value.not_renamable() });
                Inferred::Unit
            }
            ExprKind::Assign { target, op, value } => {
                self.assign(target, *op, value);
                Inferred::Unit
            }
            ExprKind::If { condition, then, otherwise } => self.branch(condition, then, otherwise.as_deref()),
            ExprKind::Switch { subject, cases, arms, .. } => self.switch(subject, cases, arms),
            _ => self.loop_or_jump(expr),
        }
    }

    fn infer_any_of(&mut self, exprs: &'a [Expr]) -> Inferred<'a> {
        let mut joined = Inferred::Never;
        for expr in exprs {
            joined = joined.join(&self.infer(expr));
        }
        joined
    }

    /// With `is_probe`, the script only asks whether the value is `()`, so a map need not have the member.
    pub(super) fn infer_as_probe(&mut self, expr: &'a Expr, is_probe: bool) -> Inferred<'a> {
        let outer = std::mem::replace(&mut self.is_probing, is_probe);
        let value = self.infer(expr);
        self.is_probing = outer;
        value
    }

    fn literal(&mut self, literal: &Literal, position: SourcePosition) -> Inferred<'a> {
        // The path of an asset can mean nothing else, wherever it stands.
        if let Literal::Text(path) = literal
            && self.content.asset(path).is_some()
        {
            let origin = TextOrigin::written(path, position);
            self.refer(ScriptName::Asset(asset_path(path)), ReferenceRole::Use, &origin, None);
        }
        if let Literal::Text(text) = literal {
            let content = self.content;
            for icon in icons_in(text).filter(|icon| content.sheet(&asset_path(icon.text)).is_none()) {
                self.warn_of_missing(position, || {
                    format!(
                        "there is no image `{}` for this icon{}",
                        icon.text,
                        suggestion(icon.text, content.sheets().keys())
                    )
                });
            }
        }
        Inferred::of_literal(literal, position, true)
    }

    /// The value of `this`, a variable or a constant, and the slot that a change to it flows into.
    pub(super) fn variable(&mut self, expr: &'a Expr) -> (Inferred<'a>, Option<FlowSlot>) {
        let (name, variable) = match &expr.kind {
            ExprKind::This => {
                let function = self.function.filter(|_| self.closure_depth == 0);
                let variable = |index| InferredVariable { slot: FlowSlot::This(index), initial: Inferred::Never };
                ("this", function.map(variable))
            }
            ExprKind::Variable { module: Some(module), name } if module.name != "global" => {
                return (self.shared_constant(module, name, expr.position), None);
            }
            ExprKind::Variable { module, name } => {
                let local = self.locals.get(name.as_str()).and_then(|all| all.last()).filter(|_| module.is_none());
                (name.as_str(), local.or(self.constants.get(name.as_str())).cloned())
            }
            _ => return (self.infer(expr), None),
        };
        let Some(InferredVariable { slot, initial }) = variable else {
            if name == "game" {
                return (Inferred::Entity(FieldHolder::Other), None);
            }
            self.use_as_value(&TextOrigin::written(&name.into(), expr.position));
            return (Inferred::Unknown, None);
        };
        let assigned = self.slot(slot);
        let value = match initial.join(&assigned) {
            _ if self.survey.type_tested.contains(name) => Inferred::Unknown,
            value if assigned != Inferred::Never => value.without_texts(),
            value if self.survey.compared.contains(name) && value.only_text().is_none() => value.without_texts(),
            value => value,
        };
        (value, Some(slot))
    }

    /// Walks a closure whose first parameters have the types `given`.
    pub(super) fn closure(&mut self, params: &'a [Name], body: &'a Expr, given: &[Inferred<'a>]) -> Inferred<'a> {
        self.closure_depth += 1;
        self.scoped(|this| {
            for (index, param) in params.iter().enumerate() {
                this.declare(param, given.get(index).map_or(Inferred::Unknown, Inferred::without_texts));
            }
            this.infer(body)
        });
        self.closure_depth -= 1;
        Inferred::Function
    }

    /// A test counts as a guard wherever it may have held, which errs on the side of no warning.
    fn condition(&mut self, expr: &'a Expr) -> BranchGuards {
        match &expr.kind {
            ExprKind::Unary(UnaryOp::Not, operand) => {
                let BranchGuards { if_true, if_false } = self.condition(operand);
                BranchGuards { if_true: if_false, if_false: if_true }
            }
            ExprKind::And(parts) | ExprKind::Or(parts) => self.scoped(|this| {
                let mut all = BranchGuards::default();
                for part in parts {
                    let BranchGuards { if_true, if_false } = this.condition(part);
                    let goes_on = if matches!(expr.kind, ExprKind::And(_)) { &if_true } else { &if_false };
                    this.guards.extend_from_slice(goes_on);
                    all.if_true.extend(if_true);
                    all.if_false.extend(if_false);
                }
                all
            }),
            _ => {
                let earlier_count = self.findings.loose_tests.len();
                self.infer(expr);
                let if_true =
                    if is_has_call(expr) { self.findings.loose_tests.split_off(earlier_count) } else { Vec::new() };
                BranchGuards { if_true, if_false: Vec::new() }
            }
        }
    }

    fn guarded(&mut self, guards: &[Name], expr: &'a Expr) -> Inferred<'a> {
        self.scoped(|this| {
            this.guards.extend_from_slice(guards);
            this.infer(expr)
        })
    }

    fn branch(&mut self, condition: &'a Expr, then: &'a Expr, otherwise: Option<&'a Expr>) -> Inferred<'a> {
        let BranchGuards { if_true, if_false } = self.condition(condition);
        let first = self.guarded(&if_true, then);
        let second = otherwise.map_or(Inferred::Unit, |otherwise| self.guarded(&if_false, otherwise));
        // After `if !e.has("x") { return; }` the guard holds to the end of the block. So it does in `if e.has("x") ..`
        // with an `else` that leaves.
        if ends_in_jump(then) {
            self.guards.extend(if_false);
        }
        if otherwise.is_some_and(ends_in_jump) {
            self.guards.extend(if_true);
        }
        first.join(&second)
    }

    fn switch(&mut self, subject: &'a Expr, cases: &'a [SwitchCase], arms: &'a [SwitchArm]) -> Inferred<'a> {
        let compared = self.infer(subject);
        self.check_case_types(&compared, subject, cases);
        let mut arm_starts = vec![subject.position];
        arm_starts.extend(arms.iter().map(|arm| first_position(arm.guard.as_ref().unwrap_or(&arm.body))));
        for case in cases {
            if let CasePattern::Value(value) = &case.pattern
                && let Some(text) = value.as_text()
                && let Some(&[before, after]) = arm_starts.get(case.arm..case.arm + 2)
            {
                let found = self.source.case_position(text, before..after);
                let literal = Literal::Text(text.clone());
                let value = match found {
                    Some(position) => self.literal(&literal, position),
                    None => Inferred::of_literal(&literal, value.position, false),
                };
                self.compare(&compared, &value);
            }
        }
        let mut result = Inferred::Never;
        for arm in arms {
            let guards = arm.guard.as_ref().map(|guard| self.condition(guard).if_true).unwrap_or_default();
            result = result.join(&self.guarded(&guards, &arm.body));
        }
        result
    }

    fn loop_or_jump(&mut self, expr: &'a Expr) -> Inferred<'a> {
        match &expr.kind {
            ExprKind::While { condition, body } => {
                let guards = condition.as_ref().map(|condition| self.condition(condition).if_true).unwrap_or_default();
                self.guarded(&guards, body);
            }
            ExprKind::For { item, counter, source, body } => {
                let source = self.infer(source);
                let value = if source.is_text() { Inferred::Char } else { source.item().not_renamable() };
                self.check_loop_writes(&item.name, &value, body);
                self.scoped(|this| {
                    this.declare(&item.name, value);
                    if let Some(counter) = counter {
                        this.declare(&counter.name, Inferred::Int(IntFacts::ANY));
                    }
                    this.infer(body)
                });
            }
            ExprKind::Try { body, error, handler } => {
                self.infer(body);
                self.scoped(|this| {
                    if let Some(Identifier { name, .. }) = error {
                        this.declare(name, Inferred::Unknown);
                    }
                    this.infer(handler)
                });
            }
            ExprKind::Return(Some(value)) => {
                let value = self.infer(value);
                if let Some(function) = self.function.filter(|_| self.closure_depth == 0) {
                    self.flow_into(FlowSlot::Result(function), &value);
                }
            }
            _ => {
                for child in expr.children() {
                    self.infer(child);
                }
            }
        }
        if ends_in_jump(expr) { Inferred::Never } else { Inferred::Unknown }
    }
}

fn is_has_call(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Call { name, .. } => name == "has",
        ExprKind::Chain { steps, .. } => {
            steps.last().is_some_and(|step| matches!(&step.kind, ChainStepKind::Method(name, _) if name == "has"))
        }
        _ => false,
    }
}

fn ends_in_jump(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Block(statements) => statements.last().is_some_and(ends_in_jump),
        ExprKind::Return(_) | ExprKind::Throw(_) | ExprKind::Break(_) | ExprKind::Continue => true,
        _ => false,
    }
}

/// Where the text of an expression starts, apart from any opening brackets.
pub(super) fn first_position(expr: &Expr) -> SourcePosition {
    let first_operand = match &expr.kind {
        ExprKind::Binary(_, first, _) | ExprKind::Assign { target: first, .. } => Some(&**first),
        ExprKind::And(parts) | ExprKind::Or(parts) | ExprKind::Coalesce(parts) => parts.first(),
        ExprKind::Call { name, args, .. } if name == "contains" => args.last(),
        _ => None,
    };
    first_operand.map_or(expr.position, |operand| first_position(operand).min(expr.position))
}
