//! Walks a script again and again, until what flows into its variables, parameters and results has settled.

use weft_content::{Diagnostic, ProjectFile};
use weft_sim::Program;

use super::inference::{FlowSlot, Inference, InferredVariable, PassFindings, ScriptChecker};
use super::inferred::{Inferred, MessageFamily, TextOrigin};
use super::report::{ReferenceRole, ScriptName, ScriptReport};
use super::survey::member_name;
use crate::handlers::function_table;
use crate::syntax::{ExprKind, FunctionDef, parse};

/// Keeps the cost linear in the script. Real scripts settle in two to five passes.
const MAX_PASSES: usize = 16;

impl ScriptChecker {
    /// Checks a component's script or a shared script, which need not be the version in `program`. The error is the
    /// first mistake in its syntax.
    pub fn check(&mut self, program: &Program, file: &ProjectFile) -> Result<ScriptReport, Diagnostic> {
        run(program, file, Some(self))
    }

    /// Like [`ScriptChecker::check`], but with no warnings, so that no other file is read.
    pub fn list_references(program: &Program, file: &ProjectFile) -> Result<ScriptReport, Diagnostic> {
        run(program, file, None)
    }
}

fn run(program: &Program, file: &ProjectFile, checker: Option<&mut ScriptChecker>) -> Result<ScriptReport, Diagnostic> {
    let tree = parse(file)?;
    let library = function_table(program.engine());
    let mut inference = Inference::new(program, &library, file, &tree, checker);
    inference.settle();
    if let Some(warnings) = inference.follow_shared_calls() {
        // Slots only widen, so they start again with the narrower results of the shared functions.
        inference.slots.clear();
        inference.settle();
        for (position, text) in warnings {
            inference.warn(position, || text);
        }
    }
    Ok(inference.finish())
}

impl<'a> Inference<'a> {
    pub(super) fn settle(&mut self) {
        for pass in 0..=MAX_PASSES {
            self.has_given_up = pass == MAX_PASSES;
            // Callers may stand above or below the functions that they call.
            self.walk_script(pass % 2 == 1);
            if !self.has_changed {
                break;
            }
        }
    }

    fn walk_script(&mut self, is_reversed: bool) {
        let tree = self.tree;
        self.has_changed = false;
        self.findings = PassFindings::default();
        self.function = None;
        self.constants.clear();
        for constant in &tree.constants {
            let value = self.infer(&constant.value);
            let initial = if value.only_text().is_some() { value } else { value.not_renamable() }.into_stored();
            let name = &constant.name.name;
            self.constants.insert(name, InferredVariable { slot: FlowSlot::Variable(name), initial });
        }
        let count = tree.functions.len();
        for step in 0..count {
            let index = if is_reversed { count - 1 - step } else { step };
            self.walk_function(index, &tree.functions[index]);
        }
        for component in std::mem::take(&mut self.findings.loose_tests) {
            self.has_changed |= self.tested_components.insert(component, true) != Some(true);
        }
    }

    fn walk_function(&mut self, index: usize, function: &'a FunctionDef) {
        let name = &function.name.name;
        let message = function.handled_message().filter(|_| !self.is_shared() && function.params.len() <= 1);
        let is_called = self.survey.calls.contains(&(name.as_str(), function.params.len()));
        if function.this_type.is_some() || self.calls_by_computed_name {
            self.open_function(index);
        } else if self.is_for_one_caller() {
            if self.slot(FlowSlot::This(index)) == Inferred::Never {
                return;
            }
        } else if message.is_some() || !is_called || self.is_shared() && !function.is_private {
            // A function that nothing calls yet may be meant as a method of any value.
            let is_on_entity = message.is_some() || self.is_shared() || self.reads_component_of_this(function);
            self.flow_into(
                FlowSlot::This(index),
                &if is_on_entity { self.handler_entity() } else { Inferred::Unknown },
            );
            let value = message.map_or(Inferred::Unknown, |message| Inferred::Message(MessageFamily::of(message)));
            for param in &function.params {
                self.flow_into(FlowSlot::Variable(param), &value);
            }
        }
        if message.is_some() {
            self.refer_to_handler(&TextOrigin::written(name, function.name.position), ReferenceRole::Handles);
        }
        self.function = Some(index);
        let result = self.scoped(|this| {
            for param in &function.params {
                this.declare(param, Inferred::Never);
            }
            this.infer(&function.body)
        });
        self.flow_into(FlowSlot::Result(index), &result);
    }

    fn reads_component_of_this(&self, function: &FunctionDef) -> bool {
        let mut is_found = false;
        function.body.walk(&mut |expr| {
            if let ExprKind::Chain { root, steps } = &expr.kind
                && matches!(root.kind, ExprKind::This)
            {
                is_found |=
                    steps.first().and_then(member_name).is_some_and(|name| self.content.schemas.get(name).is_some());
            }
        });
        is_found
    }

    /// Notes that a function may be called with any arguments, and on any value.
    pub(super) fn open_function(&mut self, index: usize) {
        self.flow_into(FlowSlot::This(index), &Inferred::Unknown);
        for param in &self.tree.functions[index].params {
            self.flow_into(FlowSlot::Variable(param), &Inferred::Unknown);
        }
    }

    /// Lists the message in a function's name, if the name is that of a handler.
    pub(super) fn refer_to_handler(&mut self, origin: &TextOrigin, role: ReferenceRole) {
        const PREFIX: &str = "on_";
        if let Some(name) = origin.pattern.whole()
            && let Some(message) = name.strip_prefix(PREFIX).filter(|_| !self.is_shared())
        {
            self.refer(ScriptName::Message(message.into()), role, origin, Some(PREFIX.len()..name.len()));
        }
    }
}
