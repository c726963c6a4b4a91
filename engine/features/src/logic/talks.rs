//! Asks for a talk. `dialogue` takes the requests in turn.

use weft_data::ecs::World;
use weft_data::schema::{Entity, Name, StoryPath};
use weft_derive::Component;
use weft_sim::{Context, Message};

use crate::MAX_COUNTER;
use crate::motion::{AWAITED_MESSAGE, MotionWaiter};
use crate::movement::heroes::{hero_of_seat, is_hero};

/// Nobody reads more in a row, so only a rule on each tick reaches it.
const MAX_WAITING: usize = 100;

/// A talk that runs or waits for its turn, on an entity of its own: one line, or a knot of a story.
#[derive(Component, Clone)]
#[component(name = "_talk", group = "Interface")]
pub struct TalkRequest {
    /// The line, if there is no story.
    #[field(runtime, hint = Template)]
    pub text: Name,
    /// Who says that line.
    #[field(runtime, hint = Template)]
    pub speaker: Name,
    /// The Ink file.
    #[field(runtime)]
    pub story: StoryPath,
    /// Where it begins. With none, at the file's top or its first knot.
    #[field(runtime)]
    pub knot: Name,
    #[field(runtime)]
    pub(crate) owner: Option<Entity>,
    #[field(runtime)]
    pub(crate) hero: Option<Entity>,
    /// The seat that has begun it, or -1.
    #[field(runtime)]
    pub(crate) seat: i64,
    /// The lowest comes first.
    #[field(runtime, min = 0.0, max = MAX_COUNTER)]
    pub(crate) number: i64,
    /// The rule of `owner` that waits for its end.
    #[field(runtime)]
    pub(crate) ticket: MotionWaiter,
}

impl TalkRequest {
    /// A single line. Both are templates, and `speaker` may be empty.
    pub fn line(speaker: Name, text: Name) -> Self {
        Self { text, speaker, ..Self::default() }
    }

    /// A knot of a story. `knot` may be empty.
    pub fn knot(story: Name, knot: Name) -> Self {
        Self { story: StoryPath(Some(story)), knot, ..Self::default() }
    }

    /// Whether a talk runs or waits in this world.
    pub fn is_any_in(world: &World) -> bool {
        world.iter::<&Self>().next().is_some()
    }

    /// Begins the talk once all earlier ones have ended. `owner` is who talks. If `other` is a hero, the talk is his.
    pub fn start(mut self, context: &mut Context<'_>, owner: Entity, other: Option<Entity>) {
        let world = &mut *context.world;
        let is_player = |entity: &Entity| is_hero(world, *entity);
        let player = other.into_iter().chain([owner]).flat_map(|entity| world.lineage(entity)).find(is_player);
        self.owner = Some(owner);
        self.hero = player.or_else(|| hero_of_seat(world, world.seat_of(owner)));
        self.seat = player.map_or(-1, |player| world.seat_of(player).into());
        let waiting: Vec<_> = world.iter::<&Self>().map(|(_, request)| request).collect();
        // Two presses or touches in one tick must not tell the story twice.
        let is_again =
            |other: &&Self| (other.owner, &other.story, &other.knot) == (self.owner, &self.story, &self.knot);
        if self.story.0.is_some() && self.ticket == 0 && waiting.iter().any(is_again) {
            return;
        } else if waiting.len() >= MAX_WAITING {
            return context.report(owner, format!("{MAX_WAITING} talks are waiting already, so this one is dropped"));
        }
        self.number = waiting.iter().map(|request| request.number.saturating_add(1)).max().unwrap_or(0);
        let holder = world.spawn();
        world.insert(holder, self);
    }

    /// Whether a rule of `waiter` with this ticket still has its talk to wait for.
    pub(crate) fn is_awaited(world: &World, waiter: Entity, ticket: MotionWaiter) -> bool {
        world.iter::<&Self>().any(|(_, request)| request.owner == Some(waiter) && request.ticket == ticket)
    }

    /// Lets the rule go on that waits for this talk.
    pub(crate) fn end_wait(&self, context: &mut Context<'_>) {
        if let Some(owner) = self.owner.filter(|_| self.ticket != 0) {
            context.messages.send(owner, Message::new(AWAITED_MESSAGE).with("ticket", self.ticket).only_for("_waits"));
        }
    }
}
