//! Starts and stops Play, and stands between the panels and the running game.

use std::path::Path;
use std::sync::Arc;

use weft_engine::prelude::*;
use weft_engine::tooling::{Expectation, File, GAME_ID, Recording, Setting};

use super::{Dialog, Panel, Request, Workspace};
use crate::document::{Draft, Edited, LiveEdit, Model, Scope, Subject, read_outside};
use crate::play::{self, Console, Play};

/// While the game runs, its values are read anew so often, in seconds.
const LIVE_INTERVAL: f64 = 0.1;

/// The documents with the running world beside them.
pub(super) struct Live {
    pub model: Arc<Model>,
    documents: Arc<Model>,
    step: u64,
    time: f64,
}

impl Workspace {
    /// The scope whose entities the outline and the matrix list: the running world, while its viewport is the active one.
    pub fn listed_scope(&self) -> Scope {
        let is_live = self.live.is_some() && self.play.as_ref().is_some_and(|play| play.scope == self.views.active);
        if is_live { Scope::Live } else { self.scope() }
    }

    /// The run of the game that is playing, or else the last one.
    pub fn run(&self) -> Option<&Recording> {
        self.play.as_ref().map(|play| &play.view.run).or(self.last_run.as_ref().map(|(_, run)| run))
    }

    pub fn begin_play(&mut self, play: Play) {
        self.end_play();
        let scope = play.scope.clone();
        self.open(scope.clone());
        (self.console, self.notice, self.last_run, self.play) = (Console::default(), None, None, Some(play));
        self.move_selection(&scope, &Scope::Live);
        self.read_live_values(true);
        // The game takes the keyboard once nothing else has it.
        self.context.memory_mut(egui::Memory::stop_text_input);
    }

    /// Keeps the run, and offers to keep what was changed for it alone.
    pub fn end_play(&mut self) {
        let Some(play) = self.play.take() else { return };
        self.move_selection(&Scope::Live, &play.scope);
        let (model, mut keepable) = (self.project.model(), Vec::new());
        for (world, Setting { entity, field, value }) in play.temporary {
            let (subject, (component, field)) = (authored(&world, &entity), field.split_once('.').unwrap_or_default());
            let is_authored = model
                .schemas
                .get(component)
                .and_then(|schema| schema.field(field))
                .is_some_and(|(_, field)| !field.runtime);
            keepable.extend(
                (is_authored && model.spec(&subject).is_some())
                    .then(|| (subject, Name::from(component), Name::from(field), value)),
            );
        }
        (self.last_run, self.live) = (Some((play.scope, play.view.run)), None);
        if !keepable.is_empty() {
            let lines = keepable
                .iter()
                .map(|(subject, component, field, value)| {
                    format!("{}: {component}.{field} = {value}", model.label(subject))
                })
                .collect();
            let keep = move |workspace: &mut Self, _: &str| {
                workspace.try_edit("Keep changes from Play", |draft| {
                    keepable.iter().try_for_each(|(subject, component, field, value)| {
                        draft.set_field(subject, component, field, value.clone())
                    })
                })
            };
            let dialog =
                Dialog::new("Keep these changes?", "They were made in the running game, and go with it otherwise.");
            self.dialog = Some(Dialog { lines, ..dialog }.answer("Keep", keep));
        }
    }

    fn move_selection(&mut self, from: &Scope, to: &Scope) {
        if self.selection.iter().any(|subject| subject.scope == *from) && from.root().is_none() {
            self.select(Vec::from_iter(self.selection.iter().map(|subject| to.subject(&subject.id))));
        }
    }

    /// Pauses at a step of the run, which is opened again if it has been stopped.
    pub fn seek(&mut self, step: u64) {
        if let Some((scope, run)) = self.last_run.take() {
            self.begin_play(Play::of(run, scope));
        }
        self.play.iter_mut().for_each(|play| play.seek(step));
        self.read_live_values(true);
    }

    pub(super) fn follow_content(&mut self) {
        let (Some(play), documents) = (&mut self.play, self.project.model()) else { return };
        play.follow(&documents.program);
        self.has_edited_the_past |= play.view.run.is_in_past()
            && self.live.as_ref().is_some_and(|live| !Arc::ptr_eq(&live.documents, documents));
    }

    pub(super) fn read_live_values(&mut self, is_forced: bool) {
        let (Some(play), documents) = (&self.play, self.project.model()) else { return self.live = None };
        let (step, time) = (play.view.run.position(), self.context.input(|input| input.time));
        let is_stale = |live: &Live| {
            !Arc::ptr_eq(&live.documents, documents)
                || live.step != step && (play.view.is_paused() || time > live.time + LIVE_INTERVAL)
        };
        if is_forced || self.live.as_ref().is_none_or(is_stale) {
            self.live = Some(Live {
                model: Arc::new(documents.with_live(play.game())),
                documents: documents.clone(),
                step,
                time,
            });
            self.context.request_repaint();
        }
    }

    /// What a running entity was made from, if it is written in a file.
    pub fn authored_subject(&self, id: &Name) -> Option<Subject> {
        Some(authored(&self.play.as_ref()?.world(), id)).filter(|subject| self.project.model().spec(subject).is_some())
    }

