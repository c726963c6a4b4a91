//! Takes the requests in turn, holds the game meanwhile, and turns presses into pages and choices.

use smol_str::format_smolstr;
use weft_content::{Diagnostic, GAME_FILE, InkStory};
use weft_data::components::{InputHold, TimeHold};
use weft_data::schema::{Entity, Name};
use weft_sim::{Context, Message};

use super::components::{TalkBackdrop, TalkStyle};
use super::ink::{CatchUpGoal, GameAccess, MemorySnapshot, StoryTurn, TalkJournal, TurnStart, catch_up, take_turn};
use super::parts::choice_buttons;
use super::showing::ActiveTalk;
use super::state::{OfferedChoice, TalkChoice, TalkProgress, TalkShield, put};
use crate::logic::{TalkRequest, heroes};
use crate::ui::widgets::Button;

/// Talks that end as they begin may each ask for another.
const MAX_TALKS_IN_TICK: usize = 16;
/// For so many seconds, a press is taken as meant for the text before the choices.
const CHOICE_DELAY: f32 = 0.25;

/// Why a talk does not go on.
enum TalkEnd {
    Finished,
    InStory(Diagnostic),
    Failed(String),
}

pub(super) fn update(context: &mut Context<'_>) {
    if !context.due().counts_real_time() {
        return;
    }
    // The next talk begins in the tick in which one ends, so that the game takes no step between them.
    for _ in 0..MAX_TALKS_IN_TICK {
        let Some(mut talk) = ActiveTalk::first(context) else { break };
        match talk.go_on(context) {
            Ok(()) => return talk.store(context),
            Err(end) => talk.close(context, end),
        }
    }
    for (hero, _) in context.world.iter::<&TalkShield>() {
        context.commands.remove::<TalkShield>(hero);
    }
}

pub(super) fn note_choice(context: &mut Context<'_>, button: Entity, _: &mut Message) {
    let number = context.world.get::<TalkChoice>(button).map_or(0, |choice| choice.number);
    context.world.each::<&mut TalkProgress>(|_, progress| progress.clicked = number);
}

pub(super) fn ward_off_damage(context: &mut Context<'_>, hero: Entity, message: &mut Message) {
    let except = context.world.get::<TalkShield>(hero).and_then(|shield| shield.except);
    if message.name == "damage" && (except.is_none() || message.sender != except) {
        message.cancel();
    }
}

impl ActiveTalk {
    fn first(context: &Context<'_>) -> Option<Self> {
        let world = &*context.world;
        let (holder, request) = world.iter::<&TalkRequest>().min_by_key(|(_, request)| request.number)?;
        let mut request = request.clone();
        request.owner = request.owner.filter(|&owner| world.contains(owner));
        request.hero = request.hero.filter(|&hero| world.contains(hero));
        Some(Self {
            holder,
            progress: world.get::<TalkProgress>(holder).cloned().unwrap_or_default(),
            style: TalkStyle::of(world, request.owner),
            // A player who has left turns no page.
            reader: context.seats().find(|&seat| i64::from(seat) == request.seat),
            request,
            is_new_page: false,
        })
    }

    fn go_on(&mut self, context: &mut Context<'_>) -> Result<(), TalkEnd> {
        if !context.world.has::<TalkProgress>(self.holder) {
            put(context, self.holder, TalkProgress::default());
            self.announce(context, Message::new("talk_started"));
            self.begin(context)?;
        } else if self.request.story.0.is_none() && !self.progress.version.is_empty() {
            return Err(TalkEnd::InStory(Diagnostic::warning(GAME_FILE, "a talk ends, since its story is gone")));
        } else if self.story(context)?.is_some_and(|story| version_of(story) != self.progress.version) {
            self.follow_edit(context)?;
        } else {
            self.take_input(context)?;
        }
        self.show(context).map_err(TalkEnd::Failed)
    }

