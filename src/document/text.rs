//! Inline text, as a list of spans that each have a semantic role.

use std::fmt;
use std::hash::{BuildHasher, Hash};
use std::ops::Add;

use num_traits::{One, Signed};

use crate::model::{Number, integer};
use crate::notation::{format_approximation, format_decimal_or_fraction};

/// Builds a [`Text`] from a template and arguments that convert to `Text`, each of which keeps its
/// role. The placeholders are either all positional, `text!("{} runs", count)`, or all named,
/// `text!("{n} runs", n = count)`.
macro_rules! text {
    ($template:literal $(, $name:ident = $argument:expr)+ $(,)?) => {{
        // The compiler checks that every argument is used.
        _ = format_args!($template $(, $name = "")+);
        $crate::document::Text::from_named_template(
            $template,
            &[$((stringify!($name), $crate::document::Text::from($argument))),+],
        )
    }};
    ($template:literal $(, $argument:expr)* $(,)?) => {{
        // The compiler checks the number of placeholders.
        _ = format_args!($template $(, stringify!($argument))*);
        $crate::document::Text::from_template(
            $template,
            [$($crate::document::Text::from($argument)),*],
        )
    }};
}
pub(crate) use text;

/// A set with more members than this may be wrapped at its commas.
const MAX_NON_BREAKING_SET_SIZE: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TextRole {
    /// Text written by the tutor. Any glossary symbol in it is added to the legend.
    Prose,
    Strong,
    /// The name of a state, action, percept or agent, or a sequence of such names.
    Identifier,
    /// A number or a separator that must not be split across lines.
    NonBreaking,
    /// Text from a file or from the learner, in which no letter is treated as a symbol.
    Verbatim,
    /// The digits of an inexact number. They are rendered like `Verbatim` text.
    RoundedNumber,
}

/// Identifies spans, in prose or in a figure, that a solution step can highlight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct HighlightId(u64);

