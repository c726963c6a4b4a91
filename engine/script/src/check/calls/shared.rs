//! Follows calls into shared scripts. The called functions are walked once for any arguments, and once more with those
//! that this script gives them.

use std::collections::BTreeMap;
use std::sync::Arc;

use weft_content::suggestion;
use weft_data::schema::Name;

use super::{signature, wrong_count};
use crate::check::inference::{FlowSlot, FunctionKey, Inference, SharedCall, SharedFunction, SharedSummary};
use crate::check::inferred::Inferred;
use crate::syntax::{Expr, ExprKind, FunctionDef, Identifier, ScriptTree, SourcePosition};

impl<'a> Inference<'a> {
    /// `module::name(args)`.
    pub(super) fn call_shared(
        &mut self,
        module: &Identifier,
        name: &Name,
        args: &'a [Expr],
        position: SourcePosition,
    ) -> Inferred<'a> {
        self.check_shared_call(module, name, args.len(), position);
        let key = (name.clone(), args.len());
        let Some(function) = self.shared_function(&module.name, &key) else { return self.call_unknown(args) };
        let mut values = Vec::new();
        for (arg, kind) in args.iter().zip(function.named_params) {
            let value = self.infer(arg);
            if let Some(kind) = kind {
                self.check_name(kind, &value, true);
                self.note_named_param(arg, kind);
            }
            // Code for a missing add-on gives no arguments in this project.
            values.push(if self.guards.is_empty() {
                value.portable().with_division_at(None)
            } else {
                Inferred::Unknown
            });
        }
        let calls = self.findings.shared_calls.entry(module.name.clone()).or_default();
        let call = calls.entry(key).or_insert_with(|| SharedCall { position, args: values.clone() });
        call.position = call.position.min(position);
        call.args = call.args.iter().zip(&values).map(|(known, value)| known.join(value)).collect();
        function.result.with_division_at(Some(position))
    }

    fn shared_function(&mut self, module: &Name, key: &FunctionKey) -> Option<SharedFunction<'a>> {
        if !self.shared_summaries.as_ref()?.contains_key(module) {
            let summary = self.summarise(module, &BTreeMap::new()).unwrap_or_default();
            self.shared_summaries.as_mut()?.insert(module.clone(), summary);
        }
        self.shared_summaries.as_ref()?.get(module)?.functions.get(key).cloned()
    }

    /// Walks each called shared script with the arguments of the last pass. Returns the warnings that only those
    /// arguments cause, each at a call, or `None` if the arguments tell nothing.
    pub fn follow_shared_calls(&mut self) -> Option<Vec<(SourcePosition, String)>> {
        let mut called = std::mem::take(&mut self.findings.shared_calls);
        called.retain(|_, calls| calls.values().flat_map(|call| &call.args).any(|arg| *arg != Inferred::Unknown));
        let mut warnings = Vec::new();
        for (module, calls) in &called {
            let narrow = self.summarise(module, calls)?;
            let general = self.shared_summaries.as_mut()?.get_mut(module)?;
            for (place, (key, text)) in
                narrow.warnings.iter().filter(|(place, _)| !general.warnings.contains_key(place))
            {
                // The mistake may be in a function that only the shared script itself calls.
                let ((name, _), call) = calls.get_key_value(key).or(calls.first_key_value())?;
                let line = place.line;
                let text = format!(
                    "with what is passed to `{module}::{name}`, in line {line} of scripts/{module}.rhai: {text}"
                );
                warnings.push((call.position, text));
            }
            general.functions = narrow.functions;
        }
        (!called.is_empty()).then_some(warnings)
    }

    /// Walks what this script reaches of a shared script. A function that is not in `calls` gets unknown arguments.
    fn summarise(&mut self, module: &Name, calls: &BTreeMap<FunctionKey, SharedCall<'a>>) -> Option<SharedSummary<'a>> {
        let file = self.content.shared_script(module).filter(|file| file.path() != self.file.path())?;
        let checker = self.checker.as_deref_mut()?;
        let tree = checker.shared_script(file)?;
        let key_of = |function: &FunctionDef| (function.name.name.clone(), function.params.len());
        let mut shared = Inference::new(self.content, self.library, file, &tree, Some(checker));
        shared.shared_summaries = None;
        shared.tested_components = self.tested_components.keys().map(|name| (name.clone(), true)).collect();
        let is_called = |(_, function): &(usize, &FunctionDef)| {
            self.survey.shared_calls.contains(&(module, &function.name.name, function.params.len()))
        };
        let called = tree.functions.iter().enumerate().filter(|(_, function)| function.this_type.is_none());
        let called: Vec<_> = called.filter(is_called).collect();
        for &(index, function) in &called {
            let args = calls.get(&key_of(function)).map_or(&[][..], |call| &call.args);
            shared.flow_into(FlowSlot::This(index), &shared.handler_entity());
            for (place, param) in function.params.iter().enumerate() {
                shared.flow_into(FlowSlot::Variable(param), args.get(place).unwrap_or(&Inferred::Unknown));
            }
        }
        shared.settle();
        let mut summary = SharedSummary::default();
        for (index, function) in called {
            let named =
                function.params.iter().map(|param| shared.named_params.get(&FlowSlot::Variable(param)).copied());
            let result = shared.slot(FlowSlot::Result(index)).portable();
            summary.functions.insert(key_of(function), SharedFunction { result, named_params: named.collect() });
        }
        for (place, text) in std::mem::take(&mut shared.findings.warnings) {
            let above = tree.functions.iter().filter(|function| function.name.position <= place);
            let around = above.max_by_key(|function| function.name.position);
            summary.warnings.insert(place, (around.map(key_of).unwrap_or_default(), text));
        }
        self.read_files.append(&mut shared.read_files);
        self.read_types.append(&mut shared.read_types);
        Some(summary)
    }

    /// A shared script in use that has a public function of this name.
    pub(super) fn module_with(&mut self, name: &Name) -> Option<&'a Name> {
        let (content, checker) = (self.content, self.checker.as_mut()?);
        content.shared_script_names().find(|module| {
            let Some(file) = content.shared_script(module).filter(|file| content.is_used(file)) else { return false };
            // The version of this script that is being checked may be newer.
            if file.path() == self.file.path() {
                return false;
            }
            self.read_files.insert(file.path().clone(), file.clone());
            let is_wanted = |function: &FunctionDef| function.name.name == *name && !function.is_private;
            checker.shared_script(file).is_some_and(|tree| tree.functions.iter().any(is_wanted))
        })
    }

    /// The tree of the shared script that `module` names. A script that does not parse has its own error.
    fn shared_script(&mut self, module: &Identifier) -> Option<Arc<ScriptTree>> {
        let content = self.content;
        let name = &module.name;
        let Some(file) = content.shared_script(name) else {
            self.warn_of_missing(module.position, || {
                format!(
                    "there is no shared script scripts/{name}.rhai{}",
                    suggestion(name, content.shared_script_names())
                )
            });
            return None;
        };
        let checker = self.checker.as_mut()?;
        self.read_files.insert(file.path().clone(), file.clone());
        checker.shared_script(file)
    }

    fn check_shared_call(&mut self, module: &Identifier, name: &Name, count: usize, position: SourcePosition) {
        let Some(tree) = self.shared_script(module) else { return };
        let is_own_file = self.content.shared_script(&module.name).is_some_and(|file| file.path() == self.file.path());
        let named = || tree.functions.iter().filter(|function| function.name.name == *name);
        let path = format!("{}::{name}", module.name);
        match named().find(|function| function.params.len() == count) {
            Some(function) if !function.is_private || is_own_file => {}
            Some(_) => self.warn(position, || format!("`{path}` is private, so only its own file can call it")),
            None if named().next().is_some() => {
                self.warn(position, || wrong_count(&path, count, &named().map(signature).collect::<Vec<_>>()));
            }
            None => self.warn(position, || {
                let public = tree.functions.iter().filter(|function| !function.is_private);
                let nearest = suggestion(name, public.map(|function| &function.name.name));
                format!("scripts/{}.rhai has no function `{name}`{nearest}", module.name)
            }),
        }
    }

    /// `module::NAME`. A literal counts as written at this place, where a warning about it is shown.
    pub fn shared_constant(&mut self, module: &Identifier, name: &Name, position: SourcePosition) -> Inferred<'a> {
        let Some(tree) = self.shared_script(module) else { return Inferred::Unknown };
        match tree.constants.iter().rfind(|constant| constant.name.name == *name).map(|constant| &constant.value.kind) {
            Some(ExprKind::Literal(literal)) => return Inferred::of_literal(literal, position, false).into_stored(),
            None if tree.functions.iter().all(|function| function.name.name != *name) => self.warn(position, || {
                let nearest = suggestion(name, tree.constants.iter().map(|constant| &constant.name.name));
                format!("scripts/{}.rhai has no constant `{name}`{nearest}", module.name)
            }),
            _ => {}
        }
        Inferred::Unknown
    }
}
