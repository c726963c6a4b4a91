//! One turn of a story: from its saved state to its next line or choices, and back into text.

use std::panic::{AssertUnwindSafe, catch_unwind};

use bladeink::story::error::StoryError;
use serde_json::Value as Json;
use weft_content::{Diagnostic, InkStory, StoryPiece, StoryPlace, decode_story_text, story_pieces};
use weft_data::schema::Name;

use super::game_access::GameAccess;
use super::machine::{MAX_STEPS, StoryMachine};
use super::memory::StoryMemory;

/// The members of bladeink's state that say where a talk is. The others last from talk to talk.
const FLOW: [&str; 3] = ["flows", "evalStack", "currentDivertTarget"];
/// More could not be chosen from.
const MAX_CHOICES: usize = 200;
/// Any positive time will do, since the machine's clock stands still until it is to stop.
const UNTIL_STOPPED: f32 = 1.0;

/// What a turn begins with.
pub(in crate::dialogue) enum TurnStart {
    /// A knot, or the top of the story.
    Begin(Option<Name>),
    Continue,
    Choose(usize),
}

/// What a turn has come to.
#[derive(Default)]
pub(in crate::dialogue) struct StoryTurn {
    /// Where the talk now is.
    pub flow: String,
    pub line: Option<String>,
    pub tags: Vec<Name>,
    /// Each with its index in the story.
    pub choices: Vec<(usize, String)>,
    pub has_more: bool,
}

/// Runs a turn from `flow`, and keeps the story's variables and counts on `game`.
pub(in crate::dialogue) fn take_turn(
    game: &mut GameAccess<'_, '_>,
    flow: &str,
    start: TurnStart,
) -> Result<StoryTurn, Diagnostic> {
    let story = game.story;
    let top = StoryPlace { file: story.files[0].clone(), line: 1 };
    let holder = game.context.game().ok_or_else(|| top.error("there is no `game` to remember this story"))?;
    let mut machine = StoryMachine::take(story).map_err(|error| top.error(cause_of(error)))?;
    let mut memory = StoryMemory::of(game.context);

    let mut before = machine.blank.clone();
    let lost = Vec::from_iter(memory.recall(story, &mut before).into_iter().map(|name| format!("`{name}`")));
    if !lost.is_empty() {
        game.context.outbox.report(top.warning(format!("this story has changed, and forgets {}", lost.join(", "))));
    }
    let flow: Json = serde_json::from_str(flow).unwrap_or_default();
    for key in FLOW.into_iter().filter(|key| !flow[key].is_null()) {
        before[key] = flow[key].clone();
    }

    // A save may have been edited, and a fault of the library must not end the game.
    let outcome = catch_unwind(AssertUnwindSafe(|| run(&mut machine, game, &before, start)));
    let place = machine.exchange.borrow().place.and_then(|number| story.places.get(number)).unwrap_or(&top);
    let outcome = outcome.map_err(|_| place.error("Ink crashed here, so the talk ends"))?;

    // After an error the variables are kept too, since the game has seen the effects that came with them.
    let mut state = state_of(&machine);
    if outcome.is_ok() || machine.exchange.borrow().steps > 0 {
        memory.remember(story, &state, &before);
        game.context.world.insert(holder, memory);
    }
    let mut turn = outcome.map_err(|cause| place.error(format!("{cause}, so the talk ends")))?;
    machine.put_away();
    if let Some(members) = state.as_object_mut() {
        members.retain(|key, _| FLOW.contains(&key.as_str()));
    }
    state.sort_all_objects();
    turn.flow = state.to_string();
    Ok(turn)
}

fn state_of(machine: &StoryMachine) -> Json {
    machine.story.save_state().ok().and_then(|state| serde_json::from_str(&state).ok()).unwrap_or_default()
}

