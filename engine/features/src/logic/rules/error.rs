//! Why a rule failed, and where it is written.

use std::error::Error;
use std::hash::Hash;

use weft_content::PathSegment;
use weft_data::schema::{Entity, Name, Value};
use weft_derive::Field;
use weft_sim::{AssignError, Context, CutOff};

use super::format::Rule;
use crate::logic::scope::FormulaError;

/// Text that doubles each tick reaches this within a second, and no text for a player does.
pub(super) const MAX_TEXT_BYTES: usize = 256 << 10;
/// Of one entity. Only a rule that starts waits much faster than they end reaches it.
pub(super) const MAX_WAITS: usize = 1000;

/// Why an action did nothing. The text follows "its rule on `…` failed: ".
#[derive(Debug, thiserror::Error)]
pub(super) enum ActionError {
    #[error(transparent)]
    Formula(#[from] FormulaError),
    #[error("there is no `{0}` to add to")]
    MissingSummand(Name),
    #[error("{} cannot be added to `{field}`", value.summary())]
    NotAddable { field: Name, value: Value },
    #[error("`{field}` {cause}")]
    NotWritable { field: Name, cause: AssignError },
    #[error("`{0}` would be longer than {limit} kB", limit = MAX_TEXT_BYTES >> 10)]
    TextTooLong(Name),
    #[error("its entity has {MAX_WAITS} waits already")]
    TooManyWaits,
    #[error(transparent)]
    CutOff(CutOff),
    /// The action's world, type, sound or the like is left empty.
    #[error("it names no {0}")]
    Unnamed(&'static str),
    /// The simulation refused a field path, a name or a save slot.
    #[error("{0}")]
    Refused(Box<dyn Error>),
}

impl ActionError {
    pub fn refused(cause: impl Into<Box<dyn Error>>) -> Self {
        Self::Refused(cause.into())
    }

    /// What two faults of one action must share to count as one. It leaves out values, which may differ each time.
    fn key(&self) -> impl Hash {
        let formula = if let Self::Formula(cause) = self { Some(std::mem::discriminant(cause)) } else { None };
        (std::mem::discriminant(self), formula)
    }
}

/// Which rule is running.
#[derive(Field, Clone, PartialEq)]
pub(super) struct RulePlace {
    /// The component that has the rule.
    #[field(hint = Component)]
    pub component: Name,
    /// Whether the rule is in the component's schema, and not in its `list`.
    pub is_in_schema: bool,
    pub name: Name,
    /// Of a rule with no name, how many such come before it.
    pub ordinal: i64,
}

impl RulePlace {
    pub fn new(component: &Name, is_in_schema: bool, rules: &[Rule], index: usize) -> Self {
        let name = rules[index].name.clone();
        let ordinal =
            if name.is_empty() { rules[..index].iter().filter(|rule| rule.name.is_empty()).count() } else { 0 };
        Self { component: component.clone(), is_in_schema, name, ordinal: ordinal as i64 }
    }

    /// Reports a failure at item `step` of the rule's member `key`.
    #[cold]
    pub fn report(
        &self,
        context: &mut Context<'_>,
        entity: Entity,
        on: &str,
        (key, step): (&str, usize),
        cause: &ActionError,
    ) {
        let item: PathSegment = if self.name.is_empty() { (self.ordinal as usize).into() } else { (&self.name).into() };
        let path = ["list".into(), item, key.into(), step.into()];
        let describe = || format!("its rule on `{on}` failed: {cause}");
        let content = context.content();
        match content.schemas.get(&self.component).filter(|_| self.is_in_schema) {
            Some(schema) => context.outbox.report_fault((&self.component, &path, cause.key()), || {
                let id = context.world.id(entity).filter(|id| !id.starts_with('~'));
                content.error_in_rules(
                    schema,
                    &path[1..],
                    id.map_or_else(describe, |id| format!("`{id}`: {}", describe())),
                )
            }),
            None => context.report_in_component(entity, &self.component, &path, (on, cause.key()), describe),
        }
    }
}
