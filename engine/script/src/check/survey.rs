//! What a script does anywhere in its text, gathered before any type is inferred.

use std::collections::{BTreeMap, BTreeSet};

use weft_data::schema::Name;

use crate::syntax::{BinaryOp, ChainStep, ChainStepKind, Expr, ExprKind, Literal, ScriptTree, SourcePosition};

#[derive(Default)]
pub(super) struct ScriptSurvey<'a> {
    /// The indices of the functions of each name.
    pub functions: BTreeMap<&'a str, Vec<usize>>,
    /// The name and the count of arguments of each call.
    pub calls: BTreeSet<(&'a str, usize)>,
    /// The same for calls into shared scripts, after the script's name.
    pub shared_calls: BTreeSet<(&'a str, &'a str, usize)>,
    /// All that may be the key of a map.
    pub keys: BTreeSet<&'a str>,
    /// The keys whose value is written as a closure or a function.
    pub function_keys: BTreeSet<&'a str>,
    /// The keys that the script looks for with `in`.
    pub tested_keys: BTreeSet<&'a str>,
    /// The variables that are compared with something, so that not each of their values need reach a use.
    pub compared: BTreeSet<&'a str>,
    /// The members that are compared with a text, as in `row.kind == "summon"`.
    pub compared_members: BTreeSet<&'a str>,
    /// The variables whose type the script asks for.
    pub type_tested: BTreeSet<&'a str>,
    /// How often each function, by its index, names each variable.
    pub variable_uses: BTreeMap<(usize, &'a str), usize>,
    /// The calls whose result is surely used. The last call of a block or a closure may be there for its effect.
    pub used_results: BTreeSet<SourcePosition>,
    /// The operands of each `%`.
    remainders: BTreeSet<(Name, Name)>,
    pub uses_shared_scripts: bool,
}

impl<'a> ScriptSurvey<'a> {
    pub fn of(tree: &'a ScriptTree) -> Self {
        let mut survey = Self::default();
        for (index, function) in tree.functions.iter().enumerate() {
            survey.functions.entry(&function.name.name).or_default().push(index);
            function.body.walk(&mut |expr| {
                if let Some(name) = variable_name(expr) {
                    *survey.variable_uses.entry((index, name)).or_default() += 1;
                }
            });
        }
        tree.walk(&mut |expr| survey.visit(expr));
        survey
    }

    /// Whether the script also takes the remainder of this division, as grid maths does with `i % 8` and `i / 8`.
    pub fn takes_remainder(&self, dividend: &Expr, divisor: &Expr) -> bool {
        self.remainders.contains(&(last_word(dividend), last_word(divisor)))
    }

    fn note_used_results(&mut self, expr: &Expr) {
        use ExprKind::*;
        let used = match &expr.kind {
            Chain { steps, .. } => {
                self.used_results.extend(steps.iter().rev().skip(1).map(|step| step.position));
                for step in steps {
                    if let ChainStepKind::Method(name, args) = &step.kind
                        && let [Expr { kind: Closure { body, .. }, .. }] = &args[..]
                        && name == "map"
                        && self.used_results.contains(&step.position)
                    {
                        self.used_results.extend(last_call(last_statement(body)));
                    }
                }
                expr.children()
            }
            Let { .. } | Assign { .. } | Call { .. } | Unary(..) | Binary(..) | Array(_) | Map(_) => expr.children(),
            If { condition: part, .. } | Switch { subject: part, .. } | For { source: part, .. } => vec![&**part],
            _ => return,
        };
        self.used_results.extend(used.into_iter().filter_map(last_call));
    }

    fn visit(&mut self, expr: &'a Expr) {
        self.note_used_results(expr);
        match &expr.kind {
            ExprKind::Variable { module: Some(module), .. } | ExprKind::Call { module: Some(module), .. } => {
                self.uses_shared_scripts |= module.name != "global";
                if let ExprKind::Call { name, args, .. } = &expr.kind {
                    self.shared_calls.insert((&module.name, name, args.len()));
                }
            }
            ExprKind::Call { name, args, .. } => self.visit_call(name, args.len(), args.iter()),
            ExprKind::Chain { root, steps } => {
                for (index, step) in steps.iter().enumerate() {
                    if let ChainStepKind::Method(name, args) = &step.kind {
                        self.visit_call(name, args.len(), (index == 0).then_some(&**root).into_iter().chain(args));
                    }
                }
            }
            ExprKind::Map(members) => {
                for (key, value) in members {
                    self.visit_member(&key.name, value);
                }
            }
            ExprKind::Assign { target, value, .. } => {
                if let ExprKind::Chain { steps, .. } = &target.kind
                    && let Some(key) = steps.last().and_then(member_name)
                {
                    self.visit_member(key, value);
                }
            }
            ExprKind::Literal(Literal::Text(text)) => {
                self.keys.insert(text);
            }
            ExprKind::Binary(BinaryOp::Compare(_), left, right) => {
                self.compared.extend([left, right].into_iter().filter_map(|side| variable_name(side)));
                if left.as_text().or(right.as_text()).is_some() {
                    self.compared_members.extend([left, right].into_iter().filter_map(|side| last_name(side)));
                }
            }
            ExprKind::Binary(BinaryOp::Remainder, left, right) => {
                self.remainders.insert((last_word(left), last_word(right)));
            }
            ExprKind::Switch { subject, .. } => {
                self.compared.extend(variable_name(subject));
                self.compared_members.extend(last_name(subject));
            }
            _ => {}
        }
    }

    fn visit_member(&mut self, key: &'a str, value: &Expr) {
        self.keys.insert(key);
        let is_function = match &value.kind {
            ExprKind::Closure { .. } => true,
            ExprKind::Call { name, .. } => name == "Fn",
            ExprKind::Variable { name, .. } => self.functions.contains_key(name.as_str()),
            _ => false,
        };
        if is_function {
            self.function_keys.insert(key);
        }
    }

    fn visit_call(&mut self, name: &'a str, count: usize, args: impl Iterator<Item = &'a Expr>) {
        self.calls.insert((name, count));
        for arg in args {
            match name {
                "type_of" => self.type_tested.extend(variable_name(arg)),
                "contains" | "starts_with" | "ends_with" => {
                    self.compared.extend(variable_name(arg));
                    self.tested_keys.extend(arg.as_text().map(Name::as_str));
                }
                _ => {}
            }
        }
    }
}

/// The name in `.name` or `["name"]`.
pub(super) fn member_name(step: &ChainStep) -> Option<&Name> {
    match &step.kind {
        ChainStepKind::Member(name) => Some(name),
        ChainStepKind::Index(index) => index.as_text(),
        ChainStepKind::Method(..) => None,
    }
}

pub(super) fn variable_name(expr: &Expr) -> Option<&str> {
    match &expr.kind {
        ExprKind::Variable { name, .. } => Some(name),
        ExprKind::This => Some("this"),
        _ => None,
    }
}

/// The name of a variable, or of the member that ends a chain.
fn last_name(expr: &Expr) -> Option<&str> {
    match &expr.kind {
        ExprKind::Chain { steps, .. } => steps.last().and_then(member_name).map(Name::as_str),
        _ => variable_name(expr),
    }
}

/// Tells simple operands apart. All others are alike.
fn last_word(expr: &Expr) -> Name {
    match &expr.kind {
        ExprKind::Literal(Literal::Int(number)) => number.to_string().into(),
        _ => last_name(expr).unwrap_or_default().into(),
    }
}

/// The place of the call that gives an expression its value.
fn last_call(expr: &Expr) -> Option<SourcePosition> {
    match &expr.kind {
        ExprKind::Call { .. } => Some(expr.position),
        ExprKind::Chain { steps, .. } => steps.last().map(|step| step.position),
        _ => None,
    }
}

fn last_statement(expr: &Expr) -> &Expr {
    match &expr.kind {
        ExprKind::Block(statements) => statements.last().map_or(expr, last_statement),
        _ => expr,
    }
}
