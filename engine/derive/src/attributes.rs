//! Reads `#[component(..)]`, `#[field(..)]` and doc comments.

use syn::{Attribute, Expr, ExprLit, Ident, Lit, LitStr, Meta, Path, Result};

/// The arguments of `#[component(..)]`.
#[derive(Default)]
pub struct ComponentOptions {
    pub name: Option<String>,
    pub group: Option<String>,
    pub requires: Vec<Path>,
    pub sync: Option<Ident>,
    pub keep: Option<Ident>,
}

impl ComponentOptions {
    pub fn parse(attributes: &[Attribute]) -> Result<Self> {
        let mut options = Self::default();
        for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("component")) {
            attribute.parse_nested_meta(|meta| {
                match meta.path.get_ident().map(Ident::to_string).as_deref() {
                    Some("name") => options.name = Some(meta.value()?.parse::<LitStr>()?.value()),
                    Some("group") => options.group = Some(meta.value()?.parse::<LitStr>()?.value()),
                    Some("sync") => options.sync = Some(meta.value()?.parse()?),
                    Some("keep") => options.keep = Some(meta.value()?.parse()?),
                    Some("requires") => meta.parse_nested_meta(|required| {
                        options.requires.push(required.path);
                        Ok(())
                    })?,
                    _ => return Err(meta.error("expected `name`, `group`, `sync`, `keep` or `requires`")),
                }
                Ok(())
            })?;
        }
        Ok(options)
    }
}

/// The arguments of `#[field(..)]`.
#[derive(Default)]
pub struct FieldOptions {
    pub name: Option<String>,
    pub default: Option<Expr>,
    pub min: Option<Expr>,
    pub max: Option<Expr>,
    pub unit: Option<LitStr>,
    pub key: Option<LitStr>,
    pub hint: Option<Ident>,
    pub was: Vec<LitStr>,
    pub only_for: Vec<LitStr>,
    pub runtime: bool,
    pub local: bool,
    pub advanced: bool,
    pub fits_picture: bool,
}

impl FieldOptions {
    pub fn parse(attributes: &[Attribute]) -> Result<Self> {
        let mut options = Self::default();
        for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("field")) {
            attribute.parse_nested_meta(|meta| {
                match meta.path.get_ident().map(Ident::to_string).as_deref() {
                    Some("name") => options.name = Some(meta.value()?.parse::<LitStr>()?.value()),
                    Some("default") => options.default = Some(meta.value()?.parse()?),
                    Some("min") => options.min = Some(meta.value()?.parse()?),
                    Some("max") => options.max = Some(meta.value()?.parse()?),
                    Some("unit") => options.unit = Some(meta.value()?.parse()?),
                    Some("key") => options.key = Some(meta.value()?.parse()?),
                    Some("hint") => options.hint = Some(meta.value()?.parse()?),
                    Some("was") => options.was.push(meta.value()?.parse()?),
                    Some("only_for") => options.only_for.push(meta.value()?.parse()?),
                    Some("advanced") => options.advanced = true,
                    Some("fits_picture") => options.fits_picture = true,
                    Some("runtime") => options.runtime = true,
                    Some("local") => {
                        options.runtime = true;
                        options.local = true;
                    }
                    _ => {
                        return Err(meta.error(
                            "expected `default`, `min`, `max`, `unit`, `name`, `was`, `hint`, `key`, `only_for`, `advanced`, `fits_picture`, `runtime` or `local`",
                        ));
                    }
                }
                Ok(())
            })?;
        }
        Ok(options)
    }
}

/// The item's doc comment as one paragraph.
pub fn doc_comment(attributes: &[Attribute]) -> String {
    let lines = attributes.iter().filter_map(|attribute| match &attribute.meta {
        Meta::NameValue(pair) if pair.path.is_ident("doc") => match &pair.value {
            Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) => Some(text.value().trim().to_owned()),
            _ => None,
        },
        _ => None,
    });
    lines.collect::<Vec<_>>().join(" ")
}
