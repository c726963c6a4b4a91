//! Colours, type and spacing: one quiet dark theme and one light, with one accent. No other file spells out a colour.

use egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
use egui::{Color32, CornerRadius, FontId, Margin, Stroke, TextStyle, Theme, vec2};

/// The height of a row or a control, in points.
pub const ROW_HEIGHT: f32 = 22.0;
/// The corner radius of controls, in points.
pub const RADIUS: u8 = 4;

/// The colours of one theme.
pub struct ThemeColors {
    /// Behind the panels and the bars.
    pub shell: Color32,
    pub panel: Color32,
    /// Behind headings inside a panel.
    pub band: Color32,
    pub control: Color32,
    /// Behind a word of a rule, on a band.
    pub word: Color32,
    pub hovered: Color32,
    pub line: Color32,
    pub text: Color32,
    pub strong: Color32,
    pub weak: Color32,
    pub accent: Color32,
    pub on_accent: Color32,
    pub selection: Color32,
    /// Behind the largest number of a shaded column. Ordinary text is readable on it.
    pub heat: Color32,
    /// What is running or has just happened in Play.
    pub success: Color32,
    pub warning: Color32,
    pub error: Color32,
    pub code: CodeColors,
}

/// The colours of a script. Variables and signs have the colour of ordinary text.
pub struct CodeColors {
    pub keyword: Color32,
    pub comment: Color32,
    /// Text in quotes.
    pub text: Color32,
    /// Numbers and constants.
    pub literal: Color32,
    pub function: Color32,
    pub member: Color32,
    pub module: Color32,
    pub line_number: Color32,
    /// Behind what a search has found.
    pub found: Color32,
}

/// The colours of a plot's lines, on either background.
pub const SERIES: [Color32; 6] =
    [hex(0x3d9bf0), hex(0xf08c2e), hex(0x2fb56b), hex(0xd95fc4), hex(0xc9b21e), hex(0xe85454)];

/// The colours that a new value of a source can have.
pub const VALUE_COLORS: [Color32; 12] = [
    hex(0x8d9bab),
    hex(0x3d9bf0),
    hex(0x2fb56b),
    hex(0xa9744f),
    hex(0xe85454),
    hex(0xf08c2e),
    hex(0xe8cf45),
    hex(0x5fd9d2),
    hex(0x9a7bf0),
    hex(0xd95fc4),
    hex(0xe8ecf2),
    hex(0x4a5160),
];

const fn hex(rgb: u32) -> Color32 {
    let [_, red, green, blue] = rgb.to_be_bytes();
    Color32::from_rgb(red, green, blue)
}

const DARK: ThemeColors = ThemeColors {
    shell: hex(0x131519),
    panel: hex(0x1c1f25),
    band: hex(0x242830),
    control: hex(0x2c313a),
    word: hex(0x323843),
    hovered: hex(0x39404c),
    line: hex(0x30353f),
    text: hex(0xd9dde4),
    strong: hex(0xffffff),
    weak: hex(0x949cab),
    accent: hex(0x6cb2ff),
    on_accent: hex(0x0b1726),
    selection: hex(0x27405e),
    heat: hex(0x80501a),
    success: hex(0x6fd896),
    warning: hex(0xf0be5a),
    error: hex(0xff7b7b),
    code: CodeColors {
        keyword: hex(0xc9a0f5),
        comment: hex(0x848e9f),
        text: hex(0x9fd48a),
        literal: hex(0xf2a974),
        function: hex(0x7cbcff),
        member: hex(0x7fd3d0),
        module: hex(0xe6cd85),
        line_number: hex(0x666e7d),
        found: hex(0x54481f),
    },
};

const LIGHT: ThemeColors = ThemeColors {
    shell: hex(0xd8dce3),
    panel: hex(0xfafbfc),
    band: hex(0xeef0f4),
    control: hex(0xe8ebf0),
    word: hex(0xffffff),
    hovered: hex(0xc9cfda),
    line: hex(0xd3d8e0),
    text: hex(0x1d222b),
    strong: hex(0x000000),
    weak: hex(0x5b6472),
    accent: hex(0x1565d0),
    on_accent: hex(0xffffff),
    selection: hex(0xcde1fb),
    heat: hex(0xf6b352),
    success: hex(0x1a7f45),
    warning: hex(0x946200),
    error: hex(0xc62f2f),
    code: CodeColors {
        keyword: hex(0x8236c7),
        comment: hex(0x687282),
        text: hex(0x2a7a2f),
        literal: hex(0xb04e0c),
        function: hex(0x155cc0),
        member: hex(0x0a7178),
        module: hex(0x826000),
        line_number: hex(0x8b93a1),
        found: hex(0xfbe9a6),
    },
};

/// The colours drawn over a game's own picture, which are the same in both themes.
pub mod stage {
    use super::{Color32, hex};

