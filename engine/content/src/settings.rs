//! Reads `game.json`.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec2;
use indexmap::IndexMap;
use weft_data::schema::{Field, FieldSchema, ImagePath, Name, NameMap, Record, Value, is_valid_name};

use crate::blueprint::{Blueprint, EntitySpec, GAME_ID, Vocabulary};
use crate::components::NAME_RULE;
use crate::reader::Reader;
use crate::types::Types;
use crate::{Binding, Catalog, Files, GAME_FILE, nfc, split_addon, suggestion};

/// The newest content format that this engine reads.
const FORMAT: i64 = 1;
const KEYS: [&str; 14] = [
    "format",
    "id",
    "title",
    "icon",
    "start",
    "view",
    "tick_rate",
    "actions",
    "seats",
    "systems",
    "components",
    "children",
    "tags",
    "addons",
];

/// What holds for the whole game.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct GameSettings {
    /// What saves and settings go by. It stays the same for as long as the game lives.
    pub id: Option<Name>,
    /// The window's title.
    pub title: Name,
    /// The window's icon.
    pub icon: ImagePath,
    /// The first world.
    pub start: Option<Name>,
    /// The size of what the camera shows at zoom 1.
    pub view: Vec2,
    /// Ticks in a second.
    pub tick_rate: f32,
    /// The controls of each action.
    pub actions: IndexMap<Name, Vec<Binding>>,
    /// The keys of seat 1 and those after it, when they share a machine.
    pub seats: Vec<IndexMap<Name, Vec<Binding>>>,
    /// Whether those are the project's own.
    pub lists_seats: bool,
    /// The settings of every system, before a world's own.
    pub systems: BTreeMap<Name, Record>,
    /// The entity `game`, then its descendants.
    pub entities: NameMap<Arc<EntitySpec>>,
    pub(crate) blueprint: Blueprint,
}

impl GameSettings {
    pub(crate) fn read(reader: &mut Reader<'_>, files: &Files, words: Vocabulary<'_>, types: &Types) -> Self {
        let root = reader.root(&KEYS);
        reader.member(&root, "format", |reader, written| {
            match bounded::<i64>(reader, "format", written, 1.0, f64::MAX)? {
                FORMAT => Some(()),
                newer => reader.fail(format!(
                    "this project is in format {newer}, and this Weft reads format {FORMAT}; update Weft"
                )),
            }
        });
        if root.get("start").is_none() && files.get(GAME_FILE).is_some_and(|file| file.root().is_some()) {
            reader.error("`start` is missing; it names the first world");
        }
        reader.member(&root, "addons", |reader, written| {
            reader.items(written, |reader, name| check_addon(reader, name, files))
        });
        let mut systems = words.catalog.systems.iter().map(|schema| (schema.name.clone(), schema.defaults())).collect();
        overlay_systems(reader, &root, words.catalog, &mut systems);
        let mut blueprint = Blueprint::default();
        blueprint.apply(&root, reader, words, &mut |reader, written| {
            Some(types.get(&reader.type_name(written)?)?.blueprint.clone())
        });
        blueprint.check_own_links(reader, words.schemas);
        let entities = blueprint.flatten(&GAME_ID.into(), None, words.schemas).into_iter();
        let mut actions = Binding::default_actions();
        actions.extend(reader.member(&root, "actions", read_actions).unwrap_or_default());
        let seats = reader.member(&root, "seats", |reader, written| read_seats(reader, written, &actions));
        Self {
            id: reader.member(&root, "id", read_id),
            title: reader.member(&root, "title", Reader::text).unwrap_or_else(|| "Weft game".into()),
            icon: reader
                .member(&root, "icon", |reader, written| match reader.parse::<ImagePath>(written)? {
                    ImagePath(Some(path)) if path.ends_with(".json") => reader.fail("an icon is a PNG, not a sheet"),
                    icon => Some(icon),
                })
                .unwrap_or_default(),
            start: reader.member(&root, "start", Reader::world_name),
            view: reader
                .member(&root, "view", |reader, written| bounded(reader, "view", written, 1.0, 8192.0))
                .unwrap_or(Vec2::new(640.0, 360.0)),
            tick_rate: reader
                .member(&root, "tick_rate", |reader, written| bounded(reader, "tick_rate", written, 1.0, 1000.0))
                .unwrap_or(60.0),
            lists_seats: seats.is_some(),
            seats: seats.unwrap_or_else(|| vec![Binding::second_seat()]),
            actions,
            systems,
            entities: entities.map(|spec| (spec.id.clone(), Arc::new(spec))).collect(),
            blueprint,
        }
    }
}

