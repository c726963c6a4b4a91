//! Talks: runs Ink stories and single lines, and shows them in a box. Rules and scripts ask for one through
//! [`TalkRequest`].
//!
//! All that a talk is at lies in components, as text: a story is built up from them for each turn, and then put away.

mod checks;
mod components;
mod flow;
mod ink;
mod pages;
mod parts;
mod ready_made;
mod showing;
mod speaker_check;
mod state;

use weft_data::components::TimeHold;
use weft_sim::Registry;

use self::components::{SpeakerList, TalkPart, TalkStyle};
use self::ink::StoryMemory;
use self::state::{TalkChoice, TalkProgress, TalkShield};
use crate::logic::TalkRequest;

/// After the buttons and the typing, so that neither sees the press that has turned a page.
const PRIORITY: i64 = -180;

pub(crate) fn plugin(registry: &mut Registry) {
    registry.component::<SpeakerList>();
    registry.component::<TalkStyle>();
    registry.component::<TalkPart>();
    registry.component::<TalkRequest>().ignores_clock();
    registry.component::<TalkProgress>();
    registry.component::<TalkChoice>().on("clicked", flow::note_choice);
    registry.component::<TalkShield>().logic(i64::MAX - 2, flow::ward_off_damage);
    registry.component::<StoryMemory>();
    registry.component::<TimeHold>();
    registry.gives_tag(parts::BOX_TAG);
    registry.content_check(checks::check_stories);
    let system = registry.system("talk", flow::update).run_in_real_time().priority(PRIORITY);
    system.uses::<SpeakerList>().uses::<TalkStyle>().uses::<TalkPart>();
}
