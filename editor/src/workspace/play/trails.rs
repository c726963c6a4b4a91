//! Traces the paths of the selected entities in the background: as the run was played, and on the present content.

use std::sync::Arc;

use weft_engine::prelude::{Name, Program};
use weft_engine::sim::Recording;

use crate::play::{Trail, trace};
use crate::task::{Task, TaskCrash};

/// Which trails are wanted.
#[derive(Clone)]
pub(super) struct TrailQuery {
    pub run: Recording,
    pub world: Name,
    pub ids: Vec<Name>,
    /// The present content.
    pub program: Arc<Program>,
}

impl TrailQuery {
    fn has_same_played_trail(&self, other: &Self) -> bool {
        self.run.is_same_run(&other.run)
            && (self.run.length(), &self.world, &self.ids) == (other.run.length(), &other.world, &other.ids)
    }

    fn is_same(&self, other: &Self) -> bool {
        self.has_same_played_trail(other) && Arc::ptr_eq(&self.program, &other.program)
    }

    /// `played` is the trail of the run as it was played, if that is known already.
    fn trace(self, played: Option<Arc<Trail>>, is_wanted: &dyn Fn() -> bool) -> Option<Trails> {
        let played = match played {
            Some(trail) => trail,
            None => Arc::new(trace(&mut self.run.clone(), &self.world, &self.ids, is_wanted)?),
        };
        let mut replay = None;
        if !self.run.ran_entirely_on(&self.program)
            && !self.program.has_errors()
            && let Ok(mut run) = self.run.with_content(&self.program)
        {
            replay = trace(&mut run, &self.world, &self.ids, is_wanted).map(|trail| (trail, run));
        }
        Some(Trails { query: self, played, replay })
    }
}

/// The paths of some entities through one world.
pub struct Trails {
    query: TrailQuery,
    played: Arc<Trail>,
    replay: Option<(Trail, Recording)>,
}

impl Trails {
    /// The world that the paths lie in.
    pub fn world(&self) -> &Name {
        &self.query.world
    }

    /// The paths as the run was played.
    pub fn played(&self) -> &Trail {
        &self.played
    }

    /// The paths for the same input on the present content, unless the run was played on that content.
    pub fn replayed(&self) -> Option<&Trail> {
        self.replay.as_ref().map(|(trail, _)| trail)
    }
}

/// The latest trails, and the trace that is under way.
#[derive(Default)]
pub struct TrailTracer {
    trails: Option<Trails>,
    pending: Option<(TrailQuery, Task<Trails>)>,
    /// The last query whose trace panicked, which is not tried again.
    crashed: Option<TrailQuery>,
}

impl TrailTracer {
    /// The latest trails, which may lag the selection and the content.
    pub fn trails(&self) -> Option<&Trails> {
        self.trails.as_ref()
    }

    /// Whether a trace is under way.
    pub fn is_tracing(&self) -> bool {
        self.pending.is_some()
    }

    pub(super) fn clear(&mut self) {
        *self = Self::default();
    }

    /// Returns whether the trails answer `query`. A trace of the same run is left to finish even if it is outdated,
    /// or a drag would cancel each trace before it showed.
    pub(super) fn update(&mut self, context: &egui::Context, query: TrailQuery) -> Result<bool, TaskCrash> {
        if let Some((traced, task)) = self.pending.take()
            && traced.run.is_same_run(&query.run)
        {
            match task.poll() {
                None => self.pending = Some((traced, task)),
                Some(Ok(trails)) => self.trails = Some(trails),
                Some(Err(panic)) => {
                    self.trails = None;
                    self.crashed = Some(traced);
                    // The next frame starts the trace of a newer query, if there is one.
                    context.request_repaint();
                    return Err(panic.during("Tracing the trails"));
                }
            }
        }
        if self.trails().is_some_and(|trails| trails.query.is_same(&query)) {
            return Ok(true);
        }
        if self.pending.is_none() && self.crashed.as_ref().is_none_or(|crashed| !crashed.is_same(&query)) {
            let known = self.trails().filter(|trails| trails.query.has_same_played_trail(&query));
            let played = known.map(|trails| trails.played.clone());
            let traced = query.clone();
            let task = Task::spawn_cancellable(context, move |is_wanted| query.trace(played, is_wanted));
            self.pending = Some((traced, task));
        }
        Ok(false)
    }

    /// Returns the replay, and marks the trails as belonging to it, so that the old trail stays for comparison.
    pub(super) fn adopt_replay(&mut self) -> Option<Recording> {
        let trails = self.trails.as_mut()?;
        let (_, run) = trails.replay.as_ref()?;
        trails.query.run = run.clone();
        Some(run.clone())
    }
}
