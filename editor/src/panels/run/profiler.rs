//! The time that each system and each component's handlers take, over the ticks up to the present one.

use egui::{Align, Align2, Sense, Shape, Ui, pos2, vec2};
use lucide_icons::Icon;
use weft_engine::prelude::Name;

use crate::flows::{playing, scripts};
use crate::theme::{self, ROW_HEIGHT, SERIES, palette};
use crate::widgets::{elided, empty_state, list_row};
use crate::workspace::Workspace;

const TICKS_SHOWN: usize = 300;

struct TimeSeries<'a> {
    name: &'a Name,
    /// In microseconds.
    times: Vec<f32>,
    mean: f32,
    worst: f32,
}

/// Draws the panel.
pub fn show(ui: &mut Ui, workspace: &mut Workspace) {
    playing::advance_analysis(workspace);
    let analysis = workspace.play().analysis();
    let (Some(run), 1..) = (workspace.play().run(), analysis.steps) else {
        return empty_state(ui, Icon::Gauge, "Press Play. The time of each system and script is plotted here.");
    };
    let now = run.position() as usize;
    let end = now
        .next_multiple_of(if run.is_in_past() { TICKS_SHOWN } else { 1 })
        .max(TICKS_SHOWN)
        .min(analysis.steps as usize);
    let ticks = end.saturating_sub(TICKS_SHOWN)..end;
    let mut all: Vec<_> = analysis
        .times
        .iter()
        .map(|(name, times)| {
            let times: Vec<_> = ticks.clone().map(|tick| times.get(tick).copied().unwrap_or(0.0)).collect();
            TimeSeries {
                name,
                mean: times.iter().sum::<f32>() / times.len() as f32,
                worst: times.iter().copied().fold(0.0, f32::max),
                times,
            }
        })
        .filter(|series| series.worst > 0.0)
        .collect();
    all.sort_by(|one, other| other.mean.total_cmp(&one.mean));
    let mut clicked = None;
    let mut script = None;
    ui.horizontal_top(|ui| {
        let height = ui.available_height();
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width() * 0.55, height), Sense::CLICK);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, "Times"));
        let rect = rect.shrink(8.0);
        plot(ui, rect, &all, (now as f32 - ticks.start as f32) / TICKS_SHOWN as f32);
        clicked = response
            .interact_pointer_pos()
            .map(|at| ticks.start + ((at.x - rect.left()) / rect.width() * TICKS_SHOWN as f32) as usize + 1);
        script = ui.vertical(|ui| table(ui, workspace, &all)).inner;
    });
    if let Some(tick) = clicked {
        playing::seek(workspace, tick as u64);
    } else if let Some(component) = script {
        scripts::open_for_component(workspace, &component);
    }
}

/// `now` is the current tick's position along the plot, from 0 to 1.
fn plot(ui: &Ui, rect: egui::Rect, all: &[TimeSeries<'_>], now: f32) {
    let painter = ui.painter_at(rect);
    let colors = palette(ui);
    // One stall of the machine must not flatten the rest.
    let usual = |series: &TimeSeries<'_>| series.worst.min(series.mean * 5.0);
    let top = all.iter().map(usual).fold(10.0, f32::max) * 1.1;
    painter.rect_filled(rect, theme::RADIUS, colors.band);
    for (series, color) in all.iter().zip(SERIES).rev() {
        let point =
            |(tick, time): (usize, &f32)| rect.lerp_inside([tick as f32 / TICKS_SHOWN as f32, 1.0 - time / top]);
        painter.add(Shape::line(series.times.iter().enumerate().map(point).collect(), (1.2, color)));
    }
    painter.vline(rect.left() + now * rect.width(), rect.y_range(), (1.0, colors.strong));
    painter.text(
        pos2(rect.left() + 4.0, rect.top() + 2.0),
        Align2::LEFT_TOP,
        format!("{top:.0} µs"),
        theme::small(),
        colors.weak,
    );
}

/// Returns the component whose script was clicked.
fn table(ui: &mut Ui, workspace: &Workspace, all: &[TimeSeries<'_>]) -> Option<String> {
    let mut clicked = None;
    let (_, heading) = ui.allocate_space(vec2(ui.available_width() - 8.0, ROW_HEIGHT));
    let total: f32 = all.iter().map(|series| series.mean).sum();
    elided(
        ui,
        heading.shrink2(vec2(8.0, 0.0)),
        Align::Min,
        &format!("{total:.0} µs a tick"),
        theme::body(),
        palette(ui).strong,
    );
    elided(ui, heading, Align::Max, "mean / worst", theme::small(), palette(ui).weak);
    ui.spacing_mut().item_spacing.y = 0.0;
    egui::ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW_HEIGHT, all.len(), |ui, range| {
        for (series, rank) in all[range.clone()].iter().zip(range) {
            let script = series
                .name
                .strip_suffix(" (handlers)")
                .filter(|name| workspace.project().model().scripts().contains_key(*name));
            let name = script.map_or_else(|| series.name.to_string(), |name| format!("{name}.rhai"));
            let icon = (
                if script.is_some() { Icon::FileCode } else { Icon::Cog },
                SERIES.get(rank).copied().unwrap_or(palette(ui).weak),
            );
            if list_row(ui, icon, &name, &format!("{:.0} / {:.0}", series.mean, series.worst), false).clicked() {
                clicked = script.map(str::to_owned);
            }
        }
    });
    clicked
}
