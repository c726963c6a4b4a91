//! Builds small menus, and works them with a pointer.

use weft_engine::content::{DeviceKind, TextEdit};
use weft_engine::prelude::*;
use weft_engine::sim::RenderOptions;

use crate::support::Play;

/// Logs the messages that widgets get.
pub const SPY: [(&str, &str); 2] = [
    ("components/spy.json", "{}"),
    (
        "components/spy.rhai",
        r#"fn on_clicked(msg) { print(`${this.id} clicked`); }
        fn on_changed(msg) { print(`${this.id} = ${msg.value}`); }
        fn on_submitted(msg) { print(`${this.id} submitted ${msg.value}`); }"#,
    ),
];

/// An entity `menu` at the top left of the view, with these further components and these children.
pub fn panel(components: &str, children: &[(&str, &str)]) -> String {
    let children = children.iter().map(|(name, components)| format!("{name}: {{ components: {{ {components} }} }},"));
    format!(
        "{{ id: 'menu', components: {{ screen: {{}}, {components} }}, children: {{ {} }} }},",
        String::from_iter(children)
    )
}

/// A world in which `game` has the component `data` with these fields.
pub fn with_data(fields: &str, entities: &str, more: &[(&str, &str)]) -> Play {
    let schema = format!("{{ fields: {{ {fields} }} }}");
    let game = [("game.json", "{ start: 'level', components: { data: {} } }"), ("components/data.json", &schema)];
    Play::with_more(entities, &[&game[..], &SPY, more].concat())
}

impl Play {
    /// The box of an entity below one that is at the top left of the view.
    #[track_caller]
    pub fn box_of(&self, id: &str) -> Rect {
        let (world, frame) = (self.game().world(), self.game().render(&RenderOptions::default()));
        let entity = world.find(id).unwrap();
        let poses = world.lineage(entity).map(|above| frame.arrangement.placed(above, *world.get(above).unwrap()));
        let pose = poses.reduce(|inner, outer| outer.then(&inner)).unwrap();
        Rect::centered(Vec2::ZERO, frame.arrangement.get(entity).unwrap().size).placed(pose.affine())
    }

    /// The left, top, width and height of [`Play::box_of`].
    #[track_caller]
    pub fn place_of(&self, id: &str) -> [f32; 4] {
        let found = self.box_of(id);
        [found.min.x, found.min.y, found.size().x, found.size().y]
    }

    pub fn move_pointer(&mut self, point: Vec2) -> &mut Self {
        self.input(|change| change.pointer = Some(point))
    }

    pub fn click_on(&mut self, id: &str) -> &mut Self {
        let point = self.box_of(id).center();
        self.move_pointer(point).tap("click")
    }

    pub fn drag_between(&mut self, from: Vec2, to: Vec2) -> &mut Self {
        self.move_pointer(from).press("click").run(1).move_pointer(from.midpoint(to)).run(1);
        self.move_pointer(to).run(1).release("click").run(1)
    }

    pub fn hold_device(&mut self, device: DeviceKind) -> &mut Self {
        self.input(|change| change.device = Some(device))
    }

    pub fn edit_text(&mut self, edits: &[TextEdit]) -> &mut Self {
        self.input(|change| change.typed = edits.to_vec()).run(1)
    }

    /// The id of the selected button.
    #[track_caller]
    pub fn selected_button(&self) -> String {
        let world = self.game().world();
        let selected = world.iter::<&weft_engine::features::Button>().filter(|(_, button)| button.selected);
        Vec::from_iter(selected.map(|(entity, _)| world.id(entity).unwrap())).join(" and ")
    }

    /// The ids of an entity's children.
    pub fn child_ids(&self, id: &str) -> Vec<String> {
        let world = self.game().world();
        world.children(world.find(id).unwrap()).iter().map(|child| world.id(*child).unwrap().into()).collect()
    }

    /// Saves the game, and goes on with what loads.
    pub fn save_and_load(&mut self) -> &mut Self {
        self.runner.game = Game::load(self.game().program(), &self.game().save()).unwrap();
        self
    }
}
