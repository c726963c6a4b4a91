//! The Arrange menu: lining entities up by what is drawn of them, stacking, hiding and locking.

use std::collections::BTreeSet;

use egui::Key;
use lucide_icons::Icon;
use weft_engine::prelude::{Rect, Vec2};

use super::edit::has_placed;
use super::{Action, CTRL, PLAIN};
use crate::document::Subject;
use crate::stage::Stage;
use crate::workspace::{Views, Workspace};

const X: usize = 0;
const Y: usize = 1;

pub(super) const MENU: &[&[Action]] = &[
    &[
        Action::new("Align left", Icon::AlignStartVertical, |workspace| align(workspace, X, 0.0)).when(has::<2>),
        Action::new("Align centres", Icon::AlignCenterVertical, |workspace| align(workspace, X, 0.5)).when(has::<2>),
        Action::new("Align right", Icon::AlignEndVertical, |workspace| align(workspace, X, 1.0)).when(has::<2>),
        Action::new("Align tops", Icon::AlignStartHorizontal, |workspace| align(workspace, Y, 0.0)).when(has::<2>),
        Action::new("Align middles", Icon::AlignCenterHorizontal, |workspace| align(workspace, Y, 0.5)).when(has::<2>),
        Action::new("Align bottoms", Icon::AlignEndHorizontal, |workspace| align(workspace, Y, 1.0)).when(has::<2>),
    ],
    &[
        Action::new("Distribute across", Icon::AlignHorizontalSpaceBetween, |workspace| distribute(workspace, X))
            .when(has::<3>),
        Action::new("Distribute down", Icon::AlignVerticalSpaceBetween, |workspace| distribute(workspace, Y))
            .when(has::<3>),
    ],
    &[
        Action::new("Bring to front", Icon::BringToFront, |workspace| stack(workspace, true))
            .keys(&[(CTRL, Key::CloseBracket)])
            .when(has_placed),
        Action::new("Send to back", Icon::SendToBack, |workspace| stack(workspace, false))
            .keys(&[(CTRL, Key::OpenBracket)])
            .when(has_placed),
    ],
    &[
        Action::new("Hide or show", Icon::EyeOff, |workspace| toggle(workspace, |views| &mut views.hidden))
            .keys(&[(PLAIN, Key::H)])
            .when(has_placed),
        Action::new("Lock or unlock", Icon::Lock, |workspace| toggle(workspace, |views| &mut views.locked))
            .keys(&[(PLAIN, Key::L)])
            .when(has_placed),
    ],
];

fn has<const COUNT: usize>(workspace: &Workspace) -> bool {
    workspace.placed_selection().len() >= COUNT
}

fn boxes(workspace: &mut Workspace) -> Vec<(Subject, Rect)> {
    let (model, scope, subjects) = (workspace.model(), workspace.scope(), workspace.unlocked_selection());
    let figures = Stage::new(&model, &scope).all_figures(&workspace.views);
    let with_box = |subject: &Subject| Some((subject.clone(), figures.get(&subject.id)?.area()));
    model.specs(&scope).topmost(&subjects).into_iter().filter_map(with_box).collect()
}

fn shift_all(workspace: &mut Workspace, label: &str, axis: usize, ways: Vec<(Subject, f32)>) {
    workspace
        .edit(label, |draft| ways.iter().try_for_each(|(subject, way)| draft.shift(subject, Vec2::AXES[axis] * way)));
}

/// `part` says which line of each box: 0 is its start and 1 its end.
fn align(workspace: &mut Workspace, axis: usize, part: f32) {
    let (boxes, line) = (boxes(workspace), |area: Rect| area.min.lerp(area.max, part)[axis]);
    let target = line(boxes.iter().map(|(_, area)| *area).reduce(Rect::union).unwrap_or_default());
    shift_all(
        workspace,
        "Align",
        axis,
        boxes.into_iter().map(|(subject, area)| (subject, target - line(area))).collect(),
    );
}

/// Makes the gaps equal, between the outermost two.
fn distribute(workspace: &mut Workspace, axis: usize) {
    let mut boxes = boxes(workspace);
    boxes.sort_by(|(_, one), (_, other)| one.center()[axis].total_cmp(&other.center()[axis]));
    let [(_, first), _, .., (_, last)] = boxes[..] else { return };
    let filled: f32 = boxes.iter().map(|(_, area)| area.size()[axis]).sum();
    let (gap, mut next) = ((last.max[axis] - first.min[axis] - filled) / (boxes.len() - 1) as f32, first.min[axis]);
    let way = |(subject, area): (Subject, Rect)| {
        let start = next;
        next += area.size()[axis] + gap;
        (subject, (start - area.min[axis]).round())
    };
    shift_all(workspace, "Distribute", axis, boxes.into_iter().map(way).collect());
}

fn stack(workspace: &mut Workspace, on_top: bool) {
    let subjects = workspace.placed_selection();
    workspace.edit(if on_top { "Bring to front" } else { "Send to back" }, |draft| draft.stack(&subjects, on_top));
}

fn toggle(workspace: &mut Workspace, set: fn(&mut Views) -> &mut BTreeSet<Subject>) {
    let (subjects, set) = (workspace.placed_selection(), set(&mut workspace.views));
    if subjects.iter().all(|subject| set.contains(subject)) {
        set.retain(|other| !subjects.contains(other))
    } else {
        set.extend(subjects)
    }
}
