//! What is found wrong with a text before Play.

use super::{label, problems, project, start};

#[track_caller]
fn only(found: Vec<String>) -> String {
    assert_eq!(found.len(), 1, "{found:#?}");
    found[0].clone()
}

#[test]
fn each_mistake_in_a_template_is_named() {
    let cases = [
        ("[b]bold", "warning: `[b]` has no `[/b]` after it"),
        ("x[/wave]", "warning: `[/wave]` closes nothing"),
        ("[color=red]x[/color]", "`red` is not a colour such as #ff8800"),
        ("[colour=#f00]x[/colour]", "did you mean `[color=#f80]..[/color]`?"),
        ("[bold]x[/bold]", "did you mean `[b]..[/b]`?"),
        ("[u]x[/u]", "there is no tag `u`"),
        ("[pause:1]", "did you mean `[pause=0.5]`?"),
        ("[pause=0,5]", "`0,5` is not a number from 0 to 100"),
        ("[speed=0]x[/speed]", "`0` is not a number from 0.01 to 100"),
        (
            "[icon=assets/gem.png]",
            "error: there is no image `assets/gem.png` for this icon; did you mean `assets/gems.png`?",
        ),
        ("[icon=assets/gems.sheet.json#2]", "has no frame 2; its frames are 0 to 1"),
        ("{game.stats.whol:000}", "did you mean `whole`?"),
        ("[color={game.stats.tin}]x[/color]", "did you mean `tint`?"),
        ("{game.stats.whole:.2f}", "`.2f` is no number format"),
        ("{game.stats.name:0.0}", "`game.stats.name` is no number"),
        ("{key:jmp}", "there is no action `jmp`; did you mean `jump`?"),
        ("a 勇者 勇", "warning: no font has a glyph for `勇` (U+52C7), `者` (U+8005), so"),
    ];
    for (template, wanted) in cases {
        let found = only(problems(&project("", &label(template, ""), &[])));
        assert!(found.starts_with("worlds/level.json:1:88: ") && found.contains(wanted), "{found}");
    }
    let sound = "[E] [1/3] [Save] [pause] [x=3] [Speed: 3] \\[b] Zoë\u{200d}\u{2068}\u{fe0f}\u{202f} [icon=assets/gems.sheet.json#1]";
    assert_eq!(problems(&project("", &label(sound, ""), &[])), [""; 0]);
}

#[test]
fn a_glyph_is_sought_in_the_font_that_will_draw_it() {
    let count = |settings: &str, entities: &str| problems(&project(settings, entities, &[])).len();
    assert_eq!(count("", &label("ש", "")), 1);
    assert_eq!(count("", &label("ש", "font: 'assets/wide.ttf'")), 0);
    assert_eq!(count("fonts: ['assets/pixel.ttf', 'assets/wide.ttf']", &label("ש", "")), 0);
    let themed = |components: &str| {
        format!(
            "{{ components: {{ theme: {{ font: 'assets/wide.ttf' }} }}, children: {{ a: {{ components: {{ {components} }} }} }} }}"
        )
    };
    assert_eq!(count("", &themed("button: { label: 'ש' }, text: { text: 'ש' }, text_style: {}")), 0);
    assert_eq!(count("", &themed("text: { text: 'ש' }")), 1, "a text with no style takes nothing from the theme");
    assert_eq!(count("", "{ components: { choice: { options: [{ label: 'ש' }, { label: '[b]' }] } } }"), 2);
}

