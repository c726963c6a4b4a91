//! The tile tools.

use egui::{PointerButton, Shape};
use weft_engine::draw::Frame;
use weft_engine::prelude::*;
use weft_engine::view::paint_frame;

use super::ToolContext;
use crate::painting::{Brush, CellRect, HandLayer, PaintMode, Stamp, Stroke, flood, line};
use crate::theme::stage;
use crate::workspace::{Tool, UiError, UiResult, Workspace};

const GHOST_OPACITY: f32 = 0.7;

/// A drag of a tile tool, from the press to the release.
pub struct PaintDrag {
    mode: PaintMode,
    /// The layer at the press.
    start: Tilemap,
    /// The layers by rule over it at the press, if it gets values.
    start_over: Vec<HandLayer>,
    /// The selected cells, if the press was inside them.
    marquee: Option<CellRect>,
    from: IVec2,
    /// Where the pointer was when the layer was last changed.
    last: Option<IVec2>,
    seed: u64,
}

pub(super) fn run(
    viewport: &ToolContext<'_>,
    workspace: &mut Workspace,
    mode: PaintMode,
    drag: &mut Option<PaintDrag>,
) {
    // In the running game the tools paint in the file of the world that it is in.
    let scope = workspace.file_scope(&viewport.scope);
    if scope != workspace.scope() {
        if viewport.scope != scope && viewport.response.is_pointer_button_down_on() {
            workspace.shell_mut().show_info(format!("The game is in {scope}. Open that world to paint in it"));
        }
        return;
    }
    let (is_pressed, is_other_pressed, is_down) = viewport.response.ctx.input(|input| {
        let pointer = &input.pointer;
        (
            pointer.primary_pressed(),
            pointer.secondary_pressed(),
            pointer.primary_down() || pointer.button_down(PointerButton::Secondary),
        )
    });
    let is_here = viewport.response.is_pointer_button_down_on()
        || viewport.response.clicked()
        || viewport.response.secondary_clicked();
    let is_starting = (is_pressed || is_other_pressed) && is_here;
    if is_starting {
        workspace.select_brush_layer();
    }
    let model = workspace.model();
    // With no layer yet, the tools work on the one that the first stroke will make.
    let (subject, layer) = workspace.paint_target().unzip();
    let layer = layer.unwrap_or_else(|| model.first_tile_layer(workspace.tools().brush().tileset()));
    // Values are painted where their tiles show, which parallax or an offset may make another place than the source's.
    let shown = workspace.brush_layer().map(|(subject, _)| subject);
    let pose = shown.as_ref().map_or_else(Transform::default, |shown| {
        let pickable = viewport.pickables.get(&shown.id);
        pickable.map_or_else(|| model.specs(&scope).global_transform(&shown.id), |pickable| pickable.shown_pose())
    });
    let edge = shown.and_then(|shown| model.edge_of(&shown)).map(|(min, max)| CellRect { min, max });
    let view = LayerView { viewport, layer: &layer, pose, edge };
    workspace.follow_marquee_steps();
    if let Some(block) = workspace.tools().brush().selection {
        view.outline(block, stage::FIELD_HANDLE);
    }
    let Some(cell) = viewport.pointer().map(|point| view.cell_at(point)) else {
        *drag = None;
        return;
    };
    if is_starting {
        if let Err(error) = workspace.check_paintable() {
            return workspace.shell_mut().show_info(error.to_string());
        }
        let mode = if viewport.modifiers.alt {
            PaintMode::Picker
        } else if is_other_pressed {
            PaintMode::Eraser
        } else {
            mode
        };
        let origin = viewport.response.ctx.input(|input| input.pointer.press_origin());
        let from = origin.map_or(cell, |origin| view.cell_at(viewport.canvas.to_world(origin)));
        let marquee = workspace.tools().brush().selection.filter(|block| block.contains(from));
        let (start, start_over) = (layer.clone(), workspace.hand_layers());
        *drag = Some(PaintDrag { mode, start, start_over, marquee, from, last: None, seed: fastrand::u64(..) });
    }
    let Some(current) = drag else { return view.show_preview(workspace, mode, cell) };
    if current.last != Some(cell) {
        let changed = current.apply(&view, workspace, cell);
        if let Some((new, over)) = workspace.report(changed).flatten() {
            let verb = match current.mode {
                PaintMode::Eraser => "Erase",
                PaintMode::Marquee => "Move",
                _ => "Paint",
            };
            let label =
                &format!("{verb} {}", if workspace.tools().brush().paints_values() { "values" } else { "tiles" });
            match &subject {
                Some(subject) => {
                    let result = workspace.write_cells(label, subject, &new, &over);
                    if workspace.report(result).is_some() && current.mode == PaintMode::Marquee {
                        workspace.note_marquee_step(current.marquee);
                    }
                }
                None if new.cells.is_empty() => {}
                None => add_layer(workspace, label, &new),
            }
        }
        current.last = Some(cell);
    }
    let is_block = matches!(current.mode, PaintMode::Rectangle | PaintMode::Picker);
    view.outline(CellRect::between(if is_block { current.from } else { cell }, cell), stage::SELECTED);
    if !is_down {
        *drag = None;
        if mode == PaintMode::Picker {
            workspace.tools_mut().set(Tool::Paint(PaintMode::Brush));
        }
    }
}

