//! The ready pieces of interface, and where a new one goes. Each is a file of `editor/pieces/`, with these members:
//!
//! | member | meaning |
//! |---|---|
//! | `components`, `children` | The entity |
//! | `hud` | Outside a layout it goes under `game`, so that each level shows it |
//! | `shows`, `cure` | The hero's component that it shows, and the values for a hero who lacks that |
//! | `above` | Its components when it hangs over another entity that has the component of `shows` |
//! | `in_play` | Laid over its components when it stands alone in a level, where the keys belong to the hero |
//! | `component`, `type` | The `name` and the `file` of what it needs. `$component` and `$type` stand for their names |

use weft_engine::content::json::print;
use weft_engine::content::{EntitySpec, ProjectFile};
use weft_engine::features::{Element, is_authored_hero};
use weft_engine::prelude::*;

use super::arranging::{ANCHORS, SCREEN_MARGIN};
use crate::document::edits::{ChildPlace, Draft};
use crate::document::error::Edited;
use crate::document::mentions::SymbolKind;
use crate::document::model::{EditScope, EditSubject, Model, SCREEN};
use crate::document::plain;

macro_rules! pieces {
    ($($name:literal),*) => {
        &[$(($name, include_str!(concat!("../../../pieces/", $name, ".json")))),*]
    };
}

const PIECES: &[(&str, &str)] = pieces!(
    "hearts",
    "bar",
    "text",
    "heading",
    "picture",
    "button",
    "slider",
    "toggle",
    "choice",
    "text_field",
    "column",
    "row",
    "grid",
    "panel",
    "scrolled_list",
    "inventory",
    "spacer"
);

/// Indices of [`ANCHORS`], the most fitting first.
const HUD_ANCHORS: [usize; 9] = [0, 2, 1, 6, 8, 7, 3, 5, 4];
const MENU_ANCHORS: [usize; 9] = [4, 7, 1, 3, 5, 6, 8, 0, 2];
/// From the top of an entity's picture to the middle of what hangs over it.
const HEIGHT_ABOVE: f32 = 9.0;

/// A ready piece of interface.
pub struct InterfacePiece {
    pub name: &'static str,
    root: Value,
}

/// Where a new piece goes.
pub enum PieceTarget {
    /// Among the children of a layout.
    Layout(ChildPlace),
    /// Over an entity in the world, whose own field it shows.
    Above(EditSubject),
    /// Onto the screen, as an entity of this scope.
    Screen(EditScope),
}

fn parsed(text: &str) -> Value {
    ProjectFile::new("piece.json", text).root().cloned().unwrap_or_default()
}

impl InterfacePiece {
    /// The piece with this name.
    pub fn named(name: &str) -> Option<Self> {
        PIECES.iter().find(|(own, _)| *own == name).map(|(name, text)| Self { name, root: parsed(text) })
    }

    /// The hero's component that it shows.
    pub fn shown_component(&self) -> Option<&str> {
        self.root.get("shows")?.as_text()
    }

    /// The component that a designer is likeliest to change first.
    pub fn main_component(&self) -> Option<Name> {
        Some(self.root.get("components")?.as_record()?.iter().next()?.0.clone())
    }

    /// The entity with the components under `key`.
    pub(super) fn entry(&self, key: &str) -> Record {
        let members = [("components", key), ("children", "children")].into_iter();
        members.filter_map(|(name, key)| Some((name.into(), self.root.get(key)?.clone()))).collect()
    }

    fn is_hud(&self) -> bool {
        self.root.get("hud").is_some()
    }

    /// Where it goes while `selected` is, in the viewport of `scope`.
    pub fn target(&self, model: &Model, scope: &EditScope, selected: Option<&EditSubject>) -> PieceTarget {
        let Some(subject) = selected else { return self.on_screen(scope) };
        let has_own = |spec: &EntitySpec| {
            self.shown_component().is_some_and(|name| spec.component_as(name, &model.schemas).is_some())
                && spec.component(Transform::NAME).is_some()
                && !is_authored_hero(spec, &model.schemas)
        };
        if model.takes_children(subject) {
            PieceTarget::Layout(ChildPlace { parent: subject.clone(), before: None })
        } else if let Some(place) = model.placing_layout(subject).and_then(|_| model.place_beside(subject, true)) {
            PieceTarget::Layout(place)
        } else if model.spec(subject).is_some_and(|spec| has_own(&spec)) {
            PieceTarget::Above(subject.clone())
        } else {
            self.on_screen(scope)
        }
    }

    fn on_screen(&self, scope: &EditScope) -> PieceTarget {
        PieceTarget::Screen(if self.is_hud() { EditScope::Game } else { scope.clone() })
    }
}

impl Model {
    /// Whether a scope has a hero of its own.
    pub fn has_hero(&self, scope: &EditScope) -> bool {
        self.specs(scope).values().any(|spec| is_authored_hero(spec, &self.schemas))
    }

    /// The heroes of the worlds. With none there, the types that are heroes.
    pub fn hero_subjects(&self) -> Vec<EditSubject> {
        let mut heroes = Vec::new();
        for (name, world) in &self.worlds {
            for spec in world.entities.values().filter(|spec| is_authored_hero(spec, &self.schemas)) {
                heroes.push(EditScope::World(name.clone()).subject(&spec.id));
            }
        }
        if heroes.is_empty() {
            let types = self.types.keys().map(|name| EditSubject::of_type(name));
            heroes.extend(types.filter(|it| self.spec(it).is_some_and(|spec| is_authored_hero(&spec, &self.schemas))));
        }
        heroes
    }