fn run(
    machine: &mut StoryMachine,
    game: &mut GameAccess<'_, '_>,
    state: &Json,
    start: TurnStart,
) -> Result<StoryTurn, String> {
    machine.story.load_state(&state.to_string()).map_err(cause_of)?;
    match start {
        TurnStart::Begin(Some(knot)) => machine.story.choose_path_string(&knot, true, None).map_err(cause_of)?,
        TurnStart::Choose(index) => machine.story.choose_choice_index(index).map_err(cause_of)?,
        TurnStart::Begin(None) | TurnStart::Continue => {}
    }
    let mut turn = StoryTurn::default();
    loop {
        while turn.line.is_none() && machine.story.can_continue() {
            run_to_line_end(machine, game)?;
            let tags = machine.story.get_current_tags().map_err(cause_of)?;
            turn.tags.extend(tags.iter().map(|tag| Name::from(decode_story_text(tag))));
            turn.line =
                Some(machine.story.get_current_text().map_err(cause_of)?).filter(|line| has_text(game.story, line));
        }
        turn.has_more = machine.story.can_continue();
        let offered = machine.story.get_current_choice_infos();
        if offered.len() > MAX_CHOICES {
            return Err(format!("there are more than {MAX_CHOICES} choices at once"));
        }
        // A saved state does not tell a fallback from other choices, so each counts as one with no text after a load.
        let only_fallbacks = !offered.is_empty() && offered.iter().all(|choice| choice.text.is_empty());
        if only_fallbacks {
            machine.story.choose_choice_index(0).map_err(cause_of)?;
            continue;
        }
        if !offered.is_empty() {
            turn.choices = saved_choices(&state_of(machine));
        }
        return Ok(turn);
    }
}

/// The choices with text, each with the index that it will have once `state` is loaded.
fn saved_choices(state: &Json) -> Vec<(usize, String)> {
    let flow = &state["flows"][state["currentFlowName"].as_str().unwrap_or_default()];
    let texts = flow["currentChoices"].as_array().into_iter().flatten().map(|choice| choice["text"].as_str());
    texts.enumerate().filter_map(|(index, text)| Some((index, text.filter(|text| !text.is_empty())?.into()))).collect()
}

fn run_to_line_end(machine: &mut StoryMachine, game: &mut GameAccess<'_, '_>) -> Result<(), String> {
    loop {
        match machine.story.continue_async(UNTIL_STOPPED) {
            // A knot needs no `-> END`.
            Err(error) if error.to_string().contains("ran out of content") => return Ok(()),
            result => result.map_err(cause_of)?,
        }
        if machine.exchange.borrow().steps > MAX_STEPS {
            return Err(format!("this goes round and round: the story took {MAX_STEPS} steps and reached no line"));
        }
        let call = machine.exchange.borrow_mut().call.take();
        if let Some((function, values)) = call {
            let answer = game.call(function, &values)?;
            machine.exchange.borrow_mut().answer = answer;
        }
        if !machine.story.is_async_continue_active() {
            return Ok(());
        }
    }
}

fn has_text(story: &InkStory, line: &str) -> bool {
    story_pieces(line).iter().any(|piece| match piece {
        StoryPiece::Value(value) => !value.trim().is_empty(),
        StoryPiece::Segment { phrase, .. } => story.phrases.get(*phrase).is_some_and(|phrase| phrase.speaker.is_none()),
    })
}

fn cause_of(error: StoryError) -> String {
    let mut cause = match error {
        StoryError::ExternalFunctionFailed { error, .. } => error.to_string(),
        StoryError::InvalidStoryState(cause) if cause.contains("which are not values") => {
            "a function that returns nothing is used as a value".into()
        }
        StoryError::InvalidStoryState(cause) if cause.contains("Mismatched push/pop") => {
            "there is nowhere to return to: a knot that ends in `->->` is entered as `-> knot ->`".into()
        }
        StoryError::InvalidStoryState(cause) | StoryError::BadJson(cause) | StoryError::BadArgument(cause) => cause,
        other => other.to_string(),
    };
    if let Some(first) = cause.get_mut(..1) {
        first.make_ascii_lowercase();
    }
    decode_story_text(cause.trim_end_matches(['.', ' ']))
}
