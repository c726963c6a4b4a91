//! How a project is being looked at: open tabs, cameras, and view options. This is stored with the user's
//! preferences, never in a content file.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use weft_engine::prelude::{Name, Vec2, ViewPose};

use super::matrix_views::MatrixViews;
use crate::document::{EditScope, EditSubject, Model, RuleOwner, ScopeSpecs, rounded_time};

/// A tab of the dock.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Panel {
    Viewport(EditScope),
    /// The script at this path.
    Script(Name),
    /// The sheet or the tileset at this path.
    Asset(Name),
    Rules,
    Outline,
    Types,
    Assets,
    Tiles,
    Scripts,
    Map,
    Inspector,
    Matrix,
    Problems,
    History,
    Timeline,
    Messages,
    Profiler,
    Playtests,
    Manual,
    DopeSheet,
    Translations,
}

/// The view settings of one project. The field names are those of the stored preferences.
#[derive(Clone, Serialize, Deserialize)]
#[serde(default)]
pub struct Views {
    /// Never empty once [`Views::retain_existing`] has run.
    pub open: Vec<EditScope>,
    pub active: EditScope,
    /// The paths of the scripts that have a tab.
    pub scripts: Vec<Name>,
    /// The paths of the sheets and tilesets that have a tab.
    pub assets: Vec<Name>,
    /// The tile layer that the brush paints on, at most one for each scope.
    pub brush_layers: Vec<EditSubject>,
    pub hidden: BTreeSet<EditSubject>,
    pub locked: BTreeSet<EditSubject>,
    pub grid_size: f32,
    pub shows_grid: bool,
    pub snaps: bool,
    pub snaps_to_cells: bool,
    pub shows_colliders: bool,
    pub shows_links: bool,
    /// The edit view has the world's darkness, its lights and the effects on its view.
    pub shows_lighting: bool,
    /// The edit view has the interface as a player sees it who has chosen large text.
    #[serde(skip)]
    pub shows_large_text: bool,
    /// The edit view has the game's view as wide as a window can make it.
    #[serde(skip)]
    pub shows_widest_view: bool,
    pub shows_timer: bool,
    /// In Play the mouse is a finger, and the touch controls show.
    pub simulates_touch: bool,
    pub shows_trails: bool,
    /// The values of hidden sources are drawn over the tiles that rules give them.
    pub shows_values: bool,
    /// What times in the dope sheet are rounded to, in seconds.
    pub key_step: f32,
    pub snaps_keys: bool,
    pub matrix: MatrixViews,
    /// The code of the language that the edit view and Play show. When empty, the game chooses.
    pub language: Name,
    /// Each scope with the centre and the zoom of its viewport.
    cameras: Vec<(EditScope, Vec2, f32)>,
    /// What the rules tab has shown, the latest last. An undo that takes an owner away leads back to the one before.
    rule_owners: Vec<RuleOwner>,
}

impl Default for Views {
    fn default() -> Self {
        Self {
            open: Vec::new(),
            active: EditScope::Game,
            scripts: Vec::new(),
            assets: Vec::new(),
            brush_layers: Vec::new(),
            hidden: BTreeSet::new(),
            locked: BTreeSet::new(),
            grid_size: 16.0,
            shows_grid: true,
            snaps: true,
            snaps_to_cells: false,
            shows_colliders: false,
            shows_links: true,
            shows_lighting: true,
            shows_large_text: false,
            shows_widest_view: false,
            shows_timer: false,
            simulates_touch: false,
            shows_trails: true,
            shows_values: false,
            key_step: 0.05,
            snaps_keys: true,
            matrix: MatrixViews::default(),
            language: Name::default(),
            cameras: Vec::new(),
            rule_owners: Vec::new(),
        }
    }
}

impl Views {
    /// The zooms that a viewport allows.
    pub const ZOOMS: std::ops::RangeInclusive<f32> = 0.01..=64.0;

    /// The steps of time that the dope sheet allows.
    pub const KEY_STEPS: std::ops::RangeInclusive<f32> = 0.001..=60.0;

    /// A time at the nearest step, if times snap. `is_inverted` does the opposite of that setting.
    pub fn snapped_time(&self, time: f32, is_inverted: bool) -> f32 {
        rounded_time(if self.snaps_keys == is_inverted { time } else { (time / self.key_step).round() * self.key_step })
    }

    /// The size of the game's view in the edit view.
    pub fn game_view(&self, model: &Model) -> Vec2 {
        if self.shows_widest_view { model.game.fitted_view(Vec2::new(f32::MAX, 0.0)) } else { model.game.view }
    }

    /// Adds a viewport if it is missing, and makes it active.
    pub fn open(&mut self, scope: EditScope) {
        if !self.open.contains(&scope) {
            self.open.push(scope.clone());
        }
        self.active = scope;
    }

