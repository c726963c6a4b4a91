//! Results that do not exist, and changes to copies that nothing reads.

use weft_data::schema::Name;

use crate::check::flow::first_position;
use crate::check::inference::Inference;
use crate::check::inferred::Inferred;
use crate::check::survey::member_name;
use crate::syntax::{ChainStep, Expr, ExprKind, SourcePosition};
use crate::vm::{ScriptFunction, ValueKind};

/// A parameter with one of these names is meant as an index.
const INDEX_NAMES: [&str; 5] = ["i", "j", "k", "idx", "index"];

impl<'a> Inference<'a> {
    /// Warns, and returns true, if the script uses the result of a call that has none.
    pub fn check_missing_result(&mut self, overloads: &[&ScriptFunction], position: SourcePosition) -> bool {
        let Some(function) = overloads.first() else { return false };
        let is_missing = overloads.iter().all(|function| function.returns == ValueKind::Unit)
            && self.survey.used_results.contains(&position);
        if is_missing {
            self.warn(position, || {
                let reason = if function.changes_receiver { "changes its value in place and " } else { "" };
                format!("`{}` {reason}has no result; call it as a statement of its own", function.name)
            });
        }
        is_missing
    }

    /// Warns of `for_each(|item| ..)`, which gives the item as `this`.
    pub fn check_for_each(&mut self, params: &[Name], body: &Expr, position: SourcePosition) {
        if let [param] = params
            && !INDEX_NAMES.contains(&param.as_str())
            && mentions(body, param)
            && !mentions(body, "this")
        {
            self.warn(position, || {
                format!(
                    "`for_each` gives the item as `this`, so `{param}` is its index; write `for {param} in ..`, or \
                     name the parameter `index` if that is meant"
                )
            });
        }
    }

    /// Warns of a write to a member of the loop variable `name`, whose value is `item`, if the write is lost.
    pub fn check_loop_writes(&mut self, name: &Name, item: &Inferred<'a>, body: &Expr) {
        if !matches!(item.plain(), Inferred::Map | Inferred::Vec2) {
            return;
        }
        let mut writes = UnreadWrites { name, pending: Vec::new(), read_count: 0, is_untraceable: false };
        writes.visit(body);
        // A deeper member may belong to an entity. Only a map that a script has made can hold a component.
        let is_copied = |steps: &[ChainStep]| match steps {
            [_] => true,
            [_, last] => *item != Inferred::Map && member_name(last).is_some_and(|axis| axis == "x" || axis == "y"),
            _ => false,
        };
        if let Some((target, _)) = writes.pending.iter().find(|(_, steps)| is_copied(steps) && !writes.is_untraceable) {
            self.warn(first_position(target), || {
                format!(
                    "`{name}` is a copy of the item, so this change is lost; write to the array by index, as in \
                     `for ({name}, i) in list {{ list[i].member = .. }}`"
                )
            });
        }
    }
}

fn mentions(body: &Expr, name: &str) -> bool {
    let mut is_found = false;
    body.walk(&mut |expr| is_found |= expr.variable_name() == Some(name));
    is_found
}

/// Finds the writes to a variable's members that no read of the variable follows.
struct UnreadWrites<'e> {
    name: &'e str,
    /// The root and the links of each target.
    pending: Vec<(&'e Expr, &'e [ChainStep])>,
    read_count: usize,
    /// Whether a closure holds the variable, or another variable has its name.
    is_untraceable: bool,
}

impl<'e> UnreadWrites<'e> {
    fn visit(&mut self, expr: &'e Expr) {
        if let ExprKind::Assign { target, value, .. } = &expr.kind
            && let ExprKind::Chain { root, steps } = &target.kind
            && root.variable_name() == Some(self.name)
        {
            for part in std::iter::once(&**value).chain(steps.iter().flat_map(ChainStep::args)) {
                self.visit(part);
            }
            // A deeper write reads the members on its way.
            if steps.len() > 1 {
                self.note_read();
            }
            return self.pending.push((root, steps));
        }
        let earlier_counts = (self.read_count, self.pending.len());
        for child in expr.children() {
            self.visit(child);
        }
        match &expr.kind {
            ExprKind::Let { name, .. } | ExprKind::For { item: name, .. } if name.name == self.name => {
                self.is_untraceable = true;
            }
            ExprKind::Closure { .. } => self.is_untraceable |= earlier_counts != (self.read_count, self.pending.len()),
            // The next round of an inner loop reads what this round has written.
            ExprKind::For { .. } | ExprKind::While { .. } | ExprKind::DoWhile { .. }
                if self.read_count > earlier_counts.0 =>
            {
                self.note_read();
            }
            _ if expr.variable_name() == Some(self.name) => self.note_read(),
            _ => {}
        }
    }

    fn note_read(&mut self) {
        self.read_count += 1;
        self.pending.clear();
    }
}
