//! The tile tools.

use egui::{PointerButton, Shape};
use weft_engine::prelude::*;
use weft_engine::tooling::{Frame, paint_frame};

use super::Scene;
use crate::document::Edited;
use crate::painting::{Block, Mode, Stamp, Stroke, flood, line};
use crate::theme::stage;
use crate::workspace::{Tool, Workspace};

const GHOST_OPACITY: f32 = 0.7;

/// From a press to its release.
pub struct Dab {
    mode: Mode,
    /// The layer and the marquee as the press found them.
    start: Tilemap,
    held: Option<Block>,
    from: IVec2,
    /// Where the pointer was when the layer was last changed.
    last: Option<IVec2>,
    seed: u64,
}

pub(super) fn run(scene: &Scene<'_>, workspace: &mut Workspace, mode: Mode, dab: &mut Option<Dab>) {
    let Some((subject, layer)) = workspace.tile_layer().filter(|(subject, _)| subject.scope == scene.scope) else {
        return;
    };
    let specs = workspace.model().specs(&scene.scope);
    let pose = scene.figures.get(&subject.id).map_or_else(|| specs.global(&subject.id), |figure| figure.shown_pose());
    let on = OnLayer { scene, layer: &layer, pose };
    workspace.brush.block.into_iter().for_each(|block| on.outline(block, stage::FIELD_HANDLE));
    let Some(cell) = scene.pointer().map(|point| on.cell_at(point)) else { return *dab = None };
    let (is_pressed, is_other_pressed, is_down) = scene.response.ctx.input(|input| {
        let pointer = &input.pointer;
        (
            pointer.primary_pressed(),
            pointer.secondary_pressed(),
            pointer.primary_down() || pointer.button_down(PointerButton::Secondary),
        )
    });
    let is_here =
        scene.response.is_pointer_button_down_on() || scene.response.clicked() || scene.response.secondary_clicked();
    if (is_pressed || is_other_pressed) && is_here {
        if workspace.views.is_locked_or_hidden(&scene.scope, &specs, &subject.id) {
            return workspace.tell("This layer is locked or hidden");
        }
        let mode = if scene.modifiers.alt {
            Mode::Picker
        } else if is_other_pressed {
            Mode::Eraser
        } else {
            mode
        };
        let origin = scene.response.ctx.input(|input| input.pointer.press_origin());
        let from = origin.map_or(cell, |origin| on.cell_at(scene.canvas.to_world(origin)));
        let held = workspace.brush.block.filter(|block| block.contains(from));
        *dab = Some(Dab { mode, start: layer.clone(), held, from, last: None, seed: fastrand::u64(..) });
    }
    let Some(current) = dab else { return on.show_next(workspace, mode, cell) };
    if current.last != Some(cell) {
        let changed = current.changed(&on, workspace, cell);
        if let Some(new) = workspace.report(changed).flatten() {
            let label = match current.mode {
                Mode::Eraser => "Erase tiles",
                Mode::Marquee => "Move tiles",
                _ => "Paint tiles",
            };
            workspace.edit(label, |draft| draft.set_tile_layer(&subject, &new));
        }
        current.last = Some(cell);
    }
    let is_block = matches!(current.mode, Mode::Rectangle | Mode::Picker);
    on.outline(Block::between(if is_block { current.from } else { cell }, cell), stage::SELECTED);
    if dab.take_if(|_| !is_down).is_some() && mode == Mode::Picker {
        workspace.tool = Tool::Paint(Mode::Brush);
    }
}

