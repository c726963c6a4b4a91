//! What is worked out from a run, or from the playtests, in the background. Each starts over when its source changes.

use std::collections::BTreeMap;
use std::sync::Arc;

use weft_engine::prelude::{Name, Program};
use weft_engine::tooling::Recording;

use super::Workspace;
use crate::document::Scope;
use crate::play::{Analysis, Trail, Verdict, trace};
use crate::task::Task;

/// The analysis grows by so many steps at a time, and lags a running game by no more than the lesser number.
const ANALYSED_AT_ONCE: std::ops::Range<u64> = 20..600;
const MOST_TRAILS: usize = 8;

#[derive(Default)]
pub struct Replays {
    pub analysis: Analysis,
    analysed: Option<Recording>,
    analysing: Option<Task<Analysis>>,
    pub trails: Option<Trails>,
    tracing: Option<(Question, Task<Trails>)>,
    /// Each with the content that it is of.
    pub verdicts: BTreeMap<Name, (Arc<Program>, Verdict)>,
    judging: Option<(Name, Arc<Program>, Task<Verdict>)>,
    /// Whether the playtests run after each edit.
    pub watches_playtests: bool,
}

/// What trails are of.
#[derive(Clone)]
struct Question {
    run: Recording,
    world: Name,
    ids: Vec<Name>,
    program: Arc<Program>,
}

pub struct Trails {
    question: Question,
    /// As it was played.
    pub old: Arc<Trail>,
    /// The same input on the present content, unless the run was played on that.
    pub new: Option<(Trail, Recording)>,
}

impl Question {
    fn has_same_old_trail(&self, other: &Self) -> bool {
        self.run.is_same_run(&other.run)
            && (self.run.length(), &self.world, &self.ids) == (other.run.length(), &other.world, &other.ids)
    }

    fn answer(self, old: Option<Arc<Trail>>, is_wanted: &dyn Fn() -> bool) -> Option<Trails> {
        let old = old.or_else(|| trace(&mut self.run.clone(), &self.world, &self.ids, is_wanted).map(Arc::new))?;
        let again = (!self.run.is_wholly_of(&self.program) && !self.program.has_errors())
            .then(|| self.run.with_content(&self.program).ok());
        let new = again.flatten().and_then(|mut run| Some((trace(&mut run, &self.world, &self.ids, is_wanted)?, run)));
        Some(Trails { question: self, old, new })
    }
}

impl Trails {
    pub fn world(&self) -> &Name {
        &self.question.world
    }
}

impl Replays {
    /// The playtest that is running.
    pub fn judged(&self) -> Option<&Name> {
        self.judging.as_ref().map(|(name, ..)| name)
    }

    pub fn is_tracing(&self) -> bool {
        self.tracing.is_some()
    }
}

impl Workspace {
    /// Brings the analysis nearer to the run's end. A panel that shows it calls this in each frame.
    pub fn analyse(&mut self) {
        let Some(run) = self.run().cloned() else { return };
        let (is_running, replays) = (self.play.as_ref().is_some_and(|play| !play.view.is_paused()), &mut self.replays);
        if replays.analysed.as_ref().is_none_or(|known| !known.is_same_run(&run)) {
            (replays.analysis, replays.analysing, replays.analysed) = (Analysis::default(), None, Some(run.clone()));
        }
        Task::finished(&mut replays.analysing).into_iter().for_each(|later| replays.analysis.append(later));
        let steps = replays.analysis.steps..run.length().min(replays.analysis.steps + ANALYSED_AT_ONCE.end);
        if replays.analysing.is_none() && steps.end >= steps.start + if is_running { ANALYSED_AT_ONCE.start } else { 1 }
        {
            replays.analysing = Some(Task::spawn(&self.context, move || Analysis::of(run, steps)));
        }
    }

