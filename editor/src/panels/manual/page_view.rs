//! Draws a page. Once a block's height is known, the block is laid out only while it is in sight.

use std::collections::BTreeMap;

use egui::{Align, FontId, Label, Layout, Margin, Rect, RichText, ScrollArea, TextureHandle, Ui, vec2};

use super::book::{ManualPage, picture_bytes};
use super::markdown::{PageBlock, StyledText};
use crate::theme::{self, palette};

/// Longer lines are hard to read.
const MAX_WIDTH: f32 = 860.0;
const MARGIN: f32 = 18.0;
const LINE_HEIGHT: f32 = 19.0;
const INDENT: f32 = 22.0;

/// How the shown page is laid out and scrolled.
#[derive(Default)]
pub struct PageView {
    /// The height of each block at `width`. Empty until the page has been measured.
    heights: Vec<f32>,
    width: f32,
    /// The block at the top of the view.
    top: usize,
    /// The view is still to be scrolled to `top`.
    is_scrolling: bool,
    /// The block that a search has led to.
    marked: Option<usize>,
    /// By path, and by the graphics device that holds them.
    pictures: BTreeMap<(String, u32), Option<TextureHandle>>,
}

impl PageView {
    /// Scrolls to a block of the page that is shown next.
    pub fn go_to(&mut self, block: usize, is_marked: bool) {
        self.heights.clear();
        self.top = block;
        self.marked = is_marked.then_some(block);
    }

    /// The block at the top of the view.
    pub fn top(&self) -> usize {
        self.top
    }

    /// Draws the page, and returns the link that was clicked.
    pub fn show(&mut self, ui: &mut Ui, page: &ManualPage) -> Option<String> {
        let width = (ui.available_width() - 2.0 * MARGIN).clamp(120.0, MAX_WIDTH);
        let is_measuring = self.heights.is_empty() || width != self.width;
        let mut area = ScrollArea::vertical().id_salt("page").auto_shrink(false);
        if is_measuring {
            self.heights = vec![0.0; page.blocks.len()];
            self.width = width;
            self.is_scrolling = true;
            ui.ctx().request_discard("the manual has measured a page");
            ui.ctx().request_repaint();
        } else if std::mem::take(&mut self.is_scrolling) {
            area = area.vertical_scroll_offset(self.heights[..self.top].iter().sum());
        }
        let mut clicked = None;
        area.show_viewport(ui, |ui, view| {
            ui.spacing_mut().item_spacing = egui::Vec2::ZERO;
            ui.spacing_mut().interact_size.y = LINE_HEIGHT;
            let corner = ui.cursor().min + vec2(((ui.available_width() - width) / 2.0).max(0.0), 0.0);
            let mut y = 0.0;
            for (index, block) in page.blocks.iter().enumerate() {
                if !is_measuring && y <= view.top() + 1.0 {
                    self.top = index;
                }
                if is_measuring || y < view.bottom() && y + self.heights[index] > view.top() {
                    let rect = Rect::from_min_size(corner + vec2(0.0, y), vec2(width, self.heights[index]));
                    if self.marked == Some(index) {
                        ui.painter().rect_filled(rect.expand2(vec2(6.0, 0.0)), theme::RADIUS, palette(ui).code.found);
                    }
                    let mut inner = ui.new_child(egui::UiBuilder::new().id_salt(index).max_rect(rect));
                    self.block(&mut inner, block, &mut clicked);
                    self.heights[index] = inner.min_rect().height().ceil();
                }
                y += self.heights[index];
            }
            // The last heading can reach the top too.
            ui.allocate_space(vec2(1.0, y + (view.height() - 3.0 * LINE_HEIGHT).max(MARGIN)));
        });
        clicked
    }

