//! What came of a playtest's expectations, in a designer's words.

use std::collections::HashSet;

use weft_engine::content::{Comparison, Expectation, GAME_ID, is_editor_generated_id};
use weft_engine::features::is_authored_hero;
use weft_engine::prelude::*;
use weft_engine::sim::{EntitySource, FieldPath, Origin, Recording};

use crate::document::{EditScope, Model, replace_ids, rounded_number, value_words};

/// Expectations that read as one sentence, such as the bounds of a position, and what the game had at their step.
#[derive(Clone)]
pub struct CheckedExpectation {
    pub step: u64,
    pub holds: bool,
    /// Never empty. Several are ranges of one number, or of both axes of one vector.
    parts: Vec<Expectation>,
    /// The game's value for each part, if it had one.
    found: Vec<Option<Value>>,
    /// The top world, unless the game had ended.
    world: Option<Name>,
    is_entity_there: bool,
    source: Option<EntitySource>,
}

/// Checks those of `expectations` that are due at `step`, which `game` stands at.
pub(super) fn check_step(expectations: &[(u64, Expectation)], step: u64, game: &Game) -> Vec<CheckedExpectation> {
    let due = &expectations[expectations.partition_point(|(at, _)| *at < step)..];
    let mut due = &due[..due.partition_point(|(at, _)| *at == step)];
    let mut checks = Vec::new();
    while !due.is_empty() {
        let (parts, rest) = due.split_at(sentence_length(due));
        let parts: Vec<_> = parts.iter().map(|(_, part)| part.clone()).collect();
        let entity = entity_of(&parts[0]).and_then(|id| game.world().find(id));
        checks.push(CheckedExpectation {
            step,
            holds: parts.iter().all(|part| game.meets(part)),
            found: parts.iter().map(|part| read(part, game)).collect(),
            world: game.stack().last().copied().cloned(),
            is_entity_there: entity.is_some(),
            source: entity.and_then(|entity| Some(game.world().get::<Origin>(entity)?.source.clone())),
            parts,
        });
        due = rest;
    }
    checks
}

/// Checks a run's expectations, and keeps those worth showing. `None` if `is_wanted` turns false.
pub fn check_run(mut run: Recording, is_wanted: &dyn Fn() -> bool) -> Option<Vec<CheckedExpectation>> {
    let expectations = run.expectations().to_vec();
    let mut checks = Vec::new();
    for due in expectations.chunk_by(|one, next| one.0 == next.0) {
        if !is_wanted() {
            return None;
        }
        run.seek(due[0].0);
        checks.extend(check_step(due, due[0].0, run.game()));
    }
    // That an entity was there before it went, or that a deleted one is gone, is no news.
    let is_gone = |expected: &&Expectation| matches!(expected, Expectation::Exists { exists: false, .. });
    let gone: HashSet<_> = expectations.iter().map(|(_, it)| it).filter(is_gone).filter_map(entity_of).collect();
    let missed = checks.iter().filter(|check| !check.holds && !check.is_entity_there);
    let missed: HashSet<_> = missed.filter_map(|check| entity_of(&check.parts[0]).cloned()).collect();
    checks.retain(|check| match &check.parts[0] {
        Expectation::Exists { entity, exists: true } if check.holds => !gone.contains(entity),
        Expectation::Exists { entity, exists: false } if check.holds => !missed.contains(entity),
        _ => true,
    });
    Some(checks)
}

/// How many of the first expectations make one sentence.
fn sentence_length(due: &[(u64, Expectation)]) -> usize {
    let range_at = |index: usize| range(&due.get(index)?.1, &due.get(index + 1)?.1);
    match (range_at(0), range_at(2)) {
        (Some(x), Some(y))
            if x.entity == y.entity
                && x.field.strip_suffix(".x").is_some_and(|vector| y.field.strip_suffix(".y") == Some(vector)) =>
        {
            4
        }
        (Some(_), _) => 2,
        (None, _) => 1,
    }
}

