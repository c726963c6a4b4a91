//! Messages, marks and times of a run. They are found by playing it again with a probe, so recording costs nothing more.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use weft_engine::prelude::*;
use weft_engine::tooling::{Probe, Recording, RenderOptions, Sighting, whole_of};

/// These come in every tick, and would bury the rest.
const UNLOGGED: [&str; 2] = ["tick", "touching"];
/// These go to everything that has rules, so a route would tell nothing.
const UNROUTED: [&str; 2] = ["pressed", "released"];
const MOST_MESSAGES: usize = 50_000;
const MOST_HOPS: usize = 24;
/// Drawing is timed only so often, since it costs more than a tick and tells of nothing else.
const DRAWING_INTERVAL: u64 = 10;

/// A message and its way.
pub struct Logged {
    /// The first step at which it had been sent.
    pub step: u64,
    pub name: Name,
    pub data: String,
    pub sender: Option<Name>,
    /// Whom it was sent to, or else who saw it first.
    pub target: Option<Name>,
    pub route: Vec<Hop>,
}

/// A component that saw a message.
pub struct Hop {
    pub entity: Name,
    pub component: Name,
    pub phase: Phase,
    /// What it did to the message, if anything.
    pub effect: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MarkKind {
    Message,
    Death,
    World,
}

#[derive(Default)]
pub struct Analysis {
    /// The latest, if there are very many.
    pub messages: VecDeque<Logged>,
    /// In the order of their steps, with one for all the messages of a step.
    pub marks: Vec<(u64, MarkKind, String)>,
    /// For each system and each component with handlers, its microseconds in each step so far.
    pub times: BTreeMap<Name, Vec<f32>>,
    pub steps: u64,
}

impl Analysis {
    /// Of some steps alone.
    pub fn of(mut run: Recording, steps: Range<u64>) -> Self {
        let (onlooker, mut analysis, mut drawing) = (Arc::new(Onlooker::default()), Self::default(), BTreeMap::new());
        run.seek(steps.start);
        for step in steps.clone() {
            let world = run.game().stack().last().copied().cloned();
            run.game_mut().set_probe(Some(onlooker.clone()));
            if (step - steps.start).is_multiple_of(DRAWING_INTERVAL) {
                run.game().render(&RenderOptions::default());
                drawing = onlooker.take().times;
            }
            run.step();
            run.game_mut().take_outbox();
            let Seen { messages, times, .. } = onlooker.take();
            for (name, time) in times.iter().chain(&drawing) {
                let series = analysis.times.entry(name.clone()).or_default();
                series.resize(analysis.steps as usize, 0.0);
                series.push(*time);
            }
            analysis.add_messages(step + 1, messages);
            let now = run.game().stack().last().copied();
            if now != world.as_ref() {
                analysis.marks.push((
                    step + 1,
                    MarkKind::World,
                    now.map_or("the game ends".into(), |name| format!("on to {name}")),
                ));
            }
            analysis.steps += 1;
        }
        analysis
    }

    fn add_messages(&mut self, step: u64, mut messages: Vec<Logged>) {
        messages.retain(|message| message.target.is_some() || message.sender.is_some());
        for input in
            messages.iter_mut().filter(|message| UNROUTED.contains(&message.name.as_str()) && message.sender.is_none())
        {
            (input.target, input.route) = (None, Vec::new());
        }
        let names: indexmap::IndexSet<_> = messages.iter().map(|message| message.name.as_str()).collect();
        self.marks.extend((!names.is_empty()).then(|| (step, MarkKind::Message, Vec::from_iter(names).join(", "))));
        let dead =
            messages.iter().filter(|message| message.name == "died").filter_map(|message| message.target.as_ref());
        self.marks.extend(dead.map(|id| (step, MarkKind::Death, format!("{id} died"))));
        self.messages.extend(messages.into_iter().map(|message| Logged { step, ..message }));
        self.messages.drain(..self.messages.len().saturating_sub(MOST_MESSAGES));
    }

    /// Adds the steps that follow.
    pub fn append(&mut self, mut later: Self) {
        for (name, times) in later.times {
            let series = self.times.entry(name).or_default();
            series.resize(self.steps as usize, 0.0);
            series.extend(times);
        }
        self.marks.append(&mut later.marks);
        self.messages.append(&mut later.messages);
        self.messages.drain(..self.messages.len().saturating_sub(MOST_MESSAGES));
        self.steps += later.steps;
    }
}

#[derive(Default)]
struct Onlooker(Mutex<Seen>);

#[derive(Default)]
struct Seen {
    messages: Vec<Logged>,
    is_logging: bool,
    times: BTreeMap<Name, f32>,
    began: Option<Instant>,
}

impl Onlooker {
    fn take(&self) -> Seen {
        std::mem::take(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

impl Probe for Onlooker {
    fn see(&self, world: &World, sighting: Sighting<'_>) {
        let (now, mut seen) = (Instant::now(), self.0.lock().unwrap_or_else(PoisonError::into_inner));
        let elapsed = seen.began.take().map_or(0.0, |began| (now - began).as_secs_f32() * 1e6);
        let id = |entity: Option<Entity>| telling_id(world, entity?);
        match sighting {
            Sighting::Began => seen.began = Some(Instant::now()),
            Sighting::System(name) => *seen.times.entry(name.clone()).or_default() += elapsed,
            Sighting::Sent(message, to) => {
                seen.is_logging = !UNLOGGED.contains(&message.name.as_str());
                if seen.is_logging {
                    let (name, data) = (message.name.clone(), describe(world, message.data.iter()));
                    seen.messages.push(Logged {
                        step: 0,
                        name,
                        data,
                        sender: id(message.sender),
                        target: id(to),
                        route: Vec::new(),
                    });
                }
            }
            Sighting::Handled { entity, component, before, after } => {
                let component = component.cloned().unwrap_or_else(|| "engine".into());
                *seen.times.entry(format!("{component} (handlers)").into()).or_default() += elapsed;
                let is_logging = seen.is_logging;
                let effect = effect(world, before, after);
                if let Some(logged) = seen
                    .messages
                    .last_mut()
                    .filter(|logged| is_logging && (logged.route.len() < MOST_HOPS || effect.is_some()))
                {
                    let entity = id(Some(entity)).unwrap_or_default();
                    logged.target.get_or_insert_with(|| entity.clone());
                    logged.route.push(Hop { entity, component, phase: before.phase, effect });
                }
            }
        }
    }
}

/// A surface of tiles goes by its layer.
fn telling_id(world: &World, entity: Entity) -> Option<Name> {
    world.id(whole_of(world, entity))
}

fn effect(world: &World, before: &Message, after: &Message) -> Option<String> {
    let changed = after.data.iter().filter(|(key, value)| before.data.get(key) != Some(value));
    match () {
        () if before == after => None,
        () if after.is_cancelled() => Some("cancelled it".into()),
        () if before.data == after.data => Some("held it back".into()),
        () => Some(format!("changed it to {}", describe(world, changed))),
    }
}

fn describe<'a>(world: &World, members: impl Iterator<Item = (&'a Name, &'a Value)>) -> String {
    let member = |(key, value): (&Name, &Value)| match value {
        Value::Entity(entity) => format!("{key} {}", telling_id(world, *entity).unwrap_or_default()),
        _ => format!("{key} {value}"),
    };
    members.filter(|(_, value)| **value != Value::Null).map(member).collect::<Vec<_>>().join(", ")
}
