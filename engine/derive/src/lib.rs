//! The `Component` and `Field` derives. Use them through `weft_engine::prelude`.

mod attributes;
mod component;
mod field;
mod members;

use proc_macro::TokenStream;
use syn::{DeriveInput, parse_macro_input};

/// Makes a struct a component: publishes its schema and implements `Default` from the fields' defaults.
///
/// Doc comments become the schema's docs.
///
/// - `#[component(..)]` takes `name = ".."`, `group = ".."`, `requires(A, B)`, `sync = All` or `Owner`,
///   and `keep = Settings`.
/// - `#[field(..)]` takes `default = EXPR`, `min`, `max`, `unit = ".."`, `name = ".."`, `was = ".."`,
///   `hint = HINT`, `only_for = "case"`, `key = "member"` for a list whose items merge by name, `advanced`,
///   `fits_picture`, `runtime`, and `local` for runtime state that is never sent to guests.
#[proc_macro_derive(Component, attributes(component, field))]
pub fn derive_component(input: TokenStream) -> TokenStream {
    component::expand(&parse_macro_input!(input as DeriveInput)).unwrap_or_else(syn::Error::into_compile_error).into()
}

/// Lets a type be a component's field, and implements `Default`.
///
/// A struct becomes a `record`, an enum without data an `enum`, and any other enum a `variant`.
/// The first case is the default. Members and cases take `#[field(..)]` as in `Component`.
#[proc_macro_derive(Field, attributes(field))]
pub fn derive_field(input: TokenStream) -> TokenStream {
    field::expand(&parse_macro_input!(input as DeriveInput)).unwrap_or_else(syn::Error::into_compile_error).into()
}
