//! Starts and controls the game that runs inside the editor.

use std::sync::Arc;

use weft_engine::content::{FieldAssignment, Playtest};
use weft_engine::features::{entrance_of, hero_of_seat, heroes, is_authored_hero, origin_of_hero};
use weft_engine::prelude::*;
use weft_engine::sim::{Recording, RecordingLevel};
use weft_engine::view::GameView;

use super::error::PlayError;
use super::second_seat::SecondSeat;
use crate::document::EditScope;

/// How many bytes of snapshots a recording keeps for rewinding.
const KEPT_SNAPSHOTS: RecordingLevel = RecordingLevel::Snapshots(256 << 20);

/// A game that runs inside the editor.
pub struct RunningGame {
    pub view: GameView,
    /// A guest that has joined the game, to test it over a network.
    pub second_seat: Option<SecondSeat>,
    /// The scope of the viewport that shows the game.
    pub scope: EditScope,
    /// Each field that was changed for this run only, with its world.
    pub temporary: Vec<(Name, FieldAssignment)>,
}

/// A run as it was before a change by hand.
pub struct RunCheckpoint {
    run: Recording,
    temporary: Vec<(Name, FieldAssignment)>,
}

impl RunningGame {
    /// Starts in the world `scope`, or else in the game's first world. The hero starts at `position`, if there is one.
    /// A room gets the hero that a player would bring.
    pub fn start(program: &Arc<Program>, scope: &EditScope, position: Option<Vec2>) -> Result<Self, PlayError> {
        let mut playtest = Playtest::default();
        if let EditScope::World(room) = scope {
            playtest.world = Some(room.clone());
            if position.is_some() {
                playtest.from = origin_of_hero(program, room);
            } else if !has_hero(program, room) {
                // A menu has no entrance, so it gets no hero.
                playtest.at = entrance_of(program, room);
                playtest.from = playtest.at.as_ref().and_then(|_| origin_of_hero(program, room));
            }
        }
        let mut run = start_recording(program, playtest)?;
        if let Some(position) = position {
            let world = run.game().world();
            let hero = hero(world).ok_or(PlayError::NoHero)?;
            let value = Value::Vec2(world.parent_transform(hero).unapply(position));
            run.set(FieldAssignment {
                entity: world.id(hero).unwrap_or_default(),
                field: "transform.position".into(),
                value,
            });
        }
        Ok(Self::from_recording(run, scope.clone()))
    }

    /// Shows a recording in the viewport of `scope`.
    pub fn from_recording(run: Recording, scope: EditScope) -> Self {
        let mut view = GameView::new(run);
        view.is_inspected = true;
        Self { view, second_seat: None, scope, temporary: Vec::new() }
    }

    /// The game at the current step.
    pub fn game(&self) -> &Game {
        self.view.run.game()
    }

    /// The name of the top world.
    pub fn world(&self) -> Name {
        self.game().stack().last().copied().cloned().unwrap_or_default()
    }

    /// Patches the game with new content, unless the content has errors or patching would discard a recorded future.
    pub fn hot_reload(&mut self, program: &Arc<Program>) {
        if !Arc::ptr_eq(self.game().program(), program) && !program.has_errors() && !self.view.run.is_in_past() {
            self.view.run.patch(program);
        }
    }

    /// Changes a field for this run only.
    pub fn set(&mut self, setting: FieldAssignment) {
        self.temporary.retain(|(_, old)| (&old.entity, &old.field) != (&setting.entity, &setting.field));
        self.temporary.push((self.world(), setting.clone()));
        self.view.run.set(setting);
    }

    /// What a change by hand alters, to go back to if the change is cancelled.
    pub fn checkpoint(&self) -> RunCheckpoint {
        RunCheckpoint { run: self.view.run.clone(), temporary: self.temporary.clone() }
    }

    /// Takes back all that has happened since `checkpoint`.
    pub fn restore(&mut self, checkpoint: RunCheckpoint) {
        self.view.run = checkpoint.run;
        self.temporary = checkpoint.temporary;
    }

    /// Pauses, and goes to a step of the recording.
    pub fn seek(&mut self, step: u64) {
        self.view.set_paused(true);
        self.view.run.seek(step);
    }
}

/// A new recording of `playtest`, at its first step.
pub fn start_recording(program: &Arc<Program>, playtest: Playtest) -> Result<Recording, PlayError> {
    if let Some(error) = program.diagnostics.iter().find(|diagnostic| diagnostic.is_error()) {
        return Err(PlayError::ContentError(error.clone().into()));
    }
    Ok(Recording::start(program, playtest, KEPT_SNAPSHOTS)?)
}

fn has_hero(program: &Program, world: &Name) -> bool {
    let mut specs = program.worlds.get(world).into_iter().flat_map(|world| world.entities.values());
    specs.any(|spec| is_authored_hero(spec, &program.schemas))
}

/// The first seat's hero, or else any.
pub(super) fn hero(world: &World) -> Option<Entity> {
    hero_of_seat(world, 0).or_else(|| heroes(world).into_iter().find(|&hero| world.seat_of(hero) != 0))
}
