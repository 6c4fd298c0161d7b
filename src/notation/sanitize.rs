//! Makes untrusted text safe to print.

/// Removes or replaces the characters that could control a terminal or reorder a line.
pub fn sanitize_text(text: &str) -> String {
    text.chars().filter_map(sanitize_character).collect()
}

fn sanitize_character(character: char) -> Option<char> {
    match character {
        '\r' => None,
        '\n' => Some(character),
        '\t' => Some(' '),
        // These are the bidirectional formatting characters, and two noncharacters.
        '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{FFFE}' | '\u{FFFF}' => {
            Some(char::REPLACEMENT_CHARACTER)
        }
        _ if character.is_control() => Some(char::REPLACEMENT_CHARACTER),
        _ => Some(character),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_newline_is_the_only_control_character_that_is_kept() {
        assert_eq!(
            sanitize_text("a\tb\r\n\u{1b}c\u{202E}"),
            "a b\n\u{FFFD}c\u{FFFD}"
        );
    }
}
