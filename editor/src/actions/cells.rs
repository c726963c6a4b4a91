//! What the Edit menu does while a tile tool is current: it acts on the selected cells, never on their layer.

use weft_engine::prelude::{IVec2, Tilemap};

use super::selection::spawn_position;
use super::tiles::start_painting;
use crate::document::EditSubject;
use crate::flows::tiling;
use crate::painting::{CellRect, PaintMode, Stamp};
use crate::workspace::{UiError, UiResult, Workspace};

const PASTE: &str = "Paste tiles";

fn selected(workspace: &Workspace) -> UiResult<(EditSubject, Tilemap, CellRect)> {
    let selected = workspace.paint_target().zip(workspace.tools().brush().selection);
    let ((subject, layer), block) = selected.ok_or(UiError::NoCells)?;
    Ok((subject, layer, block))
}

fn selected_stamp(workspace: &Workspace) -> UiResult<(Stamp, CellRect)> {
    let (_, layer, block) = selected(workspace)?;
    Ok((workspace.stamp_of_cells(&layer, block), block))
}

fn clear(workspace: &mut Workspace, label: &str) -> UiResult {
    let (subject, mut layer, block) = selected(workspace)?;
    let mut over = workspace.hand_layers();
    for layer in over.iter_mut().map(|over| &mut over.tilemap).chain([&mut layer]) {
        block.move_tiles(&mut layer.cells, None);
    }
    workspace.check_paintable()?;
    workspace.write_cells(label, &subject, &layer, &over)
}

pub(super) fn delete(workspace: &mut Workspace) -> UiResult {
    clear(workspace, "Delete tiles")
}

pub(super) fn copy(workspace: &mut Workspace) -> UiResult {
    workspace.context().copy_text(selected_stamp(workspace)?.0.to_text()?);
    Ok(())
}

pub(super) fn cut(workspace: &mut Workspace) -> UiResult {
    copy(workspace).and_then(|()| clear(workspace, "Cut tiles"))
}

/// Puts a copy of the selected cells to their right.
pub(super) fn duplicate(workspace: &mut Workspace) -> UiResult {
    let (stamp, block) = selected_stamp(workspace)?;
    write_stamp(workspace, "Duplicate tiles", &stamp, IVec2::new(block.max.x + 1, block.min.y))
}

pub(super) fn select_all(workspace: &mut Workspace) -> UiResult {
    let (_, layer) = workspace.paint_target().ok_or(UiError::NoTileLayer)?;
    start_painting(workspace, PaintMode::Marquee);
    workspace.tools_mut().brush_mut().selection = layer.cells.bounds().map(|(min, max)| CellRect { min, max });
    Ok(())
}

/// Pastes under the pointer; or else at the selected cells, or in the middle of the viewport.
pub(super) fn paste(workspace: &mut Workspace, stamp: Stamp) -> UiResult {
    let marquee = selected(workspace).ok().map(|(.., block)| block).filter(|_| workspace.tools().is_painting());
    let stamp = &tiling::make_room_for(workspace, stamp, PASTE)?;
    if workspace.brush_layer().is_none() {
        let (scope, layer) = (workspace.scope(), stamp.empty_layer(&workspace.model()));
        let new = workspace.try_edit(PASTE, |draft| {
            let subject = draft.create_tile_layer(&scope, None)?;
            draft.refresh();
            draft.set_tile_layer(&subject, &layer).map(|()| subject)
        })?;
        workspace.select([new]);
    }
    start_painting(workspace, PaintMode::Marquee);
    let (subject, layer) = workspace.paint_target().ok_or(UiError::NoTileLayer)?;
    let pose = workspace.model().specs(&subject.scope).global_transform(&subject.id);
    let corner = match marquee {
        Some(block) if workspace.tools().pointer().is_none() => block.min,
        _ => layer.cell_at(pose.unapply(spawn_position(workspace).unwrap_or_default())) - (stamp.size - 1) / 2,
    };
    write_stamp(workspace, PASTE, stamp, corner)
}

/// Writes a stamp into the selected layer, and selects its cells.
fn write_stamp(workspace: &mut Workspace, label: &str, stamp: &Stamp, corner: IVec2) -> UiResult {
    let (subject, mut layer) = workspace.paint_target().ok_or(UiError::NoTileLayer)?;
    stamp.paste_into(&mut layer, corner)?;
    let before = workspace.hand_layers();
    let mut over = before.clone();
    for (index, over) in over.iter_mut().enumerate() {
        stamp.by_hand_for(&before, index).try_for_each(|tiles| tiles.paste_into(&mut over.tilemap, corner))?;
    }
    workspace.check_paintable()?;
    workspace.write_cells(label, &subject, &layer, &over)?;
    let marquee = workspace.tools_mut().brush_mut().selection.replace(CellRect::sized(corner, stamp.size));
    workspace.note_marquee_step(marquee);
    Ok(())
}
