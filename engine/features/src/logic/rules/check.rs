//! Finds the mistakes in rules when they load.

use std::collections::BTreeSet;

use weft_content::{Check, suggestion};
use weft_data::schema::{Computed, Field, FieldSchema, Formula, Name, Record, Value};
use weft_sim::{FieldPath, SaveRequest};

use super::format::{Rule, RuleAction, first_state};
use super::motion::check_motion;
use crate::logic::condition::{check_conditions, check_message_name};
use crate::logic::scope::{check_path, check_sources, has_formulas};

/// Checks a list that stands under the key `list`.
pub(super) fn check_rules(rules: &[Rule], list: &str, check: &mut Check<'_>) {
    for (index, rule) in rules.iter().enumerate() {
        if rule.on.is_empty() && !rule.name.is_empty() {
            let near =
                suggestion(&rule.name, rules.iter().filter(|other| !other.on.is_empty()).map(|other| &other.name));
            let text =
                format!("this rule names no message in `on`, and no inherited rule is called `{}`{near}", rule.name);
            check.warning(&format!("{list}.{index}"), text);
        } else if !rule.enabled {
            continue;
        } else if rule.on.is_empty() {
            check.warning(&format!("{list}.{index}"), "this rule never runs, because `on` names no message");
        }
        check_message_name(&rule.on, &format!("{list}.{index}.on"), check);
        check_conditions(&rule.r#if, &format!("{list}.{index}.if"), check);
        if rule.r#if.is_empty() && !rule.r#else.is_empty() {
            check.warning(&format!("{list}.{index}.else"), "this never happens, because the rule has no condition");
        }
        for (key, actions) in rule.branches() {
            let mut has_waited = false;
            for (step, action) in actions.iter().enumerate() {
                let location = format!("{list}.{index}.{key}.{step}");
                check_action(action, &location, check);
                has_waited |= action.waits();
                if has_waited && matches!(action, RuleAction::Cancel) {
                    check.warning(&location, "after a wait the message has passed; cancel it before the wait");
                }
            }
        }
    }
    check_states(rules, list, check);
}

/// Warns of a state to start in that is nearly, but not quite, one that rules belong to.
pub(super) fn check_first_state(rules: &[Rule], state: &Name, check: &mut Check<'_>) {
    let with_rules = || rules.iter().flat_map(|rule| &rule.states);
    if !state.is_empty() && !with_rules().any(|known| known == state) {
        let near = suggestion(state, with_rules());
        if !near.is_empty() {
            check.warning("state", format!("no rule belongs to the state `{state}`{near}"));
        }
    }
}

/// A state may well have no rules, or be entered by a script. So only a name that is nearly another's is warned of.
fn check_states(rules: &[Rule], list: &str, check: &mut Check<'_>) {
    let with_rules: BTreeSet<&Name> = rules.iter().flat_map(|rule| &rule.states).collect();
    let mut entered: BTreeSet<&Name> = first_state(rules).into_iter().collect();
    for (index, rule) in rules.iter().enumerate() {
        for (key, actions) in rule.branches() {
            for (step, action) in actions.iter().enumerate() {
                let RuleAction::Enter { state: Computed::Plain(state) } = action else { continue };
                entered.insert(state);
                let near = if with_rules.contains(state) {
                    String::new()
                } else {
                    suggestion(state, with_rules.iter().copied())
                };
                if !near.is_empty() {
                    let text = format!("no rule belongs to the state `{state}`{near}");
                    check.warning(&format!("{list}.{index}.{key}.{step}.state"), text);
                }
            }
        }
    }
    for (index, rule) in rules.iter().enumerate() {
        for (item, state) in rule.states.iter().enumerate().filter(|(_, state)| !entered.contains(state)) {
            let near = suggestion(state, entered.intersection(&with_rules).copied());
            if !near.is_empty() {
                check.warning(
                    &format!("{list}.{index}.states.{item}"),
                    format!("no rule enters the state `{state}`{near}"),
                );
            }
        }
    }
}

