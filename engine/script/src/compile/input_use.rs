//! Finds which input each script reads, by the names that it writes out.

use std::collections::BTreeSet;

use weft_data::schema::Name;
use weft_sim::{InputUse, InputUses};

use super::sources::{ProjectSources, ScriptSource, SourceKind};
use crate::syntax::{CasePattern, ChainStepKind, Expr, ExprKind, FunctionDef, ScriptTree};

/// The functions whose argument is an action.
const ACTION_READERS: [&str; 3] = ["held", "pressed", "strength"];

/// A script also reads all that the shared scripts which it calls do.
pub(crate) fn input_uses(sources: &ProjectSources) -> InputUses {
    let own: Vec<_> = sources.scripts.iter().map(|script| use_of_tree(&script.parsed.tree)).collect();
    let shared = |name: &Name| {
        sources
            .scripts
            .iter()
            .position(|script: &ScriptSource| script.kind == SourceKind::Shared && script.name == *name)
    };
    let mut uses = InputUses::default();
    for (index, script) in sources.scripts.iter().enumerate() {
        let (mut used, mut reached, mut pending) = (InputUse::default(), BTreeSet::new(), vec![index]);
        while let Some(next) = pending.pop() {
            if reached.insert(next) {
                used.add(&own[next]);
                pending.extend(sources.scripts[next].parsed.modules.iter().filter_map(shared));
            }
        }
        let list = match script.kind {
            SourceKind::Component => &mut uses.of_components,
            SourceKind::Expression => &mut uses.of_expressions,
            SourceKind::Shared => continue,
        };
        if used != InputUse::default() {
            list.insert(script.name.clone(), used);
        }
    }
    uses
}

fn use_of_tree(tree: &ScriptTree) -> InputUse {
    let mut used = InputUse::default();
    let mut reads_any_name = false;
    tree.walk(&mut |expr| {
        let ExprKind::Call { module: None, name, args } = &expr.kind else { return };
        if tree.functions.iter().any(|own| own.name.name == *name && own.params.len() == args.len()) {
            return;
        }
        used.reads_strength |= name == "strength";
        used.reads_pointer |= name == "pointer" || name == "pointer_view";
        used.reads_typing |= name == "typed_text";
        if let (true, [action]) = (ACTION_READERS.contains(&name.as_str()), &args[..]) {
            add_texts(action, tree, &mut used.actions);
            reads_any_name |= action.variable_name().is_some();
        }
    });
    for function in &tree.functions {
        if reads_any_name || mentions_action(&function.body) {
            add_texts_of_handler(function, tree, &mut used.actions);
        }
    }
    used
}

/// Whether it reads `action` straight from a variable, as in `msg.action`.
fn mentions_action(code: &Expr) -> bool {
    let mut found = false;
    code.walk(&mut |expr| {
        if let ExprKind::Chain { root, steps } = &expr.kind
            && let Some(ChainStepKind::Member(member)) = steps.first().map(|step| &step.kind)
        {
            found |= member == "action" && root.variable_name().is_some();
        }
    });
    found
}

/// Adds the texts of the function, and of the functions that it passes the action to.
fn add_texts_of_handler(function: &FunctionDef, tree: &ScriptTree, texts: &mut BTreeSet<Name>) {
    add_texts(&function.body, tree, texts);
    let mut calls: Vec<(&Name, &[Expr])> = Vec::new();
    function.body.walk(&mut |expr| match &expr.kind {
        ExprKind::Call { module: None, name, args } => calls.push((name, args)),
        ExprKind::Chain { steps, .. } => {
            for step in steps {
                if let ChainStepKind::Method(name, args) = &step.kind {
                    calls.push((name, args));
                }
            }
        }
        _ => {}
    });
    calls.retain(|(_, args)| args.iter().any(mentions_action));
    for callee in tree.functions.iter().filter(|own| calls.iter().any(|(name, _)| **name == own.name.name)) {
        add_texts(&callee.body, tree, texts);
    }
}

/// Adds the texts in the code, and the texts and keys of the constants that it names.
fn add_texts(code: &Expr, tree: &ScriptTree, texts: &mut BTreeSet<Name>) {
    code.walk(&mut |expr| {
        texts.extend(expr.as_text().cloned());
        if let ExprKind::Switch { cases, .. } = &expr.kind {
            for case in cases {
                if let CasePattern::Value(value) = &case.pattern {
                    texts.extend(value.as_text().cloned());
                }
            }
        }
        let Some(variable) = expr.variable_name() else { return };
        for constant in tree.constants.iter().filter(|constant| constant.name.name == variable) {
            constant.value.walk(&mut |part| {
                texts.extend(part.as_text().cloned());
                if let ExprKind::Map(members) = &part.kind {
                    texts.extend(members.iter().map(|(key, _)| key.name.clone()));
                }
            });
        }
    });
}
