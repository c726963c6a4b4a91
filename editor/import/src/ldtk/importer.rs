//! The state that every step of an LDtk import reads and adds to.

use super::background::LdtkBackgrounds;
use super::images::LdtkImages;
use super::project::LdtkProject;
use crate::common::names::UniqueNames;
use crate::common::output::Import;

pub(super) struct LdtkImporter<'a> {
    pub project: &'a LdtkProject,
    pub import: &'a mut Import,
    pub images: LdtkImages<'a>,
    pub backgrounds: LdtkBackgrounds,
    pub component_names: UniqueNames,
}

impl<'a> LdtkImporter<'a> {
    pub fn new(project: &'a LdtkProject, import: &'a mut Import) -> Self {
        Self {
            project,
            import,
            images: LdtkImages::new(project),
            backgrounds: LdtkBackgrounds::default(),
            component_names: UniqueNames::default(),
        }
    }
}
