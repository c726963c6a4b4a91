//! What a player types is never read as a template.

use weft_engine::content::TextEdit;
use weft_engine::prelude::*;
use weft_engine::template::{TemplatePiece, as_typed, inert, parse_template};

use super::{blocks, label, project, start};
use crate::support::Play;

const TYPED: [&str; 7] = [
    "[color=#f00]x[/color]",
    "{game.stats.whole}",
    "[/b][pause=9][icon=assets/gems.png]",
    "{{a}} \\[b] \\",
    "{key:jump}{@hello}[",
    "icon=assets/gems.png",
    "[Clan] {Bob}",
];

/// `a` has `components` and the script `echo`, and `name` is a field into which `typed` has been typed.
fn typed_into(field: &str, components: &str, script: &str, typed: &str) -> Play {
    let name = format!(
        "{{ id: 'name', components: {{ screen: {{}}, text_field: {{ max_length: 99, {field} }}, {components} }} }}"
    );
    let entities =
        format!("{}, {name}", label("", "").replace("text: { text", "echo: { source: 'name' }, text: { text"));
    let more =
        [("components/echo.json", "{ fields: { source: { type: 'entity' } } }"), ("components/echo.rhai", script)];
    let mut play = start(project("", &entities, &more));
    play.run(2).input(|input| input.typed.push(TextEdit::Insert(typed.into()))).run(3);
    assert_eq!(play.text("name.text_field.value"), typed);
    play
}

#[track_caller]
fn assert_shows(play: &Play, wanted: &str, spans: usize) {
    let shown = blocks(play);
    let texts = Vec::from_iter(shown.iter().map(|block| (&*block.text, block.text.spans().len())));
    assert!(texts.contains(&(wanted, spans)), "no {wanted} in {texts:?}");
}

#[test]
fn a_script_that_joins_it_to_a_template_of_its_own_shows_it_as_typed() {
    let script = "fn on_tick(msg) { let name = this.echo.source.text_field.value;
        this.text.text = `<[b]${name}[/b]{game.stats.whole}[` + name + `]`; }";
    for typed in TYPED {
        let mut play = typed_into("", "", script, typed);
        assert_shows(&play, &format!("<{typed}1234567[{typed}]"), 2);
        assert_eq!(play.log(), [""; 0]);
    }
}

#[test]
fn rules_messages_and_bindings_copy_it_as_typed() {
    let rule = |on: &str, from: &str| {
        format!(
            "rules: {{ list: [{{ on: '{on}', do: [{{ kind: 'set', field: 'button.label', value: {{ expr: '`<${{{from}}}`' }} }}] }}] }}"
        )
    };
    let copy = "rules: { list: [{ on: 'tick', do: [{ kind: 'set', field: 'button.label', value: { from: 'text_field.value' } }] }] }";
    let bind = "bind: { fields: [{ from: 'text_field.value', to: 'button.label' }] }";
    for typed in TYPED {
        for components in [
            &rule("changed", "msg.value"),
            &rule("tick", "this.text_field.value"),
            "button: { label: '<{text_field.value}' }",
        ] {
            assert_shows(&typed_into("", components, "", typed), &format!("<{typed}"), 0);
        }
        for components in [copy, bind] {
            assert_shows(&typed_into("secret: true", components, "", typed), typed, 0);
        }
    }
}

#[test]
fn it_stays_as_typed_through_a_bound_field_a_save_and_its_description() {
    let script = r#"fn on_tick(msg) { if this.text == () { return; } this.text.text = `<${game.stats.name}|${save_info("one")?.name}`; }
        fn on_submitted(msg) { save("one", #{ name: msg.value }); }"#;
    for typed in TYPED {
        let mut play = typed_into("field: 'game.stats.name'", "echo: {}", script, typed);
        play.input(|input| input.typed.push(TextEdit::Submit)).run(2);
        let wanted = format!("<{typed}|{typed}");
        assert_shows(&play, &wanted, 0);
        play.runner.game = Game::load(play.game().program(), &play.game().save()).unwrap();
        assert_shows(&play, &wanted, 0);
        assert_eq!(play.run(2).text("name.text_field.value"), typed);
    }
}

#[test]
fn scripts_and_rules_find_it_equal_to_what_was_typed() {
    let script = r#"fn on_tick(msg) { let name = this.echo.source.text_field.value;
        this.text.text = `${name == "[b]"} ${name in ["[b]"]} ${switch name { "[b]" => 1, _ => 0 }}`; }"#;
    let rules = "rules: { list: [{ on: 'tick', if: [{ field: 'text_field.value', value: '[b]' }],
        do: [{ kind: 'set', field: 'button.label', value: 'same' }] }] }";
    let play = typed_into("", rules, script, "[b]");
    assert_eq!((play.text("a.text.text"), play.text("name.button.label")), ("true true 1".into(), "same".into()));
}

#[test]
fn ordinary_text_gets_no_mark_and_no_two_typed_texts_join_into_a_tag_or_a_placeholder() {
    for text in ["Zoë 勇者", "b", "/wave", "[Clan] {Bob} a\\b :-] x=1", "game.score.points"] {
        assert_eq!(inert(text), text);
    }
    let parts = ["[", "]", "{", "}", "\\", "/", "b", "co", "lor", "=", "pause", "1", "a.b", "@", "key:", " "];
    let mut random = fastrand::Rng::with_seed(24);
    for _ in 0..20_000 {
        let typed =
            [(); 2].map(|()| String::from_iter((0..random.usize(..7)).map(|_| parts[random.usize(..parts.len())])));
        let joined = format!("[i]{}{}[/i]", inert(&typed[0]), inert(&typed[1]));
        let tokens = parse_template(&joined);
        let is_plain = |piece: &TemplatePiece<'_>| matches!(piece, TemplatePiece::Text | TemplatePiece::UnknownTag(_));
        let shown = String::from_iter(tokens.iter().filter(|token| is_plain(&token.piece)).map(|token| token.source));
        assert_eq!(as_typed(&shown), typed.concat(), "{joined:?}");
    }
}

#[test]
fn a_script_that_collects_typed_text_key_by_key_shows_it_as_typed() {
    let script = "fn on_tick(msg) { this.text.text += typed_text(); }";
    let entity = label("<", "").replace("text: { text", "echo: {}, text: { text");
    for typed in TYPED {
        let mut play = start(project("", &entity, &[("components/echo.json", "{}"), ("components/echo.rhai", script)]));
        for letter in typed.chars() {
            play.input(|input| input.typed.push(TextEdit::Insert(letter.to_string().into()))).run(1);
        }
        assert_shows(&play, &format!("<{typed}"), 0);
    }
}
