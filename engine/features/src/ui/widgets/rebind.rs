//! The widget that lets a player choose an action's control, and the list that gives one to each action.

use weft_content::{Content, DeviceKind, InputBinding};
use weft_data::ecs::World;
use weft_data::schema::{Entity, Name};
use weft_derive::{Component, Field};
use weft_sim::{Context, Message, Registry};

use super::button::Button;
use crate::controls::{ControlDevice, ControlSlot, present_controls, rebind, reset};
use crate::text::TextScope;
use crate::ui::fields::{ItemList, ListItem};

/// Before the lists are filled.
const PRIORITY: i64 = -180;
/// Escape, and the keys that the player's window answers itself.
const RESERVED_KEYS: [&str; 4] = ["Escape", "F3", "F4", "F11"];
/// The second half of a double click must not become the action's control.
const DOUBLE_CLICK_SECONDS: f32 = 0.35;

/// Shows an action with its controls. After a click, the next key or button becomes its control, and it gets `changed`.
/// The message `reset_controls` takes all changes back.
#[derive(Component, Clone)]
#[component(group = "Interface", requires(Button))]
pub struct Rebind {
    /// What the control is for. With none, the action in its `list_item`, or else `jump`.
    #[field(hint = Action)]
    pub action: Name,
    /// Which of the action's controls it shows and changes.
    pub device: RebindDevice,
    /// The seat at this keyboard whose keys it changes. All gamepads have the same controls.
    #[field(min = 0.0, max = 7.0)]
    pub seat: i64,
    /// Whether it shows the action's name when its button has no label. Turn it off for a second column.
    #[field(default = true)]
    pub shows_name: bool,
    /// How long it waits for a control.
    #[field(default = 5.0, min = 1.0, max = 60.0, unit = "s", advanced)]
    pub timeout: f32,
    /// Whether it waits for a control now.
    #[field(runtime)]
    pub listening: bool,
    #[field(runtime, name = "_waited", min = 0.0)]
    waited: f32,
}

/// Which of an action's controls a `rebind` is for.
#[derive(Field, Clone, Copy, PartialEq, Eq)]
pub enum RebindDevice {
    /// Those of the device that the player uses.
    Auto,
    /// Its keys and mouse buttons.
    Keys,
    /// Its controls on a gamepad.
    Pad,
}

/// Gives its `item_list` an item for each of the game's actions. A `rebind` in the list's type takes its action from that.
#[derive(Component, Clone)]
#[component(group = "Interface", requires(ItemList))]
pub struct ActionList {
    /// The actions that are left out. So are `click`, and `dash` in a game that has no dash.
    #[field(hint = Action)]
    pub except: Vec<Name>,
    /// The actions that it lists.
    #[field(runtime, hint = Action)]
    pub actions: Vec<Name>,
}

/// The offered actions that the content has no use for. Finding them walks all worlds, so it is done once.
#[derive(Clone, Default)]
struct IdleActions(Option<Vec<Name>>);

/// Whether a `rebind` of this world waits for a control. A host then sends the next one as [`Input::control`](weft_sim::Input::control).
pub fn is_rebinding(world: &World) -> bool {
    world.iter::<&Rebind>().any(|(_, widget)| widget.listening)
}

pub(super) fn plugin(registry: &mut Registry) {
    registry.component::<Rebind>().on("clicked", listen);
    registry.component::<ActionList>();
    registry.on("reset_controls", |context, _, _| reset(context.world));
    registry.system("rebind", update).run_in_real_time().priority(PRIORITY).uses::<Rebind>().uses::<ActionList>();
}

impl Rebind {
    fn action_at(&self, world: &World, entity: Entity) -> Name {
        let listed = || world.get::<ListItem>(entity)?.value.as_text().filter(|name| !name.is_empty());
        if self.action.is_empty() { listed().unwrap_or("jump").into() } else { self.action.clone() }
    }

    /// What its row shows in place of an empty label.
    pub(crate) fn label(&self, scope: &TextScope<'_>, entity: Entity) -> Option<String> {
        self.shows_name.then(|| scope.action_name(&self.action_at(scope.fields.world, entity)))
    }

    /// Its controls, or the request for one.
    pub(crate) fn detail(&self, scope: &TextScope<'_>, entity: Entity) -> String {
        let device = match (self.device, scope.device_at(entity)) {
            (RebindDevice::Pad, _) | (RebindDevice::Auto, DeviceKind::Pad) => ControlDevice::Pad,
            _ => ControlDevice::Keys,
        };
        if self.listening {
            return match device {
                ControlDevice::Keys => scope.word("control-press-key", "Press a key…"),
                ControlDevice::Pad => scope.word("control-press-button", "Press a button…"),
            };
        }
        let action = self.action_at(scope.fields.world, entity);
        let slot = ControlSlot::new(&action, device, self.seat);
        scope.controls_name(&present_controls(&scope.fields.content.game, scope.fields.top, slot))
    }

