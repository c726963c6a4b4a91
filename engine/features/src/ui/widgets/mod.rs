//! The widgets' components, each with what is particular to it. `menu` works them, and `render::widgets` draws them.

mod button;
mod choice;
mod drag;
mod gauges;
mod keyboard;
mod rebind;
mod row;
mod slider;
mod text_field;
mod toggle;
mod tooltip;
mod value;

use weft_data::ecs::{Storable, World};
use weft_data::schema::{Entity, Name};
use weft_sim::{Context, FieldPath, Registry, SystemSetup};

pub use self::button::Button;
pub(crate) use self::button::ButtonPress;
pub(crate) use self::choice::{Choice, readable};
pub(crate) use self::drag::{Draggable, DropTarget};
pub(crate) use self::gauges::{Bar, FillDirection, GaugeLevel, IconRow};
pub(crate) use self::keyboard::{KeyCap, OnScreenKeyboard};
pub use self::rebind::is_rebinding;
pub(crate) use self::rebind::{ActionList, Rebind};
pub(crate) use self::row::{Control, WidgetRow, is_stacked};
pub(crate) use self::slider::Slider;
pub use self::text_field::{TextField, edited_field};
pub(crate) use self::toggle::Toggle;
pub(crate) use self::tooltip::Tooltip;
use crate::text::{FieldView, TextScope};

pub(super) fn plugin(registry: &mut Registry) {
    registry.component::<Bar>().check(Bar::check);
    registry.component::<IconRow>().check(IconRow::check);
    registry.component::<Slider>().check(Slider::check);
    registry.component::<Toggle>().check(Toggle::check);
    registry.component::<Choice>().check(Choice::check);
    registry.component::<TextField>().check(TextField::check);
    registry.component::<Tooltip>();
    registry.component::<Draggable>().check(Draggable::check);
    registry.component::<DropTarget>().check(DropTarget::check).on("dropped", drag::take_drop);
    rebind::plugin(registry);
}

pub(super) fn declare_uses(system: SystemSetup<'_>) -> SystemSetup<'_> {
    system.uses::<Bar>().uses::<IconRow>().uses::<Slider>().uses::<Toggle>().uses::<Choice>().uses::<TextField>()
}

/// The names of the components that the entity's widgets read whenever they are drawn.
pub fn bound_components(world: &World, entity: Entity) -> Vec<Name> {
    let paths = [
        world.get::<Bar>(entity).map(|widget| &widget.field),
        world.get::<IconRow>(entity).map(|widget| &widget.field),
        world.get::<Slider>(entity).map(|widget| &widget.field),
        world.get::<Toggle>(entity).map(|widget| &widget.field),
        world.get::<Choice>(entity).map(|widget| &widget.field),
        world.get::<TextField>(entity).map(|widget| &widget.field),
    ];
    let component =
        |path: &Name| path.split('.').find(|step| !["game", FieldPath::HERO, "parent"].contains(step)).map(Name::from);
    paths.into_iter().flatten().filter_map(component).collect()
}

/// Copies each bound field into its widget's `value`, where rules and scripts read it.
pub(super) fn follow_fields(context: &mut Context<'_>) {
    follow(context, Bar::followed);
    follow(context, IconRow::followed);
    follow(context, Slider::followed);
    follow(context, Toggle::followed);
    follow(context, Choice::followed);
    follow(context, TextField::followed);
}

/// `followed` gives the component anew if it is behind its field.
fn follow<W: Storable>(context: &mut Context<'_>, followed: fn(&W, &FieldView<'_>, Entity) -> Option<W>) {
    if context.world.iter::<&W>().next().is_none() {
        return;
    }
    let fields = TextScope::of(context).fields;
    let widgets = fields.world.iter::<&W>();
    let changed: Vec<_> =
        widgets.filter_map(|(entity, widget)| Some((entity, followed(widget, &fields, entity)?))).collect();
    for (entity, widget) in changed {
        context.world.insert(entity, widget);
    }
}
