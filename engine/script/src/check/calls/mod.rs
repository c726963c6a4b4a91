//! Resolves a call to a function of the script, of a shared script or of the library, as the compiler does.

mod shared;

use std::collections::BTreeSet;

use weft_content::suggestion;
use weft_data::schema::Name;

use super::chains::ChainEnd;
use super::inference::{FlowSlot, Inference};
use super::inferred::{Inferred, TextOrigin};
use super::report::{NamePattern, ReferenceRole};
use crate::syntax::{Expr, ExprKind, FunctionDef, Identifier, SourcePosition};
use crate::vm::NamedKind;

impl<'a> Inference<'a> {
    /// `name(args)` or `module::name(args)`.
    pub(super) fn call(
        &mut self,
        module: Option<&Identifier>,
        name: &Name,
        args: &'a [Expr],
        position: SourcePosition,
    ) -> Inferred<'a> {
        if let Some(module) = module.filter(|module| module.name != "global") {
            return self.call_shared(module, name, args, position);
        }
        let own = self.own_functions(name, args.len()).find(|(_, found)| found.this_type.is_none());
        if let Some((index, _)) = own {
            return self.call_own(index, &self.handler_entity(), args, position);
        }
        if name == "is_def_var" { self.call_unknown(args) } else { self.call_library(None, name, args, position) }
    }

    /// `receiver.name(args)`.
    pub(super) fn method(
        &mut self,
        mut receiver: ChainEnd<'a>,
        name: &Name,
        args: &'a [Expr],
        position: SourcePosition,
    ) -> Inferred<'a> {
        receiver.value = receiver.value.read();
        let may_be_map = matches!(receiver.value.plain(), Inferred::Map | Inferred::Unknown | Inferred::Never);
        let own: Vec<_> = self.own_functions(name, args.len()).collect();
        if let [(index, FunctionDef { this_type: None, .. })] = own[..] {
            self.change_freely(&receiver);
            return self.call_own(index, &receiver.value, args, position);
        }
        if !own.is_empty() || may_be_map && self.may_be_closure(name, args.len()) {
            for (index, _) in own {
                self.open_function(index);
            }
            self.change_freely(&receiver);
            return self.call_unknown(args);
        }
        self.call_library(Some(receiver), name, args, position)
    }

    /// Whether a map may hold a closure under `name`. No field or message holds a closure, so it comes from this
    /// script or from one that is linked with it.
    fn may_be_closure(&mut self, name: &Name, count: usize) -> bool {
        if self.library.named(name).iter().any(|function| function.accepts_count(count + 1)) {
            return self.survey.function_keys.contains(name.as_str());
        }
        let is_linked = self.is_shared() || self.survey.uses_shared_scripts;
        self.survey.keys.contains(name.as_str())
            || is_linked
                && self.is_written_elsewhere(&[format!("{name}:"), format!(".{name} ="), format!("\"{name}\"")])
    }

    /// Notes that a function may have put anything into its `this`.
    pub(super) fn change_freely(&mut self, receiver: &ChainEnd<'a>) {
        let is_reference = matches!(
            receiver.value,
            Inferred::Never | Inferred::Entity(_) | Inferred::Component(..) | Inferred::Message(_)
        );
        if let Some(slot) = receiver.variable.filter(|_| !is_reference) {
            self.flow_into(slot, &Inferred::Unknown);
        }
    }

    fn own_functions(&self, name: &str, count: usize) -> impl Iterator<Item = (usize, &'a FunctionDef)> {
        let tree = self.tree;
        let named =
            self.survey.functions.get(name).into_iter().flatten().map(move |&index| (index, &tree.functions[index]));
        named.filter(move |(_, function)| function.params.len() == count)
    }

    fn call_own(
        &mut self,
        index: usize,
        this: &Inferred<'a>,
        args: &'a [Expr],
        position: SourcePosition,
    ) -> Inferred<'a> {
        let function = &self.tree.functions[index];
        self.refer_to_handler(&TextOrigin::written(&function.name.name, position), ReferenceRole::CallsHandler);
        self.flow_into(FlowSlot::This(index), this);
        for (param, arg) in function.params.iter().zip(args) {
            let value = self.infer(arg);
            self.flow_into(FlowSlot::Variable(param), &value);
            if let Some(&kind) = self.named_params.get(&FlowSlot::Variable(param)) {
                self.check_name(kind, &value, true);
                self.note_named_param(arg, kind);
            }
        }
        self.slot(FlowSlot::Result(index))
    }

    /// If `arg` is the one use of a parameter, as in `fn near(tag) { nearest(tag) }`, the callers' literals are names.
    pub(super) fn note_named_param(&mut self, arg: &Expr, kind: NamedKind) {
        if let ExprKind::Variable { module: None, name } = &arg.kind
            && let Some(index) = self.function
            && self.survey.variable_uses.get(&(index, name.as_str())) == Some(&1)
            && let Some(param) = self.tree.functions[index].params.iter().find(|param| *param == name)
            && self.locals.get(name.as_str()).is_some_and(|shadows| shadows.len() == 1)
            && self.guards.is_empty()
            && kind != NamedKind::OptionalComponent
        {
            self.has_changed |= self.named_params.insert(FlowSlot::Variable(param), kind).is_none();
        }
    }

    pub(super) fn call_unknown(&mut self, args: &'a [Expr]) -> Inferred<'a> {
        for arg in args {
            self.infer(arg);
        }
        Inferred::Unknown
    }

    /// Notes that the functions of a name are used as values, so that their calls cannot be traced.
    pub(super) fn use_as_value(&mut self, origin: &TextOrigin) {
        let named = origin.pattern.whole().and_then(|name| self.survey.functions.get(name.as_str()));
        for index in named.cloned().unwrap_or_default() {
            self.open_function(index);
            self.refer_to_handler(origin, ReferenceRole::CallsHandler);
        }
    }

    /// Checks a text that is given where a function is wanted.
    pub(super) fn name_function(&mut self, value: &Inferred<'a>) {
        let Inferred::Text(origins) = value.plain() else { return };
        if origins.is_empty() || origins.iter().any(|origin| origin.pattern.whole().is_none()) {
            self.has_changed |= !std::mem::replace(&mut self.calls_by_computed_name, true);
            let handlers = self.tree.functions.iter().filter_map(FunctionDef::handled_message);
            if !std::mem::replace(&mut self.findings.calls_any_handler, true) {
                self.findings
                    .report
                    .computed_messages
                    .extend(handlers.map(|message| NamePattern::exactly(&message.into())));
            }
            return;
        }
        for origin in origins.iter() {
            self.use_as_value(&TextOrigin { is_renamable: false, ..origin.clone() });
            if let Some(name) = origin.pattern.whole()
                && !self.survey.functions.contains_key(name.as_str())
                && self.library.named(name).is_empty()
            {
                self.warn_of_function(name, 0, false, origin.position);
            }
        }
    }

    /// Warns of a call that no function fits by its name and its count of arguments.
    pub(super) fn warn_of_function(&mut self, name: &Name, count: usize, is_method: bool, position: SourcePosition) {
        let (tree, library) = (self.tree, self.library);
        let module = if is_method { None } else { self.module_with(name) };
        self.warn(position, || {
            let own = tree.functions.iter().filter(|function| function.name.name == *name).map(signature);
            let mut forms: Vec<_> =
                own.chain(library.named(name).iter().map(|function| function.signature())).collect();
            forms.dedup();
            if !forms.is_empty() {
                return wrong_count(name, count, &forms);
            }
            if let Some(module) = module {
                return format!("there is no function `{name}`; did you mean `{module}::{name}`?");
            }
            let own = tree.functions.iter().map(|function| function.name.name.as_str());
            let known: BTreeSet<&str> = own.chain(library.iter().map(|function| function.name)).collect();
            format!("there is no {} `{name}`{}", if is_method { "method" } else { "function" }, suggestion(name, known))
        });
    }
}

fn signature(function: &FunctionDef) -> String {
    format!("{}({})", function.name.name, function.params.join(", "))
}

fn wrong_count(name: &str, count: usize, forms: &[String]) -> String {
    let noun = if count == 1 { "argument" } else { "arguments" };
    format!("`{name}` does not take {count} {noun}; write `{}`", forms.join("` or `"))
}
