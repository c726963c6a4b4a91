//! The messages, timeline marks and timings of a run. They are found by replaying the run with a probe, so they cost
//! nothing while it is recorded.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use weft_engine::content::TextEdit;
use weft_engine::features::physics::layer_or_self;
use weft_engine::prelude::*;
use weft_engine::sim::{Origin, Probe, Recording, RenderOptions, TraceEvent};

use crate::document::{Model, preview, replace_ids, value_words};

/// Messages that come in every tick, and would bury the other messages.
const UNLOGGED_MESSAGES: [&str; 2] = ["tick", "touching"];
/// Messages that go to every entity with rules, so their routes say nothing.
const UNROUTED_MESSAGES: [&str; 2] = ["pressed", "released"];
const MAX_MESSAGES: usize = 50_000;
/// Beyond this length a route records only the handlers that change the message.
const MAX_HOPS: usize = 24;
/// Rendering is timed only this often, since it costs more than a tick.
const RENDER_INTERVAL_STEPS: u64 = 10;

/// A message, and the handlers that it passed.
pub struct LoggedMessage {
    /// The first step at which the message had been sent.
    pub step: u64,
    pub name: Name,
    pub data: String,
    pub sender: Option<Name>,
    /// The entity that the message was sent to, or else the first entity that handled it.
    pub target: Option<Name>,
    pub route: Vec<Hop>,
    /// A name for each party that the game spawned, by its id. It may be long gone when the message is read.
    spawned: Vec<(Name, Name)>,
}

impl LoggedMessage {
    /// A text about this message, with names in place of ids.
    pub fn with_labels(&self, model: &Model, text: &str) -> String {
        model.with_labels(&self.with_spawned_names(text))
    }

    fn with_spawned_names(&self, text: &str) -> String {
        replace_ids(text, |id| Some(self.spawned.iter().find(|(known, _)| known == id)?.1.clone()))
    }
}

/// A component that handled a message.
pub struct Hop {
    pub entity: Name,
    pub component: Name,
    pub phase: Phase,
    /// What the handler did to the message, if anything.
    pub effect: Option<String>,
}

/// What a mark on the timeline stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MarkKind {
    Message,
    Death,
    /// Typed text, or a key that was rebound.
    Typing,
    World,
}

/// What a replay with a probe has found.
#[derive(Default)]
pub struct Analysis {
    /// The latest messages, up to a limit.
    pub messages: VecDeque<LoggedMessage>,
    /// Step, kind and label of each mark, by step. All messages of a step share one mark.
    pub marks: Vec<(u64, MarkKind, String)>,
    /// For each system and each component with handlers, its microseconds in each step so far.
    pub times: BTreeMap<Name, Vec<f32>>,
    /// How many steps have been analysed.
    pub steps: u64,
}

/// What is typed before a step, in words.
fn typing_words(run: &Recording, step: u64) -> Option<String> {
    let mut words = Vec::new();
    for change in run.input_at(step) {
        words.extend(change.control.map(|control| format!("chose {control}")));
        words.extend(change.typed.iter().map(|edit| match edit {
            TextEdit::Insert(text) => format!("typed “{text}”"),
            TextEdit::Compose(text) => format!("composing “{text}”"),
            _ => edit.key_name().unwrap_or_default().replace('_', " "),
        }));
    }
    (!words.is_empty()).then(|| words.join(", "))
}

