//! Reads `game.json`.

use std::collections::BTreeMap;

use glam::Vec2;
use indexmap::IndexMap;
use weft_data::schema::{FontPath, ImagePath, Name, Record, Value, is_valid_name};

use super::bindings::InputBinding;
use super::blueprint::Blueprint;
use super::catalog::{Catalog, Definitions};
use super::components::NAME_RULE;
use super::entities::{EntityMap, GAME_ID};
use super::filters::check_filters;
use super::reader::ValueReader;
use super::types::EntityTypes;
use crate::diagnostic::suggestion;
use crate::files::{Files, GAME_FILE, nfc, split_addon};
use crate::strings::language_code;

/// The newest content format that this engine reads.
const FORMAT: i64 = 1;
const MAX_VIEW_SIDE: f32 = 8192.0;
const KEYS: [&str; 18] = [
    "format",
    "id",
    "title",
    "icon",
    "language",
    "fonts",
    "start",
    "view",
    "aspect",
    "tick_rate",
    "actions",
    "seats",
    "systems",
    "components",
    "children",
    "tags",
    "addons",
    "filters",
];

/// The settings of the whole game, from `game.json`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct GameSettings {
    /// The key under which saves and settings are stored. It must never change.
    pub id: Option<Name>,
    /// The window's title.
    pub title: Name,
    /// The window's icon.
    pub icon: ImagePath,
    /// The code of the language that the game is written in, and that it shows unless the player chooses another.
    pub language: Name,
    /// The fonts that are asked for a glyph, in order: after a text's own, and before the built-in one.
    pub fonts: Vec<FontPath>,
    /// The first world.
    pub start: Option<Name>,
    /// The size of what the camera shows at zoom 1.
    pub view: Vec2,
    /// The narrowest and the widest shape, as width over height, that the view takes to fill a window. With `None` it
    /// keeps its size.
    pub aspect: Option<Vec2>,
    /// Ticks in a second.
    pub tick_rate: f32,
    /// The controls of each action.
    pub actions: IndexMap<Name, Vec<InputBinding>>,
    /// Those of `actions` that are there for ready-made behaviours. The game may take their names for its own.
    pub offered_actions: Vec<Name>,
    /// The keys of seat 1 and later seats, for players who share a machine.
    pub seats: Vec<IndexMap<Name, Vec<InputBinding>>>,
    /// Whether the project lists `seats` itself, instead of taking the default.
    pub lists_seats: bool,
    /// The settings of every system, before a world's own.
    pub systems: BTreeMap<Name, Record>,
    /// The entity `game`, then its descendants.
    pub entities: EntityMap,
    pub(crate) blueprint: Blueprint,
}

impl GameSettings {
    /// The bounds of both numbers of `aspect`.
    pub const ASPECT_RANGE: [f64; 2] = [0.2, 5.0];

    /// The view that is nearest to `wanted`: never smaller than `view`, and no wider or taller than `aspect` allows.
    pub fn fitted_view(&self, wanted: Vec2) -> Vec2 {
        let Some(aspect) = self.aspect else { return self.view };
        let largest = Vec2::new(self.view.y * aspect.y, self.view.x / aspect.x).min(Vec2::splat(MAX_VIEW_SIDE));
        // It grows by whole pixels on both sides, so that its middle stays on the grid of pixel art.
        self.view + ((wanted.min(largest) - self.view).max(Vec2::ZERO) / 2.0 + 1e-3).floor() * 2.0
    }

