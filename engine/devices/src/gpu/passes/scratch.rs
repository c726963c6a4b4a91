//! The scratch textures of a frame, whose cells hold what an effect draws before it reaches the frame.

use glam::UVec2;

use super::context::PlanContext;
use crate::gpu::plan::DrawCall;
use crate::gpu::resources::Target;

/// A scratch texture is this much larger than the frame, so that an effect around all of it fits unreduced.
pub const SCRATCH_MARGIN_PX: u32 = 256;

/// One scratch texture, and the calls that wait to fill its cells.
#[derive(Default)]
pub struct ScratchSheet {
    target: Option<Target>,
    /// The corner of the next cell, and the bottom of its shelf.
    pen: UVec2,
    shelf_bottom: u32,
    /// Whether cells that are still in use have been drawn.
    has_content: bool,
    pub calls: Vec<DrawCall>,
}

impl ScratchSheet {
    pub fn target(&mut self, context: &mut PlanContext<'_>, frame: Target) -> Target {
        *self.target.get_or_insert_with(|| context.color_target(frame.size + SCRATCH_MARGIN_PX))
    }

    /// The corner of a new cell, on the present shelf or on one below it. `None` if the sheet is full.
    pub fn place(&mut self, size: UVec2) -> Option<UVec2> {
        let room = self.target?.size;
        if self.pen.x + size.x > room.x {
            self.pen = UVec2::new(0, self.shelf_bottom);
        }
        let corner = self.pen;
        self.pen.x += size.x;
        self.shelf_bottom = self.shelf_bottom.max(corner.y + size.y);
        (corner.y + size.y <= room.y).then_some(corner)
    }

    fn plan(&mut self, context: &mut PlanContext<'_>) {
        if let Some(target) = self.target.filter(|_| !self.calls.is_empty()) {
            let clear = (!std::mem::replace(&mut self.has_content, true)).then_some(wgpu::Color::TRANSPARENT);
            context.plan.add_pass(target, clear, std::mem::take(&mut self.calls));
        }
    }

    /// Gives all cells up. Call this only after a flush.
    pub fn reset(&mut self) {
        *self = Self { target: self.target, ..Self::default() };
    }
}

/// The calls of a frame that are not yet planned. Each sheet is read by those after it.
pub struct PendingCalls {
    pub frame: Target,
    /// Entities of several parts, each as one picture.
    pub pictures: ScratchSheet,
    pub silhouettes: ScratchSheet,
    /// The silhouettes, spread along their rows, each in the same cell.
    pub spreads: ScratchSheet,
    /// Those that draw into the frame.
    pub calls: Vec<DrawCall>,
}

impl PendingCalls {
    pub fn new(frame: Target) -> Self {
        let (pictures, silhouettes, spreads, calls) = Default::default();
        Self { frame, pictures, silhouettes, spreads, calls }
    }

    /// Plans all that is pending.
    pub fn flush(&mut self, context: &mut PlanContext<'_>) {
        for sheet in [&mut self.pictures, &mut self.silhouettes, &mut self.spreads] {
            sheet.plan(context);
        }
        context.plan.add_pass(self.frame, None, std::mem::take(&mut self.calls));
    }
}

/// The first of 1, a half, a quarter and so on that `fits`.
pub fn reduction(fits: impl Fn(f32) -> bool) -> Option<f32> {
    (0..24).map(|halvings| 1.0 / (1 << halvings) as f32).find(|scale| fits(*scale))
}
