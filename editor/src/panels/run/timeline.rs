//! The run from its start to its end, to scrub through.

use egui::{Align2, Rect, RichText, Sense, Ui, pos2, vec2};
use lucide_icons::Icon;
use weft_engine::sim::Recording;

use crate::actions::play;
use crate::flows::playing;
use crate::play::MarkKind;
use crate::theme::{self, palette};
use crate::widgets::{empty_state, list_row, padded, toolbar};
use crate::workspace::Workspace;

const SPEEDS: [f64; 5] = [0.1, 0.25, 1.0, 2.0, 4.0];
/// The last shows only in a run that has such marks.
const LANES: [(MarkKind, &str); 4] = [
    (MarkKind::World, "worlds"),
    (MarkKind::Death, "deaths"),
    (MarkKind::Message, "messages"),
    (MarkKind::Typing, "typing"),
];
const LANE_HEIGHT: f32 = 18.0;
const LABEL_WIDTH: f32 = 62.0;
/// How near, in points, the pointer must be to a mark.
const PICK_RADIUS: f32 = 4.0;

/// Draws the panel.
pub fn show(ui: &mut Ui, workspace: &mut Workspace) {
    let Some(run) = workspace.play().run().cloned() else {
        return empty_state(
            ui,
            Icon::History,
            "Every Play is recorded here. Wind it back, change something, and see the same input play out anew.",
        );
    };
    playing::advance_analysis(workspace);
    let result = workspace.play_mut().update_checks(&run);
    workspace.report(result);
    toolbar(ui, |ui| tool_row(ui, workspace, &run));
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        padded(ui, |ui| {
            track(ui, workspace, &run);
            failures(ui, workspace);
            ui.weak(match workspace.play().running() {
                _ if workspace.play().tracer().is_tracing() && !run.ran_entirely_on(&workspace.project().model().program) => "Playing the run again on the new content…",
                None => "The last run. Its trail is white, and green as it goes on the present content. Click to go back into it.",
                Some(play) if play.view.is_paused() && run.is_in_past() => "F9 plays on from here and F7 watches. An edit plays the whole run anew.",
                Some(_) => "Drag to wind back. Pin fields in the inspector to make a playtest expect them.",
            });
            held_expectations(ui, workspace);
        })
    });
}

fn tool_row(ui: &mut Ui, workspace: &mut Workspace, run: &Recording) {
    for action in [play::REWIND, play::STEP_BACK, play::WATCH, play::STEP, play::TO_END] {
        action.button(ui, workspace);
    }
    ui.separator();
    if let Some(play) = workspace.play_mut().running_mut() {
        for speed in SPEEDS {
            let button = egui::Button::new(format!("{speed}×"))
                .selected(play.view.speed == speed)
                .frame_when_inactive(play.view.speed == speed);
            if ui.add(button).accessible_name(format!("Speed {speed}")).on_hover_text("Speed").clicked() {
                play.view.speed = speed;
            }
        }
        ui.separator();
    }
    for action in [play::TAKE_REPLAY, play::KEEP_POSITIONS, play::SAVE_PLAYTEST] {
        action.button(ui, workspace);
    }
    ui.separator();
    let mut step = run.position();
    let field = ui
        .add(egui::DragValue::new(&mut step).range(0..=run.length()).update_while_editing(false))
        .accessible_name("Tick");
    if field.on_hover_text("Tick").changed() {
        playing::seek(workspace, step);
    }
    ui.weak(format!("of {}", run.length())).on_hover_text(format!("Its snapshots take about {} MB", run.bytes() >> 20));
}