    /// `None` for a single line.
    fn story<'a>(&self, context: &Context<'a>) -> Result<Option<&'a InkStory>, TalkEnd> {
        let Some(path) = &self.request.story.0 else { return Ok(None) };
        let story = context.content().story(path).map(|story| &**story);
        story
            .map(Some)
            .ok_or_else(|| TalkEnd::Failed(format!("its talk ends, since there is no story `{path}` to run")))
    }

    fn begin(&mut self, context: &mut Context<'_>) -> Result<(), TalkEnd> {
        let TalkRequest { story: path, knot, text, .. } = self.request.clone();
        let Some((story, path)) = self.story(context)?.zip(path.0) else {
            self.is_new_page = true;
            return if text.is_empty() { Err(TalkEnd::Finished) } else { Ok(()) };
        };
        if let Some(refusal) = story.refusal_of(&path, &knot) {
            return Err(TalkEnd::Failed(refusal));
        }
        self.progress = TalkProgress { version: version_of(story), root: self.progress.root, ..Default::default() };
        self.progress.snapshots.push(MemorySnapshot::take(context));
        self.turn(context, TurnStart::Begin(self.first_knot(story)))
    }

    fn first_knot(&self, story: &InkStory) -> Option<Name> {
        let TalkRequest { story: path, knot, .. } = &self.request;
        if knot.is_empty() { story.first_knot(path.0.as_ref()?).cloned() } else { Some(knot.clone()) }
    }

    /// Ink knows where it is by indices, which mean nothing once more than the wording has changed. So the talk is run
    /// again from its start.
    fn follow_edit(&mut self, context: &mut Context<'_>) -> Result<(), TalkEnd> {
        let story = self.story(context)?.ok_or(TalkEnd::Finished)?;
        let path = self.request.story.0.clone().unwrap_or_default();
        let is_gone = story.refusal_of(&path, &self.request.knot).is_some();
        let warning =
            |outcome| Diagnostic::warning(&path, format!("this story changed during a talk, which {outcome}"));
        if !is_gone && self.retrace(context, story, CatchUpGoal::SameLine)? {
            return Ok(());
        }
        if !is_gone && self.retrace(context, story, CatchUpGoal::LastEffect)? {
            context.outbox.report(warning("goes on from its last effect on the game"));
            return Ok(());
        }
        // What came after the last effect can safely happen again.
        if let Some(snapshot) = self.progress.snapshots.last() {
            snapshot.restore(context, story);
        }
        if is_gone {
            Err(TalkEnd::InStory(warning("ends since its knot is gone")))
        } else if self.progress.has_acted {
            Err(TalkEnd::InStory(warning("ends so that nothing in it happens twice")))
        } else {
            context.outbox.report(warning("starts over"));
            self.begin(context)
        }
    }

    /// Returns whether the changed story still leads to `goal`. If so, the talk is there.
    fn retrace(&mut self, context: &mut Context<'_>, story: &InkStory, goal: CatchUpGoal) -> Result<bool, TalkEnd> {
        let journal = TalkJournal::retracing(&self.progress.journal, goal);
        let Some((journal, first)) = journal.zip(self.progress.snapshots.first()) else { return Ok(false) };
        first.restore(context, story);
        let (subject, hero) = (self.subject(), self.request.hero);
        let mut game = GameAccess { context, story, subject, hero, has_acted: false, journal };
        let Some(turn) = catch_up(&mut game, self.first_knot(story)).map_err(TalkEnd::InStory)? else {
            return Ok(false);
        };
        game.has_acted |= goal == CatchUpGoal::LastEffect;
        self.keep_turn(&mut game, &turn);
        if turn.line.is_none() && turn.choices.is_empty() {
            return Err(TalkEnd::Finished);
        }
        let progress = &mut self.progress;
        (progress.version, progress.line) = (version_of(story), turn.line.unwrap_or_default().into());
        if goal == CatchUpGoal::LastEffect {
            (progress.read, self.is_new_page) = (0, true);
        }
        Ok(true)
    }

    /// Takes in all of a turn but its line.
    fn keep_turn(&mut self, game: &mut GameAccess<'_, '_>, turn: &StoryTurn) {
        let progress = &mut self.progress;
        if game.has_acted {
            progress.has_acted = true;
            progress.snapshots.truncate(1);
            progress.snapshots.push(MemorySnapshot::take(game.context));
        }
        (progress.flow, progress.has_more) = (turn.flow.as_str().into(), turn.has_more);
        (progress.journal, progress.offered_for, progress.clicked) = (game.journal.to_text(), 0, 0);
        let offered = |(index, text): &(usize, String)| OfferedChoice { index: *index as i64, text: text.into() };
        progress.choices = turn.choices.iter().map(offered).collect();
    }

    fn take_input(&mut self, context: &mut Context<'_>) -> Result<(), TalkEnd> {
        let inputs = context.inputs.ignoring_holds();
        let mut seats = context.seats().filter(|&seat| self.reader.is_none_or(|reader| reader == seat));
        let actions = &self.style.actions;
        let pressed =
            seats.find_map(|seat| actions.iter().find(|action| inputs.of_seat(seat).pressed(action))).cloned();

        let world = &*context.world;
        let buttons = self.progress.root.map(|root| choice_buttons(world, root)).unwrap_or_default();
        let is_selected = |button: &Entity| world.get::<Button>(*button).is_some_and(|button| button.selected);
        let by_key = pressed.as_ref().filter(|action| *action != "click").and(buttons.iter().position(is_selected));
        let clicked = usize::try_from(std::mem::take(&mut self.progress.clicked).saturating_sub(1)).ok();
        let is_early = self.progress.offered_for < context.updates_in(CHOICE_DELAY);
        self.progress.offered_for =
            if buttons.is_empty() { 0 } else { self.progress.offered_for + i64::from(is_early) };
        // Whoever has moved the selection has seen the choices.
        let taken = if is_early { by_key.filter(|index| *index > 0) } else { clicked.or(by_key) };
        if let Some(choice) = taken.and_then(|index| self.progress.choices.get(index)) {
            return self.turn(context, TurnStart::Choose(choice.index as usize));
        }
        if pressed.is_none() {
            return Ok(());
        }
        if let Some(line) = self.typing_line(context) {
            context.messages.notify(line, "skip");
        } else if let Some(next) = self.progress.pages.get(self.progress.page_index() + 1) {
            (self.progress.read, self.is_new_page) = (next.start, true);
        } else if self.progress.has_more {
            self.turn(context, TurnStart::Continue)?;
        } else if self.progress.choices.is_empty() {
            return Err(TalkEnd::Finished);
        }
        Ok(())
    }

    /// Runs the story to its next line or choices.
    fn turn(&mut self, context: &mut Context<'_>, start: TurnStart) -> Result<(), TalkEnd> {
        let story = self.story(context)?.ok_or(TalkEnd::Finished)?;
        for button in self.progress.root.map(|root| choice_buttons(context.world, root)).unwrap_or_default() {
            context.world.despawn(button);
        }
        let (subject, hero) = (self.subject(), self.request.hero);
        let mut journal = TalkJournal::from_text(&self.progress.journal);
        if let TurnStart::Choose(index) = start {
            let offered = self.progress.choices.iter().map(|choice| (choice.index as usize, choice.text.to_string()));
            journal.pass_choice(story, &Vec::from_iter(offered), index);
        }
        let mut game = GameAccess { context, story, subject, hero, has_acted: false, journal };
        let turn = take_turn(&mut game, &self.progress.flow, start).map_err(TalkEnd::InStory)?;
        game.journal.pass_line(story, turn.line.as_deref());
        self.keep_turn(&mut game, &turn);
        let progress = &mut self.progress;
        // Choices that come with no line stand beside the line before.
        let Some(line) = turn.line else {
            return if progress.choices.is_empty() { Err(TalkEnd::Finished) } else { Ok(()) };
        };
        (progress.line, progress.read, self.is_new_page) = (line.into(), 0, true);
        let spoken = self.line(context);
        let message = Message::new("talk_line").with("speaker", spoken.names.first().cloned().unwrap_or_default());
        self.announce(context, message.with("mood", spoken.mood).with("tags", turn.tags));
        Ok(())
    }

    /// Tells whoever talks, the hero and `game`.
    fn announce(&self, context: &mut Context<'_>, message: Message) {
        let TalkRequest { owner, hero, .. } = self.request;
        let message = message.with("other", hero).with("talker", owner);
        let mut told = Vec::new();
        for entity in [owner, hero, context.game()].into_iter().flatten() {
            if !told.contains(&entity) {
                told.push(entity);
                context.messages.send(entity, message.clone());
            }
        }
    }

    fn store(self, context: &mut Context<'_>) {
        let (holder, pauses) = (self.holder, self.style.meanwhile == TalkBackdrop::Pauses);
        if context.world.get::<TalkProgress>(holder) != Some(&self.progress) {
            put(context, holder, self.progress);
        }
        if !context.world.has::<InputHold>(holder) {
            put(context, holder, InputHold::default());
        }
        if pauses && !context.world.has::<TimeHold>(holder) {
            put(context, holder, TimeHold::default());
        } else if !pauses {
            context.world.remove::<TimeHold>(holder);
            for hero in heroes(context.world) {
                put(context, hero, TalkShield { except: self.request.owner });
            }
        }
    }

    fn close(self, context: &mut Context<'_>, end: TalkEnd) {
        match end {
            TalkEnd::Finished => {}
            TalkEnd::InStory(fault) => context.outbox.report(fault),
            TalkEnd::Failed(cause) => context.report(self.subject(), cause),
        }
        if let Some(root) = self.progress.root {
            context.world.despawn(root);
        }
        context.world.despawn(self.holder);
        self.announce(context, Message::new("talk_ended"));
        self.request.end_wait(context);
        context.drain_queue();
    }
}

fn version_of(story: &InkStory) -> Name {
    format_smolstr!("{:x}", story.fingerprint)
}
