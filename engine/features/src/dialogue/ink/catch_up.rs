//! Runs a changed story again from the start of its talk, along the talk's journal.

use weft_content::Diagnostic;
use weft_data::schema::Name;

use super::game_access::GameAccess;
use super::journal::MAX_ENTRIES;
use super::turn::{StoryTurn, TurnStart, take_turn};

/// The turn that the journal ends in, with the last line before it if it has none. `None` if the story now goes another
/// way: the game is then as it was, but for the story's memory.
pub(in crate::dialogue) fn catch_up(
    game: &mut GameAccess<'_, '_>,
    knot: Option<Name>,
) -> Result<Option<StoryTurn>, Diagnostic> {
    let (mut start, mut last) = (TurnStart::Begin(knot), StoryTurn::default());
    for _ in 0..MAX_ENTRIES {
        let turn = match take_turn(game, &last.flow, start) {
            Err(_) if game.journal.is_behind() => break,
            turn => turn?,
        };
        if !game.journal.pass_line(game.story, turn.line.as_deref()) {
            break;
        }
        let is_over = turn.line.is_none() && turn.choices.is_empty();
        last = StoryTurn { line: turn.line.or(last.line).filter(|_| !is_over), ..turn };
        if !game.journal.is_behind() {
            return Ok(Some(last));
        }
        start = match game.journal.earlier_choice(game.story, &last.choices) {
            Some(index) => {
                game.journal.pass_choice(game.story, &last.choices, index);
                TurnStart::Choose(index)
            }
            None if last.has_more => TurnStart::Continue,
            None => break,
        };
    }
    Ok(None)
}