fn track(ui: &mut Ui, workspace: &mut Workspace, run: &Recording) {
    let has_typing = workspace.play().analysis().marks.iter().any(|(_, kind, _)| *kind == MarkKind::Typing);
    let lanes = LANES.len() - usize::from(!has_typing);
    let (whole, response) = ui
        .allocate_exact_size(vec2(ui.available_width(), LANE_HEIGHT * (lanes + 1) as f32), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Slider, true, "Run"));
    let colors = palette(ui);
    let painter = ui.painter();
    let rect = whole.with_min_x(whole.left() + LABEL_WIDTH);
    let length = run.length().max(1) as f32;
    let x_of = |step: u64| rect.left() + step as f32 / length * rect.width();
    painter.rect_filled(rect, theme::RADIUS, colors.band);
    painter.rect_filled(rect.with_max_x(x_of(run.position())), theme::RADIUS, colors.selection.gamma_multiply(0.6));
    ruler(ui, rect, length / run.game().program().game.tick_rate);
    let pointer = response.interact_pointer_pos().or(response.hover_pos());
    let mut near = None::<(f32, u64, &String)>;
    for (lane, (kind, name)) in (1u8..).zip(LANES).take(lanes) {
        let heights = egui::Rangef::new(0.0, LANE_HEIGHT).shrink(3.0);
        let band = Rect::from_x_y_ranges(rect.x_range(), heights)
            .translate(vec2(0.0, rect.top() + f32::from(lane) * LANE_HEIGHT));
        painter.text(pos2(whole.left(), band.center().y), Align2::LEFT_CENTER, name, theme::small(), colors.weak);
        let stroke = match kind {
            MarkKind::World => (3.0, colors.accent),
            MarkKind::Death => (3.0, colors.error),
            MarkKind::Typing => (2.0, colors.strong),
            MarkKind::Message => (1.0, colors.weak),
        };
        let mut last_x = f32::MIN;
        for (step, _, text) in workspace.play().analysis().marks.iter().filter(|(_, other, _)| *other == kind) {
            let x = x_of(*step).round();
            if std::mem::replace(&mut last_x, x) != x {
                painter.vline(x, band.y_range(), stroke);
            }
            let distance =
                pointer.filter(|at| band.y_range().expand(3.0).contains(at.y)).map_or(f32::MAX, |at| (at.x - x).abs());
            if distance < near.map_or(PICK_RADIUS, |(best, ..)| best) {
                near = Some((distance, *step, text));
            }
        }
    }
    for check in workspace.play().checks().iter().filter(|check| !check.holds) {
        painter.circle_filled(pos2(x_of(check.step), rect.bottom()), 4.0, colors.error);
    }
    let head = x_of(run.position());
    painter.vline(head, rect.y_range(), (2.0, colors.strong));
    painter.circle_filled(pos2(head, rect.top()), 4.0, colors.strong);
    let mark = near.map(|(_, step, text)| (step, format!("tick {step}: {}", workspace.model().with_labels(text))));
    if let Some(at) = response.interact_pointer_pos() {
        let under_pointer = ((at.x - rect.left()) / rect.width() * length).round() as u64;
        let step = match mark {
            Some((step, _)) if !response.dragged() => step,
            _ => under_pointer,
        };
        playing::seek(workspace, step);
    } else if let Some((_, text)) = mark {
        response.on_hover_text_at_pointer(text);
    }
}

fn ruler(ui: &Ui, rect: Rect, seconds: f32) {
    const MIN_LABEL_GAP: f32 = 60.0;
    let steps = [1, 2, 5, 10, 30, 60, 120, 300, 600, 1800];
    let step = steps.into_iter().find(|step| *step as f32 / seconds * rect.width() >= MIN_LABEL_GAP).unwrap_or(3600);
    for time in (0..=seconds as usize).step_by(step).take(100) {
        let x = rect.left() + time as f32 / seconds * rect.width();
        let painter = ui.painter_at(rect);
        painter.vline(x, rect.y_range(), (1.0, palette(ui).hovered));
        painter.text(
            pos2(x + 4.0, rect.top() + 2.0),
            Align2::LEFT_TOP,
            format!("{}:{:02}", time / 60, time % 60),
            theme::small(),
            palette(ui).weak,
        );
    }
}

/// A row for each expectation that fails.
fn failures(ui: &mut Ui, workspace: &mut Workspace) {
    let checks = workspace.play().checks();
    let failed: Vec<_> = checks.iter().filter(|check| !check.holds).collect();
    if failed.is_empty() {
        return;
    }
    let error = palette(ui).error;
    let mut clicked = None;
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.colored_label(error, format!("Failed: {} of {} expectations", failed.len(), checks.len()));
        for check in failed {
            let text = check.words(workspace.project().model());
            let row = list_row(ui, (Icon::CircleX, error), &text, &format!("tick {}", check.step), false);
            if row.on_hover_text(format!("{text}\nClick to go to its tick")).clicked() {
                clicked = Some(check.step);
            }
        }
    });
    if let Some(step) = clicked {
        playing::seek(workspace, step);
    }
}

/// A chip for each expectation that holds.
fn held_expectations(ui: &mut Ui, workspace: &mut Workspace) {
    let mut clicked = None;
    ui.horizontal_wrapped(|ui| {
        for check in workspace.play().checks().iter().filter(|check| check.holds) {
            let text = check.words(workspace.project().model());
            let mark = RichText::new(Icon::CircleCheck.unicode()).color(palette(ui).success);
            let chip = ui.button((mark, text.as_str())).accessible_name(format!("Holds: {text}"));
            if chip.on_hover_text(format!("Expected at tick {}, and it holds. Click to go there", check.step)).clicked()
            {
                clicked = Some(check.step);
            }
        }
    });
    if let Some(step) = clicked {
        playing::seek(workspace, step);
    }
}