#[test]
fn a_type_and_a_projects_own_template_fields_are_checked_once_where_they_are_written() {
    let sign = "{ fields: { lines: { type: 'list', of: { type: 'text' }, hint: 'template' },
        title: { type: 'text', hint: 'template', default: '[i]' } } }";
    let more = [
        ("components/sign.json", sign),
        ("entities/post.json", "{ components: { sign: { lines: ['fine', '{game.stats.no}'] } } }"),
        ("entities/unused.json", "{ children: { a: { components: { button: { label: '勇' } } } } }"),
    ];
    let found = problems(&project("", "{ type: 'post' }, { type: 'post' }", &more));
    let places = Vec::from_iter(found.iter().map(|problem| problem.split(": ").next().unwrap()));
    assert_eq!(places, ["components/sign.json:2:59", "entities/post.json:1:41", "entities/unused.json:1:51"]);
}

#[test]
fn a_warning_goes_when_a_font_is_added_and_the_running_text_takes_that_font() {
    let mut play = start(project("", &label("ש", ""), &[]));
    let before = super::blocks(&play)[0].extent();
    assert_eq!(play.game().program().diagnostics.len(), 1);
    play.edit("game.json", "start:", "fonts: ['assets/wide.ttf'], start:");
    assert_eq!(play.game().program().diagnostics, []);
    assert_ne!(super::blocks(&play)[0].extent(), before);
    assert!(only(problems(&project("fonts: ['assets/gems.png']", "", &[]))).contains("does not fit here"));
}

#[test]
fn what_rules_and_scripts_write_into_a_text_is_checked() {
    let rules = "[{ name: 'n', on: 'start' }, { on: 'start', do: [{ kind: 'set', field: 'text.text', value: '[b]' },
        { kind: 'set', field: 'game.stats.name', value: '[i]' }] }]";
    let entity = format!("{{ components: {{ text: {{}}, rules: {{ list: {rules} }} }} }}");
    assert!(only(problems(&project("", &entity, &[]))).starts_with("worlds/level.json:1:146: warning: `[b]` has no"));
    let schema = format!("{{ rules: {rules} }}");
    let found = only(problems(&project("", "", &[("components/sign.json", &schema)])));
    assert!(found.starts_with("components/sign.json:1:101: warning: `[b]` has no"), "{found}");

    let folder = crate::support::Folder::new(&[
        ("game.json", "{ start: 'level' }"),
        ("worlds/level.json", "{}"),
        ("components/sign.json", "{}"),
        ("components/sign.rhai", "fn on_start(msg) { log(`[icon=assets/no.png#${1}] [icon=assets/gem.png]`); }"),
    ]);
    let (_, _, said) = crate::support::run("weft", &["check", &folder.file("")]);
    assert!(said.contains("there is no image `assets/gem.png` for this icon"), "{said}");
}

#[test]
fn a_translation_is_checked_in_the_font_of_the_text_that_shows_it() {
    let check = |hebrew: &str, entities: &str| {
        problems(&project(
            "",
            entities,
            &[("strings/en.ftl", "a = A\n"), ("strings/he.ftl", &format!("# 勇\na = {hebrew}\n"))],
        ))
    };
    let (plain, wide) = (label("{@a}", ""), label("{@a}", "font: 'assets/wide.ttf'").replace("'a'", "'b'"));
    assert!(only(check("x ש", &plain)).starts_with("strings/he.ftl:2:7: warning: no font has a glyph for `ש`"));
    assert_eq!([check("ש", &wide).len(), check("ש", &format!("{plain}, {wide}")).len()], [0, 1]);
    let other = label("x", "font: 'assets/wide.ttf'");
    assert_eq!([check("ש", "").len(), check("ש", &other).len()], [1, 0], "a script may show it in any font in use");

    let sound = "{ $n ->\n  [one] [b]One.[/b]\n *[other] [color={ $c }]{\"{key:jump}\"}[/color]\n  }";
    assert_eq!(check(sound, ""), [""; 0]);
    assert!(only(check(&sound.replace("[/b]", ""), "")).contains("`[b]` has no `[/b]`"));
    assert!(only(check(&sound.replace("jump", "jmp"), "")).contains("there is no action `jmp`"));
    assert!(only(check("[icon=assets/no.png]", "")).contains("warning: there is no image"));
}