    fn trail_question(&self) -> Option<Question> {
        let world = match (&self.play, &self.views.active) {
            (Some(play), _) => play.view.is_paused().then(|| play.world())?,
            (None, Scope::World(name)) => name.clone(),
            _ => return None,
        };
        let ids = self
            .selection
            .iter()
            .filter(|subject| subject.as_type().is_none())
            .take(MOST_TRAILS)
            .map(|subject| subject.id.clone());
        Some(Question {
            run: self.run()?.clone(),
            world,
            ids: ids.collect(),
            program: self.project.model().program.clone(),
        })
    }

    /// A replay that is under way is let finish, or a drag would cancel each before it showed.
    pub(super) fn follow_trails(&mut self) {
        let Some(question) = self.trail_question() else {
            return (self.replays.trails, self.replays.tracing) = (None, None);
        };
        let replays = &mut self.replays;
        if let Some((asked, task)) = replays.tracing.take().filter(|(asked, _)| asked.run.is_same_run(&question.run)) {
            let mut slot = Some(task);
            replays.trails = Task::finished(&mut slot).or(replays.trails.take());
            replays.tracing = slot.map(|task| (asked, task));
        }
        let known = replays.trails.as_ref().filter(|trails| trails.question.has_same_old_trail(&question));
        if known.is_some_and(|trails| Arc::ptr_eq(&trails.question.program, &question.program)) {
            // In the past an edit cannot patch the game without cutting its future off, so the whole run follows it.
            let is_outdated = |run: &Recording| run.is_in_past() && !run.is_wholly_of(&question.program);
            if self.has_edited_the_past && self.play.as_ref().is_some_and(|play| is_outdated(&play.view.run)) {
                self.take_replay();
            }
            self.has_edited_the_past = false;
        } else if replays.tracing.is_none() {
            let (old, asked) = (known.map(|trails| trails.old.clone()), question.clone());
            replays.tracing = Some((
                asked,
                Task::spawn_while_wanted(&self.context, move |is_wanted| question.answer(old, is_wanted)),
            ));
        }
    }

    /// Puts the run on the present content in the place of the one that was played. Its old trail stays for comparison.
    pub fn take_replay(&mut self) {
        let Some((trails, step)) =
            self.run().map(Recording::position).and_then(|step| Some((self.replays.trails.as_mut()?, step)))
        else {
            return;
        };
        let Some((_, run)) = &trails.new else { return };
        trails.question.run = run.clone();
        match (&mut self.play, &mut self.last_run) {
            (Some(play), _) => play.view.run = run.clone(),
            (_, Some((_, last))) => *last = run.clone(),
            _ => {}
        }
        self.seek(step);
    }

    /// Runs the next playtest whose verdict is not of the present content. Those that failed go first.
    pub(super) fn follow_playtests(&mut self) {
        let (program, replays) = (&self.project.model().program, &mut self.replays);
        replays.verdicts.retain(|name, _| program.playtests().contains_key(name));
        let is_wanted = replays.watches_playtests && !program.has_errors() && !self.project.history.is_in_gesture();
        if let Some((name, of, task)) =
            replays.judging.take().filter(|(_, of, _)| is_wanted && Arc::ptr_eq(of, program))
        {
            let mut slot = Some(task);
            replays.verdicts.extend(Task::finished(&mut slot).map(|verdict| (name.clone(), (of.clone(), verdict))));
            replays.judging = slot.map(|task| (name, of, task));
        }
        let stale = program
            .playtests()
            .iter()
            .filter(|(name, _)| replays.verdicts.get(*name).is_none_or(|(of, _)| !Arc::ptr_eq(of, program)));
        let next =
            stale.min_by_key(|(name, _)| replays.verdicts.get(*name).map(|(_, verdict)| verdict.faults.is_empty()));
        if let Some((name, file)) = next.filter(|_| is_wanted && replays.judging.is_none()) {
            let (of, file) = (program.clone(), file.clone());
            let task = Task::spawn_while_wanted(&self.context, move |is_wanted| Verdict::of(&of, &file, is_wanted));
            replays.judging = Some((name.clone(), program.clone(), task));
        }
    }
}