    /// The anchor of `preferred` that the fewest entities use, of those that show with `scopes`, and their number.
    fn least_used_anchor(&self, scopes: &[&EditScope], preferred: [usize; 9]) -> (usize, usize) {
        let mut counts = [0; 9];
        for scope in scopes {
            for screen in self.specs(scope).values().filter_map(|spec| self.built_in(spec, SCREEN)) {
                let anchor = screen.get("anchor").and_then(Value::as_text);
                counts[ANCHORS.iter().position(|name| Some(*name) == anchor).unwrap_or(0)] += 1;
            }
        }
        preferred.into_iter().map(|index| (index, counts[index])).min_by_key(|(_, count)| *count).unwrap_or_default()
    }
}

impl Draft {
    /// Adds a piece with all that it needs. `shown` is the scope that the designer looks at.
    pub fn add_piece(
        &mut self,
        piece: &InterfacePiece,
        target: &PieceTarget,
        shown: &EditScope,
    ) -> Edited<EditSubject> {
        let piece = self.provide_for(piece)?;
        match target {
            PieceTarget::Layout(place) => self.add_at(place, piece.name, piece.entry("components")),
            PieceTarget::Above(owner) => {
                let top = self.model.picture_area(owner).or_else(|| self.shape_area(owner)).unwrap_or_default().min.y;
                let new = self.add_named(&owner.scope, Some(owner), true, piece.name, piece.entry("above"))?;
                self.set_transform(&new, Transform::at(Vec2::new(0.0, (top - HEIGHT_ABOVE).round())))?;
                Ok(new)
            }
            PieceTarget::Screen(scope) => self.add_on_screen(&piece, scope, shown),
        }
    }

    /// What a sprite with no picture fills.
    fn shape_area(&self, subject: &EditSubject) -> Option<Rect> {
        let spec = self.model.spec(subject)?;
        Some(Rect::around(Collider::from_record(spec.component_as(Collider::NAME, &self.model.schemas)?).outline()))
    }

    fn add_on_screen(&mut self, piece: &InterfacePiece, scope: &EditScope, shown: &EditScope) -> Edited<EditSubject> {
        /// How far a piece stands aside from another at its anchor.
        const ASIDE: f32 = 32.0;
        let is_of_game = *scope == EditScope::Game;
        let is_in_play = is_of_game || scope.root().is_none() && self.model.has_hero(scope);
        let scopes = if is_in_play && *shown != EditScope::Game { &[shown, &EditScope::Game][..] } else { &[scope] };
        let (anchor, others) =
            self.model.least_used_anchor(scopes, if is_of_game { HUD_ANCHORS } else { MENU_ANCHORS });
        let mut entry = piece.entry("components");
        if is_in_play {
            entry = plain::overlaid(&entry, &piece.entry("in_play"));
        }
        let new = self.add_named(scope, None, false, piece.name, entry)?;
        self.set_field(&new, SCREEN, "anchor", ANCHORS[anchor].into())?;
        if is_of_game {
            self.set_field(&new, SCREEN, "in_menus", Value::Bool(false))?;
        }
        self.set_field(&new, Element::NAME, "margin", Value::Vec2(SCREEN_MARGIN))?;
        let downwards = if anchor / 3 == 2 { -1.0 } else { 1.0 };
        self.set_transform(&new, Transform::at(Vec2::new(0.0, downwards * ASIDE * others as f32)))?;
        Ok(new)
    }

    /// Makes the component and the type that a piece needs, unless the project has them. Returns the piece with their
    /// names in it.
    fn provide_for(&mut self, piece: &InterfacePiece) -> Edited<InterfacePiece> {
        let mut text = print(&piece.root);
        let kinds = [("component", "components", SymbolKind::Component), ("type", "entities", SymbolKind::Type)];
        for (key, folder, kind) in kinds {
            let Some(needed) = piece.root.get(key) else { continue };
            let (stem, root) = (needed.get("name").and_then(Value::as_text).unwrap_or(key), needed.get("file"));
            let path = |name: &str| format!("{folder}/{name}.json");
            let is_there = |name: &str| self.model.files.get(&path(name)).is_some_and(|file| file.root() == root);
            let is_free = |name: &str| self.model.check_new_name(&kind.clone().named(name)).is_ok();
            let mut names =
                (1..100).map(|number| if number == 1 { stem.to_owned() } else { format!("{stem}_{number}") });
            let name = names.find(|name| is_there(name) || is_free(name)).unwrap_or_else(|| stem.to_owned());
            if !is_there(&name) {
                let root = root.and_then(Value::as_record).cloned().unwrap_or_default();
                self.create(kind.clone(), &name, &path(&name), root)?;
                self.refresh();
            }
            if let Some(game) = EditScope::Game.root().filter(|_| kind == SymbolKind::Component) {
                self.add_component(&game, &name)?;
                self.refresh();
            }
            text = text.replace(&format!("${key}"), &name);
        }
        Ok(InterfacePiece { name: piece.name, root: parsed(&text) })
    }

    /// Gives heroes the component that a piece shows. An instance gets it by way of its type.
    pub fn give_shown_component(&mut self, piece: &InterfacePiece, heroes: &[EditSubject]) -> Edited {
        let (Some(component), Some(Value::Record(values))) = (piece.shown_component(), piece.root.get("cure")) else {
            return Ok(());
        };
        for hero in heroes {
            let type_name = self.model.spec(hero).and_then(|spec| spec.type_name.clone());
            let owner = type_name.map_or_else(|| hero.clone(), |name| EditSubject::of_type(&name));
            for (field, value) in values.iter() {
                self.set_field(&owner, component, field, value.clone())?;
            }
        }
        Ok(())
    }
}
