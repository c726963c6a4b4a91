//! Logic without code: on a message, if some conditions hold, do some things. A list of rules stands in the `rules`
//! component, or in the schema of a component that is made of rules.

mod actions;
mod check;
mod error;
mod format;
mod motion;
mod run;
mod sequence;
mod states;

use std::collections::BTreeSet;
use std::sync::Arc;

use weft_content::Content;
use weft_data::ecs::World;
use weft_data::schema::{Component as _, Entity, Field, Name, Value};
use weft_derive::Component;
use weft_sim::{Context, Handler, Message, Registry, TaggedAudience};

use self::check::{check_first_state, check_rules};
use self::format::{Rule, first_state};
use self::run::{RuleList, is_wanted};
use super::condition::Condition;
use super::scope::FieldScope;

/// What the entity does when something happens, written as sentences instead of code.
#[derive(Component, Clone)]
#[component(group = "Logic")]
pub struct Rules {
    /// The rules run from the top down, until one of them stops the message.
    #[field(hint = Rules, key = "name")]
    pub list: Arc<[Rule]>,
    /// The state that it starts in. With none, it is the first that a rule belongs to.
    #[field(hint = State)]
    pub state: Name,
}

pub(crate) fn plugin(registry: &mut Registry) {
    registry.component::<Rules>().logic(0, run_own_list).narrow_audience(add_listeners).check(|rules, check| {
        check_rules(&rules.list, "list", check);
        check_first_state(&rules.list, &rules.state, check);
    });
    registry.rule_list::<Vec<Rule>>(Rules::schema().fields.swap_remove(0), |rules, check| {
        check_rules(rules, "rules", check)
    });
    registry.handler_source(|content, _| handlers_of_schemas(content));
    sequence::plugin(registry);
}

/// As values, the rules that may read input, of the entities that pass `counts`.
pub(crate) fn rules_about_input<'a>(
    world: &'a World,
    counts: &'a dyn Fn(Entity) -> bool,
) -> impl Iterator<Item = Value> {
    let may_read_input = |rule: &&Rule| {
        matches!(rule.on.as_str(), "pressed" | "released" | "tick") || rule.r#if.iter().any(Condition::may_read_input)
    };
    let lists = world.iter::<&Rules>().filter(move |(entity, _)| counts(*entity));
    lists.flat_map(move |(_, rules)| rules.list.iter().filter(may_read_input).map(Field::to_value))
}

/// Lists the entities with a rule on these messages, by required tag. Broadcasts and physics skip all others.
fn add_listeners(world: &World, messages: &[&str], audience: &mut TaggedAudience) {
    let is_start = messages.contains(&"start");
    for (entity, rules) in world.iter::<&Rules>() {
        for rule in rules.list.iter().filter(|rule| rule.enabled && messages.contains(&rule.on.as_str())) {
            audience.add(entity, &rule.by_tag);
        }
        if is_start && first_state(&rules.list).is_some() {
            audience.add(entity, &Name::default());
        }
    }
}

fn run_own_list(context: &mut Context<'_>, entity: Entity, message: &mut Message) {
    let own = context.world.get::<Rules>(entity).filter(|rules| is_wanted(&rules.list, &message.name));
    if let Some(rules) = own.map(|rules| rules.list.clone()) {
        let list = RuleList { component: &Name::new_static(Rules::NAME), is_in_schema: false, rules: &rules };
        list.run(&mut FieldScope { context, entity, message });
    }
}

/// A handler for each message that a component made of rules answers.
fn handlers_of_schemas(content: &Content) -> Vec<Handler> {
    let mut handlers = Vec::new();
    for schema in content.schemas.iter() {
        let Some(rules) = schema.rules.as_ref().and_then(<Arc<[Rule]>>::from_value) else { continue };
        let messages: BTreeSet<&str> = rules.iter().map(|rule| rule.on.as_str()).chain(["start"]).collect();
        // An extender has its base's rules among its own.
        let extenders = content.schemas.iter().filter(|other| other.bases.contains(&schema.name));
        let except: Vec<_> = extenders.map(|other| other.name.clone()).collect();
        for message in messages.into_iter().filter(|message| is_wanted(&rules, message)) {
            let (component, rules) = (schema.name.clone(), rules.clone());
            handlers.push(Handler {
                component: Some(component.clone()),
                message: Some(message.into()),
                priority: Some(schema.priority),
                except: except.clone(),
                is_for_cancelled: false,
                narrow_audience: None,
                run: Arc::new(move |context, entity, message| {
                    let list = RuleList { component: &component, is_in_schema: true, rules: &rules };
                    list.run(&mut FieldScope { context, entity, message });
                }),
            });
        }
    }
    handlers
}