/// Makes the layer of a first stroke, in the stroke's undo step.
fn add_layer(workspace: &mut Workspace, label: &str, layer: &Tilemap) {
    let scope = workspace.scope();
    let added = workspace.edit(label, |draft| {
        let subject = draft.create_tile_layer(&scope, None)?;
        draft.refresh();
        draft.set_tile_layer(&subject, layer)?;
        Ok(subject)
    });
    workspace.select(added);
}

impl PaintDrag {
    /// The layer and those over it after the pointer has reached `cell`, or `None` if they are unchanged.
    fn apply(
        &self,
        view: &LayerView<'_>,
        workspace: &mut Workspace,
        cell: IVec2,
    ) -> UiResult<Option<(Tilemap, Vec<HandLayer>)>> {
        let (model, target, now_over) = (workspace.model(), workspace.paint_target(), workspace.hand_layers());
        let brush = workspace.tools_mut().brush_mut();
        let dragged = CellRect::between(self.from, cell);
        let (mut layer, mut over) = match self.mode {
            PaintMode::Brush | PaintMode::Eraser | PaintMode::Fill => (view.layer.clone(), now_over.clone()),
            _ => (self.start.clone(), self.start_over.clone()),
        };
        let brush_cells = |from| line(from, cell).flat_map(|cell| brush.footprint(cell).cells()).collect::<Vec<_>>();
        let origin = if self.mode == PaintMode::Rectangle { dragged.min } else { brush.footprint(self.from).min };
        let stroke = Stroke { content: &model, brush, origin, seed: self.seed };
        let mut paint = |layer: &mut Tilemap, cells: &[IVec2]| {
            for (index, over) in over.iter_mut().enumerate().filter(|_| !brush.is_random) {
                for tiles in brush.stamp.by_hand_for(&now_over, index) {
                    let mut brush = Brush::default();
                    brush.set_stamp(tiles.clone());
                    Stroke { brush: &brush, ..stroke }.paint(&mut over.tilemap, cells)?;
                }
            }
            stroke.paint(layer, cells)
        };
        match (self.mode, self.marquee) {
            (PaintMode::Picker, _) => {
                let mut stamp = Stamp::from_layer(&layer, dragged.bounded()?, brush.paints_values());
                if let Some((subject, _)) = &target {
                    stamp.add_ruled_tiles(&model, subject, dragged);
                }
                brush.set_stamp(stamp);
            }
            (PaintMode::Marquee, None) => brush.selection = Some(dragged),
            (PaintMode::Marquee, Some(marquee)) => {
                for layer in over.iter_mut().map(|over| &mut over.tilemap).chain([&mut layer]) {
                    marquee.move_tiles(&mut layer.cells, Some(cell - self.from));
                }
                brush.selection = Some(CellRect::sized(marquee.min + cell - self.from, marquee.size()));
            }
            (PaintMode::Eraser, _) => {
                stroke.erase(&mut layer, &Vec::from_iter(line(self.last.unwrap_or(self.from), cell)))?
            }
            _ if brush.is_empty() && brush.paints_values() => return Err(UiError::NoValue.into()),
            _ if brush.is_empty() => return Err(UiError::EmptyBrush.into()),
            (PaintMode::Brush, _) => paint(&mut layer, &brush_cells(self.last.unwrap_or(self.from)))?,
            (PaintMode::Line, _) => paint(&mut layer, &brush_cells(self.from))?,
            (PaintMode::Rectangle, _) => paint(&mut layer, &Vec::from_iter(dragged.bounded()?.cells()))?,
            (PaintMode::Fill, _) if self.last.is_none() => {
                let cells = flood(&layer.cells, self.from, view.fill_limit(self.from))?;
                paint(&mut layer, &cells)?;
            }
            (PaintMode::Fill, _) => {}
        }
        Ok((layer != *view.layer || over != now_over).then_some((layer, over)))
    }
}

