//! Where a running talk is.

use weft_data::schema::{Component, Entity, Name};
use weft_derive::{Component, Field};
use weft_sim::Context;

use super::ink::MemorySnapshot;
use crate::MAX_COUNTER;

/// The request that is being talked through has this.
#[derive(Component, Clone, PartialEq)]
#[component(name = "_talk_progress", group = "Interface")]
pub(super) struct TalkProgress {
    /// The fingerprint of the story that the next three fields are of.
    #[field(runtime)]
    pub version: Name,
    /// Ink's call stack and choices, as JSON.
    #[field(runtime)]
    pub flow: Name,
    /// What the story has put out for the present line.
    #[field(runtime)]
    pub line: Name,
    #[field(runtime)]
    pub choices: Vec<OfferedChoice>,
    /// Whether the story goes on after this line with no choice.
    #[field(runtime)]
    pub has_more: bool,
    /// Whether the story has changed the game, so that starting over would do that twice.
    #[field(runtime)]
    pub has_acted: bool,
    /// What has passed between the story and the game, as JSON.
    #[field(runtime)]
    pub journal: Name,
    /// What stories remembered when the talk began, and then after the last turn with an effect.
    #[field(runtime)]
    pub snapshots: Vec<MemorySnapshot>,
    /// For how many updates the choices have shown. It stops when they can be taken.
    #[field(runtime, min = 0.0, max = MAX_COUNTER)]
    pub offered_for: i64,
    /// The choice that was clicked in this tick, from 1.
    #[field(runtime)]
    pub clicked: i64,
    /// How many bytes of the line lie before the page. Unlike a page's number, that holds at another size of text.
    #[field(runtime, min = 0.0, max = MAX_COUNTER)]
    pub read: i64,
    /// The language that `read` counts in.
    #[field(runtime)]
    pub language: Name,
    #[field(runtime)]
    pub pages: Vec<TalkPage>,
    /// The hash of all that `pages` follow from.
    #[field(runtime)]
    pub paged_for: Name,
    /// The box.
    #[field(runtime)]
    pub root: Option<Entity>,
}

#[derive(Field, Clone, PartialEq)]
pub(super) struct OfferedChoice {
    /// Its index in the story, which counts the hidden ones too.
    pub index: i64,
    /// What the story has put out for it.
    pub text: Name,
}

#[derive(Field, Clone, PartialEq)]
pub(super) struct TalkPage {
    /// How many bytes of the line lie before it.
    pub start: i64,
    pub template: Name,
}

/// The button of a choice.
#[derive(Component, Clone)]
#[component(name = "_talk_choice", group = "Interface")]
pub(super) struct TalkChoice {
    /// From 1.
    #[field(runtime)]
    pub number: i64,
}

/// Keeps a hero from harm while the world goes on behind a talk.
#[derive(Component, Clone)]
#[component(name = "_talk_shield", group = "Interface")]
pub(super) struct TalkShield {
    /// Whoever talks, whose story may hurt on purpose.
    #[field(runtime)]
    pub except: Option<Entity>,
}

impl TalkProgress {
    pub fn page_index(&self) -> usize {
        self.pages.iter().rposition(|page| page.start <= self.read).unwrap_or(0)
    }

    pub fn is_at_last_page(&self) -> bool {
        self.page_index() + 1 >= self.pages.len()
    }
}

/// Gives the entity a built-in component, unless the project has its own of that name.
pub(super) fn put<C: Component>(context: &mut Context<'_>, entity: Entity, component: C) {
    if context.content().component_file(C::NAME).is_none() {
        context.world.insert(entity, component);
    }
}

/// Changes a component only if `is_wanted` says that it differs, so that it is not sent or laid out again for nothing.
pub(super) fn adjust<C: Component>(
    context: &mut Context<'_>,
    entity: Entity,
    is_wanted: impl FnOnce(&C) -> bool,
    change: impl FnOnce(&mut C),
) {
    if context.world.get::<C>(entity).is_some_and(|component| !is_wanted(component))
        && let Some(component) = context.world.get_mut::<C>(entity)
    {
        change(component);
    }
}
