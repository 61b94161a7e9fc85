//! Users' helper files: adding one to a module, and what a shader needs of them.

use std::sync::Arc;

use crate::error::Result;
use crate::ir::{HelperExtension, HelperFile, Module};

impl HelperFile {
    /// `name` is what messages call the file.
    #[cfg(feature = "user-helpers")]
    pub fn read(name: &str, source: &str) -> Result<Arc<Self>> {
        super::file::read(name, source).map(Arc::new)
    }

    #[cfg(not(feature = "user-helpers"))]
    pub fn read(name: &str, _source: &str) -> Result<Arc<Self>> {
        crate::error::refuse!(
            Unsupported,
            "the helper file {name} cannot be read: glslgen was built without its feature `user-helpers`"
        )
    }
}

impl Module {
    pub fn add_helper_file(&mut self, name: &str, source: &str) -> Result<()> {
        HelperFile::read(name, source).map(|file| self.add_helpers(&file))
    }
}

/// Which of a module's user helpers are printed.
#[derive(Debug, Default)]
pub(in crate::glsl) struct Included(Vec<bool>);

impl Included {
    pub fn reset(&mut self, m: &Module) {
        self.0.clear();
        self.0.resize(m.user_helpers.len(), false);
    }

    pub fn insert(&mut self, helper: usize) {
        self.0[helper] = true;
    }

    /// Adds what those inserted need. It goes backwards, since each comes after all of that.
    pub fn complete(&mut self, m: &Module) {
        for (index, helper) in m.user_helpers.iter().enumerate().rev() {
            if self.0[index] {
                let first = index - helper.index;
                helper.definition().needs.iter().for_each(|needed| self.0[first + needed] = true);
            }
        }
    }

    /// What each file asks for above the last of its definitions that is included.
    pub fn extensions<'a>(&self, m: &'a Module) -> impl Iterator<Item = &'a HelperExtension> {
        let (mut file, mut seen) = (0, 0);
        self.iter().flat_map(move |index| {
            let helper = &m.user_helpers[index];
            let first = index - helper.index;
            let start = if std::mem::replace(&mut file, first) == first { seen } else { 0 };
            seen = helper.definition().extensions.max(start);
            &helper.file.extensions[start..seen]
        })
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> {
        (0..self.0.len()).filter(|&index| self.0[index])
    }
}
