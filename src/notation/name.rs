//! Normalises the spelling of names, so that they can be compared.

use unicode_normalization::UnicodeNormalization;

use super::normalize::normalize_symbols;

/// [`find_closest_name`] does not compare longer names.
const MAX_NAME_LENGTH: usize = 100;

/// Returns the canonical spelling of `name`: `E0`, `e_0` and `e₀` all become `e0`, and `α0` and
/// `alpha0` become `a0`.
///
/// Letters become lowercase. `_`, `-` and spaces are removed, except for a leading minus sign and
/// for a separator between digits, which becomes `_`.
pub fn normalize_name(name: &str) -> String {
    let is_canonical = name
        .bytes()
        .all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit())
        && !name.contains("alpha");
    if is_canonical {
        return name.to_owned();
    }
    // NFKC can produce symbols that need normalising again, such as the minus sign from `⁻`.
    let compatibility_form: String = normalize_symbols(name).nfkc().collect();
    let lowercase = normalize_symbols(&compatibility_form).to_lowercase();

    let mut normalized = String::new();
    let mut rest = lowercase.trim();
    let mut previous: Option<char> = None;
    let mut follows_separator = false;
    while let Some(mut character) = rest.chars().next() {
        rest = match rest.strip_prefix("alpha") {
            Some(after_alpha)
                if !previous.is_some_and(char::is_alphabetic)
                    && !after_alpha.starts_with(char::is_alphabetic) =>
            {
                after_alpha
            }
            _ => &rest[character.len_utf8()..],
        };
        if character == 'α' {
            character = 'a';
        }
        let is_separator =
            matches!(character, '_' | ' ') || (character == '-' && previous.is_some());
        if !is_separator {
            let follows_digit = normalized.ends_with(|last: char| last.is_ascii_digit());
            if follows_separator && follows_digit && character.is_ascii_digit() {
                normalized.push('_');
            }
            normalized.push(character);
        }
        follows_separator = is_separator;
        previous = Some(character);
    }
    normalized
}

/// Replaces each arrow in `text` with `→`. The dash that begins a labelled arrow, as in
/// `e0 -a0-> e1`, also becomes `→`. The symbols of `text` must be normalised.
pub(super) fn normalize_arrows(text: &str) -> String {
    let mut normalized = String::new();
    let mut segments = text.split_inclusive(['>', '→']).peekable();
    while let Some(segment) = segments.next() {
        let Some(before_arrow) = strip_trailing_arrow(segment) else {
            normalized.push_str(segment);
            continue;
        };
        let has_target = segments.peek().is_some();
        match split_arrow_source_and_label(before_arrow) {
            Some((source, label)) if has_target => normalized.extend([source, "→", label]),
            _ => normalized.push_str(before_arrow),
        }
        normalized.push('→');
    }
    normalized
}

/// Returns `text` without its final arrow, or `None` if it does not end in one.
fn strip_trailing_arrow(text: &str) -> Option<&str> {
    let before_head = text.strip_suffix('→').or_else(|| {
        text.strip_suffix('>')
            .filter(|before| before.ends_with(['-', '=']))
    })?;
    Some(before_head.trim_end_matches(['-', '=']))
}

/// Splits text such as `e0 -a0` into its source and its label.
fn split_arrow_source_and_label(text: &str) -> Option<(&str, &str)> {
    let offset = text.trim_end().rfind(" -")?;
    let source = &text[..offset];
    let label = &text[offset + " -".len()..];
    // A dash is a minus sign if no name precedes it, or if a digit follows it.
    let follows_name = source.trim_end().ends_with(|c| !",;([{".contains(c));
    let precedes_digit = label.starts_with(|c: char| c.is_ascii_digit());
    (follows_name && !precedes_digit).then(|| (source, label.trim_start_matches('-')))
}

/// Splits a key of a world file at spaces, commas, semicolons, arrows and brackets.
pub fn split_world_key_into_names(key: &str) -> Vec<String> {
    if key
        .bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || b" _".contains(&byte))
    {
        return split_at_delimiters(key);
    }
    // The trailing space gives a target to a final arrow, as in "e0 -a0->".
    let padded_key = format!("{} ", normalize_symbols(key));
    split_at_delimiters(&normalize_arrows(&padded_key))
}

fn split_at_delimiters(text: &str) -> Vec<String> {
    text.split(|c| " ,;→()[]{}⟨⟩<>".contains(c))
        .filter(|name| !name.is_empty())
        .map(str::to_owned)
        .collect()
}

/// Returns the one of `names` with the least edit distance from `input`, if that distance is at
/// most a third of the length of `input`, rounded up.
pub fn find_closest_name<'a>(
    input: &str,
    names: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let input = normalize_name(input);
    let max_distance = input.chars().count().div_ceil(3);
    names
        .into_iter()
        .filter(|name| name.len().max(input.len()) <= MAX_NAME_LENGTH)
        .map(|name| (strsim::osa_distance(&input, &normalize_name(name)), name))
        .filter(|&(distance, _)| distance <= max_distance)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, name)| name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_name_are_equal() {
        for name in ["A0", "a_0", "a₀", "α0", "alpha 0", r"\alpha_{0}"] {
            assert_eq!(normalize_name(name), "a0", "{name}");
        }
    }

    #[test]
    fn a_leading_minus_and_a_separator_between_digits_are_kept() {
        assert_eq!(normalize_name("-1"), "-1");
        assert_eq!(normalize_name("Cell 1-2"), "cell1_2");
    }

    #[test]
    fn a_key_is_split_at_labelled_arrows() {
        assert_eq!(
            split_world_key_into_names("e0 -a0-> e1 --a1-->"),
            ["e0", "a0", "e1", "a1"]
        );
    }

    #[test]
    fn only_a_close_name_is_suggested() {
        assert_eq!(
            find_closest_name("horizn", ["start", "horizon"]),
            Some("horizon")
        );
        assert_eq!(find_closest_name("goal", ["start", "horizon"]), None);
    }
}