/// A blank one counts as none, so that the editor fills it in.
fn read_id(reader: &mut Reader<'_>, written: &Value) -> Option<Name> {
    let id = match written {
        Value::Null => return None,
        Value::Int(_) => written.to_string().into(),
        _ => reader.text(written)?,
    };
    Some(Name::from(id.trim())).filter(|id| !id.is_empty())
}

/// The add-ons that `game.json` lists. They decide which files count, so they are needed before it can be validated.
pub(crate) fn listed_addons(files: &Files) -> Vec<Name> {
    let listed = files.get(GAME_FILE).and_then(|file| file.root()?.get("addons")?.as_list()).unwrap_or_default();
    let names: indexmap::IndexSet<Name> =
        listed.iter().filter_map(|name| Some(nfc(name.as_text()?).as_ref().into())).collect();
    names.into_iter().collect()
}

fn check_addon(reader: &mut Reader<'_>, written: &Value, files: &Files) -> Option<()> {
    let name = reader.text(written)?;
    let present = || files.iter().filter_map(|file| split_addon(file.path()).0);
    if present().any(|addon| addon == nfc(&name)) {
        Some(())
    } else {
        reader.fail(format!("there is no add-on `{name}`{}", suggestion(&name, present())))
    }
}

pub(crate) fn bounded<T: Field>(reader: &mut Reader<'_>, name: &str, written: &Value, min: f64, max: f64) -> Option<T> {
    let field = FieldSchema { min: Some(min), max: Some(max), ..FieldSchema::new(name, T::field_type()) };
    T::from_value(&reader.value(&field, written, &field.default)?)
}

type Actions = IndexMap<Name, Vec<Binding>>;

fn read_actions(reader: &mut Reader<'_>, written: &Value) -> Option<Actions> {
    let mut actions = Actions::new();
    let binding = |reader: &mut Reader<'_>, written: &Value| {
        Binding::parse(&reader.text(written)?).map_err(|cause| reader.error(cause)).ok()
    };
    reader.members(written, |reader, action, written| {
        if is_valid_name(action) {
            let bindings = if written.as_text().is_some() {
                binding(reader, written).map(|one| vec![one])
            } else {
                reader.items(written, binding)
            };
            actions.insert(action.clone(), bindings.unwrap_or_default());
        } else {
            reader.error_of_key(format!("`{action}` cannot name an action: {NAME_RULE}"));
        }
    })?;
    Some(actions)
}

fn read_seats(reader: &mut Reader<'_>, written: &Value, actions: &Actions) -> Option<Vec<Actions>> {
    const MOST: usize = 7;
    let seats = reader.items(written, |reader, written| {
        let keys = read_actions(reader, written)?;
        for (action, bindings) in &keys {
            if !actions.contains_key(action) {
                let text = format!("there is no action `{action}`{}", suggestion(action, actions.keys()));
                reader.at(action.as_str(), |reader| reader.error_of_key(text));
            } else if bindings.iter().any(|binding| matches!(binding, Binding::Pad(_))) {
                reader.at(action.as_str(), |reader| {
                    reader.error("a seat lists only keys; its gamepad has the controls of `actions`")
                });
            }
        }
        Some(keys)
    })?;
    if seats.len() > MOST {
        reader.fail(format!("at most {MOST} seats can share a machine with seat 0"))
    } else {
        Some(seats)
    }
}

/// Lays the `systems` member of `root` over the settings so far.
pub(crate) fn overlay_systems(
    reader: &mut Reader<'_>,
    root: &Record,
    catalog: &Catalog,
    systems: &mut BTreeMap<Name, Record>,
) {
    reader.member(root, "systems", |reader, written| {
        reader.members(written, |reader, name, written| match catalog.systems.get(name).zip(systems.get_mut(name)) {
            Some((schema, settings)) => {
                if let Some(written) = reader.record(written) {
                    reader.overlay(name, &schema.fields, written, settings);
                }
            }
            None => reader.warn_of_key(format!("there is no system `{name}`{}", suggestion(name, systems.keys()))),
        })
    });
}