fn check_action(action: &RuleAction, location: &str, check: &mut Check<'_>) {
    let at = |key: &str| format!("{location}.{key}");
    let is_blank = |name: &Computed<Name>| name.plain().is_some_and(|name| name.is_empty());
    // One by one, since an action with a `from` of its own would pass for a formula.
    for (key, member) in action.to_value().as_record().into_iter().flat_map(Record::iter) {
        check_sources(member, &at(key), check);
    }
    let missing = match action {
        RuleAction::Set { field, value } | RuleAction::Add { field, value } => {
            let schema = check_path(field, &at("field"), check);
            if field.starts_with("other.") {
                check.error(&at("field"), "`other.` is read only; send it a message instead");
            } else if FieldPath::parse(field).is_ok_and(|path| path.leaves_subject(check.schemas())) {
                check.error(
                    &at("field"),
                    "the hero, a parent and a linked entity are read only; send a message instead",
                );
            } else if let Some(schema) = schema {
                check_fit(&schema, field, &value.to_value(), &at("value"), check);
            }
            None
        }
        RuleAction::Send { message, .. } | RuleAction::Emit { message, .. } => {
            check_message_name(message.plain().map_or("", Name::as_str), &at("message"), check);
            is_blank(message).then_some("message")
        }
        RuleAction::Spawn { r#type, .. } => r#type.plain().is_some_and(|name| name.0.is_none()).then_some("type"),
        RuleAction::Sound { sound, .. } => sound.plain().is_some_and(|path| path.0.is_none()).then_some("sound"),
        RuleAction::Goto { world, .. } | RuleAction::Push { world, .. } => {
            world.plain().is_some_and(|name| name.0.is_none()).then_some("world")
        }
        RuleAction::Save { slot, .. } | RuleAction::Load { slot } | RuleAction::DeleteSave { slot } => {
            if let RuleAction::Save { info, .. } = action {
                check_is_record(info, "`info` needs values with names, such as a `level` of 3", &at("info"), check);
            }
            if let Some(Err(cause)) = slot.plain().map(|slot| SaveRequest::check_slot(slot)) {
                check.error(&at("slot"), cause);
            }
            None
        }
        RuleAction::Tween { .. }
        | RuleAction::StopTween { .. }
        | RuleAction::PlaySequence { .. }
        | RuleAction::StopSequence { .. }
        | RuleAction::SkipSequence { .. } => {
            check_motion(action, location, check);
            None
        }
        RuleAction::Say { text, .. } => is_blank(text).then_some("text"),
        RuleAction::Talk { story, .. } => story.plain().is_some_and(|path| path.0.is_none()).then_some("story"),
        RuleAction::Enter { state } => is_blank(state).then_some("state"),
        RuleAction::AddTag { tag } | RuleAction::RemoveTag { tag } => is_blank(tag).then_some("tag"),
        RuleAction::AddComponent { component, .. } | RuleAction::RemoveComponent { component }
            if component.is_empty() =>
        {
            Some("component")
        }
        RuleAction::AddComponent { component, values } => {
            check_component(component, Some(values), location, check);
            None
        }
        RuleAction::RemoveComponent { component } => {
            check_component(component, None, location, check);
            None
        }
        RuleAction::Cancel
        | RuleAction::Despawn
        | RuleAction::Rumble { .. }
        | RuleAction::Pop { .. }
        | RuleAction::Restart
        | RuleAction::NewGame { .. }
        | RuleAction::Freeze { .. }
        | RuleAction::Transition { .. }
        | RuleAction::Wait { .. } => None,
    };
    if let Some(key) = missing {
        check.error(location, format!("this action needs a `{key}`"));
    }
}

fn check_fit(schema: &FieldSchema, field: &str, value: &Value, location: &str, check: &mut Check<'_>) {
    if Formula::stands_in(value) {
        return;
    }
    if schema.convert(value).is_none() {
        let text = match schema.fit(value) {
            _ if *value == Value::Null => format!("no value is chosen for `{field}` yet"),
            Err(cause) => format!("`{field}` {cause}"),
            Ok(_) => format!("`{field}` cannot hold {}", value.summary()),
        };
        check.error(location, text);
    } else if !has_formulas(value)
        && let Err(cause) = schema.fit(value)
    {
        check.warning(location, format!("this action will fail: `{field}` {cause}"));
    }
}

fn check_is_record(value: &Computed<Value>, text: &str, location: &str, check: &mut Check<'_>) {
    if value.plain().is_some_and(|value| *value != Value::Null && value.as_record().is_none()) {
        check.error(location, text);
    }
}

/// `values` is given for a component that is added.
fn check_component(name: &str, values: Option<&Computed<Value>>, location: &str, check: &mut Check<'_>) {
    let Some(schema) = check.schemas().get(name).cloned() else {
        let near = suggestion(name, check.schemas().iter().map(|schema| &schema.name));
        return check.warning(&format!("{location}.component"), format!("there is no component `{name}`{near}"));
    };
    let Some(values) = values else { return };
    if schema.is_abstract {
        check.error(&format!("{location}.component"), format!("`{name}` is abstract; add a component that extends it"));
    }
    check_is_record(
        values,
        "`values` needs values with names, such as a `speed` of 80",
        &format!("{location}.values"),
        check,
    );
    for (key, value) in values.plain().and_then(Value::as_record).into_iter().flat_map(|record| record.iter()) {
        let (path, location) = (format!("{name}.{key}"), format!("{location}.values.{key}"));
        if let Some(field) = check_path(&path, &location, check) {
            check_fit(&field, &path, value, &location, check);
        }
    }
}