impl Analysis {
    /// Replays and analyses a range of steps.
    pub fn of(mut run: Recording, steps: Range<u64>) -> Self {
        let probe = Arc::new(AnalysisProbe::default());
        let mut analysis = Self::default();
        let mut render_times = BTreeMap::new();
        run.seek(steps.start);
        for step in steps.clone() {
            let world = run.game().stack().last().copied().cloned();
            run.game_mut().set_probe(Some(probe.clone()));
            if (step - steps.start).is_multiple_of(RENDER_INTERVAL_STEPS) {
                run.game().render(&RenderOptions::default());
                render_times = probe.take().times;
            }
            analysis.marks.extend(typing_words(&run, step).map(|words| (step + 1, MarkKind::Typing, words)));
            run.step();
            run.game_mut().take_outbox();
            let ProbeData { messages, times, .. } = probe.take();
            for (name, time) in times.iter().chain(&render_times) {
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

    fn add_messages(&mut self, step: u64, mut messages: Vec<LoggedMessage>) {
        messages.retain(|message| message.target.is_some() || message.sender.is_some());
        for input in messages
            .iter_mut()
            .filter(|message| UNROUTED_MESSAGES.contains(&message.name.as_str()) && message.sender.is_none())
        {
            input.target = None;
            input.route = Vec::new();
        }
        let names: indexmap::IndexSet<_> = messages.iter().map(|message| message.name.as_str()).collect();
        if !names.is_empty() {
            self.marks.push((step, MarkKind::Message, Vec::from_iter(names).join(", ")));
        }
        for message in messages.iter().filter(|message| message.name == "died") {
            if let Some(id) = &message.target {
                self.marks.push((step, MarkKind::Death, format!("{} died", message.with_spawned_names(id))));
            }
        }
        self.messages.extend(messages.into_iter().map(|message| LoggedMessage { step, ..message }));
        self.messages.drain(..self.messages.len().saturating_sub(MAX_MESSAGES));
    }

    /// Adds the analysis of the steps that follow.
    pub fn append(&mut self, mut later: Self) {
        for (name, times) in later.times {
            let series = self.times.entry(name).or_default();
            series.resize(self.steps as usize, 0.0);
            series.extend(times);
        }
        self.marks.append(&mut later.marks);
        self.messages.append(&mut later.messages);
        self.messages.drain(..self.messages.len().saturating_sub(MAX_MESSAGES));
        self.steps += later.steps;
    }
}

/// Collects messages and times from the simulation's trace events.
#[derive(Default)]
struct AnalysisProbe(Mutex<ProbeData>);

/// What the probe has collected since it was last emptied.
#[derive(Default)]
struct ProbeData {
    messages: Vec<LoggedMessage>,
    /// Whether the message that is being delivered is the last of `messages`.
    is_logging: bool,
    times: BTreeMap<Name, f32>,
    started_at: Option<Instant>,
}

impl AnalysisProbe {
    fn take(&self) -> ProbeData {
        std::mem::take(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

impl Probe for AnalysisProbe {
    fn on_event(&self, world: &World, event: TraceEvent<'_>) {
        let now = Instant::now();
        let mut data = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let elapsed_micros = data.started_at.take().map_or(0.0, |started_at| (now - started_at).as_secs_f32() * 1e6);
        let id = |entity: Option<Entity>| display_id(world, entity?);
        match event {
            TraceEvent::Began => data.started_at = Some(Instant::now()),
            TraceEvent::System(name) => *data.times.entry(name.clone()).or_default() += elapsed_micros,
            TraceEvent::Lines { .. } | TraceEvent::Rule { .. } => {}
            TraceEvent::Sent(message, to) => {
                data.is_logging = !UNLOGGED_MESSAGES.contains(&message.name.as_str());
                if data.is_logging {
                    let linked =
                        message.data.values().filter_map(|value| Option::<Entity>::from_value(value).flatten());
                    let parties = message.sender.into_iter().chain(to).chain(linked);
                    data.messages.push(LoggedMessage {
                        spawned: parties.filter_map(|entity| spawned_name(world, entity)).collect(),
                        step: 0,
                        name: message.name.clone(),
                        data: describe(world, message.data.iter()),
                        sender: id(message.sender),
                        target: id(to),
                        route: Vec::new(),
                    });
                }
            }
            TraceEvent::Handled { entity, component, before, after } => {
                let component = component.cloned().unwrap_or_else(|| "engine".into());
                *data.times.entry(format!("{component} (handlers)").into()).or_default() += elapsed_micros;

                let effect = effect(world, before, after);
                if data.is_logging
                    && let Some(logged) = data.messages.last_mut()
                    && (logged.route.len() < MAX_HOPS || effect.is_some())
                {
                    let entity = id(Some(entity)).unwrap_or_default();
                    logged.target.get_or_insert_with(|| entity.clone());
                    logged.route.push(Hop { entity, component, phase: before.phase, effect });
                }
            }
        }
    }
}

/// The id to show for an entity. A surface of tiles is shown as its layer.
fn display_id(world: &World, entity: Entity) -> Option<Name> {
    world.id(layer_or_self(world, entity))
}

/// The id of the spawned instance that `entity` belongs to, and its type's name.
fn spawned_name(world: &World, entity: Entity) -> Option<(Name, Name)> {
    let (root, id) =
        world.lineage(entity).find_map(|above| Some((above, world.id(above).filter(|id| !id.contains('/'))?)))?;
    let type_name = world.get::<Origin>(root).and_then(|origin| origin.type_name.as_deref()).unwrap_or("entity");
    id.starts_with('~').then(|| (id, type_name.rsplit('/').next().unwrap_or_default().into()))
}

/// What a handler did to a message, in words for a designer.
fn effect(world: &World, before: &Message, after: &Message) -> Option<String> {
    let changed = after.data.iter().filter(|(key, value)| before.data.get(key) != Some(value));
    if before == after {
        None
    } else if after.is_cancelled() {
        Some("cancelled it".into())
    } else if before.data == after.data {
        Some("held it back".into())
    } else {
        Some(format!("changed it to {}", describe(world, changed)))
    }
}

fn describe<'a>(world: &World, members: impl Iterator<Item = (&'a Name, &'a Value)>) -> String {
    const MAX_MEMBERS: usize = 16;
    let member = |(key, value): (&Name, &Value)| match value {
        Value::Entity(entity) => format!("{key} {}", display_id(world, *entity).unwrap_or_default()),
        Value::Float(_) | Value::Vec2(_) => format!("{key} {}", value_words(value)),
        _ => format!("{key} {}", preview(value)),
    };
    let mut members = members.filter(|(_, value)| **value != Value::Null);
    let text = members.by_ref().take(MAX_MEMBERS).map(member).collect::<Vec<_>>().join(", ");
    if members.next().is_some() { text + ", …" } else { text }
}