    fn block(&mut self, ui: &mut Ui, block: &PageBlock, clicked: &mut Option<String>) {
        let colors = palette(ui);
        let spaced = |top, bottom| egui::Frame::NONE.inner_margin(Margin { left: 0, right: 0, top, bottom });
        match block {
            PageBlock::Heading { level, text, .. } => {
                let size = [24.0, 18.0, 15.0][(*level).min(3) - 1];
                let text = RichText::new(text).font(FontId::proportional(size)).color(colors.strong);
                spaced(14, 4).show(ui, |ui| ui.add(Label::new(text).wrap()));
            }
            PageBlock::Paragraph { depth, marker, runs } => {
                let left = INDENT * *depth as f32;
                let corner = ui.cursor().min + vec2(left - 7.0, 4.0);
                ui.painter().text(corner, egui::Align2::RIGHT_TOP, marker, theme::body(), colors.weak);
                let margin = Margin { left: left as i8, right: 0, top: 3, bottom: if *depth == 0 { 6 } else { 2 } };
                egui::Frame::NONE.inner_margin(margin).show(ui, |ui| flow(ui, runs, false, clicked));
            }
            PageBlock::Code(text) => {
                let frame = egui::Frame::NONE.fill(colors.band).corner_radius(theme::RADIUS).inner_margin(10);
                frame.outer_margin(Margin::symmetric(0, 5)).show(ui, |ui| {
                    ScrollArea::horizontal().auto_shrink([false, true]).show(ui, |ui| {
                        ui.add(Label::new(RichText::new(text).font(theme::code_note())).extend().selectable(true))
                    })
                });
            }
            PageBlock::Row { is_head, cells, shares } => {
                spaced(if *is_head { 5 } else { 0 }, 0).show(ui, |ui| row(ui, *is_head, cells, shares, clicked));
            }
            PageBlock::Picture { path, caption } => {
                let key = (path.clone(), weft_engine::view::earlier_devices(ui.ctx()));
                let picture = self.pictures.entry(key).or_insert_with(|| load_picture(ui.ctx(), path));
                if let Some(picture) = picture {
                    let size = picture.size_vec2() * (ui.available_width() / picture.size_vec2().x).min(1.0);
                    let image = egui::Image::new((picture.id(), size)).corner_radius(theme::RADIUS).alt_text(caption);
                    let rect = spaced(6, 10).show(ui, |ui| ui.add(image)).inner.rect;
                    ui.painter().rect_stroke(rect, theme::RADIUS, (1.0, colors.hovered), egui::StrokeKind::Inside);
                }
            }
        }
    }
}

fn row(ui: &mut Ui, is_head: bool, cells: &[Vec<StyledText>], shares: &[f32], clicked: &mut Option<String>) {
    let width = ui.available_width();
    let background = ui.painter().add(egui::Shape::Noop);
    let mut whole = Rect::from_min_size(ui.cursor().min, vec2(width, LINE_HEIGHT));
    let mut left = whole.left();
    for (index, (cell, share)) in cells.iter().zip(shares).enumerate() {
        let rect = Rect::from_min_size(egui::pos2(left, whole.top()), vec2(width * share, LINE_HEIGHT));
        let inside = rect.shrink2(vec2(6.0, 0.0)).translate(vec2(0.0, 4.0));
        let mut inner = ui.new_child(egui::UiBuilder::new().id_salt(index).max_rect(inside));
        flow(&mut inner, cell, is_head, clicked);
        whole.max.y = whole.max.y.max(inner.min_rect().bottom() + 3.0);
        left = rect.right();
    }
    let colors = palette(ui);
    if is_head {
        ui.painter().set(background, egui::Shape::rect_filled(whole, 0.0, colors.band));
    }
    ui.painter().hline(whole.x_range(), whole.bottom() - 0.5, (1.0, colors.line));
    ui.advance_cursor_after_rect(whole);
}

/// Lays runs of text out as one paragraph.
fn flow(ui: &mut Ui, runs: &[StyledText], is_strong: bool, clicked: &mut Option<String>) {
    let colors = palette(ui);
    let layout = Layout::left_to_right(Align::Min).with_main_wrap(true);
    ui.allocate_ui_with_layout(vec2(ui.available_width(), LINE_HEIGHT), layout, |ui| {
        for run in runs {
            let font = if run.is_code { FontId::monospace(12.0) } else { theme::body() };
            let mut text = RichText::new(&run.text).font(font).line_height(Some(LINE_HEIGHT));
            if run.is_italic {
                text = text.italics();
            }
            // The source code is not built in, so a link to it stays text.
            match run.link.as_ref().filter(|link| !link.starts_with("..") || link.contains(".md")) {
                Some(link) if ui.link(text.clone()).clicked() => *clicked = Some(link.clone()),
                Some(_) => {}
                None => {
                    let plain = if is_strong || run.is_strong { colors.strong } else { colors.text };
                    ui.add(
                        Label::new(text.color(if run.is_code { colors.code.member } else { plain })).selectable(true),
                    );
                }
            }
        }
    });
}

fn load_picture(context: &egui::Context, path: &str) -> Option<TextureHandle> {
    let pixels = image::load_from_memory(picture_bytes(path)?).ok()?.into_rgba8();
    let size = [pixels.width() as usize, pixels.height() as usize];
    let image = egui::ColorImage::from_rgba_unmultiplied(size, &pixels);
    Some(context.load_texture(path, image, egui::TextureOptions::LINEAR))
}
