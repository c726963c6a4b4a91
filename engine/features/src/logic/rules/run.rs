//! Offers a message to a list of rules.

use weft_data::schema::{Name, Value};
use weft_sim::RuleOutcome;

use super::error::RulePlace;
use super::format::{Rule, first_state};
use super::sequence::{ActionSequence, Waits};
use super::states::{ENTERED, LEFT, STATE_FIELD, announce, state_of};
use crate::logic::parties::other_has_tag;
use crate::logic::scope::FieldScope;

/// These come in every tick, so a rule on one does not start again while it waits.
const REPEATED_MESSAGES: [&str; 2] = ["tick", "touching"];

/// The rules of one component of an entity.
pub(super) struct RuleList<'a> {
    pub component: &'a Name,
    pub is_in_schema: bool,
    pub rules: &'a [Rule],
}

/// Whether the message could have an effect on these rules.
pub(super) fn is_wanted(rules: &[Rule], message: &str) -> bool {
    rules.iter().any(|rule| rule.answers(message)) || message == "start" && first_state(rules).is_some()
}

impl RuleList<'_> {
    pub fn run(&self, scope: &mut FieldScope<'_, '_>) {
        let name = scope.message.name.clone();
        if name == "start" {
            self.start(scope);
        }
        // A change of state is about the state that it names, whatever has been entered since.
        let named_state: Option<Name> =
            if name == ENTERED || name == LEFT { scope.message.get(STATE_FIELD) } else { None };
        // One message must not run the rules of two states, so a rule also needs the state in which the message came.
        let has_states = self.rules.iter().any(|rule| !rule.states.is_empty());
        let on_arrival = if has_states { self.state(scope) } else { Name::default() };
        let mut has_run = false;
        for (index, rule) in self.rules.iter().enumerate().filter(|(_, rule)| rule.answers(&name)) {
            if scope.message.is_cancelled()
                || has_run && !scope.context.world.has_component(scope.entity, self.component)
            {
                return;
            }
            let is_in_state = rule.states.is_empty()
                || match &named_state {
                    Some(state) => rule.states.contains(state),
                    None => rule.states.contains(&on_arrival) && rule.states.contains(&self.state(scope)),
                };
            if is_in_state && other_has_tag(scope.context.world, scope.message, &rule.by_tag) {
                has_run |= self.run_rule(scope, index);
            }
        }
    }

    fn state(&self, scope: &FieldScope<'_, '_>) -> Name {
        let state = state_of(scope.context.world, scope.entity, self.component);
        if state.is_empty() { first_state(self.rules).cloned().unwrap_or_default() } else { state }
    }

    fn start(&self, scope: &mut FieldScope<'_, '_>) {
        if first_state(self.rules).is_some() {
            let state = self.state(scope);
            scope.context.world.set_field(scope.entity, self.component, STATE_FIELD, &Value::Text(state.clone()));
            announce(scope.context, scope.entity, self.component, ENTERED, &state);
        }
    }

    /// Returns whether any action ran.
    fn run_rule(&self, scope: &mut FieldScope<'_, '_>, index: usize) -> bool {
        let (rule, entity) = (&self.rules[index], scope.entity);
        let place = || RulePlace::new(self.component, self.is_in_schema, self.rules, index);
        if let Some(waits) = scope.context.world.get::<Waits>(entity)
            && REPEATED_MESSAGES.contains(&rule.on.as_str())
            && waits.has_one_of(&place())
        {
            return false;
        }
        let unmet = scope.first_unmet(&rule.r#if);
        if scope.context.is_watched(entity) {
            let failed_condition = unmet.as_ref().map_or_else(|(condition, _)| Some(*condition), |unmet| *unmet);
            scope
                .context
                .trace_rule(entity, &RuleOutcome { component: self.component.clone(), index, failed_condition });
        }
        let is_else = match unmet {
            Ok(unmet) => unmet.is_some(),
            Err((condition, cause)) => {
                place().report(scope.context, entity, &rule.on, ("if", condition), &cause.into());
                return false;
            }
        };
        let actions = if is_else { &rule.r#else } else { &rule.r#do };
        if !actions.is_empty() {
            let states = if rule.on == LEFT { Vec::new() } else { rule.states.clone() };
            ActionSequence { place: place(), is_else, step: 0, states }.run(scope, actions);
        }
        !actions.is_empty()
    }
}