    pub(crate) fn read(
        reader: &mut ValueReader<'_>,
        files: &Files,
        definitions: Definitions<'_>,
        types: &EntityTypes,
    ) -> Self {
        let root = reader.root(&KEYS);
        reader.member(&root, "format", |reader, written| {
            match reader.parse_bounded::<i64>("format", written, 1.0, f64::MAX)? {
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
        reader.member(&root, "filters", check_filters);
        let mut systems =
            definitions.catalog.systems.iter().map(|schema| (schema.name.clone(), schema.defaults())).collect();
        overlay_systems(reader, &root, definitions.catalog, &mut systems);
        let mut blueprint = Blueprint::default();
        blueprint.apply(&root, reader, definitions, &mut |reader, written| {
            Some(types.get(&reader.type_name(written)?)?.blueprint.clone())
        });
        blueprint.check_own_links(reader, definitions.schemas);
        let entities = blueprint.flatten(&GAME_ID.into(), None, definitions.schemas).into_iter();
        let mut actions = InputBinding::default_actions();
        actions.extend(reader.member(&root, "actions", read_actions).unwrap_or_default());
        let offered_actions = add_offered_actions(&mut actions);
        let seats = reader.member(&root, "seats", |reader, written| read_seats(reader, written, &actions));
        Self {
            id: reader.member(&root, "id", read_id),
            title: reader.member(&root, "title", ValueReader::text).unwrap_or_else(|| "Weft game".into()),
            icon: reader
                .member(&root, "icon", |reader, written| match reader.parse::<ImagePath>(written)? {
                    ImagePath(Some(path)) if path.ends_with(".json") => {
                        reader.fail("an icon is a plain image, not a sheet")
                    }
                    icon => Some(icon),
                })
                .unwrap_or_default(),
            language: reader
                .member(&root, "language", |reader, written| {
                    language_code(&reader.text(written)?).map_err(|error| reader.error(error.to_string())).ok()
                })
                .unwrap_or_else(|| "en".into()),
            fonts: reader.member(&root, "fonts", ValueReader::parse).unwrap_or_default(),
            start: reader.member(&root, "start", ValueReader::world_name),
            view: reader
                .member(&root, "view", |reader, written| {
                    reader.parse_bounded("view", written, 1.0, MAX_VIEW_SIDE.into())
                })
                .unwrap_or(Vec2::new(640.0, 360.0)),
            aspect: reader.member(&root, "aspect", read_aspect),
            tick_rate: reader
                .member(&root, "tick_rate", |reader, written| reader.parse_bounded("tick_rate", written, 1.0, 1000.0))
                .unwrap_or(60.0),
            lists_seats: seats.is_some(),
            seats: seats.unwrap_or_else(|| vec![InputBinding::second_seat()]),
            actions,
            offered_actions,
            systems,
            entities: entities.collect(),
            blueprint,
        }
    }
}

fn read_aspect(reader: &mut ValueReader<'_>, written: &Value) -> Option<Vec2> {
    if *written == Value::Null {
        return None;
    }
    let [min, max] = GameSettings::ASPECT_RANGE;
    let aspect: Vec2 = reader.parse_bounded("aspect", written, min, max)?;
    if aspect.x > aspect.y {
        return reader.fail("give the narrowest shape first and then the widest, such as [1.33, 2.4]");
    }
    Some(aspect)
}

/// A blank id counts as none, so that the editor generates an id.
fn read_id(reader: &mut ValueReader<'_>, written: &Value) -> Option<Name> {
    let id = match written {
        Value::Null => return None,
        Value::Int(_) => written.to_string().into(),
        _ => reader.text(written)?,
    };
    Some(Name::from(id.trim())).filter(|id| !id.is_empty())
}

fn check_addon(reader: &mut ValueReader<'_>, written: &Value, files: &Files) -> Option<()> {
    let name = reader.text(written)?;
    let present = || files.iter().filter_map(|file| split_addon(file.path()).0);
    if present().any(|addon| addon == nfc(&name)) {
        Some(())
    } else {
        reader.fail(format!("there is no add-on `{name}`{}", suggestion(&name, present())))
    }
}

type ActionBindings = IndexMap<Name, Vec<InputBinding>>;

/// Adds each offered action that the game lacks, on those of its controls that are free, and returns their names.
fn add_offered_actions(actions: &mut ActionBindings) -> Vec<Name> {
    let mut added = Vec::new();
    for (name, mut controls) in InputBinding::offered_actions() {
        if !actions.contains_key(&name) {
            controls.retain(|control| actions.values().all(|taken| !taken.contains(control)));
            actions.insert(name.clone(), controls);
            added.push(name);
        }
    }
    added
}

fn read_actions(reader: &mut ValueReader<'_>, written: &Value) -> Option<ActionBindings> {
    let mut actions = ActionBindings::new();
    let binding = |reader: &mut ValueReader<'_>, written: &Value| {
        InputBinding::parse(&reader.text(written)?).map_err(|error| reader.error(error.to_string())).ok()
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
            reader.error_at_key(format!("`{action}` cannot name an action: {NAME_RULE}"));
        }
    })?;
    Some(actions)
}

fn read_seats(reader: &mut ValueReader<'_>, written: &Value, actions: &ActionBindings) -> Option<Vec<ActionBindings>> {
    const MAX_EXTRA_SEATS: usize = 7;
    let seats = reader.items(written, |reader, written| {
        let keys = read_actions(reader, written)?;
        for (action, bindings) in &keys {
            if !actions.contains_key(action) {
                let text = format!("there is no action `{action}`{}", suggestion(action, actions.keys()));
                reader.at(action.as_str(), |reader| reader.error_at_key(text));
            } else if bindings.iter().any(|binding| matches!(binding, InputBinding::Pad(_))) {
                reader.at(action.as_str(), |reader| {
                    reader.error("a seat lists only keys; its gamepad has the controls of `actions`")
                });
            }
        }
        Some(keys)
    })?;
    if seats.len() > MAX_EXTRA_SEATS {
        reader.fail(format!("at most {MAX_EXTRA_SEATS} seats can share a machine with seat 0"))
    } else {
        Some(seats)
    }
}

/// Lays the `systems` member of `root` over the settings so far.
pub(super) fn overlay_systems(
    reader: &mut ValueReader<'_>,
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
            None => reader.warn_at_key(format!("there is no system `{name}`{}", suggestion(name, systems.keys()))),
        })
    });
}
