//! The bridge between Rust types and schemas. The derives of the same names implement these traits.

use std::sync::Arc;

use glam::Vec2;

use super::{AssetKind, Cells, Color, Entity, FieldSchema, FieldType, Name, Record, Schema, Value};

/// A struct that designers can add to entities. Derive it.
pub trait Component: Clone + Default + Send + Sync + 'static {
    /// The key in content files.
    const NAME: &'static str;

    /// The component's schema.
    fn schema() -> Schema;

    /// The field at `index` in the schema.
    fn field(&self, index: usize) -> Value;

    /// Writes the field at `index`. A value of another type is ignored.
    fn set_field(&mut self, index: usize, value: &Value);

    /// Builds the component from a record in its schema's order.
    fn from_record(record: &Record) -> Self {
        let mut component = Self::default();
        for (index, value) in record.values().enumerate() {
            component.set_field(index, value);
        }
        component
    }
}

/// A type that a component's field may have. Derive it for enums and nested structs.
#[diagnostic::on_unimplemented(
    message = "a component or resource cannot have a field of type `{Self}`",
    note = "use `bool`, `i64`, `f32`, `Name` for text, `Vec2`, `Color`, `Option<Entity>`, a `Vec` of those, or a type that derives `Field`"
)]
pub trait Field: Sized {
    /// Whether content may write a [`Formula`](super::Formula) in place of a value.
    const IS_COMPUTED: bool = false;

    /// The type that schemas give this field.
    fn field_type() -> FieldType;

    /// Converts to the dynamic form.
    fn to_value(&self) -> Value;

    /// The reverse of [`Field::to_value`].
    fn from_value(value: &Value) -> Option<Self>;
}

macro_rules! plain_field {
    ($($rust:ty => $case:ident),*) => {$(
        impl Field for $rust {
            fn field_type() -> FieldType {
                FieldType::$case
            }

            #[inline]
            fn to_value(&self) -> Value {
                Value::$case(self.to_owned())
            }

            #[inline]
            fn from_value(value: &Value) -> Option<Self> {
                if let Value::$case(inner) = value { Some(inner.to_owned()) } else { None }
            }
        }
    )*};
}

plain_field!(bool => Bool, i64 => Int, f32 => Float, Name => Text, Vec2 => Vec2, Color => Color, Cells => Cells);

macro_rules! reference_field {
    ($($(#[$doc:meta])* $rust:ident => $ty:expr),*) => {$(
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq, Eq)]
        pub struct $rust(pub Option<Name>);

        impl Field for $rust {
            fn field_type() -> FieldType {
                $ty
            }

            #[inline]
            fn to_value(&self) -> Value {
                self.0.clone().map_or(Value::Null, Value::Text)
            }

            #[inline]
            fn from_value(value: &Value) -> Option<Self> {
                Some(Self(Name::from_value(value)))
            }
        }
    )*};
}

reference_field!(
    /// A field that names a picture or sprite sheet of the project.
    ImagePath => FieldType::Asset(AssetKind::Image),
    /// A field that names a font of the project.
    FontPath => FieldType::Asset(AssetKind::Font),
    /// A field that names a sound or a piece of music.
    SoundPath => FieldType::Asset(AssetKind::Sound),
    /// A field that names a sound that is no cue.
    RecordingPath => FieldType::Asset(AssetKind::Recording),
    /// A field that names a tileset.
    TilesetPath => FieldType::Asset(AssetKind::Tileset),
    /// A field that names a file of tile rules.
    TileRulesPath => FieldType::Asset(AssetKind::TileRules),
    /// A field that names a sequence.
    SequencePath => FieldType::Asset(AssetKind::Sequence),
    /// A field that names a shader.
    ShaderPath => FieldType::Asset(AssetKind::Shader),
    /// A field that names an Ink file.
    StoryPath => FieldType::Asset(AssetKind::Story),
    /// A field that names an entity type.
    TypeName => FieldType::Type,
    /// A field that names a world.
    WorldName => FieldType::World
);

impl Field for Option<Entity> {
    fn field_type() -> FieldType {
        FieldType::Entity
    }

    #[inline]
    fn to_value(&self) -> Value {
        self.map_or(Value::Null, Value::Entity)
    }

    #[inline]
    fn from_value(value: &Value) -> Option<Self> {
        Some(if let Value::Entity(entity) = value { Some(*entity) } else { None })
    }
}

impl Field for Value {
    fn field_type() -> FieldType {
        FieldType::Any
    }

    #[inline]
    fn to_value(&self) -> Value {
        self.clone()
    }

    #[inline]
    fn from_value(value: &Value) -> Option<Self> {
        Some(value.clone())
    }
}

impl<T: Field> Field for Vec<T> {
    fn field_type() -> FieldType {
        FieldType::List(Box::new(FieldSchema::new("item", T::field_type())))
    }

    fn to_value(&self) -> Value {
        Value::List(self.iter().map(T::to_value).collect())
    }

    fn from_value(value: &Value) -> Option<Self> {
        if let Value::List(items) = value { items.iter().map(T::from_value).collect() } else { None }
    }
}

/// A list that copies of its component share.
impl<T: Field> Field for Arc<[T]> {
    fn field_type() -> FieldType {
        Vec::<T>::field_type()
    }

    fn to_value(&self) -> Value {
        Value::List(self.iter().map(T::to_value).collect())
    }

    fn from_value(value: &Value) -> Option<Self> {
        Vec::from_value(value).map(Self::from)
    }
}
