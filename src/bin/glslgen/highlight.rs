//! GLSL and text IR in a terminal's colours.

#[path = "../../syntax.rs"]
#[allow(dead_code, reason = "the library uses the rest")]
mod syntax;

use anstyle::{AnsiColor, Style};

use syntax::{Kind, Language, tokens};

pub fn colored(code: &str) -> String {
    let language = if code.starts_with("#version") { Language::Glsl } else { Language::Ir };
    let mut text = String::with_capacity(2 * code.len());
    for token in tokens(code, language) {
        let style = match token.kind {
            Kind::Comment => Style::new().dimmed(),
            Kind::Directive => AnsiColor::Blue.on_default().bold(),
            Kind::Keyword => AnsiColor::Magenta.on_default(),
            Kind::Type => AnsiColor::Cyan.on_default(),
            Kind::Call | Kind::Builtin => AnsiColor::Blue.on_default(),
            Kind::Number => AnsiColor::Yellow.on_default(),
            Kind::String => AnsiColor::Green.on_default(),
            Kind::Name | Kind::Mark | Kind::Space => Style::new(),
        };
        text += &format!("{style}{}{style:#}", token.text);
    }
    text
}
