//! A story as bladeink has loaded it. That is not `Send`, so each thread keeps a few, and none holds any state between
//! turns.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use bladeink::story::Story;
use bladeink::story::error::StoryError;
use bladeink::story::external_functions::ExternalFunctionError;
use bladeink::value_type::ValueType;
use serde_json::Value as Json;
use weft_content::{InkStory, StoryFunction};

use super::guards::GUARDS;

/// A line with all its conditions takes some hundreds.
pub(super) const MAX_STEPS: usize = 100_000;
const KEPT_MACHINES: usize = 16;

thread_local! {
    /// The last used is last.
    static MACHINES: RefCell<Vec<StoryMachine>> = const { RefCell::new(Vec::new()) };
}

/// What a running story and the engine pass each other.
#[derive(Default)]
pub(super) struct StoryExchange {
    /// The instructions run in this turn.
    pub steps: usize,
    /// The last line of logic that the story has passed.
    pub place: Option<usize>,
    /// The story stops until this is answered.
    pub call: Option<(StoryFunction, Vec<ValueType>)>,
    pub answer: Option<ValueType>,
    /// What bladeink takes for the time. It jumps when the story is to stop.
    stops: u64,
}

pub(super) struct StoryMachine {
    pub story: Story,
    pub exchange: Rc<RefCell<StoryExchange>>,
    /// The state in which the story begins.
    pub blank: Json,
    fingerprint: u64,
}

impl StoryMachine {
    /// Takes the story's machine out of this thread's, or makes it.
    pub fn take(story: &InkStory) -> Result<Self, StoryError> {
        let kept = MACHINES.with_borrow_mut(|machines| {
            let index = machines.iter().position(|machine| machine.fingerprint == story.fingerprint)?;
            Some(machines.remove(index))
        });
        let Some(mut machine) = kept else { return Self::new(story) };
        // Loading a state leaves a few flags as they are.
        machine.story.reset_state()?;
        machine.exchange.replace_with(|last| StoryExchange { stops: last.stops, ..StoryExchange::default() });
        Ok(machine)
    }

    /// Keeps it for the next turn.
    pub fn put_away(self) {
        MACHINES.with_borrow_mut(|machines| {
            if machines.len() == KEPT_MACHINES {
                machines.remove(0);
            }
            machines.push(self);
        });
    }

    fn new(compiled: &InkStory) -> Result<Self, StoryError> {
        let mut story = Story::new_with_seed(&compiled.json, 0)?;
        let exchange = Rc::new(RefCell::new(StoryExchange::default()));

        // bladeink asks for the time after each instruction, which makes this a count and no clock.
        let shared = exchange.clone();
        story.set_time_source(move || {
            let mut exchange = shared.borrow_mut();
            exchange.steps += 1;
            exchange.stops += u64::from(exchange.call.is_some() || exchange.steps > MAX_STEPS);
            Duration::from_secs(exchange.stops)
        });
        for (name, function) in StoryFunction::ALL {
            let shared = exchange.clone();
            let ask = move |_: &str, values: &[ValueType]| {
                shared.borrow_mut().call = Some((function, values.to_vec()));
                Ok(None)
            };
            // Ink looks past the end of a line for glue. It stops at a function that is not safe, and goes back.
            story.bind_external_function(name, ask, function == StoryFunction::Get)?;
        }
        for (name, guard) in GUARDS {
            let shared = exchange.clone();
            let check = move |_: &str, values: &[ValueType]| {
                shared.borrow_mut().answer = values.last().cloned();
                guard(values).map(Some).map_err(ExternalFunctionError::new)
            };
            story.bind_external_function(name, check, true)?;
        }
        let shared = exchange.clone();
        story.bind_external_function("weft_answer", move |_, _| Ok(shared.borrow_mut().answer.take()), true)?;
        let shared = exchange.clone();
        let note_place = move |_: &str, values: &[ValueType]| {
            shared.borrow_mut().place =
                values.first().and_then(|number| number.get::<i32>()).map(|number| number as usize);
            Ok(None)
        };
        story.bind_external_function("weft_at", note_place, true)?;

        let blank = serde_json::from_str(&story.save_state()?).unwrap_or_default();
        Ok(Self { story, exchange, blank, fingerprint: compiled.fingerprint })
    }
}
