//! What passes between a talk and the game around it.

use weft_engine::prelude::*;

use super::{GAME, HERO, STORY, again, beside, is_talking, read_on, shown, talking};
use crate::support::{Party, Play};

#[test]
fn an_effect_happens_once_and_only_when_the_reader_gets_to_it() {
    let ink = "One.\n~ add(\"game.score.points\", 5)\nYou have {get(\"game.score.points\")}.\n\
               ~ set(\"hero.health.current\", 2)\n* {get(\"hero.health.current\") < 3} [Ouch]\n- ~ add(\"game.score.points\", 1)";
    let mut play = talking(ink, &[]);
    let seen = |play: &Play| (shown(play.game()), play.number("game.score.points"), play.number("hero.health.current"));
    assert_eq!(seen(&play), ("One.".into(), 0.0, 5.0));
    assert_eq!(seen(play.tap("accept")), ("You have 5.".into(), 5.0, 5.0));
    assert_eq!(seen(play.tap("accept")), ("You have 5. [Ouch]".into(), 5.0, 2.0));
    assert_eq!(seen(play.run(15).tap("accept")), (String::new(), 6.0, 2.0));
}

#[test]
fn messages_go_out_and_their_effects_are_seen_at_once() {
    let script = "fn on_talk_started(msg) { log(`start ${msg.other.id}`); } fn on_talk_ended() { log(\"end\"); }
        fn on_talk_line(msg) { log(`${msg.speaker} ${msg.mood} ${msg.tags}`); }
        fn on_pay(msg) { this.purse.coins += msg.amount; }";
    let ink =
        "~ send(\"pay\", \"amount\", 3)\n~ emit(\"pay\", \"amount\", 1)\nMara (glad): {get(\"purse.coins\")} #loud";
    let files = [
        (STORY, ink),
        ("components/purse.json", "{ fields: { coins: { type: 'int' } } }"),
        ("components/purse.rhai", script),
    ];
    let mut play = beside("purse: {}, talker: { story: 'assets/story.ink' }", &files);
    assert_eq!(again(&mut play, &[]), ["Mara: 4"]);
    assert_eq!(play.log(), ["start hero", "Mara glad [\"loud\"]", "end"]);
}

#[test]
fn a_sign_needs_only_its_text_and_says_still_works() {
    let sign =
        "{ components: { transform: { position: [20, 0] }, sign: { text: 'You have {hero.health.current}.' } } }";
    let mut play = Play::world(&format!("{HERO}, {sign}"));
    assert!(shown(play.run(2).tap("accept").run(60).game()).contains("You have 5."));
    assert!(!is_talking(play.tap("accept").run(5)));
    let mut play = Play::world(&format!("{HERO}, {{ components: {{ interactable: {{ says: 'Hi' }} }} }}"));
    assert!(!is_talking(play.run(2).tap("accept")));
    assert!(play.game().world().iter::<&Text>().any(|(_, label)| label.text == "Hi"));
}

#[test]
fn rules_and_scripts_queue_lines_and_a_rule_can_wait_for_one() {
    let rules = "own: {}, rules: { list: [{ on: 'used', do: [{ kind: 'say', text: 'One' },
        { kind: 'say', text: 'Two', speaker: 'Door', wait: true }, { kind: 'add', field: 'game.score.points' },
        { kind: 'talk', story: 'assets/story.ink', knot: 'b' }, { kind: 'despawn' }] }] }";
    let script = "fn on_pressed(msg) { if msg.action == \"fire\" { say(`${is_talking()}`, \"Me\"); talk(\"assets/story.ink\"); } }";
    let files = [(STORY, "== a\nA\n== b\nB"), ("components/own.json", "{}"), ("components/own.rhai", script)];
    let mut play = beside(rules, &files);
    assert_eq!(read_on(play.tap("fire"), &[]), ["Me: false", "A"]);
    assert_eq!(play.tap("accept").tap("accept").run(30).number("game.score.points"), 0.0);
    assert_eq!(read_on(&mut play, &[]), ["Door: Two", "B"]);
    assert_eq!((play.number("game.score.points"), play.has("mara"), play.faults()), (1.0, false, Vec::new()));
}

#[test]
fn a_projects_own_sign_and_say_stay_its_own() {
    let script = "fn say(text) { log(text); } fn on_used() { say(this.sign.words); }";
    let files = [
        ("components/sign.json", "{ fields: { words: { type: 'text', default: 'mine' } } }"),
        ("components/sign.rhai", script),
    ];
    let mut play = beside("sign: {}", &files);
    assert_eq!((is_talking(play.tap("accept")), play.log()), (false, vec!["mine".to_owned()]));
}