/// A lower and an upper bound of one field.
struct ExpectedRange<'a> {
    entity: &'a Name,
    field: &'a Name,
    low: f32,
    high: f32,
}

fn range<'a>(lower: &'a Expectation, upper: &Expectation) -> Option<ExpectedRange<'a>> {
    let Expectation::Field { entity, field, is: Comparison::AtLeast, value: low } = lower else { return None };
    let Expectation::Field { entity: same, field: again, is: Comparison::AtMost, value: high } = upper else {
        return None;
    };
    let (low, high) = (low.as_number()? as f32, high.as_number()? as f32);
    (entity == same && field == again).then_some(ExpectedRange { entity, field, low, high })
}

impl ExpectedRange<'_> {
    fn is_near_a_place(&self) -> bool {
        // A saved run allows 2 px to each side.
        const MAX_NEAR_WIDTH: f32 = 4.0;
        self.high - self.low <= MAX_NEAR_WIDTH && self.field.starts_with("transform.position")
    }

    fn words(&self) -> String {
        if self.is_near_a_place() {
            rounded_number(self.low.midpoint(self.high))
        } else {
            format!("{} to {}", rounded_number(self.low), rounded_number(self.high))
        }
    }
}

fn entity_of(expectation: &Expectation) -> Option<&Name> {
    match expectation {
        Expectation::Field { entity, .. } | Expectation::Exists { entity, .. } | Expectation::Tile { entity, .. } => {
            Some(entity)
        }
        Expectation::Count { .. } | Expectation::World(_) => None,
    }
}

fn tile_value(tile: Option<impl ToString>) -> Value {
    Value::Text(tile.map_or("empty".into(), |tile| format!("tile {}", tile.to_string()).into()))
}

fn read(expectation: &Expectation, game: &Game) -> Option<Value> {
    let world = game.world();
    match expectation {
        Expectation::Field { entity, field, .. } => {
            Some(match FieldPath::parse(field).ok()?.read(world, world.find(entity)?)? {
                Value::Entity(target) => world.id(target).map_or(Value::Null, Value::Text),
                value => value,
            })
        }
        Expectation::Tile { entity, cell, .. } => {
            Some(tile_value(world.get::<Tilemap>(world.find(entity)?)?.cells.get(*cell)))
        }
        Expectation::Count { tag, .. } => {
            Some(Value::Int(if game.has_ended() { 0 } else { world.tagged(tag).count() as i64 }))
        }
        Expectation::Exists { .. } | Expectation::World(_) => None,
    }
}

fn comparison_words(is: Comparison) -> &'static str {
    match is {
        Comparison::Equal => "",
        Comparison::NotEqual => "other than ",
        Comparison::Less => "below ",
        Comparison::AtMost => "at most ",
        Comparison::Greater => "above ",
        Comparison::AtLeast => "at least ",
    }
}

fn is_made_up(id: &str) -> bool {
    id.starts_with(['@', '~']) || is_editor_generated_id(id.trim_end_matches('\''))
}

impl CheckedExpectation {
    /// What holds, or else what should hold and what the game had. `model` is of the documents.
    pub fn words(&self, model: &Model) -> String {
        let owner = match entity_of(&self.parts[0]).map(|id| self.label(model, id).ok_or(id)) {
            None => Name::default(),
            Some(Ok(label)) => label,
            Some(Err(id)) if id.starts_with('~') => "An entity that the game spawns".into(),
            Some(Err(_)) if self.holds => "A deleted entity".into(),
            Some(Err(_)) => {
                let world = self.world.as_ref().map_or("its world".into(), |name| format!("the world {name}"));
                return format!("An entity that this playtest expects was deleted from {world}");
            }
        };
        let (subject, wanted, found) = self.clauses(&owner);
        let text = match found {
            _ if self.holds => format!("{subject} is {wanted}"),
            Some(found) => format!("{subject} should be {wanted}, but is {found}"),
            None if self.is_entity_there => format!("{subject} should be {wanted}, but {owner} has no such value"),
            None if entity_of(&self.parts[0]).is_some() => format!("{subject} should be {wanted}, but {owner} is gone"),
            None => format!("{subject} should be {wanted}, but the game has ended"),
        };
        replace_ids(&text, |id| if is_made_up(id) { Self::label_in(model, self.world.as_ref()?, id) } else { None })
    }

