//! Colours, type and spacing: one quiet dark theme and one light, with one accent. No other file spells out a colour.

use egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
use egui::{Color32, CornerRadius, FontId, Margin, Stroke, TextStyle, Theme, vec2};

pub const ROW_HEIGHT: f32 = 22.0;
pub const RADIUS: u8 = 4;

pub struct Palette {
    /// Behind the panels, and of the bars.
    pub shell: Color32,
    pub panel: Color32,
    /// Of headings inside a panel.
    pub band: Color32,
    pub control: Color32,
    pub hovered: Color32,
    pub line: Color32,
    pub text: Color32,
    pub strong: Color32,
    pub weak: Color32,
    pub accent: Color32,
    pub on_accent: Color32,
    pub selection: Color32,
    pub warning: Color32,
    pub error: Color32,
}

/// For the lines of a plot, on either background.
pub const SERIES: [Color32; 6] =
    [hex(0x3d9bf0), hex(0xf08c2e), hex(0x2fb56b), hex(0xd95fc4), hex(0xc9b21e), hex(0xe85454)];

const fn hex(rgb: u32) -> Color32 {
    let [_, red, green, blue] = rgb.to_be_bytes();
    Color32::from_rgb(red, green, blue)
}

const DARK: Palette = Palette {
    shell: hex(0x131519),
    panel: hex(0x1c1f25),
    band: hex(0x242830),
    control: hex(0x2c313a),
    hovered: hex(0x39404c),
    line: hex(0x30353f),
    text: hex(0xd9dde4),
    strong: hex(0xffffff),
    weak: hex(0x949cab),
    accent: hex(0x6cb2ff),
    on_accent: hex(0x0b1726),
    selection: hex(0x27405e),
    warning: hex(0xf0be5a),
    error: hex(0xff7b7b),
};

const LIGHT: Palette = Palette {
    shell: hex(0xd8dce3),
    panel: hex(0xfafbfc),
    band: hex(0xeef0f4),
    control: hex(0xe8ebf0),
    hovered: hex(0xc9cfda),
    line: hex(0xd3d8e0),
    text: hex(0x1d222b),
    strong: hex(0x000000),
    weak: hex(0x5b6472),
    accent: hex(0x1565d0),
    on_accent: hex(0xffffff),
    selection: hex(0xcde1fb),
    warning: hex(0x946200),
    error: hex(0xc62f2f),
};

/// What is drawn over a game's own picture, which is the same in both themes.
pub mod stage {
    use super::{Color32, hex};

    pub const BACKDROP: Color32 = hex(0x2b303b);
    pub const SELECTED: Color32 = hex(0x6cb2ff);
    pub const HANDLE: Color32 = hex(0xffffff);
    pub const FIELD_HANDLE: Color32 = hex(0xffc857);
    pub const LINK: Color32 = hex(0xe79cff);
    pub const OLD_TRAIL: Color32 = hex(0xe8ecf2);
    pub const NEW_TRAIL: Color32 = hex(0x5ff08f);
    pub const MARKER: Color32 = hex(0xaab3c2);
    pub const SHADOW: Color32 = Color32::from_black_alpha(150);
    pub const GRID: Color32 = Color32::from_rgba_premultiplied(20, 20, 23, 34);
    pub const AXIS: Color32 = Color32::from_rgba_premultiplied(48, 48, 54, 70);
}

pub fn palette(ui: &egui::Ui) -> &'static Palette {
    if ui.visuals().dark_mode { &DARK } else { &LIGHT }
}

pub fn of_content(color: weft_engine::prelude::Color) -> Color32 {
    let [red, green, blue, alpha] = color.0;
    Color32::from_rgba_unmultiplied(red, green, blue, alpha)
}

pub fn body() -> FontId {
    FontId::proportional(13.0)
}

pub fn small() -> FontId {
    FontId::proportional(11.0)
}

pub fn install(context: &egui::Context) {
    let family = InsertFontFamily { family: egui::FontFamily::Proportional, priority: FontPriority::Lowest };
    context.add_font(FontInsert::new(
        "icons",
        egui::FontData::from_static(lucide_icons::LUCIDE_FONT_BYTES),
        vec![family],
    ));
    context.options_mut(|options| {
        // A typed value is confirmed by the press, before the click can select something else.
        options.input_options.surrender_focus_on = egui::SurrenderFocusOn::Presses;
        options.zoom_with_keyboard = false;
    });
    for (theme, colors) in [(Theme::Dark, &DARK), (Theme::Light, &LIGHT)] {
        context.style_mut_of(theme, |style| restyle(style, colors));
    }
}