#[test]
fn the_hero_neither_walks_nor_is_hurt_whether_or_not_the_world_goes_on() {
    let hurts = "timer: { seconds: 0.2, repeat: true }, rules: { list: [{ on: 'timeout', do: [{ kind: 'send', message: 'damage',
        to: 'hero' }, { kind: 'add', field: 'game.score.points' }] }] }";
    for (meanwhile, goes_on) in [("pauses", false), ("goes_on", true)] {
        let sign =
            format!("{{ components: {{ sign: {{}}, talk_style: {{ meanwhile: '{meanwhile}', typing_speed: 0 }} }} }}");
        let mut play = Play::with_more(&format!("{HERO}, {sign}, {{ components: {{ {hurts} }} }}"), &[GAME]);
        play.run(2).tap("accept").press("right").run(60);
        play.assert_at("hero", [0.0, 0.0]);
        assert_eq!((play.number("hero.health.current"), play.number("game.score.points") > 0.0), (5.0, goes_on));
        play.tap("accept").run(20);
        assert!(play.position("hero").x > 5.0 && play.number("hero.health.current") < 5.0, "{meanwhile}");
    }
}

#[test]
fn the_press_that_ends_a_talk_neither_starts_it_again_nor_jumps() {
    let world = "{ id: 'hero', components: { platformer: {}, collider: {} } },
        { components: { transform: { position: [0, 48] }, collider: { size: [400, 32] } } },
        { components: { sign: {}, interactable: { action: 'accept' } } }";
    let mut play = Play::with_more(world, &[GAME]);
    let standing = play.run(60).position("hero");
    assert!(is_talking(play.tap("accept")));
    play.press("accept").press("jump");
    assert!(
        play.trace(40, |play| (is_talking(play), play.position("hero"))).iter().all(|seen| *seen == (false, standing))
    );
}

#[test]
fn a_pause_menu_opens_over_a_talk_which_then_goes_on() {
    let on_pause = |action: &str| {
        format!(
            "rules: {{ list: [{{ on: 'pressed', if: [{{ field: 'msg.action', value: 'pause' }}], do: [{action}] }}] }}"
        )
    };
    let menu = format!("{{ entities: [{{ components: {{ {} }} }}] }}", on_pause("{ kind: 'pop' }"));
    let mara = format!("talker: {{ story: '{STORY}' }}, {}", on_pause("{ kind: 'push', world: 'menu' }"));
    let mut play = beside(&mara, &[(STORY, "One\nTwo"), ("worlds/menu.json", &menu)]);
    assert_eq!(play.tap("accept").tap("pause").tap("accept").game().stack().len(), 2);
    assert_eq!(read_on(play.tap("pause"), &[]), ["One", "Two"]);
    assert_eq!(play.run(5).game().stack().len(), 1);
}

#[test]
fn a_guest_reads_and_chooses_in_his_own_talk_and_the_host_takes_over_nothing() {
    let rules =
        "{ components: { seat: { everyone: true }, talk_style: { typing_speed: 0 }, rules: { list: [{ on: 'chat',
        do: [{ kind: 'talk', story: 'assets/story.ink' }] }] } }, tags: ['mara'] }";
    let hero = "{ tags: ['hero', 'player'], components: { topdown: {}, seat: {}, rules: { list: [{ on: 'pressed',
        if: [{ field: 'msg.action', value: 'fire' }], do: [{ kind: 'send', message: 'chat', to_tag: 'mara' }] }] } } }";
    let mut party =
        Party::in_world(rules, &[(STORY, "Mara: Well?\n* [A] First\n* [B] Second"), ("entities/hero.json", hero)]);
    let tap =
        |party: &mut Party, member, action| _ = party.hold(member, action, 1.0).run(4).hold(member, action, 0.0).run(4);
    tap(party.join().run(10), 1, "fire");
    assert_eq!(shown(party.game(1)), "Mara: Well? [A] [B]");
    tap(&mut party, 0, "accept");
    tap(&mut party, 1, "down");
    tap(&mut party, 1, "accept");
    assert_eq!([0, 1].map(|member| shown(party.game(member))), ["Second", "Second"]);
    party.assert_agreed();
    assert_eq!(party.position(1, 1), Vec2::ZERO);
}
