//! The interface in a network game.

use weft_engine::prelude::*;

use crate::support::Party;

#[test]
fn what_a_seats_own_screen_copies_from_a_private_field_reaches_no_other_guest() {
    let hero = "{ tags: ['hero'], components: { topdown: {}, stroller: {} }, children: { hud: { components: {
        screen: {}, text: {}, bind: { fields: [{ to: 'text.text', from: 'parent.purse.word' }] }, text_field: { field: 'parent.purse.word' } } } } }";
    let mut party = Party::in_world("", &[("entities/hero.json", hero)]);
    party.join().join().run(10).hold(1, "fire", 1.0).run(20);
    let copies = [1, 2].map(|member| {
        let world = party.game(member).world();
        let hud = world.children(party.hero(member, 1))[0];
        [world.field(hud, "text", "text"), world.field(hud, "text_field", "value")]
    });
    assert_eq!(copies, [[Some(Value::from("secret1")), Some("secret1".into())], [None, None]]);
}