fn restyle(style: &mut egui::Style, colors: &Palette) {
    let sizes = [
        (TextStyle::Body, body()),
        (TextStyle::Button, body()),
        (TextStyle::Small, small()),
        (TextStyle::Heading, FontId::proportional(17.0)),
        (TextStyle::Monospace, FontId::monospace(12.0)),
    ];
    style.text_styles.extend(sizes);
    style.interaction.selectable_labels = false;
    let spacing = &mut style.spacing;
    (spacing.item_spacing, spacing.button_padding, spacing.interact_size) =
        (vec2(6.0, 4.0), vec2(7.0, 3.0), vec2(ROW_HEIGHT, ROW_HEIGHT));
    (spacing.menu_margin, spacing.window_margin, spacing.tooltip_width, spacing.indent) =
        (Margin::same(6), Margin::same(16), 340.0, 12.0);
    spacing.scroll = egui::style::ScrollStyle {
        floating_width: 4.0,
        foreground_color: true,
        dormant_handle_opacity: 0.25,
        active_handle_opacity: 0.4,
        ..egui::style::ScrollStyle::thin()
    };

    let visuals = &mut style.visuals;
    (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color, visuals.faint_bg_color) =
        (colors.shell, colors.panel, colors.panel, colors.band);
    (visuals.text_edit_bg_color, visuals.weak_text_color) = (Some(colors.control), Some(colors.weak));
    (visuals.hyperlink_color, visuals.warn_fg_color, visuals.error_fg_color) =
        (colors.accent, colors.warning, colors.error);
    (visuals.selection.bg_fill, visuals.selection.stroke) = (colors.selection, Stroke::new(1.0, colors.accent));
    visuals.window_stroke = Stroke::new(1.0, colors.hovered);
    visuals.text_cursor.blink = false;
    let widgets = &mut visuals.widgets;
    let looks = [
        (&mut widgets.noninteractive, colors.panel, colors.text, Stroke::new(1.0, colors.line)),
        (&mut widgets.inactive, colors.control, colors.text, Stroke::NONE),
        (&mut widgets.hovered, colors.hovered, colors.strong, Stroke::NONE),
        (&mut widgets.active, colors.hovered, colors.strong, Stroke::NONE),
        (&mut widgets.open, colors.hovered, colors.strong, Stroke::NONE),
    ];
    for (look, fill, text, outline) in looks {
        (look.bg_fill, look.weak_bg_fill, look.bg_stroke, look.fg_stroke) =
            (fill, fill, outline, Stroke::new(1.3, text));
        (look.corner_radius, look.expansion) = (RADIUS.into(), 0.0);
    }
}

pub fn dock_style(ui: &egui::Ui) -> egui_dock::Style {
    let (colors, mut style) = (palette(ui), egui_dock::Style::from_egui(ui.style()));
    (style.separator.width, style.separator.color_idle, style.separator.extra) = (3.0, colors.shell, 100.0);
    (style.separator.color_hovered, style.separator.color_dragged) = (colors.accent, colors.accent);
    (style.tab_bar.bg_fill, style.tab_bar.hline_color, style.tab_bar.height) = (colors.shell, colors.shell, 26.0);
    style.tab_bar.corner_radius = CornerRadius::ZERO;
    let tab = &mut style.tab;
    tab.tab_body.corner_radius = CornerRadius::ZERO;
    (tab.tab_body.bg_fill, tab.tab_body.stroke, tab.tab_body.inner_margin) = (colors.panel, Stroke::NONE, Margin::ZERO);
    let looks = [
        (&mut tab.active, colors.panel, colors.text),
        (&mut tab.focused, colors.panel, colors.strong),
        (&mut tab.hovered, colors.band, colors.strong),
        (&mut tab.inactive, colors.shell, colors.weak),
    ];
    for (look, fill, text) in looks {
        (look.bg_fill, look.outline_color, look.text_color) = (fill, fill, text);
        look.corner_radius = CornerRadius { nw: RADIUS, ne: RADIUS, sw: 0, se: 0 };
    }
    style.overlay.selection_color = colors.accent.gamma_multiply(0.3);
    style
}
