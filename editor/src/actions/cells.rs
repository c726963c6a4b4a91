//! What the Edit menu does while a tile tool is in hand: it acts on the selected cells, and never on their layer.

use weft_engine::prelude::{IVec2, Tilemap};

use super::tiles::take_up;
use crate::document::{Edited, Subject};
use crate::painting::{Block, Mode, Stamp};
use crate::workspace::Workspace;

const PASTE: &str = "Paste tiles";

fn selected(workspace: &Workspace) -> Edited<(Subject, Tilemap, Block)> {
    let selected = workspace.tile_layer().zip(workspace.brush.block);
    let ((subject, layer), block) =
        selected.ok_or("Select cells first, with M; or press Esc to work on the whole layer")?;
    Ok((subject, layer, block))
}

fn write(workspace: &mut Workspace, label: &str, subject: &Subject, layer: &Tilemap) -> Edited {
    if workspace.views.is_locked_or_hidden(&subject.scope, &workspace.model().specs(&subject.scope), &subject.id) {
        return Err("This layer is locked or hidden".into());
    }
    workspace.try_edit(label, |draft| draft.set_tile_layer(subject, layer))
}

fn clear(workspace: &mut Workspace, label: &str) -> Edited {
    let (subject, mut layer, block) = selected(workspace)?;
    block.move_tiles(&mut layer.cells, None);
    write(workspace, label, &subject, &layer)
}

pub(super) fn delete(workspace: &mut Workspace) -> Edited {
    clear(workspace, "Delete tiles")
}

pub(super) fn copy(workspace: &mut Workspace) -> Edited {
    let (_, layer, block) = selected(workspace)?;
    workspace.context.copy_text(Stamp::lifted(&layer, block).to_text()?);
    Ok(())
}

pub(super) fn cut(workspace: &mut Workspace) -> Edited {
    copy(workspace).and_then(|()| clear(workspace, "Cut tiles"))
}

/// The copy lies to the right of the original.
pub(super) fn duplicate(workspace: &mut Workspace) -> Edited {
    let (_, layer, block) = selected(workspace)?;
    put_down(workspace, "Duplicate tiles", &Stamp::lifted(&layer, block), IVec2::new(block.max.x + 1, block.min.y))
}

pub(super) fn select_all(workspace: &mut Workspace) -> Edited {
    let (_, layer) = workspace.tile_layer().ok_or("Select a tile layer first")?;
    take_up(workspace, Mode::Marquee);
    workspace.brush.block = layer.cells.bounds().map(|(min, max)| Block { min, max });
    Ok(())
}

/// Under the pointer; or else at the selected cells, or in the middle of the viewport.
pub(super) fn paste(workspace: &mut Workspace, stamp: &Stamp) -> Edited {
    let held = selected(workspace).ok().map(|(.., block)| block);
    if workspace.tile_layer().is_none() && workspace.model().tile_layers(&workspace.scope()).is_empty() {
        let (scope, tileset) = (workspace.scope(), stamp.tiles.first().map(|(_, path, _)| path));
        let new = workspace.try_edit(PASTE, |draft| draft.create_tile_layer(&scope, tileset))?;
        workspace.select([new]);
    }
    take_up(workspace, Mode::Marquee);
    let (subject, layer) = workspace.tile_layer().ok_or("Select a tile layer first")?;
    let pose = workspace.model().specs(&subject.scope).global(&subject.id);
    let corner = match held.filter(|_| workspace.pointer.is_none()) {
        Some(block) => block.min,
        None => layer.cell_at(pose.unapply(super::edit::landing_place(workspace))) - (stamp.size - 1) / 2,
    };
    put_down(workspace, PASTE, stamp, corner)
}

/// The new cells are selected.
fn put_down(workspace: &mut Workspace, label: &str, stamp: &Stamp, corner: IVec2) -> Edited {
    let (subject, mut layer) = workspace.tile_layer().ok_or("Select a tile layer first")?;
    stamp.put_down(&mut layer, corner)?;
    write(workspace, label, &subject, &layer)?;
    workspace.brush.block = Some(Block::sized(corner, stamp.size));
    Ok(())
}