    /// The reserved keys and the controls of the other device cancel, and a later seat has no mouse.
    fn takes(&self, control: InputBinding) -> bool {
        let fits = match self.device {
            RebindDevice::Auto => true,
            RebindDevice::Keys => !control.is_on_pad(),
            RebindDevice::Pad => control.is_on_pad(),
        };
        fits && !RESERVED_KEYS.map(InputBinding::Key).contains(&control)
            && (self.seat == 0 || !matches!(control, InputBinding::Mouse(_)))
    }
}

fn listen(context: &mut Context<'_>, entity: Entity, _: &mut Message) {
    let inputs = context.inputs.ignoring_holds();
    let has_clicked = |seat: &u8| {
        let input = inputs.of_seat(*seat);
        input.pressed("accept") || input.pressed("click") || input.released("click")
    };
    // The controls are the host's own, so a guest cannot have them changed.
    if inputs.taken_seats().find(has_clicked).is_some_and(|seat| inputs.is_guest(seat)) {
        return;
    }
    context.world.each::<&mut Rebind>(|other, widget| (widget.listening, widget.waited) = (other == entity, 0.0));
}

fn update(context: &mut Context<'_>) {
    fill_lists(context);
    let listening = context.world.iter::<&Rebind>().find(|(_, widget)| widget.listening);
    let Some((entity, mut widget)) = listening.map(|(entity, widget)| (entity, widget.clone())) else { return };
    let dt = context.dt_of(entity);
    if dt <= 0.0 {
        return;
    }
    widget.waited += dt;
    let is_double_click =
        |control: &InputBinding| *control == InputBinding::Mouse("left") && widget.waited < DOUBLE_CLICK_SECONDS;
    let control = context.input.control().filter(|control| !is_double_click(control));
    widget.listening = control.is_none() && widget.waited < widget.timeout;
    if let Some(control) = control.filter(|control| widget.takes(*control)) {
        assign(context, entity, &widget, control);
    }
    context.world.insert(entity, widget);
}

fn assign(context: &mut Context<'_>, entity: Entity, widget: &Rebind, control: InputBinding) {
    let (settings, action) = (&context.content().game, widget.action_at(context.world, entity));
    let slot = ControlSlot::new(&action, ControlDevice::of(control), widget.seat);
    if !settings.actions.contains_key(&action) {
        return context.report(entity, format!("there is no action `{action}` to rebind"));
    }
    if slot.seat > settings.seats.len() {
        return context
            .report(entity, format!("seat {} has no keys to rebind; list it under `seats` in game.json", slot.seat));
    }
    let is_shared =
        settings.lists_seats || slot.seat > 0 || context.seats().any(|seat| seat > 0 && !context.inputs.is_guest(seat));
    if rebind(settings, context.world, slot, control, if is_shared { settings.seats.len() + 1 } else { 1 }) {
        context.messages.send(entity, Message::new("changed").with("value", Name::from(control.to_string())));
    }
}

fn fill_lists(context: &mut Context<'_>) {
    let lists: Vec<_> = context.world.iter::<&ActionList>().map(|(entity, list)| (entity, list.clone())).collect();
    if lists.is_empty() {
        return;
    }
    let content = context.content();
    let idle =
        context.with_resource(|_, idle: &mut IdleActions| idle.0.get_or_insert_with(|| idle_actions(content)).clone());
    for (entity, list) in lists {
        let is_listed = |action: &&Name| *action != "click" && !idle.contains(action) && !list.except.contains(action);
        let actions: Vec<_> = content.game.actions.keys().filter(is_listed).cloned().collect();
        if actions != list.actions {
            context.world.insert(entity, ActionList { actions, ..list });
        }
        if context.world.get::<ItemList>(entity).is_some_and(|items| items.field.is_empty())
            && let Some(items) = context.world.get_mut::<ItemList>(entity)
        {
            items.field = Name::new_static("action_list.actions");
        }
    }
}

/// An offered action is used by the behaviour of its name.
fn idle_actions(content: &Content) -> Vec<Name> {
    let is_used = |action: &Name| {
        let has_it = |spec: &weft_content::EntitySpec| spec.component_as(action, &content.schemas).is_some();
        content.types.values().any(|ty| ty.blueprint.flatten(action, None, &content.schemas).iter().any(has_it))
            || content.worlds.values().any(|world| world.entities.values().any(|spec| has_it(spec)))
    };
    content.game.offered_actions.iter().filter(|action| !is_used(action)).cloned().collect()
}