    /// Writes where the selected entities are now into their world; with none selected, where all loose bodies are.
    pub fn keep_positions(&mut self) {
        let Some(play) = &self.play else { return };
        let world = play.game().world();
        let is_loose = |entity: &Entity| {
            world.get::<Body>(*entity).is_some_and(|body| body.kind == BodyKind::Dynamic)
                && !world.has::<Platformer>(*entity)
                && !world.has::<Topdown>(*entity)
        };
        let selected: Vec<_> = self
            .selection
            .iter()
            .filter(|subject| subject.scope == Scope::Live)
            .filter_map(|subject| world.find(&subject.id))
            .collect();
        let chosen = if selected.is_empty() { world.entities().filter(is_loose).collect() } else { selected };
        let pose = |entity| Some((self.authored_subject(&world.id(entity)?)?, *world.get::<Transform>(entity)?));
        let poses: Vec<_> = chosen.into_iter().filter_map(pose).collect();
        let rounded = |number: f32| (number * 100.0).round() / 100.0 + 0.0;
        let kept = self.edit("Keep simulated positions", |draft| {
            for (subject, now) in &poses {
                draft.set_field(subject, Transform::NAME, "position", Value::Vec2(now.position.map(rounded)))?;
                if rounded(now.rotation) != draft.model.specs(&subject.scope).local(&subject.id).rotation {
                    draft.set_field(subject, Transform::NAME, "rotation", Value::Float(rounded(now.rotation)))?;
                }
            }
            Ok(())
        });
        kept.into_iter().for_each(|()| self.tell(format!("Positions kept: {}", poses.len())));
    }

    /// Makes the run a playtest, which expects what was pinned, and the world that the run ends in.
    pub fn save_playtest(&mut self) {
        let Some(mut run) = self.run().cloned() else { return };
        run.seek(run.length());
        let (mut playtest, end) = (run.playtest(), Expectation::World(run.game().stack().last().copied().cloned()));
        playtest.expectations.retain(|(tick, known)| (*tick, known) != (playtest.ticks, &end));
        playtest.expectations.push((playtest.ticks, end));
        let (model, title) = (self.model(), "Save the run as a playtest");
        let mut names = (1..).map(|number| format!("{}-{number}", playtest.world.as_deref().unwrap_or("game")));
        let name = names.find(|name| !model.playtests().contains_key(name.as_str())).unwrap_or_default();
        let save = move |workspace: &mut Self, name: &str| {
            workspace.try_edit(title, |draft| draft.add_playtest(name, &playtest))?;
            workspace.requests.push(Request::Show(Panel::Playtests));
            Ok(())
        };
        let dialog = Dialog::new(title, "A slash puts it in a folder.");
        self.dialog = Some(dialog.name(&name, Model::check_new_playtest).answer("Save", save));
    }

    /// Plays a playtest to its end, and shows it on the timeline at `step`.
    pub fn open_playtest(&mut self, file: &File, step: Option<u64>) -> Edited {
        let model = self.model();
        let (playtest, diagnostics) = model.read_playtest(file);
        diagnostics.iter().find(|fault| fault.is_error()).map_or(Ok(()), |fault| Err(fault.to_string()))?;
        let scope = playtest.world.clone().or_else(|| model.game.start.clone()).map_or(Scope::Game, Scope::World);
        let mut run = play::begin(&model.program, playtest)?;
        let play_through = move |is_wanted: &(dyn Fn() -> bool + Sync)| {
            while run.is_in_past() {
                is_wanted().then(|| run.step())?;
            }
            Some(run)
        };
        self.start_job_while_wanted(format!("Playing {}", file.path()), play_through, move |workspace, run| {
            let step = step.unwrap_or(run.length());
            workspace.begin_play(Play::of(run, scope));
            workspace.seek(step);
            workspace.requests.push(Request::Show(Panel::Timeline));
        });
        Ok(())
    }

    pub fn ask_open_recording(&mut self) {
        let dialog = Dialog::new(
            "Open a recording",
            "A playtest, such as one that weft-player --record wrote. It can also be dropped on the window.",
        );
        self.dialog = Some(dialog.path(Path::new(""), super::Browse::OpenFile).answer("Open", |workspace, path| {
            workspace.open_playtest(&File::new(path, read_outside(Path::new(path))?), None)
        }));
    }
}

fn authored(world: &Name, id: &Name) -> Subject {
    if id.split('/').next() == Some(GAME_ID) {
        Scope::Game.subject(id)
    } else {
        Scope::World(world.clone()).subject(id)
    }
}

/// An edit to a running entity goes to its file if the game has not changed that field. The others are returned.
pub(super) fn route_live_edits(draft: &mut Draft, play: Option<&Play>) -> Edited<Vec<Setting>> {
    let mut temporary = Vec::new();
    for LiveEdit { id, component, field, edit } in std::mem::take(&mut draft.live_edits) {
        let game = play.ok_or("The game is no longer running")?.game();
        let (subject, content) = (authored(&play.map(Play::world).unwrap_or_default(), &id), game.program());
        let now = game
            .world()
            .find(&id)
            .and_then(|entity| game.captured(entity).component(&component)?.get(&field.name).cloned());
        let now = now.ok_or_else(|| format!("`{id}` has no `{component}` now"))?;
        let specs = if let Scope::World(name) = &subject.scope {
            content.worlds.get(name).map(|world| &world.entities)
        } else {
            Some(&content.game.entities)
        };
        let written = specs.and_then(|specs| specs.get(&id)?.component(&component)?.get(&field.name));
        if written == Some(&now) && !field.runtime {
            draft.edit_field(&subject, &component, &field.name, &edit)?;
        } else {
            temporary.push(Setting {
                entity: id,
                field: format!("{component}.{}", field.name).into(),
                value: edit.applied(&field, &now),
            });
        }
    }
    Ok(temporary)
}
