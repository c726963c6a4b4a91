//! The dope sheet: the open sequence's tracks and keys over time, beside the viewport that previews it.

mod curves;
mod drag;
mod easings;
mod key_form;
mod lanes;
mod pickers;
mod playback;
mod rows;
mod ruler;
mod time_axis;
mod toolbar;
mod track_form;

use std::collections::BTreeSet;
use std::sync::Arc;

use egui::{Rect, ScrollArea, Ui, UiBuilder};
use lucide_icons::Icon;
use weft_engine::prelude::Name;

use crate::actions::sequence;
use crate::document::{KeySet, ListedSequence};
use crate::flows::{navigation, sequences};
use crate::theme::{ROW_HEIGHT, palette};
use crate::widgets::{empty_state, labelled_button, padded, primary_button};
use crate::workspace::Workspace;
use time_axis::TimeAxis;

const RULER_HEIGHT: f32 = ROW_HEIGHT + 2.0;

/// What the panel keeps between frames.
#[derive(Default)]
pub struct DopeSheet {
    /// With the sequence that it is for.
    axis: Option<(Name, TimeAxis)>,
    /// The playhead as it was last drawn.
    time: f32,
    scroll: f32,
    /// How many tracks there were when it was last drawn.
    track_count: usize,
    /// The groups whose tracks are hidden.
    folded: BTreeSet<String>,
    drag: Option<drag::SheetDrag>,
    /// The keys to select again, after a drag was cancelled.
    restored: Option<KeySet>,
    curves: curves::CurveView,
    playback: playback::PreviewPlayback,
    was_drawn: bool,
}

impl DopeSheet {
    /// Tells the workspace whether the panel was in sight.
    pub fn end_frame(&mut self, workspace: &mut Workspace) {
        let was_drawn = std::mem::take(&mut self.was_drawn);
        if !was_drawn {
            self.playback = playback::PreviewPlayback::default();
        }
        workspace.note_dope_sheet(was_drawn);
    }

    /// Shows the whole sequence when it is next drawn.
    pub fn fit(&mut self) {
        self.axis = None;
    }

    /// Forgets the drag that is under way.
    pub fn cancel_drag(&mut self) {
        self.restored = self.drag.take().map(|drag| drag.keys);
    }

