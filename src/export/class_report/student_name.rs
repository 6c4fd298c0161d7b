//! Decides whether two spellings of a student's name or id are one student.

use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

#[derive(Clone, Default)]
pub(super) struct StudentIdentity {
    /// Equal for all rows of one student.
    pub key: String,
    pub display_name: String,
}

impl StudentIdentity {
    pub fn from_name(name: &str) -> Self {
        Self {
            key: normalize_student_name(name),
            display_name: name.to_owned(),
        }
    }
}

/// Returns the canonical form of `name`. Case and the width of spaces are ignored, but the spaces
/// themselves are not: Li Na is not Lina. A numeric id loses the zeros that a spreadsheet may strip
/// or add.
fn normalize_student_name(name: &str) -> String {
    let name = name
        .nfkc()
        .collect::<String>()
        .to_lowercase()
        .split_whitespace()
        .join(" ");
    let integer_part = match name.split_once(['.', ',']) {
        Some((integer_part, "0" | "00")) => integer_part,
        _ => &name,
    };
    if is_digits(integer_part) {
        format!("{:0>1}", integer_part.trim_start_matches('0'))
    } else {
        name
    }
}

/// Returns whether `name` is like `1.23457E+11`, which is what a spreadsheet leaves of a long id.
pub(super) fn is_id_in_scientific_notation(name: &str) -> bool {
    name.split_once("E+").is_some_and(|(mantissa, exponent)| {
        is_digits(&mantissa.replacen(['.', ','], "", 1)) && is_digits(exponent)
    })
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_student_are_equal() {
        let pairs = [
            ("00123", "123"),
            ("123.00", "0123"),
            ("Li  Na", "li\u{A0}na"),
            ("Zoë", "Zoe\u{308}"),
            ("S1", "ｓ1"),
        ];
        for (left, right) in pairs {
            assert_eq!(normalize_student_name(left), normalize_student_name(right));
        }
    }

    #[test]
    fn names_of_different_students_are_not_equal() {
        for (left, right) in [
            ("Li Na", "Lina"),
            ("Jo-Ann", "Joann"),
            ("s01", "s1"),
            ("alpha", "a"),
            ("1230", "123"),
        ] {
            assert_ne!(normalize_student_name(left), normalize_student_name(right));
        }
    }
}
