//! Finds the input that the entities of a world read: by their movers, their scripts, their rules, and the fields that
//! name an action.

use weft_data::ecs::{Without, World};
use weft_data::schema::{Component as _, Entity, Hint, Name, Schema, Value};
use weft_sim::{Game, InputUse, InputUses, Program};

use crate::controls::TouchControls;
use crate::logic::{is_hero, rules_about_input};
use crate::motion::Sequencer;
use crate::movement::walker::Walker;
use crate::physics::{Platformer, Topdown};
use crate::ui::widgets::{ActionList, Draggable, Rebind};

/// Of a component with more holders than this, only the first are asked which action their fields name.
const MAX_ASKED_HOLDERS: usize = 1000;
/// These name an action that a finger has no need of, or in the case of a sequencer, needs only while it plays.
const PASSED_OVER: [&str; 5] = [Rebind::NAME, ActionList::NAME, TouchControls::NAME, Draggable::NAME, Sequencer::NAME];
const STEERING: [&str; 4] = ["left", "right", "up", "down"];

/// Whether code in the top world asks for typed text.
pub fn reads_typing(game: &Game) -> bool {
    let (world, uses) = (game.world(), game.program().input_uses());
    let is_held = |name: &Name| {
        let mut serving = game.program().schemas.iter().filter(|schema| schema.serves_as(name));
        serving.any(|schema| !holders(world, schema, 1, &|_| true).is_empty())
    };
    uses.of_expressions.values().any(|used| used.reads_typing)
        || uses.of_components.iter().any(|(name, used)| used.reads_typing && is_held(name))
}

/// The input that the entities which pass `counts` read.
pub(super) fn input_use(program: &Program, world: &World, counts: &dyn Fn(Entity) -> bool) -> InputUse {
    let mut used = InputUse::default();
    let mut steer = |more: Option<&str>| {
        used.actions.extend(STEERING.into_iter().chain(more).map(Name::new));
        used.reads_strength = true;
    };
    if world.iter::<(&Platformer, Without<Walker>)>().any(|(entity, (mover, ()))| mover.input && counts(entity)) {
        steer(Some("jump"));
    }
    if world.iter::<(&Topdown, Without<Walker>)>().any(|(entity, (mover, ()))| mover.input && counts(entity)) {
        steer(None);
    }
    for schema in program.schemas.iter().filter(|schema| !schema.is_private()) {
        add_component(&mut used, program, world, schema, counts);
    }
    for rules in rules_about_input(world, counts).take(MAX_ASKED_HOLDERS) {
        add_rules(&mut used, &rules, program.input_uses());
    }
    used
}

fn holders(world: &World, schema: &Schema, limit: usize, counts: &dyn Fn(Entity) -> bool) -> Vec<Entity> {
    let indices = world.column_id(&schema.name).map(|column| world.holders_of_column(column)).unwrap_or_default();
    indices.iter().filter_map(|index| world.entity_at(index)).filter(|&entity| counts(entity)).take(limit).collect()
}

fn add_component(
    used: &mut InputUse,
    program: &Program,
    world: &World,
    schema: &Schema,
    counts: &dyn Fn(Entity) -> bool,
) {
    let is_passed_over = |name: &&str| schema.serves_as(name) && program.component_file(name).is_none();
    if PASSED_OVER.iter().any(is_passed_over) {
        return;
    }
    let uses = program.input_uses();
    let mut of_code = InputUse::default();
    for known in schema.bases.iter().chain([&schema.name]).filter_map(|name| uses.of_components.get(name)) {
        of_code.add(known);
    }
    if let Some(rules) = &schema.rules {
        add_rules(&mut of_code, rules, uses);
    }
    let fields: Vec<_> = schema.fields.iter().filter(|field| field.hint == Some(Hint::Action)).collect();
    if fields.is_empty() && of_code == InputUse::default() {
        return;
    }
    let is_shooter = schema.serves_as("shooter") && program.behaviour("shooter").is_some();
    for entity in holders(world, schema, if fields.is_empty() { 1 } else { MAX_ASKED_HOLDERS }, counts) {
        let value = |field: &str| world.field(entity, &schema.name, field).unwrap_or_default();
        if is_shooter {
            // Foes carry the same behaviour, and it reads the pointer only for one of its aims.
            let is_heros = || world.lineage(entity).any(|above| is_hero(world, above));
            let has_key = match value("trigger").as_text() {
                Some("auto") => is_heros(),
                trigger => trigger == Some("key"),
            };
            if !has_key {
                continue;
            }
            used.reads_pointer |= value("aim").as_text() == Some("pointer");
        } else {
            used.add(&of_code);
        }
        for named in fields.iter().map(|field| value(&field.name)) {
            let names = named.as_list().unwrap_or(std::slice::from_ref(&named));
            // Any action of a list will do, and a tap gives `click`.
            if names.iter().any(|name| name.as_text() == Some("click")) {
                continue;
            }
            used.actions.extend(names.iter().filter_map(Value::as_text).map(Name::new));
        }
    }
}

/// Adds what any part of a list of rules reads.
fn add_rules(used: &mut InputUse, part: &Value, uses: &InputUses) {
    for item in part.as_list().unwrap_or_default() {
        add_rules(used, item, uses);
    }
    let Some(record) = part.as_record().filter(|record| record.get("enabled") != Some(&Value::Bool(false))) else {
        return;
    };
    let text = |key: &str| record.get(key).and_then(Value::as_text);
    used.actions.extend(text("held").map(Name::new));
    if text("field") == Some("msg.action") {
        used.actions.extend(text("value").map(Name::new));
    }
    if let Some(known) = text("expr").and_then(|expression| uses.of_expressions.get(expression)) {
        used.add(known);
    }
    for member in record.values() {
        add_rules(used, member, uses);
    }
}
