//! The Arrange menu: lining entities up by what is drawn of them, stacking, hiding and locking.

use std::collections::BTreeSet;

use egui::Key;
use lucide_icons::Icon;
use weft_engine::prelude::{Rect, Vec2};

use super::selection::{has_active_selection, unlocked_selection};
use super::{Action, CTRL, PLAIN};
use crate::document::EditSubject;
use crate::stage::EditStage;
use crate::workspace::{Views, Workspace};

const X: usize = 0;
const Y: usize = 1;

pub(super) const MENU: &[&[Action]] = &[
    &[
        Action::new("Align left", Icon::AlignStartVertical, |workspace| align(workspace, X, 0.0))
            .when(has_at_least::<2>),
        Action::new("Align centres", Icon::AlignCenterVertical, |workspace| align(workspace, X, 0.5))
            .when(has_at_least::<2>),
        Action::new("Align right", Icon::AlignEndVertical, |workspace| align(workspace, X, 1.0))
            .when(has_at_least::<2>),
        Action::new("Align tops", Icon::AlignStartHorizontal, |workspace| align(workspace, Y, 0.0))
            .when(has_at_least::<2>),
        Action::new("Align middles", Icon::AlignCenterHorizontal, |workspace| align(workspace, Y, 0.5))
            .when(has_at_least::<2>),
        Action::new("Align bottoms", Icon::AlignEndHorizontal, |workspace| align(workspace, Y, 1.0))
            .when(has_at_least::<2>),
    ],
    &[
        Action::new("Distribute across", Icon::AlignHorizontalSpaceBetween, |workspace| distribute(workspace, X))
            .when(has_at_least::<3>),
        Action::new("Distribute down", Icon::AlignVerticalSpaceBetween, |workspace| distribute(workspace, Y))
            .when(has_at_least::<3>),
    ],
    &[
        Action::new("Bring to front", Icon::BringToFront, |workspace| stack(workspace, true))
            .keys(&[(CTRL, Key::CloseBracket)])
            .when(has_active_selection),
        Action::new("Send to back", Icon::SendToBack, |workspace| stack(workspace, false))
            .keys(&[(CTRL, Key::OpenBracket)])
            .when(has_active_selection),
    ],
    &[
        Action::new("Hide or show", Icon::EyeOff, |workspace| toggle(workspace, |views| &mut views.hidden))
            .keys(&[(PLAIN, Key::H)])
            .when(has_active_selection),
        Action::new("Lock or unlock", Icon::Lock, |workspace| toggle(workspace, |views| &mut views.locked))
            .keys(&[(PLAIN, Key::L)])
            .when(has_active_selection),
    ],
];

fn has_at_least<const COUNT: usize>(workspace: &Workspace) -> bool {
    workspace.active_selection().len() >= COUNT
}

/// The selected entities that can be moved, each with its bounding box.
fn movable_bounds(workspace: &mut Workspace) -> Vec<(EditSubject, Rect)> {
    let model = workspace.model();
    let scope = workspace.scope();
    let (placed, subjects): (Vec<_>, Vec<_>) =
        unlocked_selection(workspace).into_iter().partition(|subject| model.placing_layout(subject).is_some());
    if let Some(first) = placed.first() {
        let text = format!("A layout places {}, so set the layout's align and justify", model.label(first));
        workspace.shell_mut().show_info(text);
    }
    let pickables = EditStage::new(&model, &scope).all_pickables(workspace.views());
    let with_box = |subject: &EditSubject| Some((subject.clone(), pickables.get(&subject.id)?.area()));
    model.specs(&scope).topmost(&subjects).into_iter().filter_map(with_box).collect()
}

fn move_each(workspace: &mut Workspace, label: &str, axis: usize, offsets: Vec<(EditSubject, f32)>) {
    let subjects: Vec<_> = offsets.iter().map(|(subject, _)| subject.clone()).collect();
    workspace.edit(&format!("{}: {}", workspace.label_of(&subjects), label.to_lowercase()), |draft| {
        draft.shift_entities(offsets.into_iter().map(|(subject, offset)| (subject, Vec2::AXES[axis] * offset)))
    });
}

/// `fraction` says which line of each box is aligned: 0 is its start and 1 its end.
fn align(workspace: &mut Workspace, axis: usize, fraction: f32) {
    let bounds = movable_bounds(workspace);
    let line = |area: Rect| area.min.lerp(area.max, fraction)[axis];
    let target = line(bounds.iter().map(|(_, area)| *area).reduce(Rect::union).unwrap_or_default());
    move_each(
        workspace,
        "Align",
        axis,
        bounds.into_iter().map(|(subject, area)| (subject, target - line(area))).collect(),
    );
}

/// Makes the gaps between the boxes equal. The outermost two stay.
fn distribute(workspace: &mut Workspace, axis: usize) {
    let mut bounds = movable_bounds(workspace);
    bounds.sort_by(|(_, one), (_, other)| one.center()[axis].total_cmp(&other.center()[axis]));
    let [(_, first), _, .., (_, last)] = bounds[..] else { return };
    let filled: f32 = bounds.iter().map(|(_, area)| area.size()[axis]).sum();
    let gap = (last.max[axis] - first.min[axis] - filled) / (bounds.len() - 1) as f32;
    let mut next = first.min[axis];
    let offset = |(subject, area): (EditSubject, Rect)| {
        let start = next;
        next += area.size()[axis] + gap;
        (subject, (start - area.min[axis]).round())
    };
    move_each(workspace, "Distribute", axis, bounds.into_iter().map(offset).collect());
}

fn stack(workspace: &mut Workspace, on_top: bool) {
    let subjects = workspace.active_selection();
    workspace.edit(
        &format!(
            "{} {} to the {}",
            if on_top { "Bring" } else { "Send" },
            workspace.label_of(&subjects),
            if on_top { "front" } else { "back" }
        ),
        |draft| draft.restack(&subjects, on_top),
    );
}

fn toggle(workspace: &mut Workspace, set: fn(&mut Views) -> &mut BTreeSet<EditSubject>) {
    let subjects = workspace.active_selection();
    let set = set(workspace.views_mut());
    if subjects.iter().all(|subject| set.contains(subject)) {
        set.retain(|other| !subjects.contains(other))
    } else {
        set.extend(subjects)
    }
}
