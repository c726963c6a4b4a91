//! Expands `#[derive(Field)]` for records, enums and variants.

use heck::ToSnakeCase;
use proc_macro2::TokenStream;
use quote::quote;
use syn::{Data, DataEnum, DeriveInput, Error, Ident, Result};

use crate::attributes::FieldOptions;
use crate::members::{NamedMember, defaults, members, read_from_record, schemas, write_to_record};

/// The bodies of the four generated functions.
struct FieldImpl {
    default: TokenStream,
    field_type: TokenStream,
    to_value: TokenStream,
    from_value: TokenStream,
}

struct EnumCase {
    ident: Ident,
    name: String,
    members: Vec<NamedMember>,
}

pub fn expand(input: &DeriveInput) -> Result<TokenStream> {
    let FieldImpl { default, field_type, to_value, from_value } = match &input.data {
        Data::Struct(data) => record(&members(&data.fields)?),
        Data::Enum(data) if !data.variants.is_empty() => {
            let cases = cases(data)?;
            if cases.iter().all(|case| case.members.is_empty()) { plain_enum(&cases) } else { variant(&cases) }
        }
        _ => return Err(Error::new_spanned(input, "a field is a struct, or an enum with at least one case")),
    };
    let ident = &input.ident;
    Ok(quote! {
        const _: () = {
            use ::weft_engine::schema as weft;

            #[automatically_derived]
            impl Default for #ident {
                fn default() -> Self { #default }
            }

            #[automatically_derived]
            impl weft::Field for #ident {
                fn field_type() -> weft::FieldType { #field_type }
                fn to_value(&self) -> weft::Value { #to_value }
                fn from_value(value: &weft::Value) -> Option<Self> { #from_value }
            }
        };
    })
}

fn cases(data: &DataEnum) -> Result<Vec<EnumCase>> {
    let case = |variant: &syn::Variant| {
        let name =
            FieldOptions::parse(&variant.attrs)?.name.unwrap_or_else(|| variant.ident.to_string().to_snake_case());
        Ok(EnumCase { ident: variant.ident.clone(), name, members: members(&variant.fields)? })
    };
    data.variants.iter().map(case).collect()
}

fn record(members: &[NamedMember]) -> FieldImpl {
    let defaults = defaults(members);
    let schemas = schemas(members);
    let reads = read_from_record(members);
    let (pattern, pairs) = write_to_record(members);
    FieldImpl {
        default: quote!(Self #defaults),
        field_type: quote!(weft::FieldType::Record(#schemas)),
        to_value: quote!(let Self #pattern = self; weft::Value::Record([#pairs].into())),
        from_value: quote!(let record = value.as_record()?; Some(Self #reads)),
    }
}

fn plain_enum(cases: &[EnumCase]) -> FieldImpl {
    let idents: Vec<_> = cases.iter().map(|case| &case.ident).collect();
    let names: Vec<_> = cases.iter().map(|case| &case.name).collect();
    let first = idents[0];
    FieldImpl {
        default: quote!(Self::#first),
        field_type: quote!(weft::FieldType::Enum(vec![#(#names.into()),*])),
        to_value: quote!(match self { #(Self::#idents => #names.into()),* }),
        from_value: quote!(match value.as_text()? { #(#names => Some(Self::#idents),)* _ => None }),
    }
}

fn variant(cases: &[EnumCase]) -> FieldImpl {
    let idents: Vec<_> = cases.iter().map(|case| &case.ident).collect();
    let names: Vec<_> = cases.iter().map(|case| &case.name).collect();
    let schemas = cases.iter().map(|case| schemas(&case.members));
    let reads = cases.iter().map(|case| read_from_record(&case.members));
    let (patterns, pairs): (Vec<_>, Vec<_>) = cases.iter().map(|case| write_to_record(&case.members)).unzip();
    let first = idents[0];
    let defaults = defaults(&cases[0].members);
    FieldImpl {
        default: quote!(Self::#first #defaults),
        field_type: quote!(weft::FieldType::Variant(vec![#((#names.into(), #schemas)),*])),
        to_value: quote!(match self {
            #(Self::#idents #patterns => weft::Value::Record([("kind", weft::Value::from(#names)), #pairs].into()),)*
        }),
        from_value: quote! {
            let record = value.as_record()?;
            match record.get("kind")?.as_text()? { #(#names => Some(Self::#idents #reads),)* _ => None }
        },
    }
}