    /// What is spoken of, what it should be, and what it is.
    fn clauses(&self, owner: &str) -> (String, String, Option<String>) {
        let found = self.found[0].as_ref();
        let compared = |subject: String, is: Comparison, wanted: &Value| {
            // Rounding must not hide the difference.
            let is_alike = !self.holds && found.is_some_and(|found| value_words(found) == value_words(wanted));
            let words = |value: &Value| if is_alike { value.to_json().to_string() } else { value_words(value) };
            (subject, format!("{}{}", comparison_words(is), words(wanted)), found.map(words))
        };
        match &self.parts[0] {
            Expectation::Field { entity, field, is, value } => {
                let subject = |field: &str| if entity == GAME_ID { field.into() } else { format!("{owner}: {field}") };
                let ranges: Vec<_> = self.parts.chunks_exact(2).filter_map(|pair| range(&pair[0], &pair[1])).collect();
                let found_at = |index: usize| self.found[index].as_ref().map(value_words);
                match &ranges[..] {
                    [x, y] => {
                        let wanted = format!("({}, {})", x.words(), y.words());
                        let found = found_at(0).zip(found_at(2)).map(|(x, y)| format!("({x}, {y})"));
                        if x.is_near_a_place() && y.is_near_a_place() {
                            (owner.into(), format!("near {wanted}"), found.map(|found| format!("at {found}")))
                        } else {
                            (subject(field.trim_end_matches(".x")), wanted, found)
                        }
                    }
                    [one] if one.is_near_a_place() => {
                        let axis = field.rsplit('.').next().unwrap_or_default();
                        let found = found_at(0).map(|found| format!("at {axis} {found}"));
                        (owner.into(), format!("near {axis} {}", one.words()), found)
                    }
                    [one] => (subject(field), one.words(), found_at(0)),
                    _ => compared(subject(field), *is, value),
                }
            }
            Expectation::Tile { cell, is, tile, .. } => {
                compared(format!("cell {},{} of {owner}", cell.x, cell.y), *is, &tile_value(*tile))
            }
            Expectation::Count { tag, is, count } => compared(format!("The count of {tag}"), *is, &Value::Int(*count)),
            Expectation::Exists { exists: true, .. } => (owner.into(), "there".into(), Some("gone".into())),
            Expectation::Exists { .. } => (owner.into(), "gone".into(), Some("still there".into())),
            Expectation::World(wanted) => {
                let place = |name: &Name| format!("in the world {name}");
                ("The game".into(), wanted.as_ref().map_or("over".into(), place), self.world.as_ref().map(place))
            }
        }
    }

    /// What the outline calls the entity. A copy of a world has the same ids, so other worlds' names are of no use.
    fn label(&self, model: &Model, id: &Name) -> Option<Name> {
        let of_hero = || {
            let mut specs = model.worlds.iter().filter_map(|(name, world)| Some((name, world.entities.get(id)?)));
            Self::label_in(model, specs.find(|(_, spec)| is_authored_hero(spec, &model.schemas))?.0, id)
        };
        let label = match &self.source {
            Some(EntitySource::World(name)) => Self::label_in(model, name, id),
            Some(EntitySource::Type(name)) if is_made_up(id) => name.rsplit('/').next().map(Name::from),
            _ => self.world.as_ref().and_then(|name| Self::label_in(model, name, id)).or_else(of_hero),
        };
        label.or_else(|| (!is_made_up(id.split('/').next()?)).then(|| id.clone()))
    }

    fn label_in(model: &Model, world: &Name, id: &str) -> Option<Name> {
        let subject = EditScope::World(world.clone()).subject(id.trim_end_matches('\''));
        model.spec(&subject).map(|_| model.label(&subject))
    }
}
