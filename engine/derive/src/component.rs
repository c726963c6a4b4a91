//! Expands `#[derive(Component)]`.

use heck::ToSnakeCase;
use proc_macro2::TokenStream;
use quote::quote;
use syn::{Data, DeriveInput, Error, Result};

use crate::attributes::{ComponentOptions, doc_comment};
use crate::members::{defaults, members, schemas};

pub fn expand(input: &DeriveInput) -> Result<TokenStream> {
    let Data::Struct(data) = &input.data else {
        return Err(Error::new_spanned(input, "a component is a struct"));
    };
    let ident = &input.ident;
    let ComponentOptions { name, group, requires, sync, keep } = ComponentOptions::parse(&input.attrs)?;
    let name = name.unwrap_or_else(|| ident.to_string().to_snake_case());
    let doc = doc_comment(&input.attrs);
    // As iterators, so that `#(..)*` emits a line only for an option that is given.
    let (group, sync, keep) = (group.iter(), sync.iter(), keep.iter());
    let members = members(&data.fields)?;
    let schemas = schemas(&members);
    let defaults = defaults(&members);
    let idents: Vec<_> = members.iter().map(|member| &member.ident).collect();
    let indices: Vec<_> = (0..members.len()).collect();
    Ok(quote! {
        const _: () = {
            use ::weft_engine::schema as weft;

            #[automatically_derived]
            impl Default for #ident {
                fn default() -> Self {
                    Self #defaults
                }
            }

            #[automatically_derived]
            impl weft::Component for #ident {
                const NAME: &'static str = #name;

                fn schema() -> weft::Schema {
                    let mut schema = weft::Schema::new(#name, #schemas);
                    schema.doc = #doc.into();
                    #(schema.group = #group.into();)*
                    #(schema.sync = weft::Replication::#sync;)*
                    #(schema.keep = weft::Retention::#keep;)*
                    #(schema.requires.push(<#requires as weft::Component>::NAME.into());)*
                    schema
                }

                #[inline(always)]
                fn field(&self, index: usize) -> weft::Value {
                    match index {
                        #(#indices => weft::Field::to_value(&self.#idents),)*
                        _ => weft::Value::Null,
                    }
                }

                #[inline(always)]
                fn set_field(&mut self, index: usize, value: &weft::Value) {
                    match (index, value) {
                        #((#indices, value) => if let Some(value) = weft::Field::from_value(value) { self.#idents = value },)*
                        _ => {}
                    }
                }
            }
        };
    })
}
