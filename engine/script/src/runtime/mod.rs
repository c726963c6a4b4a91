//! What every script function rests on: the running call and its rollback, handles, conversion of values, and errors.

pub(crate) mod bind;
pub(crate) mod call;
pub(crate) mod convert;
pub(crate) mod error;
pub(crate) mod handles;
