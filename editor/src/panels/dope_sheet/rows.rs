//! The list of tracks, grouped by the entity that they act on.

use std::collections::BTreeSet;

use egui::{Align, Rect, Response, ScrollArea, Sense, Ui, WidgetInfo, vec2};
use indexmap::IndexMap;
use lucide_icons::Icon;
use weft_engine::motion::{TrackKind, TrackTarget};

use crate::document::{EditSubject, KeySet, ListedSequence, ListedTrack};
use crate::flows::sequences::keys;
use crate::theme::{self, ROW_HEIGHT, palette};
use crate::widgets::{Thumbnail, elided, labelled_button};
use crate::workspace::Workspace;

/// The heading of a group, or one of its tracks.
pub(super) struct SheetRow {
    /// The name of its group.
    pub group: String,
    pub is_heading: bool,
    /// The indices of the tracks whose keys it shows.
    pub tracks: Vec<usize>,
    subject: Option<EditSubject>,
}

/// The name of the group that a track is in, and the entity of that name.
pub(super) fn group_of(
    workspace: &Workspace,
    sequence: &ListedSequence,
    track: &ListedTrack,
) -> (String, Option<EditSubject>) {
    match sequence.owner.as_ref().zip(track.entity.as_ref()) {
        _ if matches!(track.heading.kind, TrackKind::Sound | TrackKind::HoldInput) => ("Sound and input".into(), None),
        _ if track.heading.target == TrackTarget::Camera => (track.heading.target_words(), None),
        Some((owner, id)) => {
            let (model, subject) = (workspace.project().model(), owner.scope.subject(id));
            let name = match subject.as_child().filter(|(parent, _)| parent != owner) {
                Some((parent, _)) => format!("{} / {}", model.label(&parent), model.label(&subject)),
                None => model.label(&subject).into(),
            };
            (name, model.spec(&subject).map(|_| subject))
        }
        None => (track.heading.target_words(), None),
    }
}

/// The rows that are not folded away.
pub(super) fn list(workspace: &Workspace, sequence: &ListedSequence, folded: &BTreeSet<String>) -> Vec<SheetRow> {
    let mut groups = IndexMap::<_, Vec<usize>>::new();
    for (index, track) in sequence.tracks.iter().enumerate() {
        groups.entry(group_of(workspace, sequence, track)).or_default().push(index);
    }
    let mut rows = Vec::new();
    for ((group, subject), tracks) in groups {
        let row = |is_heading, tracks| SheetRow { group: group.clone(), is_heading, tracks, subject: subject.clone() };
        rows.push(row(true, tracks.clone()));
        if !folded.contains(&group) {
            rows.extend(tracks.into_iter().map(|track| row(false, vec![track])));
        }
    }
    rows
}

/// Draws the names. Returns how far they are scrolled.
pub(super) fn show(
    ui: &mut Ui,
    workspace: &mut Workspace,
    sequence: &ListedSequence,
    rows: &[SheetRow],
    scroll: f32,
    folded: &mut BTreeSet<String>,
) -> f32 {
    ui.spacing_mut().item_spacing.y = 0.0;
    let area = ScrollArea::vertical().auto_shrink(false).vertical_scroll_offset(scroll);
    let shown = area.show_rows(ui, ROW_HEIGHT, rows.len(), |ui, range| {
        for row in &rows[range] {
            let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::CLICK);
            let is_selected = row.tracks.iter().all(|track| workspace.sequence().tracks.contains(track));
            let colors = palette(ui);
            if is_selected || row.is_heading || response.hovered() {
                ui.painter().rect_filled(rect, 0.0, if is_selected { colors.selection } else { colors.band });
            }
            let response = match row.is_heading {
                true => heading(ui, workspace, sequence, row, response, folded),
                false => track(ui, &sequence.tracks[row.tracks[0]], row, response, is_selected),
            };
            if response.clicked() || response.secondary_clicked() && !is_selected {
                select(ui, workspace, row, is_selected);
            }
            response.context_menu(|ui| {
                let text = if row.tracks.len() == 1 { "Delete the track" } else { "Delete these tracks" };
                if labelled_button(ui, Icon::Trash2, text).clicked() {
                    keys::remove_tracks(workspace, &row.tracks.iter().copied().collect());
                }
            });
        }
    });
    shown.state.clamped_offset().y
}

