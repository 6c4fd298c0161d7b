//! Replaces each of the ways to type a symbol with one canonical character.

/// LaTeX commands and their replacements. A command that only sets a size is removed.
const LATEX_REPLACEMENTS: &[(&[&str], &str)] = &[
    (&["times", "cdot", "ast"], "×"),
    (&["div"], "/"),
    (&["alpha"], "α"),
    (&["emptyset", "varnothing", "empty"], "∅"),
    (&["bot", "perp"], "⊥"),
    (
        &["to", "rightarrow", "longrightarrow", "Rightarrow", "mapsto"],
        "→",
    ),
    (&["approx", "simeq", "sim"], "≈"),
    (&["ldots", "dots", "cdots"], "…"),
    (&["langle"], "⟨"),
    (&["rangle"], "⟩"),
    (&["lbrace"], "{"),
    (&["rbrace"], "}"),
    (&["tau"], "τ"),
    (&["Psi", "psi"], "Ψ"),
    (&["sum", "Sigma"], "Σ"),
    (&["mid"], "|"),
    (&["dfrac", "tfrac"], "\\frac"),
    (&["quad", "qquad"], " "),
    (&["left", "right", "big", "Big", "displaystyle"], ""),
];
/// LaTeX commands that are replaced by their argument.
const LATEX_TEXT_COMMANDS: &[&str] = &[
    "text", "textit", "textrm", "texttt", "mathrm", "mathit", "mathbf", "mathtt", "boxed",
];
/// After a backslash, each of these stands for itself.
const LATEX_ESCAPED_CHARACTERS: [char; 4] = ['{', '}', '%', '_'];
/// After a backslash, each of these is a space or a math delimiter, and is replaced by a space.
const LATEX_SPACING_CHARACTERS: [char; 9] = [',', ';', ':', '!', ' ', '(', ')', '[', ']'];

/// Replaces full-width characters, look-alike symbols and LaTeX commands. Superscripts and
/// subscripts are unchanged.
pub fn normalize_symbols(text: &str) -> String {
    let normalized: String = text
        .chars()
        .filter(|&c| !is_invisible(c) && c != '$')
        .map(normalize_character)
        .collect();
    if normalized.contains(['\\', '{']) {
        replace_latex_commands(&normalized)
    } else {
        normalized
    }
}

fn normalize_character(c: char) -> char {
    match c {
        '！'..='～' => char::from_u32(c as u32 - 0xFEE0).unwrap_or(c),
        '−' | '–' | '—' | '‐' | '‑' | '‒' | '─' | '﹣' => '-',
        '⋅' | '∗' | '✕' | '✖' | '⨯' => '×',
        '∙' | '•' => '·',
        '÷' | '⁄' | '∕' => '/',
        '。' => '.',
        '、' => ',',
        '′' | '’' | '‘' => '\'',
        '“' | '”' => '"',
        '⟶' | '⇒' | '↦' | '➔' | '➜' | '▶' => '→',
        '⌀' => '∅',
        '≃' | '≅' | '~' => '≈',
        _ if c.is_whitespace() => ' ',
        _ => c,
    }
}

/// Returns whether `c` is one of the zero-width characters that pasted text often contains.
fn is_invisible(c: char) -> bool {
    matches!(
        c,
        '\u{AD}' | '\u{200B}' | '\u{200E}' | '\u{200F}' | '\u{2060}' | '\u{FEFF}'
    )
}

fn replace_latex_commands(text: &str) -> String {
    let mut replacer = LatexReplacer {
        rest: text,
        output: String::new(),
        closers: Vec::new(),
    };
    while let Some(character) = replacer.rest.chars().next() {
        replacer.rest = &replacer.rest[character.len_utf8()..];
        match character {
            '{' => replacer.open_brace_group(),
            '}' => replacer.close_brace_group(),
            '\\' => replacer.replace_command(),
            _ => replacer.output.push(character),
        }
    }
    replacer.output
}

struct LatexReplacer<'t> {
    /// The input that has not been consumed.
    rest: &'t str,
    output: String,
    /// For each open group, the text that replaces its closing brace.
    closers: Vec<&'static str>,
}

impl LatexReplacer<'_> {
    fn consume_prefix(&mut self, prefix: &str) -> bool {
        let Some(rest) = self.rest.strip_prefix(prefix) else {
            return false;
        };
        self.rest = rest;
        true
    }

    fn open_brace_group(&mut self) {
        if self.consume_prefix(",}") {
            // `{,}` is LaTeX's comma within a number.
            self.output.push(',');
        } else if self.output.ends_with('_') {
            self.closers.push("");
        } else {
            self.output.push('{');
            self.closers.push("}");
        }
    }

    fn close_brace_group(&mut self) {
        self.output.push_str(self.closers.pop().unwrap_or("}"));
    }

    /// Handles the text after a backslash. An unknown command is copied unchanged.
    fn replace_command(&mut self) {
        let name_length = self
            .rest
            .bytes()
            .take_while(u8::is_ascii_alphabetic)
            .count();
        let (name, rest) = self.rest.split_at(name_length);
        self.rest = rest;
        let replacement = LATEX_REPLACEMENTS
            .iter()
            .find(|(names, _)| names.contains(&name));
        if let Some((_, symbol)) = replacement {
            self.output.push_str(symbol);
        } else if LATEX_TEXT_COMMANDS.contains(&name) && self.consume_prefix("{") {
            self.closers.push("");
        } else if name == "xrightarrow" && self.consume_prefix("{") {
            self.output.push('→');
            self.closers.push("→");
        } else if name.is_empty() && rest.starts_with(LATEX_ESCAPED_CHARACTERS) {
            self.output.push_str(&rest[..1]);
            self.rest = &rest[1..];
        } else if name.is_empty() && rest.starts_with(LATEX_SPACING_CHARACTERS) {
            self.output.push(' ');
            self.rest = &rest[1..];
        } else {
            self.output.extend(["\\", name]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn look_alike_symbols_are_replaced() {
        assert_eq!(normalize_symbols("−１２ ÷ 3\u{200B}"), "-12 / 3");
    }

    #[test]
    fn latex_commands_are_replaced() {
        assert_eq!(
            normalize_symbols(r"$e_{0}\xrightarrow{\alpha}\text{end}$"),
            "e_0→α→end"
        );
        assert_eq!(normalize_symbols(r"\{1{,}5\,\%\}"), "{1,5 %}");
    }

    #[test]
    fn an_unknown_command_is_unchanged() {
        assert_eq!(normalize_symbols(r"\frac{1}{2}"), r"\frac{1}{2}");
    }
}
