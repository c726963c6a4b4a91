//! The game that Play runs, and what can be learnt from its recording. It reads the documents, and never writes one.

mod analysis;
mod rename_trial;
mod second_seat;
mod trails;
mod verdict;

use std::sync::Arc;

use weft_engine::prelude::*;
use weft_engine::tooling::{GameView, Keep, Playtest, Recording, Setting};

pub use analysis::{Analysis, Hop, Logged, MarkKind};
pub use rename_trial::{RenameEdit, try_rename};
pub use second_seat::SecondSeat;
pub use trails::{Trail, trace};
pub use verdict::Verdict;

use crate::document::{Edited, Scope};

/// A bound on what a chatty script can fill the Problems panel with.
const MOST_LINES: usize = 500;
const KEEP: Keep = Keep::Snapshots(256 << 20);

pub struct Play {
    pub view: GameView,
    pub second_seat: Option<SecondSeat>,
    /// The viewport that shows it.
    pub scope: Scope,
    /// Each field that was changed for this run only, with its world.
    pub temporary: Vec<(Name, Setting)>,
}

/// What the last Play had to tell. It stays after Stop, to be read.
#[derive(Default)]
pub struct Console {
    pub faults: Vec<Diagnostic>,
    pub log: Vec<String>,
}

impl Console {
    pub fn add(&mut self, outbox: Outbox) {
        self.faults
            .extend(outbox.diagnostics.into_iter().filter(|fault| !self.faults.contains(fault)).collect::<Vec<_>>());
        self.log.extend(outbox.log);
        self.log.drain(..self.log.len().saturating_sub(MOST_LINES));
    }
}

impl Play {
    /// Starts in the world that `scope` is, or else in the game's first. The hero starts at `place`, if there is one.
    pub fn start(program: &Arc<Program>, scope: &Scope, place: Option<Vec2>) -> Edited<Self> {
        let mut script = Playtest::default();
        script.world = if let Scope::World(name) = scope { Some(name.clone()) } else { None };
        let mut run = begin(program, script)?;
        if let Some(place) = place {
            let world = run.game().world();
            let hero = hero(world).ok_or("This world has no hero: nothing in it is steered by the player")?;
            let value = Value::Vec2(world.parent_transform(hero).unapply(place));
            run.set(Setting { entity: world.id(hero).unwrap_or_default(), field: "transform.position".into(), value });
        }
        Ok(Self::of(run, scope.clone()))
    }

    pub fn of(run: Recording, scope: Scope) -> Self {
        let mut view = GameView::new(run);
        view.is_inspected = true;
        Self { view, second_seat: None, scope, temporary: Vec::new() }
    }

    pub fn game(&self) -> &Game {
        self.view.run.game()
    }

    /// The name of the top world.
    pub fn world(&self) -> Name {
        self.game().stack().last().copied().cloned().unwrap_or_default()
    }

    /// Goes on with new content, unless that has errors. A recorded future is not given up for it.
    pub fn follow(&mut self, program: &Arc<Program>) {
        if !Arc::ptr_eq(self.game().program(), program) && !program.has_errors() && !self.view.run.is_in_past() {
            self.view.run.patch(program);
        }
    }

    /// Changes a field for this run only.
    pub fn set(&mut self, setting: Setting) {
        self.temporary.retain(|(_, old)| (&old.entity, &old.field) != (&setting.entity, &setting.field));
        self.temporary.push((self.world(), setting.clone()));
        self.view.run.set(setting);
    }

    pub fn seek(&mut self, step: u64) {
        self.view.set_paused(true);
        self.view.run.seek(step);
    }
}

/// A run at its start.
pub fn begin(program: &Arc<Program>, script: Playtest) -> Edited<Recording> {
    if let Some(error) = program.diagnostics.iter().find(|diagnostic| diagnostic.is_error()) {
        return Err(format!("The game cannot start: {error}"));
    }
    Recording::start(program, script, KEEP).map_err(|error| error.to_string())
}

fn hero(world: &World) -> Option<Entity> {
    let jumper = world.iter::<&Platformer>().find(|(_, hero)| hero.input).map(|(entity, _)| entity);
    let walker = || world.iter::<&Topdown>().find(|(_, hero)| hero.input).map(|(entity, _)| entity);
    jumper.or_else(walker).or_else(|| world.tagged("player").next())
}