impl HighlightId {
    pub fn from_key(key: impl Hash) -> Self {
        // A hasher that starts from 0 would ignore leading zeros, which keys of indexes often have.
        Self(fnv::FnvBuildHasher::default().hash_one(key))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TextSpan {
    pub role: TextRole,
    pub text: String,
    pub highlight_id: Option<HighlightId>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Text(Vec<TextSpan>);

impl Text {
    fn from_role(role: TextRole, text: impl Into<String>) -> Self {
        let text: String = text.into();
        if text.is_empty() {
            return Self::default();
        }
        Self(vec![TextSpan {
            role,
            text,
            highlight_id: None,
        }])
    }

    pub fn identifier(name: impl Into<String>) -> Self {
        Self::from_role(TextRole::Identifier, name)
    }

    pub fn strong(text: impl Into<String>) -> Self {
        Self::from_role(TextRole::Strong, text)
    }

    pub fn verbatim(text: impl Into<String>) -> Self {
        Self::from_role(TextRole::Verbatim, text)
    }

    pub fn rounded_number(digits: impl Into<String>) -> Self {
        Self::from_role(TextRole::RoundedNumber, digits)
    }

    pub fn spans(&self) -> &[TextSpan] {
        &self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has_rounded_number(&self) -> bool {
        let mut roles = self.spans().iter().map(|span| span.role);
        roles.any(|role| role == TextRole::RoundedNumber)
    }

    /// Returns the highlight id of the first span.
    pub fn first_highlight_id(&self) -> Option<HighlightId> {
        self.spans().first()?.highlight_id
    }

    /// Formats `number` for use in a sum or a product, in parentheses if it is negative.
    pub fn parenthesize_if_negative(number: &Number) -> Self {
        if number.is_negative() {
            text!("({})", number)
        } else {
            number.into()
        }
    }

    /// Returns, for example, "0.4", or "83/550 (about 0.151)" for a number with no short decimal.
    pub fn format_number_with_decimal(number: &Number) -> Self {
        let exact = Self::from(number);
        match format_approximation(number) {
            Some(decimal) => text!("{} (about {})", exact, Self::verbatim(decimal)),
            None => exact,
        }
    }

    /// Capitalizes a leading word of prose. A name or a symbol, as in "u(r)", is unchanged.
    pub fn capitalize(mut self) -> Self {
        if let Some(span) = self.0.first_mut()
            && span.role == TextRole::Prose
            && let [first, second, ..] = span.text.as_bytes()
            && first.is_ascii_lowercase()
            && (second.is_ascii_lowercase() || span.text.starts_with("a "))
        {
            span.text[..1].make_ascii_uppercase();
        }
        self
    }

    /// Returns, for example, "1 run" or "3 runs".
    pub fn format_count_with_noun(count: usize, noun: &str) -> Self {
        Self::format_number_with_noun(&integer(count), noun)
    }

    /// Like [`Self::format_count_with_noun`], for a `number` of any size.
    pub fn format_number_with_noun(number: &Number, noun: &str) -> Self {
        let suffix = if number.is_one() { "" } else { "s" };
        Self::from(number) + format!(" {noun}{suffix}")
    }

    /// Replaces each `{}` in `template` with the next of `arguments`.
    pub fn from_template(template: &str, arguments: impl IntoIterator<Item = Self>) -> Self {
        let mut literals = template.split("{}");
        let mut text = Self::from(literals.next());
        for (argument, literal) in arguments.into_iter().zip(literals) {
            text = text + argument + literal;
        }
        text
    }

    /// Replaces each `{name}` in `template` with the argument of that name.
    pub fn from_named_template(template: &str, arguments: &[(&str, Self)]) -> Self {
        let mut text = Self::default();
        let mut remainder = template;
        while let Some((literal, after_brace)) = remainder.split_once('{') {
            let (name, after_placeholder) = after_brace
                .split_once('}')
                .expect("`text!` checks the braces");
            let (_, value) = arguments
                .iter()
                .find(|(argument_name, _)| *argument_name == name)
                .expect("each placeholder in `template` names one of `arguments`");
            text = text + literal + value;
            remainder = after_placeholder;
        }
        text + remainder
    }

    /// Joins the non-empty `items` with `separator`.
    pub fn join(items: impl IntoIterator<Item = impl Into<Self>>, separator: &str) -> Self {
        items
            .into_iter()
            .map(Into::into)
            .filter(|item: &Self| !item.is_empty())
            .reduce(|joined, item| joined + separator + item)
            .unwrap_or_default()
    }

    /// Returns, for example, "a, b and c" if `conjunction` is "and".
    pub fn join_with_conjunction(
        items: impl IntoIterator<Item = impl Into<Self>>,
        conjunction: &str,
    ) -> Self {
        let mut items: Vec<Self> = items.into_iter().map(Into::into).collect();
        let last_item = items.pop().unwrap_or_default();
        if items.is_empty() {
            last_item
        } else {
            text!("{} {} {}", Self::join(items, ", "), conjunction, last_item)
        }
    }

    pub fn format_set(members: impl IntoIterator<Item = impl Into<Self>>) -> Self {
        let members: Vec<Self> = members.into_iter().map(Into::into).collect();
        let separator_role = if members.len() <= MAX_NON_BREAKING_SET_SIZE {
            TextRole::NonBreaking
        } else {
            TextRole::Prose
        };
        let separator = Self::from_role(separator_role, ", ");
        let contents = members
            .into_iter()
            .reduce(|joined, member| joined + &separator + member);
        Self::from("{") + contents + "}"
    }

    /// Returns, for example, "e1 = 4", with no line break allowed around the equals sign.
    pub fn format_equation(name: Self, value: impl Into<Self>) -> Self {
        name + Self::from_role(TextRole::NonBreaking, " = ") + value.into()
    }

    /// Joins `names` with commas, or returns "nothing" if there are none.
    pub fn join_identifiers(names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let joined = Self::join(names.into_iter().map(Self::identifier), ", ");
        if joined.is_empty() {
            "nothing".into()
        } else {
            joined
        }
    }

    /// Returns empty text unless `condition` holds.
    pub fn include_if(self, condition: bool) -> Self {
        if condition { self } else { Self::default() }
    }

    /// Sets `highlight_id` on each span that has none.
    pub fn with_highlight_id(mut self, highlight_id: HighlightId) -> Self {
        for span in &mut self.0 {
            span.highlight_id.get_or_insert(highlight_id);
        }
        self
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for span in self.spans() {
            f.write_str(&span.text)?;
        }
        Ok(())
    }
}

impl<T: Into<Text>> Add<T> for Text {
    type Output = Self;

    fn add(mut self, other: T) -> Self {
        self.0.extend(other.into().0);
        self
    }
}

impl From<&str> for Text {
    fn from(prose: &str) -> Self {
        Self::from_role(TextRole::Prose, prose)
    }
}

impl From<String> for Text {
    fn from(prose: String) -> Self {
        Self::from_role(TextRole::Prose, prose)
    }
}

impl From<&Text> for Text {
    fn from(text: &Text) -> Self {
        text.clone()
    }
}

impl From<&Number> for Text {
    fn from(number: &Number) -> Self {
        Self::from_role(TextRole::NonBreaking, format_decimal_or_fraction(number))
    }
}

impl From<Number> for Text {
    fn from(number: Number) -> Self {
        (&number).into()
    }
}

impl From<usize> for Text {
    fn from(count: usize) -> Self {
        Self::from_role(TextRole::NonBreaking, count.to_string())
    }
}

impl From<i64> for Text {
    fn from(number: i64) -> Self {
        integer(number).into()
    }
}

impl<T: Into<Text>> From<Option<T>> for Text {
    fn from(text: Option<T>) -> Self {
        text.map_or_default(Into::into)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_that_differ_only_in_leading_zeros_have_different_highlight_ids() {
        assert_ne!(
            HighlightId::from_key((0usize, 2usize)),
            HighlightId::from_key(2usize)
        );
    }

    #[test]
    fn macro_arguments_keep_their_roles() {
        let text = text!("{} has {}", Text::identifier("Ag1"), 3usize);
        let roles: Vec<_> = text.spans().iter().map(|span| span.role).collect();
        assert_eq!(text.to_string(), "Ag1 has 3");
        assert_eq!(
            roles,
            [TextRole::Identifier, TextRole::Prose, TextRole::NonBreaking]
        );
    }

    #[test]
    fn named_placeholders_can_repeat_in_any_order() {
        let text = text!("{b}, {a}, {b}.", a = "x", b = Text::identifier("y"));
        let y = Text::identifier("y");
        assert_eq!(text, text!("{}, {}, {}.", &y, "x", &y));
    }

    #[test]
    fn braces_in_an_argument_are_not_placeholders() {
        assert_eq!(text!("{} or {}", "{}", "b").to_string(), "{} or b");
        let named = text!("{a} or {b}", a = "{b}", b = "c");
        assert_eq!(named.to_string(), "{b} or c");
    }

    #[test]
    fn a_none_argument_is_empty() {
        assert_eq!(text!("a{}.", None::<Text>).to_string(), "a.");
    }

    #[test]
    fn joining_skips_empty_items() {
        assert_eq!(Text::join(["a", "", "b"], "; ").to_string(), "a; b");
    }

    #[test]
    fn a_conjunction_precedes_only_the_last_of_several_items() {
        let join = |items: &[&str]| Text::join_with_conjunction(items.to_vec(), "or").to_string();
        assert_eq!(join(&["a"]), "a");
        assert_eq!(join(&["a", "b", "c"]), "a, b or c");
    }

    #[test]
    fn only_a_negative_operand_is_parenthesized() {
        assert_eq!(
            Text::parenthesize_if_negative(&integer(-2)).to_string(),
            "(−2)"
        );
        assert_eq!(Text::parenthesize_if_negative(&integer(0)).to_string(), "0");
    }

    #[test]
    fn an_existing_highlight_id_is_not_overwritten() {
        let inner_id = HighlightId::from_key("inner");
        let text = Text::from("a")
            .with_highlight_id(inner_id)
            .with_highlight_id(HighlightId::from_key("outer"));
        assert_eq!(text.first_highlight_id(), Some(inner_id));
    }
}
