//! Names for what users' helper files define. They give way to resources, which programs look up,
//! and to the built-in helpers.

use super::Names;
use crate::fnv::hash_of;
use crate::glsl::scan::Scan;
use crate::ir::Module;

impl Names {
    /// One of the symbols of the file that a user helper is from.
    pub fn user_symbol(&self, m: &Module, helper: usize, symbol: usize) -> &str {
        let key = (helper - m.user_helpers[helper].index, symbol);
        self.user_symbols.get(&key).map_or("", |&name| self.text(name))
    }

    pub fn user_helper(&self, m: &Module, helper: usize) -> &str {
        let it = &m.user_helpers[helper];
        let mut mentioned = it.definition().mentions.iter().map(|&(_, symbol)| symbol);
        let own = mentioned.find(|&symbol| it.file.symbols[symbol] == it.name());
        own.map_or("", |symbol| self.user_symbol(m, helper, symbol))
    }

    /// Keeps globals from hiding the functions of GLSL's that the helpers call.
    pub(super) fn protect_outside_calls(&mut self, m: &Module, scan: &Scan) {
        let mut last_file = None;
        for index in scan.user_helpers.iter() {
            let helper = &m.user_helpers[index];
            if last_file.replace(index - helper.index) != Some(index - helper.index) {
                for name in &helper.file.outside_calls {
                    self.taken.insert(hash_of(name.as_bytes()), 1);
                }
            }
        }
    }

    pub(super) fn name_user_helpers(&mut self, m: &Module, scan: &Scan) {
        self.user_symbols.clear();
        for index in scan.user_helpers.iter() {
            let helper = &m.user_helpers[index];
            for &(_, symbol) in &helper.definition().mentions {
                let (key, wanted) = ((index - helper.index, symbol), &helper.file.symbols[symbol]);
                while !self.user_symbols.contains_key(&key) {
                    let draft = self.draft_or(wanted, "helper", None);
                    let name = self.claim(draft);
                    // A new name must not be that of one of the file's variables.
                    if self.text(name) == wanted || !helper.file.declared.contains(self.text(name))
                    {
                        self.user_symbols.insert(key, name);
                    }
                }
            }
        }
    }
}