/// A layer as a viewport shows it.
struct LayerView<'a> {
    viewport: &'a ToolContext<'a>,
    layer: &'a Tilemap,
    pose: Transform,
    /// The cells inside the edge of a layer by rule.
    edge: Option<CellRect>,
}

impl LayerView<'_> {
    fn cell_at(&self, point: Vec2) -> IVec2 {
        self.layer.cell_at(self.pose.unapply(point))
    }

    /// A fill of empty cells stays within the layer's edge or else its tiles, if it starts there, and else within sight.
    fn fill_limit(&self, start: IVec2) -> CellRect {
        let used =
            self.layer.cells.bounds().map(|(min, max)| CellRect { min, max }).filter(|used| used.contains(start));
        let (min, max) = self.layer.cells_around(Rect::around(
            self.viewport.canvas.visible().corners().map(|corner| self.pose.unapply(corner)),
        ));
        self.edge.filter(|edge| edge.contains(start)).or(used).unwrap_or(CellRect { min, max })
    }

    fn outline(&self, block: CellRect, color: egui::Color32) {
        let points =
            if block.min == block.max { self.layer.cell_outline(block.min) } else { block.outline(self.layer).into() };
        let canvas = self.viewport.canvas;
        let points = points.into_iter().map(|point| canvas.to_screen(self.pose.apply(point))).collect();
        canvas.painter.add(Shape::closed_line(points, (1.5, color)));
    }

    /// Shows what a click would paint.
    fn show_preview(&self, workspace: &Workspace, mode: PaintMode, cell: IVec2) {
        let brush = workspace.tools().brush();
        let model = workspace.project().model();
        let canvas = self.viewport.canvas;
        let stamps = matches!(mode, PaintMode::Brush | PaintMode::Line) && !self.viewport.modifiers.alt;
        let block = if stamps { brush.footprint(cell) } else { CellRect::between(cell, cell) };
        let mut ghost = self.layer.clone();
        let stroke = Stroke { content: model, brush, origin: block.min, seed: 0 };
        ghost.cells = Cells::default();
        if stamps && stroke.paint(&mut ghost, &Vec::from_iter(block.cells())).is_ok() {
            let mosaic = ghost.tile_batch(model, canvas.visible().placed(self.pose.affine().inverse()), 0.0);
            let item =
                Item::new(self.pose.affine(), Color::WHITE.faded(GHOST_OPACITY), Primitive::TileBatch(mosaic.into()));
            paint_frame(&canvas.painter, canvas.rect, Frame::from_items([item], canvas.eye, canvas.size()));
        }
        self.outline(block, stage::SELECTED);
    }
}
