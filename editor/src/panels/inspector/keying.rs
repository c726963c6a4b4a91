//! What the inspector shows of the open sequence.

use egui::{Align, Sense, Ui, vec2};
use lucide_icons::Icon;
use weft_engine::prelude::{FieldSchema, Schema};

use crate::document::{EditSubject, is_animatable, rounded_number};
use crate::theme::{self, ROW_HEIGHT, stage};
use crate::widgets::{KeyMark, elided, labelled};
use crate::workspace::Workspace;

/// The state of a field's key button. `None` if the open sequence cannot have a track for it.
pub(super) fn mark(
    workspace: &Workspace,
    subjects: &[EditSubject],
    schema: &Schema,
    field: &FieldSchema,
) -> Option<KeyMark> {
    let session = workspace.sequence();
    let subject = subjects.first()?;
    let sequence =
        session.listed().filter(|listed| listed.owner.as_ref().is_some_and(|it| it.scope == subject.scope))?;
    let mut tracks = sequence.writers(&subject.id, schema, &field.name).peekable();
    match tracks.peek().is_some() {
        false => is_animatable(schema, field).then_some(KeyMark::NoTrack),
        true if tracks.all(|(_, track)| track.key_at(session.time()).is_some()) => Some(KeyMark::OnKey),
        true => Some(KeyMark::BetweenKeys),
    }
}

/// A red strip while edits of these entities are recorded.
pub(super) fn notice(ui: &mut Ui, workspace: &Workspace, subjects: &[EditSubject]) {
    let session = workspace.sequence();
    if session.is_recording() && session.pose().is_some_and(|pose| pose.scope == subjects[0].scope) {
        let text =
            labelled(Icon::CircleDot, &format!("Recording: edits set keys at {} s", rounded_number(session.time())));
        let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::hover());
        ui.painter().rect_filled(rect, theme::RADIUS, stage::RECORDING);
        elided(ui, rect, Align::Center, &text, theme::body(), stage::HANDLE);
    }
}
