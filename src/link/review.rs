//! Translates or links, and keeps what the review page shows.

use std::iter::once;

use super::stages::{EntryPoint, arrange};
use crate::review::Input;
use crate::{Error, Request, Review, Translator};

impl Translator {
    /// Makes a page that shows why each line of a shader is there. One stage is
    /// [emitted](Self::emit), and several are [linked](Self::link). Each comes with what the page
    /// calls it, such as its file's name.
    ///
    /// ```
    /// use glslgen::{Options, Request, Translator};
    ///
    /// let mut translator = Translator::new(Options::default());
    /// let module = translator.read(&std::fs::read("examples/shaders/lit.frag.spv")?)?;
    /// let review = translator.review([("lit.frag", &module)], &Request::new())?;
    /// assert!(review.html().contains("<title>lit.frag"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn review<'a>(
        &mut self,
        stages: impl IntoIterator<Item = (impl Into<String>, impl Into<EntryPoint<'a>>)>,
        request: &Request,
    ) -> Result<Review, Error> {
        let stages = stages.into_iter().map(|(name, entry)| (name.into(), entry.into()));
        let (names, entries): (Vec<String>, Vec<EntryPoint<'a>>) = stages.unzip();
        let mut parts = Vec::new();
        for entry in &entries {
            parts.extend(arrange(once(entry.clone()), request, self.host().is_vulkan())?);
        }
        self.records = Some(Vec::new());
        let shaders = match &parts[..] {
            [only] => self.emit(&only.module, &only.request).map(|shader| vec![shader]),
            _ => self.link(entries, request).map(|pipeline| pipeline.into_shaders()),
        };
        let records = self.records.take().unwrap_or_default();
        let inputs = names.iter().zip(&parts).map(|(name, part)| Input {
            name,
            stage: part.stage,
            module: &part.module,
        });
        Review::new(shaders?, &records, &Vec::from_iter(inputs))
    }
}