    /// Draws the panel.
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        self.was_drawn = true;
        workspace.note_dope_sheet(true);
        if let Some(keys) = self.restored.take() {
            workspace.change_sequence(|session| session.keys = keys);
        }
        self.playback.advance(ui, workspace);
        crate::widgets::toolbar(ui, |ui| toolbar::show(ui, workspace));
        match workspace.sequence().listed().cloned() {
            None => show_empty(ui, workspace),
            Some(sequence) if !sequence.is_readable => {
                empty_state(ui, Icon::TriangleAlert, "This sequence's file cannot be read. Problems says where.");
                if ui.vertical_centered(|ui| labelled_button(ui, Icon::ExternalLink, "Open it as text")).inner.clicked()
                {
                    navigation::open_externally(workspace, &sequence.file);
                }
            }
            Some(sequence) => self.show_sequence(ui, workspace, &sequence),
        }
    }

    fn show_sequence(&mut self, ui: &mut Ui, workspace: &mut Workspace, sequence: &Arc<ListedSequence>) {
        let whole = ui.available_rect_before_wrap();
        if whole.width() < 240.0 || whole.height() < 2.0 * RULER_HEIGHT {
            return;
        }
        let (names, rest) = whole.split_left_right_at_x(whole.left() + (whole.width() * 0.22).clamp(90.0, 260.0));
        let (middle, form) = rest.split_left_right_at_x(whole.right() - (whole.width() * 0.29).clamp(100.0, 280.0));
        let (corner, names) = names.split_top_bottom_at_y(whole.top() + RULER_HEIGHT);
        let (ruler, body) = middle.split_top_bottom_at_y(whole.top() + RULER_HEIGHT);
        let colors = palette(ui);
        ui.painter().rect_filled(corner.union(ruler), 0.0, colors.band);

        // The form goes first: a typed value is confirmed by the very press that may select other keys.
        ScrollArea::vertical().auto_shrink(false).show(&mut part(ui, "form", form), |ui| {
            padded(ui, |ui| track_form::show(ui, workspace, sequence));
        });
        let sequence = &workspace.sequence().listed().unwrap_or(sequence).clone();
        pickers::add_track_button(&mut part(ui, "corner", corner.shrink(1.0)), workspace, sequence);
        let rows = rows::list(workspace, sequence, &self.folded);
        self.reveal_new_track(sequence, &rows, names.height());
        self.scroll =
            rows::show(&mut part(ui, "names", names), workspace, sequence, &rows, self.scroll, &mut self.folded);

        let mut axis = self.axis_for(ui, workspace, sequence, middle);
        let ui = &mut part(ui, "time", middle);
        ruler::show(ui, workspace, sequence, &mut axis, (ruler, body));
        let mut area = drag::KeyArea { ui, sequence, axis: &mut axis, rect: body, drag: &mut self.drag };
        if workspace.sequence().shows_curves {
            self.curves.show(&mut area, workspace);
        } else {
            lanes::show(&mut area, workspace, &rows, &mut self.scroll);
        }
        ruler::paint_playhead(ui, workspace, &axis, middle);
        for x in [middle.left() + 0.5, middle.right() - 0.5] {
            ui.painter().vline(x, whole.y_range(), (1.0, colors.line));
        }
        self.axis = Some((sequence.path.clone(), axis));
    }

    /// Scrolls to a track that has just been added.
    fn reveal_new_track(&mut self, sequence: &ListedSequence, rows: &[rows::SheetRow], height: f32) {
        let count = sequence.tracks.len();
        let has_grown = std::mem::replace(&mut self.track_count, count) < count;
        if self.axis.as_ref().is_some_and(|(path, _)| *path != sequence.path) {
            self.scroll = 0.0;
        } else if has_grown
            && self.axis.is_some()
            && let Some(row) = rows.iter().rposition(|row| row.tracks.contains(&(count - 1)))
        {
            let top = row as f32 * ROW_HEIGHT;
            self.scroll = self.scroll.min(top).max(top + ROW_HEIGHT - height);
        }
    }

    /// The axis follows the sequence's length until the designer zooms, and a playhead that leaves the view.
    fn axis_for(&mut self, ui: &Ui, workspace: &Workspace, sequence: &ListedSequence, rect: Rect) -> TimeAxis {
        let is_pressed = ui.input(|input| input.pointer.any_down() || input.pointer.any_released());
        let time = workspace.sequence().time();
        let mut axis = match self.axis.take().filter(|(path, _)| *path == sequence.path) {
            Some((_, axis)) if is_pressed || !axis.is_fitted() => axis.moved_to(rect.x_range()),
            _ => TimeAxis::fitted(rect.x_range(), sequence.length().max(time)),
        };
        if std::mem::replace(&mut self.time, time) != time && !is_pressed {
            axis.reveal(time);
        }
        axis
    }
}

/// A part of the panel, which nothing in it can draw beyond.
fn part(ui: &mut Ui, name: &str, rect: Rect) -> Ui {
    let mut part = ui.new_child(UiBuilder::new().id_salt(name).max_rect(rect));
    part.shrink_clip_rect(rect);
    part
}

fn show_empty(ui: &mut Ui, workspace: &mut Workspace) {
    let Some(owner) = sequences::selected_owner(workspace) else {
        let advice =
            "A sequence moves things over time, from a chest's lid to a cutscene. Select an entity to animate it.";
        return empty_state(ui, Icon::Clapperboard, advice);
    };
    empty_state(ui, Icon::Clapperboard, "A sequence moves things over time, from a chest's lid to a cutscene.");
    let text = format!("Animate {}", workspace.model().label(&owner));
    let button = ui.vertical_centered(|ui| primary_button(ui, &text)).inner;
    if button.on_hover_text("Open the sequence that it plays, or make one for it").clicked() {
        workspace.send(sequence::ANIMATE.command(workspace));
    }
}
