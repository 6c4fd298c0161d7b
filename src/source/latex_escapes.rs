//! Detects LaTeX commands that TOML corrupts in double quotes, where `\t`, `\n`, `\r`, `\f`, `\b`
//! and `\e` are escapes.

use std::ops::Range;

use super::Diagnostic;

/// Commands whose escape is never intended, so that they can be restored. Each pair has the parsed
/// text and then the source text.
const RESTORED_COMMANDS: [(&str, &str); 6] = [
    ("\to ", r"\to "),
    ("\times", r"\times"),
    ("\text{", r"\text{"),
    ("\rightarrow", r"\rightarrow"),
    ("\u{C}rac", r"\frac"),
    ("\u{8}eta", r"\beta"),
];
/// Commands that start with `\t` or `\n`. Before any other letters, those escapes are accepted.
const UNAMBIGUOUS_COMMANDS: &[&str] = &[
    "nabla",
    "neq",
    "newcommand",
    "newline",
    "nexists",
    "ngeq",
    "nleq",
    "nmid",
    "noindent",
    "nolimits",
    "nonumber",
    "notin",
    "nsubseteq",
    "tau",
    "tbinom",
    "textbf",
    "textit",
    "textrm",
    "textsc",
    "textsf",
    "textstyle",
    "texttt",
    "tfrac",
    "therefore",
    "theta",
    "tilde",
    "triangle",
    "triangleq",
    "tt",
];
/// Commands that could also be a line break or a tab before a word, as in `\nu(r) = 3`.
const AMBIGUOUS_COMMANDS: &[&str] = &[
    "ne", "neg", "ni", "not", "nu", "tan", "tanh", "text", "to", "top",
];

pub(super) fn restore_corrupted_latex_commands(parsed_text: &str) -> String {
    RESTORED_COMMANDS
        .iter()
        .fold(parsed_text.to_owned(), |text, (parsed, typed)| {
            text.replace(parsed, typed)
        })
}

/// Returns a diagnostic for the first LaTeX command that TOML corrupts in the string or key at
/// `span` of `source_text`.
pub(super) fn find_corrupted_command(source_text: &str, span: &Range<usize>) -> Option<Diagnostic> {
    let literal = source_text
        .get(span.clone())
        .filter(|literal| literal.starts_with('"'))?;
    let mut characters = literal.char_indices();
    while let Some((index, _)) = characters.find(|&(_, character)| character == '\\') {
        let (_, escape) = characters.next()?;
        let command = literal[index + 1..]
            .split(|c: char| !c.is_ascii_alphabetic())
            .next()
            .unwrap_or_default();
        let end = index + 1 + command.len();
        let is_restored = RESTORED_COMMANDS
            .iter()
            .any(|(_, typed)| literal[index..].starts_with(typed));
        let is_corrupted = match escape {
            't' | 'n' => {
                UNAMBIGUOUS_COMMANDS.contains(&command)
                    || literal[index..].starts_with(r"\not=")
                    || (AMBIGUOUS_COMMANDS.contains(&command)
                        && is_in_formula(&literal[..index], &literal[end..]))
            }
            'r' | 'f' | 'b' | 'e' => command.len() > 1,
            _ => false,
        };
        if is_corrupted && !is_restored {
            let message =
                format!("in double quotes, TOML reads the \\{escape} of \\{command} as an escape");
            return Some(Diagnostic::new(
                span.start + index..span.start + end,
                message,
                "use single quotes, as in '$\\tau(r)$'",
            ));
        }
    }
    None
}

/// Returns whether the text between `before` and `after` is inside `$…$`, or has a space on each
/// side as an operator does.
fn is_in_formula(before: &str, after: &str) -> bool {
    let count_delimiters = |text: &str| text.matches('$').count() - text.matches("${").count();
    let is_between_delimiters = count_delimiters(before) % 2 == 1 && count_delimiters(after) > 0;
    is_between_delimiters || (before.ends_with(' ') && after.starts_with(' '))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn find_command(literal: &str) -> Option<&str> {
        find_corrupted_command(literal, &(0..literal.len()))
            .map(|diagnostic| &literal[diagnostic.span])
    }

    #[test]
    fn a_command_that_starts_like_an_escape_is_found() {
        let cases = [
            (r#""If $\tau(r) \ne E$""#, r"\tau"),
            (r#""$x\ne y$""#, r"\ne"),
            (r#""x \ne y""#, r"\ne"),
            (r#""\forall r""#, r"\forall"),
            (r#""x \not= 3""#, r"\not"),
            (r#""\bot""#, r"\bot"),
            (r#""\exists r""#, r"\exists"),
            (r#""\\langle E \rangle""#, r"\rangle"),
            (r#""""a \notin B""""#, r"\notin"),
        ];
        for (literal, expected) in cases {
            assert_eq!(find_command(literal), Some(expected));
        }
    }

    #[test]
    fn line_breaks_tabs_and_restored_commands_are_accepted() {
        let literals = [
            r#""Scores:\nu(r) = ${p}\ne0 is the start""#,
            r#""It costs $5.\nNext, $6.""#,
            r#""a\tb\r\nc""#,
            r#""2 \times \frac{1}{2}""#,
            r#""\\tau""#,
            r"'\tau'",
        ];
        for literal in literals {
            assert_eq!(find_command(literal), None, "{literal}");
        }
    }
}
