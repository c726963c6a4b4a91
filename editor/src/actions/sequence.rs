//! The Sequence menu, and the keyboard while the dope sheet is in hand.

use egui::{Event, Key, Modifiers};
use lucide_icons::Icon;

use super::{Action, PLAIN};
use crate::flows::sequences::{self, keys};
use crate::workspace::{Command, SequenceSession, Workspace};

pub const ANIMATE: Action =
    Action::new("Animate it in the dope sheet", Icon::Clapperboard, sequences::animate_selection)
        .when(|workspace| sequences::selected_owner(workspace).is_some());
pub const PLAY: Action = Action::new("Play or pause the sequence", Icon::Play, play_or_pause)
    .sheet_keys(&[(PLAIN, Key::Space)])
    .when(|workspace| is_open(workspace) && workspace.play().running().is_none())
    .checked_when(|workspace| workspace.sequence().is_playing());
pub const TO_START: Action = Action::new("Go to the start of the sequence", Icon::SkipBack, |workspace| {
    workspace.change_sequence(|session| session.seek(0.0))
})
.sheet_keys(&[(PLAIN, Key::Home)])
.when(is_open);
const TO_END: Action = Action::new("Go to the end of the sequence", Icon::SkipForward, |workspace| {
    workspace.change_sequence(|session| session.seek(session.listed().map_or(0.0, |listed| listed.length())))
})
.sheet_keys(&[(PLAIN, Key::End)])
.when(is_open);
pub const PREVIOUS_KEY: Action =
    Action::new("Go to the previous key", Icon::ChevronFirst, |workspace| keys::step(workspace, false))
        .sheet_keys(&[(PLAIN, Key::Comma)])
        .when(is_open);
pub const NEXT_KEY: Action =
    Action::new("Go to the next key", Icon::ChevronLast, |workspace| keys::step(workspace, true))
        .sheet_keys(&[(PLAIN, Key::Period)])
        .when(is_open);
pub const ADD_KEY: Action = Action::new("Add a key at the playhead", Icon::DiamondPlus, keys::add_at_playhead)
    .sheet_keys(&[(PLAIN, Key::K)])
    .when(is_open);
pub const RECORD: Action = Action::new("Record keys", Icon::CircleDot, |workspace| {
    workspace.change_sequence(|session| session.set_recording(!session.is_recording()))
})
.sheet_keys(&[(Modifiers::SHIFT, Key::R)])
.when(can_preview)
.checked_when(|workspace| workspace.sequence().is_recording());
pub const PREVIEW: Action = Action::new("Preview the sequence", Icon::Eye, |workspace| {
    workspace.change_sequence(|session| match session.pose() {
        Some(_) => session.end_preview(),
        None => session.seek(session.time()),
    })
})
.sheet_keys(&[(PLAIN, Key::P)])
.when(can_preview)
.checked_when(|workspace| workspace.sequence().pose().is_some());
pub const CURVES: Action = Action::new("Show curves", Icon::Spline, |workspace| {
    workspace.change_sequence(|session| session.shows_curves ^= true)
})
.sheet_keys(&[(PLAIN, Key::C)])
.when(is_open)
.checked_when(|workspace| workspace.sequence().shows_curves);
pub const SNAP: Action =
    Action::new("Snap times to steps", Icon::Magnet, |workspace| workspace.views_mut().snaps_keys ^= true)
        .sheet_keys(&[(Modifiers::SHIFT, Key::S)])
        .when(is_open)
        .checked_when(|workspace| workspace.views().snaps_keys);
pub const FIT: Action =
    Action::new("Fit the whole sequence", Icon::Scan, |workspace| workspace.send(Command::FitSequence))
        .sheet_keys(&[(Modifiers::SHIFT, Key::F)])
        .when(is_open);

pub(super) const MENU: &[&[Action]] = &[
    &[Action::new("New sequence for the selection", Icon::FilePlus, |workspace| {
        if let Some(owner) = sequences::selected_owner(workspace) {
            sequences::create(workspace, &owner);
        }
    })
    .when(|workspace| sequences::selected_owner(workspace).is_some())],
    &[PLAY, TO_START, PREVIOUS_KEY, NEXT_KEY, TO_END],
    &[ADD_KEY, RECORD, PREVIEW],
    &[CURVES, SNAP, FIT],
];

fn is_open(workspace: &Workspace) -> bool {
    workspace.sequence().listed().is_some_and(|listed| listed.is_readable)
}

fn can_preview(workspace: &Workspace) -> bool {
    let has_owner = workspace.sequence().listed().is_some_and(|listed| listed.owner.is_some());
    is_open(workspace) && has_owner && workspace.play().running().is_none()
}

/// A pause stops at a step, so that the next key lies on one.
fn play_or_pause(workspace: &mut Workspace) {
    if workspace.sequence().is_playing() {
        let time = workspace.views().snapped_time(workspace.sequence().time(), false);
        workspace.change_sequence(|session| session.seek(time));
    } else {
        workspace.change_sequence(SequenceSession::play);
    }
}

/// Handles Paste, Escape and the arrow keys, which no action declares.
pub fn take_plain_keys(workspace: &mut Workspace) {
    const STEPS_WITH_SHIFT: f32 = 10.0;
    let context = workspace.context().clone();
    // Space is also held to pan a viewport.
    let is_held_space = |event: &Event| matches!(event, Event::Key { key: Key::Space, repeat: true, .. });
    context.input_mut(|input| input.events.retain(|event| !is_held_space(event)));
    for event in context.input(|input| input.events.clone()) {
        match event {
            Event::Paste(text) => keys::paste(workspace, &text),
            Event::Key { key: Key::Escape, pressed: true, .. } => workspace.change_sequence(|session| {
                if std::mem::take(&mut session.keys).is_empty() && std::mem::take(&mut session.tracks).is_empty() {
                    session.end_preview();
                }
            }),
            Event::Key { key: key @ (Key::ArrowLeft | Key::ArrowRight), pressed: true, modifiers, .. } => {
                let steps = if modifiers.shift { STEPS_WITH_SHIFT } else { 1.0 };
                keys::nudge(workspace, if key == Key::ArrowLeft { -steps } else { steps });
            }
            _ => {}
        }
    }
}
