//! A widget that the theme draws is a row: a label, a detail and a control. Layout, input and drawing share its measures.

use glam::Vec2;
use weft_data::draw::{Rect, RichText, TextBlock};
use weft_data::ecs::World;
use weft_data::schema::{Entity, Name};

use super::button::Button;
use super::choice::Choice;
use super::rebind::Rebind;
use super::slider::Slider;
use super::text_field::TextField;
use super::toggle::Toggle;
use crate::text::TextScope;
use crate::ui::theme::{Styling, TextRole};

/// What a button has beside its label.
#[derive(Clone, Copy)]
pub(crate) enum Control<'a> {
    Slider(&'a Slider),
    Toggle(&'a Toggle),
    Choice(&'a Choice),
    TextField(&'a TextField),
}

impl<'a> Control<'a> {
    pub fn of(world: &'a World, entity: Entity) -> Option<Self> {
        (world.get(entity).map(Self::Slider))
            .or_else(|| world.get(entity).map(Self::Toggle))
            .or_else(|| world.get(entity).map(Self::Choice))
            .or_else(|| world.get(entity).map(Self::TextField))
    }
}

pub(crate) struct WidgetRow<'a> {
    pub styling: Styling<'a>,
    pub label: Option<TextBlock>,
    pub detail: Option<TextBlock>,
    pub control: Option<Control<'a>>,
    control_width: f32,
    is_right_to_left: bool,
}

/// The parts of a row, in the widget's frame.
pub(crate) struct RowParts {
    pub label: Rect,
    pub detail: Rect,
    pub control: Rect,
}

impl<'a> WidgetRow<'a> {
    /// Whether the entity has a row. A bare button only has an area, and leaves its looks to its sprite and its rules.
    pub fn is_at(world: &World, entity: Entity) -> bool {
        let has_parts = |button: &Button| {
            !button.label.is_empty()
                || !button.detail.is_empty()
                || Control::of(world, entity).is_some()
                || world.has::<Rebind>(entity)
        };
        world.get::<Button>(entity).is_some_and(has_parts)
    }

    pub fn of(scope: &TextScope<'a>, entity: Entity) -> Option<Self> {
        let world = scope.fields.world;
        let button = world.get::<Button>(entity).filter(|_| Self::is_at(world, entity))?;
        let styling = Styling::of(&scope.fields, entity);
        let block = |text: RichText| styling.block(scope, text, TextRole::Body);
        let filled = |template: &Name| (!template.is_empty()).then(|| block(scope.fill(entity, template)));
        let (control, em) = (Control::of(world, entity), styling.em());
        let control_width = match control {
            None => 0.0,
            Some(Control::Toggle(_)) => 2.0 * em,
            Some(Control::Slider(_)) => 8.0 * em,
            Some(Control::TextField(_)) => 10.0 * em,
            Some(Control::Choice(choice)) => {
                let widths =
                    choice.offered(scope, entity).options.into_iter().map(|(_, label)| block(label).extent().x);
                widths.fold(5.0 * em, f32::max) + 3.0 * em
            }
        };
        let rebind = world.get::<Rebind>(entity);
        let plain = |text: String| block(RichText::plain(&text));
        let label = filled(&button.label).or_else(|| rebind?.label(scope, entity).map(plain));
        let detail = rebind.map(|rebind| plain(rebind.detail(scope, entity))).or_else(|| filled(&button.detail));
        Some(Self { styling, label, detail, control, control_width, is_right_to_left: scope.is_right_to_left() })
    }

    fn detail_size(&self) -> Vec2 {
        self.detail.as_ref().map_or(Vec2::ZERO, TextBlock::extent)
    }

    /// The room between the detail and the control.
    fn inner_gap(&self) -> f32 {
        if self.detail.is_some() && self.control.is_some() { self.styling.em() * 0.75 } else { 0.0 }
    }

    /// The room that all but the label needs.
    pub fn beside_label(&self) -> Vec2 {
        let width = self.detail_size().x + self.inner_gap() + self.control_width;
        let gap = if self.label.is_some() && width > 0.0 { self.styling.em() } else { 0.0 };
        Vec2::new(width + gap, self.detail_size().y.max(self.styling.em() * TextBlock::LINE_HEIGHT))
    }

    /// `size` is the widget's, with its padding.
    pub fn parts(&self, size: Vec2) -> RowParts {
        let inner = (size - 2.0 * self.styling.theme.padding).max(Vec2::ZERO);
        let (start, end) = (-inner.x / 2.0, inner.x / 2.0);
        let beside = self.beside_label();
        let is_stacked = self.label.as_ref().is_some_and(|label| is_stacked(label, beside.x, inner.x));
        let is_elastic = !matches!(self.control, None | Some(Control::Toggle(_)));
        let is_alone = self.label.is_none() && self.detail.is_none();
        let least_start = start + self.detail_size().x + self.inner_gap();
        let control_start = if is_alone || is_stacked && is_elastic { start } else { end - self.control_width };
        let control_start = control_start.max(least_start).min(end);
        let detail_end = control_start - self.inner_gap();
        let (label_end, label_height) =
            if is_stacked { (end, (inner.y - beside.y).max(0.0)) } else { ((end - beside.x).max(start), inner.y) };
        let (label_y, rest_y) = if is_stacked { (-beside.y / 2.0, label_height / 2.0) } else { (0.0, 0.0) };
        let span = |from: f32, to: f32, y: f32, height: f32| {
            let (left, right) = if self.is_right_to_left { (-to, -from) } else { (from, to) };
            Rect { min: Vec2::new(left, y - height / 2.0), max: Vec2::new(right, y + height / 2.0) }
        };
        RowParts {
            label: span(start, label_end, label_y, label_height),
            detail: span(detail_end - self.detail_size().x, detail_end, rest_y, beside.y),
            control: span(control_start, end, rest_y, self.styling.em() * TextBlock::LINE_HEIGHT),
        }
    }

    /// The ends of a slider's track, between which the middle of its knob moves.
    pub fn track(&self, control: Rect) -> (f32, f32) {
        let inset = (self.styling.em() / 2.0).min(control.size().x / 2.0);
        (control.min.x + inset, control.max.x - inset)
    }
}

/// Whether a row of this inner `width` is too narrow for its label and the rest side by side. The rest then goes below.
pub(crate) fn is_stacked(label: &TextBlock, beside: f32, width: f32) -> bool {
    const LEAST_LABEL_EMS: f32 = 5.0;
    let least = label.extent().x.min(label.min_width().max(LEAST_LABEL_EMS * label.size));
    beside > 0.0 && width - beside < least - 1.0
}

impl TextField {
    /// Where the line's left edge is, in a box that it may be longer than. The caret stays in sight.
    pub(crate) fn line_start(&self, line: &TextBlock, area: Rect, is_right_to_left: bool) -> f32 {
        let inset = line.size / 4.0;
        let (left, right, width) = (area.min.x + inset, area.max.x - inset, line.extent().x);
        let start = if is_right_to_left { right - width } else { left };
        if !self.editing {
            return start;
        }
        let caret = start + line.caret_x(self.shown_line().caret);
        start + (left - caret).max(0.0) - (caret - right).max(0.0)
    }
}
