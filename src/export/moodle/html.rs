//! Adapts the tutor's HTML to Moodle, which has its own style sheet and filters all text.

use maud::Html;

/// Moodle does not have `assets/page.css`, so each class becomes an inline style. Users' text
/// cannot match these patterns, as its `<` and `"` are escaped.
const INLINE_STYLES: [(&str, &str); 7] = [
    (
        "<table>",
        r#"<table class="generaltable" style="width: auto">"#,
    ),
    (r#" class="name""#, r#" style="color: #1c5a9c""#),
    (r#" class="""#, ""),
    (r#" class="bar""#, r#" style="fill: #1c5a9c""#),
    (
        r#" class="lines""#,
        r#" style="margin: 0 0 1em 1.5em; white-space: pre-wrap""#,
    ),
    (
        r#" class="figures""#,
        r#" style="display: flex; flex-wrap: wrap; gap: 0.5em 2.5em; margin: 0 0 1em 1.5em""#,
    ),
    (r#" class="legend""#, r#" style="margin-top: 1em""#),
];
/// Moodle's codes are in braces, and each default emoticon has a bracket, a colon or a hyphen.
const FILTERED_CHARACTERS: &str = "{}():-";
const ARIA_LABEL_PREFIX: &str = "aria-label=\"";

/// Returns `markup` with inline styles, and with nothing in its text that Moodle would replace.
pub(super) fn to_moodle_html(markup: Html) -> String {
    let html = INLINE_STYLES
        .iter()
        .fold(markup.into_string(), |html, (class, style)| {
            html.replace(class, style)
        });
    let mut output = String::with_capacity(html.len() + html.len() / 4);
    for segment in html.split_inclusive('>') {
        let (text, tag) = segment.split_at(segment.find('<').unwrap_or(segment.len()));
        push_entity_encoded_text(&mut output, text);
        let label_start = tag
            .find(ARIA_LABEL_PREFIX)
            .map_or(tag.len(), |index| index + ARIA_LABEL_PREFIX.len());
        let label_end = tag[label_start..]
            .find('"')
            .map_or(tag.len(), |length| label_start + length);
        output.push_str(&tag[..label_start]);
        push_entity_encoded_text(&mut output, &tag[label_start..label_end]);
        output.push_str(&tag[label_end..]);
    }
    output
}

fn push_entity_encoded_text(output: &mut String, text: &str) {
    for character in text.chars() {
        // The MathJax filter looks for `\(` and `\)`.
        let is_math_delimiter = "()".contains(character) && output.ends_with('\\');
        if FILTERED_CHARACTERS.contains(character) && !is_math_delimiter {
            output.push_str(&format!("&#{};", u32::from(character)));
        } else {
            output.push(character);
        }
    }
}

#[cfg(test)]
mod tests {
    use maud::html;

    use super::*;

    #[test]
    fn emoticons_are_encoded_in_text_and_labels_but_tags_are_not_changed() {
        let markup = html! { svg aria-label="u(n)" font-size="14" { "8-) {x}" } };
        let expected =
            r#"<svg aria-label="u&#40;n&#41;" font-size="14">8&#45;&#41; &#123;x&#125;</svg>"#;
        assert_eq!(to_moodle_html(markup), expected);
    }

    #[test]
    fn math_delimiters_are_kept() {
        assert_eq!(to_moodle_html(html! { r"\(u(n)\)" }), r"\(u&#40;n&#41;\)");
    }

    #[test]
    fn a_name_keeps_its_colour() {
        assert_eq!(
            to_moodle_html(html! { span.name { "e0" } }),
            r#"<span style="color: #1c5a9c">e0</span>"#
        );
    }
}