    /// Closes the viewports of scopes that are gone. The viewport of a running game stays, even with no file.
    pub fn retain_existing(&mut self, model: &Model, playing: Option<&EditScope>) {
        self.open.retain(|scope| !model.files_of(scope).is_empty() || Some(scope) == playing);
        if self.open.is_empty() {
            self.open.push(
                model
                    .game
                    .start
                    .as_ref()
                    .or(model.worlds.keys().next())
                    .cloned()
                    .map_or(EditScope::Game, EditScope::World),
            );
        }
        if !self.open.contains(&self.active) {
            self.active = self.open[self.open.len() - 1].clone();
        }
        self.assets.retain(|path| model.asset(path).is_some());
        self.grid_size = self.grid_size.clamp(1.0, 1024.0);
        self.key_step = self.key_step.clamp(*Self::KEY_STEPS.start(), *Self::KEY_STEPS.end());
        self.matrix.follow_renames(model);
    }

    /// Follows the rename of a world or a type.
    pub fn rename_scope(&mut self, old: &EditScope, new: &EditScope) {
        let scopes =
            self.open.iter_mut().chain([&mut self.active]).chain(self.cameras.iter_mut().map(|(scope, ..)| scope));
        let scopes = scopes.chain(self.brush_layers.iter_mut().map(|layer| &mut layer.scope));
        for scope in scopes.filter(|scope| *scope == old) {
            *scope = new.clone();
        }
        self.follow_rule_owner(
            |subject| if subject.scope == *old { new.subject(&subject.id) } else { subject.clone() },
        );
    }

    /// Follows the rename of a sheet or a tileset.
    pub fn rename_asset(&mut self, old: &Name, new: &str) {
        if let Some(path) = self.assets.iter_mut().find(|path| *path == old) {
            *path = new.into();
        }
    }

    /// Whose rules the rules tab shows.
    pub fn rule_owner(&self, model: &Model) -> Option<&RuleOwner> {
        self.rule_owners.iter().rfind(|owner| model.has_rule_owner(owner))
    }

    /// Lets the rules tab show the rules of `owner`.
    pub fn show_rules(&mut self, owner: RuleOwner) {
        const KEPT_OWNERS: usize = 8;
        self.rule_owners.retain(|known| *known != owner);
        self.rule_owners.push(owner);
        self.rule_owners.drain(..self.rule_owners.len().saturating_sub(KEPT_OWNERS));
    }

    /// Follows the entity or type of the rules tab to its new address.
    pub fn follow_rule_owner(&mut self, new_address: impl Fn(&EditSubject) -> EditSubject) {
        if let Some(RuleOwner::Entity(subject, component)) = self.rule_owners.last() {
            self.show_rules(RuleOwner::Entity(new_address(subject), component.clone()));
        }
    }

    /// Follows the rename of a component.
    pub fn rename_rule_component(&mut self, old: &Name, new: &str) {
        if self.rule_owners.last() == Some(&RuleOwner::Component(old.clone())) {
            self.show_rules(RuleOwner::Component(new.into()));
        }
    }

    /// `None` until the scope has been shown.
    pub fn camera(&self, scope: &EditScope) -> Option<ViewPose> {
        let (_, center, zoom) = self.cameras.iter().find(|(known, ..)| known == scope)?;
        Some(ViewPose::new(*center, zoom.clamp(*Self::ZOOMS.start(), *Self::ZOOMS.end())))
    }

    /// Remembers where a scope is looked at from.
    pub fn set_camera(&mut self, scope: &EditScope, camera: ViewPose) {
        self.cameras.retain(|(known, ..)| known != scope);
        self.cameras.push((scope.clone(), camera.center, camera.zoom));
    }

    /// Whether the entity or an ancestor is locked.
    pub fn is_locked(&self, scope: &EditScope, specs: &ScopeSpecs, id: &str) -> bool {
        Self::is_within(&self.locked, scope, specs, id)
    }

    /// Whether the entity or an ancestor is hidden.
    pub fn is_hidden(&self, scope: &EditScope, specs: &ScopeSpecs, id: &str) -> bool {
        Self::is_within(&self.hidden, scope, specs, id)
    }

    /// Whether tools must leave the entity alone.
    pub fn is_locked_or_hidden(&self, scope: &EditScope, specs: &ScopeSpecs, id: &str) -> bool {
        self.is_locked(scope, specs, id) || self.is_hidden(scope, specs, id)
    }

    fn is_within(set: &BTreeSet<EditSubject>, scope: &EditScope, specs: &ScopeSpecs, id: &str) -> bool {
        !set.is_empty() && specs.self_and_ancestors(id).any(|spec| set.contains(&scope.subject(&spec.id)))
    }
}
