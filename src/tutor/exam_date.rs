//! Parses the exam date that the learner types.

use jiff::civil::Date;

use super::clock::add_days;
use crate::notation::normalize_symbols;

/// A date such as 01/02/2027 is ambiguous, so no format matches it.
const DATE_FORMATS: [&str; 6] = [
    "%Y-%m-%d", "%Y/%m/%d", "%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y",
];
/// `%Y` also matches one to three digits, which are not meant as a year.
const MIN_YEAR: i16 = 1000;

/// The date to study towards. `None` clears it.
pub struct ExamDate(pub Option<Date>);

impl ExamDate {
    /// Accepts a date from `today` on. The error is a message for the learner.
    pub fn parse(input: &str, today: Date) -> Result<Self, String> {
        let input = normalize_symbols(input).replace(',', " ");
        let input = input.trim();
        if ["none", "clear", "off"].contains(&input.to_lowercase().as_str()) {
            return Ok(Self(None));
        }
        if input.eq_ignore_ascii_case("tomorrow") {
            return Ok(Self(Some(add_days(today, 1))));
        }
        match parse_date(input).or_else(|| parse_date_without_year(input, today)) {
            Some(date) if date >= today => Ok(Self(Some(date))),
            Some(date) => Err(format!(
                "{date} has passed. Give a date from today on, or none."
            )),
            None => {
                let example = add_days(today, 10);
                Err(format!(
                    "that is not a date. Write it as {example} or {}, or write none.",
                    example.strftime("%-d %B %Y")
                ))
            }
        }
    }
}

fn parse_date(input: &str) -> Option<Date> {
    DATE_FORMATS
        .iter()
        .find_map(|format| Date::strptime(format, input).ok())
        .filter(|date| date.year() >= MIN_YEAR)
}

/// Returns the first date from `today` on, this year or next, with the day and month in `input`.
fn parse_date_without_year(input: &str, today: Date) -> Option<Date> {
    [today.year(), today.year() + 1]
        .into_iter()
        .filter_map(|year| parse_date(&format!("{input} {year}")))
        .find(|&date| date >= today)
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    fn parse_input(input: &str) -> Result<Option<Date>, String> {
        ExamDate::parse(input, date(2030, 3, 1)).map(|exam_date| exam_date.0)
    }

    #[test]
    fn a_date_without_a_year_is_its_next_occurrence() {
        assert_eq!(parse_input("1 March"), Ok(Some(date(2030, 3, 1))));
        assert_eq!(parse_input("Feb 28"), Ok(Some(date(2031, 2, 28))));
    }

    #[test]
    fn none_clears_the_date() {
        assert_eq!(parse_input(" None "), Ok(None));
    }

    #[test]
    fn an_ambiguous_date_is_rejected() {
        let expected =
            "that is not a date. Write it as 2030-03-11 or 11 March 2030, or write none.";
        assert_eq!(parse_input("01/02/2031"), Err(expected.into()));
    }

    #[test]
    fn a_past_date_is_rejected() {
        let expected = "2030-02-28 has passed. Give a date from today on, or none.";
        assert_eq!(parse_input("2030-02-28"), Err(expected.into()));
    }
}