/// Selects a row's tracks, and their entity so that the inspector shows it.
fn select(ui: &Ui, workspace: &mut Workspace, row: &SheetRow, is_selected: bool) {
    let extends = ui.input(|input| input.modifiers.shift || input.modifiers.command);
    workspace.change_sequence(|session| {
        session.keys = KeySet::new();
        session.tracks.retain(|track| extends && !row.tracks.contains(track));
        session.tracks.extend(row.tracks.iter().filter(|_| !extends || !is_selected));
    });
    if let Some(subject) = row.subject.clone().filter(|_| !extends && workspace.play().running().is_none()) {
        workspace.select([subject]);
    }
}

fn heading(
    ui: &Ui,
    workspace: &Workspace,
    sequence: &ListedSequence,
    row: &SheetRow,
    response: Response,
    folded: &mut BTreeSet<String>,
) -> Response {
    response.widget_info(|| WidgetInfo::labeled(egui::Role::ListItem, true, format!("Tracks of {}", row.group)));
    let (colors, rect) = (palette(ui), response.rect);
    let (chevron, rest) = rect.split_left_right_at_x(rect.left() + 18.0);
    let fold = ui.interact(chevron, response.id.with("fold"), Sense::CLICK);
    fold.widget_info(|| WidgetInfo::labeled(egui::Role::Button, true, format!("Fold {}", row.group)));
    if fold.on_hover_text("Hide or show its tracks").clicked() && !folded.remove(&row.group) {
        folded.insert(row.group.clone());
    }
    let icon = if folded.contains(&row.group) { Icon::ChevronRight } else { Icon::ChevronDown };
    elided(ui, chevron, Align::Center, &icon.unicode().to_string(), theme::small(), colors.weak);
    let tracks = || row.tracks.iter().map(|index| &sequence.tracks[*index]);
    let picture = match &row.subject {
        Some(subject) => Thumbnail::of(workspace.project().model(), subject),
        None if tracks().any(|track| track.problem.is_some()) => Thumbnail::Icon(Icon::TriangleAlert),
        None if tracks().all(|track| track.heading.target == TrackTarget::Camera) => Thumbnail::Icon(Icon::Video),
        None => Thumbnail::Icon(Icon::Clapperboard),
    };
    workspace.sources().paint(ui, &picture, Rect::from_min_size(rest.min, egui::Vec2::splat(ROW_HEIGHT)).shrink(2.0));
    elided(ui, rest.with_min_x(rest.left() + ROW_HEIGHT + 2.0), Align::Min, &row.group, theme::body(), colors.strong);
    response
}

fn track(ui: &Ui, track: &ListedTrack, row: &SheetRow, response: Response, is_selected: bool) -> Response {
    let title = track.heading.title();
    response.widget_info(|| {
        WidgetInfo::selected(egui::Role::ListItem, true, is_selected, format!("Track {} {title}", row.group))
    });
    let colors = palette(ui);
    let inside = response.rect.shrink2(vec2(4.0, 0.0));
    let (mark, text) = inside.split_left_right_at_x(inside.left() + 18.0);
    let (icon, color) = match track.heading.kind {
        _ if track.problem.is_some() => (Some(Icon::TriangleAlert), colors.error),
        _ if !track.is_enabled => (Some(Icon::EyeOff), colors.weak),
        TrackKind::Field => (None, colors.text),
        TrackKind::Message => (Some(Icon::MessageSquare), colors.text),
        TrackKind::Sound => (Some(Icon::Volume2), colors.text),
        TrackKind::HoldInput => (Some(Icon::Hand), colors.text),
    };
    if let Some(icon) = icon {
        elided(ui, mark, Align::Min, &icon.unicode().to_string(), theme::small(), color);
    }
    let suffix = if track.heading.is_relative { " +" } else { "" };
    elided(ui, text, Align::Min, &format!("{title}{suffix}"), theme::body(), color);
    response.on_hover_text(track.problem.as_deref().unwrap_or(title))
}