    pub const BACKDROP: Color32 = hex(0x2b303b);
    pub const SELECTED: Color32 = hex(0x6cb2ff);
    pub const HANDLE: Color32 = hex(0xffffff);
    pub const FIELD_HANDLE: Color32 = hex(0xffc857);
    pub const REACH: Color32 = hex(0x62e0c8);
    pub const LINK: Color32 = hex(0xe79cff);
    pub const OLD_TRAIL: Color32 = hex(0xe8ecf2);
    pub const NEW_TRAIL: Color32 = hex(0x5ff08f);
    pub const PREVIEW: Color32 = hex(0xffb454);
    pub const RECORDING: Color32 = hex(0xe5383b);
    pub const MARKER: Color32 = hex(0xaab3c2);
    pub const SHADOW: Color32 = Color32::from_black_alpha(150);
    pub const GRID: Color32 = Color32::from_rgba_premultiplied(20, 20, 23, 34);
    pub const AXIS: Color32 = Color32::from_rgba_premultiplied(48, 48, 54, 70);
}

/// The colours of the current theme.
pub fn palette(ui: &egui::Ui) -> &'static ThemeColors {
    if ui.visuals().dark_mode { &DARK } else { &LIGHT }
}

/// Converts a colour that content specifies.
pub fn from_content(color: weft_engine::prelude::Color) -> Color32 {
    let [red, green, blue, alpha] = color.0;
    Color32::from_rgba_unmultiplied(red, green, blue, alpha)
}

/// The font of ordinary text.
pub fn body() -> FontId {
    FontId::proportional(13.0)
}

/// The font of notes and captions.
pub fn small() -> FontId {
    FontId::proportional(11.0)
}

/// The font of scripts.
pub fn code() -> FontId {
    FontId::monospace(13.0)
}

/// The font of code within other text, and of the notes at the ends of a script's lines.
pub fn code_note() -> FontId {
    FontId::monospace(11.5)
}

/// Adds the icon font, and styles both themes.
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

fn restyle(style: &mut egui::Style, colors: &ThemeColors) {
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
    spacing.item_spacing = vec2(6.0, 4.0);
    spacing.button_padding = vec2(7.0, 3.0);
    spacing.interact_size = vec2(ROW_HEIGHT, ROW_HEIGHT);
    spacing.menu_margin = Margin::same(6);
    spacing.window_margin = Margin::same(16);
    spacing.tooltip_width = 340.0;
    spacing.indent = 12.0;
    spacing.scroll = egui::style::ScrollStyle {
        floating_width: 4.0,
        foreground_color: true,
        dormant_handle_opacity: 0.25,
        active_handle_opacity: 0.4,
        ..egui::style::ScrollStyle::thin()
    };

    let visuals = &mut style.visuals;
    visuals.panel_fill = colors.shell;
    visuals.window_fill = colors.panel;
    visuals.extreme_bg_color = colors.panel;
    visuals.faint_bg_color = colors.band;
    visuals.text_edit_bg_color = Some(colors.control);
    visuals.weak_text_color = Some(colors.weak);
    visuals.hyperlink_color = colors.accent;
    visuals.warn_fg_color = colors.warning;
    visuals.error_fg_color = colors.error;
    visuals.selection.bg_fill = colors.selection;
    visuals.selection.stroke = Stroke::new(1.0, colors.accent);
    visuals.window_stroke = Stroke::new(1.0, colors.hovered);
    visuals.text_cursor.blink = false;
    let widgets = &mut visuals.widgets;
    let states = [
        (&mut widgets.noninteractive, colors.panel, colors.text, Stroke::new(1.0, colors.line)),
        (&mut widgets.inactive, colors.control, colors.text, Stroke::NONE),
        (&mut widgets.hovered, colors.hovered, colors.strong, Stroke::NONE),
        (&mut widgets.active, colors.hovered, colors.strong, Stroke::NONE),
        (&mut widgets.open, colors.hovered, colors.strong, Stroke::NONE),
    ];
    for (state, fill, text, outline) in states {
        state.bg_fill = fill;
        state.weak_bg_fill = fill;
        state.bg_stroke = outline;
        state.fg_stroke = Stroke::new(1.3, text);
        state.corner_radius = RADIUS.into();
        state.expansion = 0.0;
    }
}

/// The style of the tabs and their separators.
pub fn dock_style(ui: &egui::Ui) -> egui_dock::Style {
    let colors = palette(ui);
    let mut style = egui_dock::Style::from_egui(ui.style());
    style.separator.width = 3.0;
    style.separator.color_idle = colors.shell;
    style.separator.extra = 100.0;
    style.separator.color_hovered = colors.accent;
    style.separator.color_dragged = colors.accent;
    style.tab_bar.bg_fill = colors.shell;
    style.tab_bar.hline_color = colors.shell;
    style.tab_bar.height = 26.0;
    style.tab_bar.corner_radius = CornerRadius::ZERO;
    let tab = &mut style.tab;
    tab.tab_body.corner_radius = CornerRadius::ZERO;
    tab.tab_body.bg_fill = colors.panel;
    tab.tab_body.stroke = Stroke::NONE;
    tab.tab_body.inner_margin = Margin::ZERO;
    let states = [
        (&mut tab.active, colors.panel, colors.text),
        (&mut tab.focused, colors.panel, colors.strong),
        (&mut tab.hovered, colors.band, colors.strong),
        (&mut tab.inactive, colors.shell, colors.weak),
    ];
    for (state, fill, text) in states {
        state.bg_fill = fill;
        state.outline_color = fill;
        state.text_color = text;
        state.corner_radius = CornerRadius { nw: RADIUS, ne: RADIUS, sw: 0, se: 0 };
    }
    style.overlay.selection_color = colors.accent.gamma_multiply(0.3);
    style
}
