//! The tile tools.

use egui::{PointerButton, Shape};
use weft_engine::draw::Frame;
use weft_engine::prelude::*;
use weft_engine::view::paint_frame;

use super::ToolContext;
use crate::painting::{CellRect, PaintMode, Stamp, Stroke, flood, line};
use crate::theme::stage;
use crate::workspace::{Tool, UiError, UiResult, Workspace};

const GHOST_OPACITY: f32 = 0.7;

/// A drag of a tile tool, from the press to the release.
pub struct PaintDrag {
    mode: PaintMode,
    /// The layer at the press.
    start: Tilemap,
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
    if viewport.scope != workspace.scope() {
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
    let (subject, layer) = workspace.brush_layer().unzip();
    let layer = layer.unwrap_or_else(|| model.first_tile_layer(workspace.tools().brush().tileset()));
    let specs = model.specs(&viewport.scope);
    let pose = subject.as_ref().map_or_else(Transform::default, |subject| {
        let pickable = viewport.pickables.get(&subject.id);
        pickable.map_or_else(|| specs.global_transform(&subject.id), |pickable| pickable.shown_pose())
    });
    let view = LayerView { viewport, layer: &layer, pose };
    if let Some(block) = workspace.tools().brush().selection {
        view.outline(block, stage::FIELD_HANDLE);
    }
    let Some(cell) = viewport.pointer().map(|point| view.cell_at(point)) else {
        *drag = None;
        return;
    };
    if is_starting {
        if subject.as_ref().is_some_and(|layer| workspace.views().is_locked_or_hidden(&layer.scope, &specs, &layer.id))
        {
            return workspace.shell_mut().show_info(UiError::LayerLocked.to_string());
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
        *drag = Some(PaintDrag { mode, start: layer.clone(), marquee, from, last: None, seed: fastrand::u64(..) });
    }
    let Some(current) = drag else { return view.show_preview(workspace, mode, cell) };
    if current.last != Some(cell) {
        let changed = current.apply(&view, workspace, cell);
        if let Some(new) = workspace.report(changed).flatten() {
            let label = match current.mode {
                PaintMode::Eraser => "Erase tiles",
                PaintMode::Marquee => "Move tiles",
                _ => "Paint tiles",
            };
            match &subject {
                Some(subject) => {
                    workspace.edit(label, |draft| draft.set_tile_layer(subject, &new));
                    workspace.retitle_step(label, format!("{label} on {}", workspace.model().label(subject)));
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
    /// The layer after the pointer has reached `cell`, or `None` if the layer is unchanged.
    fn apply(&self, view: &LayerView<'_>, workspace: &mut Workspace, cell: IVec2) -> UiResult<Option<Tilemap>> {
        let model = workspace.model();
        let brush = workspace.tools_mut().brush_mut();
        let dragged = CellRect::between(self.from, cell);
        let mut layer = if matches!(self.mode, PaintMode::Brush | PaintMode::Eraser | PaintMode::Fill) {
            view.layer
        } else {
            &self.start
        }
        .clone();
        let brush_cells = |from| line(from, cell).flat_map(|cell| brush.footprint(cell).cells()).collect::<Vec<_>>();
        let origin = if self.mode == PaintMode::Rectangle { dragged.min } else { brush.footprint(self.from).min };
        let stroke = Stroke { content: &model, brush, origin, seed: self.seed };
        match (self.mode, self.marquee) {
            (PaintMode::Picker, _) => brush.set_stamp(Stamp::from_layer(&layer, dragged.bounded()?)),
            (PaintMode::Marquee, None) => brush.selection = Some(dragged),
            (PaintMode::Marquee, Some(marquee)) => {
                marquee.move_tiles(&mut layer.cells, Some(cell - self.from));
                brush.selection = Some(CellRect::sized(marquee.min + cell - self.from, marquee.size()));
            }
            (PaintMode::Eraser, _) => {
                stroke.erase(&mut layer, &Vec::from_iter(line(self.last.unwrap_or(self.from), cell)))?
            }
            _ if brush.is_empty() => return Err(UiError::EmptyBrush.into()),
            (PaintMode::Brush, _) => stroke.paint(&mut layer, &brush_cells(self.last.unwrap_or(self.from)))?,
            (PaintMode::Line, _) => stroke.paint(&mut layer, &brush_cells(self.from))?,
            (PaintMode::Rectangle, _) => stroke.paint(&mut layer, &Vec::from_iter(dragged.bounded()?.cells()))?,
            (PaintMode::Fill, _) if self.last.is_none() => {
                let cells = flood(&layer.cells, self.from, view.fill_limit(self.from))?;
                stroke.paint(&mut layer, &cells)?;
            }
            (PaintMode::Fill, _) => {}
        }
        Ok((layer != *view.layer).then_some(layer))
    }
}

/// A layer as a viewport shows it.
struct LayerView<'a> {
    viewport: &'a ToolContext<'a>,
    layer: &'a Tilemap,
    pose: Transform,
}

impl LayerView<'_> {
    fn cell_at(&self, point: Vec2) -> IVec2 {
        self.layer.cell_at(self.pose.unapply(point))
    }

    /// A fill of empty cells stays within the layer's tiles if it starts among them, and else within sight.
    fn fill_limit(&self, start: IVec2) -> CellRect {
        let used =
            self.layer.cells.bounds().map(|(min, max)| CellRect { min, max }).filter(|used| used.contains(start));
        let (min, max) = self.layer.cells_around(Rect::around(
            self.viewport.canvas.visible().corners().map(|corner| self.pose.unapply(corner)),
        ));
        used.unwrap_or(CellRect { min, max })
    }

    fn outline(&self, CellRect { min, max }: CellRect, color: egui::Color32) {
        let corners = [min, IVec2::new(max.x, min.y), max, IVec2::new(min.x, max.y)];
        let points = match self.layer.orientation {
            _ if min == max => self.layer.cell_outline(min),
            Orientation::Isometric => {
                corners.into_iter().enumerate().map(|(side, cell)| self.layer.cell_outline(cell)[side]).collect()
            }
            _ => self.layer.cell_box(min).union(self.layer.cell_box(max)).corners().into(),
        };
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