impl Dab {
    /// The layer once the pointer has come to `cell`, unless the tool leaves it alone.
    fn changed(&self, on: &OnLayer<'_>, workspace: &mut Workspace, cell: IVec2) -> Edited<Option<Tilemap>> {
        let (model, brush, dragged) = (workspace.model(), &mut workspace.brush, Block::between(self.from, cell));
        let mut layer =
            if matches!(self.mode, Mode::Brush | Mode::Eraser | Mode::Fill) { on.layer } else { &self.start }.clone();
        let dabs = |from| line(from, cell).flat_map(|cell| brush.footprint(cell).cells()).collect::<Vec<_>>();
        let origin = if self.mode == Mode::Rectangle { dragged.min } else { brush.footprint(self.from).min };
        let stroke = Stroke { content: &model, brush, origin, seed: self.seed };
        match (self.mode, self.held) {
            (Mode::Picker, _) => brush.hold(Stamp::lifted(&layer, dragged.bounded()?)),
            (Mode::Marquee, None) => brush.block = Some(dragged),
            (Mode::Marquee, Some(held)) => {
                held.move_tiles(&mut layer.cells, Some(cell - self.from));
                brush.block = Some(Block::sized(held.min + cell - self.from, held.size()));
            }
            (Mode::Eraser, _) => {
                stroke.erase(&mut layer, &Vec::from_iter(line(self.last.unwrap_or(self.from), cell)))?
            }
            _ if brush.is_empty() => return Err("Choose a tile or a terrain in the Tiles panel first".into()),
            (Mode::Brush, _) => stroke.paint(&mut layer, &dabs(self.last.unwrap_or(self.from)))?,
            (Mode::Line, _) => stroke.paint(&mut layer, &dabs(self.from))?,
            (Mode::Rectangle, _) => stroke.paint(&mut layer, &Vec::from_iter(dragged.bounded()?.cells()))?,
            (Mode::Fill, _) if self.last.is_none() => {
                let cells = flood(&layer.cells, self.from, on.fill_limit(self.from))?;
                stroke.paint(&mut layer, &cells)?;
            }
            (Mode::Fill, _) => {}
        }
        Ok(Some(layer).filter(|layer| layer != on.layer))
    }
}

/// A layer as a viewport shows it.
struct OnLayer<'a> {
    scene: &'a Scene<'a>,
    layer: &'a Tilemap,
    pose: Transform,
}

impl OnLayer<'_> {
    fn cell_at(&self, point: Vec2) -> IVec2 {
        self.layer.cell_at(self.pose.unapply(point))
    }

    /// A fill of empty cells stays within the layer's tiles if it starts among them, and else within sight.
    fn fill_limit(&self, start: IVec2) -> Block {
        let used = self.layer.cells.bounds().map(|(min, max)| Block { min, max }).filter(|used| used.contains(start));
        let (min, max) = self
            .layer
            .cells_around(Rect::around(self.scene.canvas.visible().corners().map(|corner| self.pose.unapply(corner))));
        used.unwrap_or(Block { min, max })
    }

    fn outline(&self, Block { min, max }: Block, color: egui::Color32) {
        let corners = [min, IVec2::new(max.x, min.y), max, IVec2::new(min.x, max.y)];
        let points = match self.layer.orientation {
            _ if min == max => self.layer.cell_outline(min),
            Orientation::Isometric => {
                corners.into_iter().enumerate().map(|(side, cell)| self.layer.cell_outline(cell)[side]).collect()
            }
            _ => self.layer.cell_box(min).union(self.layer.cell_box(max)).corners().into(),
        };
        let canvas = self.scene.canvas;
        let points = points.into_iter().map(|point| canvas.to_screen(self.pose.apply(point))).collect();
        canvas.painter.add(Shape::closed_line(points, (1.5, color)));
    }

    /// Shows what a click would paint.
    fn show_next(&self, workspace: &Workspace, mode: Mode, cell: IVec2) {
        let (brush, model, canvas) = (&workspace.brush, workspace.project.model(), self.scene.canvas);
        let stamps = matches!(mode, Mode::Brush | Mode::Line) && !self.scene.modifiers.alt;
        let block = if stamps { brush.footprint(cell) } else { Block::between(cell, cell) };
        let (mut ghost, stroke) = (self.layer.clone(), Stroke { content: model, brush, origin: block.min, seed: 0 });
        ghost.cells = Cells::default();
        if stamps && stroke.paint(&mut ghost, &Vec::from_iter(block.cells())).is_ok() {
            let mosaic = ghost.mosaic(model, canvas.visible().placed(self.pose.affine().inverse()), 0.0);
            let item =
                Item::new(self.pose.affine(), Color::WHITE.faded(GHOST_OPACITY), Primitive::Mosaic(mosaic.into()));
            paint_frame(&canvas.painter, canvas.rect, Frame::of_items([item], canvas.eye, canvas.size()));
        }
        self.outline(block, stage::SELECTED);
    }
}
