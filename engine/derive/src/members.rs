//! The code that both derives write for a list of named members.

use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::{Error, Fields, Ident, Result, Type};

use crate::attributes::{FieldOptions, doc_comment};

/// A field of a struct, or of an enum's case.
pub struct NamedMember {
    pub ident: Ident,
    /// The name in content files.
    pub name: String,
    ty: Type,
    doc: String,
    options: FieldOptions,
}

pub fn members(fields: &Fields) -> Result<Vec<NamedMember>> {
    let member = |field: &syn::Field| {
        let ident = field.ident.clone().ok_or_else(|| Error::new_spanned(field, "a field needs a name"))?;
        let options = FieldOptions::parse(&field.attrs)?;
        let name = options.name.clone().unwrap_or_else(|| ident.unraw().to_string());
        Ok(NamedMember { ident, name, ty: field.ty.clone(), doc: doc_comment(&field.attrs), options })
    };
    fields.iter().map(member).collect()
}

impl NamedMember {
    fn default_value(&self) -> TokenStream {
        let ty = &self.ty;
        self.options.default.as_ref().map_or_else(|| quote!(<#ty as Default>::default()), |value| quote!(#value))
    }

    fn schema(&self) -> TokenStream {
        let Self { name, ty, doc, options, .. } = self;
        let default = self.default_value();
        let (min, max) = (options.min.iter(), options.max.iter());
        let (unit, hint, key) = (options.unit.iter(), options.hint.iter(), options.key.iter());
        let FieldOptions { was, only_for, runtime, local, advanced, fits_picture, .. } = options;
        quote!({
            let mut field = weft::FieldSchema::new(#name, <#ty as weft::Field>::field_type());
            field.default = <#ty as weft::Field>::to_value(&#default);
            field.doc = #doc.into();
            field.runtime = #runtime;
            field.local = #local;
            field.advanced = #advanced;
            field.fits_picture = #fits_picture;
            field.computed = <#ty as weft::Field>::IS_COMPUTED;
            #(field.key = Some(#key.into());)*
            #(field.min = Some(f64::from(#min));)*
            #(field.max = Some(f64::from(#max));)*
            #(field.unit = #unit.into();)*
            #(field.hint = Some(weft::Hint::#hint);)*
            #(field.was.push(#was.into());)*
            #(field.only_for.push(#only_for.into());)*
            field
        })
    }
}

/// An expression: the members' `Vec<FieldSchema>`.
pub fn schemas(members: &[NamedMember]) -> TokenStream {
    let schemas = members.iter().map(NamedMember::schema);
    quote!(vec![#(#schemas),*])
}

/// The body of a struct literal that holds the defaults.
pub fn defaults(members: &[NamedMember]) -> TokenStream {
    let idents = members.iter().map(|member| &member.ident);
    let values = members.iter().map(NamedMember::default_value);
    quote!({ #(#idents: #values),* })
}

/// The body of a struct literal that reads each member from a local `record`.
pub fn read_from_record(members: &[NamedMember]) -> TokenStream {
    let reads = members.iter().map(|member| {
        let NamedMember { ident, name, .. } = member;
        let default = member.default_value();
        quote!(#ident: match record.get(#name).and_then(weft::Field::from_value) { Some(value) => value, None => #default })
    });
    quote!({ #(#reads),* })
}

/// A pattern's body that binds the members, and the `(name, value)` pairs made from those bindings.
pub fn write_to_record(members: &[NamedMember]) -> (TokenStream, TokenStream) {
    let idents: Vec<_> = members.iter().map(|member| &member.ident).collect();
    let names = members.iter().map(|member| &member.name);
    (quote!({ #(#idents),* }), quote!(#((#names, weft::Field::to_value(#idents)),)*))
}
